package systems

import (
	"context"
	"runtime/pprof"
	"slices"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/kernel"
	"github.com/salvo-sim/salvo/internal/pool"
	"github.com/salvo-sim/salvo/spatial"
)

// A Stepper runs the systems. It holds their working memory and goroutines,
// and nothing that affects a result.
type Stepper struct {
	kernel  spatial.Kernel
	pool    *pool.Pool
	workers []*worker // each made when first needed
	labels  *labels
	chunks  []chunk

	// The step in progress.
	rules   *Rules
	rows    components.Columns
	touches []components.Touch
	out     *Result

	runChunk, joinChunk func(worker, chunk int) // bound once, since binding allocates
}

// A Result is what a step leaves. Its slices are reused when it is passed again.
type Result struct {
	Events    []components.Event // by projectile, and then in order of time
	Touches   []components.Touch // for the next step
	Survivors []int32            // the rows that have not ended, in order
}

// A chunk says where a worker left its output, and where that belongs in the Result.
type chunk struct {
	worker                     *worker
	events, touches, survivors stretch
}

type stretch struct{ from, to, dest int }

// rowsPerWorker is about the work that it takes to pay for waking a goroutine.
const rowsPerWorker = 2 * kernel.Batch

// Options configure a [Stepper].
type Options struct {
	Kernel  spatial.Kernel
	Workers int // the most goroutines to use, the caller's among them
	// Profile, if not nil, has each system add a pprof label "system" to its own.
	Profile context.Context
}

// NewStepper returns a stepper, or an error if the kernel cannot run here.
func NewStepper(o Options) (*Stepper, error) {
	k, err := o.Kernel.Resolve()
	if err != nil {
		return nil, err
	}
	s := &Stepper{kernel: k, pool: pool.New(o.Workers), labels: newLabels(o.Profile)}
	s.workers = make([]*worker, s.pool.Workers())
	s.runChunk, s.joinChunk = s.run, s.join
	return s, nil
}

// Close stops the stepper's goroutines. A later Step starts them again.
func (s *Stepper) Close() { s.pool.Close() }

// Step flies every row for one tick, in place. Touches are those that the
// last step left, and must not share memory with out.
func (s *Stepper) Step(rules *Rules, rows components.Columns, touches []components.Touch, out *Result) {
	s.rules, s.rows, s.touches, s.out = rules, rows, touches, out
	chunks, workers := (rows.Len()+kernel.Batch-1)/kernel.Batch, min(rows.Len()/rowsPerWorker, len(s.workers))
	s.chunks = slices.Grow(s.chunks[:0], chunks)[:chunks]
	for i := range s.workers {
		if s.workers[i] == nil && (i == 0 || workers > 1) {
			s.workers[i] = newWorker(s.kernel, s.labels)
		}
	}
	if workers <= 1 { // output is in order as it is made, so it need not be copied
		w := s.workers[0]
		w.out, *out = *out, w.out
		w.out.clear()
		s.pool.Run(1, chunks, s.runChunk)
		w.out, *out = *out, w.out
	} else {
		for _, w := range s.workers {
			w.out.clear()
		}
		s.pool.Run(workers, chunks, s.runChunk)
		s.allot()
		s.pool.Run(workers, chunks, s.joinChunk)
	}
	s.labels.enter(outside)
}

// Each calls task for every number below tasks, on as many of the stepper's
// goroutines as a job over that many rows can use.
func (s *Stepper) Each(rows, tasks int, task func(worker, task int)) {
	s.pool.Run(rows/(4*rowsPerWorker), tasks, task)
}

func (r *Result) clear() { *r = Result{r.Events[:0], r.Touches[:0], r.Survivors[:0]} }

// nextEvent appends an event, every field of which the caller must write.
func (r *Result) nextEvent() *components.Event {
	n := len(r.Events)
	if n == cap(r.Events) {
		r.Events = append(r.Events, components.Event{})
	}
	r.Events = r.Events[:n+1]
	return &r.Events[n]
}

func (s *Stepper) run(worker, n int) {
	w, c := s.workers[worker], &s.chunks[n]
	*c = chunk{worker: w}
	c.events.from, c.touches.from, c.survivors.from = len(w.out.Events), len(w.out.Touches), len(w.out.Survivors)
	first := n * kernel.Batch
	w.step(s.rules, s.rows.Slice(first, min(first+kernel.Batch, s.rows.Len())), first, s.touches)
	c.events.to, c.touches.to, c.survivors.to = len(w.out.Events), len(w.out.Touches), len(w.out.Survivors)
}

// allot gives each chunk its place in the Result.
func (s *Stepper) allot() {
	var events, touches, survivors int
	place := func(part *stretch, total *int) { part.dest, *total = *total, *total+part.to-part.from }
	for i := range s.chunks {
		c := &s.chunks[i]
		place(&c.events, &events)
		place(&c.touches, &touches)
		place(&c.survivors, &survivors)
	}
	*s.out = Result{sized(s.out.Events, events), sized(s.out.Touches, touches), sized(s.out.Survivors, survivors)}
}

func sized[E components.Event | components.Touch | int32](s []E, n int) []E {
	if n > cap(s) {
		return make([]E, n, n+n/4)
	}
	return s[:n]
}

func (s *Stepper) join(_, n int) {
	s.labels.enter(joining)
	c := &s.chunks[n]
	copy(s.out.Events[c.events.dest:], c.worker.out.Events[c.events.from:c.events.to])
	copy(s.out.Touches[c.touches.dest:], c.worker.out.Touches[c.touches.from:c.touches.to])
	copy(s.out.Survivors[c.survivors.dest:], c.worker.out.Survivors[c.survivors.from:c.survivors.to])
}

type system int

const (
	outside system = iota
	planning
	moving
	casting
	resolving
	tracing
	joining
)

// labels holds a context for each system. A nil *labels does nothing.
type labels [joining + 1]context.Context

func newLabels(base context.Context) *labels {
	if base == nil {
		return nil
	}
	l := &labels{outside: base}
	for i, name := range []string{"plan", "move", "cast", "resolve", "trace", "join"} {
		l[i+1] = pprof.WithLabels(base, pprof.Labels("system", name))
	}
	return l
}

func (l *labels) enter(s system) {
	if l != nil {
		pprof.SetGoroutineLabels(l[s])
	}
}
