package systems

import (
	"math"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/geom"
)

// A leg is a straight part of a projectile's flight within one tick.
type leg struct {
	from, to          geom.Vec
	start, finish     float32 // in the tick
	velocity, arrival geom.Vec
	carry             geom.Vec // at the finish
	glide             glide
	drag              float32
	flown, length     float32           // the path before the leg, and in it
	end               components.Reason // why the flight ends with the leg, if it does
	resting           bool              // the projectile lies still, or is pushed
}

// planLeg gives the flight its way from here until the given time, were nothing
// there. For a whole tick it has the very bits that move gives.
func (f *flight) planLeg(until float32) {
	f.push.active = false
	if f.atRest() {
		f.restUntil(until, f.position)
		return
	}
	f.status &^= components.Resting
	t, l := f.tuning, &f.leg
	l.from, l.velocity = f.position, f.velocity
	l.start, l.finish = f.now, until
	l.flown, l.drag = f.flown, f.drag()
	l.end, l.resting = 0, false
	pull, middle := geom.Vec(t.spec.Acceleration), l.velocity
	if legs := float64(t.legs); legs > 0 {
		const ahead = 0x1p-10 // of a leg: they end at fixed times, but never just after they start
		l.finish = min(float32((math.Floor(float64(float64(f.now)*legs)+ahead)+1)/legs), until)
		middle = l.velocity.Add(pull.Scale(float32(float64(l.finish-l.start) * t.seconds / 2)))
	}
	l.glide = f.medium().glide(f.speedForCurve(middle), l.finish-l.start)
	step := l.velocity.Scale(l.glide.travel)
	l.arrival = l.velocity.Scale(l.glide.keep)
	if t.legs > 0 {
		step, l.arrival = step.Add(pull.Scale(l.glide.push)), l.arrival.Add(pull.Scale(l.glide.travel))
	}
	l.to.X, l.carry.X = kernel.Displace(l.from.X, step.X, f.carry.X)
	l.to.Y, l.carry.Y = kernel.Displace(l.from.Y, step.Y, f.carry.Y)
	l.length = kernel.Length(step.X, step.Y)

	if t.spec.RestSpeed > 0 && t.rests(l.arrival) {
		f.clipToRest()
	}
	if !l.to.InWorld() {
		f.clipToWorld()
	}
	f.clipToRange()
	f.beginLeg()
}

// restUntil gives the flight a leg in which it lies still, or is pushed to a point.
func (f *flight) restUntil(until float32, to geom.Vec) {
	f.leg = leg{from: f.position, to: to, start: f.now, finish: until, glide: glide{keep: 1}, flown: f.flown, resting: true}
	f.beginLeg()
}

func (f *flight) medium() medium { return medium{f.tuning, f.leg.drag} }

// speedForCurve returns a velocity's length, if the kind has a drag curve that needs it.
func (f *flight) speedForCurve(v geom.Vec) float32 {
	if f.tuning.curve == nil {
		return 0
	}
	return v.Len()
}

// clipToRest ends the leg where the projectile comes to rest. Linear drag takes
// speed in proportion to distance, so one cut finds that; a curve needs more.
func (f *flight) clipToRest() {
	l := &f.leg
	speed := l.velocity.Len()
	for cuts := 0; cuts < 8 && f.tuning.rests(l.arrival); cuts++ {
		f.cut(min(max(speed-f.tuning.spec.RestSpeed, 0)/max(speed-l.arrival.Len(), stillSpeed), 1))
	}
	l.arrival = geom.Vec{}
}

func (f *flight) clipToWorld() {
	l := &f.leg
	if !(l.length <= math.MaxFloat32) { // too fast even to measure
		*l = leg{from: l.from, to: l.from, start: l.start, finish: l.start, flown: l.flown, end: components.EndLeft}
		return
	}
	room := func(at, by float32) float32 {
		if by == 0 {
			return 1
		}
		return (float32(math.Copysign(geom.MaxCoordinate, float64(by))) - at) / by
	}
	step := l.to.Sub(l.from)
	f.cut(min(room(l.from.X, step.X), room(l.from.Y, step.Y), 1))
	l.to = geom.Bounds{}.Grow(geom.MaxCoordinate).Clamp(l.to)
	l.end = components.EndLeft
}

func (f *flight) clipToRange() {
	l, reach := &f.leg, f.w.rows.Life[f.row].Range
	if l.flown+l.length < reach {
		return
	}
	var fraction float32
	if left := reach - l.flown; left > 0 {
		fraction = min(left/l.length, 1)
	}
	f.cut(fraction)
	l.end = components.EndRange
}

// cut leaves only the first part of the leg.
func (f *flight) cut(fraction float32) {
	l := &f.leg
	finish, arrival, keep := f.along(fraction)
	l.finish, l.arrival = finish, arrival
	l.to, l.length = l.from.Lerp(l.to, fraction), float32(l.length*fraction)
	l.glide = glide{travel: float32(l.glide.travel * fraction), keep: keep}
	l.carry, l.end = geom.Vec{}, 0
}

// along returns the time at a fraction of the leg, the velocity, and the share of that which drag has left.
func (f *flight) along(fraction float32) (time float32, velocity geom.Vec, keep float32) {
	l := &f.leg
	after, keep := f.medium().reach(f.speedForCurve(l.velocity), l.finish-l.start, l.glide, fraction)
	velocity = l.velocity.Scale(keep)
	if f.tuning.legs > 0 {
		velocity = velocity.Add(geom.Vec(f.tuning.spec.Acceleration).Scale(float32(l.glide.travel * fraction)))
	}
	return min(l.start+after, l.finish), velocity, keep
}

// timeAt returns when the projectile is at a fraction of the leg.
func (f *flight) timeAt(fraction float32) float32 {
	time, _, _ := f.along(fraction)
	return time
}

// fractionAt is the inverse of timeAt. It is above 1 for a time after the leg.
func (f *flight) fractionAt(time float32) float32 {
	switch l := &f.leg; {
	case !(time <= l.finish):
		return beyond
	case time <= l.start:
		return 0
	case l.glide.keep == 1 || l.glide.travel == 0:
		return (time - l.start) / (l.finish - l.start)
	default:
		return min(f.medium().glide(f.speedForCurve(l.velocity), time-l.start).travel/l.glide.travel, 1)
	}
}

// beyond is a fraction that no leg has.
const beyond = 2

// pass puts the projectile at a point, which stands for a fraction of the leg.
func (f *flight) pass(fraction float32, point geom.Vec) {
	l := &f.leg
	f.position, f.carry = point, geom.Vec{}
	f.flown = l.flown + float32(l.length*fraction)
	if l.glide.keep == 1 && f.tuning.legs == 0 { // the usual case, which needs no call
		f.now = l.start + float32((l.finish-l.start)*fraction)
		if f.now > l.finish {
			f.now = l.finish
		}
		return
	}
	f.now, f.velocity, _ = f.along(fraction)
}

// arrive puts the projectile at the end of the leg, and goes on from there.
func (f *flight) arrive() {
	l := &f.leg
	f.position, f.velocity = l.to, l.arrival
	f.carry = l.carry
	f.now, f.flown = l.finish, l.flown+l.length
	if l.end == 0 {
		f.proceed()
		return
	}
	f.slowDown()
	f.end(l.end)
}

// skews reports whether the leg is too long to be swept against a collider
// that moves so far in a tick. A sweep takes the projectile's speed as steady,
// so under drag it puts the collider a little ahead of its time.
func (l *leg) skews(motion geom.Vec) bool {
	const shortest, tolerable = 1.0 / 64, 5e-4 // ticks; half of the accuracy that is promised
	ticks := l.finish - l.start
	return ticks > shortest && motion.Len()*ticks*(1-l.glide.keep)/4 > tolerable
}

func (l *leg) tolerance() float32 { return geom.Tolerance(l.from, l.to) }
