package netcode

import (
	"math"

	"cmp"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/detmath"
	"github.com/salvo-sim/salvo/internal/gunnery"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
	"github.com/salvo-sim/salvo/spatial"
)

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

	height, climb float32
}

// shortSeed returns a seed of 16 bits. One that fits is kept, so that its pellets fly as they would with no server.
func shortSeed(seed uint64) uint16 {
	if seed > math.MaxUint16 {
		seed = detmath.Mix(seed)
	}
	return uint16(seed)
}

// launchOf rounds a valid shot's direction, delay and seed.
func launchOf(s *salvo.Shot, k *kind) launch {
	l := launch{from: s.From, floor: s.Floor, delay: momentOf(float64(s.Delay)), pellets: max(s.Pellets, 1), speed: s.Speed}
	l.height, l.climb = s.Height, s.Climb
	dir := s.Dir
	if l.pellets > 1 {
		l.spread, l.seed = s.Spread, shortSeed(s.Seed)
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
	return state{position: l.from, velocity: velocity, wait: float32(l.delay.ticks()), floor: l.floor, height: l.height, climb: l.climb}
}

const (
	maxPellets = 1024
	maxSpeed   = 100_000
)

func (l *launch) code(c *frameCoder) {
	c.place(&l.from, &l.floor)
	bitpack.Fixed(&c.Coder, &l.aim, aimBits)
	ticks := c.Signed(int64(l.delay>>momentBits), 0, spatial.MaxHistory)
	l.delay = moment(ticks)*wholeTick + moment(c.Bits(uint64(l.delay&(wholeTick-1)), momentBits))
	if c.Extension(l.height != 0 || l.climb != 0, featureHeight) {
		c.Optional(&l.height)
		c.Optional(&l.climb)
		c.Require(l.height >= 0, "a launch is below its floor")
	}
	if !c.Flag(l.pellets > 1 || l.speed != 0 || l.carried != salvo.Vec{}) {
		l.pellets = 1
		return
	}
	if l.pellets = 1 + int(c.Golomb(uint64(max(l.pellets-1, 0)), 3, maxPellets-1)); l.pellets > 1 {
		c.Optional(&l.spread)
		bitpack.Fixed(&c.Coder, &l.seed, 16)
	}
	c.Optional(&l.speed)
	c.Vec(&l.carried)
	c.Require(l.spread >= 0 && l.spread <= 360 && l.speed >= 0 && l.speed <= maxSpeed && l.carried.Len() <= 2*maxSpeed,
		"a launch's spread or speed is out of range")
}
