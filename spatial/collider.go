package spatial

import (
	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/layers"
)

// DefaultMaterial is the material of a collider that names none.
const DefaultMaterial = collision.DefaultMaterial

// A Collider describes something that rays and projectiles meet.
// Only Shape is required.
type Collider struct {
	// The Shape is turned by Angle degrees about its own origin, from +x towards
	// +y, and then Position is added to its points. So a door's hinge is its origin.
	Shape    Shape
	Position Vec     // what Move and Teleport change
	Angle    float32 // what Turn changes

	// Top is how high it stands above its floor. Whatever is higher passes over
	// it. Zero means infinitely tall.
	Top float32

	// Mask holds at least one floor, and any layers. The zero Mask stands
	// for a solid on floor 0.
	Mask     layers.Mask
	Material string

	ID   uint32 // orders hits at the same distance; need not be unique
	User uint64 // the game's own

	// Body marks a player, a vehicle or the like. A projectile hits a body
	// once, never takes it for part of a wall, and a blast passes through it.
	Body bool
	// PartOf makes this collider another hitbox of the given one, and both a body.
	// It shares that collider's Position, Angle, Velocity and Spin, in place of its own,
	// and nothing else: give it its own Mask, User, Material and Top.
	PartOf Handle
	// Velocity, in units a second, makes this a body that moves by itself.
	Velocity Vec
	// Spin, in degrees a second and at most 36,000, makes it turn by itself.
	Spin float32

	// Sensor makes this water, smoke or a graze box, not an obstacle: a projectile
	// reports that it has entered and left. Of queries, only a [Ray] with Sensors sees one.
	Sensor bool

	// Link makes this a stair or a hole, not an obstacle: a projectile that
	// enters it flies on from that point on ToFloor. Mask must still match the
	// projectile. Of queries, only a [Ray] with Links sees a link.
	Link    bool
	ToFloor layers.Floor
}

// Validate reports why c cannot be added to a space, or nil if it can.
func (c *Collider) Validate() error {
	inner := c.inner()
	return inner.Validate()
}

func (c *Collider) inner() collision.Collider {
	return collision.Collider{
		Shape: c.Shape.shape, Pose: narrowphase.Pose{Position: geom.Vec(c.Position), Angle: c.Angle}, Top: c.Top,
		Mask: c.Mask, Material: c.Material, ID: c.ID, User: c.User,
		Body: c.Body, PartOf: collision.Handle(c.PartOf), Velocity: geom.Vec(c.Velocity), Spin: c.Spin,
		Sensor: c.Sensor, Link: c.Link, ToFloor: c.ToFloor,
	}
}

func colliderOf(c *collision.Collider) Collider {
	return Collider{
		Shape: Shape{c.Shape}, Position: Vec(c.Pose.Position), Angle: c.Pose.Angle, Top: c.Top,
		Mask: c.Mask, Material: c.Material, ID: c.ID, User: c.User,
		Body: c.Body, PartOf: Handle(c.PartOf), Velocity: Vec(c.Velocity), Spin: c.Spin,
		Sensor: c.Sensor, Link: c.Link, ToFloor: c.ToFloor,
	}
}

// A Handle names a collider in one [Space]. Once the collider is removed the
// handle is stale for good. The zero Handle names nothing.
type Handle uint64

// String returns the handle's slot and generation.
func (h Handle) String() string { return collision.Handle(h).String() }

// A MaterialID stands for a material's name within one [Space].
// Zero is [DefaultMaterial].
type MaterialID uint16
