package main

import (
	"math/rand/v2"

	"github.com/salvo-sim/salvo/internal/tools/scene"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/spatial"
)

// rebuilt returns the building with each straight wall made of other shapes.
func rebuilt(seed uint64, shapes func(a, b spatial.Vec) []spatial.Shape) *level.Level {
	l := scene.Building(seed)
	var colliders []spatial.Collider
	for _, c := range l.Colliders {
		parts := []spatial.Shape{c.Shape}
		if ends := c.Shape.AppendPoints(nil); c.Shape.Form() == spatial.FormSegment && c.Mask&layers.Projectile != 0 {
			parts = shapes(ends[0], ends[1])
		}
		for _, c.Shape = range parts {
			c.ID = uint32(len(colliders) + 1)
			colliders = append(colliders, c)
		}
	}
	l.Colliders = colliders
	return l
}

// tiles lays half-metre squares of one lattice along a wall.
func tiles(a, b spatial.Vec) (squares []spatial.Shape) {
	lo, hi := spatial.Segment(a, b).Bounds()
	for x := int(2 * lo.X); x <= int(2*hi.X); x++ {
		for y := int(2 * lo.Y); y <= int(2*hi.Y); y++ {
			corner := spatial.V(float32(x), float32(y)).Scale(0.5)
			squares = append(squares, spatial.Box(corner, corner.Add(spatial.V(0.5, 0.5))))
		}
	}
	return squares
}

// timbered returns the building with walls of tiles, and all of it made of wood.
func timbered(seed uint64) *level.Level {
	l := rebuilt(seed, tiles)
	for i := range l.Colliders {
		l.Colliders[i].Material = "wood"
	}
	return l
}

// field returns the maker of an open square with a wall round it, and spawn points all over.
func field(side float32) func(seed uint64) *level.Level {
	const (
		spawns = 10_000 // one for each of the largest crowd
		verge  = 3      // the strip along the wall that has none, so that runners stay inside
	)
	return func(seed uint64) *level.Level {
		var l level.Level
		corners := [...]spatial.Vec{{}, {X: side}, {X: side, Y: side}, {Y: side}}
		for i, corner := range corners {
			wall := spatial.Segment(corner, corners[(i+1)%len(corners)])
			l.Colliders = append(l.Colliders, spatial.Collider{Shape: wall, Mask: layers.On(0) | layers.Solid, Material: "concrete"})
		}
		rng := rand.New(rand.NewPCG(seed, 0))
		along := func() float32 { return verge + (side-2*verge)*rng.Float32() }
		for range spawns {
			l.Spawns = append(l.Spawns, level.Spawn{Position: spatial.V(along(), along())})
		}
		return &l
	}
}
