package spatial

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/salvo-sim/salvo/layers"
)

// A Ray is a point, or with a Radius a circle, swept from From to To.
// One of no length tests a single place.
type Ray struct {
	From, To Vec
	Radius   float32
	Filter   layers.Filter
	Ignore   Handle // a collider, with the rest of its body, that the ray passes through
	During   Window
	Links    bool // whether the ray meets floor links too
	NoBodies bool // whether it passes through every body
}

// A Window is the part of the current tick in which a ray flies, measured
// back from the tick's end: {1, 0} is all of it. Colliders that are moving are
// swept against the ray. In the zero Window, they are where they were last put.
type Window struct{ Since, Until float32 }

func (w Window) valid() bool { return 0 <= w.Until && w.Until <= w.Since && w.Since <= 1 }

// whole compares bits, which is quicker than comparing floats.
func (w Window) whole() bool {
	return uint64(math.Float32bits(w.Since))|uint64(math.Float32bits(w.Until))<<32 == uint64(math.Float32bits(1))
}

// At returns the ray's centre at the fraction t.
func (r Ray) At(t float32) Vec { return r.From.Lerp(r.To, t) }

// Validate reports why r cannot be cast, or nil if it can.
func (r Ray) Validate() error {
	if err := r.From.Validate(); err != nil {
		return fmt.Errorf("ray start %w", err)
	}
	if err := r.To.Validate(); err != nil {
		return fmt.Errorf("ray end %w", err)
	}
	if !(r.Radius >= 0 && r.Radius <= MaxCoordinate) {
		return fmt.Errorf("ray radius %g is not from 0 to %d", r.Radius, MaxCoordinate)
	}
	if !r.During.valid() {
		return fmt.Errorf("ray window %v does not run forwards within one tick", r.During)
	}
	return nil
}

func (r *Ray) path() path { return path{r.From, r.To, r.Radius} }

// A Hit is where a ray first touches a collider. The zero Hit is a miss.
type Hit struct {
	Collider Handle
	T        float32 // the fraction of the ray, from 0 to 1
	Normal   Vec     // of unit length, facing the ray; zero if Inside
	Material MaterialID
	Inside   bool // the ray starts in the collider, and T is 0
	Body     bool // the collider is a hitbox of a body
	Moved    bool // it has been moved or teleported in this tick
	Link     bool // the collider is a floor link
}

// Cast returns the ray's first hit. Of hits at the same T, the collider with
// the lowest ID comes first.
func (s *Space) Cast(r Ray) (Hit, error) {
	if err := r.Validate(); err != nil {
		return Hit{}, err
	}
	return s.cast(&r), nil
}

func (s *Space) cast(r *Ray) Hit { return s.castBeside(r, 0, Hit{}) }

// castBeside is cast for a ray that has been tested on one body, with the result first.
func (s *Space) castBeside(r *Ray, tested int32, first Hit) Hit {
	ignored := s.bodyOf(r.Ignore)
	s.index.visit(r, func(root int32) float32 {
		if root != ignored && root != tested {
			s.castBody(r, root, &first)
		}
		return first.limit()
	})
	return first
}

// limit returns the fraction of a ray within which a hit could come before h.
func (h *Hit) limit() float32 {
	if h.Collider == 0 {
		return 1
	}
	return h.T
}

// castBody replaces first with any earlier hit on the hitboxes of a body.
func (s *Space) castBody(r *Ray, root int32, first *Hit) {
	for slot := root; slot != 0; slot = s.records[slot].next {
		if hit, ok := s.castOne(r, slot, first.limit()); ok && (first.Collider == 0 || s.compareHits(hit, *first) < 0) {
			*first = hit
		}
	}
}

func (s *Space) castOne(r *Ray, slot int32, limit float32) (Hit, bool) {
	if !s.records[slot].meets(r) {
		return Hit{}, false
	}
	o, p := s.frame(r, slot)
	c, ok := o.first(&p, limit)
	return s.hit(slot, c), ok
}

func (c *record) meets(r *Ray) bool {
	return c.live && r.Filter.Match(c.mask) && (r.Links || !c.link) && (!r.NoBodies || !c.body)
}

// frame returns a collider at the end of its move, and the path that a ray
// takes as seen from there.
func (s *Space) frame(r *Ray, slot int32) (outline, path) {
	c, p := &s.records[slot], r.path()
	o := outline{Shape: &c.shape, offset: c.position}
	if motion := s.motion(c); motion != (Vec{}) && r.During != (Window{}) {
		o.moving = true
		p.from, p.to = p.from.Add(motion.Scale(r.During.Since)), p.to.Add(motion.Scale(r.During.Until))
	}
	return o, p
}

func (s *Space) hit(slot int32, c piece) Hit {
	r := &s.records[slot]
	return Hit{
		Collider: s.handle(slot), T: c.enter, Normal: c.normal, Material: r.material,
		Inside: c.inside, Body: r.body, Moved: r.movedAt == s.history.stamp(), Link: r.link,
	}
}

// bodyOf returns the slot that stands for h's body in the index, or 0.
func (s *Space) bodyOf(h Handle) int32 { return s.index.tag(h).root }

func (s *Space) compareHits(a, b Hit) int {
	if a.T != b.T {
		return cmp.Compare(a.T, b.T)
	}
	return s.compareColliders(a.Collider, b.Collider)
}

func (s *Space) compareColliders(a, b Handle) int {
	return cmp.Or(cmp.Compare(s.records[a.slot()].id, s.records[b.slot()].id), cmp.Compare(a.slot(), b.slot()))
}

// eachCollider calls meet with every collider that r may touch and does not
// ignore, perhaps more than once.
func (s *Space) eachCollider(r *Ray, meet func(slot int32)) {
	ignored := s.bodyOf(r.Ignore)
	s.index.visit(r, func(root int32) float32 {
		for slot := root; slot != 0 && root != ignored; slot = s.records[slot].next {
			if s.records[slot].meets(r) {
				meet(slot)
			}
		}
		return 1
	})
}

// AppendHits appends the ray's first hit on each collider that it touches, in
// order of T and then of ID.
func (s *Space) AppendHits(dst []Hit, r Ray) ([]Hit, error) {
	if err := r.Validate(); err != nil {
		return dst, err
	}
	start := len(dst)
	s.eachCollider(&r, func(slot int32) {
		if hit, ok := s.castOne(&r, slot, 1); ok {
			dst = append(dst, hit)
		}
	})
	slices.SortFunc(dst[start:], s.compareHits)
	return dst[:start+len(slices.Compact(dst[start:]))], nil
}

// Visible reports whether no wall that matches the filter touches the line
// between two points. Bodies do not block the view.
func (s *Space) Visible(from, to Vec, filter layers.Filter) (bool, error) {
	hit, err := s.Cast(Ray{From: from, To: to, Filter: filter, NoBodies: true})
	return hit.Collider == 0 && err == nil, err
}
