package spatial

import (
	"math/bits"
	"slices"

	"github.com/salvo-sim/salvo/internal/kernel"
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
	giants  []int32          // slots too large for the grid, which every query checks
}

// An entry says where a slot's footprint is in the grid.
type entry struct {
	footprint
	cells rect    // if compact, the cells that it is in
	lanes [4]lane // and its lane in each
	form  entryForm
	stale bool
}

type entryForm uint8

const (
	absent  entryForm = iota
	compact           // a few cells of one floor: moves and removals go straight to its lanes
	spread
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
		for _, l := range e.lanes {
			if l != 0 {
				x.fill(l, slot)
			}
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
	floors := bits.OnesCount64(uint64(f.mask & layers.AllFloors))
	if b.cells() > maxCellsPerBox {
		return giant, rect{}
	}
	r := b.rect()
	// A wall gets exactly its cells. A mover takes its corner cells as well,
	// since it then keeps the same ones for longer.
	if w, h := r.x1-r.x0+1, r.y1-r.y0+1; floors == 1 && w <= 2 && h <= 2 && (f.swept || w*h < 4) {
		return compact, r
	}
	return spread, rect{}
}

// cover returns, in cells, the area in which the footprint is entered.
func (f *footprint) cover(perUnit float64) band {
	return f.spine().inCells(perUnit, reach+blur)
}

// eachCell calls visit with every cell of an entry.
func (x *index) eachCell(e *entry, visit func(cell int32)) {
	for floor := range e.mask.Floors() {
		plane := x.plane(classOf(e.mask), floor)
		each := func(r rect, _ float64) bool {
			for y := r.y0; y <= r.y1; y++ {
				for i := r.x0; i <= r.x1; i++ {
					visit(x.cell(plane, i, y))
				}
			}
			return true
		}
		if e.form == compact {
			each(e.cells, 0)
		} else {
			e.cover(float64(x.PerUnit)).strips(each)
		}
	}
}

func (x *index) enter(slot int32) {
	switch e := &x.entries[slot]; e.form {
	case absent:
	case giant:
		x.giants = append(x.giants, slot)
	case compact, spread:
		n := 0
		x.eachCell(e, func(cell int32) {
			l := x.push(cell)
			x.fill(l, slot)
			if e.form == compact {
				e.lanes[n] = l
				n++
			}
		})
	}
}

func (x *index) fill(l lane, slot int32) {
	block, position := l.split()
	e := &x.entries[slot]
	x.Blocks[block].Set(position, e.box, layerBits(e.mask), slot)
}

func (x *index) withdraw(slot int32) {
	switch e := &x.entries[slot]; e.form {
	case absent:
	case giant:
		i := slices.Index(x.giants, slot)
		x.giants = slices.Delete(x.giants, i, i+1)
	case compact:
		for i := range e.lanes {
			if l := e.lanes[i]; l != 0 {
				e.lanes[i] = 0
				x.vacate(l)
			}
		}
	case spread:
		x.eachCell(e, func(cell int32) { x.vacate(x.find(cell, slot)) })
	}
}

func (x *index) vacate(hole lane) {
	moved, from := x.pop(hole)
	if lanes := &x.entries[moved].lanes; from != hole {
		if i := slices.Index(lanes[:], from); i >= 0 {
			lanes[i] = hole
		}
	}
}

func layerBits(m layers.Mask) uint32 { return uint32(m >> layers.Floors) }
