package spatial

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/layers"
)

// A View is a space at one instant, from [Space.At]. Its queries are those of
// [Space], with every collider standing where it was then, so a ray's During makes
// no difference. They cost what lies near them, and they only read: any number of
// goroutines may ask, of any views, between edits.
//
// A view lasts until its tick has dropped out of the space's history.
type View struct {
	view   collision.View
	time   float32 // in that view's tick
	sweeps bool    // it is the space's own, in which rays say when they fly
}

func (s *Space) now() View { return View{view: s.core().Now(), time: 1, sweeps: true} }

var errForgotten = errors.New("the view is of a tick that the space does not remember")

func (v View) window(w Window) collision.Window {
	if v.sweeps {
		return collision.Window{Start: 1 - w.Since, Finish: 1 - w.Until}
	}
	return collision.Instant(v.time)
}

// ray checks a ray, and fills in the core's form of it.
func (v View) ray(inner *collision.Ray, r *Ray) error {
	if !v.view.Valid() {
		return errForgotten
	}
	// A field at a time: the CPU stalls when it copies in one piece what was just written in several.
	inner.From, inner.To = geom.Vec(r.From), geom.Vec(r.To)
	inner.Radius = r.Radius
	inner.During, inner.Height = v.window(r.During), r.Height
	inner.Classes = classes(r.Links, r.Sensors, r.NoBodies)
	inner.Filter.All, inner.Filter.Any = r.Filter.All, r.Filter.Any
	inner.Filter.None, inner.Ignore = r.Filter.None, collision.Handle(r.Ignore)
	return r.validate()
}

func (v View) fixture(h Handle) *collision.Fixture { return v.view.Fixture(collision.Handle(h)) }

func (v View) compareColliders(a, b Handle) int { return v.fixture(a).Compare(v.fixture(b)) }

func (v View) compareHits(a, b Hit) int {
	if a.T != b.T {
		return cmp.Compare(a.T, b.T)
	}
	return v.compareColliders(a.Collider, b.Collider)
}

// Collider is [Space.Collider].
func (v View) Collider(h Handle) (Collider, error) {
	if !v.view.Valid() {
		return Collider{}, errForgotten
	}
	c, err := v.view.Collider(collision.Handle(h), v.time)
	return colliderOf(&c), err
}

// Cast is [Space.Cast].
func (v View) Cast(r Ray) (Hit, error) {
	var hit Hit
	err := v.cast(&r, &hit)
	return hit, err
}

func (v View) cast(r *Ray, hit *Hit) error {
	var inner collision.Ray
	if err := v.ray(&inner, r); err != nil {
		return err
	}
	var first collision.Crossing
	if v.view.First(&inner, &first) {
		hit.set(&first)
	}
	return nil
}

// AppendHits is [Space.AppendHits].
func (v View) AppendHits(dst []Hit, r Ray) ([]Hit, error) {
	var inner collision.Ray
	if err := v.ray(&inner, &r); err != nil {
		return dst, err
	}
	start := len(dst)
	v.view.EachEntry(&inner, func(c collision.Crossing) {
		dst = append(dst, Hit{})
		dst[len(dst)-1].set(&c)
	})
	slices.SortFunc(dst[start:], v.compareHits)
	return dst[:start+len(slices.Compact(dst[start:]))], nil
}

// Visible is [Space.Visible].
func (v View) Visible(from, to Vec, filter layers.Filter) (bool, error) {
	var inner collision.Ray
	if err := v.ray(&inner, &Ray{From: from, To: to, Filter: filter, NoBodies: true}); err != nil {
		return false, err
	}
	return !v.view.Blocked(&inner), nil
}

// Slide is [Space.Slide].
func (v View) Slide(r Ray) (Vec, error) {
	var inner collision.Ray
	if err := v.ray(&inner, &r); err != nil {
		return r.From, err
	}
	inner.During = collision.Instant(v.time)
	return Vec(v.view.Slide(inner)), nil
}

// AppendOverlaps is [Space.AppendOverlaps].
func (v View) AppendOverlaps(dst []Handle, shape Shape, filter layers.Filter) ([]Handle, error) {
	var terms collision.Ray
	if err := errors.Join(shape.Validate(), v.ray(&terms, &Ray{Filter: filter})); err != nil {
		return dst, fmt.Errorf("overlap: %w", err)
	}
	start := len(dst)
	v.view.EachOverlap(&shape.shape, terms, func(f *collision.Fixture) { dst = append(dst, Handle(f.Handle)) })
	slices.SortFunc(dst[start:], v.compareColliders)
	return dst[:start+len(slices.Compact(dst[start:]))], nil
}

// Closest is [Space.Closest].
func (v View) Closest(h Handle, p Vec) (point, normal Vec, err error) {
	if !v.view.Valid() {
		return Vec{}, Vec{}, errForgotten
	}
	f := v.fixture(h)
	if f == nil {
		return Vec{}, Vec{}, fmt.Errorf("closest point of %v: %w", h, ErrStale)
	}
	if err := p.Validate(); err != nil {
		return Vec{}, Vec{}, fmt.Errorf("closest point to %w", err)
	}
	nearest, outwards := v.view.Closest(f, geom.Vec(p), v.time)
	return Vec(nearest), Vec(outwards), nil
}
