package systems

import (
	"math"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// maxTurns is the number of bounces and links in one tick that caps a projectile.
const maxTurns = 64

// A flight is a row that has more to do in this tick than fly straight on.
//
// It goes as a chain of straight legs. Each starts at the very float32 point
// where the last one ended, and everything between its two ends is found by one
// exact cast. So there is no gap for a wall to hide in. It only ever goes
// forwards: each contact is decided once, and none is taken back.
type flight struct {
	w      *worker
	tuning *Tuning
	row    int32
	state  state

	// The row, as it is at the time now.
	position, velocity, carry  geom.Vec
	penetration, damage, flown float32
	floor                      layers.Floor
	status                     components.Status
	bounces                    uint16
	ignore                     layers.Mask
	altitude

	now, until float32 // in the tick; its life or the tick ends at until
	tally
	touchLists

	leg leg
	walk
	push     push
	question question
}

// A state says what a flight needs next.
type state uint8

const (
	walking    state = iota // along its leg
	needsCast               // of its leg, which may be the last one again
	needsWord               // from the game, about a contact
	sittingOut              // it has no leg in this tick
	done
)

// A tally is what the contacts of one tick add up to.
type tally struct {
	owed      float32 // penetration spent, for which it has yet to slow down
	bouncedAt float32 // as flown
	turnedAt  float32 // likewise, by any bounce or link
	turns     uint8   // bounces and links
	restarts  uint16  // legs begun because the last was outdated
	pushes    uint8
	nudges    uint8 // in a row
	cornered  bool  // a wall met at once is the rest of a corner
	newMedium bool  // it has entered or left a sensor that has drag
	expires   bool  // at until
}

// nextFlight returns a flight that holds a row. It is used again by the next call,
// unless keepFlight comes between.
func (w *worker) nextFlight(i int32) *flight {
	f, r := &w.flights[w.inUse], &w.rows
	flight := &r.Flight[i]
	f.w, f.tuning = w, w.rules.Tunings[flight.Tuning]
	f.row, f.floor = i, r.Floor[i]
	f.position, f.velocity = geom.Vec(r.Position[i]), geom.Vec(r.Velocity[i])
	f.penetration, f.damage = r.Penetration[i], r.Damage[i]
	f.carry, f.flown = geom.Vec(flight.Carry), r.Life[i].Flown
	f.status, f.bounces = flight.Status, flight.Bounces
	f.ignore, f.now = 0, 0
	f.altitude = altitude{}
	f.tally = tally{}
	f.stays, f.passages = f.stays[:0:0], f.passages[:0:0]
	if r.Height != nil {
		f.ignore = r.Ignore[i]
		f.height, f.climb = r.Height[i], r.Climb[i]
	}
	if f.status&hasTouches != 0 {
		f.recall(w.memory.of(i))
	}
	return f
}

func (w *worker) keepFlight() { w.inUse++ }

// show writes the flight to its row.
func (f *flight) show() {
	r, i := &f.w.rows, f.row
	r.Position[i], r.Velocity[i] = spatial.Vec(f.position), spatial.Vec(f.velocity)
	r.Penetration[i], r.Damage[i] = f.penetration, f.damage
	r.Floor[i], r.Life[i].Flown = f.floor, f.flown
	flight := &r.Flight[i]
	flight.Carry = spatial.Vec(f.carry)
	flight.Status, flight.Bounces = f.status, f.bounces
	if r.Height != nil {
		r.Height[i], r.Climb[i] = f.heightAt(f.now), f.climbAt(f.now)
	}
}

// store writes a flight that is done to its row, and hands its touches on to the next step.
func (f *flight) store() {
	had := f.status & hasTouches
	if f.status&components.Ended == 0 {
		f.remember()
		f.w.ended.Remove(f.row)
	}
	if had|f.status&hasTouches != 0 {
		f.w.retouched.Add(f.row)
	}
	f.show()
}

// spendTick takes from a life all of the tick that follows its wait.
func spendTick(life *components.Life) {
	life.Left -= 1 - life.Wait
	life.Wait = 0
}

// takeMove starts a flight on the leg that move has given its row.
func (f *flight) takeMove() {
	w, i := f.w, f.row
	life, m := &w.rows.Life[i], &w.motion
	f.now, f.until = life.Wait, 1
	spendTick(life)
	f.push.active = false
	if f.velocity.IsZero() {
		f.restUntil(f.until, f.position)
		return
	}

	l := &f.leg
	l.from, l.to = f.position, w.rays.to[i]
	l.start, l.finish = f.now, 1
	l.velocity, l.arrival = f.velocity, geom.V(m.Arrival[2*i], m.Arrival[2*i+1])
	l.carry = geom.V(m.Carry[2*i], m.Carry[2*i+1])
	l.glide, l.drag = glide{travel: m.Travel[i], keep: m.Keep[i]}, f.tuning.spec.Drag
	l.flown, l.length = f.flown, m.Distance[i]
	l.end, l.resting = 0, false
	f.beginLeg()
}

// setOut starts a flight on a leg of its own, or finds that it has none.
func (f *flight) setOut() {
	life := &f.w.rows.Life[f.row]
	f.state, f.push.active = sittingOut, false
	if f.status&components.Gone != 0 || f.lost() || life.Wait >= 1 {
		return
	}
	if life.Wait > 0 {
		f.now = life.Wait
	}
	ticks := 1 - f.now
	f.until, f.expires = 1, !(life.Left > ticks)
	if f.expires {
		f.until = f.now
		if life.Left > 0 {
			f.until = min(f.now+life.Left, 1)
		}
	}
	life.Wait, life.Left = 0, life.Left-ticks
	f.takeOff()
	f.nudgeAnchors()
	if f.settle(); f.now < f.until && !f.holdsOn() {
		f.planLeg(f.until)
	}
}

// lost reports whether the game has written nonsense to the row.
func (f *flight) lost() bool {
	return !f.position.InWorld() || !(f.velocity.Len() <= math.MaxFloat32) || f.floor >= layers.Floors || !f.sane()
}

// sitOut completes the tick of a flight that has no leg.
func (f *flight) sitOut() {
	switch life := &f.w.rows.Life[f.row]; {
	case f.status&components.Ended != 0:
		f.state = done
	case f.status&components.Removed != 0:
		f.end(components.EndRemoved)
	case f.lost():
		f.end(components.EndLeft)
	case life.Wait >= 1:
		life.Wait--
		f.state = done
	default:
		f.proceed()
	}
}

// proceed goes on from where a leg has ended or turned: with another, if there is time.
func (f *flight) proceed() {
	f.nudges = 0
	f.slowDown()
	if f.holdsOn() {
		f.ride()
	}
	switch {
	case f.now < f.until:
		f.planLeg(f.until)
	case f.expires:
		f.end(components.EndExpired)
	default:
		f.state = done
	}
}

// slowDown takes the speed that is owed for piercing.
func (f *flight) slowDown() {
	if f.owed > 0 {
		f.velocity = f.velocity.Scale(f.w.decays.exp(f.tuning.speedDecay * float64(f.owed)))
	}
	f.owed, f.newMedium = 0, false
	f.settle()
}

// settle brings the projectile to rest if it is slow enough.
func (f *flight) settle() {
	if f.tuning.rests(f.velocity) {
		f.velocity, f.carry = geom.Vec{}, geom.Vec{}
	}
}

// atRest reports whether nothing but a wall will move the projectile.
func (f *flight) atRest() bool {
	return f.velocity.IsZero() && (f.tuning.legs == 0 || f.status&components.Resting != 0)
}

// turn counts a bounce or a link, and reports whether the flight may go on.
func (f *flight) turn() bool {
	f.turnedAt = f.flown
	if f.turns++; f.turns < maxTurns {
		return true
	}
	f.cap()
	return false
}

// cap is what becomes of a projectile that has reached a limit.
func (f *flight) cap() {
	if f.tuning.spec.Fused {
		f.lie()
		f.proceed()
	} else {
		f.end(components.EndCapped)
	}
}

// stop is what becomes of a projectile that has no penetration left, at a collider or in one.
func (f *flight) stop(on collision.Handle) {
	f.penetration = 0
	if !f.tuning.spec.Fused {
		f.end(components.EndStopped)
		return
	}
	f.lie()
	if f.tuning.spec.Sticky {
		f.stick(on)
	}
	f.proceed()
}

// lie leaves the projectile where it is, to wait for its fuse.
func (f *flight) lie() {
	f.velocity, f.carry = geom.Vec{}, geom.Vec{}
	f.owed = 0
	f.status |= components.Resting
	f.dropStays(func(s *stay) bool { return s.Flags&(inSensor|anchored) == 0 })
	f.passages = nil
}

// end ends the projectile where it is.
func (f *flight) end(reason components.Reason) {
	var last *components.Event
	if f.tuning.explodes && reason <= components.EndCapped {
		last = f.explode()
	} else {
		last = f.w.out.next()
	}
	f.describe(last, components.End)
	f.endWith(last, reason)
}

func (f *flight) endWith(last *components.Event, reason components.Reason) {
	last.End = reason
	f.status |= components.Ended
	f.state = done
}

// describe makes e an event of the projectile as it is now, for the caller to complete.
func (f *flight) describe(e *components.Event, typ components.EventType) {
	r, i := &f.w.rows, f.row
	*e = components.Event{}
	e.Type, e.Time = typ, f.now
	e.ID, e.Kind = r.ID[i], r.Kind[i]
	e.Owner, e.User = r.Owner[i], r.User[i]
	e.Position, e.Velocity = spatial.Vec(f.position), spatial.Vec(f.velocity)
	e.Floor, e.Height = f.floor, f.heightAt(f.now)
}

// emit appends such an event.
func (f *flight) emit(typ components.EventType) *components.Event {
	e := f.w.out.next()
	f.describe(e, typ)
	return e
}

// involve names a collider in an event.
func involve(e *components.Event, c *collision.Fixture, normal geom.Vec) {
	e.Collider, e.ColliderUser = spatial.Handle(c.Handle), c.User
	e.Material, e.Normal = spatial.MaterialID(c.Material), spatial.Vec(normal)
}
