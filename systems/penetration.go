package systems

import (
	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/spatial"
)

// sameSurface reports whether a stay is in the given body or, for none, in a wall of the given material.
func (s *stay) sameSurface(whole spatial.Handle, material spatial.MaterialID) bool {
	return s.pierced() && s.Whole == whole && (whole != 0 || s.Material == material)
}

func (f *flight) inSurface(whole spatial.Handle, material spatial.MaterialID) *stay {
	for i := range f.stays {
		if s := &f.stays[i]; s.sameSurface(whole, material) {
			return s
		}
	}
	return nil
}

// within returns a stay in the surface of which a crossing is a part, or nil.
func (f *flight) within(c *collision.Crossing) *stay {
	return f.inSurface(wholeOf(c), spatial.MaterialID(c.Material))
}

// slipsThrough reports whether a crossing is no contact, because it is of a body that
// the projectile is in or has been through, or of the owner that it has yet to clear.
func (f *flight) slipsThrough(c *collision.Crossing) bool {
	whole := spatial.Handle(c.Whole)
	for i := range f.stays {
		switch s := &f.stays[i]; {
		case s.Whole != whole:
		case s.Flags&leavingOwner != 0:
			next := f.addStay(c)
			next.Flags, next.Whole = leavingOwner, whole
			return true
		case s.pierced():
			next := f.addStay(c)
			next.Flags, next.Rehit = s.Flags, s.Rehit
			next.Whole, next.Anchor = whole, s.Anchor
			return true
		}
	}
	spared := f.spares(c.Whole)
	if spared && f.tuning.rehit > 0 { // it may still be in there when its time is up
		f.reenter(c)
	}
	return spared
}

// pierce takes the projectile into a collider. WayIn is where it last was in the open.
func (f *flight) pierce(c *collision.Crossing, cost float32, wayIn geom.Vec) {
	var flags uint8
	if surface := f.within(c); surface != nil {
		flags = surface.Flags & free
	} else if spends(cost, f.penetration) { // only the game can have ruled so
		flags, cost = free, 0
	}
	s := f.addStay(c)
	s.Flags = flags
	if s.Whole != 0 && f.tuning.rehit > 0 {
		s.Rehit = f.now + f.tuning.rehit
	}
	if f.tuning.lingers && c.Solid() {
		f.anchor(s, wayIn)
	}
	f.spend(cost)
	f.owe(cost)
}

// bore advances to a fraction of the leg, paying for the solids on the way,
// and reports whether the projectile gets there.
func (f *flight) bore(to float32) bool {
	from := f.at
	if to <= from {
		return true
	}
	f.at = to
	length := float32((to - from) * f.leg.length)
	var cost float32
	var dearest *stay
	for i := range f.stays {
		s := &f.stays[i]
		paid := !s.costly || !s.pierced() || s.Flags&free != 0
		for j := 0; j < i && !paid; j++ {
			paid = f.stays[j].costly && f.stays[j].sameSurface(s.Whole, s.Material)
		}
		if paid {
			continue
		}
		perMetre, _ := f.w.rules.recalled(s.Material)
		share := float32(perMetre * length)
		s.Spent += share
		if cost += share; dearest == nil || share > cost/2 {
			dearest = s
		}
	}
	if cost == 0 {
		return true
	}
	if !spends(cost, f.penetration) {
		f.spend(cost)
		return true
	}
	var share float32
	if f.penetration > 0 {
		share = min(f.penetration/cost, 1)
		f.spend(f.penetration)
	}
	f.goTo(from+float32((to-from)*share), geom.Vec{})
	f.stop(collision.Handle(dearest.Collider))
	return false
}

func (f *flight) spend(cost float32) {
	f.penetration -= cost
	f.damage = f.w.weaken(f.damage, f.tuning, cost)
}

// weaken returns what is left of a damage once some penetration has been spent.
func (w *worker) weaken(damage float32, t *Tuning, spent float32) float32 {
	if t.damageDecay == 0 || spent == 0 {
		return damage
	}
	return damage * w.decays.exp(t.damageDecay*float64(spent))
}

func (f *flight) owe(spent float32) {
	if f.tuning.speedDecay != 0 {
		f.owed += spent
	}
}

// anchor ties a point to a stay's collider, so that it moves and turns with that.
func (f *flight) anchor(s *stay, point geom.Vec) {
	motion := f.w.view.Motion(collision.Handle(s.Collider))
	local := motion.Local(point, f.w.window(f.now, f.now).Start)
	s.Anchor = [2]float64{local.X, local.Y}
	s.Flags |= anchored
}

// anchorOf returns where a stay's anchor is now, unless it has none or its collider is gone.
func (f *flight) anchorOf(s *stay) (point geom.Vec, found bool) {
	collider := collision.Handle(s.Collider)
	if s.Flags&anchored == 0 || f.w.view.Fixture(collider) == nil {
		return point, false
	}
	motion := f.w.view.Motion(collider)
	point = motion.World(geom.V64(s.Anchor[0], s.Anchor[1]), f.w.window(f.now, f.now).Start)
	return point, point.InWorld()
}

// inTheOpen returns where the projectile is or, if that is in a solid, where it went in.
func (f *flight) inTheOpen() geom.Vec {
	for i := range f.stays {
		if point, found := f.anchorOf(&f.stays[i]); found {
			return point
		}
	}
	return f.position
}

// nextRehit returns the stay in a body that may first be hit again and where, or -1.
// The kind must have a re-hit time.
func (f *flight) nextRehit() (first int, at float32) {
	first, at = -1, beyond
	for i := 0; i < len(f.stays) && !f.leg.resting; i++ {
		if s := &f.stays[i]; s.pierced() && s.Rehit > 0 && f.fractionAt(s.Rehit) < min(at, s.exit) {
			first, at = i, f.fractionAt(s.Rehit)
		}
	}
	return first, at
}

// hitAgain makes a new contact with a body that the projectile has been in for its re-hit time.
func (f *flight) hitAgain(i int) {
	s := f.stays[i]
	f.dropStays(func(other *stay) bool { return other.pierced() && other.Whole == s.Whole })
	f.owe(s.Spent)
	fixture := f.w.view.Fixture(collision.Handle(s.Collider))
	if fixture == nil {
		return
	}
	f.onwards = geom.Vec{}
	f.goTo(f.at, geom.Vec{})
	f.now = max(f.now, s.Rehit) // or rounding could make its next time this one
	again := &f.question.extra
	*again = collision.Crossing{Fixture: fixture, Whole: collision.Handle(s.Whole), Moved: true}
	again.Span = narrowphase.Span{Enter: f.at, Exit: min(s.exit, 1), ExitNormal: s.exitNormal, Inside: true, Open: s.exit > 1}
	f.contact(again)
}
