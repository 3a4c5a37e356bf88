package scene

import (
	"math/rand/v2"

	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/spatial"
)

// A Crowd is round bodies that run to and fro in straight lines, through each other and through walls.
type Crowd struct {
	Positions []spatial.Vec

	runners []runner
	tick    int
}

type runner struct {
	home   level.Spawn
	stride spatial.Vec
	lead   int // how far into its lap it is at tick 0
}

const (
	// RunnerRadius is the size of each body of a [Crowd].
	RunnerRadius = 0.3
	// Lap is the ticks after which a [Crowd] is back where it was.
	Lap = 100

	runnerStride = 5.0 / 60 // 5 m/s
)

// NewCrowd returns a runner for each place, which is the middle of its track.
func NewCrowd(places []level.Spawn, seed uint64) *Crowd {
	c, rng := &Crowd{Positions: make([]spatial.Vec, len(places))}, rand.New(rand.NewPCG(seed, 3))
	for _, place := range places {
		c.runners = append(c.runners, runner{place, Direction(rng.Uint64()).Unit().Scale(runnerStride), rng.IntN(Lap)})
	}
	c.Run()
	return c
}

// Colliders returns the bodies, where they are now.
func (c *Crowd) Colliders() []spatial.Collider {
	bodies := make([]spatial.Collider, len(c.runners))
	for i, r := range c.runners {
		bodies[i] = spatial.Collider{
			Shape: spatial.Circle(spatial.Vec{}, RunnerRadius), Position: c.Positions[i],
			Mask: layers.On(r.home.Floor) | layers.Projectile, Material: "flesh", Body: true,
		}
	}
	return bodies
}

// Run takes the crowd through one tick, and returns its Positions.
func (c *Crowd) Run() []spatial.Vec {
	c.tick = (c.tick + 1) % Lap
	var along [Lap]float32 // the strides from home, by lead
	for lead := range Lap {
		phase := (c.tick + lead) % Lap
		along[lead] = float32(min(phase, Lap-phase) - Lap/4)
	}
	for i := range c.runners {
		r := &c.runners[i]
		c.Positions[i] = r.home.Position.Add(r.stride.Scale(along[r.lead]))
	}
	return c.Positions
}
