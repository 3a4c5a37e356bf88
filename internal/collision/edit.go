package collision

import (
	"fmt"

	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/layers"
)

// Reshape replaces a collider's shape.
func (s *Space) Reshape(h Handle, shape narrowphase.Shape) error {
	r, err := s.find(h)
	if err != nil {
		return fmt.Errorf("reshape %w", err)
	}
	if err = shape.Validate(); err == nil {
		err = validatePose(&shape, s.places[r.root].End)
	}
	if err != nil {
		return fmt.Errorf("reshape %v: %w", h, err)
	}
	s.edit(r.root)
	s.edit(h.slot()).setShape(shape)
	s.reindex(r.root)
	return nil
}

// SetMask replaces one collider's floors and layers.
func (s *Space) SetMask(h Handle, mask layers.Mask) error {
	r, err := s.find(h)
	if err != nil {
		return fmt.Errorf("set the mask of %w", err)
	}
	if mask&layers.AllFloors == 0 {
		return fmt.Errorf("set the mask of %v: %w", h, errNoFloor)
	}
	s.edit(r.root)
	s.edit(h.slot()).Mask = mask
	s.reindex(r.root)
	return nil
}

// SetFloor puts a collider, with every hitbox of its body, on just that floor.
func (s *Space) SetFloor(h Handle, floor layers.Floor) error {
	r, err := s.find(h)
	if err != nil {
		return fmt.Errorf("set the floor of %w", err)
	}
	if err := floor.Validate(); err != nil {
		return fmt.Errorf("set the floor of %v: %w", h, err)
	}
	for slot := r.root; slot != 0; slot = s.records[slot].next {
		part := s.edit(slot)
		part.Mask = part.Mask&layers.AllLayers | layers.On(floor)
	}
	s.reindex(r.root)
	return nil
}

// SetTop replaces one collider's top.
func (s *Space) SetTop(h Handle, top float32) error {
	r, err := s.find(h)
	if err != nil {
		return fmt.Errorf("set the top of %w", err)
	}
	if err := validateTop(top); err != nil {
		return fmt.Errorf("set the top of %v: %w", h, err)
	}
	if r.Top != top {
		s.edit(r.root)
		s.edit(h.slot()).Top = top
		s.placed[h.slot()].Top = top
	}
	return nil
}
