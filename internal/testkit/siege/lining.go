package siege

import (
	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/testkit/dice"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A Lining is what lies flush with a room's walls.
type Lining string

// The linings.
const (
	Bare Lining = "bare"
	// Stairs are links between two floors, which both have the walls.
	Stairs Lining = "stairs"
	// LinksOutside lie on and behind the walls, and lead to a floor that has none.
	LinksOutside Lining = "links outside"
	// Panels are of other materials, or are sensors.
	Panels Lining = "panels"
)

// Linings returns every lining.
func Linings() []Lining { return []Lining{Bare, Stairs, LinksOutside, Panels} }

// wallUser marks the colliders that close the room.
const wallUser = 1

func liningMaterials() []salvo.Material {
	return []salvo.Material{
		{Name: "film", Cost: 0.01},
		{Name: "pane", Cost: 0.25, CostPerMetre: 5},
		{Name: "felt", Cost: 1},
		{Name: "mirror", Cost: 1, Reflect: true},
		{Name: "water", Drag: 8},
	}
}

// colliders returns the walls of a room and what lines them.
func (l Lining) colliders(d *dice.Dice, r Room) (all []spatial.Collider) {
	floors := []layers.Mask{layers.On(0)}
	if l == Stairs {
		floors = dice.Pick(d, []layers.Mask{layers.On(0, 1)}, []layers.Mask{layers.On(0), layers.On(1)})
	}
	for _, floor := range floors {
		for _, shape := range r.Walls {
			all = append(all, spatial.Collider{Shape: shape, Mask: floor | layers.Solid, User: wallUser})
		}
	}
	for _, shape := range r.Films {
		all = append(all, spatial.Collider{Shape: shape, Material: "film"})
	}
	for i := 0; l != Bare && i < len(r.Corners); i++ {
		shapes := []spatial.Shape{spatial.Segment(r.side(i)), r.Walls[i%len(r.Walls)], r.wedge(i, outwards)}
		if l != LinksOutside {
			shapes = append(shapes, r.wedge(i, inwards), spatial.Segment(d.Centre.Lerp(r.Corners[i], 0.7), r.Corners[i]))
		}
		c := spatial.Collider{Shape: dice.Pick(d, shapes...)}
		switch l {
		case Stairs:
			c.Mask = layers.On(0, 1) | layers.Solid
			c.Link, c.ToFloor = true, layers.Floor(i%2)
		case LinksOutside:
			c.Link, c.ToFloor = true, 1
		default:
			c.Material = dice.Pick(d, liningMaterials()...).Name
			c.Sensor = c.Material == "water"
		}
		all = append(all, c)
	}
	return all
}

// The heights of wedges, as shares of their sides. They are so flat that one
// outside does not reach back into the room at a corner.
const inwards, outwards = 0.04, -0.04

// wedge returns a triangle that stands on a side.
func (r Room) wedge(side int, height float32) spatial.Shape {
	a, b := r.side(side)
	return spatial.Polygon(a, b, a.Lerp(b, 0.5).Add(b.Sub(a).Rotate(90).Scale(height)))
}
