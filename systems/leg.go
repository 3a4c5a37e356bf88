package systems

import (
	"math"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/spatial"
)

// A leg is a straight part of a projectile's flight within one tick.
type leg struct {
	from, to          spatial.Vec
	start, finish     float32 // in the tick
	velocity, arrival spatial.Vec
	carry             spatial.Vec // at the finish
	glide             glide
	flown, length     float32           // the path before the leg, and in it
	end               components.Reason // why the flight ends with the leg, if it does
}

// nextLeg returns the flight from here until the given time, were nothing in
// the way. For a whole tick it has the very bits that move gives.
func (t *tracer) nextLeg(until float32) leg {
	l := leg{from: t.Position, start: t.now, finish: until, velocity: t.Velocity, flown: t.Life.Flown}
	pull, speed := t.tuning.spec.Acceleration, l.velocity.Len()
	if legs := float64(t.tuning.legs); legs > 0 {
		// Legs end at fixed times, at least a little way ahead.
		l.finish = min(float32((math.Floor(float64(float64(t.now)*legs)+0x1p-10)+1)/legs), until)
		speed = l.velocity.Add(pull.Scale(float32(float64(l.finish-l.start) * t.tuning.seconds / 2))).Len()
	}
	l.glide = t.tuning.glide(speed, l.finish-l.start)
	step := l.velocity.Scale(l.glide.travel)
	l.arrival = l.velocity.Scale(l.glide.keep)
	if t.tuning.legs > 0 {
		step, l.arrival = step.Add(pull.Scale(l.glide.push)), l.arrival.Add(pull.Scale(l.glide.travel))
	}
	l.to.X, l.carry.X = kernel.Displace(l.from.X, step.X, t.Flight.Carry.X)
	l.to.Y, l.carry.Y = kernel.Displace(l.from.Y, step.Y, t.Flight.Carry.Y)
	l.length = kernel.Length(step.X, step.Y)

	if t.tuning.spec.RestSpeed > 0 && t.tuning.rests(l.arrival) {
		t.clipToRest(&l)
	}
	if !l.to.InWorld() {
		l = t.clipToWorld(&l)
	}
	if !(l.flown+l.length < t.Life.Range) {
		var fraction float32
		if left := t.Life.Range - l.flown; left > 0 {
			fraction = min(left/l.length, 1)
		}
		l = t.cut(&l, fraction)
		l.end = components.EndRange
	}
	return l
}

// clipToRest ends a leg where the projectile comes to rest. Linear drag takes
// speed in proportion to distance, so one cut finds that; a curve needs more.
func (t *tracer) clipToRest(l *leg) {
	speed := l.velocity.Len()
	for cuts := 0; cuts < 8 && t.tuning.rests(l.arrival); cuts++ {
		*l = t.cut(l, min(max(speed-t.tuning.spec.RestSpeed, 0)/max(speed-l.arrival.Len(), stillSpeed), 1))
	}
	l.arrival = spatial.Vec{}
}

func (t *tracer) clipToWorld(l *leg) leg {
	if !(l.length <= math.MaxFloat32) { // too fast even to measure
		return leg{from: l.from, to: l.from, start: l.start, finish: l.start, flown: l.flown, end: components.EndLeft}
	}
	const edge = spatial.MaxCoordinate
	room := func(at, by float32) float32 {
		if by == 0 {
			return 1
		}
		return (float32(math.Copysign(edge, float64(by))) - at) / by
	}
	step := l.to.Sub(l.from)
	short := t.cut(l, min(room(l.from.X, step.X), room(l.from.Y, step.Y), 1))
	short.to = spatial.V(min(max(short.to.X, -edge), edge), min(max(short.to.Y, -edge), edge))
	short.end = components.EndLeft
	return short
}

// cut returns the first part of a leg.
func (t *tracer) cut(l *leg, fraction float32) leg {
	short := *l
	short.to, short.length = l.from.Lerp(l.to, fraction), float32(l.length*fraction)
	short.carry, short.end = spatial.Vec{}, 0
	after, keep := t.tuning.reach(l.velocity.Len(), l.finish-l.start, l.glide, fraction)
	short.finish, short.arrival = min(l.start+after, l.finish), l.velocity.Scale(keep)
	short.glide = glide{travel: float32(l.glide.travel * fraction), keep: keep}
	if t.tuning.legs > 0 {
		short.arrival = short.arrival.Add(t.tuning.spec.Acceleration.Scale(short.glide.travel))
	}
	return short
}

// arrive puts the projectile at the end of a leg.
func (t *tracer) arrive(l *leg) {
	t.Position, t.Velocity, t.Flight.Carry = l.to, l.arrival, l.carry
	t.now, t.Life.Flown = l.finish, l.flown+l.length
}

// pass puts the projectile part of the way along a leg.
func (t *tracer) pass(l *leg, fraction float32) {
	short := t.cut(l, fraction)
	t.arrive(&short)
}

// skews reports whether the leg is too long to be swept against a collider
// that moves so far in a tick. A sweep takes the projectile's speed as steady,
// so under drag it puts the collider a little ahead of its time.
func (l *leg) skews(motion spatial.Vec) bool {
	const shortest, tolerable = 1.0 / 64, 5e-4
	ticks := l.finish - l.start
	return ticks > shortest && motion.Len()*ticks*(1-l.glide.keep)/4 > tolerable
}

// nearby returns the fraction of the leg within which two points are the same.
func (l *leg) nearby() float32 {
	tolerance := spatial.Tolerance(l.from, l.to)
	return tolerance / max(l.length, tolerance)
}
