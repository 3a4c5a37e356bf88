package oracle

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
)

// A contact is a passage that has begun. Its collider is a copy, since it may
// be gone by the next tick; its points are then stale.
type contact struct {
	span
	Collider
	solid bool    // flying in it costs by the length
	thick bool    // it or an earlier part of its surface is solid, so there will be an exit
	spent float64 // penetration, for which the projectile slows down as it leaves
	wayIn wayIn
}

// A wayIn is where a projectile that is in a solid was last in the open.
type wayIn struct {
	anchor     // on that solid
	record int // the number in this tick's story of the hit that was there, from 1; or zero
}

// single reports whether a collider is hit once, and is never part of a wall.
func (c *Collider) single() bool { return c.Body || c.Moved }

func sameSurface(a, b *Collider) bool {
	switch {
	case a.Sensor || b.Sensor:
		return false
	case a.single() || b.single():
		return a.Whole == b.Whole
	}
	return strings.EqualFold(a.Material, b.Material)
}

func (s *setting) material(c *Collider) salvo.Material {
	for _, m := range s.materials {
		if strings.EqualFold(m.Name, c.Material) {
			return m
		}
	}
	return salvo.Material{Cost: 1, Bounce: true}
}

// drag returns the projectile's own linear drag, plus that of each material of the sensors that it is in.
func (f *flight) drag() float32 {
	drag := f.kind.Drag
	for i := range f.inside {
		in := &f.inside[i]
		alike := func(o contact) bool { return o.Sensor && strings.EqualFold(o.Material, in.Material) }
		if in.Sensor && !slices.ContainsFunc(f.inside[:i], alike) {
			drag += f.material(&in.Collider).Drag
		}
	}
	return drag
}

// bore flies between two fractions of a chord, and reports whether the solids
// that the projectile is in let it. A surface charges once however its parts overlap.
func (f *flight) bore(c *chord, from, to float64) bool {
	rate := 0.0
	for i := range f.inside {
		in := &f.inside[i]
		counted := slices.ContainsFunc(f.inside[:i], func(o contact) bool { return o.solid && sameSurface(&o.Collider, &in.Collider) })
		if in.solid && !counted {
			perMetre := float64(f.material(&in.Collider).CostPerMetre)
			in.spent += perMetre * (to - from) * c.length
			rate += perMetre
		}
	}
	cost := rate * (to - from) * c.length
	if cost > 0 && cost >= f.penetration {
		f.advance(c, from+(to-from)*f.penetration/cost)
		f.pay(f.penetration)
		f.stop(nil)
		return false
	}
	f.advance(c, to)
	f.pay(cost)
	return true
}

// dearest returns the solid, of those that the projectile is in, that costs most by the length.
func (f *flight) dearest() (most *Collider) {
	for i := range f.inside {
		if in := &f.inside[i]; in.solid && (most == nil || f.material(&in.Collider).CostPerMetre > f.material(most).CostPerMetre) {
			most = f.find(in.Handle)
		}
	}
	return most
}

func (f *flight) pay(cost float64) {
	f.penetration -= cost
	f.damage *= math.Pow(1-float64(f.kind.DamageLoss), cost)
}

// enter meets a collider, and reports whether the flight goes straight on.
func (f *flight) enter(p passage) bool {
	entered := contact{span: p.span, Collider: *p.Collider, solid: p.Solid() && !p.Sensor, thick: p.Solid() || p.Sensor}
	entered.wayIn.record = len(f.story) + 1
	open := f.position
	if first := f.firstSolid(); first != nil {
		open, entered.wayIn.record = f.lastInTheOpen(), first.wayIn.record
	}
	if entered.solid {
		entered.wayIn.anchor = p.anchor(open, f.now)
	}
	material := f.material(p.Collider)
	cost := float64(material.Cost)
	switch {
	case p.Link:
		f.leaveBehind()
		f.changeFloor(p)
		return false
	case p.Sensor:
		if i := slices.IndexFunc(f.inside, func(in contact) bool { return in.Handle == p.Handle }); i >= 0 {
			f.inside[i].span = p.span // two of its parts touch here
			return true
		}
		f.emit(components.Enter, p.Collider, p.in)
		f.inside = append(f.inside, entered)
		return true
	case f.inSurfaceOf(p.Collider) && p.single():
		f.inside = append(f.inside, entered)
		return true
	case f.inSurfaceOf(p.Collider):
		cost = 0
	case f.hasHit(p.Collider):
		return true
	case f.bouncesOff(p):
		f.bounce(p)
		return false
	case f.penetration-cost <= 4e-6*cost:
		f.stopAt(p)
		return false
	default:
		f.leaveBehind()
	}
	f.hit(p.Collider, p.in, components.OutcomePierced)
	if entered.solid { // its thickness is rounded too
		entered.spent = float64(material.CostPerMetre) * f.shake * f.noise()
	}
	if p.single() {
		wait := cmp.Or(float64(f.kind.Rehit), math.Inf(1)) / f.seconds
		f.passed = append(f.passed, victim{p.Whole, f.now + wait + 1e-6*f.noise(), len(f.story)})
	}
	f.pay(cost + entered.spent)
	f.owe(cost)
	f.inside = append(f.inside, entered)
	return true
}

// firstSolid returns the first contact with a solid that is still there, or nil.
func (f *flight) firstSolid() *contact {
	for i := range f.inside {
		if in := &f.inside[i]; f.find(in.wayIn.to) != nil {
			return in
		}
	}
	return nil
}

// lastInTheOpen returns where the projectile is or, if that is in a solid, where it went in.
func (f *flight) lastInTheOpen() r2.Vec {
	if in := f.firstSolid(); in != nil {
		return r2.Add(f.find(in.Handle).anchored(in.wayIn.anchor, f.now), f.jolt())
	}
	return f.position
}

func (f *flight) changeFloor(p passage) {
	f.floor = p.ToFloor
	f.emit(components.FloorChange, p.Collider, p.in)
	f.position, f.linkedAt = along(f.position, p.in, math.Copysign(10*sweepStray, f.noise()-0.1)), f.flown
	f.count()
}

func (f *flight) stopAt(p passage) {
	if f.kind.Fuse == 0 && !explodes(f.kind) {
		f.leaveBehind()
		f.hit(p.Collider, p.in, components.OutcomeStopped).end, f.ended = components.EndStopped, true
		return
	}
	f.hit(p.Collider, p.in, components.OutcomeStopped)
	f.position, f.outwards = along(f.position, p.in, f.clearance()), p.in
	f.stop(p.Collider)
}

func (f *flight) hit(c *Collider, outwards r2.Vec, outcome components.Outcome) *record {
	r := f.emit(components.Hit, c, outwards)
	r.outcome, r.values[damage] = outcome, f.damageTo(c)
	return r
}

func (f *flight) damageTo(c *Collider) float64 {
	material := f.material(c)
	if material.DamageScale == salvo.NoDamage {
		return 0
	}
	return f.damage * falloff(f.kind, f.flown) * float64(cmp.Or(material.DamageScale, 1))
}

func (f *flight) owe(spent float64) {
	if f.kind.SpeedLoss > 0 {
		f.owed += max(spent, 0)
	}
}

// clearance is how far a turn takes the projectile from the surface that caused it.
func (f *flight) clearance() float64 { return 10*sweepStray + f.shake*math.Abs(f.noise()) }

// leaveBehind ends the contacts that end at the point being met. It acts once there.
func (f *flight) leaveBehind() {
	for i := 0; i < len(f.inside); i++ {
		if in := &f.inside[i]; in.exit <= f.behind && in.exit < 1 {
			f.leave(i)
			i--
		}
	}
	f.behind = -1
}

// leave ends a contact. That is an exit, unless the surface carries on.
func (f *flight) leave(i int) {
	left := f.inside[i]
	f.inside = slices.Delete(f.inside, i, i+1)
	if j := slices.IndexFunc(f.inside, func(in contact) bool { return sameSurface(&in.Collider, &left.Collider) }); j >= 0 {
		heir := &f.inside[j]
		heir.spent, heir.thick = heir.spent+left.spent, heir.thick || left.thick
		return
	}
	if left.thick {
		f.emit(components.Exit, &left.Collider, left.out)
		f.owe(left.spent)
	}
}

// surfaceVelocity returns that of a collider at the projectile's centre.
func (f *flight) surfaceVelocity(p passage) r2.Vec {
	return r2.Scale(1/f.seconds, p.Pace(f.position, f.now))
}

// bouncesOff reports whether a collider would reflect the projectile.
// The second wall of a corner does even if the first took its last bounce.
func (f *flight) bouncesOff(p passage) bool {
	material := f.material(p.Collider)
	corner := f.cornered && f.flown-f.bouncedAt <= 16*f.near
	steep := -r2.Dot(unit(r2.Sub(f.velocity, f.surfaceVelocity(p))), p.in) > sine(f.kind.RicochetAngle)+1e-6
	return p.in != r2.Vec{} && (material.Reflect || material.Bounce && !steep && (f.bounces > 0 || corner))
}

func (f *flight) bounce(p passage) {
	own := f.surfaceVelocity(p)
	closing := r2.Sub(f.velocity, own)
	f.hit(p.Collider, p.in, components.OutcomeBounced)
	// At a tangent, rounding decides whether there is anything to reflect.
	if into := r2.Dot(closing, p.in); into < -1e-6*length(closing) || f.noise() >= 0 {
		f.velocity = along(own, along(closing, p.in, -2*into), float64(f.kind.Restitution))
	}
	// Hops lower than the library's legs are accurate to could come at any time.
	rise, pull := r2.Dot(r2.Sub(f.velocity, own), p.in), -r2.Dot(Vec(f.kind.Acceleration), p.in)
	if rise*rise < 2*pull*4*millimetre {
		f.abandoned = true
	}
	if !f.material(p.Collider).Reflect {
		f.cornered, f.bouncedAt = f.bounces > 0, f.flown
		f.bounces = max(f.bounces-1, 0)
	}
	f.overOwner = f.overOwner || !f.bounced && f.owner != 0
	f.passed = slices.DeleteFunc(f.passed, func(v victim) bool {
		return !slices.ContainsFunc(f.inside, func(in contact) bool { return in.Whole == v.whole && !in.Sensor })
	})
	f.bounced, f.outwards = true, p.in
	f.position = along(along(f.position, p.in, f.clearance()), left(p.in), f.shake*f.noise())
	f.count()
}
