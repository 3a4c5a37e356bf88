package spatial

import (
	"errors"
	"fmt"
	"iter"
	"math"

	"github.com/salvo-sim/salvo/layers"
)

// MaxHitboxes is the most hitboxes in one body.
const MaxHitboxes = 256

// maxColliders can be reached in 2 GB of address space.
const maxColliders = 1 << 19

// ErrStale is the error for a handle whose collider has been removed, or never was.
var ErrStale = errors.New("stale handle")

// A Space holds up to 524,288 colliders. The zero Space is empty and ready to use.
// It must not be copied.
type Space struct {
	records   []record // by slot; slot 0 is never used
	free      []int32
	live      int
	drifting  []int32 // the slots that have a velocity, in order, as decoding finds them
	materials materialNames
	history   history
	index     index
}

// A record is everything that is true of one slot.
type record struct {
	shape    Shape
	position Vec
	start    Vec    // where the move of tick movedAt began
	movedAt  uint64 // as history.stamp gives it; 0 if never
	velocity Vec
	precise  vec64 // position, without the rounding that drifting would add up

	mask       layers.Mask
	user       uint64
	id         uint32
	generation uint32
	root, next int32 // the body's first hitbox, and the one after this
	material   MaterialID
	toFloor    layers.Floor
	live       bool
	body, link bool
}

// Len returns the number of colliders.
func (s *Space) Len() int { return s.live }

// Add adds a collider.
func (s *Space) Add(c Collider) (Handle, error) {
	one := [...]Collider{c}
	if _, err := s.admit(one[:]); err != nil {
		return 0, fmt.Errorf("add collider: %w", err)
	}
	slot := s.insert(&c)
	s.reindex(slot)
	return s.handle(slot), nil
}

// AddAll adds all of the colliders or, if one is invalid, none. It is the
// quickest way to load a level.
func (s *Space) AddAll(colliders []Collider) ([]Handle, error) {
	if i, err := s.admit(colliders); err != nil {
		return nil, fmt.Errorf("add collider %d of %d: %w", i+1, len(colliders), err)
	}
	slots := len(s.records) // take the memory at once
	s.resize(slots + len(colliders) + 1)
	s.resize(slots)
	handles := make([]Handle, len(colliders))
	for i := range colliders {
		handles[i] = s.handle(s.insert(&colliders[i]))
	}
	if s.index.outgrown(s.live) {
		s.rebuild()
		return handles, nil
	}
	for _, h := range handles {
		s.reindex(h.slot())
	}
	return handles, nil
}

// admit returns the first collider that cannot be added, and why.
func (s *Space) admit(colliders []Collider) (int, error) {
	if s.live+len(colliders) > maxColliders {
		return maxColliders - s.live, fmt.Errorf("a space holds at most %d colliders", maxColliders)
	}
	joined := map[int32]int{}
	for i := range colliders {
		c := colliders[i]
		if c.PartOf != 0 {
			whole, err := s.find(c.PartOf)
			if err != nil {
				return i, fmt.Errorf("part of %w", err)
			}
			c.Position = whole.position
			if joined[whole.root]++; s.hitboxes(whole.root)+joined[whole.root] > MaxHitboxes {
				return i, fmt.Errorf("a body has at most %d hitboxes", MaxHitboxes)
			}
		}
		if err := c.Validate(); err != nil {
			return i, err
		}
	}
	return 0, s.materials.admit(colliders)
}

// hitboxes counts a body's hitboxes from slot on, up to one more than may be.
func (s *Space) hitboxes(slot int32) (n int) {
	for ; slot != 0 && n <= MaxHitboxes; slot = s.records[slot].next {
		n++
	}
	return n
}

func (s *Space) insert(c *Collider) int32 {
	slot := s.claim()
	r := s.edit(slot)
	*r = record{
		shape: c.Shape, position: c.Position, precise: c.Position.wide(),
		mask: c.Mask, user: c.User, id: c.ID, material: s.materials.intern(c.Material),
		generation: r.generation + 1, root: slot, live: true,
		body: c.Body, link: c.Link, toFloor: c.ToFloor,
	}
	if r.mask == 0 {
		r.mask = layers.On(0) | layers.Solid
	}
	if c.PartOf == 0 {
		s.setVelocity(slot, c.Velocity)
	} else {
		r.root = s.records[c.PartOf.slot()].root
		root := s.edit(r.root)
		r.position, r.precise, r.start, r.movedAt = root.position, root.precise, root.start, root.movedAt
		r.next, root.next = root.next, slot
		r.body, root.body = true, true
	}
	s.live++
	return slot
}

func (s *Space) claim() int32 {
	if n := len(s.free); n > 0 {
		slot := s.free[n-1]
		s.free = s.free[:n-1]
		return slot
	}
	s.resize(max(len(s.records), 1) + 1)
	return int32(len(s.records) - 1)
}

// resize sets the number of slots. New ones are zero.
func (s *Space) resize(slots int) {
	s.records = resize(s.records, slots)
	s.history.editedAt = resize(s.history.editedAt, slots)
	s.index.entries = resize(s.index.entries, slots)
	s.index.tags = resize(s.index.tags, slots)
	s.index.hasUser = resize(s.index.hasUser, slots)
	s.index.digests = resize(s.index.digests, slots)
}

func resize[T any](s []T, n int) []T {
	if n <= len(s) {
		return s[:n]
	}
	return append(s, make([]T, n-len(s))...)
}

// Remove removes a collider. Removing a body's first hitbox removes them all.
func (s *Space) Remove(h Handle) error {
	r, err := s.find(h)
	if err != nil {
		return fmt.Errorf("remove %w", err)
	}
	slot, root := h.slot(), r.root
	if slot == root {
		s.setVelocity(slot, Vec{})
		for slot != 0 {
			slot = s.release(slot)
		}
		return nil
	}
	before := root
	for s.records[before].next != slot {
		before = s.records[before].next
	}
	s.edit(root)
	s.edit(before).next = r.next
	s.release(slot)
	s.reindex(root)
	return nil
}

// release empties a slot and returns the next hitbox of its body.
func (s *Space) release(slot int32) (next int32) {
	r := s.edit(slot)
	next, *r = r.next, record{generation: r.generation}
	if r.generation < math.MaxUint32 { // else retire it, or old handles would come back
		s.free = append(s.free, slot)
	}
	s.live--
	s.refit(slot)
	return next
}

// Clear removes every collider and forgets the past. Old handles stay stale.
func (s *Space) Clear() {
	for slot := len(s.records) - 1; slot > 0; slot-- {
		if s.records[slot].live {
			s.release(int32(slot))
		}
	}
	s.drifting = s.drifting[:0]
	s.history.forget()
	s.rebuild()
}

// Has reports whether h names a collider in s.
func (s *Space) Has(h Handle) bool {
	slot := uint32(h)
	return uint(slot) < uint(len(s.records)) && s.records[slot].live && s.handle(int32(slot)) == h
}

// Collider returns a collider as it is now. For any hitbox but a body's
// first, PartOf is that first one.
func (s *Space) Collider(h Handle) (Collider, error) {
	r, err := s.find(h)
	if err != nil {
		return Collider{}, err
	}
	c := Collider{
		Shape: r.shape, Position: r.position, Mask: r.mask, Material: s.MaterialName(r.material),
		ID: r.id, User: r.user, Body: r.body, Velocity: s.records[r.root].velocity,
		Link: r.link, ToFloor: r.toFloor,
	}
	if r.root != h.slot() {
		c.PartOf = s.handle(r.root)
	}
	return c, nil
}

// User returns a collider's user data, or zero for a stale handle.
func (s *Space) User(h Handle) uint64 {
	if slot := uint(uint32(h)); slot < uint(len(s.index.hasUser)) && !s.index.hasUser[slot] {
		return 0 // most walls have none, and these bytes stay in cache where the tags do not
	}
	return s.index.tag(h).user
}

// All yields the handle of every collider. The loop may remove colliders.
func (s *Space) All() iter.Seq[Handle] {
	return func(yield func(Handle) bool) {
		for slot := range s.records {
			if s.records[slot].live && !yield(s.handle(int32(slot))) {
				return
			}
		}
	}
}

func (s *Space) handle(slot int32) Handle { return newHandle(slot, s.records[slot].generation) }

func (s *Space) find(h Handle) (*record, error) {
	if !s.Has(h) {
		return nil, fmt.Errorf("%v: %w", h, ErrStale)
	}
	return &s.records[h.slot()], nil
}
