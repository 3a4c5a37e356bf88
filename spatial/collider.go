package spatial

import (
	"fmt"

	"github.com/salvo-sim/salvo/layers"
)

// DefaultMaterial is the material of a collider that names none.
const DefaultMaterial = "default"

// A Collider describes something that rays and projectiles meet.
// Only Shape is required.
type Collider struct {
	Shape    Shape
	Position Vec // added to the shape's points; what Move and Teleport change

	// Mask holds at least one floor, and any layers. The zero Mask stands
	// for a solid on floor 0.
	Mask     layers.Mask
	Material string

	ID   uint32 // orders hits at the same distance; need not be unique
	User uint64 // the game's own

	// Body marks a player, a vehicle or the like. A projectile hits a body
	// once, never takes it for part of a wall, and a blast passes through it.
	Body bool
	// PartOf makes this collider another hitbox of the given one, and both a
	// body. It shares that collider's Position and Velocity, in place of its own.
	PartOf Handle
	// Velocity, in units a second, makes this a body that moves by itself.
	Velocity Vec

	// Link makes this a stair or a hole, not an obstacle: a projectile that
	// enters it flies on from that point on ToFloor. Mask must still match the
	// projectile. Of queries, only a [Ray] with Links sees a link.
	Link    bool
	ToFloor layers.Floor
}

// Validate reports why c cannot be added to a space, or nil if it can.
func (c *Collider) Validate() error {
	if err := c.Shape.Validate(); err != nil {
		return err
	}
	if err := c.Shape.validateAt(c.Position); err != nil {
		return err
	}
	if len(c.Material) > maxMaterialName {
		return fmt.Errorf("material name is longer than %d bytes", maxMaterialName)
	}
	if !c.Velocity.finite() {
		return fmt.Errorf("velocity %v is not finite", c.Velocity)
	}
	if c.Mask != 0 && c.Mask&layers.AllFloors == 0 {
		return errNoFloor
	}
	if err := c.ToFloor.Validate(); err != nil {
		return fmt.Errorf("link to %w", err)
	}
	return nil
}

// A Handle names a collider in one [Space]. Once the collider is removed the
// handle is stale for good. The zero Handle names nothing.
type Handle uint64

func newHandle(slot int32, generation uint32) Handle {
	return Handle(generation)<<32 | Handle(uint32(slot))
}

func (h Handle) slot() int32 { return int32(h) }

// String returns the handle's slot and generation.
func (h Handle) String() string { return fmt.Sprintf("collider %d.%d", uint32(h), uint32(h>>32)) }
