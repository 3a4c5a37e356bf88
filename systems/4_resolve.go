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
		tuning, usual := w.rules.Tunings[flight.Tuning], !w.unusual[i] && life.Flown+m.Distance[i] < life.Range
		switch {
		case usual && hit == nil && w.flyOn(i):
		case usual && hit != nil && m.Distance[i] > 0 && (m.Keep[i] == 1 || !hit.Moved) && w.stops(hit, flight, tuning, rows.Penetration[i]):
			// Written in place, since building an event and copying it takes twice as long.
			e := w.out.nextEvent()
			e.ID, e.Kind, e.Owner, e.User, e.Floor = rows.ID[i], rows.Kind[i], rows.Owner[i], rows.User[i], rows.Floor[i]
			e.Type, e.Outcome, e.End = components.Hit, components.OutcomeStopped, components.EndStopped
			e.Normal, e.Material, e.Collider = hit.Normal, hit.Material, hit.Collider
			e.Time, e.Velocity = life.Wait+float32(w.during[i].Since*hit.T), rows.Velocity[i]
			life.Flown += float32(m.Distance[i] * hit.T)
			e.Damage = rows.Damage[i] * tuning.damageAt(life.Flown)
			flight.Status |= components.Ended
			e.ColliderUser = w.rules.Space.User(hit.Collider)
			e.Position = rows.Position[i].Lerp(spatial.V(m.To[2*i], m.To[2*i+1]), hit.T)
			if m.Keep[i] != 1 {
				after, keep := tuning.reach(e.Velocity.Len(), w.during[i].Since, glide{travel: m.Travel[i], keep: m.Keep[i]}, hit.T)
				e.Time, e.Velocity = min(life.Wait+after, 1), e.Velocity.Scale(keep)
			}
			rows.Position[i], rows.Velocity[i] = e.Position, e.Velocity // for an Impact hook
			continue
		case !w.trace(i):
			continue
		}
		w.out.Survivors = append(w.out.Survivors, int32(firstRow+i))
	}
}

// stops reports whether a first hit ends the projectile, with no more to it.
func (w *worker) stops(hit *spatial.Hit, flight *components.Flight, tuning *Tuning, penetration float32) bool {
	return !hit.Link && flight.Bounces == 0 && flight.Status&components.Remembers == 0 && !tuning.lingers &&
		spends(w.rules.Surfaces[hit.Material].Cost, penetration)
}

// flyOn moves a row to the end of the tick, unless it is just coming to rest.
func (w *worker) flyOn(i int) bool {
	m, flight, life := &w.motion, &w.rows.Flight[i], &w.rows.Life[i]
	velocity, carry := spatial.V(m.Velocity[2*i], m.Velocity[2*i+1]), spatial.V(m.Carry[2*i], m.Carry[2*i+1])
	if w.rules.Tunings[flight.Tuning].rests(velocity) && (w.rows.Velocity[i] != spatial.Vec{} || flight.Carry != spatial.Vec{}) {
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
