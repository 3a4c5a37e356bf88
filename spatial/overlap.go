package spatial

import (
	"fmt"
	"slices"

	"github.com/salvo-sim/salvo/layers"
)

// Point returns the shape of a single point, for [Space.AppendOverlaps].
func Point(p Vec) Shape { return Segment(p, p) }

// AppendOverlaps appends the colliders that match the filter and touch the
// given shape, in order of ID.
func (s *Space) AppendOverlaps(dst []Handle, shape Shape, filter layers.Filter) ([]Handle, error) {
	if err := shape.Validate(); err != nil {
		return dst, fmt.Errorf("overlap: %w", err)
	}
	area := outline{Shape: &shape}
	around := Ray{Radius: shape.radius, Filter: filter}
	around.From, around.To = area.edge(0)
	if shape.form == FormPolygon {
		b := shape.bounds()
		around.From = b.lo.Lerp(b.hi, 0.5)
		around.To, around.Radius = around.From, around.From.Sub(b.lo).Len()+2*Tolerance(b.lo, b.hi)
	}
	start := len(dst)
	s.eachCollider(&around, func(slot int32) {
		if o, _ := s.frame(&around, slot); area.overlaps(o) {
			dst = append(dst, s.handle(slot))
		}
	})
	slices.SortFunc(dst[start:], s.compareColliders)
	return dst[:start+len(slices.Compact(dst[start:]))], nil
}

func (o outline) overlaps(other outline) bool {
	for i := range o.edges() {
		a, b := o.edge(i)
		if _, ok := other.first(&path{a, b, o.radius}, 1); ok {
			return true
		}
	}
	return o.contains(other.point(0))
}

// Closest returns the point of a collider that is nearest to p, and the
// outward normal there. If p is in the collider they are p itself and zero.
func (s *Space) Closest(h Handle, p Vec) (point, normal Vec, err error) {
	r, err := s.find(h)
	if err != nil {
		return Vec{}, Vec{}, fmt.Errorf("closest point of %w", err)
	}
	if err := p.Validate(); err != nil {
		return Vec{}, Vec{}, fmt.Errorf("closest point to %w", err)
	}
	point, normal = outline{Shape: &r.shape, offset: r.position}.closest(p)
	return point, normal, nil
}
