package systems

import (
	"unsafe"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/geom"
)

// plan fills in the inputs of move and cast, and marks the rows whose first leg
// is not simply straight on to the end of the tick. It starts from the commonest
// row, which flies all through the tick, and corrects the others.
func (w *worker) plan() {
	n, m, r := w.rows.Len(), &w.motion, &w.rays
	w.survey()
	w.planned = kernel.Rows{}
	r.deep = m.Piercing
	kernel.Fill(r.during[:n], w.window(0, 1))
	copy(r.ignore[:n], collision.Handles(w.rows.Owner))
	for i := range m.Marked.All() { // once it has bounced, it may hit its owner
		r.ignore[kernel.Row(i)] = 0
	}

	lo := int32(0)
	for hi := range m.Retuned.From(1) {
		w.planKind(lo, hi)
		lo = hi
	}
	w.planKind(lo, int32(n))
	for i := range m.Odd.All() {
		w.planRow(i)
	}
	for i := range int32(len(w.rows.Height)) {
		r.height[i], r.filter[i].None = w.rows.Height[i], w.rows.Ignore[i]
		a := altitude{height: w.rows.Height[i], climb: w.rows.Climb[i]}
		if !a.sane() || a.arcs(w.tuningOf(i), w.rows.Flight[i].Status) {
			w.planned.Add(i)
		}
	}
}

// survey has the kernel pick out the rows that need a second look.
func (w *worker) survey() {
	m, r := &w.motion, &w.rows
	m.Position, m.Velocity = kernel.Pairs(r.Position), kernel.Pairs(r.Velocity)
	m.Penetration, m.Floors = r.Penetration, kernel.Bytes(r.Floor)
	m.Lives = unsafe.Slice((*kernel.Life)(unsafe.SliceData(r.Life)), len(r.Life))
	m.Flights = unsafe.Slice((*kernel.Flight)(unsafe.Pointer(unsafe.SliceData(r.Flight))), len(r.Flight))
	m.OddStatus = uint32(components.Gone | components.Embedded | components.Resting)
	m.MarkedStatus = uint32(components.Bounced)
	w.set.Survey(m)
}

// The kernel's form of a flight must be laid out as the column's is, or these would not compile.
var (
	_ [unsafe.Sizeof(kernel.Flight{})]byte           = [unsafe.Sizeof(components.Flight{})]byte{}
	_ [unsafe.Offsetof(kernel.Flight{}.Tuning)]byte  = [unsafe.Offsetof(components.Flight{}.Tuning)]byte{}
	_ [unsafe.Offsetof(kernel.Flight{}.Bounces)]byte = [unsafe.Offsetof(components.Flight{}.Bounces)]byte{}
	_ [unsafe.Offsetof(kernel.Flight{}.Status)]byte  = [unsafe.Offsetof(components.Flight{}.Status)]byte{}
)

func (w *worker) tuningOf(i int32) *Tuning { return w.rules.Tunings[w.rows.Flight[i].Tuning] }

// planKind fills in what a run of rows with one tuning has in common.
func (w *worker) planKind(lo, hi int32) {
	t := w.tuningOf(lo)
	w.steady = w.steady && t.steady
	if !t.plain {
		w.motion.Odd.AddRun(lo, hi)
	}
	if t.lingers || w.rules.asks(w.rows.Kind[lo]) {
		w.needsFlight.AddRun(lo, hi)
	}
	const short = 8 // rows, for which four calls cost more than they save
	if hi-lo < short {
		for i := lo; i < hi; i++ {
			w.motion.Travel[i], w.motion.Keep[i] = t.whole.travel, t.whole.keep
			w.rays.radius[i], w.rays.classes[i] = t.spec.Radius, t.meets
		}
		return
	}
	kernel.Fill(w.motion.Travel[lo:hi], t.whole.travel)
	kernel.Fill(w.motion.Keep[lo:hi], t.whole.keep)
	kernel.Fill(w.rays.radius[lo:hi], t.spec.Radius)
	kernel.Fill(w.rays.classes[lo:hi], t.meets)
}

func (w *worker) planRow(i int32) {
	tuning, status := w.tuningOf(i), w.rows.Flight[i].Status
	life, velocity := &w.rows.Life[i], geom.Vec(w.rows.Velocity[i])
	ticks := 1 - life.Wait
	wholeTick := ticks > 0 && ticks <= 1 && life.Left > ticks
	forgets := status&components.Remembers != 0 && tuning.rehit > 0
	if uint32(status)&w.motion.OddStatus != 0 || tuning.legs > 0 || !wholeTick || forgets {
		w.planned.Add(i)
		return
	}
	if ticks != 1 || tuning.curve != nil {
		w.steady = false
		g := tuning.air().glide(velocity.Len(), ticks)
		w.motion.Travel[i], w.motion.Keep[i] = g.travel, g.keep
		w.rays.during[i] = w.window(life.Wait, 1)
	}
	if tuning.spec.RestSpeed > 0 && !velocity.IsZero() && tuning.rests(velocity.Scale(w.motion.Keep[i])) {
		w.planned.Add(i)
	}
}

// window returns the part of the tick between two times in it.
func (w *worker) window(start, finish float32) collision.Window {
	if w.rules.Frozen {
		return collision.Instant(1)
	}
	return collision.Window{Start: start, Finish: finish}
}
