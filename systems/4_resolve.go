package systems

import (
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/kernel"
	"github.com/salvo-sim/salvo/spatial"
)

// resolve finishes each row, in order: it flies on, is stopped, or is traced.
func (w *worker) resolve(firstRow int) {
	n, hits, m := min(w.rows.Len(), kernel.Batch), w.hits, &w.motion
	rows := w.rows.Slice(0, n) // so that the compiler sees that every column has row i
	for i := range n {
		var hit *spatial.Hit
		if len(hits) > 0 && hits[0].Ray == i {
			hit, hits = &hits[0].Hit, hits[1:]
		}
		flight, life := &rows.Flight[i], &rows.Life[i]
		usual := !w.unusual[i] && life.Flown+m.Distance[i] < life.Range
		switch {
		case usual && hit == nil && w.flyOn(i):
		case usual && hit != nil && !hit.Link && m.Distance[i] > 0 && flight.Bounces == 0 &&
			spends(w.rules.Surfaces[hit.Material].Cost, rows.Penetration[i]) && (w.bare[i] || w.simplyEnds(i, hit)):
			// Written in place, since building an event and copying it takes twice as long.
			e := w.out.nextEvent()
			e.ID, e.Kind, e.Owner, e.User, e.Floor = rows.ID[i], rows.Kind[i], rows.Owner[i], rows.User[i], rows.Floor[i]
			e.Type, e.Outcome, e.End = components.Hit, components.OutcomeStopped, components.EndStopped
			e.Normal, e.Material, e.Collider = hit.Normal, hit.Material, hit.Collider
			e.Time, e.Velocity, e.Damage = hit.T, rows.Velocity[i], rows.Damage[i]
			e.ColliderUser = w.rules.Space.User(hit.Collider)
			position := rows.Position[i].Lerp(spatial.V(m.To[2*i], m.To[2*i+1]), hit.T)
			e.Position, rows.Position[i] = position, position // an Impact hook sees the row
			life.Flown += float32(m.Distance[i] * hit.T)
			flight.Status |= components.Ended
			if !w.bare[i] {
				w.adjust(e, i, hit.T)
			}
			continue
		case !w.trace(i):
			continue
		}
		w.out.Survivors = append(w.out.Survivors, int32(firstRow+i))
	}
}

// simplyEnds reports whether there is no more to a hit that stops a row.
func (w *worker) simplyEnds(i int, hit *spatial.Hit) bool {
	flight := &w.rows.Flight[i]
	return flight.Status&components.Remembers == 0 && !w.rules.Tunings[flight.Tuning].lingers && (w.motion.Keep[i] == 1 || !hit.Moved)
}

// adjust corrects the event of a stop for a late start, drag and falloff.
func (w *worker) adjust(e *components.Event, i int, fraction float32) {
	tuning, life, g := w.rules.Tunings[w.rows.Flight[i].Tuning], &w.rows.Life[i], glide{travel: w.motion.Travel[i], keep: w.motion.Keep[i]}
	after, keep := tuning.reach(e.Velocity.Len(), w.during[i].Since, g, fraction)
	e.Time, e.Velocity, e.Damage = min(life.Wait+after, 1), e.Velocity.Scale(keep), e.Damage*tuning.damageAt(life.Flown)
	w.rows.Velocity[i] = e.Velocity
}

// flyOn moves a row to the end of the tick, unless it is just coming to rest.
func (w *worker) flyOn(i int) bool {
	m, flight, life := &w.motion, &w.rows.Flight[i], &w.rows.Life[i]
	velocity, carry := spatial.V(m.Velocity[2*i], m.Velocity[2*i+1]), spatial.V(m.Carry[2*i], m.Carry[2*i+1])
	if (!w.bare[i] || m.Distance[i] <= stillSpeed) && w.rules.Tunings[flight.Tuning].rests(velocity) && (w.rows.Velocity[i] != spatial.Vec{} || flight.Carry != spatial.Vec{}) {
		return false
	}
	w.rows.Position[i], w.rows.Velocity[i], flight.Carry = spatial.V(m.To[2*i], m.To[2*i+1]), velocity, carry
	life.Wait, life.Left, life.Flown = 0, life.Left-w.during[i].Since, life.Flown+m.Distance[i]
	if flight.Status&components.Remembers != 0 {
		w.out.Touches = append(w.out.Touches, touchesOf(w.tracer.memory, w.rows.ID[i])...)
	}
	return true
}

// trace takes one row through the whole tick, and reports whether it survives.
func (w *worker) trace(i int) bool {
	w.labels.enter(tracing)
	t := &w.tracer
	t.Projectile = w.rows.Get(i)
	t.trace()
	w.rows.Set(i, &t.Projectile)
	w.labels.enter(resolving)
	return !t.ended()
}
