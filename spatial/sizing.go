package spatial

import (
	"math"
	"math/bits"
	"slices"

	"github.com/salvo-sim/salvo/internal/detmath"
	"github.com/salvo-sim/salvo/layers"
)

const (
	// boxesPerCell is the aim for a cell that is not empty, counting a box
	// where its centre is. Those that reach in from nearby then about fill a block.
	boxesPerCell = 2.3
	// maxCellsPerBox bounds the cost of an edit. Anything larger is a giant.
	maxCellsPerBox = 1024

	// A smaller cell would drown in the rounding of far coordinates, and a
	// larger one could hold no more.
	smallestCell = 0x1p-4
	largestCell  = 2 * MaxCoordinate
)

// CellSize returns the side of the grid's cells, which have a corner at the
// origin. It is for debug views: it changes as the space does, and no answer
// depends on it. It is zero until there has been a collider.
func (s *Space) CellSize() float32 {
	if s.index.Cells == nil {
		return 0
	}
	return 1 / s.index.PerUnit
}

// sizing remembers what the grid was laid out for. It is laid out again when
// any of this has doubled, so the cost for each edit stays constant.
type sizing struct {
	colliders, maxLanes, maxGiants int
	seen, room                     [2]interval // where boxes have been, and may go; in cells
}

func (x *index) outgrown(colliders int) bool {
	return x.Cells == nil || colliders > 2*x.colliders+8 || colliders < x.colliders/4-8
}

func (x *index) overloaded() bool {
	for axis, seen := range x.seen {
		if seen.lo < x.room[axis].lo || seen.hi > x.room[axis].hi {
			return true
		}
	}
	return x.lanes > x.maxLanes || len(x.giants) > x.maxGiants
}

func (z *sizing) note(b band) {
	z.seen[0].include(b.a.x, b.half.x)
	z.seen[1].include(b.a.y, b.half.y)
}

func (x *index) noteLoad() {
	x.maxLanes, x.maxGiants = 2*max(x.lanes, laneBudget(x.colliders)), 2*giantBudget(x.colliders)
	slack := 2*max(x.seen[0].half(), x.seen[1].half(), 0) + 8
	for axis, seen := range x.seen {
		x.room[axis] = interval{seen.lo - slack, seen.hi + slack}
	}
}

func laneBudget(boxes int) int  { return 16*boxes + 1<<14 }
func giantBudget(boxes int) int { return 16 + boxes/1024 }

// A sample is a footprint as sizing sees it.
type sample struct {
	spine band
	mask  layers.Mask
}

// layOut chooses a cell size and dimensions for the entries, and empties the grid.
func (x *index) layOut(colliders int) {
	samples := make([]sample, 0, colliders)
	var floors [2]layers.Mask
	across, down := noInterval(), noInterval()
	for i := range x.entries {
		if f := &x.entries[i].footprint; f.mask != 0 {
			b := f.spine()
			samples = append(samples, sample{b, f.mask})
			floors[classOf(f.mask)] |= f.mask & layers.AllFloors
			for _, end := range [...]vec64{b.a, b.b} {
				across.include(end.x, b.half.x)
				down.include(end.y, b.half.y)
			}
		}
	}
	cell := max(cellForDensity(samples), medianExtent(samples))
	lanes := 0
	for ; cell < largestCell; cell *= 2 {
		var cells, giants int
		if cells, lanes, giants = load(samples, cell); cells <= laneBudget(len(samples)) && giants <= giantBudget(len(samples)) {
			break
		}
	}

	// Cover the level if that is cheap. If not, it wraps.
	planes := max(bits.OnesCount64(uint64(floors[0]))+bits.OnesCount64(uint64(floors[1])), 1)
	side := func(i interval) int { return 1 << bits.Len(uint(max(2*i.half()/cell, 0)+8)) }
	width, height := side(across), side(down)
	for width*height > min(max(16*lanes/planes, 256), 1<<24) {
		if width > height {
			width /= 2
		} else {
			height /= 2
		}
	}
	x.reset(cell, int32(width), int32(height))
	blocks := lanes/2 + 1024 // with room for movers to spread out
	x.Cells, x.Blocks = slices.Grow(x.Cells, planes*width*height), slices.Grow(x.Blocks, blocks)
	x.Next, x.chains = slices.Grow(x.Next, blocks), slices.Grow(x.chains, blocks)
	x.sizing = sizing{colliders: colliders, seen: [2]interval{noInterval(), noInterval()}}
}

// cellForDensity finds the size at which a cell holds boxesPerCell, by bisection.
func cellForDensity(samples []sample) float64 {
	occupied := make([]uint64, 1<<bits.Len(uint(len(samples)/4)))
	lo, hi := float64(smallestCell), float64(largestCell)
	for range 8 {
		cell := math.Sqrt(lo * hi)
		clear(occupied)
		cells := 0
		for _, s := range samples {
			c := s.spine.a.add(s.spine.b).scale(0.5 / cell)
			key := uint64(uint32(cellOf(c.x)))<<32 | uint64(uint32(cellOf(c.y)))
			hash := detmath.Mix(key + uint64(s.mask&(layers.AllFloors|layers.Projectile))*0x9e3779b97f4a7c15)
			word := &occupied[hash>>6&uint64(len(occupied)-1)]
			cells += int(^*word >> (hash & 63) & 1)
			*word |= 1 << (hash & 63)
		}
		if float64(len(samples)) < boxesPerCell*float64(cells) {
			lo = cell
		} else {
			hi = cell
		}
	}
	return hi
}

// medianExtent keeps a crowd in one spot from asking for cells smaller than its members.
func medianExtent(samples []sample) float64 {
	var extents []float64
	for i := 0; i < len(samples); i += 1 + len(samples)/256 {
		e := samples[i].spine.extent()
		extents = append(extents, min(e.x, e.y))
	}
	if extents == nil {
		return 0
	}
	slices.Sort(extents)
	return extents[len(extents)/2]
}

// load estimates what the grid would hold at a cell size. A box takes a lane
// in each of its cells on each of its floors.
func load(samples []sample, cell float64) (cells, lanes, giants int) {
	for _, s := range samples {
		if covered := s.spine.inCells(1/cell, reach+blur).cells(); covered > maxCellsPerBox {
			giants++
		} else {
			cells += int(covered)
			lanes += int(covered) * bits.OnesCount64(uint64(s.mask&layers.AllFloors))
		}
	}
	return cells, lanes, giants
}
