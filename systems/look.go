package systems

import (
	"slices"

	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/layers"
)

// look gives the flight the crossings of its leg, and sorts out those that are
// not simply ahead of it. It may find that the leg must be cast anew.
func (f *flight) look(crossings []collision.Crossing, complete bool, clearance collision.Clearance) {
	f.crossings, f.complete = crossings, complete
	f.clearance = clearance
	f.next, f.tieEnd = 0, 0
	f.state = walking
	startsInside := len(crossings) > 0 && crossings[0].Enter == 0
	if startsInside && !complete {
		f.recast()
		return
	}
	if f.w.rules.Frozen {
		for k := range crossings {
			crossings[k].Moved = false
		}
	}
	slows := f.leg.glide.keep < 1
	if f.passed < 0 && slows && f.skewed() {
		f.planLeg((f.leg.start + f.leg.finish) / 2)
		return
	}
	if len(f.stays) > 0 && !f.leg.resting {
		f.resume()
	}
	if f.arcing {
		f.clipToHeight()
	}
	if f.leg.resting {
		f.dropAhead(f.cannotPush)
	}
	if startsInside && f.press() {
		return
	}
	if f.relinked && f.tuning.spec.Radius > 0 {
		f.pressOnArrival()
	}
	if f.passed >= 0 {
		f.skipPassed()
		f.tooLong = slows && f.skewed()
	}
}

// skewed reports whether the leg is too long for a mover that lies ahead on it.
func (f *flight) skewed() bool {
	for k := f.next; k < len(f.crossings); k++ {
		if c := &f.crossings[k]; c.Moved && f.leg.skews(f.surfaceVelocity(c, f.leg.from.Lerp(f.leg.to, c.Enter))) {
			return true
		}
	}
	return false
}

// putBehind moves a crossing that is ahead to those that have been met.
func (f *flight) putBehind(k int) {
	if k > f.next {
		c := f.crossings[k]
		copy(f.crossings[f.next+1:], f.crossings[f.next:k])
		f.crossings[f.next] = c
	}
	f.next++
}

// dropAhead drops the crossings ahead for which drop is true. It may change the others.
func (f *flight) dropAhead(drop func(*collision.Crossing) bool) {
	kept := f.next
	for k := f.next; k < len(f.crossings); k++ {
		if !drop(&f.crossings[k]) {
			f.crossings[kept] = f.crossings[k]
			kept++
		}
	}
	f.crossings = f.crossings[:kept]
	f.reorder()
}

// reorder sorts the crossings ahead, after a change. The caster's word on what
// the leg stays clear of then no longer holds.
func (f *flight) reorder() {
	slices.SortFunc(f.crossings[f.next:], func(a, b collision.Crossing) int { return a.Compare(&b) })
	f.clearance = collision.Clearance{}
}

// press settles each crossing that the leg starts in while its centre is outside:
// the projectile meets that surface if it is closing in, and else flies free. It
// reports whether the projectile has been nudged instead, and so has a new leg.
func (f *flight) press() bool {
	wide := f.tuning.spec.Radius > 0
	overlaps := func(c collision.Crossing) bool {
		return c.Inside && c.Enter == 0 && c.Class&(collision.Link|collision.Sensor) == 0 && (wide || c.Moved)
	}
	if !slices.ContainsFunc(f.crossings[f.next:], overlaps) {
		return false
	}
	var motion narrowphase.Motion
	ray := f.ray()
	for _, c := range f.crossings[f.next:] {
		if sweep := f.w.view.Sweep(&ray, c.Fixture, &motion); overlaps(c) && f.nudge(&sweep) {
			return true
		}
	}
	f.dropAhead(func(c *collision.Crossing) bool {
		if !overlaps(*c) {
			return false
		}
		sweep := f.w.view.Sweep(&ray, c.Fixture, &motion)
		gap, normal := sweep.Gap()
		// A body is hit by whatever overlaps it by more than rounding.
		if normal.IsZero() || c.Class == collision.Body && gap < ray.Radius-2*f.leg.tolerance() {
			return false
		}
		span, found := sweep.Pressed()
		c.Enter, c.Normal = span.Enter, span.Normal
		c.Inside, c.Intricate = span.Inside, true
		return !found || c.Enter > c.Exit // then it is a later crossing
	})
	return false
}

// pressOnArrival is press for the walls of a new floor, which the projectile overlaps where it arrives.
func (f *flight) pressOnArrival() {
	rest := f.ray()
	rest.From, rest.During = f.position, f.w.window(f.now, f.leg.finish)
	f.dropAhead(func(c *collision.Crossing) bool {
		if c.Class != collision.Wall || c.Mask&layers.On(f.oldFloor) != 0 || c.Enter >= f.at || c.Exit < f.at {
			return false
		}
		var motion narrowphase.Motion
		sweep := f.w.view.Sweep(&rest, c.Fixture, &motion)
		span, found := sweep.Pressed()
		if span.Inside {
			return false
		}
		c.Enter, c.Normal = f.at+float32(span.Enter*(1-f.at)), span.Normal
		c.Inside, c.Intricate = false, true
		return !found || c.Enter > c.Exit
	})
}

// skipPassed puts behind the projectile what it had met before the leg was cast again.
func (f *flight) skipPassed() {
	changed := false
	for k := f.next; k < len(f.crossings) && f.crossings[k].Enter <= max(f.passed, f.at); k++ {
		c := &f.crossings[k]
		arrived := f.relinked && c.Mask&layers.On(f.oldFloor) == 0 || c.Enter > f.passed
		flush := float32((f.at-c.Enter)*f.closing(c)) <= 2*f.leg.tolerance() && !c.Inside
		switch {
		case !arrived || !flush && f.endsBefore(c):
			f.putBehind(k)
		case c.Enter < f.at:
			c.Enter, c.Exit = f.at, max(c.Exit, f.at)
			c.Intricate = true // since that point is past its surface
			if !flush {
				c.Inside, c.Normal = true, geom.Vec{}
			}
			changed = true
		}
	}
	if changed {
		f.reorder()
	}
	f.relinked = false
}

// endsBefore reports whether a crossing is over before the point reached, by more than flush surfaces differ.
func (f *flight) endsBefore(c *collision.Crossing) bool {
	gap, way := f.at-c.Exit, f.leg.to.Sub(f.leg.from)
	return gap > f.tieReach || float32(gap*way.Dot(c.ExitNormal)) > 2*f.leg.tolerance()
}
