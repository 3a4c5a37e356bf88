// Package kernel holds the loops that run on vector units. Each has a twin in
// plain Go, which is both its definition and the portable kernel.
//
// A [Wave] decides nothing. It walks a grid of slightly padded boxes, and lists
// those that each ray may touch. Exact tests then have the last word, so no
// answer depends on how an implementation rounds. [Set.Cross] and [Set.Move] do
// produce results, and give the same bits in every implementation.
package kernel

//go:generate env GOFLAGS=-tags=purego go run -C gen . -out ../passes_amd64.s -stubs ../passes_amd64.go -pkg kernel

import "unsafe"

// A Set is one instruction set's implementation of every pass.
type Set struct {
	width       int // the passes that go by row take a multiple of this many, and leave the rest to their twins
	aim         func(w *Wave, from, to []float32)
	launch      func(w *Wave, from, to []float32, floors []uint8) (skipped int)
	look        func(w *Wave, walkers int) (work int)
	test        func(w *Wave, work int) (pairs int)
	testUpright func(w *Wave, work int) (pairs int)
	advance     func(w *Wave, walkers int) (left int)
	cross       func(w *Wave, segments []Segment, from, to []float32, pairs int)
	survey      func(m *Motion, rows int)
	move        func(m *Motion, rows int)
	land        func(m *Motion, set *Rows, rows int)
	list        func(dst []int32, rows Rows, first int32)
	headings    func(directions []float32, speed, x, y float32)
	lifts       func(points, to, t, normals []float32)
}

// Portable returns the implementation in plain Go.
func Portable() *Set {
	return &Set{
		aim:      func(*Wave, []float32, []float32) {},
		cross:    crossAll,
		survey:   func(*Motion, int) {},
		move:     func(*Motion, int) {},
		land:     func(*Motion, *Rows, int) {},
		list:     list,
		headings: headings,
		lifts:    lifts,
	}
}

// inVectors returns how many of some rows fill whole vectors. With no vectors, that is none.
func (s *Set) inVectors(rows int) int { return rows &^ (s.width - 1) }

const (
	// Batch is the most rows that one call takes. It keeps a call's columns
	// in cache, and bounds the time for which assembly cannot be preempted.
	Batch = 1024
	// Column leaves room for a whole vector to be stored at the last row.
	Column = Batch + widest
	// PairColumn is as much for the pairs of one step of a wave.
	PairColumn = Batch*Lanes + widest
	// widest is the number of lanes in the widest vector.
	widest = 16
)

// Named returns the implementation called "portable", "avx2" or "avx512", or
// nil if it cannot run here.
func Named(name string) *Set {
	switch name {
	case "portable":
		return Portable()
	case "avx2":
		return avx2()
	case "avx512":
		return avx512()
	}
	return nil
}

// A Point is an x, y pair.
type Point struct{ X, Y float32 }

// Pairs views points as their coordinates.
func Pairs[P ~struct{ X, Y float32 }](points []P) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(points))), 2*len(points))
}

// Points views coordinates as points.
func Points[P ~struct{ X, Y float32 }](pairs []float32) []P {
	return unsafe.Slice((*P)(unsafe.Pointer(unsafe.SliceData(pairs))), len(pairs)/2)
}

// Bytes views one-byte values as bytes.
func Bytes[B ~uint8](values []B) []uint8 {
	return unsafe.Slice((*uint8)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
}

// Fill sets every element, eight at a time: the compiler copies those in vector registers.
func Fill[T any](dst []T, v T) {
	eight := [8]T{v, v, v, v, v, v, v, v}
	for ; len(dst) >= len(eight); dst = dst[len(eight):] {
		*(*[8]T)(dst) = eight
	}
	for i := range dst {
		dst[i] = v
	}
}

// Prefetch starts to bring a slice into cache, where the CPU has a way. Stores that miss
// wait their turn, so this also helps a loop that is about to write one.
func Prefetch[T any](s []T) {
	first := unsafe.SliceData(s)
	prefetch(unsafe.Slice((*byte)(unsafe.Pointer(first)), len(s)*int(unsafe.Sizeof(*first))))
}

// OneIf compiles to no branch. A loop that lists some of its rows writes each
// to the end of the list, and then counts it or not.
func OneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}
