package broadphase

import (
	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/layers"
)

// A Disc is an area of one floor, in which to gather what stops projectiles.
type Disc struct {
	Centre geom.Vec
	Radius float32
	Floor  layers.Floor
	// Skip, if not nil, reports whether a part of the disc is of no interest.
	Skip func(geom.Bounds) bool
}

// AppendTags appends the tags of the boxes that may touch the disc, outside the
// parts that it skips. A tag may be there more than once.
func (x *Index) AppendTags(dst []int32, d *Disc) []int32 {
	if x.count == 0 {
		return dst
	}
	g, need := &x.grid, layers.Shots(d.Floor).All
	probe := kernel.NewProbe(d.Centre.X, d.Centre.Y, d.Centre.X, d.Centre.Y, d.Radius)
	try := func(p *Proxy) {
		if p.Mask&need == need && probe.Covers(p.Box) {
			dst = append(dst, p.Tag)
		}
	}
	for _, id := range x.oversized {
		try(&x.entries[id].Proxy)
	}
	pad := float64(probe.Pad)
	area := band{d.Centre.Wide(), d.Centre.Wide(), geom.V64(pad, pad)}.inCells(float64(g.PerUnit), 0)
	const cellsPerProxy = 4 // reading an entry costs about as much as this many cells, most of which are skipped or empty
	if area.cells() > float64(cellsPerProxy*len(x.entries)) {
		for id := range x.entries {
			try(&x.entries[id].Proxy)
		}
		return dst
	}
	if plane := g.planes[stopsShots][d.Floor]; plane != 0 {
		dst = g.appendTags(dst, plane, area.rect(), &probe, d.Skip)
	}
	return dst
}

// appendTags halves a block of cells until it is small or can be skipped.
func (g *grid) appendTags(dst []int32, plane int32, r rect, probe *kernel.Probe, skip func(geom.Bounds) bool) []int32 {
	const small = 2 // cells to a side: reading them costs about as much as asking
	if skip != nil && skip(g.boundsOf(r)) {
		return dst
	}
	if width, height := r.x1-r.x0+1, r.y1-r.y0+1; skip != nil && max(width, height) > small {
		first, second := r, r
		if width > height {
			first.x1, second.x0 = r.x0+width/2-1, r.x0+width/2
		} else {
			first.y1, second.y0 = r.y0+height/2-1, r.y0+height/2
		}
		return g.appendTags(g.appendTags(dst, plane, first, probe, skip), plane, second, probe, skip)
	}
	for row := r.y0; row <= r.y1; row++ {
		for column := r.x0; column <= r.x1; column++ {
			for at := g.Cells[g.cell(plane, column, row)]; at != 0; at = g.Blocks[at].Next {
				dst = probe.AppendCovered(dst, &g.Blocks[at])
			}
		}
	}
	return dst
}

func (g *grid) boundsOf(r rect) geom.Bounds {
	cell := 1 / float64(g.PerUnit)
	lo, hi := geom.V64(float64(r.x0), float64(r.y0)), geom.V64(float64(r.x1+1), float64(r.y1+1))
	return geom.Bounds{Lo: lo.Scale(cell).Narrow(), Hi: hi.Scale(cell).Narrow()}
}
