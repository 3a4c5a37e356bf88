package main

import (
	"testing"

	"github.com/salvo-sim/salvo/internal/detmath"
	"github.com/salvo-sim/salvo/internal/tools/outline"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/spatial"
)

// sideBySide returns copies of a level, in rows of four.
func sideBySide(l *level.Level, copies int) *level.Level {
	var all level.Level
	size := outline.Bounds(l.Colliders, layers.AllFloors).Grow(1).Size()
	for i := range copies {
		offset := spatial.V(size.X*float32(i%4), size.Y*float32(i/4))
		for _, c := range l.Colliders {
			c.Shape = c.Shape.Translate(offset)
			all.Colliders = append(all.Colliders, c)
		}
		for _, s := range l.Spawns {
			all.Spawns = append(all.Spawns, level.Spawn{Position: s.Position.Add(offset), Floor: s.Floor})
		}
	}
	return &all
}

// scattered returns the nth of some points within ±reach.
func scattered(n int, reach float32) spatial.Vec {
	return spatial.V(float32(2*detmath.Uniform(1, uint64(n))-1), float32(2*detmath.Uniform(2, uint64(n))-1)).Scale(reach)
}

// farApart has a few walls in each corner of a square of 60 km.
func farApart(_ *testing.B, times int) *level.Level {
	var l level.Level
	for i := range 16 * times {
		corner := spatial.V(float32(1-i&1*2), float32(1-i&2)).Scale(30_000)
		at := corner.Add(spatial.V(float32(i/16), float32(i/4%4)).Scale(6))
		l.Colliders = append(l.Colliders, spatial.Collider{Shape: spatial.Segment(at, at.Add(scattered(i, 3)))})
		l.Spawns = append(l.Spawns, level.Spawn{Position: at.Add(spatial.V(3, 3))})
	}
	return &l
}

// worldSized has walls and thin triangles that cross the whole world, on every floor.
func worldSized(_ *testing.B, times int) *level.Level {
	const edge = spatial.MaxCoordinate
	var l level.Level
	for i := range 100 * times {
		ends := scattered(i, edge-10)
		from, to := spatial.V(-edge, ends.X), spatial.V(edge, ends.Y)
		shape := spatial.Segment(from, to)
		if i%2 == 1 {
			shape = spatial.Polygon(from, to, to.Add(spatial.V(0, 10))).Rotate(spatial.Vec{}, 90)
		}
		l.Colliders = append(l.Colliders, spatial.Collider{Shape: shape, Mask: layers.AllFloors | layers.Solid})
	}
	for i := range 256 {
		l.Spawns = append(l.Spawns, level.Spawn{Position: scattered(-i, 30_000), Floor: layers.Floor(i % layers.Floors)})
	}
	return &l
}

// oneCell has a crowd of moving bodies on one spot, and is fired at from all round.
func oneCell(_ *testing.B, times int) *level.Level {
	var l level.Level
	for i := range 500 * times {
		l.Colliders = append(l.Colliders, spatial.Collider{
			Shape: spatial.Circle(spatial.Vec{}, 0.3), Position: scattered(i, 0.05).Add(spatial.V(0.4, 0.4)), Velocity: scattered(-i, 1e-3), Material: "flesh",
		})
	}
	for degrees := range 360 {
		l.Spawns = append(l.Spawns, level.Spawn{Position: spatial.V(2, 0).Rotate(float32(degrees))})
	}
	return &l
}
