package systems

import (
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
)

// An order puts a chunk's events in the order of their rows. They are written as
// they happen: those of the first legs early and in that order, and the rest late.
type order struct {
	early     [kernel.Batch]int32 // by row: how many
	firstLate int
	runs      []run

	next  [kernel.Batch]int32 // by row: how many are late, and then where the next of those belongs
	aside []components.Event
}

// A run is some late events of one row, side by side.
type run struct{ row, start, end int32 }

func (o *order) reset(rows int) {
	clear(o.early[:rows])
	o.runs = o.runs[:0]
}

func (o *order) endEarly(events int) { o.firstLate = events }

// late says that the events from start up to end are those of a row.
func (o *order) late(row int32, start, end int) {
	if start < end {
		o.runs = append(o.runs, run{row, int32(start - o.firstLate), int32(end - o.firstLate)})
	}
}

// sort copies the late events aside, opens a gap after the early ones of each row that has any, and fills those.
func (o *order) sort(events []components.Event, rows int) {
	if len(o.runs) == 0 {
		return
	}
	o.aside = append(o.aside[:0], events[o.firstLate:]...)
	clear(o.next[:rows])
	for _, r := range o.runs {
		o.next[r.row] += r.end - r.start
	}
	start, end := o.firstLate, o.firstLate // of the early events that are next to move
	shift := len(o.aside)
	for row := rows - 1; shift > 0; row-- {
		if late := int(o.next[row]); late > 0 {
			copy(events[start+shift:], events[start:end])
			shift, end = shift-late, start
			o.next[row] = int32(start + shift)
		}
		start -= int(o.early[row])
	}
	for _, r := range o.runs {
		o.next[r.row] += int32(copy(events[o.next[r.row]:], o.aside[r.start:r.end]))
	}
}
