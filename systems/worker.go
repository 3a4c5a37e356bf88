package systems

import (
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A worker takes one chunk at a time through the systems.
type worker struct {
	motion kernel.Motion // first, so that its columns start on cache lines
	set    *kernel.Set
	caster *spatial.Caster
	labels *labels
	parts  chan *part // those not in use
	tracer tracer

	// The chunk in progress.
	rules   *Rules
	rows    components.Columns
	out     *Result
	part    *part // that holds out, if one does
	allBare bool
	wide    bool // some row has a radius

	// By row of the chunk.
	radius  [kernel.Batch]float32
	ignore  [kernel.Batch]spatial.Handle
	during  [kernel.Batch]spatial.Window
	unusual [kernel.Batch]bool // resolve must leave the row to trace
	bare    [kernel.Batch]bool // it is of a bare kind, and flies all through the tick
	ended   [kernel.Batch]bool
	hits    []spatial.RayHit
	listed  [kernel.Batch]int32 // working memory for a list of rows

	// Where the rays start: the rows' own columns, or copies with strays replaced.
	from        []spatial.Vec
	floors      []layers.Floor
	spareFrom   [kernel.Batch]spatial.Vec
	spareFloors [kernel.Batch]layers.Floor
}

// newWorker takes a kernel that has been resolved.
func newWorker(k spatial.Kernel, l *labels) *worker {
	caster, _ := spatial.NewCaster(k)
	w := &worker{set: kernel.Named(k.String()), caster: caster, labels: l, hits: make([]spatial.RayHit, 0, kernel.Batch)}
	w.tracer.caster = caster
	w.tracer.reserve()
	return w
}
