package broadphase

import (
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
	var v visit
	v.begin(&Ray{From: d.Centre, To: d.Centre, Radius: d.Radius, Limit: 1})
	v.Shapes = x.Shapes
	meet := func(tag int32, _ float32) float32 {
		dst = append(dst, tag)
		return 1
	}
	for _, id := range x.oversized {
		v.proxy(&x.entries[id].Proxy, need, meet)
	}
	pad := float64(v.Pad)
	area := band{d.Centre.Wide(), d.Centre.Wide(), geom.V64(pad, pad)}.inCells(float64(g.PerUnit), 0)
	const cellsPerProxy = 4 // reading an entry costs about as much as this many cells, most of which are skipped or empty
	if area.cells() > float64(cellsPerProxy*len(x.entries)) {
		for id := range x.entries {
			v.proxy(&x.entries[id].Proxy, need, meet)
		}
	} else if plane := g.planes[stopsShots][d.Floor]; plane != 0 {
		v.area(g, plane, area.rect(), d.Skip, meet)
		v.flush(g, meet)
	}
	return dst
}

// area halves a block of cells until it is small or can be skipped.
func (v *visit) area(g *grid, plane int32, r rect, skip func(geom.Bounds) bool, meet Visitor) {
	const small = 2 // cells to a side: reading them costs about as much as asking
	if skip != nil {
		bounds, centre := g.boundsOf(r), geom.V(v.OX, v.OY)
		if bounds.Clamp(centre).Sub(centre).Len() > v.Pad || skip(bounds) {
			return
		}
	}
	width, height := r.x1-r.x0+1, r.y1-r.y0+1
	if skip == nil || max(width, height) <= small {
		v.rect(g, plane, r, meet)
		return
	}
	first, second := r, r
	if width > height {
		first.x1, second.x0 = r.x0+width/2-1, r.x0+width/2
	} else {
		first.y1, second.y0 = r.y0+height/2-1, r.y0+height/2
	}
	v.area(g, plane, first, skip, meet)
	v.area(g, plane, second, skip, meet)
}

func (g *grid) boundsOf(r rect) geom.Bounds {
	cell := 1 / float64(g.PerUnit)
	lo, hi := geom.V64(float64(r.x0), float64(r.y0)), geom.V64(float64(r.x1+1), float64(r.y1+1))
	return geom.Bounds{Lo: lo.Scale(cell).Narrow(), Hi: hi.Scale(cell).Narrow()}
}
