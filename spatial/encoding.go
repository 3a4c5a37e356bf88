package spatial

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/salvo-sim/salvo/internal/codec"
	"github.com/salvo-sim/salvo/layers"
)

const (
	spaceMagic   = "SVC"
	spaceVersion = 1

	maxSlots       = 2 * MaxColliders // some may be retired
	minRecordBytes = 8
)

// AppendBinary appends an encoding of the space to dst: its colliders with
// their handles, their moves in this tick, and the history that it keeps.
func (s *Space) AppendBinary(dst []byte) ([]byte, error) {
	if len(s.records) == 0 { // the same bytes as once slot 0 has been made
		s = &Space{records: make([]record, 1), history: s.history}
	}
	c := codec.NewWriter(dst)
	s.code(c)
	return c.Data(), nil
}

// MarshalBinary returns what [Space.AppendBinary] appends.
func (s *Space) MarshalBinary() ([]byte, error) { return s.AppendBinary(nil) }

// UnmarshalBinary replaces the space with an encoded one, whose handles become
// valid again. On an error it changes nothing.
func (s *Space) UnmarshalBinary(data []byte) error {
	var read Space
	c := codec.NewReader(data)
	read.code(c)
	err := c.Finish()
	if err == nil {
		err = read.derive()
	}
	if err != nil {
		return fmt.Errorf("encoded space: %w", err)
	}

	// Keep the index: after a rollback most of it is still right.
	for slot := len(read.records); slot < len(s.records); slot++ {
		s.index.put(int32(slot), footprint{})
	}
	read.index = s.index
	*s = read
	s.resize(len(s.records))
	if s.index.outgrown(s.live) || 4*s.live < s.index.colliders {
		s.rebuild()
		return nil
	}
	for slot := range s.records {
		if s.refit(int32(slot)); s.index.overloaded() {
			s.rebuild()
			break
		}
	}
	return nil
}

func (s *Space) code(c *codec.Coder) {
	h := &s.history
	slot := func(p *int32) { codec.Uint(c, p, int32(max(len(s.records)-1, 0))) }
	record := func(r *record) { r.code(c, slot, MaterialID(len(s.materials.names))) }

	c.Header(spaceMagic, spaceVersion)
	codec.List(c, &s.materials.names, maxMaterials, 2, func(name *string) { c.String(name, maxMaterialName) })
	codec.List(c, &s.records, maxSlots, minRecordBytes, record)
	codec.List(c, &s.free, maxSlots, 1, slot)
	codec.Uint(c, &h.tick, math.MaxInt64)
	codec.Uint(c, &h.keep, MaxHistory)
	codec.Uint(c, &h.kept, int(min(uint64(h.keep), h.tick)))
	for ago := range max(h.kept, 1) + 1 {
		p := &page{}
		if c.Reading() || h.pages != nil {
			p = h.page(ago)
		}
		codec.List(c, &p.slots, maxSlots, 1, slot)
		codec.List(c, &p.others, len(p.slots), minRecordBytes, record)
	}
}

func (r *record) code(c *codec.Coder, slot func(*int32), lastMaterial MaterialID) {
	vec := func(v *Vec) { c.Float32s(&v.X, &v.Y) }
	placed := r.position != Vec{} || r.velocity != Vec{} || r.movedAt != 0
	c.Bools(&r.live, &r.body, &r.link, &placed)
	codec.Unsigned(c, &r.generation, &r.id)
	codec.Unsigned(c, &r.user)
	codec.Unsigned(c, &r.mask)
	codec.Uint(c, &r.material, lastMaterial)
	codec.Uint(c, &r.toFloor, layers.Floors-1)
	slot(&r.root)
	slot(&r.next)
	if placed {
		vec(&r.position)
		vec(&r.start)
		vec(&r.velocity)
		c.Float64s(&r.precise.x, &r.precise.y)
		codec.Unsigned(c, &r.movedAt)
	}
	if !r.live {
		return
	}
	points := r.shape.points()
	codec.Uint(c, &r.shape.form, FormPolygon)
	c.Float32s(&r.shape.radius)
	if codec.List(c, &points, MaxPolygonPoints, 2, vec); c.Reading() {
		r.shape = newShape(r.shape.form, r.shape.radius, points...)
	}
}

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
	taken := make([]bool, len(s.records))
	take := func(slot int32) bool {
		ok := slot != 0 && !taken[slot]
		taken[slot] = true
		return ok
	}
	for i := range s.records {
		root, r := int32(i), &s.records[i]
		if err := s.checkRecord(root); err != nil {
			return err
		}
		if !r.live || r.root != root {
			continue
		}
		if r.velocity != (Vec{}) {
			s.drifting = append(s.drifting, root)
		}
		for slot := root; slot != 0; slot = s.records[slot].next {
			if part := &s.records[slot]; !take(slot) || !part.live || part.root != root || part.position != r.position {
				return fmt.Errorf("slot %d is not a hitbox of the body that lists it", slot)
			}
			s.live++
		}
	}
	for slot := range s.records {
		if s.records[slot].live && !taken[slot] {
			return fmt.Errorf("slot %d belongs to no body", slot)
		}
	}
	for _, slot := range s.free {
		if len(taken) == 0 || !take(slot) || s.records[slot].generation == math.MaxUint32 {
			return fmt.Errorf("slot %d is listed as free but is not", slot)
		}
	}
	if s.live > MaxColliders {
		return fmt.Errorf("%d colliders are more than %d", s.live, MaxColliders)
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
	err := errors.Join(c.Validate(), r.start.Validate(), r.precise.narrow().Validate())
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
		for _, slot := range p.slots {
			if err := s.checkRecord(slot); err != nil {
				return fmt.Errorf("%d ticks ago: %w", ago, err)
			}
		}
		if slices.ContainsFunc(p.slots, func(slot int32) bool { return s.hitboxes(slot) > MaxHitboxes }) {
			return fmt.Errorf("%d ticks ago: a body has more than %d hitboxes", ago, MaxHitboxes)
		}
	}
	for ago := h.kept - 1; ago >= 0; ago-- {
		s.swap(h.page(ago))
	}
	return nil
}
