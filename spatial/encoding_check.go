package spatial

import (
	"errors"
	"fmt"
	"math"
)

// derive checks a space that has been read, and fills in what was not stored.
func (s *Space) derive() error {
	names := s.materials.names
	s.materials = materialNames{}
	for i, name := range names {
		if int(s.materials.intern(name)) != i+1 {
			return fmt.Errorf("material %q is listed twice", name)
		}
	}
	if err := s.checkSlots(); err != nil {
		return err
	}
	return s.checkHistory()
}

func (s *Space) checkSlots() error {
	for i := range s.records {
		slot, r := int32(i), &s.records[i]
		if err := errors.Join(s.checkRecord(slot), s.checkBody(slot)); err != nil {
			return err
		}
		if r.live {
			s.live++
		}
		if r.live && r.root == slot && r.velocity != (Vec{}) {
			s.drifting = append(s.drifting, slot)
		}
	}
	listed := make([]bool, len(s.records))
	for _, slot := range s.free {
		if slot == 0 || listed[slot] || s.records[slot].live || s.records[slot].generation == math.MaxUint32 {
			return fmt.Errorf("slot %d is listed as free but is not", slot)
		}
		listed[slot] = true
	}
	if s.live > maxColliders {
		return fmt.Errorf("%d colliders are more than %d", s.live, maxColliders)
	}
	return nil
}

// checkBody checks that a live slot is among its body's hitboxes. For the
// first of those it checks them all.
func (s *Space) checkBody(slot int32) error {
	r := &s.records[slot]
	if !r.live {
		return nil
	}
	count, found := 0, false
	for part := r.root; part != 0 && (!found || slot == r.root); part = s.records[part].next {
		if p := &s.records[part]; !p.live || p.root != r.root || p.position != r.position {
			return fmt.Errorf("slot %d is not a hitbox of the body that lists it", part)
		}
		if count++; count > MaxHitboxes {
			return fmt.Errorf("a body has more than %d hitboxes", MaxHitboxes)
		}
		found = found || part == slot
	}
	if !found {
		return fmt.Errorf("slot %d belongs to no body", slot)
	}
	return nil
}

func (s *Space) checkRecord(slot int32) error {
	r := &s.records[slot]
	if !r.live {
		if r.root != 0 || r.next != 0 {
			return fmt.Errorf("slot %d is empty, but part of a body", slot)
		}
		return nil
	}
	c := Collider{Shape: r.shape, Position: r.position, Velocity: r.velocity, Mask: r.mask}
	err := errors.Join(c.Validate(), r.start.Validate())
	if r.root == slot { // no other hitbox's is ever read
		err = errors.Join(err, r.precise.narrow().Validate())
	}
	points := [...]int{FormSegment: 2, FormCircle: 1, FormCapsule: 2, FormPolygon: len(r.shape.points())}
	round := r.shape.form == FormCircle || r.shape.form == FormCapsule
	switch {
	case err != nil:
		return fmt.Errorf("slot %d: %w", slot, err)
	case r.mask == 0 || r.generation == 0 || len(r.shape.points()) != points[r.shape.form] || !round && r.shape.radius != 0:
		return fmt.Errorf("slot %d is malformed", slot)
	}
	return nil
}

// checkHistory walks back through every state that Past could reach.
func (s *Space) checkHistory() error {
	h := &s.history
	h.editedAt = make([]uint64, len(s.records))
	pages := max(h.kept, 1) + 1
	for ago := pages - 1; ago >= 0; ago-- {
		p, mark := h.page(ago), h.stamp()+uint64(ago)
		if want := min(h.keep, 1) * len(p.slots); len(p.others) != want {
			return fmt.Errorf("the history of %d ticks ago has %d records, not %d", ago, len(p.others), want)
		}
		for _, slot := range p.slots {
			if slot == 0 || h.editedAt[slot] == mark {
				return fmt.Errorf("the history of %d ticks ago cannot list slot %d", ago, slot)
			}
			h.editedAt[slot] = mark
		}
	}
	for slot, mark := range h.editedAt {
		if mark != h.stamp() {
			h.editedAt[slot] = 0
		}
	}
	for ago := range h.kept {
		p := h.page(ago)
		s.swap(p)
		for i, slot := range p.slots {
			// The body that the slot has left may still list it.
			err := errors.Join(s.checkRecord(slot), s.checkBody(slot), s.checkBody(s.records[slot].root), s.checkBody(p.others[i].root))
			if err != nil {
				return fmt.Errorf("%d ticks ago: %w", ago, err)
			}
		}
	}
	for ago := h.kept - 1; ago >= 0; ago-- {
		s.swap(h.page(ago))
	}
	return nil
}
