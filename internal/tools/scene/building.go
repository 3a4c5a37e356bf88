package scene

import (
	"math/rand/v2"

	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/spatial"
)

// A Plan is the size of a generated building, in metres. It needs from 1 to
// 32 floors, and at least 40 metres each way.
type Plan struct{ Floors, Width, Depth int }

// Building returns the level that the commands use when they are given none.
func Building(seed uint64) *level.Level {
	return buildingPlan().Build(seed)
}

func buildingPlan() Plan { return Plan{Floors: 6, Width: 120, Depth: 80} }

// Build returns a building whose floors each have a corridor, with stairs at
// both ends, between two wings of furnished rooms.
func (p Plan) Build(seed uint64) *level.Level {
	return p.build(&builder{rng: rand.New(rand.NewPCG(seed, 0))})
}

func (p Plan) build(b *builder) *level.Level {
	whole := area{-p.Width / 2 * metre, -p.Depth / 2 * metre, p.Width / 2 * metre, p.Depth / 2 * metre}
	for floor := range layers.Floor(p.Floors) {
		b.floor = floor
		b.fence(whole, layers.Solid, "concrete")
		b.corridor(area{whole.x0, -corridorWidth / 2, whole.x1, corridorWidth / 2}, floor+1 < layers.Floor(p.Floors))
		b.divide(area{whole.x0, whole.y0, whole.x1, -corridorWidth / 2})
		b.divide(area{whole.x0, corridorWidth / 2, whole.x1, whole.y1})
	}
	return &b.level
}

// The building is laid out in whole quarters of a metre, so that it is the
// same on every machine and its walls meet exactly.
const (
	metre         = 4
	corridorWidth = 6 * metre
	doorWidth     = 5
	bay           = 8 * metre // a wall has a door in each
	smallestRoom  = 5 * metre
	largestRoom   = 20 * metre
)

type area struct{ x0, y0, x1, y1 int }

func at(x, y int) spatial.Vec { return spatial.V(float32(x), float32(y)).Scale(1.0 / metre) }

type builder struct {
	level    level.Level
	rng      *rand.Rand
	floor    layers.Floor
	skirmish bool
}

func (b *builder) between(lo, hi int) int { return lo + b.rng.IntN(hi-lo+1) }

func (b *builder) add(c spatial.Collider) {
	c.ID = uint32(len(b.level.Colliders) + 1)
	c.Mask |= layers.On(b.floor)
	b.level.Colliders = append(b.level.Colliders, c)
}

func (b *builder) solid(shape spatial.Shape, material string) {
	b.add(spatial.Collider{Shape: shape, Mask: layers.Solid, Material: material})
}

func (b *builder) spawn(x, y int) {
	b.level.Spawns = append(b.level.Spawns, level.Spawn{Position: at(x, y), Floor: b.floor})
}

func (b *builder) fence(a area, stops layers.Mask, material string) {
	corners := [...]spatial.Vec{at(a.x0, a.y0), at(a.x1, a.y0), at(a.x1, a.y1), at(a.x0, a.y1)}
	for i, corner := range corners {
		b.add(spatial.Collider{Shape: spatial.Segment(corner, corners[(i+1)%len(corners)]), Mask: stops, Material: material})
	}
}

func (b *builder) corridor(a area, stairsUp bool) {
	b.wall(a.x1-a.x0, "concrete", func(along int) spatial.Vec { return at(a.x0+along, a.y0) })
	b.wall(a.x1-a.x0, "concrete", func(along int) spatial.Vec { return at(a.x0+along, a.y1) })
	for _, x := range []int{a.x0 + 3*metre, a.x1 - 3*metre} {
		if stairsUp {
			b.stairs(x, b.floor+1)
		}
		if b.floor > 0 {
			b.stairs(x, b.floor-1)
		}
	}
	b.fence(area{-4 * metre, -metre, 4 * metre, metre}, layers.Movement, "metal") // the railing of a light well
	for x := a.x0 + bay; x < a.x1-bay/2; x += bay {
		b.spawn(x, 2*metre*(2*b.rng.IntN(2)-1))
	}
}

// stairs adds a line across the flight to another floor. That floor has the same
// line, so what turns back comes back. Flights take the corridor's sides in turn.
func (b *builder) stairs(x int, to layers.Floor) {
	side := 1 - 2*int(min(b.floor, to)%2)
	b.add(spatial.Collider{Shape: spatial.Segment(at(x, side), at(x, side*2*metre)), Mask: layers.Solid, Link: true, ToFloor: to})
}

// divide splits an area across its longer side until the parts are rooms.
func (b *builder) divide(a area) {
	width, depth := a.x1-a.x0, a.y1-a.y0
	if max(width, depth) < b.between(2*smallestRoom, largestRoom) {
		b.furnish(a)
		return
	}
	materials := [...]string{"concrete", "concrete", "concrete", "wood", "wood", "glass"}
	material, first, second := materials[b.rng.IntN(len(materials))], a, a
	if width > depth {
		x := b.between(a.x0+smallestRoom, a.x1-smallestRoom)
		b.wall(depth, material, func(along int) spatial.Vec { return at(x, a.y0+along) })
		first.x1, second.x0 = x, x
	} else {
		y := b.between(a.y0+smallestRoom, a.y1-smallestRoom)
		b.wall(width, material, func(along int) spatial.Vec { return at(a.x0+along, y) })
		first.y1, second.y0 = y, y
	}
	b.divide(first)
	b.divide(second)
}

// wall builds a straight wall with doorways, of which one in three is shut.
func (b *builder) wall(length int, material string, point func(along int) spatial.Vec) {
	bays := max(length/bay, 1)
	for i := range bays {
		start, end := length*i/bays, length*(i+1)/bays
		door := b.between(start+2, end-2-doorWidth)
		b.solid(spatial.Segment(point(start), point(door)), material)
		if b.rng.IntN(3) == 0 {
			b.door(point(door), point(door+doorWidth))
		}
		b.solid(spatial.Segment(point(door+doorWidth), point(end)), material)
	}
}

// furnish puts a spawn point in each corner of a room, and something in its middle.
func (b *builder) furnish(a area) {
	for _, x := range []int{a.x0 + metre, a.x1 - metre} {
		b.spawn(x, a.y0+metre)
		b.spawn(x, a.y1-metre)
	}
	if b.skirmish {
		b.fortify(a)
	}
	x, y := b.between(a.x0+10, a.x1-10), b.between(a.y0+10, a.y1-10)
	centre, turn := at(x, y), float32(b.rng.IntN(180))
	switch b.rng.IntN(6) {
	case 0: // a pillar
		b.solid(spatial.Circle(centre, 0.5), "concrete")
	case 1: // a crate
		b.solid(spatial.Box(at(x-3, y-2), at(x+3, y+2)).Rotate(centre, turn), "wood")
	case 2: // a tank
		b.solid(spatial.Capsule(at(x-3, y), at(x+3, y), 0.4).Rotate(centre, turn), "metal")
	case 3: // a corner desk
		b.solid(spatial.Polygon(at(x-4, y-4), at(x+4, y-4), at(x+4, y-1), at(x-1, y-1), at(x-1, y+4), at(x-4, y+4)), "wood")
	case 4:
		b.fence(area{x - metre, y - metre, x + metre, y + metre}, layers.Movement, "metal")
	}
}
