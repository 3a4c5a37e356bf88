package spatial

import (
	"fmt"
	"iter"

	"github.com/salvo-sim/salvo/internal/collision"
)

// MaxHitboxes is the most hitboxes in one body.
const MaxHitboxes = collision.MaxHitboxes

// ErrStale is the error for a handle whose collider has been removed, or never was.
var ErrStale = collision.ErrStale

// A Space holds up to 524,288 colliders. The zero Space is empty and ready to use.
// It must not be copied.
type Space collision.Space

func (s *Space) core() *collision.Space { return (*collision.Space)(s) }

// Len returns the number of colliders.
func (s *Space) Len() int { return s.core().Len() }

// Add adds a collider.
func (s *Space) Add(c Collider) (Handle, error) {
	collider := func(int) collision.Collider { return c.inner() }
	if _, err := s.core().Admit(1, collider); err != nil {
		return 0, fmt.Errorf("add collider: %w", err)
	}
	var added Handle
	s.core().Add(1, collider, func(_ int, h collision.Handle) { added = Handle(h) })
	return added, nil
}

// AddAll adds all of the colliders or, if one is invalid, none. It is the
// quickest way to load a level.
func (s *Space) AddAll(colliders []Collider) ([]Handle, error) {
	collider := func(i int) collision.Collider { return colliders[i].inner() }
	if i, err := s.core().Admit(len(colliders), collider); err != nil {
		return nil, fmt.Errorf("add collider %d of %d: %w", i+1, len(colliders), err)
	}
	handles := make([]Handle, len(colliders))
	s.core().Add(len(colliders), collider, func(i int, h collision.Handle) { handles[i] = Handle(h) })
	return handles, nil
}

// Remove removes a collider. Removing a body's first hitbox removes them all.
func (s *Space) Remove(h Handle) error { return s.core().Remove(collision.Handle(h)) }

// Clear removes every collider and forgets the past. Old handles stay stale.
func (s *Space) Clear() { s.core().Clear() }

// Has reports whether h names a collider in s.
func (s *Space) Has(h Handle) bool { return s.core().Now().Fixture(collision.Handle(h)) != nil }

// Collider returns a collider as it is now. For any hitbox but a body's
// first, PartOf is that first one.
func (s *Space) Collider(h Handle) (Collider, error) { return s.now().Collider(h) }

// User returns a collider's user data, or zero for a stale handle.
func (s *Space) User(h Handle) uint64 {
	if f := s.now().fixture(h); f != nil {
		return f.User
	}
	return 0
}

// All yields the handle of every collider. The loop may remove colliders.
func (s *Space) All() iter.Seq[Handle] {
	return func(yield func(Handle) bool) {
		slots := s.core().Slots()
		for slot := 0; slot < min(slots, s.core().Slots()); slot++ {
			if h := s.core().Now().InSlot(slot); h != 0 && !yield(Handle(h)) {
				return
			}
		}
	}
}

// Hitboxes yields every hitbox of the body that h is part of, starting with the
// first. A collider that is part of none yields itself, and a stale handle nothing.
// The loop may change the hitboxes, and ends if it removes the one that it is at.
func (s *Space) Hitboxes(h Handle) iter.Seq[Handle] {
	return func(yield func(Handle) bool) {
		hitbox := s.core().Now().Whole(collision.Handle(h))
		for hitbox != 0 && yield(Handle(hitbox)) {
			hitbox = s.core().Now().NextHitbox(hitbox)
		}
	}
}

// NumMaterials returns the number of materials that the space has seen. Their
// IDs are the numbers below it.
func (s *Space) NumMaterials() int { return s.core().NumMaterials() }

// MaterialName returns a material's name as it was first written. Names are
// compared without regard to letter case. An unknown ID has none.
func (s *Space) MaterialName(id MaterialID) string {
	return s.core().MaterialName(collision.MaterialID(id))
}

// CellSize returns the side of the cells of the walls' grid, which have a corner
// at the origin. It is for debug views: it changes as the space does, and no answer
// depends on it. It is zero until there has been a collider.
func (s *Space) CellSize() float32 { return s.core().CellSize() }

// AppendBinary appends an encoding of the space to dst: its colliders with
// their handles, their moves in this tick, and the history that it keeps.
func (s *Space) AppendBinary(dst []byte) ([]byte, error) { return s.core().AppendBinary(dst), nil }

// MarshalBinary returns what [Space.AppendBinary] appends.
func (s *Space) MarshalBinary() ([]byte, error) { return s.AppendBinary(nil) }

// UnmarshalBinary replaces the space with an encoded one, whose handles become
// valid again. On an error it changes nothing.
func (s *Space) UnmarshalBinary(data []byte) error { return s.core().UnmarshalBinary(data) }
