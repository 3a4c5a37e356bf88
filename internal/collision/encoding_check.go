package collision

import (
	"errors"
	"fmt"
	"math"

	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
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
	if err := s.link(); err != nil {
		return err
	}
	if err := s.checkSlots(); err != nil {
		return err
	}
	return s.checkHistory()
}

// link makes the chain of each slot's edits.
func (s *Space) link() error {
	type position struct {
		stamp uint64
		edit  int32
	}
	h, last := &s.history, make([]position, len(s.records))
	attach := func(t *track, to position) {
		t.moved = t.editedAt != 0 && t.editedAt == to.stamp
		t.editedAt, t.edit = to.stamp, to.edit
		if !t.moved {
			t.Start, t.Turn = t.End, 0
		}
		t.turns = t.Turn != 0 || t.Start.Angle != t.End.Angle
	}
	for ago := max(h.kept, 1); ago >= 0; ago-- {
		p, stamp := h.page(ago), h.stamp()-uint64(ago)
		if want := min(h.keep, 1) * len(p.slots); len(p.edits) != want {
			return fmt.Errorf("the history of %d ticks ago has %d records, not %d", ago, len(p.edits), want)
		}
		for i, slot := range p.slots {
			if slot == 0 || last[slot].stamp == stamp {
				return fmt.Errorf("the history of %d ticks ago cannot list slot %d", ago, slot)
			}
			if h.keep > 0 {
				attach(&p.edits[i].before, last[slot])
			}
			last[slot] = position{stamp, int32(i)}
		}
	}
	h.open = h.page(0)
	for slot := range s.places {
		attach(&s.places[slot].track, last[slot])
	}
	return nil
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
		if r.live && r.root == slot && r.driven() {
			s.driven = append(s.driven, slot)
		}
	}
	listed := make([]bool, len(s.records))
	for _, slot := range s.free {
		if slot == 0 || listed[slot] || s.records[slot].live || s.records[slot].Handle.generation() == math.MaxUint32 {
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
		p := &s.records[part]
		count++
		switch {
		case !p.live || p.root != r.root || part != r.root && (p.Class&Body == 0 || s.records[r.root].Class&Body == 0):
			return fmt.Errorf("slot %d is not a hitbox of the body that lists it", part)
		case count > MaxHitboxes:
			return fmt.Errorf("a body has more than %d hitboxes", MaxHitboxes)
		}
		found = found || part == slot
		if slot == r.root {
			if err := s.checkRecord(part); err != nil { // in this pose
				return err
			}
		}
	}
	if !found {
		return fmt.Errorf("slot %d belongs to no body", slot)
	}
	return nil
}

// checkRecord also gives a sound record its primitive.
func (s *Space) checkRecord(slot int32) error {
	r, t := &s.records[slot], &s.places[s.records[slot].root].track
	if !r.live {
		if r.root != 0 || r.next != 0 {
			return fmt.Errorf("slot %d is empty, but part of a body", slot)
		}
		return nil
	}
	c := Collider{
		Shape: r.shape, Pose: t.End, Velocity: r.velocity, Spin: r.spin, Mask: r.Mask, Top: r.Top,
		Link: r.Class&Link != 0, Sensor: r.Class&Sensor != 0,
	}
	if err := errors.Join(c.Validate(), t.Start.Position.Validate()); err != nil {
		return fmt.Errorf("slot %d: %w", slot, err)
	}
	form, count := r.shape.Form, len(r.shape.Points())
	points := [...]int{narrowphase.Segment: 2, narrowphase.Circle: 1, narrowphase.Capsule: 2, narrowphase.Polygon: count}
	round := form == narrowphase.Circle || form == narrowphase.Capsule
	turnsWildly := !finite(t.Start.Angle) || !(math.Abs(float64(t.Turn)) <= maxTurn)
	if r.Mask == 0 || r.Handle == 0 || count != points[form] || !round && r.shape.Radius != 0 || turnsWildly {
		return fmt.Errorf("slot %d is malformed", slot)
	}
	r.setShape(r.shape)
	return nil
}

// checkHistory walks back through every state that a view could reach.
func (s *Space) checkHistory() error {
	h := &s.history
	for ago := range h.kept {
		p := h.page(ago)
		s.exchange(p)
		for i, slot := range p.slots {
			err := errors.Join(s.checkRecord(slot), s.checkBody(slot), s.checkBody(s.records[slot].root))
			if at := p.edits[i].record; at != noRecord { // the body that the slot has joined may list it already
				err = errors.Join(err, s.checkBody(p.records[at].root))
			}
			if err != nil {
				return fmt.Errorf("%d ticks ago: %w", ago, err)
			}
		}
	}
	for ago := h.kept - 1; ago >= 0; ago-- {
		s.exchange(h.page(ago))
	}
	return nil
}

// exchange undoes a page's edits, leaving them in the page, or redoes them from there.
func (s *Space) exchange(p *page) {
	for i := range p.edits {
		slot, e := p.slots[i], &p.edits[i]
		s.places[slot].track, e.before = e.before, s.places[slot].track
		if e.record != noRecord {
			s.records[slot], p.records[e.record] = p.records[e.record], s.records[slot]
		}
	}
}

// replay makes the broad phase of a space that has been read, by going back to
// its oldest tick and fitting the proxies of each in turn.
func (s *Space) replay() {
	h, x := &s.history, &s.proxies
	x.expire(math.MaxUint64, 0)
	x.moving, x.stretched = x.moving[:0], x.stretched[:0]
	for ago := range h.kept {
		s.exchange(h.page(ago))
	}
	keep := h.keep
	h.tick -= uint64(h.kept)
	h.keep = 0
	for slot := range s.records {
		s.refit(int32(slot))
	}
	h.keep = keep
	for range h.kept {
		h.tick++
		s.redo(h.page(0))
	}
	for slot := range s.records {
		if r, p := &s.records[slot], &s.places[slot]; r.live {
			p.generation, p.root = r.Handle.generation(), r.root
		}
		if x.bySlot[slot].home == movingWalls {
			x.moving = append(x.moving, int32(slot))
		}
	}
	x.commit()
}

func (s *Space) redo(p *page) {
	s.exchange(p)
	for i, slot := range p.slots {
		at, e := &s.places[slot], &p.edits[i]
		at.turns = at.turns || e.before.turns
		roomy := at.leeway.Contains(at.Start.Position) && at.leeway.Contains(at.End.Position) &&
			at.turns == e.before.turns && (at.turns || at.End.Angle == e.before.End.Angle)
		if e.record != noRecord && s.records[slot].root != slot {
			s.refit(s.records[slot].root)
		}
		if e.record != noRecord || !roomy {
			s.refit(slot)
		}
	}
}
