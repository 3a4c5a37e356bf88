package systems

import (
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/spatial"
)

// A flight exists to carry a row from one contact to the next. A row that the
// rules end at its first has no next, so it stays in the columns, and its stop is
// applied there, with those of its neighbours.

// countStops returns how many of the first rows end at a crossing that has nothing
// to sort out: it stands alone, in the open, on a leg that move has given.
func (w *worker) countStops(rows []int32) int {
	n, rules, caster := min(w.rows.Len(), kernel.Batch), w.rules, w.caster
	flights, penetrations := w.rows.Flight[:n], w.rows.Penetration[:n]
	for k, i := range rows {
		i, flight := kernel.Row(i), &flights[i]
		if w.planned[i] || flight.Status&hasTouches != 0 || !(w.motion.Distance[i] > 0) || !(caster.Enter[i] < caster.Graze(i)) {
			return k
		}
		if c, count := caster.Listed(i); c != nil && (count > 1 || c.Intricate || c.Enter == 0 || c.Moved && (c.Seals() || w.motion.Keep[i] != 1)) {
			return k
		}
		obstacle := caster.Fixture[i]
		surface := &rules.Surfaces[obstacle.Material]
		outcome, _ := surface.decide(penetrations[i], false, surface.mayBounce(flight.Bounces > 0))
		if obstacle.Class > collision.Body || outcome != components.OutcomeStopped ||
			w.lingers && (rules.Tunings[flight.Tuning].lingers || rules.asks(w.rows.Kind[i])) {
			return k
		}
	}
	return len(rows)
}

// stop ends the rows that countStops has counted. It writes the events in place and
// a few fields at a time, so that each loop keeps its columns in registers.
func (w *worker) stop(rows []int32) {
	n, r, first := min(w.rows.Len(), kernel.Batch), &w.rows, &w.caster.Firsts
	// The rows between these have flown on, and have no more use for their rays.
	lo, hi, points := rows[0], rows[len(rows)-1]+1, &w.rays.from
	w.set.Lifts(kernel.Pairs(points[lo:hi]), kernel.Pairs(w.rays.to[lo:]), first.Enter[lo:], kernel.Pairs(first.Normal[lo:]))

	events := w.out.extend(len(rows))[:len(rows)]
	ids, kinds, owners, users, positions := r.ID[:n], r.Kind[:n], r.Owner[:n], r.User[:n], r.Position[:n]
	for k, i := range rows {
		e, i := &events[k], kernel.Row(i)
		e.ID, e.Time = ids[i], first.Enter[i]
		e.Position = spatial.Vec(points[i])
		positions[i] = e.Position // an Impact hook sees the row
		involve(e, first.Fixture[i], first.Normal[i])
		e.Owner, e.User = owners[i], users[i]
		e.Height, e.Kind = 0, kinds[i]
		e.Floor, e.Type = w.rays.floor[i], components.Hit
		e.Outcome, e.End = components.OutcomeStopped, components.EndStopped
		w.order.early[i] = 1
	}
	for k := 0; k < len(rows) && r.Height != nil; k++ {
		events[k].Height = r.Height[rows[k]]
	}

	velocities, damages, lives, flights := r.Velocity[:n], r.Damage[:n], r.Life[:n], r.Flight[:n]
	for k, i := range rows {
		e := &events[k]
		e.Velocity, e.Damage = velocities[i], damages[i]
		lives[i].Flown += float32(w.motion.Distance[kernel.Row(i)] * e.Time)
		flights[i].Status |= components.Ended
	}
	for k := 0; k < len(rows) && !w.steady; k++ {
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
