package systems

import (
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/spatial"
)

// resolve finishes each row, in order: it flies on, is stopped, or is traced.
func (w *worker) resolve(firstRow int) {
	hits := w.hits
	for i := range w.rows.Len() {
		var hit *spatial.Hit
		if len(hits) > 0 && hits[0].Ray == i {
			hit, hits = &hits[0].Hit, hits[1:]
		}
		life := &w.rows.Life[i]
		usual := !w.unusual[i] && life.Flown+w.motion.Distance[i] < life.Range
		switch {
		case usual && hit == nil:
			w.flyOn(i)
		case usual && w.stop(i, hit), !w.trace(i):
			continue
		}
		w.out.Survivors = append(w.out.Survivors, int32(firstRow+i))
	}
}

func (w *worker) flyOn(i int) {
	m, flight, life := &w.motion, &w.rows.Flight[i], &w.rows.Life[i]
	w.rows.Position[i] = spatial.V(m.To[2*i], m.To[2*i+1])
	velocity, carry := spatial.V(m.Velocity[2*i], m.Velocity[2*i+1]), spatial.V(m.Carry[2*i], m.Carry[2*i+1])
	if w.rules.Tunings[flight.Tuning].rests(velocity) {
		velocity, carry = spatial.Vec{}, spatial.Vec{}
	}
	w.rows.Velocity[i], flight.Carry = velocity, carry
	life.Wait, life.Left, life.Flown = 0, life.Left-w.during[i].Since, life.Flown+m.Distance[i]
	if flight.Status&components.Remembers != 0 {
		w.out.Touches = append(w.out.Touches, touchesOf(w.tracer.memory, w.rows.ID[i])...)
	}
}

// stop ends a row at its first hit, if that is all there is to it.
func (w *worker) stop(i int, hit *spatial.Hit) bool {
	rows, m := &w.rows, &w.motion
	flight, life, velocity := &rows.Flight[i], &rows.Life[i], rows.Velocity[i]
	tuning := w.rules.Tunings[flight.Tuning]
	if hit.Link || flight.Bounces > 0 || flight.Status&components.Remembers != 0 || tuning.lingers ||
		m.Distance[i] == 0 || !spends(w.rules.Surfaces[hit.Material].Cost, rows.Penetration[i]) {
		return false
	}
	after, keep := float32(w.during[i].Since*hit.T), float32(1)
	if m.Keep[i] != 1 {
		after, keep = tuning.reach(velocity.Len(), w.during[i].Since, glide{travel: m.Travel[i], keep: m.Keep[i]}, hit.T)
	}
	// Written in place, since building an event and copying it takes twice as long.
	e := w.out.nextEvent()
	e.ID, e.Kind, e.Owner, e.User, e.Floor = rows.ID[i], rows.Kind[i], rows.Owner[i], rows.User[i], rows.Floor[i]
	e.Type, e.Outcome, e.End = components.Hit, components.OutcomeStopped, components.EndStopped
	e.Time, e.Velocity = min(life.Wait+after, 1), velocity.Scale(keep)
	e.Position = rows.Position[i].Lerp(spatial.V(m.To[2*i], m.To[2*i+1]), hit.T)
	e.Damage = rows.Damage[i] * tuning.damageAt(life.Flown+float32(m.Distance[i]*hit.T))
	e.Normal, e.Material, e.Collider = hit.Normal, hit.Material, hit.Collider
	e.ColliderUser = w.rules.Space.User(hit.Collider)
	flight.Status |= components.Ended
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
