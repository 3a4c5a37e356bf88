package tests

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// These properties know no rule. They play one scene twice, in ways that should
// make no difference, and compare what happens.

// A prop is a collider of a scene in metres, which any frame can build.
type prop struct {
	spatial.Collider // but for its Shape
	x0, y0, x1, y1   float32
	form             spatial.Form
}

func (p prop) in(f frame) spatial.Collider {
	c := p.Collider
	own := f.at
	if c.Spin != 0 { // about its first point
		own = func(x, y float32) salvo.Vec { return f.way(x-p.x0, y-p.y0) }
		c.Position, c.Spin = f.at(p.x0, p.y0), f.angle(c.Spin)
	}
	c.Velocity = f.way(c.Velocity.X, c.Velocity.Y)
	switch p.form {
	case spatial.FormSegment:
		c.Shape = spatial.Segment(own(p.x0, p.y0), own(p.x1, p.y1))
	case spatial.FormCircle:
		c.Shape = spatial.Circle(own(p.x0, p.y0), 0.4*f.unit)
	default:
		c.Shape = spatial.Polygon(own(p.x0, p.y0), own(p.x1, p.y0), own(p.x1, p.y1), own(p.x0, p.y1))
	}
	return c
}

// A gridScene has its props on the lines of a small grid, so that many are flush with each other.
type gridScene struct {
	props []prop
	kind  salvo.Kind
}

const gridSize = 6 // metres

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func newGridScene(r *rand.Rand) (s gridScene) {
	for i := range 10 + r.IntN(25) {
		p := prop{x0: float32(r.IntN(gridSize)), y0: float32(r.IntN(gridSize)), form: spatial.FormPolygon}
		p.x1, p.y1 = p.x0+float32(1+r.IntN(2)), p.y0+float32(1+r.IntN(2))
		switch r.IntN(3) {
		case 0:
			p.form, p.x1 = spatial.FormSegment, p.x0
		case 1:
			p.form, p.y1 = spatial.FormSegment, p.y0
		}
		p.User, p.Material = uint64(i+1), oneOf(r, "default", "concrete", "wood", "glass", "glass")
		p.Mask = oneOf(r, layers.On(0), layers.On(1), layers.On(0, 1)) | layers.Solid
		switch r.IntN(12) {
		case 0, 1:
			p.Link, p.ToFloor = true, layers.Floor(r.IntN(2))
		case 2:
			p.Sensor = true
		case 3:
			p.form, p.Material = spatial.FormCircle, "flesh"
			p.Velocity = salvo.V(3, 0).Rotate(360 * r.Float32())
		case 4:
			p.form, p.Spin = spatial.FormSegment, oneOf[float32](r, -200, 90)
			p.x0, p.y0 = p.x0+0.37, p.y0+0.21 // off the grid
		}
		s.props = append(s.props, p)
	}
	s.kind = salvo.NewKind("probe", oneOf[float32](r, 25, 90, 700))
	s.kind.Range, s.kind.Radius = 9.7, oneOf[float32](r, 0, 0, 0.06)
	s.kind.Penetration, s.kind.Drag = oneOf[float32](r, 1, 3.1, 30), oneOf[float32](r, 0, 0, 0.8)
	s.kind.Bounces, s.kind.RicochetAngle = oneOf(r, 0, 1, 3), oneOf[float32](r, 90, 50)
	s.kind.Restitution, s.kind.SpeedLoss = 0.8, oneOf[float32](r, 0, 0.02)
	return s
}

// A probe is where a shot starts and where it is aimed.
type probe struct{ from, dir salvo.Vec }

func newProbes(r *rand.Rand) []probe {
	probes := make([]probe, 24)
	for i := range probes {
		from := salvo.V(r.Float32(), r.Float32()).Scale(gridSize)
		probes[i] = probe{from, salvo.V(1, 0).Rotate(360 * r.Float32())}
	}
	return probes
}

// A story is what became of one shot, in the scene's own coordinates.
type story []timed

// stories plays the scene, and returns one for each probe.
func (s gridScene) stories(f frame, rate float64, probes []probe) []story {
	world := f.stage(salvo.Config{Rate: rate}, s.kind)
	defer world.Close()
	var colliders []spatial.Collider
	for _, p := range s.props {
		colliders = append(colliders, p.in(f))
	}
	world.put(colliders...)
	for i, p := range probes {
		shot := world.shot(s.kind.Name, p.from.X, p.from.Y, p.dir.X, p.dir.Y)
		shot.User = uint64(i)
		must(world.Fire(shot))
	}
	all := make([]story, len(probes))
	for _, e := range finish(world.World) {
		e.Position = f.back(e.Position)
		all[e.User] = append(all[e.User], e)
	}
	return all
}

func (s story) String() string {
	var text strings.Builder
	for _, e := range s {
		fmt.Fprintf(&text, "\n\t%v %v of %d at %v, %.5f s, on floor %d, end %v", e.Type, e.Outcome, e.ColliderUser, e.Position, e.seconds, e.Floor, e.End)
	}
	return text.String()
}

// course returns the events that decide where a round goes.
func (s story) course() story {
	return slices.DeleteFunc(slices.Clone(s), func(e timed) bool {
		return e.Outcome != salvo.OutcomeBounced && e.Type != salvo.FloorChange && e.End == 0
	})
}

// matches reports whether two stories have the same course, within a distance.
func (s story) matches(other story, within float32) bool {
	return slices.EqualFunc(s.course(), other.course(), func(a, b timed) bool {
		same := a.Type == b.Type && a.Outcome == b.Outcome && a.End == b.End && a.Floor == b.Floor
		return same && a.Position.Sub(b.Position).Len() <= within && near(a.seconds, b.seconds, 1e-3*b.seconds+1e-4)
	})
}

// met returns the colliders that a round has gone into, in no particular order.
// Which of two flush walls stops it or turns it back is a matter of rounding.
func (s story) met() (all []uint64) {
	for _, e := range s {
		if e.Outcome == salvo.OutcomePierced || e.Type == salvo.Enter {
			all = append(all, e.ColliderUser)
		}
	}
	slices.Sort(all)
	return all
}

var gridScenes = flag.Uint64("scenes", 60, "how many random scenes are played in two ways")

func TestOrderOfAddingChangesNothing(t *testing.T) {
	for seed := range *gridScenes {
		r := rand.New(rand.NewPCG(seed, 0))
		scene, probes := newGridScene(r), newProbes(r)
		for i := range probes[:len(probes)/2] { // at corners, where most is at one point
			probes[i].dir = salvo.V(float32(r.IntN(gridSize)), float32(r.IntN(gridSize))).Sub(probes[i].from)
		}
		withIDs := seed%2 == 0
		for i := 0; withIDs && i < len(scene.props); i++ {
			scene.props[i].ID = uint32(i + 1)
		}
		f, rate := oneOf(r, frames()...), oneOf(r, 20.0, 60, 128)
		want := scene.stories(f, rate, probes)
		r.Shuffle(len(scene.props), func(i, j int) { scene.props[i], scene.props[j] = scene.props[j], scene.props[i] })
		for i, got := range scene.stories(f, rate, probes) {
			// Which of two equal walls stops a round is for their IDs to say.
			if !got.matches(want[i], 1e-3) || withIDs && got.String() != want[i].String() {
				t.Errorf("scene %d, %s, shot %d:%v\nand in another order:%v", seed, f.name, i, want[i], got)
			}
		}
	}
}

func TestFrameAndTickRateChangeNothing(t *testing.T) {
	compared, all := 0, 0
	for seed := range *gridScenes {
		r := rand.New(rand.NewPCG(seed, 1))
		scene, probes := newGridScene(r), newProbes(r)
		for i := range scene.props {
			scene.props[i].ID = uint32(i + 1)
		}
		want, steady := scene.steadyStories(probes)
		f, rate := oneOf(r, frames()...), oneOf(r, 20.0, 60, 128)
		f.reversed = false
		for i, got := range scene.stories(f, rate, probes) {
			all++
			if !steady[i] {
				continue
			}
			compared++
			if !got.matches(want[i], 0.02) || !slices.Equal(got.met(), want[i].met()) {
				t.Errorf("scene %d, shot %d:%v\nand %s at %g Hz:%v", seed, i, want[i], f.name, rate, got)
			}
		}
	}
	if compared < all*8/10 {
		t.Errorf("only %d of %d shots are compared", compared, all)
	}
}

// steadyStories plays the scene as it is, and says which stories stay the same if their shots
// start two millimetres off. The others graze something, so rounding may rightly change them.
func (s gridScene) steadyStories(probes []probe) (stories []story, steady []bool) {
	stories, steady = s.stories(frames()[0], 60, probes), slices.Repeat([]bool{true}, len(probes))
	for _, degrees := range []float32{0, 90, 180, 270} {
		off := slices.Clone(probes)
		for i, p := range off {
			off[i].from = p.from.Add(p.dir.Rotate(degrees).Scale(2e-3))
		}
		for i, other := range s.stories(frames()[0], 60, off) {
			steady[i] = steady[i] && other.matches(stories[i], 0.01) && slices.Equal(other.met(), stories[i].met())
		}
	}
	return stories, steady
}
