package spatial

import (
	"slices"

	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/layers"
)

// The index is derived from a space's records, and finds the few that a
// query might touch.
type index struct {
	grid
	sizing
	entries []entry          // by slot
	digests []kernel.Segment // by slot
	tags    []tag            // by slot
	hasUser []bool           // by slot
	giants  []int32          // slots too large for the grid, which every query checks
}

// An entry says where a slot's footprint is in the grid.
type entry struct {
	footprint
	cells rect // if compact, those that it is in
	lanes lane // the front of its list
	form  entryForm
	stale bool
}

type entryForm uint8

const (
	absent  entryForm = iota
	compact           // in a few cells, which a short move seldom changes
	spread            // in just the cells that it touches
	giant
)

// reindex brings the index up to date after an edit to a live slot.
func (s *Space) reindex(slot int32) {
	if !s.index.outgrown(s.live) {
		if root := s.records[slot].root; root != slot {
			s.refit(root)
		}
		s.refit(slot)
		if !s.index.overloaded() {
			return
		}
	}
	s.rebuild()
}

// refit updates one slot's part of the index, touching only its cells.
func (s *Space) refit(slot int32) {
	s.summarise(slot)
	s.index.put(slot, s.footprintOf(slot))
}

// rebuild lays the grid out afresh, for the colliders as they are now.
func (s *Space) rebuild() {
	s.resize(max(len(s.records), 1))
	x := &s.index
	for slot := range s.records {
		s.summarise(int32(slot))
		x.entries[slot] = entry{footprint: s.footprintOf(int32(slot))}
	}
	x.layOut(s.live)
	x.giants = x.giants[:0]
	for slot := range x.entries {
		x.put(int32(slot), x.entries[slot].footprint)
	}
	x.noteLoad()
}

// put replaces a slot's footprint.
func (x *index) put(slot int32, f footprint) {
	e := &x.entries[slot]
	if e.stale = false; e.footprint == f && e.form != absent {
		return
	}
	next := entry{footprint: f}
	if f.mask != 0 {
		next.form, next.cells = x.classify(&f)
	}
	if e.form == compact && next.form == compact && e.cells == next.cells && e.mask == f.mask {
		e.footprint = f
		for l := e.lanes; l != 0; l = x.siblings(l).next {
			x.fill(l, slot)
		}
		return
	}
	x.withdraw(slot)
	*e = next
	x.enter(slot)
}

func (x *index) classify(f *footprint) (entryForm, rect) {
	b := f.cover(float64(x.PerUnit))
	x.note(b)
	if b.cells() > maxCellsPerBox {
		return giant, rect{}
	}
	if r := b.rect(); f.swept && r.x1-r.x0 <= 2 && r.y1-r.y0 <= 2 {
		return compact, r
	}
	return spread, rect{}
}

// cover returns, in cells, the area in which the footprint is entered.
func (f *footprint) cover(perUnit float64) band {
	return f.spine().inCells(perUnit, reach+blur)
}

func (x *index) enter(slot int32) {
	e := &x.entries[slot]
	if e.form == giant {
		x.giants = append(x.giants, slot)
		return
	}
	for floor := range e.mask.Floors() {
		plane := x.plane(classOf(e.mask), floor)
		enter := func(r rect, _, _ float64) bool {
			for y := r.y0; y <= r.y1; y++ {
				for i := r.x0; i <= r.x1; i++ {
					e.lanes = x.push(x.cell(plane, i, y), e.lanes)
					x.fill(e.lanes, slot)
				}
			}
			return true
		}
		if e.form == compact {
			enter(e.cells, 0, 1)
		} else {
			e.cover(float64(x.PerUnit)).strips(enter)
		}
	}
}

func (x *index) fill(l lane, slot int32) {
	block, position := l.split()
	e := &x.entries[slot]
	x.Blocks[block].Set(position, e.box, layerBits(e.mask, !e.body), slot)
}

func (x *index) withdraw(slot int32) {
	e := &x.entries[slot]
	if e.form == giant {
		i := slices.Index(x.giants, slot)
		x.giants = slices.Delete(x.giants, i, i+1)
	}
	for e.lanes != 0 {
		hole := e.lanes
		e.lanes = x.siblings(hole).next
		x.siblings(e.lanes).previous = 0
		if front := x.pop(hole); front != 0 {
			x.entries[front].lanes = hole
		}
	}
}

// layerBits returns the layers that a box has, or that a ray needs. A box's
// plane says whether it stops projectiles, so that bit says that it is no body.
func layerBits(m layers.Mask, noBody bool) uint32 {
	if m &^= layers.Projectile; noBody {
		m |= layers.Projectile
	}
	return uint32(m >> layers.Floors)
}
