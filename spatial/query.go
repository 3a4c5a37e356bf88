package spatial

import "github.com/salvo-sim/salvo/layers"

// Cast returns the ray's first hit. Of hits at the same T, the collider with
// the lowest ID comes first.
func (s *Space) Cast(r Ray) (Hit, error) { return s.cast(&r) }

// cast leaves Cast small enough to be inlined, which spares a copy of the hit.
func (s *Space) cast(r *Ray) (hit Hit, err error) {
	err = s.now().cast(r, &hit)
	return hit, err
}

// AppendHits appends the ray's first hit on each collider that it touches, in
// order of T and then of ID.
func (s *Space) AppendHits(dst []Hit, r Ray) ([]Hit, error) { return s.now().AppendHits(dst, r) }

// AppendCrossings appends every passage of the ray through a collider, in
// order of T and then of ID. A concave polygon may have several.
func (s *Space) AppendCrossings(dst []Crossing, r Ray) ([]Crossing, error) {
	return s.now().AppendCrossings(dst, r)
}

// Visible reports whether no wall that matches the filter touches the line
// between two points. Bodies do not block the view. To see over low cover, or
// not through smoke, cast a [Ray] with NoBodies and a Height or Sensors.
func (s *Space) Visible(from, to Vec, filter layers.Filter) (bool, error) {
	return s.now().Visible(from, to, filter)
}

// Slide moves a circle along the ray as a player walks: up to the first
// collider in the way, then along it. It returns where the centre ends.
// A circle that starts in contact with something can move along or away from
// it, but no deeper. It fits a gap of just its own width.
func (s *Space) Slide(r Ray) (Vec, error) { return s.now().Slide(r) }

// AppendOverlaps appends the colliders that match the filter and touch the
// given shape, in order of ID. Links and sensors are not among them: a [Ray] of
// no length finds those.
func (s *Space) AppendOverlaps(dst []Handle, shape Shape, filter layers.Filter) ([]Handle, error) {
	return s.now().AppendOverlaps(dst, shape, filter)
}

// Closest returns the point of a collider that is nearest to p, and the
// outward normal there. If p is in the collider they are p itself and zero.
func (s *Space) Closest(h Handle, p Vec) (point, normal Vec, err error) { return s.now().Closest(h, p) }
