package netcode

import (
	"math"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
	"github.com/salvo-sim/salvo/spatial"
	"github.com/salvo-sim/salvo/systems"
)

// A state is all that free flight depends on, besides the kind.
type state struct {
	position, velocity, carry salvo.Vec
	wait                      float32 // ticks until it starts; negative if it has yet to catch up
	floor                     layers.Floor
	resting                   bool
}

func stateOf(rows *components.Columns, row int) state {
	flight := &rows.Flight[row]
	return state{
		rows.Position[row], rows.Velocity[row], flight.Carry, rows.Life[row].Wait,
		rows.Floor[row], flight.Status&components.Resting != 0,
	}
}

func (s *state) valid() bool {
	return s.position.InWorld() && finite(s.velocity.X) && finite(s.velocity.Y) && s.floor < layers.Floors &&
		s.carry.Len() <= 1 && s.wait >= -spatial.MaxHistory && finite(s.wait)
}

func (s *state) code(c *bitpack.Coder) {
	c.Floats(&s.position.X, &s.position.Y)
	c.Vec(&s.velocity)
	c.Vec(&s.carry)
	c.Optional(&s.wait)
	bitpack.Fixed(c, &s.floor, floorBits)
	s.resting = c.Flag(s.resting)
	c.Require(!c.Reading || s.valid(), "a round's state is out of range")
}

const floorBits = 5

// A flight is a round as a client flies it. The server keeps the same for
// every round, and so knows to the bit when a client would go wrong.
type flight struct {
	id   salvo.ID
	kind *kind
	user uint64
	state
	start state // at the start of the last tick; for a round fired in it, at the muzzle
	turn  turn  // its latest steering
}

// ahead returns the point at a distance along the line on which the round began the tick.
func (f *flight) ahead(distance float32) salvo.Vec {
	return f.start.position.Add(f.start.velocity.Unit().Scale(distance))
}

// An integrator flies rounds through empty space, with the systems of a world.
type integrator struct {
	stepper *systems.Stepper
	space   spatial.Space
	rules   systems.Rules
	rows    components.Columns
	result  systems.Result
	late    []*flight
}

func newIntegrator(kernel spatial.Kernel) (*integrator, error) {
	stepper, err := systems.NewStepper(systems.Options{Kernel: kernel, Workers: 1})
	f := &integrator{stepper: stepper}
	f.rules = systems.Rules{Space: &f.space, Surfaces: make([]systems.Surface, 1)}
	return f, err
}

// fly takes rounds through the given tick, and first through any that they missed.
func (f *integrator) fly(rounds []*flight, tick uint64) {
	f.catchUp(rounds, tick)
	f.step(rounds, 1)
}

// catchUp brings rounds to the start of the given tick.
func (f *integrator) catchUp(rounds []*flight, tick uint64) {
	f.late = f.late[:0]
	var missed float32
	for _, r := range rounds {
		if r.start = r.state; r.wait < 0 {
			f.late, missed = append(f.late, r), max(missed, float32(ticksAgo(r.wait)))
		}
	}
	for _, r := range f.late {
		r.wait += missed
	}
	f.step(f.late, int(missed))
	for _, r := range f.late {
		if r.id.Tick() < tick {
			r.start = r.state
		}
	}
}

func (f *integrator) step(rounds []*flight, ticks int) {
	if len(rounds) == 0 {
		return
	}
	rows := f.columns(len(rounds))
	f.rules.Tunings = f.rules.Tunings[:0]
	endless := float32(math.Inf(1)) // only the server ends a round
	for i, r := range rounds {
		rows.Position[i], rows.Velocity[i], rows.Floor[i] = r.position, r.velocity, r.floor
		rows.Life[i] = components.Life{Wait: r.wait, Left: endless, Range: endless}
		rows.Flight[i] = components.Flight{Carry: r.carry, Tuning: f.slot(r.kind)}
		if r.resting {
			rows.Flight[i].Status = components.Resting
		}
	}
	for range ticks {
		f.stepper.Step(&f.rules, rows, nil, &f.result)
	}
	for i, r := range rounds {
		r.state = stateOf(&rows, i)
	}
}

func (f *integrator) slot(k *kind) uint16 {
	if list := f.rules.Tunings; int(k.slot) >= len(list) || list[k.slot] != k.tuning {
		k.slot, f.rules.Tunings = uint16(len(list)), append(f.rules.Tunings, k.tuning)
	}
	return k.slot
}

// columns returns n rows of working memory.
func (f *integrator) columns(n int) components.Columns {
	if n > f.rows.Len() {
		size := 2 * n
		f.rows = components.Columns{
			ID: make([]salvo.ID, size), Kind: make([]salvo.KindID, size),
			Position: make([]salvo.Vec, size), Velocity: make([]salvo.Vec, size), Floor: make([]layers.Floor, size),
			Penetration: make([]float32, size), Damage: make([]float32, size), Owner: make([]spatial.Handle, size),
			Life: make([]components.Life, size), User: make([]uint64, size), Flight: make([]components.Flight, size),
		}
	}
	return f.rows.Slice(0, n)
}
