package collision

import (
	"cmp"

	"github.com/salvo-sim/salvo/internal/collision/broadphase"
	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/layers"
)

// A Ray is a circle swept through a space.
type Ray struct {
	narrowphase.Path
	During  Window
	Height  float32
	Classes Class
	Filter  layers.Filter
	Ignore  Handle // with the rest of its body
}

// A Window is the part of a tick in which a ray flies, in times from 0 to 1.
type Window struct{ Start, Finish float32 }

// Instant returns the window in which every collider stands where it is at a time.
func Instant(time float32) Window { return Window{time, time} }

func (r *Ray) meets(f *Fixture) bool {
	return f.Class&^r.Classes == 0 && r.Filter.Match(f.Mask) && !f.Below(r.Height)
}

// A Crossing is one passage of a ray through a collider. It is valid until the space is edited.
type Crossing struct {
	*Fixture
	Whole Handle // the body's first hitbox, or else the collider itself
	narrowphase.Span

	// Near is only set by a [Caster]. Before that fraction the ray stays a few
	// float32 steps clear of this collider and of those that follow, if they seal.
	Near float32

	Moved bool // the collider has been moved, turned or teleported in this tick
	// Intricate says that a point just off the surface is not sure to be outside the collider.
	Intricate bool
}

// Compare orders crossings by where they begin, and then by collider.
func (c *Crossing) Compare(other *Crossing) int {
	if c.Enter != other.Enter {
		return cmp.Compare(c.Enter, other.Enter)
	}
	return c.Fixture.Compare(other.Fixture)
}

// A trial is a primitive in place, and a path as that sees it.
type trial struct {
	primitive narrowphase.Primitive
	path      narrowphase.Path
	skin      float32
	kind      narrowphase.Kind
}

// prepare sets t up for a hitbox. Only a narrowphase.Sweep can test one that is
// turning, so its kind is then complex.
func (t *trial) prepare(r *record, m *narrowphase.Motion, path *narrowphase.Path, during Window) {
	pose, sweeps := m.Start, during.Start != during.Finish && !m.Still()
	switch {
	case !sweeps:
		pose, t.path = m.At(during.Start), *path
	case m.Turn != 0:
		t.kind = narrowphase.Complex
		return
	default:
		t.path = m.Shifted(path, during.Start, during.Finish)
	}
	if pose.Angle == 0 && r.kind != narrowphase.Complex {
		t.primitive, t.kind = r.primitive, r.kind
		t.primitive.A, t.primitive.B = r.primitive.A.Add(pose.Position), r.primitive.B.Add(pose.Position)
	} else {
		outline := r.shape.At(pose)
		t.primitive, t.kind = outline.Primitive()
	}
	t.skin = 0
	if sweeps && t.kind != narrowphase.Round {
		t.skin = m.Skin(geom.Bounds{Lo: t.primitive.A, Hi: t.primitive.B}, path.From)
	}
}

func (t *trial) test(s *narrowphase.Span) narrowphase.Verdict {
	return t.primitive.Test(t.kind, &t.path, t.skin, s)
}

func sweepOf(r *record, m *narrowphase.Motion, ray *Ray) narrowphase.Sweep {
	return narrowphase.NewSweep(&r.shape, m, ray.Path, ray.During.Start, ray.During.Finish)
}

// eachCandidate calls meet with every collider that r may touch and does not pass
// over, perhaps more than once. Meet returns the ray's new limit.
func (v View) eachCandidate(r *Ray, meet func(*record, whole) float32) {
	var q broadphase.Ray
	v.outline(&q, r)
	for x := range v.indexes(r.Classes) {
		v.visit(x, &q, r, meet)
	}
}

// outline gives q what the broad phase needs of a ray.
func (v View) outline(q *broadphase.Ray, r *Ray) {
	q.From, q.To = r.From, r.To
	q.Radius, q.Limit = r.Radius, 1
	q.Filter.All, q.Filter.Any = r.Filter.All, r.Filter.Any
	q.Filter.None, q.Ignore = r.Filter.None, v.tagOf(r.Ignore)
}

func (v View) visit(x *broadphase.Index, q *broadphase.Ray, r *Ray, meet func(*record, whole) float32) {
	x.Visit(q, func(tag int32, _ float32) float32 {
		var w whole
		if v.whole(tag, &w) {
			for part := w.first; part != nil; part = v.record(part.next) {
				if r.meets(&part.Fixture) {
					q.Limit = meet(part, w)
				}
			}
		}
		return q.Limit
	})
}

// First sets c to how the ray's first crossing begins, and reports whether it has one.
func (v View) First(r *Ray, c *Crossing) bool { return v.first(r, c, false) }

// Blocked reports whether the ray touches anything.
func (v View) Blocked(r *Ray) bool { return v.first(r, new(Crossing), true) }

func (v View) first(r *Ray, first *Crossing, anyWillDo bool) bool {
	var c Crossing
	first.Fixture = nil
	v.trace(r, &c, nil, func() (limit float32) {
		if first.Fixture == nil || c.Compare(first) < 0 {
			first.Fixture, first.Whole = c.Fixture, c.Whole
			first.Enter, first.Normal = c.Enter, geom.V(c.Normal.X, c.Normal.Y)
			first.Inside, first.Moved = c.Inside, c.Moved
		}
		if anyWillDo {
			return -1
		}
		return first.Enter
	})
	return first.Fixture != nil
}

// trace sets c to each of the ray's crossings, in no order and perhaps more than once, and calls meet,
// which returns the ray's new limit. With no spans to work in, it gives only how the first of each collider begins.
func (v View) trace(r *Ray, c *Crossing, spans []narrowphase.Span, meet func() (limit float32)) {
	var q broadphase.Ray
	v.outline(&q, r)
	test := func(part *record, w whole) float32 {
		if spans == nil {
			if v.enter(r, part, &w, c) {
				q.Limit = meet()
			}
			return q.Limit
		}
		*c = Crossing{Fixture: &part.Fixture, Whole: w.first.Handle, Moved: w.moved}
		for _, c.Span = range appendSpans(spans[:0], r, part, &w.motion) {
			q.Limit = meet()
		}
		return q.Limit
	}
	for x := range v.indexes(r.Classes) {
		if !v.cached(x) {
			v.visit(x, &q, r, test)
			continue
		}
		x.Visit(&q, func(tag int32, _ float32) float32 {
			f := &v.space.placed[tag]
			if !r.meets(f) {
				return q.Limit
			}
			switch f.primitive.TestPlaced(f.kind, &r.Path, &c.Span) {
			case narrowphase.Touched:
				c.Fixture, c.Whole = f, f.Handle
				c.Moved = false
				q.Limit = meet()
			case narrowphase.Unsure:
				var w whole
				v.whole(tag, &w)
				test(w.first, w)
			}
			return q.Limit
		})
	}
}

// appendSpans appends each passage of a ray through one collider.
func appendSpans(spans []narrowphase.Span, r *Ray, part *record, m *narrowphase.Motion) []narrowphase.Span {
	var t trial
	var span narrowphase.Span
	t.prepare(part, m, &r.Path, r.During)
	switch t.test(&span) {
	case narrowphase.Touched:
		return append(spans, span)
	case narrowphase.Unsure:
		sweep := sweepOf(part, m, r)
		return sweep.AppendSpans(spans)
	}
	return spans
}

// cached reports whether the shape cache holds what the view finds in an index.
func (v View) cached(x *broadphase.Index) bool {
	return x == &v.space.proxies.index[stillWalls] && !v.past()
}

// enter sets c to how the ray's first crossing of one collider begins, if there is one.
func (v View) enter(r *Ray, part *record, w *whole, c *Crossing) bool {
	*c = Crossing{Fixture: &part.Fixture, Whole: w.first.Handle, Moved: w.moved}
	var t trial
	t.prepare(part, &w.motion, &r.Path, r.During)
	if verdict := t.test(&c.Span); verdict != narrowphase.Unsure {
		return verdict == narrowphase.Touched
	}
	sweep := sweepOf(part, &w.motion, r)
	var found bool
	c.Span, found = sweep.First()
	return found
}

// EachEntry calls meet with how the ray's first crossing of each collider
// begins, in no order and perhaps more than once.
func (v View) EachEntry(r *Ray, meet func(Crossing)) { v.EachCrossing(r, nil, meet) }

// EachCrossing calls meet with each of the ray's crossings, in no order and perhaps
// more than once. Spans is working memory; if it is nil, this is [View.EachEntry].
func (v View) EachCrossing(r *Ray, spans []narrowphase.Span, meet func(Crossing)) {
	var c Crossing
	v.trace(r, &c, spans, func() (limit float32) {
		meet(c)
		return 1
	})
}

// Sweep returns the sweep of a ray against one collider, whose motion it keeps in m.
func (v View) Sweep(r *Ray, f *Fixture, m *narrowphase.Motion) narrowphase.Sweep {
	*m = v.Motion(f.Handle)
	return sweepOf(v.record(f.Handle.slot()), m, r)
}

// Exposure says how much in the open the surface is by which a ray enters a wall.
// Of walls that it enters at one point, the greatest forms the face of them all:
// the others may be buried, like the sides of tiles at a seam.
func (v View) Exposure(r *Ray, wall *Fixture, enter float32) float32 {
	var m narrowphase.Motion
	sweep := v.Sweep(r, wall, &m)
	return sweep.Lean(enter)
}

// Entry returns how the ray's first crossing of a collider that is not stale
// begins, with no help from the broad phase. Tests check that phase against it.
func (v View) Entry(r *Ray, h Handle) (c Crossing, found bool) {
	var w whole
	part := v.record(h.slot())
	v.whole(part.root, &w)
	found = part.root != v.tagOf(r.Ignore) && r.meets(&part.Fixture) && v.enter(r, part, &w, &c)
	return c, found
}
