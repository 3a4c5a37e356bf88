// Package kernel holds the loops that run on vector units, each with a portable twin.
//
// [Set.Walk] decides nothing. It walks a grid of slightly padded boxes and
// nominates, for each ray, the first box it meets and a distance before which
// it meets no other. The nominee is then tested exactly, so the answer cannot
// depend on how an implementation rounds. [Set.Cross] and [Set.Move] do produce
// results, and give the same bits in every implementation.
package kernel

//go:generate env GOFLAGS=-tags=purego go run -C gen . -out ../passes_amd64.s -stubs ../passes_amd64.go -pkg kernel

import "unsafe"

// A Set is one instruction set's implementation of every pass.
type Set struct {
	width     int // launch and move take a multiple of this many rows
	nominated func(w *Wave, rays int) (listed int)
	cross     func(w *Wave, segments []Segment, from, to []float32, listed int)
	move      func(m *Motion, position, velocity, carry []float32) (strays bool)

	// The passes of a wave. The portable set has none, and leaves every ray to a [stroll].
	launch  func(w *Wave, from, to []float32, floors []uint8)
	look    func(w *Wave, walkers int) (work int)
	test    func(w *Wave, work int)
	rank    func(w *Wave, work int) (finds int)
	advance func(w *Wave, walkers int) (left int)
}

func portable() *Set {
	return &Set{
		width:     1,
		nominated: nominated,
		cross:     crossAll,
		move:      func(m *Motion, p, v, c []float32) bool { return move(m, p, v, c, 0) },
	}
}

const (
	// Batch is the most rows that one call takes. It keeps a call's columns
	// in cache, and bounds the time for which assembly cannot be preempted.
	Batch = 1024
	// Column leaves room for a whole vector to be stored at the last row.
	Column = Batch + 16
	// Limit is the largest magnitude of a valid coordinate.
	Limit = 32768
)

// Named returns the implementation called "portable", "avx2" or "avx512", or
// nil if it cannot run here.
func Named(name string) *Set {
	switch name {
	case "portable":
		return portable()
	case "avx2":
		return avx2()
	case "avx512":
		return avx512()
	}
	return nil
}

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
