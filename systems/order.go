package systems

import (
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
)

// An order puts a chunk's events in the order of their rows. They are written
// as they happen, which is that order for the first legs but not for the rest.
type order struct {
	start  int   // of the chunk's events
	runs   []run // in the order in which they were written
	sorted int   // how many of the first runs are in order

	next [kernel.Batch + 1]int32 // by row: where its next event belongs
	late []components.Event
}

// A run is some events of one row, side by side.
type run struct{ row, start, end int32 }

func (o *order) begin(start int) {
	o.start, o.sorted = start, 0
	o.runs = o.runs[:0]
}

// note says that the events from start up to end are those of a row.
func (o *order) note(row int32, start, end int) {
	if start == end {
		return
	}
	if n := len(o.runs); o.sorted == n && (n == 0 || o.runs[n-1].row < row) {
		o.sorted++
	}
	o.runs = append(o.runs, run{row, int32(start), int32(end)})
}

// sort is a counting sort that copies aside only the events that came late.
func (o *order) sort(events []components.Event, rows int) {
	if o.sorted == len(o.runs) {
		return
	}
	next := o.next[:rows+1]
	clear(next)
	for _, r := range o.runs {
		next[r.row+1] += r.end - r.start
	}
	next[0] = int32(o.start)
	for row := range rows {
		next[row+1] += next[row]
	}

	firstLate := o.runs[o.sorted].start
	o.late = append(o.late[:0], events[firstLate:]...)
	for k := o.sorted - 1; k >= 0; k-- { // from the back, since each moves that way
		r := o.runs[k]
		next[r.row] += int32(copy(events[next[r.row]:], events[r.start:r.end]))
	}
	for _, r := range o.runs[o.sorted:] {
		next[r.row] += int32(copy(events[next[r.row]:], o.late[r.start-firstLate:r.end-firstLate]))
	}
}
