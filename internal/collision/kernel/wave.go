package kernel

// A Grid is the caller's index of boxes. It has planes of cells, each a
// power of two wide and high, that wrap around at their edges. Cell 0 and
// block 0 are empty.
type Grid struct {
	Cells  []int32 // a cell's first block, or 0
	Blocks []Block

	PerUnit float32 // cells in a unit of length
	Reach   float32 // the largest radius for which one cell has every box that a ray in it can touch
	MaskX   int32   // the width, less one
	MaskY   int32   // the height less one, times the width
	Width   int32

	// Slanted says that a box may have another axis than (1, 0). Without any, the test is shorter.
	Slanted bool
}

// Planes gives the offset in [Grid.Cells] of each floor's plane.
type Planes [32]int32

const (
	// MaxCells keeps one long ray from holding up its wave.
	MaxCells = 256
	// MarginPads makes a ray's margin at least 64 of geom's tolerances, with room for rounding.
	MarginPads = 34
	// Never is a gap that no ray closes.
	Never = 0x1p40
	// Tiny stands in for a zero divisor.
	Tiny = 0x1p-60
)

// A Wave is a batch of rays on their way through a grid. All of them take a
// step together, in short passes that hardly branch:
//
//	aim      measure each ray
//	launch   start a walker for each ray
//	look     list the walkers that have a block to test
//	test     list the pairs of a walker and a box that it enters
//	advance  go on to the next block or cell, and drop finished walkers
//
// Between test and advance the caller looks at the pairs, and may lower a
// walker's Stop. Fields are exported for it and for the assembly generator.
// The portable kernel's twin of the last four passes is a [stroll].
type Wave struct {
	// The inputs, by ray.
	Radius [Column]float32
	Ignore [Column]int32   // a tag to pass over
	Limit  [Column]float32 // the fraction of the ray that is of interest, at most 1

	// By ray, from [Set.Aim].
	Lines  [Column]Line
	Extras [Column]Extra
	Margin [Column]float32 // a fraction of the ray; see MarginPads. The caller may raise it

	// By walker. A gap is the distance in cells to the next grid line, and a
	// rate the fraction of the ray that crosses one cell, signed by direction.
	Ray, Cell, Block         [Column]int32
	First                    [Column]int32 // the first block of Cell
	GapX, GapY, RateX, RateY [Column]float32
	Stop                     [Column]float32 // starts as its ray's Limit

	// By block to test. Word is the block's offset in 8-byte words, which an
	// address can scale, and the ray is in the block's cell from Entry to Exit.
	WorkWalker, WorkRay, WorkWord [Column]int32
	WorkEntry, WorkExit           [Column]float32

	// By pair. The ray does not touch the box before the fraction Near.
	PairWalker, PairTag [PairColumn]int32
	PairNear            [PairColumn]float32
	PairT               [PairColumn]float32 // from [Set.Cross]

	// By vector in which test has found a pair, on AVX2: its first row of work, and a bit for each such lane.
	AsideWork, AsideLanes [Column]int32

	// Skipped lists the rays that are wider than Reach or longer than MaxCells.
	Skipped [Column]int32

	stroll stroll
	Grid   Grid
	Planes *Planes
}

// A Line is a ray's origin and displacement, which test reads in one load.
type Line struct{ OX, OY, DX, DY float32 }

// An Extra is the rest that test needs of a ray.
type Extra struct {
	Pad    float32
	Ignore int32
}

// Aim prepares valid rays for any number of walks. The points are x, y pairs, at most Batch of them.
func (s *Set) Aim(w *Wave, from, to []float32) {
	inVectors := s.inVectors(len(from) / 2)
	s.aim(w, from[:2*inVectors], to[:len(from)])
	aim(w, from, to, inVectors)
}

// Walk sends those rays through one plane of g each, and returns those that it
// has left to the caller.
// Meet is given the number of pairs that each step has found. A box may be
// found in each cell in which the ray is in it.
func (s *Set) Walk(w *Wave, g *Grid, planes *Planes, from, to []float32, floors []uint8, meet func(pairs int)) []int32 {
	w.Grid = *g
	w.Planes = planes
	if s.width == 0 {
		return w.Skipped[:w.strollThrough(floors, meet)]
	}
	walkers := len(floors)
	from, to = from[:2*walkers], to[:2*walkers]
	inVectors := s.inVectors(walkers)
	skipped := s.launch(w, from, to, floors[:inVectors])
	skipped = launch(w, floors, inVectors, skipped)
	test := s.testUpright
	if g.Slanted {
		test = s.test
	}
	for walkers > 0 {
		if pairs := test(w, s.look(w, walkers)); pairs > 0 {
			meet(pairs)
		}
		walkers = s.advance(w, walkers)
	}
	return w.Skipped[:skipped]
}

// Shorten ends the walk of a ray, which a walker is taking, a margin beyond a fraction.
func (w *Wave) Shorten(ray, walker int32, fraction float32) {
	i := Row(ray)
	limit := number(min(order(fraction+w.Margin[i]), order(w.Limit[i])))
	w.Limit[i], w.Stop[Row(walker)] = limit, limit
}
