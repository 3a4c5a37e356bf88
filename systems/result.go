package systems

import (
	"slices"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
)

// A Result is what a step leaves. Its slices are reused when it is passed again.
type Result struct {
	Events    []components.Event // by projectile, and then in order of time
	Touches   []Touch            // for the next step
	Survivors []int32            // the rows that have not ended, in order
	Bursts    []Explosion        // those of kinds with fragments, for the caller to fire
}

// reset empties r, and makes room for what that many rows are likely to leave.
// Growing to that by steps would leave several times as much garbage, and
// allocate in some steady tick that happens to set a record.
func (r *Result) reset(rows int) {
	const margin = 4 * kernel.Batch
	r.Events = emptied(r.Events, rows+margin)
	r.Touches = emptied(r.Touches, rows/8+margin)
	r.Survivors = emptied(r.Survivors, rows+margin)
	r.Bursts = r.Bursts[:0]
}

func emptied[E components.Event | Touch | int32](s []E, room int) []E {
	if cap(s) < room {
		return make([]E, 0, room+room/4)
	}
	return s[:0]
}

// addBursts doubles the list when it is full. Append's smaller steps would leave
// four times its size in garbage, and a million bursts would not fit in 2 GB of addresses.
func (r *Result) addBursts(bursts []Explosion) {
	if len(r.Bursts)+len(bursts) > cap(r.Bursts) {
		r.Bursts = append(make([]Explosion, 0, max(2*len(r.Bursts), len(r.Bursts)+len(bursts))), r.Bursts...)
	}
	r.Bursts = append(r.Bursts, bursts...)
}

// extend appends n events, every field of which the caller must write.
func (r *Result) extend(n int) []components.Event {
	first := len(r.Events)
	r.Events = slices.Grow(r.Events, n)[:first+n]
	return r.Events[first:]
}

// next appends an event, every field of which the caller must write.
func (r *Result) next() *components.Event {
	n := len(r.Events)
	if n == cap(r.Events) {
		r.Events = slices.Grow(r.Events, 1)
	}
	r.Events = r.Events[:n+1]
	return &r.Events[n]
}
