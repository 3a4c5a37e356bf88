package systems

import (
	"slices"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A worker takes one chunk at a time through the systems.
type worker struct {
	motion  kernel.Motion // first, so that its columns start on cache lines
	set     *kernel.Set
	caster  *collision.Caster
	blaster *collision.Blaster // made when first needed
	parts   chan *part         // those not in use

	// The chunk in progress.
	rules    *Rules
	view     collision.View
	rows     components.Columns
	firstRow int
	out      *Result
	part     *part // that holds out, if one does
	steady   bool  // no stop has anything to adjust
	lingers  bool  // some row may have more to do after a stop
	order    order
	rays     rays

	// By row of the chunk.
	planned  [kernel.Batch]bool    // its first leg is not the one that move gives
	flightOf [kernel.Batch]*flight // if it is planned
	memory   [kernel.Batch][]Touch // if its status says that it has touches
	listed   [kernel.Batch]int32   // working memory for a list of rows

	flights          []flight // each for one row; the first few are in use
	inUse            int
	active, requeued []*flight // those that have been cast, and those that wait for that
	asking           asking
	blasts           blasts

	decays  decays
	stays   arena[stay]
	touches arena[Touch]
	spans   []narrowphase.Span
}

// rays holds the columns of a batch: by row for the first legs, and then by requeued flight.
type rays struct {
	batch    collision.Rays
	from, to [kernel.Batch]geom.Vec
	floor    [kernel.Batch]layers.Floor
	during   [kernel.Batch]collision.Window
	classes  [kernel.Batch]collision.Class
	deep     [kernel.Batch]bool
	radius   [kernel.Batch]float32
	height   [kernel.Batch]float32
	ignore   [kernel.Batch]collision.Handle
	filter   [kernel.Batch]layers.Filter
}

// newWorker takes a kernel that has been resolved. Its lists have room for all
// but a rare chunk. They would grow by themselves, but then each new record is an
// allocation in some otherwise steady tick.
func newWorker(k spatial.Kernel) *worker {
	const n = kernel.Batch
	w := &worker{set: kernel.Named(k.String())}
	w.caster = collision.NewCaster(w.set)
	w.flights = make([]flight, n)
	w.active, w.requeued = make([]*flight, 0, n), make([]*flight, 0, n)
	w.stays.memory, w.touches.memory = make([]stay, 0, 2*n), make([]Touch, 0, n)
	w.spans = make([]narrowphase.Span, 0, n/4)
	w.order.runs, w.order.aside = make([]run, 0, 2*n), make([]components.Event, 0, n)
	return w
}

func (w *worker) begin(rules *Rules, rows components.Columns, firstRow int) {
	w.rules, w.view = rules, rules.view()
	w.rows, w.firstRow = rows, firstRow
	w.steady, w.lingers = !slices.ContainsFunc(rules.Surfaces, Surface.scales), rules.Asks != nil
	w.inUse = 0
	w.requeued = w.requeued[:0]
	w.stays.reset()
	w.touches.reset()
	w.asking.flights = w.asking.flights[:0]
	w.blasts.reset()
	w.order.reset(rows.Len())
}

// report completes the chunk's result.
func (w *worker) report() {
	w.order.sort(w.out.Events, w.rows.Len())
	n, remembering := 0, components.Status(0)
	for i := range w.rows.Flight {
		status := w.rows.Flight[i].Status
		w.listed[kernel.Row(int32(n))] = int32(w.firstRow + i)
		n += kernel.OneIf(status&components.Ended == 0)
		remembering |= status
	}
	w.out.Survivors = append(w.out.Survivors, w.listed[:n]...)
	for k := 0; k < n && remembering&hasTouches != 0; k++ {
		if i := int(w.listed[k]) - w.firstRow; w.rows.Flight[i].Status&hasTouches != 0 {
			w.out.Touches = append(w.out.Touches, w.memory[i]...)
		}
	}
}

const hasTouches = components.Embedded | components.Remembers
