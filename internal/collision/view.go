package collision

import (
	"fmt"
	"iter"
	"math/bits"

	"github.com/salvo-sim/salvo/internal/collision/broadphase"
	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/layers"
)

// A View reads a space as the projectiles of one tick see it. It writes nothing.
type View struct {
	space *Space
	stamp uint64
}

// Ago returns the view of some ticks back, which [Space.History] must allow.
func (s *Space) Ago(ticks int) View { return View{s, s.history.stamp() - uint64(ticks)} }

// Now returns the view of the current tick, or of the one that [Space.Look] has chosen.
func (s *Space) Now() View { return s.Ago(s.ago) }

// Look makes [Space.Now] look some ticks back, and returns how far it did before.
func (s *Space) Look(ago int) (before int) {
	before, s.ago = s.ago, ago
	return before
}

// Valid reports whether the space still remembers the view's tick.
func (v View) Valid() bool {
	return v.space != nil && v.space.history.stamp()-v.stamp <= uint64(v.space.history.kept)
}

func (v View) past() bool { return v.stamp != v.space.history.stamp() }

// outdated reports whether a whole may have been given another proxy since the view's tick.
func (v View) outdated(tag int32) bool { return v.past() && v.space.places[tag].editedAt >= v.stamp }

// WallsMove reports whether any wall may be moving in the view's tick.
func (v View) WallsMove() bool {
	x := &v.space.proxies.index
	return x[movingWalls].Len() > 0 || v.past() && x[formerWalls].Len() > 0
}

// state returns what a slot held in the view's tick.
func (v View) state(slot int32) (*record, *track) {
	r, t := &v.space.records[slot], &v.space.places[slot].track
	if t.editedAt > v.stamp {
		return v.rewind(r, t)
	}
	return r, t
}

func (v View) rewind(r *record, t *track) (*record, *track) {
	for t.editedAt > v.stamp {
		p := v.space.history.pageOf(t.editedAt)
		e := &p.edits[t.edit]
		if e.record != noRecord {
			r = &p.records[e.record]
		}
		t = &e.before
	}
	return r, t
}

// record returns what a slot was, or nil for slot 0, which ends a body's hitboxes.
func (v View) record(slot int32) *record {
	switch {
	case slot == 0:
		return nil
	case !v.past():
		return &v.space.records[slot]
	}
	r, _ := v.state(slot)
	return r
}

// A whole is a body, or a collider that is part of none, in one tick.
type whole struct {
	first  *record // nil if there was none
	motion narrowphase.Motion
	moved  bool
}

// whole fills in w for the tag of a proxy, and reports whether that was a
// whole in the view's tick: the proxy may be of another.
func (v View) whole(tag int32, w *whole) bool {
	r, t := v.state(tag)
	w.first = r
	w.motion, w.moved = t.motionIn(v.stamp)
	return r.root == tag
}

// indexes yields the indexes in which the wholes of some classes may be.
func (v View) indexes(classes Class) iter.Seq[*broadphase.Index] {
	return func(yield func(*broadphase.Index) bool) {
		x := &v.space.proxies
		for left := x.occupied & v.homesOf(classes); left != 0; left &= left - 1 {
			if !yield(&x.index[bits.TrailingZeros8(uint8(left))]) {
				return
			}
		}
	}
}

func (v View) homesOf(classes Class) (set homeSet) {
	if classes&Body != 0 {
		set |= 1<<bodies | 1<<formerBodies
	}
	if classes&^Body != 0 {
		set |= 1<<stillWalls | 1<<movingWalls | 1<<formerWalls
	}
	if !v.past() {
		set &^= 1<<formerBodies | 1<<formerWalls
	}
	return set
}

func (v View) find(h Handle) *record {
	if slot := uint(uint32(h)); slot < uint(len(v.space.records)) {
		if r := v.record(int32(slot)); r != nil && r.live && r.Handle == h {
			return r
		}
	}
	return nil
}

// Fixture returns a collider's fixture, or nil if the handle is stale.
func (v View) Fixture(h Handle) *Fixture {
	if r := v.find(h); r != nil {
		return &r.Fixture
	}
	return nil
}

// InSlot returns the handle of the collider in a slot, or zero.
func (v View) InSlot(slot int) Handle {
	if r := v.record(int32(slot)); r != nil && r.live {
		return r.Handle
	}
	return 0
}

// Whole returns the first hitbox of a collider's body, or the collider itself.
// It returns zero for a stale handle.
func (v View) Whole(h Handle) Handle {
	if r := v.find(h); r != nil {
		return v.record(r.root).Handle
	}
	return 0
}

// NextHitbox returns the hitbox that follows h in its body, or zero.
func (v View) NextHitbox(h Handle) Handle {
	if r := v.find(h); r != nil && r.next != 0 {
		return v.record(r.next).Handle
	}
	return 0
}

// tagOf returns the tag that stands for h's body in the broad phase, or 0.
func (v View) tagOf(h Handle) int32 {
	if h == 0 {
		return 0
	}
	if slot := uint(uint32(h)); !v.past() && slot < uint(len(v.space.places)) && v.space.places[slot].generation == h.generation() {
		return v.space.places[slot].root
	}
	return v.Whole(h).slot()
}

// Motion returns how a collider that is not stale moves in the tick.
func (v View) Motion(h Handle) narrowphase.Motion {
	_, t := v.state(v.record(h.slot()).root)
	m, _ := t.motionIn(v.stamp)
	return m
}

// ToFloor returns where a link that is not stale leads.
func (v View) ToFloor(h Handle) layers.Floor { return v.record(h.slot()).toFloor }

// Collider returns a collider as it is at a time in the tick.
func (v View) Collider(h Handle, time float32) (Collider, error) {
	r := v.find(h)
	if r == nil {
		return Collider{}, fmt.Errorf("%v: %w", h, ErrStale)
	}
	root, motion := v.record(r.root), v.Motion(h)
	c := Collider{
		Shape: r.shape, Pose: motion.At(time), Top: r.Top,
		Mask: r.Mask, Material: v.space.MaterialName(r.Material),
		ID: r.ID, User: r.User, Velocity: root.velocity, Spin: root.spin,
		Body: r.Class&Body != 0, Sensor: r.Class&Sensor != 0, Link: r.Class&Link != 0, ToFloor: r.toFloor,
	}
	if root != r {
		c.PartOf = root.Handle
	}
	return c, nil
}
