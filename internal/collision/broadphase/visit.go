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
	recent [16]int32 // by their low bits, tags already met, which other cells are likely to hold too
}

func (v *visit) begin(r *Ray) {
	v.Aim(r.From.X, r.From.Y, r.To.X, r.To.Y, r.Radius)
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
				v.line(g, plane, r, meet)
			} else {
				v.band(g, plane, swept, meet)
			}
		}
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
	v.flush(g, meet)
}

func (v *visit) rect(g *grid, plane int32, r rect, meet Visitor) {
	for row := r.y0; row <= r.y1; row++ {
		for column := r.x0; column <= r.x1; column++ {
			v.Add(g.Cells[g.cell(plane, column, row)])
			if v.Waiting == kernel.ScanBlocks {
				v.flush(g, meet)
			}
		}
	}
}

// flush tries the boxes of the blocks that wait, and of those that follow them in their cells.
func (v *visit) flush(g *grid, meet Visitor) {
	for v.Waiting > 0 && v.Limit >= 0 {
		for entered := v.Test(g.Blocks); entered != 0; entered &= entered - 1 {
			lane := bits.TrailingZeros32(entered) % len(v.Tags)
			v.try(v.Tags[lane], v.Nears[lane], meet)
		}
	}
	v.Waiting = 0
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
