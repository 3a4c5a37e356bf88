package systems

import (
	"slices"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/detmath"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A walker is the working memory for walking one leg.
type walker struct {
	crossings []spatial.Crossing
	ahead     []spatial.Crossing // those not yet entered
	contacts  []contact          // what the projectile is in, or is about to pass straight into
	at        float32            // the fraction of the leg walked
}

// A contact is a touch, with where on this leg it lasts.
type contact struct {
	Touch
	exit       float32
	exitNormal spatial.Vec
	open       bool // it lasts beyond the leg
	costly     bool // flying in it costs by the length
	announced  bool // false for the next part of a surface, until it is reached
}

// sameSurface reports whether two touches are of one body, or of walls of one material.
func sameSurface(a, b *Touch) bool {
	return a.Whole == b.Whole && (a.Whole != 0 || a.Material == b.Material)
}

// A turn is a reason for a leg not to be flown to its end.
type turn struct {
	spatial.Crossing
	kind turnKind
	at   float32
}

type turnKind uint8

const (
	straight turnKind = iota
	slows
	bounces
	halts // it is stopped, but has a fuse to wait for or a blast to make
)

// walk meets, in order, everything on a leg. It returns at the first turn, at
// the projectile's end or at the leg's. A loss of speed is a turn only if asked.
func (t *tracer) walk(l *leg, turnToSlow bool) turn {
	t.at = 0
	t.look(l)
	t.resume()
	for !t.ended() {
		leaving := t.nextExit()
		switch {
		case leaving >= 0 && (len(t.ahead) == 0 || t.contacts[leaving].exit <= t.ahead[0].T):
			if !t.bore(l, t.contacts[leaving].exit) {
				return turn{}
			}
			t.leave(l, leaving)
		case len(t.ahead) > 0:
			c := &t.ahead[0]
			if t.ahead = t.ahead[1:]; !t.bore(l, c.T) {
				return turn{}
			}
			t.skewed = t.skewed || c.Moved && l.skews(t.rules.motion(c))
			if kind := t.enter(l, c); kind != straight {
				return turn{*c, kind, c.T}
			}
		default:
			if t.bore(l, 1) {
				t.suspend()
			}
			return turn{}
		}
		if turnToSlow && t.owed > 0 && !t.ended() {
			return turn{kind: slows, at: t.at}
		}
	}
	return turn{}
}

// look finds all that a leg crosses on the projectile's floor.
func (t *tracer) look(l *leg) {
	var err error
	t.crossings, err = t.rules.Space.AppendCrossings(t.crossings[:0], spatial.Ray{
		From: l.from, To: l.to, Radius: t.tuning.spec.Radius, Filter: layers.Shots(t.Floor), Links: true,
		Ignore: ignored(t.Owner, t.Flight.Status), During: t.rules.window(l.start, l.finish),
	})
	mustBeValid(err)
}

// resume turns the touches of the last leg into contacts of this one. One that
// is no longer found, because it was removed or has moved on, is left at once.
func (t *tracer) resume() {
	t.ahead, t.contacts = t.crossings, t.contacts[:0]
	t.touches = slices.DeleteFunc(t.touches, func(touch Touch) bool {
		if touch.Collider == 0 {
			return false
		}
		c := contact{Touch: touch, exit: t.at, announced: true}
		if i := slices.IndexFunc(t.ahead, func(c spatial.Crossing) bool { return c.Collider == touch.Collider && c.T == t.at }); i >= 0 {
			c = t.contactOf(&t.ahead[i])
			c.Spent, c.Solid = touch.Spent, touch.Solid
			t.ahead = slices.Delete(t.ahead, i, i+1)
		}
		t.contacts = append(t.contacts, c)
		return true
	})
}

// suspend turns the contacts back into touches.
func (t *tracer) suspend() {
	for i := range t.contacts {
		t.touches = append(t.touches, t.contacts[i].Touch)
	}
}

func (t *tracer) contactOf(c *spatial.Crossing) contact {
	touch := Touch{ID: t.ID, Collider: c.Collider, Material: c.Material, Solid: c.Solid}
	if c.Body || c.Moved {
		touch.Whole = c.Whole
	}
	return contact{Touch: touch, exit: c.Exit, exitNormal: c.ExitNormal, open: c.Open, costly: c.Solid, announced: true}
}

func (t *tracer) nextExit() int {
	first := -1
	for i := range t.contacts {
		if c := &t.contacts[i]; !c.open && c.announced && (first < 0 || c.exit < t.contacts[first].exit) {
			first = i
		}
	}
	return first
}

// within returns a contact of the same surface as touch, or nil.
func (t *tracer) within(touch *Touch) *contact {
	for i := range t.contacts {
		if c := &t.contacts[i]; sameSurface(&c.Touch, touch) {
			return c
		}
	}
	return nil
}

// bore advances to a fraction of the leg, paying for the solids on the way,
// and reports whether the projectile gets there.
func (t *tracer) bore(l *leg, to float32) bool {
	length, from := float32((to-t.at)*l.length), t.at
	t.at = to
	var cost float32
	for i := range t.contacts {
		c := &t.contacts[i]
		paid := func(other contact) bool { return other.costly && sameSurface(&other.Touch, &c.Touch) }
		if c.costly && !slices.ContainsFunc(t.contacts[:i], paid) {
			share := float32(t.rules.Surfaces[c.Material].CostPerMetre * length)
			c.Spent += share
			cost += share
		}
	}
	if cost == 0 {
		return true
	}
	if !spends(cost, t.Penetration) {
		t.spend(cost)
		return true
	}
	var share float32
	if t.Penetration > 0 {
		share = min(t.Penetration/cost, 1)
		t.spend(t.Penetration)
	}
	t.pass(l, from+float32((to-from)*share))
	t.comeToStop()
	return false
}

func (t *tracer) spend(cost float32) {
	t.Penetration -= cost
	if t.tuning.damageDecay != 0 {
		t.Damage *= float32(detmath.Exp(t.tuning.damageDecay * float64(cost)))
	}
}

func (t *tracer) owe(spent float32) {
	if t.tuning.speedDecay != 0 {
		t.owed += spent
	}
}

// enter meets a collider.
func (t *tracer) enter(l *leg, c *spatial.Crossing) turnKind {
	if c.Link {
		t.enterLink(l, c)
		return straight
	}
	next := t.contactOf(c)
	surface := t.within(&next.Touch)
	if next.Whole != 0 && surface == nil && slices.ContainsFunc(t.touches, func(passed Touch) bool { return passed.Whole == next.Whole }) {
		return straight
	}
	if surface != nil && !surface.announced {
		next.Spent, next.Solid = surface.Spent, next.Solid || surface.Solid
		*surface = next
	} else {
		t.contacts = append(t.contacts, next)
	}
	if surface != nil && next.Whole != 0 {
		return straight
	}

	t.pass(l, c.T)
	var cost float32
	if surface == nil {
		cost = t.rules.Surfaces[c.Material].Cost
		switch stopped := spends(cost, t.Penetration); {
		case t.canBounce(l, c):
			return bounces
		case stopped && t.tuning.lingers:
			return halts
		case stopped:
			t.emitHit(c, components.OutcomeStopped).End = components.EndStopped
			t.Flight.Status |= components.Ended
			return straight
		}
	}
	t.emitHit(c, components.OutcomePierced)
	t.spend(cost)
	t.owe(cost)
	if t.met >= maxContacts {
		t.end(components.EndCapped)
	}
	return straight
}

// leave ends a contact. If another part of the same surface carries on from
// here, that inherits it, and there is no exit.
func (t *tracer) leave(l *leg, i int) {
	left := t.contacts[i]
	t.contacts = slices.Delete(t.contacts, i, i+1)
	if rest := t.within(&left.Touch); rest != nil {
		rest.Spent, rest.Solid = rest.Spent+left.Spent, rest.Solid || left.Solid
		return
	}
	near := l.nearby()
	for j := 0; j < len(t.ahead) && t.ahead[j].T <= left.exit+near; j++ {
		if next := t.contactOf(&t.ahead[j]); !t.ahead[j].Link && sameSurface(&next.Touch, &left.Touch) {
			t.contacts = append(t.contacts, contact{Touch: left.Touch})
			return
		}
	}
	if left.Whole != 0 {
		t.touches = append(t.touches, Touch{ID: t.ID, Whole: left.Whole})
	}
	if left.Solid {
		t.pass(l, left.exit)
		t.emitAt(components.Exit, left.Collider, left.Material, left.exitNormal)
		t.owe(left.Spent)
	}
}

// comeToStop is what becomes of a projectile that has no penetration left.
func (t *tracer) comeToStop() {
	t.Penetration = 0
	if t.tuning.spec.Fused {
		t.Velocity, t.touches, t.owed = spatial.Vec{}, t.touches[:0], 0
		t.Flight.Status |= components.Resting
		return
	}
	t.end(components.EndStopped)
}

// halt stops the projectile just short of the surface that it met at a point.
func (t *tracer) halt(c *spatial.Crossing, at spatial.Vec) {
	t.emitHit(c, components.OutcomeStopped).Position = at
	t.comeToStop()
}
