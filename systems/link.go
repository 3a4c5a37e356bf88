package systems

import (
	"slices"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/spatial"
)

// flushReach is how many tolerances a wall may be from a link that lies on it: two
// between flush surfaces, and the standoff or a mover's skin.
const flushReach = 5

// meetLink changes floor, if the projectile enters the link and no wall guards it.
//
// The walk goes on along the same leg, as the new floor has it. Starting
// another just past the link would step over a wall that is flush with it.
func (f *flight) meetLink(link *collision.Crossing) {
	to := f.w.view.ToFloor(link.Handle)
	if !f.enters(link) || to == f.floor {
		f.next++
		return
	}
	if wall := f.guard(); wall != nil {
		f.contact(wall) // and then the link again, if the game lets it by
		return
	}
	f.leaveEnding()
	f.oldFloor, f.floor = f.floor, to
	f.linkedAt, f.relinked = f.at, true
	f.arrivedAt = f.position
	involve(f.emit(components.FloorChange), link.Fixture, link.Normal)
	if f.turn() {
		f.recast()
	}
}

// enters reports whether the projectile goes into a link. Arriving or being fired
// inside one is not entering it, and nor is turning back from a wall that it lies on.
func (f *flight) enters(link *collision.Crossing) bool {
	switch {
	case link.Inside || link.Enter == 0:
		return false
	case f.linkedAt >= 0 && f.ties(f.linkedAt, link):
		return false
	}
	justTurned := f.turns > 0 && f.leg.flown-f.turnedAt <= f.leg.tolerance()
	return !justTurned || !f.startsAt(link, 1)
}

// guard returns a wall that is flush with the link that the projectile is at, and
// would stop it or turn it back. The leg need not cross such a wall: it may end
// first, or run almost along it.
func (f *flight) guard() *collision.Crossing {
	around := f.ray()
	around.From, around.To = f.position, f.position
	around.Radius += float32(flushReach * f.leg.tolerance())
	around.During = f.w.window(f.now, f.now)

	wall := &f.question.extra
	wall.Fixture = nil
	f.w.view.EachEntry(&around, func(c collision.Crossing) {
		met := slices.ContainsFunc(f.crossings[:f.next], func(m collision.Crossing) bool { return m.Handle == c.Handle })
		met = met || slices.ContainsFunc(f.stays, func(s stay) bool { return s.Collider == spatial.Handle(c.Handle) || s.Whole == spatial.Handle(c.Whole) })
		met = met || f.hasBeenThrough(c.Whole)
		if met || !c.Seals() || c.Below(f.heightAt(f.now)) || wall.Fixture != nil && wall.Fixture.Compare(c.Fixture) < 0 {
			return
		}
		_, normal := f.w.view.Closest(c.Fixture, f.position, around.During.Start)
		c.Enter, c.Exit = f.at, f.at
		c.Normal, c.ExitNormal = normal, geom.Vec{}
		c.Inside, c.Open = false, false
		c.Intricate = true
		relative, _ := f.relativeVelocity(&c)
		if outcome, _ := f.decide(&c); relative.Dot(normal) < 0 && outcome != components.OutcomePierced {
			*wall = c
		}
	})
	if wall.Fixture == nil {
		return nil
	}
	return wall
}
