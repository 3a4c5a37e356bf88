package collision

import (
	"cmp"

	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/layers"
)

// A Class is a set of sorts of collider. A ray meets a collider only if it asks
// for every sort that the collider is.
type Class uint8

// The sorts. A link or a sensor is a Body too if it is part of one, and never a Wall.
const (
	Wall Class = 1 << iota
	Body
	Link
	Sensor
)

func classOf(body, link, sensor bool) (c Class) {
	if body {
		c |= Body
	}
	if link {
		c |= Link
	}
	if sensor {
		c |= Sensor
	}
	return cmp.Or(c, Wall)
}

// A Fixture is all that a ray needs to know of a collider, in one cache line.
// It starts as a kernel.Segment does.
type Fixture struct {
	primitive narrowphase.Primitive
	ID        uint32
	Mask      layers.Mask
	Handle    Handle
	User      uint64
	Top       float32 // zero if it has none
	Material  MaterialID
	Class     Class
	kind      narrowphase.Kind
}

// Solid reports whether the collider has an inside: it is not a segment.
func (f *Fixture) Solid() bool { return f.kind != narrowphase.Line }

// Below reports whether something at a height passes over the collider.
func (f *Fixture) Below(height float32) bool { return f.Top != 0 && f.Top < height }

// Seals reports whether the collider could be part of a room's boundary, so that
// rounding must never put a projectile on its other side.
func (f *Fixture) Seals() bool {
	return f.Class == Wall || f.Class == Body && f.kind != narrowphase.Round
}

// Compare orders colliders by ID, and then by slot.
func (f *Fixture) Compare(other *Fixture) int {
	if f.ID != other.ID {
		return cmp.Compare(f.ID, other.ID)
	}
	return cmp.Compare(f.Handle.slot(), other.Handle.slot())
}
