package systems

import (
	"slices"

	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/spatial"
)

// outdated reports whether the rest of the leg will not do: the projectile's speed
// or drag has changed, or it has come in view of a mover for which the leg is too long.
func (f *flight) outdated() bool { return f.owed > 0 || f.newMedium || f.tooLong }

// restart begins a new leg just past the surface last entered or left. If something
// else is too close for that, it reports false: the change then waits for the next chance.
func (f *flight) restart() bool {
	const maxRestarts = 1024 // in a tick: a crawling projectile could go in and out of an edge without end
	at := max(f.at, f.passed)
	if f.restarts == maxRestarts || f.meetsBy(at) || f.leavesAtOnce() {
		return false
	}
	point, found := f.freshStart(at, f.onwards)
	if !found {
		at, point, found = f.startPastVertex(at)
	}
	if !found {
		return false
	}
	f.restarts++
	f.pass(at, point)
	f.proceed()
	return true
}

// meetsBy reports whether there is more to meet by a fraction of the leg, as there may be just past a link.
func (f *flight) meetsBy(fraction float32) bool {
	return f.next < len(f.crossings) && f.crossings[f.next].Enter <= fraction
}

// leavesAtOnce reports whether a solid or a sensor that the projectile is in ends where it is.
// A new leg would start beyond so thin a thing, and not know its far side.
func (f *flight) leavesAtOnce() bool {
	for i := 0; i < len(f.stays) && !f.leg.resting; i++ {
		if s := &f.stays[i]; s.exit <= 1 && (s.Solid || s.Flags&inSensor != 0) && f.endsHere(s) {
			return true
		}
	}
	return false
}

func (f *flight) endsHere(s *stay) bool {
	at := max(f.at, f.passed)
	if s.exitNormal.IsZero() {
		return f.reaches(at, s.exit)
	}
	// A new leg starts up to a tolerance further in, whatever its angle.
	way := f.wayPast(collision.Handle(s.Collider), s.exit)
	return (s.exit-at)*across(way, s.exitNormal) <= 2*f.leg.tolerance()
}

// startPastVertex is for a fraction at which the way off one surface leads into another. The leg
// itself does not, so it tries a little further on. One side or the other avoids what the leg only just misses.
func (f *flight) startPastVertex(fraction float32) (at float32, point geom.Vec, found bool) {
	at = fraction + 2*f.leg.tolerance()/f.leg.length
	if !f.complete || !(at < 1) || f.meetsBy(at) {
		return at, point, false
	}
	left := f.leg.to.Sub(f.leg.from).Wide().Unit().Perp().Narrow()
	for _, side := range [...]geom.Vec{{}, left, left.Scale(-1)} {
		if point, found = f.freshStart(at, side); found {
			break
		}
	}
	return at, point, found
}

// freshStart is like standOff, but also finds no point from which the projectile would meet again what it has just left.
func (f *flight) freshStart(fraction float32, normal geom.Vec) (point geom.Vec, found bool) {
	point, found = f.standOff(fraction, normal)
	for k := 0; k < f.next && found; k++ {
		c := &f.crossings[k]
		justLeft := !c.Open && f.reaches(fraction, c.Exit) && fraction-c.Exit <= f.tieReach
		liftedOff := c.Handle == f.beside && c.ExitNormal == normal && !normal.IsZero() && !c.Intricate
		if justLeft && !liftedOff && !f.staysIn(c.Handle) {
			found = !f.touchesAtOnce(c, point, fraction)
		}
	}
	return point, found
}

// touchesAtOnce reports whether a leg from a point, which stands for a fraction of this one, would begin by touching a collider.
func (f *flight) touchesAtOnce(c *collision.Crossing, point geom.Vec, fraction float32) bool {
	ahead := min(f.tieReach, 1-fraction)
	way := f.ray()
	way.From, way.To = point, point.Add(f.leg.to.Sub(f.leg.from).Scale(ahead))
	way.During = f.w.window(f.timeAt(fraction), f.timeAt(fraction+ahead))
	var motion narrowphase.Motion
	sweep := f.w.view.Sweep(&way, c.Fixture, &motion)
	first, touches := sweep.First()
	// What is further off than a tie is a new contact, on this leg as well.
	return touches && first.Enter*across(way.To.Sub(way.From), first.Normal) <= 2*f.leg.tolerance()
}

func (f *flight) staysIn(collider collision.Handle) bool {
	return slices.ContainsFunc(f.stays, func(s stay) bool { return s.Collider == spatial.Handle(collider) })
}
