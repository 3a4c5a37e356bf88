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

	height, climb float32
	held          bool // up, by what it has landed on or is stuck to, so that gravity does not act
}

func stateOf(rows *components.Columns, row int, k *kind) state {
	flight := &rows.Flight[row]
	s := state{
		position: rows.Position[row], velocity: rows.Velocity[row], carry: flight.Carry,
		wait: rows.Life[row].Wait, floor: rows.Floor[row], resting: flight.Status&components.Resting != 0,
	}
	if rows.Height != nil {
		s.height, s.climb = rows.Height[row], rows.Climb[row]
		stuck := k.Sticky && s.resting
		s.held = k.Gravity > 0 && s.climb == 0 && (flight.Status&components.Landed != 0 || stuck)
	}
	return s
}

func (s *state) valid() bool {
	return s.position.InWorld() && finite(s.velocity.X) && finite(s.velocity.Y) && s.floor < layers.Floors &&
		s.carry.Len() <= 1 && s.wait >= -spatial.MaxHistory && finite(s.wait) &&
		s.height >= 0 && finite(s.height) && finite(s.climb)
}

// waypoint returns where the state puts a round, at a time.
func (s *state) waypoint(time float64) waypoint { return waypoint{time, s.position, s.floor, s.height} }

func (s *state) code(c *bitpack.Coder) {
	c.Floats(&s.position.X, &s.position.Y)
	c.Vec(&s.velocity)
	c.Vec(&s.carry)
	c.Optional(&s.wait)
	bitpack.Fixed(c, &s.floor, floorBits)
	s.resting = c.Flag(s.resting)
	if c.Extension(s.height != 0 || s.climb != 0 || s.held, featureHeight) {
		c.Optional(&s.height)
		c.Optional(&s.climb)
		s.held = c.Flag(s.held)
	}
	c.Require(!c.Reading || s.valid(), "a round's state is out of range")
}

const (
	floorBits     = 5
	featureHeight = "rounds that have a height"
)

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
		rows.Flight[i] = components.Flight{Carry: r.carry, Tuning: f.slot(r.tuning())}
		rows.Height[i], rows.Climb[i] = r.height, r.climb
		if r.resting {
			rows.Flight[i].Status = components.Resting
		}
	}
	for range ticks {
		f.stepper.Step(&f.rules, rows, nil, &f.result)
	}
	for i, r := range rounds {
		held := r.held
		r.state = stateOf(&rows, i, r.kind)
		r.held = r.held || held
	}
}

// tuning returns how the round flies in empty space, where nothing else would hold it up.
func (f *flight) tuning() *tuning {
	if f.held {
		return &f.kind.weightless
	}
	return &f.kind.free
}

func (f *integrator) slot(t *tuning) uint16 {
	if list := f.rules.Tunings; int(t.slot) >= len(list) || list[t.slot] != t.Tuning {
		t.slot, f.rules.Tunings = uint16(len(list)), append(f.rules.Tunings, t.Tuning)
	}
	return t.slot
}

// columns returns n rows of working memory.
func (f *integrator) columns(n int) components.Columns {
	if n > f.rows.Len() {
		size := max(2*n, 64) // so that a client with few rounds does not grow it again and again
		f.rows = components.Columns{
			ID: make([]salvo.ID, size), Kind: make([]salvo.KindID, size),
			Position: make([]salvo.Vec, size), Velocity: make([]salvo.Vec, size), Floor: make([]layers.Floor, size),
			Penetration: make([]float32, size), Damage: make([]float32, size), Owner: make([]spatial.Handle, size),
			Life: make([]components.Life, size), User: make([]uint64, size), Flight: make([]components.Flight, size),
			Ignore: make([]layers.Mask, size), Height: make([]float32, size), Climb: make([]float32, size),
		}
	}
	return f.rows.Slice(0, n)
}

// A waypoint is a place on a round's path.
type waypoint struct {
	time     float64 // in ticks
	position salvo.Vec
	floor    layers.Floor // from here on
	height   float32
}

// toward returns the place at a share of the way to another.
func (w waypoint) toward(to waypoint, share float32) waypoint {
	w.time += float64(float64(share) * (to.time - w.time))
	w.position = w.position.Lerp(to.position, share)
	w.height += float32((to.height - w.height) * share)
	return w
}
