package kernel

import "math"

// A Grid is the caller's index of boxes. It has planes of cells, each a
// power of two wide and high, that wrap around at their edges.
type Grid struct {
	Cells  []int32 // a cell's first block, or 0
	Blocks []Block
	Next   []int32 // a block's successor in its cell, or 0

	PerUnit float32 // cells in a unit of length
	Reach   float32 // the largest radius for which one cell has every box that a ray in it can touch
	MaskX   int32   // the width, less one
	MaskY   int32   // the height less one, times the width
	Width   int32
}

// Floors is the number of valid floors.
const Floors = 32

// Planes gives the offset in [Grid.Cells] of each floor's plane. From Floors
// on, it must be negative.
type Planes [256]int32

const (
	// Unsure is the nominee of a ray that the kernel leaves to the caller:
	// one that is invalid, wider than Reach or longer than MaxCells.
	// It is above every tag, with no bit in common.
	Unsure = 1 << 30
	// MaxCells keeps one long ray from holding up its wave.
	MaxCells = 256

	// NoKey is above the key of every box that was met. A key is the bits of
	// a fraction before which its box is not met, with its lane in the lowest.
	NoKey = math.MaxUint32
	// Never is a gap that no ray closes.
	Never = 0x1p40
	// Tiny stands in for a zero divisor.
	Tiny = 0x1p-60
)

// A Wave is a batch of rays on their way through a grid. All of them take a
// step together, in short passes that hardly branch:
//
//	launch    start a walker for each ray
//	look      list the walkers that have a block to test
//	test      find where the ray enters each box of those blocks
//	rank      list the blocks in which it met one, with the nearest two
//	nominate  keep each ray's nearest box, and end its walk
//	advance   go on to the next block or cell, and drop finished walkers
//
// Fields are exported for the assembly generator. Callers use the first group.
type Wave struct {
	// By ray. Radius and Ignore are inputs, the rest results.
	Radius  [Column]float32
	Ignore  [Column]int32   // a tag to pass over
	Nominee [Column]int32   // the tag of the first box met, 0 or Unsure
	Bound   [Column]float32 // nothing but the nominee is met before this fraction

	// By ray.
	Key    [Column]uint32 // the nominee's
	Lines  [Column]Line
	Extras [Column]Extra

	// By walker. A gap is the distance in cells to the next grid line, and a
	// rate the fraction of the ray that crosses one cell, signed by direction.
	Ray, Cell, Block         [Column]int32
	GapX, GapY, RateX, RateY [Column]float32

	// By block to test. Word is the block's offset in 8-byte words, which an
	// address can scale, and Exit where the ray leaves the block's cell.
	WorkWalker, WorkRay, WorkBlock [Column]int32
	WorkWord                       [Column]int32
	WorkExit                       [Column]float32
	Keys                           [Column][Lanes]uint32 // NoKey for a box not met
	Tags                           [Column * Lanes]int32

	// By block in which a box was met. The tag is a place in Tags, the key the
	// least, and the bound the least of the other keys and the exit.
	FindWalker, FindRay, FindTag [Column]int32
	FindKey, FindBound           [Column]uint32

	Listed [Column]int32   // the rays that have a nominee
	T      [Column]float32 // the output of cross, for each of those

	Grid   Grid
	Planes *Planes
	Layers uint32 // a box must have all of these

	stroll stroll
}

// A Line is a ray's origin and displacement, which test reads in one load.
type Line struct{ OX, OY, DX, DY float32 }

// An Extra is the rest that test needs of a ray.
type Extra struct {
	Pad    float32
	Ignore int32
}

// Begin forgets the nominations of the first n rays.
func (w *Wave) Begin(n int) {
	clear(w.Nominee[:n])
	Fill(w.Key[:n], NoKey)
	Fill(w.Bound[:n], math.MaxFloat32)
}

// Walk sends rays through one plane of g each, and merges what they meet into
// their nominations. The points are x, y pairs, at most Batch of them.
func (s *Set) Walk(w *Wave, g *Grid, planes *Planes, layers uint32, from, to []float32, floors []uint8) {
	w.Grid, w.Planes, w.Layers = *g, planes, layers
	from, to = from[:2*len(floors)], to[:2*len(floors)]
	walkers := 0
	if s.launch != nil {
		walkers = len(floors) &^ (s.width - 1)
		s.launch(w, from, to, floors[:walkers])
	}
	w.stroll.walk(w, from, to, floors, walkers)
	for walkers > 0 {
		work := s.look(w, walkers)
		s.test(w, work)
		w.nominate(s.rank(w, work))
		walkers = s.advance(w, walkers)
	}
}

// row tells the compiler that an index is within a column.
func row(i int32) int32 { return i & (Batch - 1) }

func (w *Wave) nominate(finds int) {
	for k := range min(finds, Batch) {
		w.merge(row(w.FindRay[k]), w.FindKey[k], w.FindBound[k], w.Tags[w.FindTag[k]&(Batch*Lanes-1)])
		a := row(w.FindWalker[k])
		w.GapX[a], w.GapY[a] = Never, Never
	}
}

// merge enters a box in a ray's nomination. No other that was tested with it
// is met before bound.
func (w *Wave) merge(i int32, key, bound uint32, tag int32) {
	oldKey, oldTag := w.Key[i], w.Nominee[i]
	if oldKey <= key {
		tag = oldTag
	}
	w.Key[i], w.Nominee[i] = min(key, oldKey), tag
	w.Bound[i] = math.Float32frombits(min(math.Float32bits(w.Bound[i]), bound, max(key, oldKey)))
}

// Offer adds a box that is not in the grid to the nomination of a ray that
// has been walked.
func (w *Wave) Offer(ray int, box Box, tag int32) {
	p := w.probe(ray)
	if near, ok := p.Enter(box, 1); ok && tag != w.Ignore[ray] {
		w.merge(int32(ray), math.Float32bits(near), NoKey, tag)
	}
}

func (w *Wave) probe(i int) Probe { return Probe{Line: w.Lines[i], Pad: w.Extras[i].Pad} }

// Fill sets every element, by doubling copies once those are long enough to pay.
func Fill[T any](dst []T, v T) {
	const few = 16
	for i := range dst[:min(len(dst), few)] {
		dst[i] = v
	}
	for n := few; n < len(dst); n *= 2 {
		copy(dst[n:], dst[:n])
	}
}
