package spatial

import (
	"math/bits"

	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/layers"
)

// A visitor is given a slot, and returns the fraction of the path that is
// still of interest.
type visitor func(slot int32) (limit float32)

// A search is one path on its way through the index.
type search struct {
	probe  kernel.Probe
	limit  float32
	need   uint32    // layers
	recent [64]int32 // by their low bits, slots already tried, which other cells are likely to hold too
}

// visit calls meet with each slot whose box the ray may touch on the floors
// and layers of its filter, roughly from near to far, and perhaps more than once.
func (x *index) visit(r *Ray, meet visitor) {
	p, filter := r.path(), r.Filter
	q := search{probe: p.probe(), limit: 1, need: layerBits(filter.All, r.NoBodies)}
	beyond := atLeastZero(float64(p.radius) - float64(x.Reach))
	b := band{p.from.wide(), p.to.wide(), vec64{beyond, beyond}}.inCells(float64(x.PerUnit), 0)
	if b.cells() > float64(len(x.entries)) { // there is less to read without the grid
		for slot := range x.entries {
			if e := &x.entries[slot]; e.form != absent && e.mask&filter.All == filter.All {
				q.try(e.box, int32(slot), meet)
			}
		}
		return
	}
	for _, slot := range x.giants {
		q.try(x.entries[slot].box, slot, meet)
	}
	for class := range classesOf(filter) {
		for floor := range (floorsOf(filter) & x.floors[class]).Floors() {
			b.strips(func(r rect, from, to float64) bool {
				if from > float64(q.limit) {
					return false
				}
				for y := r.y0; y <= r.y1; y++ {
					for i := r.x0; i <= r.x1; i++ {
						q.cell(&x.grid, x.cell(x.planes[class][floor], i, y), float32(from), float32(to), meet)
					}
				}
				return true
			})
		}
	}
}

func (p *path) probe() kernel.Probe {
	return kernel.NewProbe(p.from.X, p.from.Y, p.to.X, p.to.Y, p.radius)
}

func (q *search) cell(g *grid, cell int32, from, to float32, meet visitor) {
	for at := g.Cells[cell]; at != 0; at = g.Next[at] {
		block := &g.Blocks[at]
		for lanes := q.probe.Candidates(block, from, to); lanes != 0; lanes &= lanes - 1 {
			if l := bits.TrailingZeros(lanes) % kernel.Lanes; q.need&^block.Layers[l] == 0 && q.fresh(block.Tag[l]) {
				q.try(block.Box(l), block.Tag[l], meet)
			}
		}
	}
}

// fresh reports whether a slot has yet to be tried, and notes that it now is.
func (q *search) fresh(slot int32) bool {
	recent := &q.recent[uint32(slot)%uint32(len(q.recent))]
	was := *recent
	*recent = slot
	return was != slot
}

func (q *search) try(box kernel.Box, slot int32, meet visitor) {
	if _, ok := q.probe.Enter(box, q.limit); ok {
		q.limit = meet(slot)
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
