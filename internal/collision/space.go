package collision

import (
	"errors"
	"fmt"
	"math"

	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/layers"
)

// MaxHitboxes is the most hitboxes in one body.
const MaxHitboxes = 256

// maxColliders can be reached in 2 GB of address space.
const maxColliders = 1 << 19

var (
	// ErrStale is the error for a handle whose collider has been removed, or never was.
	ErrStale = errors.New("stale handle")

	errBeingRead = errors.New("the space cannot be edited just now: its past or a flight is being read")
)

// A Space holds colliders. The zero Space is empty and ready to use.
type Space struct {
	// By slot; slot 0 is never used. Records are what colliders are, and places
	// where they are, so that a move touches little memory.
	records []record
	places  []place
	placed  []Fixture // the shape cache: each still wall's fixture, with its shape in place; any other has no Class

	free      []int32
	live      int
	driven    []int32 // the slots that have a velocity or a spin, in order
	materials materialNames
	history   history
	proxies   proxies
	journal   journal

	readers int // while above zero, edits are refused
	ago     int // how many ticks back Now looks
}

// A record is what a collider is, apart from where.
type record struct {
	Fixture          // with the shape about its own origin
	root, next int32 // the body's first hitbox, and the one after this
	live       bool
	toFloor    layers.Floor
	shape      narrowphase.Shape
	drive
	_ [8]byte // so that each fixture is in one cache line
}

// A drive is how a body moves by itself.
type drive struct {
	velocity geom.Vec
	spin     float32
	// The pose, without the rounding that each tick would add. It is stale
	// once the game has moved the body, and then no longer rounds to the pose.
	position geom.Vec64
	angle    float64
}

func (r *record) setShape(shape narrowphase.Shape) {
	r.shape = shape
	local := r.shape.At(narrowphase.Pose{})
	r.primitive, r.kind = local.Primitive()
}

func (r *record) makeBody() { r.Class = r.Class&^Wall | Body }

// Len returns the number of colliders.
func (s *Space) Len() int { return s.live }

// Slots returns a number above that of every collider's slot.
func (s *Space) Slots() int { return len(s.records) }

// BeginRead makes the space refuse edits until [Space.EndRead].
func (s *Space) BeginRead() { s.readers++ }

// EndRead undoes one [Space.BeginRead].
func (s *Space) EndRead() { s.readers-- }

// Admit returns the first of n colliders that cannot be added, and why.
func (s *Space) Admit(n int, collider func(int) Collider) (int, error) {
	if s.readers > 0 {
		return 0, errBeingRead
	}
	if s.live+n > maxColliders {
		return maxColliders - s.live, fmt.Errorf("a space holds at most %d colliders", maxColliders)
	}
	joined := map[int32]int{}
	for i := range n {
		c := collider(i)
		if c.PartOf != 0 {
			whole, err := s.find(c.PartOf)
			if err != nil {
				return i, fmt.Errorf("part of %w", err)
			}
			c.Pose = s.places[whole.root].End
			joined[whole.root]++
			if s.hitboxes(whole.root)+joined[whole.root] > MaxHitboxes {
				return i, fmt.Errorf("a body has at most %d hitboxes", MaxHitboxes)
			}
		}
		if err := c.Validate(); err != nil {
			return i, err
		}
	}
	return 0, s.materials.admit(n, collider)
}

// hitboxes counts a body's hitboxes from slot on, up to one more than may be.
func (s *Space) hitboxes(slot int32) (n int) {
	for ; slot != 0 && n <= MaxHitboxes; slot = s.records[slot].next {
		n++
	}
	return n
}

// Add adds n colliders that [Space.Admit] has passed, and gives added their handles.
func (s *Space) Add(n int, collider func(int) Collider, added func(int, Handle)) {
	if slots := len(s.records); n > 1 { // take the memory at once
		s.resize(slots + n + 1)
		s.resize(slots)
		s.proxies.index[stillWalls].Reserve(n)
	}
	for i := range n {
		c := collider(i)
		r := s.insert(&c)
		s.refit(r.root)
		added(i, r.Handle)
	}
	s.proxies.commit()
}

func (s *Space) insert(c *Collider) *record {
	slot := s.claim()
	r, p := s.edit(slot), &s.places[slot]
	*r = record{root: slot, live: true, toFloor: c.ToFloor, Fixture: Fixture{
		Handle: newHandle(slot, r.Handle.generation()+1),
		ID:     c.ID, User: c.User, Mask: c.Mask, Top: c.Top,
		Material: s.materials.intern(c.Material),
		Class:    classOf(c.Body, c.Link, c.Sensor),
	}}
	r.setShape(c.Shape)
	if r.Mask == 0 {
		r.Mask = layers.On(0) | layers.Solid
	}
	if c.PartOf == 0 {
		p.Motion = narrowphase.Motion{Start: c.Pose, End: c.Pose}
		s.setDrive(slot, c.Velocity, c.Spin)
	} else {
		r.root = s.records[c.PartOf.slot()].root
		root := s.edit(r.root)
		r.next, root.next = root.next, slot
		r.makeBody()
		root.makeBody()
	}
	p.generation, p.root = r.Handle.generation(), r.root
	s.live++
	return r
}

func (s *Space) claim() int32 {
	if n := len(s.free); n > 0 {
		s.saveFree()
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
	s.places = resize(s.places, slots)
	s.placed = resize(s.placed, slots)
	s.proxies.index[stillWalls].Shapes = s.segments()
	s.proxies.bySlot = resize(s.proxies.bySlot, slots)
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
		s.setDrive(slot, geom.Vec{}, 0)
		for slot != 0 {
			slot = s.release(slot)
		}
		s.proxies.commit()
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
	r, p := s.edit(slot), &s.places[slot]
	next = r.next
	*r = record{Fixture: Fixture{Handle: r.Handle}}
	*p = place{track: track{editedAt: p.editedAt, edit: p.edit}}
	if r.Handle.generation() < math.MaxUint32 { // else retire it, or old handles would come back
		s.free = append(s.free, slot)
	}
	s.live--
	s.refit(slot)
	return next
}

// Clear removes every collider and forgets the past. Old handles stay stale.
func (s *Space) Clear() {
	if s.readers > 0 {
		return
	}
	keep := s.history.keep
	s.history.keep = 0 // nothing of this is to be remembered
	for slot := len(s.records) - 1; slot > 0; slot-- {
		if s.records[slot].live {
			s.release(int32(slot))
		}
	}
	s.driven = s.driven[:0]
	s.history.keep = keep
	s.forget()
}

// find returns the record of a collider that is to be edited.
func (s *Space) find(h Handle) (*record, error) {
	if s.readers > 0 {
		return nil, fmt.Errorf("%v: %w", h, errBeingRead)
	}
	if slot := uint(uint32(h)); slot < uint(len(s.records)) && s.records[slot].live && s.records[slot].Handle == h {
		return &s.records[slot], nil
	}
	return nil, fmt.Errorf("%v: %w", h, ErrStale)
}
