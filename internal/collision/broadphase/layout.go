package broadphase

import (
	"math"
	"math/bits"
	"slices"

	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/detmath"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/layers"
)

const (
	// maxCellsPerBox bounds the cost of an edit. Anything larger is oversized.
	maxCellsPerBox = 1024

	// fewestCells across all the boxes leave the middle of an open arena empty.
	fewestCells = 12

	// A smaller cell would drown in the rounding of far coordinates, and a
	// larger one could hold no more.
	smallestCell = 0x1p-4
	largestCell  = 2 * geom.MaxCoordinate
)

// A style suits the cells to what an index holds.
type style struct {
	// boxesPerCell is the aim for a cell that is not empty, counting a box
	// where its centre is. Those that reach in from nearby then about fill a block.
	boxesPerCell float64
	reach        float64 // in cells; see blur
	// sparsest is the largest cell, in the boxes' own size. A cell that is empty costs a ray
	// far less than a block, so a few players on a large map should leave most cells so.
	sparsest float64
}

// style returns small margins for what is still, since each costs lanes in a dense
// level. Loose boxes overlap more, and are what wide rounds are fired into.
func (x *Index) style() style {
	if x.Loose {
		return style{boxesPerCell: 1.6, reach: 1.0 / 8, sparsest: 14}
	}
	return style{boxesPerCell: 2.3, reach: 1.0 / 20, sparsest: math.MaxFloat32}
}

// CellSize returns the side of a cell, or zero if there has never been a proxy.
func (x *Index) CellSize() float32 {
	if x.grid.Cells == nil {
		return 0
	}
	return 1 / x.grid.PerUnit
}

// A layout remembers what the grid was laid out for. It is laid out again when
// any of this has doubled, so the cost for each edit stays constant.
type layout struct {
	proxies, maxLanes, maxOversized int
	room                            geom.Bounds // where boxes may go

	samples  []sample // working memory
	occupied []uint64
}

// suits reports whether the layout is still good, now that it has a box at a point.
func (x *Index) suits(at geom.Vec) bool {
	l := &x.layout
	return x.count <= 2*l.proxies+slackProxies && x.grid.lanes <= l.maxLanes && len(x.oversized) <= l.maxOversized && l.room.Contains(at)
}

// slackProxies keeps a nearly empty index from being laid out at every other edit.
const slackProxies = 8

func (x *Index) tooSparse() bool { return x.count < x.layout.proxies/4-slackProxies }

func laneBudget(boxes int) int      { return 16*boxes + 1<<14 }
func oversizedBudget(boxes int) int { return 16 + boxes/1024 }

// A sample is a proxy as sizing sees it.
type sample struct {
	band band
	mask layers.Mask
}

// layOut chooses a cell size and dimensions for the proxies, and enters them all.
func (x *Index) layOut() {
	l, style := &x.layout, x.style()
	extent, planes := x.sample()
	size := medianExtent(l.samples)
	widest := min(style.sparsest*size, float64(max(extent.Size().X, extent.Size().Y))/fewestCells)
	cell := max(min(l.cellForDensity(style.boxesPerCell), widest), size, smallestCell)
	lanes := 0
	for ; cell < largestCell; cell *= 2 {
		var cells, oversized int
		cells, lanes, oversized = load(l.samples, cell, style.reach)
		if cells <= laneBudget(x.count) && oversized <= oversizedBudget(x.count) {
			break
		}
	}

	width, height := dimensions(extent.Size(), cell, lanes/planes)
	g := &x.grid
	g.reset(cell, style.reach, int32(width), int32(height))
	blocks := lanes/2 + 256 // with room for the boxes to spread out
	g.Cells = slices.Grow(g.Cells, planes*width*height)
	g.Blocks = slices.Grow(g.Blocks, blocks)
	g.chains = slices.Grow(g.chains, blocks)

	x.oversized = x.oversized[:0]
	for id := range x.entries {
		if e := &x.entries[id]; e.Mask != 0 {
			*e = entry{Proxy: e.Proxy}
			x.enter(ID(id), x.cover(&e.Proxy))
		}
	}
	l.proxies = x.count
	l.maxLanes = 2 * max(g.lanes, laneBudget(x.count))
	l.maxOversized = 2 * oversizedBudget(x.count)
	l.room = extent.Grow(max(extent.Size().X, extent.Size().Y) + float32(8*cell))
	if len(l.samples) > keptSamples {
		l.samples = nil
		x.sortBlocks()
	}
}

// sortBlocks renumbers the blocks of a new grid in the order of their cells. A ray
// then reads a cell's blocks, and those of its neighbours, from few pages of memory.
func (x *Index) sortBlocks() {
	g := &x.grid
	renumbered, count := make([]int32, len(g.Blocks)), int32(0)
	for cell, first := range g.Cells {
		for at := first; at != 0; at = g.Blocks[at].Next {
			count++
			renumbered[at] = count
		}
		g.Cells[cell] = renumbered[first]
	}
	renumber := func(l *lane) {
		block, position := l.split()
		*l = lane(renumbered[block]*kernel.Lanes) + lane(position)
	}
	for at := range g.Blocks {
		g.Blocks[at].Next = renumbered[g.Blocks[at].Next]
		for position := range kernel.Lanes {
			renumber(&g.chains[at].siblings[position].previous)
			renumber(&g.chains[at].siblings[position].next)
		}
	}
	for id := range x.entries {
		renumber(&x.entries[id].lanes)
	}
	for at := range renumbered {
		for to := renumbered[at]; int(to) != at; to = renumbered[at] { // each swap puts one in its place
			g.Blocks[at], g.Blocks[to] = g.Blocks[to], g.Blocks[at]
			g.chains[at], g.chains[to] = g.chains[to], g.chains[at]
			renumbered[at], renumbered[to] = renumbered[to], to
		}
	}
}

// keptSamples is how much working memory a layout keeps. That spares a small
// index, which may be laid out often, its allocations.
const keptSamples = 4096

// sample takes the samples, and returns their extent and the number of planes that they need.
func (x *Index) sample() (extent geom.Bounds, planes int) {
	l := &x.layout
	l.samples = slices.Grow(l.samples[:0], x.count)
	var floors [2]layers.Mask
	for i := range x.entries {
		e := &x.entries[i]
		if e.Mask == 0 {
			continue
		}
		b := bandOf(e.Box)
		own := geom.Around(b.a.Narrow(), b.b.Narrow()).Grow(float32(max(b.half.X, b.half.Y)))
		if len(l.samples) == 0 {
			extent = own
		}
		extent = extent.Union(own)
		floors[classOf(e.Mask)] |= e.Mask & layers.AllFloors
		l.samples = append(l.samples, sample{b, e.Mask})
	}
	return extent, max(bits.OnesCount64(uint64(floors[0]))+bits.OnesCount64(uint64(floors[1])), 1)
}

// dimensions covers an area with cells if that is cheap for a plane of so many lanes. If not, the grid wraps.
func dimensions(size geom.Vec, cell float64, lanes int) (width, height int) {
	const border = 8 // cells, so that what strays a little does not wrap
	side := func(length float32) int { return 1 << bits.Len(uint(float64(length)/cell+border)) }
	width, height = side(size.X), side(size.Y)
	for width*height > min(max(16*lanes, 4096), 1<<24) {
		if width > height {
			width /= 2
		} else {
			height /= 2
		}
	}
	return width, height
}

// cellForDensity finds the size at which a cell holds boxesPerCell, by bisection.
func (l *layout) cellForDensity(boxesPerCell float64) float64 {
	words := 1 << bits.Len(uint(len(l.samples)/4))
	l.occupied = slices.Grow(l.occupied[:0], words)[:words]
	samples, occupied := l.samples, l.occupied
	lo, hi := float64(smallestCell), float64(largestCell)
	for range 8 {
		cell := math.Sqrt(lo * hi)
		clear(occupied)
		cells := 0
		for _, s := range samples {
			c := s.band.a.Add(s.band.b).Scale(0.5 / cell)
			key := uint64(uint32(cellOf(c.X)))<<32 | uint64(uint32(cellOf(c.Y)))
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
	const most = 256
	extents := make([]float64, 0, most)
	for i := 0; i < len(samples); i += 1 + len(samples)/most {
		e := samples[i].band.extent()
		extents = append(extents, min(e.X, e.Y))
	}
	if len(extents) == 0 {
		return 0
	}
	slices.Sort(extents)
	return extents[len(extents)/2]
}

// load estimates what the grid would hold at a cell size. A box takes a lane
// in each of its cells on each of its floors.
func load(samples []sample, cell, reach float64) (cells, lanes, oversized int) {
	for _, s := range samples {
		if covered := s.band.inCells(1/cell, reach+blur).cells(); covered > maxCellsPerBox {
			oversized++
		} else {
			cells += int(covered)
			lanes += int(covered) * bits.OnesCount64(uint64(s.mask&layers.AllFloors))
		}
	}
	return cells, lanes, oversized
}
