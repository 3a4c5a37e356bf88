package bridge

import (
	"errors"
	"fmt"
	"slices"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A Hitbox is the component that gives an entity with a [Pose] a body. It comes
// from [Bridge.NewHitbox], and any number of that bridge's entities may share it.
// The zero Hitbox is no body. Giving an entity another replaces its body, and so its handle.
type Hitbox struct {
	// Not the colliders themselves: arche moves components as plain bytes, so they should hold no pointers.
	number uint32
}

// maxParts bounds a bridge's hitboxes together. It is twice what a space holds at once.
const maxParts = 1 << 20

// NewHitbox returns the hitbox that is made of some colliders, whose shapes are
// relative to the entity's pose. It lasts as long as the bridge, so make one for each sort of entity.
//
// A collider's Mask gives only layers, or [layers.Solid] if it is zero. Its floor,
// Position and Angle come from the pose, and it may have no Velocity, Spin or PartOf.
func (b *Bridge) NewHitbox(parts ...spatial.Collider) (Hitbox, error) {
	if len(parts) == 0 || len(parts) > spatial.MaxHitboxes {
		return Hitbox{}, fmt.Errorf("new hitbox: it has %d parts, not 1 to %d", len(parts), spatial.MaxHitboxes)
	}
	if b.hitboxParts+len(parts) > maxParts {
		return Hitbox{}, fmt.Errorf("new hitbox: %w of %d parts of hitboxes: entities of one sort can share a hitbox", salvo.ErrFull, maxParts)
	}
	parts = slices.Clone(parts)
	for i := range parts {
		c := &parts[i]
		c.Body = true
		if c.Mask == 0 {
			c.Mask = layers.Solid
		}
		if err := validatePart(*c); err != nil {
			return Hitbox{}, fmt.Errorf("new hitbox: part %d: %w", i+1, err)
		}
	}
	b.hitboxes = append(b.hitboxes, parts)
	b.hitboxParts += len(parts)
	return Hitbox{uint32(len(b.hitboxes))}, nil
}

func validatePart(c spatial.Collider) error {
	switch {
	case c.Position != (salvo.Vec{}) || c.Angle != 0 || c.Mask&layers.AllFloors != 0:
		return errors.New("its position, angle and floor are for the entity's Pose to give")
	case c.Velocity != (salvo.Vec{}) || c.Spin != 0 || c.PartOf != 0:
		return errors.New("it moves with its entity, so it can have no Velocity, Spin or PartOf")
	}
	c.Mask |= layers.On(0)
	return c.Validate()
}
