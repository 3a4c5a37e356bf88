package systems

import (
	"slices"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/spatial"
)

// closing returns the projectile's velocity relative to a collider, and the collider's own.
func (t *tracer) closing(c *spatial.Crossing) (relative, own spatial.Vec) {
	own = t.rules.motion(c).Scale(float32(1 / t.tuning.seconds))
	return t.Velocity.Sub(own), own
}

func (t *tracer) canBounce(l *leg, c *spatial.Crossing) bool {
	// A leg that starts on a segment has no side of it to stay on.
	if c.Inside || c.T == 0 && !c.Solid || !t.rules.Surfaces[c.Material].Bounce {
		return false
	}
	// A corner reflects like both of its walls, even on the last bounce.
	if t.Flight.Bounces == 0 && !(t.cornered && t.Life.Flown-t.bouncedAt <= 16*spatial.Tolerance(l.from, l.to)) {
		return false
	}
	relative, _ := t.closing(c)
	return -relative.Unit().Dot(c.Face) <= t.tuning.maxSine
}

// bounce reflects the projectile, which is just short of the surface that it met at a point.
func (t *tracer) bounce(c *spatial.Crossing, at spatial.Vec) {
	e := t.emitHit(c, components.OutcomeBounced)
	e.Position, e.Normal = at, c.Face
	relative, own := t.closing(c)
	if into := relative.Dot(c.Face); into < 0 { // else only rounding brought them together
		t.Velocity = relative.Sub(c.Face.Scale(2 * into)).Scale(t.tuning.spec.Restitution).Add(own)
	}
	t.cornered, t.bouncedAt = t.Flight.Bounces > 0, t.Life.Flown
	t.Flight.Bounces -= min(t.Flight.Bounces, 1)
	t.Flight.Status |= components.Bounced
	// On its new course it may hit again what it has passed through.
	t.touches = slices.DeleteFunc(t.touches, func(touch Touch) bool { return touch.Collider == 0 })
}
