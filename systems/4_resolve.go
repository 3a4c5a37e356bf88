package systems

import (
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/kernel"
	"github.com/salvo-sim/salvo/spatial"
)

// resolve finishes each row: it flies on, is stopped, or is traced. Whether a
// row hits is a toss of a coin, so hits and misses have a loop each.
func (w *worker) resolve(firstRow int) {
	w.finishHits(w.flyOn(w.misses()))

	survivors := w.listed[:]
	n := 0
	for i, ended := range w.ended[:w.rows.Len()] {
		survivors[n] = int32(firstRow + i)
		n += countUnless(ended)
	}
	w.out.Survivors = append(w.out.Survivors, survivors[:n]...)
}

// countUnless compiles to no branch.
func countUnless(b bool) int {
	if b {
		return 0
	}
	return 1
}

// misses lists the rows that hit nothing, and takes the others to have ended.
func (w *worker) misses() []int32 {
	ended, n := w.ended[:w.rows.Len()], 0
	clear(ended)
	for k := range w.hits {
		ended[w.hits[k].Ray] = true
	}
	for i, hit := range ended {
		w.listed[n] = int32(i)
		n += countUnless(hit)
	}
	return w.listed[:n]
}

// flyOn moves rows to the end of the tick, and returns those that have more to
// it: an end, a rest or something to remember.
func (w *worker) flyOn(misses []int32) (others []int32) {
	n, m := min(w.rows.Len(), kernel.Batch), &w.motion
	rows := w.rows.Slice(0, n) // so that the compiler sees that every column has row i
	others = misses[:0]
	for _, i := range misses {
		flight, life := &rows.Flight[i], &rows.Life[i]
		velocity, flown := spatial.V(m.Velocity[2*i], m.Velocity[2*i+1]), life.Flown+m.Distance[i]
		if w.unusual[i] || !(flown < life.Range) || flight.Status&components.Remembers != 0 ||
			(!w.bare[i] || m.Distance[i] <= stillSpeed) && w.rules.Tunings[flight.Tuning].rests(velocity) && (rows.Velocity[i] != spatial.Vec{} || flight.Carry != spatial.Vec{}) {
			others = append(others, i)
			continue
		}
		rows.Position[i], rows.Velocity[i], flight.Carry = spatial.V(m.To[2*i], m.To[2*i+1]), velocity, spatial.V(m.Carry[2*i], m.Carry[2*i+1])
		life.Wait, life.Left, life.Flown = 0, life.Left-w.during[i].Since, flown
	}
	return others
}

// finishHits finishes the rows that hit, and among them traces the others, so
// that events come in the order of the rows.
func (w *worker) finishHits(others []int32) {
	n, m, hits := min(w.rows.Len(), kernel.Batch), &w.motion, w.hits
	rows := w.rows.Slice(0, n)
	for k := range hits {
		hit, i := &hits[k].Hit, hits[k].Ray
		for ; len(others) > 0 && int(others[0]) < i; others = others[1:] {
			w.trace(int(others[0]))
		}
		flight, life, distance := &rows.Flight[i], &rows.Life[i], m.Distance[i]
		if w.unusual[i] || !(life.Flown+distance < life.Range) || hit.Link || !(distance > 0) || flight.Bounces != 0 ||
			!spends(w.rules.Surfaces[hit.Material].Cost, rows.Penetration[i]) || !w.bare[i] && !w.simplyEnds(i, hit) {
			w.trace(i)
			continue
		}
		// Written in place, since building an event and copying it takes twice as long.
		e := w.out.nextEvent()
		e.ID, e.Kind, e.Owner, e.User, e.Floor = rows.ID[i], rows.Kind[i], rows.Owner[i], rows.User[i], rows.Floor[i]
		e.Type, e.Outcome, e.End = components.Hit, components.OutcomeStopped, components.EndStopped
		e.Normal, e.Material, e.Collider = hit.Normal, hit.Material, hit.Collider
		e.Time, e.Velocity, e.Damage = hit.T, rows.Velocity[i], rows.Damage[i]
		e.ColliderUser = w.rules.Space.User(hit.Collider)
		position := rows.Position[i].Lerp(spatial.V(m.To[2*i], m.To[2*i+1]), hit.T)
		e.Position, rows.Position[i] = position, position // an Impact hook sees the row
		life.Flown += float32(distance * hit.T)
		flight.Status |= components.Ended
		if !w.bare[i] {
			w.adjust(e, i, hit.T)
		}
	}
	for _, i := range others {
		w.trace(int(i))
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

// trace takes one row through the whole tick.
func (w *worker) trace(i int) {
	w.labels.enter(tracing)
	t := &w.tracer
	t.Projectile = w.rows.Get(i)
	t.trace()
	w.rows.Set(i, &t.Projectile)
	w.ended[i] = t.ended()
	w.labels.enter(resolving)
}
