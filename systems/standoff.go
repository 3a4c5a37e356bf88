package systems

import (
	"slices"

	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/layers"
)

// A point of a leg must be rounded to float32, and might then be on the wrong side
// of a wall. So a flight is only ever put at a point that has been lifted off
// the surface that it is at, and to which the way from the leg's start is clear.
// The cast has nearly always shown that already: nothing else came near the leg.

// approach puts the projectile just short of a crossing, which begins a tie.
func (f *flight) approach(c *collision.Crossing) {
	normal := c.Normal
	if !f.hasSide(c) {
		normal = geom.Vec{}
	}
	point := f.lifted(c.Enter, normal)
	unsure := c.Intricate || f.crowded(c.Enter, f.next+1)
	if c.Moved {
		lag := f.lag(c.Enter)
		if lag != 0 {
			point = point.Add(f.surfaceVelocityAt(c, point, f.timeAt(c.Enter)).Scale(lag))
		}
		unsure = unsure || lag != 0 || c.Seals()
	}
	own := c.Fixture
	if c.Intricate {
		own = nil
	}
	if !unsure && point.InWorld() || f.clearTo(point, c.Enter, own) {
		f.pass(c.Enter, point)
		return
	}
	f.backOff(c.Enter, normal)
}

// hasSide reports whether the projectile comes at a crossing from one side.
// It does not if it starts in a solid, or exactly on a segment.
func (f *flight) hasSide(c *collision.Crossing) bool {
	return !c.Inside && (c.Enter > 0 || c.Solid() || c.Intricate || f.tuning.spec.Radius > 0)
}

// lag returns how much later the projectile is at a fraction than a sweep takes it to be.
func (f *flight) lag(fraction float32) float32 {
	l := &f.leg
	if l.glide.keep == 1 {
		return 0
	}
	return f.timeAt(fraction) - (l.start + float32((l.finish-l.start)*fraction))
}

// goTo puts the projectile at a fraction of the leg, on the side of a normal, which may be zero.
func (f *flight) goTo(fraction float32, normal geom.Vec) {
	if point, found := f.standOff(fraction, normal); found {
		f.pass(fraction, point)
	} else {
		f.backOff(fraction, geom.Vec{})
	}
}

// standOff returns the point for a fraction of the leg, on the side of a normal, unless something is in the way.
func (f *flight) standOff(fraction float32, normal geom.Vec) (point geom.Vec, found bool) {
	point = f.lifted(fraction, normal)
	unsure := f.crowded(fraction, f.next)
	if lag := f.lag(fraction); lag != 0 && !normal.IsZero() && !f.w.rules.Frozen && f.w.view.Fixture(f.beside) != nil {
		if motion := f.w.view.Motion(f.beside); !motion.Still() { // it has come further than the sweep says
			point, unsure = point.Add(motion.Velocity(point, f.timeAt(fraction)).Scale(lag)), true
		}
	}
	if f.newMedium { // a sensor is not remembered once left, so rounding must not put it back in
		point, unsure = point.Add(normal.Scale(f.leg.tolerance())), true
	}
	return point, !unsure && point.InWorld() || f.clearTo(point, fraction, nil)
}

// crowded reports whether the leg may come near anything before a fraction,
// besides its crossings up to one. Kernels differ on that, but not on what clearTo then says.
func (f *flight) crowded(fraction float32, others int) bool {
	linkedTooSoon := 0 <= f.linkedAt && f.linkedAt < f.clearance.From // the way then starts at the link
	return linkedTooSoon || !f.clearance.Holds(fraction) || others < len(f.crossings) && f.crossings[others].Near <= fraction
}

// lifted returns the point at a fraction of the leg, just off a surface and on the side of its normal.
func (f *flight) lifted(fraction float32, normal geom.Vec) geom.Vec {
	l := &f.leg
	return geom.V(kernel.Lift(l.from.X, l.from.Y, l.to.X, l.to.Y, fraction, normal.X, normal.Y))
}

// backOff tries points ever further back along the leg, until the way to one is
// clear. The last resort is where the leg began, or just before it changed floor:
// a wall of the new floor that is flush with the link may lie a little before that.
func (f *flight) backOff(fraction float32, normal geom.Vec) {
	const (
		liftedTries = 3       // after that it is in a slot too narrow to keep clear of the wall
		firstStep   = 0x1p-16 // at most, since a slow projectile may be met by a fast wall
	)
	earliest := max(f.linkedAt-f.tieReach, 0)
	back := min(f.leg.tolerance()/2/f.leg.to.Sub(f.leg.from).Len(), firstStep)
	for tries := 0; ; tries, back = tries+1, back*4 {
		if tries == liftedTries {
			normal = geom.Vec{}
		}
		at := max(fraction-back, earliest)
		point := f.lifted(at, normal)
		lastResort := at == earliest && normal.IsZero()
		if lastResort && f.strays(point) {
			point = f.arrivedAt
		}
		if lastResort || f.clearTo(point, at, nil) {
			f.pass(max(at, f.linkedAt), point)
			return
		}
	}
}

// clearTo reports whether the centre of the projectile can go from the leg's start
// to a point that stands for a fraction of it, crossing nothing that it has not met.
// It passes over one collider, which may be nil.
func (f *flight) clearTo(point geom.Vec, fraction float32, except *collision.Fixture) bool {
	if !point.InWorld() {
		return false
	}
	ray := f.ray()
	ray.To, ray.Radius = point, 0
	ray.During = f.w.window(f.leg.start, f.timeAt(fraction))
	reach := f.tieReach
	var since float32
	if f.linkedAt >= 0 && fraction > f.linkedAt+reach { // along a wall, the way from further back could cross it before the link
		since = f.linkedAt
		ray.From, ray.During = f.arrivedAt, f.w.window(f.timeAt(since), f.timeAt(fraction))
	}
	open := true
	f.w.view.EachCrossing(&ray, f.w.spans, func(x collision.Crossing) {
		enter := since + float32(x.Enter*(fraction-since)) // as a fraction of the leg
		met := func(c collision.Crossing) bool {
			return c.Handle == x.Handle && (!c.Intricate || enter <= c.Exit+reach)
		}
		switch {
		case !open || !x.Seals() || except != nil && x.Handle == except.Handle:
		case enter < f.linkedAt-reach || slices.ContainsFunc(f.crossings[:f.tie], met):
		case enter < f.linkedAt && f.arrivedBeyond(&x, enter):
		case x.Moved && f.hasPierced(x.Whole): // under drag, this ray may meet it elsewhere than the leg did
		case x.Moved: // it may come into the skin, but no more than half way
			var motion narrowphase.Motion
			sweep := f.w.view.Sweep(&ray, x.Fixture, &motion)
			sweep.Shave()
			span, found := sweep.Pressed()
			open = !found || span.Inside
		default:
			open = x.Enter == 0 // else the leg starts in it
		}
	})
	return open && (since > 0 || !f.strays(point))
}

// strays reports whether a point near the leg's link is cut off from that by a wall
// that the leg does not cross. The way from the leg's start cannot tell: along
// such a wall, it may cross it long before the link, where this floor does not count.
func (f *flight) strays(point geom.Vec) bool {
	if f.linkedAt < 0 {
		return false
	}
	way, time, cutOff := f.ray(), f.timeAt(f.linkedAt), false
	way.From, way.To = f.arrivedAt, point
	way.Radius, way.During = 0, f.w.window(time, time)
	f.w.view.EachEntry(&way, func(x collision.Crossing) {
		crossed := slices.ContainsFunc(f.crossings, func(c collision.Crossing) bool { return c.Handle == x.Handle })
		if motion := f.w.view.Motion(x.Handle); x.Seals() && x.Enter > 0 && !crossed && motion.Still() { // a mover's skin keeps it off
			cutOff = true
		}
	})
	return cutOff
}

// arrivedBeyond reports whether a crossing is of the new floor alone, and begins at a
// fraction too far before the link to be flush with it. The projectile was never on its near side.
func (f *flight) arrivedBeyond(c *collision.Crossing, enter float32) bool {
	return c.Mask&layers.On(f.oldFloor) == 0 && (f.linkedAt-enter)*f.closing(c) > flushReach*f.leg.tolerance()
}

// hasPierced reports whether the projectile is in a whole that is hit only once, or has been through it.
func (f *flight) hasPierced(whole collision.Handle) bool {
	isIn := func(s stay) bool { return s.pierced() && collision.Handle(s.Whole) == whole }
	return slices.ContainsFunc(f.stays, isIn) || f.hasBeenThrough(whole)
}
