// Package broadphase finds the few things that a ray or an area may touch.
//
// An [Index] knows each thing only as a [Proxy]: a padded, oriented box. It
// proposes candidates and never decides, so no answer depends on its cells.
package broadphase

import (
	"slices"

	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/layers"
)

// A Proxy stands for something in an index.
type Proxy struct {
	Box  kernel.Box
	Mask layers.Mask // with at least one floor
	Tag  int32       // what queries report; above zero, and need not be unique
}

// An ID names a proxy in its index. The zero ID names none.
type ID int32

// An Index is a set of proxies in a grid. The zero Index is empty. After edits,
// [Index.Commit] must be called before the next query. Queries only read.
type Index struct {
	Loose bool // its boxes are those of things that move; set it before the first edit
	// Shapes, if not nil, is what the caller will look up by tag. It is only fetched, so a stale one does no harm.
	Shapes []kernel.Segment

	grid      grid
	layout    layout
	entries   []entry // by ID; a free one has no mask
	free      []ID
	count     int
	oversized []ID // too large for the grid, so that every query checks them
	outgrown  bool // the grid waits to be laid out again, and edits pass it by
}

// An entry says where a proxy is in the grid.
type entry struct {
	Proxy
	cells     rect // that an upright box is in
	lanes     lane // the front of its list
	oversized bool
}

// Len returns the number of proxies.
func (x *Index) Len() int { return x.count }

// Proxy returns a proxy.
func (x *Index) Proxy(id ID) *Proxy { return &x.entries[id].Proxy }

// Reserve takes the memory for some more proxies at once.
func (x *Index) Reserve(proxies int) { x.entries = slices.Grow(x.entries, proxies+1) }

// Add adds a proxy.
func (x *Index) Add(p Proxy) ID {
	if len(x.entries) == 0 {
		x.entries = append(x.entries, entry{})
		x.outgrown = true
	}
	id := ID(len(x.entries))
	if n := len(x.free); n > 0 {
		id, x.free = x.free[n-1], x.free[:n-1]
	} else {
		x.entries = append(x.entries, entry{})
	}
	x.count++
	x.Replace(id, p)
	return id
}

// Replace replaces a proxy, touching only its cells.
func (x *Index) Replace(id ID, p Proxy) {
	e := &x.entries[id]
	if x.outgrown {
		e.Proxy = p
		return
	}
	cover := x.cover(&p)
	if e.lanes != 0 && e.Mask == p.Mask && upright(e.Box) && upright(p.Box) && e.cells == cover.rect() {
		e.Proxy = p
		for l := e.lanes; l != 0; l = x.grid.siblings(l).next {
			x.fill(l, e)
		}
		return
	}
	x.withdraw(id)
	*e = entry{Proxy: p}
	x.enter(id, cover)
	x.outgrown = !x.suits(cover.a.Scale(1 / float64(x.grid.PerUnit)).Narrow())
}

// Remove removes a proxy.
func (x *Index) Remove(id ID) {
	if !x.outgrown {
		x.withdraw(id)
	}
	x.entries[id] = entry{}
	x.free = append(x.free, id)
	x.count--
	x.outgrown = x.outgrown || x.tooSparse()
}

// Commit lays the grid out again, if the edits since the last call need that.
func (x *Index) Commit() {
	if x.outgrown {
		x.outgrown = false
		x.layOut()
	}
}

func upright(box kernel.Box) bool { return box.UX == 1 && box.UY == 0 }

// cover returns, in cells, the area in which a proxy is entered.
func (x *Index) cover(p *Proxy) band {
	return bandOf(p.Box).inCells(float64(x.grid.PerUnit), x.style().reach+blur)
}

func (x *Index) enter(id ID, cover band) {
	e, g := &x.entries[id], &x.grid
	if cover.cells() > maxCellsPerBox {
		e.oversized = true
		x.oversized = append(x.oversized, id)
		return
	}
	e.cells = cover.rect()
	g.Slanted = g.Slanted || !upright(e.Box)
	for floor := range e.Mask.Floors() {
		plane := g.plane(classOf(e.Mask), floor)
		cover.strips(func(r rect, _ float64) bool {
			for row := r.y0; row <= r.y1; row++ {
				for column := r.x0; column <= r.x1; column++ {
					e.lanes = g.push(g.cell(plane, column, row), id, e.lanes)
					x.fill(e.lanes, e)
				}
			}
			return true
		})
	}
}

func (x *Index) fill(l lane, e *entry) {
	block, position := l.split()
	x.grid.Blocks[block].Set(position, e.Box, e.Tag)
}

func (x *Index) withdraw(id ID) {
	e, g := &x.entries[id], &x.grid
	if e.oversized {
		i := slices.Index(x.oversized, id)
		x.oversized = slices.Delete(x.oversized, i, i+1)
	}
	for e.lanes != 0 {
		hole := e.lanes
		e.lanes = g.siblings(hole).next
		g.siblings(e.lanes).previous = 0
		if front := g.pop(hole); front != 0 {
			x.entries[front].lanes = hole
		}
	}
}
