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
	rules      *Rules
	view       collision.View
	rows       components.Columns
	firstRow   int
	out        *Result
	part       *part // that holds out, if one does
	keepsEnded bool  // the caller will see the rows that end
	steady     bool  // no plain contact has anything to adjust
	memory     memory
	plain      plainHits
	order      order
	rays       rays

	// By row of the chunk.
	planned     kernel.Rows // its first leg is not the one that move gives
	needsFlight kernel.Rows // whatever it meets, that is no plain contact
	simple      kernel.Rows // it meets one still segment, and has no bounce left
	flyingOn    kernel.Rows // it gets to the end of the leg that move gives, with no flight
	ended       kernel.Rows
	retouched   kernel.Rows              // its touches are not those that it came with
	listed      [kernel.Column]int32     // working memory for a list of rows
	flightOf    [kernel.Batch]*flight    // if it is planned
	kept        [kernel.Batch]touchLists // if it is retouched, and its status says that it has any

	flights          []flight // each for one row; the first few are in use
	inUse            int
	active, requeued []*flight // those that have been cast, and those that wait for that
	asking           asking
	blasts           blasts

	decays   decays
	stays    arena[stay]
	passages arena[passage]
	spans    []narrowphase.Span
	edges    []edge
}

// rays holds the columns of a batch: by row for the first legs, and then by requeued flight.
type rays struct {
	batch    collision.Rays
	from, to [kernel.Batch]geom.Vec
	floor    [kernel.Batch]layers.Floor
	during   [kernel.Batch]collision.Window
	classes  [kernel.Batch]collision.Class
	deep     kernel.Rows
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
	w.stays.memory, w.passages.memory = make([]stay, 0, 2*n), make([]passage, 0, 4*n)
	w.spans, w.edges = make([]narrowphase.Span, 0, n/4), make([]edge, 0, n/16)
	w.memory.starts = make([]int32, 0, 8*n)
	w.order.runs, w.order.aside = make([]run, 0, 2*n), make([]components.Event, 0, n)
	return w
}

func (w *worker) begin(rules *Rules, rows components.Columns, firstRow int) {
	w.rules, w.view = rules, rules.view()
	w.rows, w.firstRow = rows, firstRow
	w.needsFlight, w.retouched = kernel.Rows{}, kernel.Rows{}
	w.steady = rows.Height == nil && !slices.ContainsFunc(rules.Surfaces, Surface.scales)
	w.plain.n = 0
	w.inUse = 0
	w.requeued = w.requeued[:0]
	w.stays.reset()
	w.passages.reset()
	w.asking.flights = w.asking.flights[:0]
	w.blasts.reset()
	w.order.reset(rows.Len())
}

// report completes the chunk's result.
func (w *worker) report() {
	w.order.sort(w.out.Events, w.rows.Len())
	surviving := kernel.FirstRows(w.rows.Len())
	surviving.RemoveAll(&w.ended)
	w.out.Survivors = w.set.AppendRows(w.out.Survivors, &surviving, int32(w.firstRow))
	w.reportTouches()
}

// reportTouches hands on the chunk's touches. Those of most rows are as they were, and go in runs.
func (w *worker) reportTouches() {
	touches, old := w.out.Touches, w.memory.touches
	if len(old) > 0 {
		for i := range w.ended.All() {
			w.retouched.AddIf(i, int32(kernel.OneIf(w.rows.Flight[i].Status&hasTouches != 0)))
		}
	}
	copied := int32(0)
	for i := range w.retouched.All() {
		own := w.memory.spanOf(i)
		touches = append(touches, old[copied:own.start]...)
		copied = own.end
		if !w.ended.Has(i) && w.rows.Flight[i].Status&hasTouches != 0 {
			touches = w.kept[i].appendTo(touches, w.rows.ID[i])
		}
	}
	touches = append(touches, old[copied:]...)
	w.out.Touches = touches
}

const hasTouches = components.Embedded | components.Remembers
