package spatial

import (
	"errors"
	"fmt"
	"slices"

	"github.com/salvo-sim/salvo/layers"
)

// Move puts a collider, with every hitbox of its body, at a new Position.
// Queries find it there at once. The projectiles of this tick meet it on its
// way there, from where the last tick or teleport left it.
func (s *Space) Move(h Handle, position Vec) error { return s.relocate("move", h, position, true) }

// Teleport is like [Space.Move], but nothing is met on the way.
func (s *Space) Teleport(h Handle, position Vec) error {
	return s.relocate("teleport", h, position, false)
}

func (s *Space) relocate(verb string, h Handle, position Vec, swept bool) error {
	r, err := s.find(h)
	if err != nil {
		return fmt.Errorf("%s %w", verb, err)
	}
	if err := s.fits(r.root, position); err != nil {
		return fmt.Errorf("%s %v: %w", verb, h, err)
	}
	s.place(r.root, position.wide(), swept)
	return nil
}

// fits reports an error if a body at position would not be in the world.
func (s *Space) fits(root int32, position Vec) error {
	for slot := root; slot != 0; slot = s.records[slot].next {
		if err := s.records[slot].shape.validateAt(position); err != nil {
			return err
		}
	}
	return nil
}

func (s *Space) place(root int32, precise vec64, swept bool) {
	position, now := precise.narrow(), s.history.stamp()
	for slot := root; slot != 0; slot = s.records[slot].next {
		r := s.edit(slot)
		if !swept {
			r.start = position
		} else if r.movedAt != now {
			r.start = r.position
		}
		r.position, r.precise, r.movedAt = position, precise, now
	}
	s.reindex(root)
}

// motion returns how far a collider moves in this tick.
func (s *Space) motion(r *record) Vec {
	if r.movedAt != s.history.stamp() {
		return Vec{}
	}
	return r.position.Sub(r.start)
}

// Reshape replaces a collider's shape, as a door that swings or a hitbox that
// turns needs. The change is not swept.
func (s *Space) Reshape(h Handle, shape Shape) error {
	r, err := s.find(h)
	if err != nil {
		return fmt.Errorf("reshape %w", err)
	}
	if err = shape.Validate(); err == nil {
		err = shape.validateAt(r.position)
	}
	if err != nil {
		return fmt.Errorf("reshape %v: %w", h, err)
	}
	s.edit(r.root)
	s.edit(h.slot()).shape = shape
	s.reindex(h.slot())
	return nil
}

var errNoFloor = errors.New("mask has no floor")

// SetMask replaces one collider's floors and layers. It needs at least one floor.
func (s *Space) SetMask(h Handle, mask layers.Mask) error {
	r, err := s.find(h)
	if err != nil {
		return fmt.Errorf("set the mask of %w", err)
	}
	if mask&layers.AllFloors == 0 {
		return fmt.Errorf("set the mask of %v: %w", h, errNoFloor)
	}
	s.edit(r.root)
	s.edit(h.slot()).mask = mask
	s.reindex(h.slot())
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
		part.mask = part.mask&layers.AllLayers | layers.On(floor)
	}
	s.reindex(r.root)
	return nil
}

// SetVelocity sets the velocity at which a body moves by itself.
// It halts at the edge of the world.
func (s *Space) SetVelocity(h Handle, velocity Vec) error {
	r, err := s.find(h)
	if err != nil {
		return fmt.Errorf("set the velocity of %w", err)
	}
	if !velocity.finite() {
		return fmt.Errorf("set the velocity of %v: %v is not finite", h, velocity)
	}
	s.setVelocity(r.root, velocity)
	s.refit(r.root) // a wall has become a body
	return nil
}

func (s *Space) setVelocity(root int32, velocity Vec) {
	r := s.edit(root)
	i, was := slices.BinarySearch(s.drifting, root)
	switch is := velocity != (Vec{}); {
	case is && !was:
		s.drifting, r.body = slices.Insert(s.drifting, i, root), true
	case was && !is:
		s.drifting = slices.Delete(s.drifting, i, i+1)
	}
	r.velocity = velocity
}

// BeginTick moves the bodies that have a velocity by a tick of the given
// seconds. A salvo.World calls it, and [Space.EndTick], on its own space.
func (s *Space) BeginTick(seconds float64) {
	for _, root := range s.drifting {
		r := &s.records[root]
		if to := r.precise.add(r.velocity.wide().scale(seconds)); s.fits(root, to.narrow()) == nil {
			s.place(root, to, true)
		}
	}
}

// EndTick completes this tick's moves: the next sweeps start from here.
func (s *Space) EndTick() {
	// Shrink the boxes of colliders that moved in the tick before and have halted.
	for _, slot := range s.history.page(1).slots {
		if s.index.entries[slot].swept && s.records[slot].movedAt != s.history.stamp() {
			s.refit(slot)
		}
	}
	s.history.turn()
}
