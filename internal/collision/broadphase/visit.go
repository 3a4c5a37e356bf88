package broadphase

import (
	"math/bits"

	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/layers"
)

// A Ray is a circle swept through an index, in the planes that can hold a match for a filter.
type Ray struct {
	From, To geom.Vec
	Radius   float32
	Filter   layers.Filter
	Ignore   int32   // a tag to pass over
	Limit    float32 // the fraction of the ray that is of interest
}

// A Visitor is given the tag of a box that the ray may touch, though not before
// the fraction near. It returns the ray's new limit; one below zero ends the visit.
type Visitor func(tag int32, near float32) (limit float32)

// A visit is one ray on its way through an index.
type visit struct {
	kernel.Scan
	waiting int       // blocks
	recent  [16]int32 // by their low bits, tags already met, which other cells are likely to hold too
}

func (v *visit) begin(r *Ray) {
	v.Probe = kernel.NewProbe(r.From.X, r.From.Y, r.To.X, r.To.Y, r.Radius)
	v.Limit, v.Ignore = r.Limit, r.Ignore
}

// Visit walks one ray, roughly from near to far. It may meet a tag more than once.
func (x *Index) Visit(r *Ray, meet Visitor) {
	if x.count == 0 {
		return
	}
	g := &x.grid
	var v visit
	v.begin(r)
	v.Shapes = x.Shapes
	for _, id := range x.oversized {
		v.proxy(&x.entries[id].Proxy, r.Filter.All, meet)
	}

	thin := r.Radius <= g.Reach && v.Length*g.PerUnit <= kernel.MaxCells
	var swept band
	if !thin {
		beyond := atLeastZero(float64(v.Pad - g.Reach))
		swept = band{r.From.Wide(), r.To.Wide(), geom.V64(beyond, beyond)}.inCells(float64(g.PerUnit), 0)
		if swept.cells() > float64(len(x.entries)) { // there is less to read without the grid
			for id := range x.entries {
				v.proxy(&x.entries[id].Proxy, r.Filter.All, meet)
			}
			return
		}
	}
	for class := range classesOf(r.Filter) {
		for floors := uint32(floorsOf(r.Filter) & g.floors[class]); floors != 0; floors &= floors - 1 {
			if plane := g.planes[class][bits.TrailingZeros32(floors)]; thin {
				v.line(g, plane, meet)
			} else {
				v.band(g, plane, swept, meet)
			}
		}
	}
	v.flush(g, meet)
}

// An axis is a ray's way along one axis of the grid. Its fractions are in
// fixed point, so that the next cell is chosen by masks and not by a branch.
type axis struct {
	next, perCell int64 // the fraction at the next grid line, and between two
	offset, step  int32 // in Cells, before wrapping
}

// fixedOne leaves room to add a few fractions of the largest size.
const fixedOne = 1 << 40

func newAxis(origin, d, perUnit float32, stride int32) axis {
	const never = 1 << 20 // rays, which is further than any walk goes
	cell, gap, rate := kernel.Start(origin, d, perUnit)
	step, perCell := kernel.Direction(d), float64(rate)
	if perCell > never { // it may still cross one line
		return axis{int64(min(float64(gap)*perCell, never) * fixedOne), never * fixedOne, cell * stride, step * stride}
	}
	return axis{int64(float64(gap) * perCell * fixedOne), int64(perCell * fixedOne), cell * stride, step * stride}
}

// line walks the cells under the ray's centre, as a wave does.
func (v *visit) line(g *grid, plane int32, meet Visitor) {
	x, y := newAxis(v.OX, v.DX, g.PerUnit, 1), newAxis(v.OY, v.DY, g.PerUnit, g.Width)
	for entry := int64(0); entry <= int64(v.Limit*fixedOne); v.flush(g, meet) {
		cells, limit, waiting := g.Cells, int64(v.Limit*fixedOne), v.waiting
		for entry <= limit && waiting < kernel.ScanBlocks {
			block := cells[plane|x.offset&g.MaskX|y.offset&g.MaskY]
			v.Words[waiting] = block * kernel.BlockWords
			waiting += kernel.OneIf(block != 0)
			entry = min(x.next, y.next)
			xFirst := (x.next - y.next) >> 63
			x.next, x.offset = x.next+x.perCell&xFirst, x.offset+x.step&int32(xFirst)
			y.next, y.offset = y.next+y.perCell&^xFirst, y.offset+y.step&^int32(xFirst)
		}
		v.waiting = waiting
	}
}

// band walks every cell that a wide or long ray sweeps.
func (v *visit) band(g *grid, plane int32, swept band, meet Visitor) {
	swept.strips(func(r rect, from float64) bool {
		if from > float64(v.Limit) {
			return false
		}
		v.rect(g, plane, r, meet)
		return true
	})
}

func (v *visit) rect(g *grid, plane int32, r rect, meet Visitor) {
	for row := r.y0; row <= r.y1; row++ {
		for column := r.x0; column <= r.x1; column++ {
			v.wait(g.Cells[g.cell(plane, column, row)])
			if v.waiting == kernel.ScanBlocks {
				v.flush(g, meet)
			}
		}
	}
}

// wait lists a block for the next flush, unless it is none.
func (v *visit) wait(block int32) {
	v.Words[v.waiting] = block * kernel.BlockWords
	v.waiting += kernel.OneIf(block != 0)
}

// flush tries the boxes of the blocks that wait, and of those that follow them in their cells.
func (v *visit) flush(g *grid, meet Visitor) {
	for v.waiting > 0 {
		tested := v.waiting
		found := v.Test(g.Blocks, tested)
		for k, tag := range v.Tags[:found] {
			v.try(tag, v.Nears[k], meet)
		}
		waiting := 0
		for _, next := range v.Words[:tested] {
			v.Words[waiting] = next
			waiting += kernel.OneIf(next != 0)
		}
		v.waiting = waiting
	}
}

func (v *visit) try(tag int32, near float32, meet Visitor) {
	if recent := &v.recent[uint32(tag)%uint32(len(v.recent))]; *recent != tag && near <= v.Limit {
		*recent = tag
		v.Limit = meet(tag, near)
	}
}

// proxy tries a box that is not read from the grid.
func (v *visit) proxy(p *Proxy, all layers.Mask, meet Visitor) {
	if p.Mask == 0 || p.Mask&all != all || p.Tag == v.Ignore {
		return
	}
	var block kernel.Block
	block.Set(0, p.Box, p.Tag)
	if near, enters := v.Enter(&block, 0, v.Limit); enters {
		v.try(p.Tag, near, meet)
	}
}

// classesOf returns the number of classes of plane that can hold a match.
func classesOf(filter layers.Filter) int {
	if classOf(filter.All) == stopsShots {
		return 1
	}
	return 2
}

// floorsOf returns floors between which every match is found.
func floorsOf(filter layers.Filter) layers.Mask {
	if all := filter.All & layers.AllFloors; all != 0 {
		return all & -all
	}
	if filter.Any != 0 && filter.Any&layers.AllLayers == 0 {
		return filter.Any
	}
	return layers.AllFloors &^ filter.None
}
