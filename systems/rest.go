package systems

import (
	"math"
	"math/bits"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A push is what a wall does to a projectile at rest. It gives it no velocity, and is no hit.
//
// The first wall carries the projectile along for the rest of the tick, so that in
// a room that moves as one it meets no other. A wall that does not move with that
// one makes it slide between the two.
type push struct {
	active  bool
	carried bool // it moves as the wall does
	motion  narrowphase.Motion
	normal  geom.Vec64
	speed   float64 // of the wall along its normal, in units a tick
}

// maxPushes is the number in one tick at which walls have left a projectile no room.
const maxPushes = 32

// cannotPush reports whether a projectile at rest passes a crossing by.
func (f *flight) cannotPush(c *collision.Crossing) bool {
	if !c.Moved && !f.push.active {
		return true
	}
	motion := f.w.view.Motion(c.Handle)
	if !f.push.active {
		return motion.Still()
	}
	return f.push.carried && (motion == f.push.motion || !motion.Still() && f.keepsPace(c))
}

// keepsPace reports whether a wall moves as the one does that carries the projectile. Walls
// with different pivots round one shift in two ways, and would hand it to and fro in a corner.
func (f *flight) keepsPace(c *collision.Crossing) bool {
	var motion narrowphase.Motion
	ray, carrier := f.ray(), &f.push.motion
	sweep := f.w.view.Sweep(&ray, c.Fixture, &motion)
	drift := motion.Velocity(f.position, f.now).Sub(carrier.Velocity(f.position, f.now))
	return motion.Turn == carrier.Turn && drift.Len() <= safe*sweep.Skin()
}

// pushedBy gives a projectile at rest the leg along which a wall moves it.
func (f *flight) pushedBy(c *collision.Crossing) {
	left := float64(f.until - f.now)
	if left <= 0 || c.Inside && f.push.active { // it lies in that one, and is being moved already
		f.next++
		return
	}
	motion := f.w.view.Motion(c.Handle)
	to := motion.World(motion.Local(f.position, f.now), f.until)
	velocity := to.Wide().Sub(f.position.Wide()).Scale(1 / left)
	last, normal := f.push, c.Normal.Wide()
	f.push = push{active: true, carried: !motion.Still(), motion: motion, normal: normal, speed: velocity.Dot(normal)}

	slack := float64(f.leg.tolerance()) / left
	room := f.pushes < maxPushes
	if last.active && (motion.Still() || velocity.Dot(last.normal) < last.speed-slack) {
		velocity, room = f.push.between(&last, slack, room)
		to, f.push.carried = f.position.Wide().Add(velocity.Scale(left)).Narrow(), false
	}
	f.pushes++
	switch {
	case room && to.InWorld():
		f.restUntil(f.until, to)
	case f.tuning.spec.Fused:
		f.now = f.until
		f.proceed()
	default:
		f.end(components.EndCapped)
	}
}

// tryCarryTo is goTo for a projectile that a wall carries, but does nothing if something is in
// the way. If that wall turns, the leg is only a chord of its way, and may cut through it.
func (f *flight) tryCarryTo(fraction float32) bool {
	if !f.push.active || !f.push.carried {
		return false
	}
	way, carrier, time := f.ray(), &f.push.motion, f.timeAt(fraction)
	way.To = carrier.World(carrier.Local(way.From, f.leg.start), time)
	way.During, way.Radius = f.w.window(f.leg.start, time), 0
	if !way.To.InWorld() {
		return false
	}
	open := true
	f.w.view.EachEntry(&way, func(c collision.Crossing) { open = open && f.cannotPush(&c) })
	if open {
		f.pass(fraction, way.To)
	}
	return open
}

// between returns the velocity that keeps just ahead of two walls, if there is one:
// its part along each normal is that wall's speed and a little more.
func (p *push) between(other *push, slack float64, room bool) (geom.Vec64, bool) {
	const narrowest = 1.0 / 64 // the sine of the angle between walls that squeeze it out and do not crush it
	a, b := p.speed+float64(2*slack), other.speed+float64(2*slack)
	sine := p.normal.Cross(other.normal)
	velocity := p.normal.Perp().Scale(b).Sub(other.normal.Perp().Scale(a)).Scale(1 / sine)
	return velocity, room && math.Abs(sine) >= narrowest
}

// stick fixes a projectile that has been stopped to a collider, at its surface.
func (f *flight) stick(on collision.Handle) {
	if f.w.view.Fixture(on) == nil {
		return
	}
	f.position = f.inTheOpen()
	f.dropStays(func(s *stay) bool { return s.Flags&inSensor == 0 })
	f.passages = nil
	s := f.newStay()
	s.Collider, s.Flags = spatial.Handle(on), stuck
	f.anchor(s, f.position)
	f.setHeight(f.heightAt(f.now), 0)
	f.gravity, f.arcing = 0, false
}

// holdsOn reports whether the projectile is stuck. It drops if its collider is
// gone, or the game has given it a velocity.
func (f *flight) holdsOn() bool {
	s := f.stuckTo()
	if s == nil {
		return false
	}
	if _, found := f.anchorOf(s); found && f.velocity.IsZero() {
		f.gravity, f.arcing = 0, false
		return true
	}
	f.dropStays(func(s *stay) bool { return s.Flags&stuck != 0 })
	return false
}

func (f *flight) stuckTo() *stay {
	for i := range f.stays {
		if f.stays[i].Flags&stuck != 0 {
			return &f.stays[i]
		}
	}
	return nil
}

// ride takes a projectile that is stuck through the rest of its tick, and to its collider's floor.
func (f *flight) ride() {
	s := f.stuckTo()
	f.now = f.until
	if point, found := f.anchorOf(s); found {
		f.position = point
	}
	mask := f.w.view.Fixture(collision.Handle(s.Collider)).Mask
	if mask&layers.On(f.floor) == 0 {
		f.floor = layers.Floor(bits.TrailingZeros64(uint64(mask)))
	}
}
