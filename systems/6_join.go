package systems

import (
	"slices"
	"sync"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/ecs"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
)

// A part holds the result of a chunk that was done before its turn.
type part struct {
	Result
	home chan *part // where its worker waits for it
}

// newParts returns a worker's parts, with room for all but a rare chunk.
func newParts() chan *part {
	const parts = 3 // how far it may get ahead of the slowest
	home := make(chan *part, parts)
	for range parts {
		home <- &part{home: home, Result: Result{
			Events:    make([]components.Event, 0, 3*kernel.Batch),
			Touches:   make([]Touch, 0, kernel.Batch),
			Survivors: make([]int32, 0, kernel.Column),
		}}
	}
	return home
}

// A joiner builds a Result in the order of the chunks, whatever the order in
// which they are done. The chunk whose turn it is writes there directly, and
// its worker then appends any parts that were waiting for it.
type joiner struct {
	out     *Result
	store   *ecs.Store // whose gaps to close, or nil
	retired int        // survivors that are in their new rows

	mu      sync.Mutex
	waiting []*part // by chunk
	next    int
}

func (j *joiner) begin(out *Result, store *ecs.Store, chunks int) {
	j.out, j.store = out, store
	j.retired, j.next = 0, 0
	j.waiting = slices.Grow(j.waiting[:0], chunks+1)[:chunks+1]
}

// partFor returns a part from home for a chunk's result, or nil if it is that chunk's turn.
func (j *joiner) partFor(chunk int, home chan *part) *part {
	j.mu.Lock()
	turn := chunk == j.next
	j.mu.Unlock()
	if turn {
		return nil
	}
	p := <-home
	p.Result = Result{p.Events[:0], p.Touches[:0], p.Survivors[:0], p.Bursts[:0]}
	return p
}

// add takes a chunk that is done, with what partFor gave it.
func (j *joiner) add(chunk int, p *part) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if chunk != j.next {
		j.waiting[chunk] = p
		return
	}
	for more := true; more; more = p != nil {
		j.mu.Unlock()
		j.join(p)
		j.mu.Lock()
		j.next++
		p, j.waiting[j.next] = j.waiting[j.next], nil
	}
}

func (j *joiner) join(p *part) {
	if p != nil {
		j.out.Events = append(j.out.Events, p.Events...)
		j.out.Touches = append(j.out.Touches, p.Touches...)
		j.out.Survivors = append(j.out.Survivors, p.Survivors...)
		j.out.addBursts(p.Bursts)
		p.home <- p
	}
	if j.store != nil { // their new rows lie in this chunk or in earlier ones, which are done
		j.store.Gather(j.retired, j.out.Survivors[j.retired:])
		j.retired = len(j.out.Survivors)
	}
}
