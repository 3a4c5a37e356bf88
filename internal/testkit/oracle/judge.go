package oracle

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
)

const (
	// The contract's accuracy, where float32 has it.
	millimetre = 1e-3
	// A shaken flight is off by up to this many float32 spacings.
	shakeSpacings = 16
	skinSpacings  = 6
	shakenFlights = 32
)

type verdict uint8

const (
	wrong verdict = iota
	right
	undecided // the answer hangs on rounding
)

// A judge compares the library's story of a flight with the oracle's.
//
// If they differ, it flies again many times, shaken by what float32 rounds
// away. The story is right if it is like any of those, to within how much they
// vary. It is undecided only if they disagree with each other on what happens,
// and it is right for as long as they agree.
type judge struct {
	setting
	flights [1 + shakenFlights]flight // the first is exact
	random  *rand.Rand
	slack   values
}

// rule returns the verdict, with the flight that bears a right story out, or
// else the exact one and the first record that differs from it.
func (j *judge) rule(p *components.Projectile, m *memory, got []record) (_ verdict, by *flight, at int) {
	from := Vec(p.Position)
	speed := length(Vec(p.Velocity)) + length(Vec(j.kind.Acceleration))*j.seconds
	spacing := Spacing(from, along(from, Vec(p.Velocity), j.seconds), r2.Vec{X: float64(j.kind.Radius + j.kind.BlastRadius)})
	j.setSlack(p, speed, spacing)

	exact := j.run(0, p, m, 0, 8*spacing)
	if at = agreement(got, exact.story, j.slack); exact.abandoned {
		return undecided, exact, 0
	} else if at == max(len(got), len(exact.story)) {
		return right, exact, 0
	}
	shake := shakeSpacings*spacing + j.strayOfLegs(speed) + 2*chordStray
	for i := 1; i < len(j.flights); i++ {
		j.run(i, p, m, shake*math.Pow(4, -float64(i%3)), shakeSpacings*spacing*math.Pow(4, float64(i%4-2)))
	}
	for i := range j.flights {
		if f := &j.flights[i]; len(got) == len(f.story) && j.borneOut(got, f) == len(got) {
			return right, f, 0
		}
	}
	for i := range j.flights {
		if f := &j.flights[i]; f.pinch != nil && j.borneOut(got, f) >= f.pinch.records && f.pinch.allows(got[f.pinch.records:]) {
			return right, f, 0
		}
	}
	if at = j.borneOut(got, exact); j.disputed(got, at) {
		return undecided, exact, 0
	}
	return wrong, exact, at
}

func (j *judge) run(i int, p *components.Projectile, m *memory, shake, near float64) *flight {
	f := &j.flights[i]
	f.setting, f.random, f.shake, f.near = &j.setting, j.random, shake, near
	f.fly(p, m)
	return f
}

func (j *judge) setSlack(p *components.Projectile, speed, spacing float64) {
	const share = 1e-4
	place, pace := max(millimetre, 2*spacing), share*speed+1e-6
	j.slack = values{
		position: place, position + 1: place, velocity: pace, velocity + 1: pace, normal: 1e-3, normal + 1: 1e-3,
		moment: share, damage: share * float64(p.Damage+j.kind.BlastDamage), penetration: share * float64(p.Penetration),
		height: millimetre, climb: share * (1 + math.Abs(float64(p.Climb)) + float64(j.kind.Gravity)*j.seconds),
		flown: place + 1e-6*float64(p.Life.Flown), lifeLeft: 1e-6 * float64(1+p.Life.Left), waitLeft: 1e-6,
	}
	if j.kind.Acceleration != (salvo.Vec{}) { // a straight leg cuts off the tip of a sharp turn
		j.slack[flown] += 2 * j.strayOfLegs(0)
	}
}

// strayOfLegs returns how far the library may be from the true path for
// flying it in straight legs, and for sweeping movers as if it did not slow down.
func (j *judge) strayOfLegs(speed float64) (stray float64) {
	drag := dragRate(j.kind, speed)
	for _, m := range j.materials {
		if slices.ContainsFunc(j.colliders, func(c *Collider) bool { return c.Sensor && j.material(c) == m }) {
			drag += float64(m.Drag)
		}
	}
	for _, c := range j.colliders {
		stray = max(stray, c.travel()*drag*j.seconds/4)
	}
	if pull := length(Vec(j.kind.Acceleration)); pull > 0 {
		whole := pull * j.seconds * j.seconds / 8
		stray += max(min(millimetre, whole), whole/(64*64))
	}
	return stray
}

// agreement returns how many records two stories start with that are alike.
func agreement(a, b []record, slack values) (n int) {
	for n < min(len(a), len(b)) && a[n].facts == b[n].facts && a[n].values.within(&b[n].values, &slack) {
		n++
	}
	return n
}

func (v *values) within(of, slack *values) bool {
	for i := range v {
		if !(math.Abs(v[i]-of[i]) <= slack[i]) {
			return false
		}
	}
	return true
}

// borneOut is like agreement, but allows for how much each value varies among
// the flights that have gone the same way as f.
func (j *judge) borneOut(got []record, f *flight) (n int) {
	var parted [len(j.flights)]bool
	for ; n < min(len(got), len(f.story)); n++ {
		want := &f.story[n]
		var spread values
		for i := range j.flights {
			other := j.flights[i].story
			if parted[i] = parted[i] || n >= len(other) || other[n].facts != want.facts; parted[i] {
				continue
			}
			for q := range spread {
				spread[q] = max(spread[q], math.Abs(other[n].values[q]-want.values[q]))
			}
		}
		for q := range spread {
			spread[q] += j.slack[q]
		}
		if want.atVertex {
			spread[normal], spread[normal+1] = 2, 2
		}
		if got[n].facts != want.facts || !got[n].values.within(&want.values, &spread) {
			break
		}
	}
	return n
}

// disputed reports whether the flights disagree with each other by the record
// at which the library's story departs from theirs. If they only dispute what
// is hit there, as at a shared vertex, then a story with no hit is a leak.
func (j *judge) disputed(got []record, at int) bool {
	exact := j.flights[0].story
	first := at + 1
	for i := range j.flights {
		other, n := j.flights[i].story, 0
		for n < min(len(exact), len(other)) && exact[n].facts == other[n].facts {
			n++
		}
		if n < len(exact) {
			first = min(first, n)
		}
	}
	if first != at {
		return first < at
	}
	for i := range j.flights {
		if j.flights[i].story[at].what != components.Hit {
			return true
		}
	}
	return at < len(got) && got[at].what == components.Hit
}
