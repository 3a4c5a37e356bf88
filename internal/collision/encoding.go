package collision

import (
	"fmt"
	"math"

	"github.com/salvo-sim/salvo/internal/codec"
	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/layers"
)

// An encoded space is this magic, a version byte, and the fields in the order of
// [Space.code]. Version 2 adds angles, spins, tops and sensors, and its pages
// leave out the record of a collider that has only moved.
const (
	spaceMagic   = "SVC"
	spaceVersion = 2

	maxSlots       = 2 * maxColliders // some may be retired
	minRecordBytes = 8
)

// AppendBinary appends an encoding of the space to dst.
func (s *Space) AppendBinary(dst []byte) []byte {
	if len(s.records) == 0 { // the same bytes as once slot 0 has been made
		s = &Space{records: make([]record, 1), places: make([]place, 1), history: s.history}
	}
	c := spaceCoder{Coder: codec.NewWriter(dst), space: s}
	c.code()
	return c.Data()
}

// UnmarshalBinary replaces the space with an encoded one. On an error it changes nothing.
func (s *Space) UnmarshalBinary(data []byte) error {
	if s.readers > 0 {
		return errBeingRead
	}
	var read Space
	c := spaceCoder{Coder: codec.NewReader(data), space: &read}
	c.code()
	err := c.Finish()
	if err == nil {
		err = read.derive()
	}
	if err != nil {
		return fmt.Errorf("encoded space: %w", err)
	}

	// Keep the broad phase: after a rollback most of it is still right.
	s.history.keep = 0
	for slot := len(read.records); slot < len(s.records); slot++ {
		s.records[slot] = record{}
		s.refit(int32(slot))
	}
	read.proxies, read.placed = s.proxies, s.placed
	*s = read
	s.resize(len(s.records))
	s.replay()
	return nil
}

type spaceCoder struct {
	*codec.Coder
	space  *Space
	points []geom.Vec // working memory
	oldest uint64     // the stamp of the oldest page that is written
}

func (c *spaceCoder) code() {
	s := c.space
	h := &s.history
	c.oldest = h.stamp() - min(uint64(max(h.kept, 1)), h.tick)
	c.Header(spaceMagic, 1, spaceVersion)
	codec.List(c.Coder, &s.materials.names, maxMaterials, 2, func(name *string) { c.String(name, maxMaterialName) })
	slot := 0
	codec.List(c.Coder, &s.records, maxSlots, minRecordBytes, func(r *record) {
		if c.Reading() && slot == 0 {
			s.places = make([]place, len(s.records))
		}
		c.state(int32(slot), r, &s.places[slot].track)
		slot++
	})
	codec.List(c.Coder, &s.free, maxSlots, 1, c.slot)
	codec.Uint(c.Coder, &h.tick, math.MaxInt64)
	codec.Uint(c.Coder, &h.keep, MaxHistory)
	codec.Uint(c.Coder, &h.kept, int(min(uint64(h.keep), h.tick)))
	for ago := range max(h.kept, 1) + 1 {
		if c.Reading() || h.pages != nil {
			c.page(h.page(ago))
		} else {
			c.page(&page{})
		}
	}
}

func (c *spaceCoder) slot(p *int32) { codec.Uint(c.Coder, p, int32(max(len(c.space.records)-1, 0))) }

func (c *spaceCoder) vecs(vecs ...*geom.Vec) {
	for _, v := range vecs {
		c.Float32s(&v.X, &v.Y)
	}
}

func (c *spaceCoder) page(p *page) {
	codec.List(c.Coder, &p.slots, maxSlots, 1, c.slot)
	i := 0
	codec.List(c.Coder, &p.edits, len(p.slots), 2, func(e *edit) {
		hasRecord := e.record != noRecord
		if c.Version() > 1 {
			c.Bools(&hasRecord)
		}
		if c.Reading() {
			e.record = noRecord
		}
		if c.Reading() && hasRecord {
			e.record = int32(len(p.records))
			p.records = append(p.records, record{})
		}
		if hasRecord {
			c.state(p.slots[i], &p.records[e.record], &e.before)
		} else {
			c.track(&e.before)
		}
		i++
	})
}

// state codes what a slot holds. A track that is read has the stamp of its move
// in editedAt, until [Space.link] has put that right.
func (c *spaceCoder) state(slot int32, r *record, t *track) {
	body, link, sensor := r.Class&Body != 0, r.Class&Link != 0, r.Class&Sensor != 0
	generation := r.Handle.generation()
	placed := t.End != narrowphase.Pose{} || r.drive != drive{} || c.movedAt(t) != 0
	if c.Version() > 1 {
		c.Bools(&r.live, &body, &link, &placed, &sensor)
		c.Float32s(&r.Top)
	} else {
		c.Bools(&r.live, &body, &link, &placed)
	}
	codec.Unsigned(c.Coder, &generation, &r.ID)
	codec.Unsigned(c.Coder, &r.User)
	codec.Unsigned(c.Coder, &r.Mask)
	codec.Uint(c.Coder, &r.Material, MaterialID(len(c.space.materials.names)))
	codec.Uint(c.Coder, &r.toFloor, layers.Floors-1)
	c.slot(&r.root)
	c.slot(&r.next)
	switch {
	case !placed:
	case c.Version() > 1:
		c.track(t)
		c.vecs(&r.velocity)
		c.Float32s(&r.spin)
		c.Float64s(&r.position.X, &r.position.Y, &r.angle)
	default:
		c.vecs(&t.End.Position, &t.Start.Position, &r.velocity)
		c.Float64s(&r.position.X, &r.position.Y)
		codec.Unsigned(c.Coder, &t.editedAt)
	}
	if r.live {
		c.shape(&r.shape)
	}
	if c.Reading() && generation != 0 {
		r.Handle = newHandle(slot, generation)
	}
	if c.Reading() && r.live {
		r.Class = classOf(body, link, sensor)
	}
}

// movedAt returns the stamp of a track's move, or zero if no page that is written has it.
func (c *spaceCoder) movedAt(t *track) uint64 {
	if t.moved && t.editedAt >= c.oldest {
		return t.editedAt
	}
	return 0
}

func (c *spaceCoder) track(t *track) {
	movedAt := c.movedAt(t)
	c.vecs(&t.End.Position)
	c.Float32s(&t.End.Angle)
	codec.Unsigned(c.Coder, &movedAt)
	if movedAt != 0 {
		c.vecs(&t.Start.Position)
		c.Float32s(&t.Start.Angle, &t.Turn)
	}
	if c.Reading() {
		t.editedAt = movedAt
	}
}

func (c *spaceCoder) shape(s *narrowphase.Shape) {
	form, radius := s.Form, s.Radius
	count := len(s.Points())
	codec.Uint(c.Coder, &form, narrowphase.Polygon)
	c.Float32s(&radius)
	codec.Uint(c.Coder, &count, narrowphase.MaxPolygonPoints)
	c.points = resize(append(c.points[:0], s.Points()...), count)
	for i := range c.points {
		c.vecs(&c.points[i])
	}
	if c.Reading() {
		*s = narrowphase.NewShape(form, radius, c.points...)
	}
}
