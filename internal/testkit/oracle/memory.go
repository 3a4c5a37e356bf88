package oracle

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/salvo-sim/salvo/spatial"
)

// A memory is what a flight hands on to the next, besides the projectile's row.
type memory struct {
	inside []contact
	passed []victim

	stuck     anchor
	overOwner bool // it has bounced, but has yet to get clear of its owner
}

// A victim is a body that is not to be hit again until some time.
type victim struct {
	whole  spatial.Handle
	until  float64
	record int // as in a wayIn
}

func (m *memory) recall(to *memory) {
	m.inside, m.passed = append(m.inside[:0], to.inside...), append(m.passed[:0], to.passed...)
	m.stuck, m.overOwner = to.stuck, to.overOwner
}

// handOver returns the flight's memory, fitted to the library's story, which it
// has borne out. Else their differences in rounding would add up from tick to tick.
func (f *flight) handOver(got []record) (m memory) {
	m.recall(&f.memory)
	last := &got[len(got)-1]
	if n := len(m.inside); n > 0 {
		m.inside[n-1].spent += f.penetration - last.values[penetration]
	}
	for i := range m.inside {
		in := &m.inside[i]
		if n := in.wayIn.record - 1; n >= 0 && n < min(len(got), len(f.story)) {
			theirs, ours := in.anchor(got[n].vec(position), got[n].values[moment]), in.anchor(f.story[n].point, f.story[n].time)
			in.wayIn.offset = r2.Add(in.wayIn.offset, r2.Sub(theirs.offset, ours.offset))
		}
		in.wayIn.record = 0
	}
	for i := range m.passed {
		v := &m.passed[i]
		if n := v.record - 1; n >= 0 && n < min(len(got), len(f.story)) {
			v.until += got[n].values[moment] - f.story[n].time
		}
		v.record = 0
	}
	if host := f.find(m.stuck.to); host != nil {
		m.stuck = host.anchor(last.vec(position), 1)
	}
	return m
}

// burstBy returns where a flight that has ended exploded, fitted likewise. It changes the flight.
func (f *flight) burstBy(got []record) *record {
	burst := got[len(got)-1]
	f.memory, f.shake = f.handOver(got), 0
	f.position, f.now = burst.vec(position), burst.values[moment]
	burst.setVec(position, f.lastInTheOpen())
	return &burst
}

func (m *memory) blank() bool {
	return len(m.inside) == 0 && len(m.passed) == 0 && m.stuck.to == 0 && !m.overOwner
}

// age makes the memory's times those of the next tick.
func (m *memory) age() {
	for i := range m.passed {
		m.passed[i].until--
	}
}

func (m *memory) inSurfaceOf(c *Collider) bool {
	return slices.ContainsFunc(m.inside, func(in contact) bool { return sameSurface(&in.Collider, c) })
}

func (m *memory) hasHit(c *Collider) bool {
	return !c.Sensor && slices.ContainsFunc(m.passed, func(v victim) bool { return v.whole == c.Whole })
}

func (m *memory) nextRehit() float64 {
	next := math.Inf(1)
	for _, v := range m.passed {
		next = min(next, v.until)
	}
	return next
}

// hitAgain forgets the body whose time is up first, and hits it at once if the projectile is still in it.
func (f *flight) hitAgain() {
	i := slices.IndexFunc(f.passed, func(v victim) bool { return v.until == f.nextRehit() })
	whole := f.passed[i].whole
	f.passed = slices.Delete(f.passed, i, i+1)
	hitbox := func(in contact) bool { return in.Whole == whole && !in.Sensor }
	first := slices.IndexFunc(f.inside, hitbox)
	if first < 0 || f.resting {
		return
	}
	in, now := f.inside[first], f.find(f.inside[first].Handle)
	if now == nil || !f.meets(now) || !now.reaches(f.height) || !f.touches(now, f.near) { // it is about to be left
		return
	}
	again := *now
	again.Moved = true
	f.inside = slices.DeleteFunc(f.inside, hitbox)
	f.owe(in.spent)
	f.behind = -1
	f.enter(passage{Collider: &again})
}
