package systems

import (
	"math"
	"slices"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/detmath"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// maxContacts is the number of hits and links in one tick that ends a projectile.
const maxContacts = 64

// A tracer takes one projectile through a tick, as a chain of straight legs.
//
// Each leg starts at the very float32 point where the last one ended, and
// everything between its two ends is found by one exact query. So there is no
// gap for a wall to hide in. Where the flight must turn, the leg is walked
// again from its start, cut short at a point on the right side of the turn.
type tracer struct {
	rules  *Rules
	out    *Result
	memory []Touch // every projectile's, from the last step
	tuning *Tuning

	progress
	touches []Touch // this projectile's

	saved        progress
	savedTouches []Touch
	savedEvents  int

	walker
	blaster
}

// progress is what walking a leg changes.
type progress struct {
	components.Projectile
	now    float32 // in the tick
	met    int     // contacts in this tick
	owed   float32 // penetration spent, for which it has yet to slow down
	skewed bool    // the leg has met a mover, and is too long for that

	// After a bounce, a wall met at once is the rest of a corner.
	cornered  bool
	bouncedAt float32 // as Life.Flown
}

func (t *tracer) ended() bool { return t.Flight.Status&components.Ended != 0 }

// stopped reports whether the projectile has ended, or lies waiting for its fuse.
func (t *tracer) stopped() bool { return t.Flight.Status&(components.Ended|components.Resting) != 0 }

func (t *tracer) trace() {
	t.tuning = t.rules.Tunings[t.Flight.Tuning]
	t.now, t.met, t.owed, t.cornered = 0, 0, 0, false
	t.touches = t.touches[:0]
	if t.Flight.Status&(components.Embedded|components.Remembers) != 0 {
		t.touches = append(t.touches, touchesOf(t.memory, t.ID)...)
	}
	switch {
	case t.ended():
	case t.Flight.Status&components.Removed != 0:
		t.end(components.EndRemoved)
	case !t.Position.InWorld() || !(t.Velocity.Len() <= math.MaxFloat32) || t.Floor >= layers.Floors:
		t.end(components.EndLeft)
	case t.Life.Wait >= 1:
		t.Life.Wait--
	default:
		t.fly()
	}
	if !t.ended() {
		t.remember()
	}
}

// fly flies until the tick or the projectile's life is over.
func (t *tracer) fly() {
	if t.Life.Wait > 0 {
		t.now = t.Life.Wait
	}
	ticks, until := 1-t.now, float32(1)
	expires := !(t.Life.Left > ticks)
	if expires {
		until = t.now
		if t.Life.Left > 0 {
			until = min(t.now+t.Life.Left, 1)
		}
	}
	t.Life.Wait, t.Life.Left = 0, t.Life.Left-ticks
	for t.settle(); t.now < until && !t.ended(); {
		if t.Velocity == (spatial.Vec{}) && (t.tuning.legs == 0 || t.Flight.Status&components.Resting != 0) {
			t.now = until
			break
		}
		t.Flight.Status &^= components.Resting
		t.follow(t.nextLeg(until))
	}
	if expires && !t.ended() {
		t.end(components.EndExpired)
	}
}

// follow flies a leg as far as its first turn, and takes the turn.
func (t *tracer) follow(l leg) {
	t.skewed = false
	t.save()
	turn := t.walk(&l, true)
	for t.skewed {
		t.restore()
		l = t.nextLeg((l.start + l.finish) / 2)
		turn = t.walk(&l, true)
	}
	if turn.kind == slows {
		l, turn = t.overshoot(l, turn)
	}
	switch {
	case t.stopped():
		return
	case turn.kind == halts && (turn.Inside || turn.at == 0):
		t.halt(&turn.Crossing, t.Position)
	case turn.kind == bounces || turn.kind == halts:
		t.approach(&l, &turn)
	default:
		t.arrive(&l)
	}
	if t.stopped() {
		return
	}
	if t.owed > 0 {
		t.Velocity = t.Velocity.Scale(float32(detmath.Exp(t.tuning.speedDecay * float64(t.owed))))
		t.owed = 0
	}
	t.settle()
	switch {
	case t.met >= maxContacts:
		t.end(components.EndCapped)
	case l.end != 0 && turn.kind != bounces && turn.kind != halts:
		t.end(l.end)
	}
}

// settle brings the projectile to rest if it is slow enough.
func (t *tracer) settle() {
	if t.tuning.rests(t.Velocity) {
		t.Velocity, t.Flight.Carry = spatial.Vec{}, spatial.Vec{}
	}
}

// overshoot walks again to a point just past a loss of speed, which takes
// effect once the projectile is through.
func (t *tracer) overshoot(whole leg, first turn) (leg, turn) {
	for past := whole.nearby(); ; past *= 4 {
		t.restore()
		short := whole
		if first.at+past < 1 {
			short = t.cut(&whole, first.at+past)
		}
		if again := t.walk(&short, false); again.kind != straight || t.owed > 0 || t.stopped() || short == whole {
			return short, again
		}
	}
}

func (t *tracer) save() {
	t.saved, t.savedTouches, t.savedEvents = t.progress, append(t.savedTouches[:0], t.touches...), len(t.out.Events)
}

func (t *tracer) restore() {
	t.progress, t.touches, t.out.Events = t.saved, append(t.touches[:0], t.savedTouches...), t.out.Events[:t.savedEvents]
}

// remember hands the projectile's touches on to the next step.
func (t *tracer) remember() {
	t.Flight.Status &^= components.Embedded | components.Remembers
	for _, touch := range t.touches {
		if touch.Collider != 0 {
			t.Flight.Status |= components.Embedded
		} else {
			t.Flight.Status |= components.Remembers
		}
	}
	t.out.Touches = append(t.out.Touches, t.touches...)
}

func touchesOf(all []Touch, id components.ID) []Touch {
	first, _ := slices.BinarySearchFunc(all, id, func(t Touch, id components.ID) int { return t.ID.Compare(id) })
	last := first
	for last < len(all) && all[last].ID == id {
		last++
	}
	return all[first:last]
}

// emit appends an event of the projectile as it is now, for the caller to complete.
func (t *tracer) emit(typ components.EventType) *components.Event {
	t.out.Events = append(t.out.Events, components.Event{
		Type: typ, ID: t.ID, Kind: t.Kind, Owner: t.Owner, User: t.User,
		Time: t.now, Position: t.Position, Velocity: t.Velocity, Floor: t.Floor,
	})
	return &t.out.Events[len(t.out.Events)-1]
}

// emitAt is like emit, for an event that involves a collider.
func (t *tracer) emitAt(typ components.EventType, collider spatial.Handle, material spatial.MaterialID, normal spatial.Vec) *components.Event {
	e := t.emit(typ)
	e.Collider, e.ColliderUser, e.Material, e.Normal = collider, t.rules.Space.User(collider), material, normal
	return e
}

func (t *tracer) emitHit(c *spatial.Crossing, outcome components.Outcome) *components.Event {
	t.met++
	e := t.emitAt(components.Hit, c.Collider, c.Material, c.Normal)
	e.Outcome, e.Damage = outcome, t.Damage*t.tuning.damageAt(t.Life.Flown)
	return e
}

// end ends the projectile where it is.
func (t *tracer) end(reason components.Reason) {
	if t.tuning.spec.BlastRadius > 0 && reason <= components.EndRange {
		t.explode()
	}
	t.emit(components.End).End = reason
	t.Flight.Status |= components.Ended
}
