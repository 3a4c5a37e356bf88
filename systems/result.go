package systems

import (
	"slices"
	"sync"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/ecs"
	"github.com/salvo-sim/salvo/internal/kernel"
)

// A Result is what a step leaves. Its slices are reused when it is passed again.
type Result struct {
	Events    []components.Event // by projectile, and then in order of time
	Touches   []Touch            // for the next step
	Survivors []int32            // the rows that have not ended, in order
}

// reset empties r, and makes room for what that many rows are likely to leave.
// Growing to that by steps would leave several times as much garbage, and
// allocate in some steady tick that happens to set a record.
func (r *Result) reset(rows int) {
	const margin = 4 * kernel.Batch
	*r = Result{emptied(r.Events, rows+margin), emptied(r.Touches, rows/8+margin), emptied(r.Survivors, rows+margin)}
}

func emptied[E components.Event | Touch | int32](s []E, room int) []E {
	if cap(s) < room {
		return make([]E, 0, room+room/4)
	}
	return s[:0]
}

// extend appends n events, every field of which the caller must write.
func (r *Result) extend(n int) []components.Event {
	first := len(r.Events)
	r.Events = slices.Grow(r.Events, n)[:first+n]
	return r.Events[first:]
}

// A part is the result of one chunk. It is small enough to stay in cache.
type part struct {
	Result
	home chan *part // where its worker waits for it
}

// A joiner appends parts to a Result in the order of their chunks, whatever the
// order in which they are done. The worker that does the next chunk appends it
// and any that were waiting for it, while the others go on.
type joiner struct {
	out   *Result
	store *ecs.Store // whose gaps to close, or nil

	mu      sync.Mutex
	waiting []*part // by chunk
	next    int
}

func (j *joiner) begin(out *Result, store *ecs.Store, chunks int) {
	j.out, j.store, j.next, j.waiting = out, store, 0, slices.Grow(j.waiting[:0], chunks+1)[:chunks+1]
}

func (j *joiner) add(chunk int, p *part) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if chunk != j.next {
		j.waiting[chunk] = p
		return
	}
	for p != nil {
		j.mu.Unlock()
		j.out.Events = append(j.out.Events, p.Events...)
		j.out.Touches = append(j.out.Touches, p.Touches...)
		j.out.Survivors = append(j.out.Survivors, p.Survivors...)
		j.retire(len(j.out.Survivors) - len(p.Survivors))
		p.home <- p
		j.mu.Lock()
		j.next++
		p, j.waiting[j.next] = j.waiting[j.next], nil
	}
}

// retire moves the survivors from the given one on to their new rows. Those lie
// in their own chunk or in earlier ones, which are done.
func (j *joiner) retire(first int) {
	if j.store != nil {
		j.store.Gather(first, j.out.Survivors[first:])
	}
}
