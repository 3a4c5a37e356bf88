package collision

import "github.com/salvo-sim/salvo/internal/geom"

// Slide moves a circle along a ray whose window is an instant: up to the first
// collider in the way, then along it. It returns where the centre ends.
//
// It sweeps a circle that is smaller by a gap, and stands a little more than that
// off what it meets. So the real one stops clear of a wall, yet fits a corridor of its own width.
func (v View) Slide(r Ray) geom.Vec {
	const turns = 8 // a corner takes two sweeps for each of its walls
	wish, goal := r.To.Sub(r.From), r.To
	gap := 2 * geom.Tolerance(r.From, r.To)
	r.Radius = max(r.Radius-gap, 0)
	// The centre only ever goes to the end of a sweep that was found clear.
	for range turns {
		hit := v.obstacle(&r, gap)
		switch {
		case hit.Fixture == nil && r.To == goal:
			return goal
		case hit.Fixture == nil:
			r.From, r.To = r.To, goal
			continue
		}
		contact := r.From.Lerp(r.To, hit.Enter).Add(hit.Normal.Scale(1.5 * gap))
		rest := goal.Sub(contact)
		rest = rest.Sub(hit.Normal.Scale(rest.Dot(hit.Normal)))
		if rest.Dot(wish) <= 0 { // wedged in a corner
			rest = geom.Vec{}
		}
		r.To, goal = contact, contact.Add(rest)
		if !goal.InWorld() || !contact.InWorld() {
			break
		}
	}
	return r.From
}

// obstacle is like First, but passes over what the ray starts in and is not
// pressing into. A centre that is itself inside a collider is free to walk out.
func (v View) obstacle(r *Ray, gap float32) (first Crossing) {
	limit := float32(1)
	v.eachCandidate(r, func(part *record, w whole) float32 {
		var c Crossing
		found := v.enter(r, part, &w, &c)
		if found && c.Inside {
			sweep := sweepOf(part, &w.motion, r)
			c.Span, found = sweep.Pressed()
			if found && c.Enter > 0 { // another of its edges is in the way only if it comes nearer than this one is
				distance, _ := sweep.Gap()
				slim := *r
				slim.Radius = max(distance-gap, 0)
				found = v.enter(&slim, part, &w, &c)
			}
		}
		if found && !c.Inside && (first.Fixture == nil || c.Compare(&first) < 0) {
			first, limit = c, c.Enter
		}
		return limit
	})
	return first
}
