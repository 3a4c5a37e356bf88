package systems

import (
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/spatial"
)

// A flight exists to carry a row from one contact to the next. A row that the
// rules end at its first has no next, so it stays in the columns, and its stop is
// applied there, with those of its neighbours.

// countStopped returns how many of the first rows end at a crossing that has
// nothing to sort out: it stands alone, in the open, on a leg that move has given.
func (w *worker) countStopped(rows []int32) int {
	n, rules, counts := min(w.rows.Len(), kernel.Batch), w.rules, w.caster.Counts()
	flights, penetrations := w.rows.Flight[:n], w.rows.Penetration[:n]
	for k, i := range rows {
		i, flight := kernel.Row(i), &flights[i]
		if counts[i] != 1 || w.planned[i] || flight.Status&hasTouches != 0 || !(w.motion.Distance[i] > 0) {
			return k
		}
		c := w.caster.First(i)
		if c.Class > collision.Body || c.Intricate || c.Enter == 0 || w.caster.Graze(i) <= c.Enter ||
			c.Moved && (c.Seals() || w.motion.Keep[i] != 1) {
			return k
		}
		surface := &rules.Surfaces[c.Material]
		outcome, _ := surface.decide(penetrations[i], false, surface.mayBounce(flight.Bounces > 0))
		if outcome != components.OutcomeStopped || rules.Tunings[flight.Tuning].lingers || rules.Asks != nil && rules.asks(w.rows.Kind[i]) {
			return k
		}
	}
	return len(rows)
}

// stop ends rows at their first crossings. It writes the events in place and a few
// fields at a time, so that each loop keeps its columns in registers.
func (w *worker) stop(rows []int32) {
	n, r, events := min(w.rows.Len(), kernel.Batch), &w.rows, w.out.extend(len(rows))[:len(rows)]
	ids, kinds, owners, users := r.ID[:n], r.Kind[:n], r.Owner[:n], r.User[:n]
	for k, i := range rows {
		e := &events[k]
		e.ID, e.Kind = ids[i], kinds[i]
		e.Owner, e.User = owners[i], users[i]
		e.Floor, e.Height = w.rays.floor[kernel.Row(i)], 0
		e.Type, e.Outcome = components.Hit, components.OutcomeStopped
		e.End = components.EndStopped
		w.order.early[kernel.Row(i)] = 1
	}
	for k := 0; k < len(rows) && r.Height != nil; k++ {
		events[k].Height = r.Height[rows[k]]
	}

	positions := r.Position[:n]
	for k, i := range rows {
		e, c := &events[k], w.caster.First(i)
		involve(e, c.Fixture, c.Normal)
		e.Time = c.Enter // for now, a fraction of the leg
		e.Position = spatial.Vec(lift(geom.Vec(positions[i]), w.rays.to[kernel.Row(i)], c.Enter, c.Normal))
		positions[i] = e.Position // an Impact hook sees the row
	}

	velocities, damages, lives, flights := r.Velocity[:n], r.Damage[:n], r.Life[:n], r.Flight[:n]
	adjusted := 0
	for k, i := range rows {
		e, life, flight := &events[k], &lives[i], &flights[i]
		e.Velocity, e.Damage = velocities[i], damages[i]
		life.Flown += float32(w.motion.Distance[kernel.Row(i)] * e.Time)
		flight.Status |= components.Ended
		steady := life.Wait == 0 && w.motion.Keep[kernel.Row(i)] == 1
		if !steady || w.rules.Tunings[flight.Tuning].spec.Falloff != 0 || w.rules.Surfaces[e.Material].scales() {
			w.unsteady[kernel.Row(int32(adjusted))] = int32(k)
			adjusted++
		}
	}
	for _, k := range w.unsteady[:adjusted] {
		w.adjust(&events[k], rows[k])
	}
}

// adjust corrects the event of a stop for a late start, drag, falloff and the surface.
func (w *worker) adjust(e *components.Event, i int32) {
	tuning, life := w.rules.Tunings[w.rows.Flight[i].Tuning], &w.rows.Life[i]
	g := glide{travel: w.motion.Travel[i], keep: w.motion.Keep[i]}
	after, keep := tuning.air().reach(e.Velocity.Len(), 1-life.Wait, g, e.Time)
	e.Time, e.Velocity = min(life.Wait+after, 1), e.Velocity.Scale(keep)
	e.Damage = w.rules.Surfaces[e.Material].scale(e.Damage * tuning.damageAt(life.Flown))
	w.rows.Velocity[i] = e.Velocity
}
