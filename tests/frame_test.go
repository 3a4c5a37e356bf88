package tests

import (
	"slices"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/spatial"
)

// A frame is a way to put a scene into a world that should change nothing that happens in it.
type frame struct {
	name     string
	mirrored bool
	degrees  float32
	origin   salvo.Vec
	unit     float32 // the length of a metre
	reversed bool    // the colliders are added last first
}

func frames() []frame {
	return []frame{
		{name: "as it is", unit: 1},
		{name: "reversed", unit: 1, reversed: true},
		{name: "mirrored", unit: 1, mirrored: true},
		{name: "upright", unit: 1, degrees: 90, reversed: true},
		{name: "turned", unit: 1, degrees: 37},
		{name: "far", unit: 1, origin: salvo.V(900, -700)},
		{name: "far and turned", unit: 1, origin: salvo.V(-811.3, 777.7), degrees: 200.5, mirrored: true, reversed: true},
		{name: "in pixels", unit: 32, origin: salvo.V(4000, 3000), mirrored: true},
		{name: "in pixels and turned", unit: 24, origin: salvo.V(-9000, 12000), degrees: -71, reversed: true},
	}
}

// way returns a displacement or a velocity of the scene as the world has it.
func (f frame) way(x, y float32) salvo.Vec {
	if f.mirrored {
		y = -y
	}
	return salvo.V(x, y).Rotate(f.degrees).Scale(f.unit)
}

func (f frame) at(x, y float32) salvo.Vec { return f.origin.Add(f.way(x, y)) }

// angle returns a turn of the scene as the world has it.
func (f frame) angle(degrees float32) float32 {
	if f.mirrored {
		return -degrees
	}
	return degrees
}

// back is the inverse of at.
func (f frame) back(p salvo.Vec) salvo.Vec {
	p = p.Sub(f.origin).Rotate(-f.degrees).Scale(1 / f.unit)
	if f.mirrored {
		p.Y = -p.Y
	}
	return p
}

func (f frame) line(x0, y0, x1, y1 float32) spatial.Shape {
	return spatial.Segment(f.at(x0, y0), f.at(x1, y1))
}

func (f frame) box(x0, y0, x1, y1 float32) spatial.Shape {
	return spatial.Polygon(f.at(x0, y0), f.at(x1, y0), f.at(x1, y1), f.at(x0, y1))
}

// arsenal returns the built-in one, and some more kinds, in the frame's units and axes.
func (f frame) arsenal(more ...salvo.Kind) salvo.Arsenal {
	a := salvo.Builtin().With(salvo.Arsenal{Kinds: more})
	for i := range a.Kinds {
		k := &a.Kinds[i]
		for _, length := range []*float32{&k.Speed, &k.Range, &k.Radius, &k.RestSpeed, &k.FalloffStart, &k.FalloffEnd, &k.BlastRadius} {
			*length *= f.unit
		}
		k.Acceleration = f.way(k.Acceleration.X, k.Acceleration.Y)
	}
	for i := range a.Materials {
		a.Materials[i].CostPerMetre /= f.unit
	}
	return a
}

// A stage is a world that is given its scene in metres, through a frame.
type stage struct {
	*salvo.World
	frame
}

func (f frame) stage(c salvo.Config, kinds ...salvo.Kind) stage {
	c.Arsenal, c.Workers = f.arsenal(kinds...), 1
	return stage{must(salvo.New(c)), f}
}

// eachStage runs a test in every frame, with every kernel and at three tick rates.
func eachStage(t *testing.T, test func(*testing.T, stage), kinds ...salvo.Kind) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		for _, f := range frames() {
			t.Run(f.name, func(t *testing.T) {
				s := f.stage(c, kinds...)
				defer s.Close()
				test(t, s)
			})
		}
	})
}

// put adds colliders in the frame's order, and returns their handles in the order given.
func (s stage) put(colliders ...spatial.Collider) []spatial.Handle {
	handles, order := make([]spatial.Handle, len(colliders)), slices.All(colliders)
	if s.reversed {
		order = slices.Backward(colliders)
	}
	for i, c := range order {
		handles[i] = add(s.World, c)
	}
	return handles
}

// clear removes colliders.
func (s stage) clear(handles []spatial.Handle) {
	for _, h := range handles {
		check(s.Space().Remove(h))
	}
}

func (s stage) player(x, y float32) spatial.Collider {
	return spatial.Collider{Shape: spatial.Circle(salvo.Vec{}, 0.3*s.unit), Position: s.at(x, y), Body: true, Material: "flesh"}
}

func (s stage) shot(kind string, x, y, dx, dy float32) salvo.Shot {
	return salvo.Shot{Kind: kind, From: s.at(x, y), Dir: s.way(dx, dy)}
}

// play fires a shot, and steps until every projectile has ended.
func (s stage) play(shot salvo.Shot) []timed {
	must(s.Fire(shot))
	return finish(s.World)
}

// isAt reports whether a point of the world is at one of the scene, to the promised millimetre.
func (s stage) isAt(p salvo.Vec, x, y float32) bool {
	return s.back(p).Sub(salvo.V(x, y)).Len() <= 1e-3
}
