package spatial

import (
	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/layers"
)

// Move puts a collider, with every hitbox of its body, at a new Position.
// Queries find it there at once. The projectiles of this tick meet it on its
// way there, from where the last tick or teleport left it.
func (s *Space) Move(h Handle, position Vec) error {
	return s.core().Move(collision.Handle(h), geom.Vec(position))
}

// MoveAll moves each collider to the position with the same index, as
// [Space.Move] would. Unlike a loop over that, it moves none if one cannot be moved.
func (s *Space) MoveAll(handles []Handle, positions []Vec) error {
	return s.core().MoveAll(collision.Handles(handles), geom.Vecs(positions))
}

// Turn puts a collider, with every hitbox of its body, at a new Angle. Like a
// move, that is swept: the shorter way round from where the tick began.
func (s *Space) Turn(h Handle, degrees float32) error {
	return s.core().Turn(collision.Handle(h), degrees)
}

// Teleport is like [Space.Move], but nothing is met on the way. Nor is anything
// met by the collider's earlier moves and turns in this tick.
func (s *Space) Teleport(h Handle, position Vec) error {
	return s.core().Teleport(collision.Handle(h), geom.Vec(position))
}

// Reshape replaces a collider's shape. The change is not swept, so a door that
// swings should use [Space.Turn].
func (s *Space) Reshape(h Handle, shape Shape) error {
	return s.core().Reshape(collision.Handle(h), shape.shape)
}

// SetMask replaces one collider's floors and layers. It needs at least one floor.
// To change a body's team, set the mask of each of its [Space.Hitboxes].
func (s *Space) SetMask(h Handle, mask layers.Mask) error {
	return s.core().SetMask(collision.Handle(h), mask)
}

// SetFloor puts a collider, with every hitbox of its body, on just that floor.
func (s *Space) SetFloor(h Handle, floor layers.Floor) error {
	return s.core().SetFloor(collision.Handle(h), floor)
}

// SetTop replaces one collider's Top. To crouch, set that of each of a body's [Space.Hitboxes].
func (s *Space) SetTop(h Handle, top float32) error { return s.core().SetTop(collision.Handle(h), top) }

// SetVelocity sets the velocity at which a body moves by itself.
// It halts at the edge of the world.
func (s *Space) SetVelocity(h Handle, velocity Vec) error {
	return s.core().SetVelocity(collision.Handle(h), geom.Vec(velocity))
}

// SetSpin sets the degrees a second at which a collider, with its body, turns by itself.
func (s *Space) SetSpin(h Handle, spin float32) error {
	return s.core().SetSpin(collision.Handle(h), spin)
}

// BeginTick moves the colliders that have a velocity or a spin by a tick of the
// given seconds. A salvo.World calls it, and [Space.EndTick], on its own space.
func (s *Space) BeginTick(seconds float64) { s.core().BeginTick(seconds) }

// EndTick completes this tick's moves: the next sweeps start from here.
func (s *Space) EndTick() { s.core().EndTick() }
