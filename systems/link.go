package systems

import (
	"slices"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/spatial"
)

// enterLink changes floor, unless the leg began in the link: arriving or being
// fired inside one is not entering it.
//
// The walk goes on along the same leg, as the new floor has it. Starting
// another just past the link would step over a wall that is flush with it.
func (t *tracer) enterLink(l *leg, link *spatial.Crossing) {
	if link.T == 0 || link.ToFloor == t.Floor {
		return
	}
	t.pass(l, link.T)
	t.Floor = link.ToFloor
	t.emitAt(components.FloorChange, link.Collider, link.Material, link.Normal)
	if t.met++; t.met >= maxContacts {
		t.end(components.EndCapped)
		return
	}
	t.suspend()
	t.look(l)
	t.crossings = slices.DeleteFunc(t.crossings, func(c spatial.Crossing) bool { return t.behindLink(l, &c) })
	for i := range t.crossings {
		if c := &t.crossings[i]; c.T < t.at {
			c.T, c.Inside, c.Normal, c.Face = t.at, true, spatial.Vec{}, spatial.Vec{}
		}
	}
	t.resume()
}

// behindLink reports whether a projectile that has just changed floor is past a crossing.
func (t *tracer) behindLink(l *leg, c *spatial.Crossing) bool {
	switch {
	case c.Link:
		return c.T <= t.at+l.nearby()
	case c.Open || c.Exit > t.at:
		return false
	}
	// A wall at the very point may be on both floors, and have been hit already.
	return c.T < t.at || slices.ContainsFunc(t.out.Events[t.savedEvents:], func(e components.Event) bool { return e.Collider == c.Collider })
}
