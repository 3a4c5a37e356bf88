package oracle

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

const (
	maxContacts = 64
	// A flight that needs more chords than this is too violent to work out.
	maxChords = 20_000
)

// A setting is what a flight reads.
type setting struct {
	kind      *salvo.Kind
	materials []salvo.Material
	colliders []*Collider // all that it could reach, by ID
	owner     spatial.Handle
	seconds   float64 // in a tick
}

// A tally is what contacts add up to.
type tally struct {
	penetration, damage float64
	owed                float64 // penetration spent, for which it has yet to slow down
	contacts            int
}

// A flight is one projectile in one tick. Times are in ticks.
type flight struct {
	*setting
	memory
	tally
	marked struct {
		memory
		tally
		records int
	}

	position, velocity r2.Vec
	flown, reach       float64
	now                float64
	floor              layers.Floor
	bounces            int
	bounced, resting   bool

	story     []record
	linkedAt  float64 // as flown
	bouncedAt float64 // as flown
	cornered  bool    // a wall met at once would be the rest of a corner
	ended     bool
	abandoned bool

	// A shaken flight is off by up to shake at its start and at each turn,
	// as a float32 one may be.
	shake  float64
	wobble r2.Vec  // and by this from whatever moves
	near   float64 // points as close as this are one
	tie    float64 // and these are met in order of ID
	random *rand.Rand

	spans    []span
	passages []passage
}

// fly takes a projectile through the tick. Its story ends with its last event,
// or else with the state in which it lives on.
func (f *flight) fly(p *components.Projectile, m *memory) {
	f.begin(p, m)
	wait, life := max(float64(p.Life.Wait), 0), float64(p.Life.Left)
	f.now = min(wait, 1)
	expiry := f.now + life
	if f.shake > 0 {
		expiry += 1e-6 * f.noise()
	}
	switch {
	case p.Flight.Status&components.Removed != 0:
		f.now = 0
		f.end(components.EndRemoved)
	case wait < 1:
		f.flyUntil(min(expiry, 1))
		if !f.ended && expiry <= 1 {
			f.finish(components.EndExpired)
		}
		life = expiry - 1
	}
	if !f.ended {
		f.story = append(f.story, f.survival(max(wait-1, 0), life))
	}
}

func (f *flight) begin(p *components.Projectile, m *memory) {
	f.recall(m)
	f.tie = max(1e-10, f.near*f.noise())
	f.wobble, f.linkedAt = f.jolt(), math.Inf(-1)
	f.position, f.velocity = r2.Add(Vec(p.Position), f.jolt()), Vec(p.Velocity)
	if speed := length(f.velocity); speed > 0 {
		f.velocity = along(f.velocity, f.jolt(), min(1/f.seconds, 2e-3*speed/max(f.shake, 1e-30)))
	}
	f.penetration, f.damage = float64(p.Penetration), float64(p.Damage)
	f.flown, f.reach = float64(p.Life.Flown), float64(p.Life.Range)*(1+3e-7*f.noise())+f.shake*f.noise()
	f.floor, f.bounces = p.Floor, int(p.Flight.Bounces)
	f.bounced, f.resting = p.Flight.Status&components.Bounced != 0, p.Flight.Status&components.Resting != 0
	f.resting = f.resting && f.velocity == r2.Vec{}
	f.story, f.contacts, f.owed, f.cornered, f.ended, f.abandoned = f.story[:0], 0, 0, false, false, false
}

// noise returns a number from -1 to 1, or 0 if the flight is not shaken.
func (f *flight) noise() float64 {
	if f.shake == 0 {
		return 0
	}
	return 2*f.random.Float64() - 1
}

func (f *flight) jolt() r2.Vec { return r2.Vec{X: f.shake * f.noise(), Y: f.shake * f.noise()} }

func (f *flight) flyUntil(until float64) {
	for chords := 0; !f.ended && f.now < until; chords++ {
		if chords == maxChords {
			f.ended, f.abandoned = true, true
			return
		}
		if f.resting = f.resting || f.slow(f.velocity); f.resting {
			f.velocity, f.now = r2.Vec{}, until
			return
		}
		if c := f.nextChord(until); f.walk(&c) && c.last != 0 {
			f.finish(c.last)
		}
		if f.flown != f.linkedAt {
			f.velocity, f.owed = r2.Scale(math.Pow(1-float64(f.kind.SpeedLoss), f.owed), f.velocity), 0
		}
	}
}

// slow reports whether a projectile at this velocity comes to rest.
func (f *flight) slow(v r2.Vec) bool {
	return length(v) < max(float64(f.kind.RestSpeed), 1e-6) && f.kind.Acceleration == salvo.Vec{}
}

// A chord is a part of a flight short enough to count as straight and steady.
type chord struct {
	from, to      r2.Vec
	before, after r2.Vec // velocities
	start, finish float64
	flown, length float64
	last          components.Reason // why the flight ends with it, if it does
}

func (f *flight) nextChord(until float64) chord {
	c := chord{from: f.position, before: f.velocity, start: f.now, flown: f.flown}
	extend := func(finish float64) {
		moved, after := glide(f.kind, f.velocity, (finish-f.now)*f.seconds)
		c.to, c.after, c.finish, c.length = r2.Add(c.from, moved), after, finish, length(moved)
	}
	// shorten ends the chord where something first becomes true.
	shorten := func(past func() bool) bool {
		if !past() {
			return false
		}
		lo, hi := c.start, c.finish
		for range 40 {
			if extend((lo + hi) / 2); past() {
				hi = c.finish
			} else {
				lo = c.finish
			}
		}
		extend(hi)
		return true
	}
	extend(min(until, f.now+steadyFor(f.kind, f.velocity)/f.seconds))
	shorten(func() bool { return f.slow(c.after) })
	if shorten(func() bool { return c.flown+c.length >= f.reach }) {
		c.last = components.EndRange
	}
	if shorten(func() bool { return !inWorld(c.to) }) {
		c.last = components.EndLeft
	}
	return c
}

// advance puts the projectile a fraction of the way along a chord.
func (f *flight) advance(c *chord, t float64) {
	f.position, f.velocity = lerp(c.from, c.to, t), lerp(c.before, c.after, t)
	if f.now, f.flown = c.start+t*(c.finish-c.start), c.flown+t*c.length; t == 1 {
		f.now = c.finish
	}
}

// finish ends the flight here, with a blast if there is to be one.
func (f *flight) finish(why components.Reason) {
	if f.kind.BlastRadius > 0 && why != components.EndLeft {
		f.explode()
	}
	f.end(why)
}

func (f *flight) end(why components.Reason) {
	f.emit(components.End, nil, r2.Vec{}).end = why
	f.ended = true
}

// stop is what becomes of a projectile whose penetration is spent.
func (f *flight) stop() {
	f.penetration = 0
	if f.kind.Fuse > 0 {
		f.velocity, f.resting = r2.Vec{}, true
		f.recall(&memory{})
	} else {
		f.finish(components.EndStopped)
	}
}

// sees reports whether the projectile can meet a collider on its floor.
func (f *flight) sees(c *Collider) bool { return c.Mask&(1<<f.floor) != 0 }

func sine(degrees float32) float64 { return math.Sin(float64(degrees) * math.Pi / 180) }
