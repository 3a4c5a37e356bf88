package oracle

import (
	"cmp"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

const (
	maxTurns = 64 // bounces and links in a tick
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
	turns               int
}

// A flight is one projectile in one tick. Times are in ticks.
type flight struct {
	*setting
	memory
	tally
	arc

	position, velocity       r2.Vec
	flown, reach             float64
	now                      float64
	floor                    layers.Floor
	ignore                   layers.Mask
	bounces                  int
	bounced, resting, landed bool
	air                      salvo.Kind // its kind, with the drag of the sensors that it is in

	pusher   *Collider // the wall that carries it, at rest
	pinch    *pinch
	behind   float64 // contacts that end by this fraction of the chord end at the point being met
	clearAt  float64 // when it will be clear of its owner
	outwards r2.Vec  // from the surface that it has only just stopped at or bounced off
	exploded bool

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
	skin   float64 // the library thickens what moves, to keep rounding from taking anything through
	near   float64 // points as close as this are one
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
		f.age()
		f.story = append(f.story, f.survival(max(wait-1, 0), life))
	}
}

func (f *flight) begin(p *components.Projectile, m *memory) {
	*f = flight{
		setting: f.setting, random: f.random, shake: f.shake, near: f.near,
		memory: f.memory, story: f.story[:0], spans: f.spans, passages: f.passages,
	}
	f.recall(m)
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
	f.ignore, f.air = p.Ignore, *f.kind
	f.arc, f.landed = arc{float64(p.Height), float64(p.Climb)}, p.Flight.Status&components.Landed != 0
	if f.climb != 0 || f.gravity() != 0 {
		f.height *= 1 + 1e-6*f.noise()
		f.climb *= 1 + 1e-6*f.noise()
	}
	if f.noise() > 0 {
		f.skin = skinSpacings * Spacing(f.position)
	}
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
		if f.stuck.to != 0 && f.ride(until) {
			return
		}
		if f.resting = f.resting || f.slow(f.velocity); f.resting {
			f.velocity = r2.Vec{}
		}
		if f.nextRehit() <= f.now {
			f.hitAgain()
			continue
		}
		f.air.Drag, f.clearAt = f.drag(), math.Inf(1)
		f.follow(f.nextChord(until))
		f.overOwner = f.overOwner && f.now < f.clearAt
		if f.flown != f.linkedAt {
			f.velocity, f.owed = r2.Scale(math.Pow(1-float64(f.kind.SpeedLoss), f.owed), f.velocity), 0
		}
	}
}

// follow takes the projectile along a chord, as far as it gets.
func (f *flight) follow(c chord) {
	goes := f.walk
	if f.resting {
		goes = f.lie
	}
	switch {
	case c.levelAt == c.start && c.level == 0: // it starts on the ground
		f.land(nil)
	case !goes(&c):
	case c.last != 0:
		f.finish(c.last)
	case c.finish == c.fallsAt:
		f.landed = false
	case c.finish == c.levelAt:
		if f.height = c.level; f.climb <= 0 {
			f.comeDown(c.level)
		}
	}
}

// slow reports whether a projectile at this velocity comes to rest.
func (f *flight) slow(v r2.Vec) bool {
	return length(v) < max(float64(f.kind.RestSpeed), 1e-6) && f.kind.Acceleration == salvo.Vec{}
}

// A chord is a part of a flight short enough to count as straight and steady.
type chord struct {
	sweep
	before, after r2.Vec // velocities
	arc           arc
	flown, length float64

	last           components.Reason // why the flight ends with it, if it does
	levelAt, level float64           // when it would pass the height of a top or the ground
	fallsAt        float64           // and when it would slide off a top
}

func (f *flight) nextChord(until float64) chord {
	c := chord{before: f.velocity, arc: f.arc, flown: f.flown, fallsAt: math.Inf(1)}
	c.sweep = sweep{from: f.position, radius: float64(f.kind.Radius), start: f.now}
	extend := func(finish float64) {
		switch c.finish = finish; {
		case f.pusher != nil:
			c.to = f.pusher.placed(f.pusher.Seen(c.from, c.start), finish)
		case f.resting:
			c.to = c.from
		default:
			moved, after := glide(&f.air, f.velocity, (finish-f.now)*f.seconds)
			c.to, c.after, c.length = r2.Add(c.from, moved), after, length(moved)
		}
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
	c.levelAt, c.level = f.nextLevel()
	until = min(until, c.levelAt, f.nextRehit())
	switch {
	case f.pusher != nil:
		extend(min(until, f.now+f.carriedFor()))
	case f.resting:
		extend(until)
	default:
		extend(min(until, f.now+steadyFor(&f.air, f.velocity)/f.seconds))
		shorten(func() bool { return f.slow(c.after) })
	}
	if f.landed && f.kind.Gravity > 0 {
		if borne := f.borne(&c); borne < 1 {
			c.fallsAt = c.time(borne)
			extend(c.fallsAt)
		}
	}
	if shorten(func() bool { return !f.resting && c.flown+c.length >= f.reach }) {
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
	f.arc = c.arc.after((f.now-c.start)*f.seconds, f.gravity())
	if t*c.length > f.near {
		f.outwards = r2.Vec{}
	}
}

// finish ends the flight here, with a blast if there is to be one.
func (f *flight) finish(why components.Reason) {
	if explodes(f.kind) && why != components.EndLeft {
		f.explode()
	}
	f.end(why)
}

func explodes(k *salvo.Kind) bool { return k.BlastRadius > 0 || k.Fragments > 0 }

// explode notes where the projectile goes off. What that reaches is judged apart from the flight.
func (f *flight) explode() {
	if f.exploded = true; f.kind.BlastRadius == 0 {
		return
	}
	if r := f.emit(components.Blast, nil, r2.Vec{}); f.firstSolid() != nil {
		r.setVec(position, f.lastInTheOpen())
		f.outwards = r2.Vec{}
	}
}

func (f *flight) end(why components.Reason) {
	f.emit(components.End, nil, r2.Vec{}).end = why
	f.ended = true
}

// stop is what becomes of a projectile whose penetration is spent: on a collider, or for nil within solids.
func (f *flight) stop(on *Collider) {
	if f.penetration = 0; f.kind.Fuse == 0 {
		f.finish(components.EndStopped)
		return
	}
	on = cmp.Or(on, f.dearest())
	if f.settle(); f.kind.Sticky && on != nil {
		f.stick(on)
	}
}

func (s *setting) find(h spatial.Handle) *Collider {
	for _, c := range s.colliders {
		if c.Handle == h {
			return c
		}
	}
	return nil
}

func sine(degrees float32) float64 { return math.Sin(Radians(degrees)) }
