// Package dice makes the random shapes, rays and edits of property tests.
//
// A test has the same cases on every run. To hunt further, pass it
// -rapid.seed and -rapid.checks.
package dice

import (
	"flag"
	"iter"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// Floors is how many floors the dice use.
const Floors = 3

// Dice place things in a square. Rapid chooses the square and how many things
// there are, so that it can shrink a failure by leaving some out.
type Dice struct {
	*rand.Rand
	Centre spatial.Vec
	Size   float32 // half the square's side; a power of two
	// Lattice puts every point on a coarse grid, where edges are collinear,
	// vertices are shared and rays pass through them exactly.
	Lattice bool
	// Extras adds what a simple game does without: colliders that turn, heights,
	// sensors, teams, and the kinds and materials that go with those.
	Extras bool

	t      *rapid.T
	source *rand.PCG
	salt   uint64
}

// Check tests a property, in squares of the given sizes, near and far from the origin.
func Check(t *testing.T, sizes []float32, property func(*rapid.T, *Dice)) {
	t.Helper()
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			if err := f.Value.Set(value); err != nil {
				t.Fatal(err)
			}
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		d := &Dice{t: t, source: &rand.PCG{}, salt: rapid.Uint64().Draw(t, "salt")}
		d.Rand = rand.New(d.source)
		d.Size, d.Lattice = rapid.SampledFrom(sizes).Draw(t, "size"), rapid.Bool().Draw(t, "lattice")
		d.Centre = rapid.SampledFrom(d.centres()).Draw(t, "centre")
		d.source.Seed(d.salt, 0)
		property(t, d)
	})
}

// New returns dice in one of the squares that [Check] would choose, for use
// outside a test. They have no [Dice.Times].
func New(seed, stream uint64, sizes []float32) *Dice {
	d := &Dice{Rand: rand.New(rand.NewPCG(seed, stream))}
	d.Size, d.Lattice = Pick(d, sizes...), d.OneIn(2)
	d.Centre = Pick(d, d.centres()...)
	return d
}

func (d *Dice) centres() []spatial.Vec {
	far := min(spatial.MaxCoordinate-2*d.Size, 4096*d.Size)
	return []spatial.Vec{{}, {X: -d.Size, Y: 3 * d.Size / 4}, {X: far / 32, Y: -far / 64}, {X: -far, Y: far}}
}

// Times yields from least to most times, and seeds the dice afresh for each.
func (d *Dice) Times(label string, least, most int) iter.Seq[int] {
	seeds := rapid.SliceOfNDistinct(rapid.Uint32(), least, most, rapid.ID).Draw(d.t, label)
	salt := d.salt + uint64(len(label))<<32 + uint64(label[0])<<48
	return func(yield func(int) bool) {
		for i, seed := range seeds {
			if d.source.Seed(salt, uint64(seed)); !yield(i) {
				return
			}
		}
	}
}

// Pick returns one of the choices.
func Pick[T any](d *Dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// OneIn is true once in n times.
func (d *Dice) OneIn(n int) bool { return d.IntN(n) == 0 }

// Offset returns a vector whose parts are within a share of Size.
func (d *Dice) Offset(share float32) spatial.Vec {
	part := func() float32 {
		if steps := int(8 * share); d.Lattice {
			return float32(d.IntN(2*steps+1)-steps) * d.Size / 8
		}
		return (2*d.Float32() - 1) * share * d.Size
	}
	return spatial.V(part(), part())
}

// Point returns a point in the square.
func (d *Dice) Point() spatial.Vec { return d.Centre.Add(d.Offset(1)) }

// Radius returns a radius above zero.
func (d *Dice) Radius() float32 {
	if d.Lattice {
		return Pick[float32](d, 1, 2, 4) * d.Size / 32
	}
	return (0.005 + d.Float32()/8) * d.Size
}

// Shape returns a shape of any form near a point, within half of Size.
func (d *Dice) Shape(at spatial.Vec) spatial.Shape {
	near := func() spatial.Vec { return at.Add(d.Offset(0.25)) }
	switch d.IntN(8) {
	case 0:
		return spatial.Circle(at, d.Radius())
	case 1:
		return spatial.Capsule(at, near(), d.Radius())
	case 2, 3:
		return spatial.Box(at, near())
	case 4:
		corners := make([]spatial.Vec, 3+d.IntN(5))
		for i := range corners {
			corners[i] = near()
		}
		return spatial.Polygon(corners...)
	}
	return spatial.Segment(near(), near())
}

// Floor returns a floor, most often the first.
func (d *Dice) Floor() layers.Floor { return layers.Floor(max(d.IntN(2*Floors)-Floors, 0)) }

// Mask returns one or two floors, and layers that most often stop projectiles.
func (d *Dice) Mask() layers.Mask {
	return layers.On(d.Floor(), d.Floor()) | Pick(d, layers.Solid, layers.Solid, layers.Solid, layers.Projectile, layers.Movement, layers.Solid|1<<63, 0)
}

// Collider returns a wall, a body or a link. Without Extras, its Position is within a quarter of Size.
func (d *Dice) Collider() spatial.Collider {
	c := spatial.Collider{
		Shape: d.Shape(d.Point()), Mask: d.Mask(), ID: d.Uint32N(1000), User: d.Uint64N(3),
		Material: Pick(d, "", "wood", "wood", "Glass", "flesh", "unlisted"),
	}
	switch d.IntN(10) {
	case 0:
		c.Link, c.ToFloor = true, layers.Floor(d.IntN(Floors))
	case 1:
		c.Body = true
	case 2:
		c.Velocity = d.Offset(1)
	case 3:
		c.Position = d.Offset(0.25)
	}
	if d.Extras {
		c.Shape, c.Position = d.hinged(), d.Point()
		c.Angle, c.Spin = d.Sometimes(3, d.Angle()), d.Sometimes(12, d.Spin())
		c.Top, c.Sensor = d.Top(), !c.Link && d.OneIn(6)
		c.Mask |= d.Teams()
	}
	return c
}

// hinged returns a shape that stays near its origin however it is turned.
func (d *Dice) hinged() spatial.Shape { return d.Shape(d.Offset(0.125)) }

// Angle returns degrees, up to a whole turn either way.
func (d *Dice) Angle() float32 {
	if d.Lattice {
		return float32(45 * (d.IntN(17) - 8))
	}
	return 720*d.Float32() - 360
}

// Spin returns the degrees a second of a door or of a fan.
func (d *Dice) Spin() float32 { return Pick[float32](d, -360, 90, 2000) }

// Top returns one of a few tops, or as often none.
func (d *Dice) Top() float32 { return d.Sometimes(2, 0.5, 1, 1, 1.8) }

// Height returns one on the ground, level with a [Dice.Top], between those or above them all.
func (d *Dice) Height() float32 { return Pick[float32](d, 0, 0.3, 1, 1.2, 1.5, 2.2) }

// Teams returns game layers, most often none.
func (d *Dice) Teams() layers.Mask { return Pick[layers.Mask](d, 0, 0, 0, 1<<62, 1<<63) }

// Filter returns a filter that uses any of its three parts.
func (d *Dice) Filter() layers.Filter {
	return Pick(d, layers.Filter{}, layers.Filter{All: layers.Projectile}, layers.Shots(d.Floor()),
		layers.Filter{All: d.Mask()}, layers.Filter{Any: layers.On(d.Floor(), d.Floor())}, layers.Filter{Any: layers.On(2) | layers.Movement},
		layers.Filter{None: layers.On(d.Floor())}, layers.Filter{All: layers.Movement, Any: d.Mask(), None: 1 << 63})
}

// Ray returns a ray, long, short or of no length, that may ignore one of the handles.
func (d *Dice) Ray(handles []spatial.Handle) spatial.Ray {
	r := spatial.Ray{From: d.Point(), Filter: d.Filter(), Links: d.OneIn(2)}
	r.To = Pick(d, d.Point(), d.Point(), d.Point(), spatial.V(r.From.X, d.Point().Y), spatial.V(d.Point().X, r.From.Y), r.From.Add(d.Offset(0.125)), r.From)
	r.During = Pick(d, spatial.Window{}, spatial.Window{Since: 1}, spatial.Window{Since: 1}, spatial.Window{Since: 0.75, Until: 0.25}, spatial.Window{Since: 1, Until: 1})
	if d.OneIn(3) {
		r.Radius = d.Radius()
	}
	if len(handles) > 0 && d.OneIn(3) {
		r.Ignore = Pick(d, handles...)
	}
	if d.Extras {
		r.Height, r.Sensors, r.NoBodies = d.Height(), d.OneIn(2), d.OneIn(5)
	}
	return r
}
