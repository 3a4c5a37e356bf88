package netcode

import (
	"cmp"
	"math"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/gunnery"
	"github.com/salvo-sim/salvo/internal/repro"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A moment is a time, or a span of it, in 64ths of a tick.
type moment int64

const (
	momentBits        = 6
	wholeTick  moment = 1 << momentBits
)

func momentOf(ticks float64) moment { return moment(math.Floor(ticks * float64(wholeTick))) }

func startOf(tick uint64) moment { return moment(tick) * wholeTick }

func (m moment) ticks() float64 { return float64(m) / float64(wholeTick) }

// A bearing is a direction as a place on the outline of a square, which takes
// no trigonometry and keeps the axes and diagonals exact. Its top two bits
// choose the side: +x, +y, -x or -y.
type bearing uint16

const (
	aimBits    = 16
	normalBits = 8
)

// bearingOf takes a direction that is finite and not zero.
func bearingOf(dir salvo.Vec, bits int) bearing {
	x, y, side := float64(dir.X), float64(dir.Y), 0
	for ; side < 3 && x < math.Abs(y); side++ {
		x, y = y, -x
	}
	half := 1 << (bits - 3)
	return bearing((2*half*side + half + int(math.Round(y/x*float64(half)))) & (1<<bits - 1))
}

func (b bearing) dir(bits int) salvo.Vec {
	half := 1 << (bits - 3)
	dir := salvo.V(1, float32(int(b)%(2*half)-half)/float32(half))
	for range int(b) / (2 * half) {
		dir = salvo.V(0-dir.Y, dir.X)
	}
	return dir
}

// A grid is the points that are cheap to send: multiples of a power of two.
type grid float32

// snap returns the nearest such point. Adding zero clears the sign of a -0.
func (g grid) snap(p salvo.Vec) salvo.Vec {
	round := func(x float32) float32 { return float32(float32(math.Round(float64(x/float32(g))))*float32(g)) + 0 }
	return salvo.V(round(p.X), round(p.Y))
}

// A launch is a shot as it travels: all that a client needs to fly its pellets.
type launch struct {
	from    salvo.Vec
	floor   layers.Floor
	aim     bearing
	delay   moment // from the start of the tick in its ID
	pellets int
	spread  float32
	seed    uint16
	speed   float32   // 0 for the kind's
	carried salvo.Vec // the shooter's velocity, if the kind inherits any
}

// launchOf rounds a valid shot's direction, delay and seed.
func launchOf(s *salvo.Shot, k *kind) launch {
	l := launch{from: s.From, floor: s.Floor, delay: momentOf(float64(s.Delay)), pellets: max(s.Pellets, 1), speed: s.Speed}
	dir := s.Dir
	if l.pellets > 1 {
		l.spread, l.seed = s.Spread, uint16(repro.Mix(s.Seed))
	} else if s.Spread != 0 { // a lone round's spread is cheaper as part of its direction
		dir = gunnery.Scatter(dir.Unit(), s.Spread, s.Seed, 0, 1)
	}
	if l.aim = bearingOf(dir, aimBits); k.Inherit != 0 {
		l.carried = s.Velocity
	}
	return l
}

// apply makes a shot fly as the launch does.
func (l *launch) apply(s *salvo.Shot) {
	s.From, s.Dir, s.Delay = l.from, l.aim.dir(aimBits), float32(l.delay.ticks())
	s.Spread, s.Seed = l.spread, uint64(l.seed)
}

// pellet returns the state in which one of the launch's pellets starts.
func (l *launch) pellet(k *kind, n int) state {
	aimed := gunnery.Aimed(l.aim.dir(aimBits), cmp.Or(l.speed, k.Speed))
	velocity := gunnery.Scatter(aimed, l.spread, uint64(l.seed), n, l.pellets).Add(l.carried.Scale(k.Inherit))
	return state{position: l.from, velocity: velocity, wait: float32(l.delay.ticks()), floor: l.floor}
}

const (
	maxPellets = 1024
	maxSpeed   = 100_000
)

func (l *launch) code(c *frameCoder) {
	c.place(&l.from, &l.floor)
	fixed(&c.coder, &l.aim, aimBits)
	ticks := c.signed(int64(l.delay>>momentBits), 0, spatial.MaxHistory)
	l.delay = moment(ticks)*wholeTick + moment(c.bits(uint64(l.delay&(wholeTick-1)), momentBits))
	if !c.flag(l.pellets > 1 || l.speed != 0 || l.carried != salvo.Vec{}) {
		l.pellets = 1
		return
	}
	if l.pellets = 1 + int(c.golomb(uint64(max(l.pellets-1, 0)), 3, maxPellets-1)); l.pellets > 1 {
		c.optional(&l.spread)
		fixed(&c.coder, &l.seed, 16)
	}
	c.optional(&l.speed)
	c.vec(&l.carried)
	c.require(l.spread >= 0 && l.spread <= 360 && l.speed >= 0 && l.speed <= maxSpeed && l.carried.Len() <= 2*maxSpeed,
		"a launch's spread or speed is out of range")
}
