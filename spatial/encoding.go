package spatial

import (
	"fmt"
	"math"

	"github.com/salvo-sim/salvo/internal/codec"
	"github.com/salvo-sim/salvo/layers"
)

const (
	spaceMagic   = "SVC"
	spaceVersion = 1

	maxSlots       = 2 * maxColliders // some may be retired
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
	var points []Vec
	record := func(r *record) {
		if r.code(c, slot, MaterialID(len(s.materials.names))); r.live {
			points = r.shape.code(c, points)
		}
	}

	c.Header(spaceMagic, 1, spaceVersion)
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
}

// code takes and returns memory for the points, which a reader reuses.
func (s *Shape) code(c *codec.Coder, points []Vec) []Vec {
	count := len(s.points())
	codec.Uint(c, &s.form, FormPolygon)
	c.Float32s(&s.radius)
	codec.Uint(c, &count, MaxPolygonPoints)
	points = resize(append(points[:0], s.points()...), count)
	for i := range points {
		c.Float32s(&points[i].X, &points[i].Y)
	}
	if c.Reading() {
		*s = newShape(s.form, s.radius, points...)
	}
	return points
}
