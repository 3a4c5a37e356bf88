package systems

import (
	"context"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/ecs"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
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
	joiner  joiner

	// The step in progress.
	rules   *Rules
	rows    components.Columns
	volleys []Volley
	touches []Touch

	runChunk func(worker, chunk int) // bound once, since binding allocates
}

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
	s.runChunk = s.run
	return s, nil
}

// Close stops the stepper's goroutines. A later Step starts them again.
func (s *Stepper) Close() { s.pool.Close() }

// Step flies every row for one tick, in place. Touches are those that the
// last step left, and must not share memory with out.
func (s *Stepper) Step(rules *Rules, rows components.Columns, touches []Touch, out *Result) {
	s.step(rules, rows, nil, touches, out, nil)
}

// Cycle is [Spawn], [Stepper.Step] and [ecs.Store.Keep] of the survivors in one.
// It is quicker, since it does all three to each chunk while that is in cache.
//
// Deprecated: It is a detail of salvo.World. Use [Stepper.Step] and [ecs.Store.Keep].
func (s *Stepper) Cycle(rules *Rules, store *ecs.Store, volleys []Volley, touches []Touch, out *Result) {
	s.step(rules, store.Columns(), volleys, touches, out, store)
	store.Truncate(len(out.Survivors))
}

func (s *Stepper) step(rules *Rules, rows components.Columns, volleys []Volley, touches []Touch, out *Result, store *ecs.Store) {
	s.rules, s.rows = rules, rows
	s.volleys, s.touches = volleys, touches
	chunks := (rows.Len() + kernel.Batch - 1) / kernel.Batch
	workers := min(max(rows.Len()/rowsPerWorker, 1), s.pool.Workers())
	if rules.Decide != nil {
		workers = 1
	}
	s.hire(workers)
	out.reset(rows.Len())
	s.joiner.begin(out, store, chunks)
	s.pool.Run(workers, chunks, s.runChunk)
	s.labels.enter(outside)
}

// hire makes any workers that are missing, so that memory follows the load.
func (s *Stepper) hire(workers int) {
	for len(s.workers) < workers {
		s.workers = append(s.workers, newWorker(s.kernel))
	}
	for _, w := range s.workers {
		if w.parts == nil && workers > 1 { // one alone is never early
			w.parts = newParts()
		}
	}
}

func (s *Stepper) run(worker, chunk int) {
	w, lo := s.workers[worker], chunk*kernel.Batch
	hi := min(lo+kernel.Batch, s.rows.Len())
	w.begin(s.rules, s.rows.Slice(lo, hi), lo)
	w.keepsEnded = s.joiner.store == nil || s.rules.Decide != nil
	defer s.finish(w, chunk) // even on a panic, or later chunks would wait for ever

	s.labels.enter(spawning)
	prefetch(&w.rows)
	spawn(w.set, s.volleys, &s.rows, lo, hi)
	s.labels.enter(planning)
	w.memory.begin(s.touches, w.rows.ID)
	w.plan()
	s.labels.enter(moving)
	w.move()
	s.labels.enter(casting)
	w.castRows()
	s.labels.enter(resolving)
	s.direct(w, chunk)
	w.resolveRows()
	for len(w.requeued) > 0 {
		s.labels.enter(casting)
		w.castFlights()
		s.labels.enter(resolving)
		w.resolveFlights()
	}
	s.labels.enter(blasting)
	w.blast()
	s.labels.enter(joining)
	w.report()
}

// direct tells a worker where its chunk's result goes.
func (s *Stepper) direct(w *worker, chunk int) {
	w.out = s.joiner.out
	if w.part = s.joiner.partFor(chunk, w.parts); w.part != nil {
		w.out = &w.part.Result
	}
}

func (s *Stepper) finish(w *worker, chunk int) {
	if w.out == nil {
		s.direct(w, chunk)
	}
	s.labels.enter(joining)
	s.joiner.add(chunk, w.part)
	w.out, w.part = nil, nil
}
