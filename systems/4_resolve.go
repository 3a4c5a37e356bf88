package systems

import (
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/spatial"
)

// resolve finishes each row: it flies on, is stopped, or is traced. Whether a
// row hits is a toss of a coin, so hits and misses have a loop each.
func (w *worker) resolve(firstRow int) {
	w.finish(w.flyOn(w.misses()))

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
func (w *worker) flyOn(misses []int32) []int32 {
	n, m, others := min(w.rows.Len(), kernel.Batch), &w.motion, 0
	positions, velocities, lives, flights := w.rows.Position[:n], w.rows.Velocity[:n], w.rows.Life[:n], w.rows.Flight[:n]
	to, arrivals, carries := points(&m.To)[:n], points(&m.Velocity)[:n], points(&m.Carry)[:n]
	for _, i := range misses {
		flight, life := &flights[i], &lives[i]
		flown := life.Flown + m.Distance[i]
		if w.unusual[i] || !(flown < life.Range) || flight.Status&components.Remembers != 0 ||
			(!w.bare[i] || m.Distance[i] <= stillSpeed) && w.rules.Tunings[flight.Tuning].rests(arrivals[i]) && (velocities[i] != spatial.Vec{} || flight.Carry != spatial.Vec{}) {
			misses[others] = i
			others++
			continue
		}
		positions[i], velocities[i], flight.Carry = to[i], arrivals[i], carries[i]
		life.Wait, life.Left, life.Flown = 0, life.Left-w.during[i].Since, flown
	}
	return misses[:others]
}

// finish ends the rows that are stopped, and among them traces the other hits
// and the given misses, so that events come in the order of the rows.
func (w *worker) finish(misses []int32) {
	hits := w.hits
	for _, miss := range misses {
		before := 0
		for before < len(hits) && hits[before].Ray < int(miss) {
			before++
		}
		w.finishHits(hits[:before])
		w.trace(int(miss))
		hits = hits[before:]
	}
	w.finishHits(hits)
}

func (w *worker) finishHits(hits []spatial.RayHit) {
	for len(hits) > 0 {
		n := w.stopped(hits)
		if n > 0 {
			w.stop(hits[:n])
		} else {
			w.trace(hits[0].Ray)
			n++
		}
		hits = hits[n:]
	}
}

// stopped returns how many of the first hits simply stop their rows.
func (w *worker) stopped(hits []spatial.RayHit) int {
	n, surfaces := min(w.rows.Len(), kernel.Batch), w.rules.Surfaces
	lives, flights, penetrations := w.rows.Life[:n], w.rows.Flight[:n], w.rows.Penetration[:n]
	for k := range hits {
		hit, i := &hits[k].Hit, hits[k].Ray
		life, distance := &lives[i], w.motion.Distance[i]
		if w.unusual[i] || !(life.Flown+distance < life.Range) || hit.Link || !(distance > 0) || flights[i].Bounces != 0 ||
			!spends(surfaces[hit.Material].Cost, penetrations[i]) || !w.bare[i] && !w.simplyEnds(i, hit) {
			return k
		}
	}
	return len(hits)
}

// stop ends rows at their hits. It writes the events in place and a few fields
// at a time, so that each loop keeps its columns in registers.
func (w *worker) stop(hits []spatial.RayHit) {
	n, r, events := min(w.rows.Len(), kernel.Batch), &w.rows, w.out.extend(len(hits))[:len(hits)]
	ids, kinds, owners, users, floors := r.ID[:n], r.Kind[:n], r.Owner[:n], r.User[:n], r.Floor[:n]
	velocities, damages := r.Velocity[:n], r.Damage[:n]
	for k := range hits {
		e, i := &events[k], hits[k].Ray
		e.ID = ids[i]
		e.Velocity = velocities[i]
		e.Owner = owners[i]
		e.User = users[i]
		e.Damage = damages[i]
		e.Kind = kinds[i]
		e.Floor = floors[i]
	}
	space := w.rules.Space
	for k := range hits {
		e, hit := &events[k], &hits[k].Hit
		e.Time, e.Normal = hit.T, hit.Normal
		e.Collider, e.Material = hit.Collider, hit.Material
		e.Type, e.Outcome, e.End = components.Hit, components.OutcomeStopped, components.EndStopped
		e.ColliderUser = space.User(hit.Collider)
	}
	positions, to, lives, flights := r.Position[:n], points(&w.motion.To)[:n], r.Life[:n], r.Flight[:n]
	for k := range hits {
		i, t := hits[k].Ray, hits[k].T
		at := positions[i].Lerp(to[i], t)
		events[k].Position, positions[i] = at, at // an Impact hook sees the row
		lives[i].Flown += float32(w.motion.Distance[i] * t)
		flights[i].Status |= components.Ended
	}
	for k := 0; k < len(hits) && !w.allBare; k++ {
		if i := hits[k].Ray; !w.bare[i] {
			w.adjust(&events[k], i, hits[k].T)
		}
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
