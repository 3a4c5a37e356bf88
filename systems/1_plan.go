package systems

import (
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/geom"
)

// plan fills in the inputs of move and cast, and marks the rows whose first leg
// is not simply straight on to the end of the tick. It starts from the commonest
// row, which flies all through the tick, and corrects the others.
func (w *worker) plan(touches []Touch) {
	n, r := min(w.rows.Len(), kernel.Batch), &w.rays
	clear(w.planned[:n])
	kernel.Fill(r.during[:n], w.window(0, 1))
	copy(r.ignore[:n], collision.Handles(w.rows.Owner))

	tunings, flights, others := w.rules.Tunings, w.rows.Flight[:n], 0
	for lo := 0; lo < n; {
		tuning := tunings[flights[lo].Tuning]
		var hi int
		hi, others = w.planRun(lo, others, tuning.plain)
		w.planKind(lo, hi, tuning)
		w.steady = w.steady && tuning.steady
		w.lingers = w.lingers || tuning.lingers
		lo = hi
	}
	for _, i := range w.listed[:others] {
		w.steady = w.steady && w.rows.Life[i].Wait == 0
		if flights[i].Status&hasTouches != 0 {
			w.memory[i], touches = takeTouches(touches, w.rows.ID[i])
		}
		w.planRow(i, tunings[flights[i].Tuning])
	}
	for i := range w.rows.Height {
		r.height[i], r.filter[i].None = w.rows.Height[i], w.rows.Ignore[i]
		a := altitude{height: w.rows.Height[i], climb: w.rows.Climb[i]}
		if !a.sane() || a.arcs(tunings[flights[i].Tuning], flights[i].Status) {
			w.planned[i] = true
		}
	}
}

// planRun takes the rows from lo on that have one tuning, and returns where they
// end. It lists those that need planRow, after so many others.
func (w *worker) planRun(lo, others int, plain bool) (hi, listed int) {
	n := min(w.rows.Len(), kernel.Batch)
	flights, lives, penetrations := w.rows.Flight[:n], w.rows.Life[:n], w.rows.Penetration[:n]
	carry, tuning := points(&w.motion.Carry)[:n], flights[lo].Tuning
	for hi = lo; hi < n && flights[hi].Tuning == tuning; hi++ {
		flight, life := &flights[hi], &lives[hi]
		carry[hi] = geom.Vec(flight.Carry)
		w.rays.deep[hi] = mayPierce(penetrations[hi], flight.Bounces)
		if !plain || flight.Status != 0 || life.Wait != 0 || !(life.Left > 1) {
			w.listed[kernel.Row(int32(others))] = int32(hi)
			others++
		}
	}
	return hi, others
}

// planKind fills in what such a run has in common.
func (w *worker) planKind(lo, hi int, t *Tuning) {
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

// mayPierce guesses whether a projectile will want more than its first crossing.
// One that does after all is cast again.
func mayPierce(penetration float32, bounces uint16) bool {
	const usualCost = 1
	return penetration > usualCost && bounces == 0
}

func (w *worker) planRow(i int32, tuning *Tuning) {
	status, life, velocity := w.rows.Flight[i].Status, &w.rows.Life[i], geom.Vec(w.rows.Velocity[i])
	ticks := 1 - life.Wait
	wholeTick := ticks > 0 && ticks <= 1 && life.Left > ticks
	forgets := status&components.Remembers != 0 && tuning.rehit > 0
	if status&(components.Gone|components.Embedded|components.Resting) != 0 || tuning.legs > 0 || !wholeTick || forgets {
		w.planned[i] = true
		return
	}
	if ticks != 1 || tuning.curve != nil {
		g := tuning.air().glide(velocity.Len(), ticks)
		w.motion.Travel[i], w.motion.Keep[i] = g.travel, g.keep
		w.rays.during[i] = w.window(life.Wait, 1)
	}
	if status&components.Bounced != 0 {
		w.rays.ignore[i] = 0
	}
	w.planned[i] = tuning.spec.RestSpeed > 0 && !velocity.IsZero() && tuning.rests(velocity.Scale(w.motion.Keep[i]))
}

// window returns the part of the tick between two times in it.
func (w *worker) window(start, finish float32) collision.Window {
	if w.rules.Frozen {
		return collision.Instant(1)
	}
	return collision.Window{Start: start, Finish: finish}
}
