package systems

import (
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/spatial"
)

// surfaceVelocity returns how fast the part of a collider that is at a point moves, in units a tick.
func (f *flight) surfaceVelocity(c *collision.Crossing, at geom.Vec) geom.Vec {
	return f.surfaceVelocityAt(c, at, f.now)
}

func (f *flight) surfaceVelocityAt(c *collision.Crossing, at geom.Vec, time float32) geom.Vec {
	if !c.Moved {
		return geom.Vec{}
	}
	return f.velocityOf(c.Handle, at, time)
}

// velocityOf is surfaceVelocityAt for any collider that is not stale.
func (f *flight) velocityOf(collider collision.Handle, at geom.Vec, time float32) geom.Vec {
	if f.w.rules.Frozen {
		return geom.Vec{}
	}
	motion := f.w.view.Motion(collider)
	return motion.Velocity(at, time)
}

// relativeVelocity returns the projectile's as a collider sees it, and the collider's own.
func (f *flight) relativeVelocity(c *collision.Crossing) (relative, own geom.Vec) {
	if c.Moved {
		own = f.surfaceVelocity(c, f.position).Scale(float32(1 / f.tuning.seconds))
	}
	return f.velocity.Sub(own), own
}

func (f *flight) canBounce(c *collision.Crossing, surface *Surface) bool {
	const cornerSize = 16 // tolerances: what standing off its first wall may put between the two
	switch {
	case !f.hasSide(c):
		return false
	case surface.Reflect:
		return true
	case !surface.Bounce:
		return false
	case f.bounces == 0 && f.flown-f.bouncedAt > cornerSize*f.leg.tolerance():
		return false // but a corner reflects like both of its walls, even on the last bounce
	case f.tuning.maxSine > 1:
		return true
	}
	relative, _ := f.relativeVelocity(c)
	return -relative.Unit().Dot(f.faceOf(c)) <= f.tuning.maxSine
}

// formsFace reports whether a crossing is of a wall that projectiles may bounce off.
func (f *flight) formsFace(c *collision.Crossing) bool {
	surface := &f.w.rules.Surfaces[c.Material]
	return c.Class == collision.Wall && !c.Inside && (surface.Bounce || surface.Reflect)
}

// faceOf returns the normal about which a crossing of the present tie reflects.
func (f *flight) faceOf(c *collision.Crossing) geom.Vec {
	if f.tieEnd-f.tie > 1 && f.formsFace(c) && c != &f.question.extra {
		return f.face
	}
	return c.Normal
}

// commonFace returns the normal that the walls of a tie form: that of the most
// exposed of the first. So a seam reflects like the flat wall.
func (f *flight) commonFace(tie []collision.Crossing) geom.Vec {
	if f.bounces == 0 && !f.cornered && !f.w.rules.reflects(tie) && f.w.rules.Decide == nil {
		return f.face // it will not be needed
	}
	ray, near := f.ray(), f.leg.tolerance()/f.leg.to.Sub(f.leg.from).Len()
	exposure := func(c *collision.Crossing) float32 { return f.w.view.Exposure(&ray, c.Fixture, c.Enter) }
	var first, best *collision.Crossing
	for k := range tie {
		switch c := &tie[k]; {
		case !f.formsFace(c):
		case first == nil:
			first, best = c, c
		case c.Enter-first.Enter <= near && exposure(c) > exposure(best):
			best = c
		}
	}
	if best == nil {
		return geom.Vec{}
	}
	return best.Normal
}

// reflects reports whether any of the crossings is of a material that reflects everything.
func (r *Rules) reflects(crossings []collision.Crossing) bool {
	for k := range crossings {
		if r.Surfaces[crossings[k].Material].Reflect {
			return true
		}
	}
	return false
}

// bounce reflects the projectile, which is just short of a surface.
func (f *flight) bounce(c *collision.Crossing) {
	face := f.faceOf(c)
	relative, own := f.relativeVelocity(c)
	if into := relative.Dot(face); into < 0 { // else only rounding brought them together
		f.velocity = relative.Sub(face.Scale(2 * into)).Scale(f.tuning.spec.Restitution).Add(own)
	}
	if c.Moved && !f.hasSkin(c) { // the next sweep rounds its motion afresh
		if point := f.position.Add(face.Scale(f.leg.tolerance())); f.clearTo(point, f.at, nil) {
			f.position = point
		}
	}
	if !f.w.rules.Surfaces[c.Material].Reflect {
		f.cornered, f.bouncedAt = f.bounces > 0, f.flown
		f.bounces -= min(f.bounces, 1)
	}
	// On its new course it may hit again what it has passed through.
	f.passages = nil
	if f.status&components.Bounced == 0 {
		f.leaveOwner()
	}
	f.status |= components.Bounced
	if f.turn() {
		f.proceed()
	}
}

func (f *flight) hasSkin(c *collision.Crossing) bool {
	var motion narrowphase.Motion
	ray := f.ray()
	sweep := f.w.view.Sweep(&ray, c.Fixture, &motion)
	return sweep.Skin() > 0
}

// leaveOwner keeps the projectile from hitting its owner until it is clear of that.
func (f *flight) leaveOwner() {
	if owner := spatial.Handle(f.w.view.Whole(f.ignored())); owner != 0 {
		f.newStay().Touch = Touch{Collider: owner, Whole: owner, Flags: leavingOwner}
	}
}
