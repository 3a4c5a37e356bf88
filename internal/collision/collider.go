package collision

import (
	"errors"
	"fmt"
	"math"
	"unsafe"

	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/layers"
)

// A Handle is a slot's generation and its number. It converts to and from spatial.Handle.
type Handle uint64

func newHandle(slot int32, generation uint32) Handle {
	return Handle(generation)<<32 | Handle(uint32(slot))
}

func (h Handle) slot() int32        { return int32(h) }
func (h Handle) generation() uint32 { return uint32(h >> 32) }

// String returns the handle's slot and generation.
func (h Handle) String() string { return fmt.Sprintf("collider %d.%d", uint32(h), h.generation()) }

// Handles views a slice of spatial.Handle as one of Handle.
func Handles[H ~uint64](handles []H) []Handle {
	return unsafe.Slice((*Handle)(unsafe.Pointer(unsafe.SliceData(handles))), len(handles))
}

// A Collider has the fields of a spatial.Collider.
type Collider struct {
	Shape    narrowphase.Shape
	Pose     narrowphase.Pose
	Mask     layers.Mask
	Material string
	ID       uint32
	User     uint64
	PartOf   Handle
	Velocity geom.Vec
	Spin     float32
	Top      float32
	ToFloor  layers.Floor

	Body, Link, Sensor bool
}

// maxSpin is in degrees a second: a hundred turns, which is more than any rotor in a game.
const maxSpin = 36_000

var errNoFloor = errors.New("mask has no floor")

// Validate reports why c cannot be added to a space, or nil if it can.
func (c *Collider) Validate() error {
	if err := c.Shape.Validate(); err != nil {
		return err
	}
	if err := validatePose(&c.Shape, c.Pose); err != nil {
		return err
	}
	switch {
	case len(c.Material) > maxMaterialName:
		return fmt.Errorf("material name is longer than %d bytes", maxMaterialName)
	case !c.Velocity.Finite():
		return fmt.Errorf("velocity %v is not finite", c.Velocity)
	case c.Mask != 0 && c.Mask&layers.AllFloors == 0:
		return errNoFloor
	case c.Link && c.Sensor:
		return errors.New("a link cannot be a sensor too")
	}
	if err := c.ToFloor.Validate(); err != nil {
		return fmt.Errorf("link to %w", err)
	}
	return errors.Join(validateSpin(c.Spin), validateTop(c.Top))
}

func validatePose(shape *narrowphase.Shape, pose narrowphase.Pose) error {
	if err := pose.Position.Validate(); err != nil {
		return fmt.Errorf("position %w", err)
	}
	if !finite(pose.Angle) {
		return fmt.Errorf("angle %g is not finite", pose.Angle)
	}
	placed := shape.At(pose)
	if err := placed.Bounds().Validate(); err != nil {
		return fmt.Errorf("at position %v, extent %w", pose.Position, err)
	}
	return nil
}

func validateSpin(spin float32) error {
	if !(spin >= -maxSpin && spin <= maxSpin) {
		return fmt.Errorf("spin %g is not within ±%d degrees a second", spin, maxSpin)
	}
	return nil
}

func validateTop(top float32) error {
	if !finite(top) || top < 0 {
		return fmt.Errorf("top %g must be finite and not negative", top)
	}
	return nil
}

func finite(x float32) bool { return x >= -math.MaxFloat32 && x <= math.MaxFloat32 }
