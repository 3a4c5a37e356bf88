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
	probe  kernel.Probe
	limit  float32
	ignore int32
	recent [32]int32 // by their low bits, tags already met, which other cells are likely to hold too
}

// Visit walks one ray, roughly from near to far. It may meet a tag more than once.
func (x *Index) Visit(r *Ray, meet Visitor) {
	if x.count == 0 {
		return
	}
	g := &x.grid
	v := visit{limit: r.Limit, ignore: r.Ignore}
	v.probe = kernel.NewProbe(r.From.X, r.From.Y, r.To.X, r.To.Y, r.Radius)
	for _, id := range x.oversized {
		v.proxy(&x.entries[id].Proxy, r.Filter.All, meet)
	}

	d := r.To.Sub(r.From).Wide().Abs()
	thin := r.Radius <= g.Reach && (d.X+d.Y)*float64(g.PerUnit) <= kernel.MaxCells
	var swept band
	if !thin {
		beyond := atLeastZero(float64(v.probe.Pad - g.Reach))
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
}

// line walks the cells under the ray's centre, as a wave does.
func (v *visit) line(g *grid, plane int32, meet Visitor) {
	column, gapX, rateX := kernel.Start(v.probe.OX, v.probe.DX, g.PerUnit)
	row, gapY, rateY := kernel.Start(v.probe.OY, v.probe.DY, g.PerUnit)
	stepX, stepY := kernel.Direction(rateX), kernel.Direction(rateY)
	rateX, rateY = rateX*float32(stepX), rateY*float32(stepY)
	for entry := float32(0); entry <= v.limit; {
		nextX, nextY := gapX*rateX, gapY*rateY
		exit := min(nextX, nextY)
		if block := g.Cells[g.cell(plane, column, row)]; block != 0 {
			v.chain(g, block, entry, min(exit, 1), meet)
		}
		alongX := int32(kernel.OneIf(nextX < nextY))
		column, gapX = column+alongX*stepX, gapX+float32(alongX)
		row, gapY = row+(1-alongX)*stepY, gapY+float32(1-alongX)
		entry = exit
	}
}

// band walks every cell that a wide or long ray sweeps.
func (v *visit) band(g *grid, plane int32, swept band, meet Visitor) {
	swept.strips(func(r rect, from, to float64) bool {
		if from > float64(v.limit) {
			return false
		}
		for row := r.y0; row <= r.y1; row++ {
			for column := r.x0; column <= r.x1; column++ {
				v.chain(g, g.Cells[g.cell(plane, column, row)], float32(from), float32(to), meet)
			}
		}
		return true
	})
}

// chain tries the boxes of one cell, which the ray is in between two fractions.
func (v *visit) chain(g *grid, first int32, from, to float32, meet Visitor) {
	for at := first; at != 0; at = g.Blocks[at].Next {
		block := &g.Blocks[at]
		for lanes := v.probe.Candidates(block, from, to); lanes != 0; lanes &= lanes - 1 {
			v.lane(block, bits.TrailingZeros(lanes)%kernel.Lanes, meet)
		}
	}
}

func (v *visit) lane(block *kernel.Block, lane int, meet Visitor) {
	tag := block.Tag[lane]
	recent := &v.recent[uint32(tag)%uint32(len(v.recent))]
	if *recent == tag || tag == v.ignore {
		return
	}
	if near, enters := v.probe.Enter(block, lane, v.limit); enters {
		*recent = tag
		v.limit = meet(tag, near)
	}
}

// proxy tries a box that is not read from the grid.
func (v *visit) proxy(p *Proxy, all layers.Mask, meet Visitor) {
	if p.Mask != 0 && p.Mask&all == all {
		var block kernel.Block
		block.Set(0, p.Box, p.Tag)
		v.lane(&block, 0, meet)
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
