package narrowphase

import (
	"cmp"
	"math"
	"slices"

	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/geom"
)

// A Pose places a shape: turned by Angle degrees about its origin, and then moved.
type Pose struct {
	Position geom.Vec
	Angle    float32
}

// An Outline is a shape in place. Its points are rounded to float32, and in
// the same way for all shapes, so those that share a vertex and a pose still do.
type Outline struct {
	*Shape
	offset   geom.Vec
	rotation geom.Rotation
	turned   bool
	skin     float32 // thickens it
}

// At returns the shape in a pose.
func (s *Shape) At(pose Pose) Outline {
	o := Outline{Shape: s, offset: pose.Position, turned: pose.Angle != 0}
	if o.turned {
		o.rotation = geom.Degrees(float64(pose.Angle))
	}
	return o
}

// Point returns one of the shape's points, in place.
func (o *Outline) Point(i int) geom.Vec {
	p := o.Points()[i]
	if o.turned {
		return o.rotation.Apply(p.Wide()).Add(o.offset.Wide()).Narrow()
	}
	return p.Add(o.offset)
}

// Edges returns the number of edges. That of a circle has no length.
func (o *Outline) Edges() int {
	if o.Form == Polygon {
		return len(o.Points())
	}
	return 1
}

// Edge returns the ends of an edge.
func (o *Outline) Edge(i int) (a, b geom.Vec) {
	if i+1 == len(o.Points()) {
		return o.Point(i), o.Point(0)
	}
	return o.Point(i), o.Point(i + 1)
}

// Bounds returns the smallest axis-aligned box around the outline.
func (o *Outline) Bounds() geom.Bounds {
	b := geom.NoBounds()
	for i := range o.Points() {
		b = b.With(o.Point(i))
	}
	return b.Grow(o.Radius)
}

// contains reports whether p is in a polygon's interior. On its boundary the
// answer may go either way.
func (o *Outline) contains(p geom.Vec) bool {
	if o.Form != Polygon {
		return false
	}
	inside := false
	for i := range o.Edges() {
		a, b := o.Edge(i)
		if (a.Y > p.Y) != (b.Y > p.Y) && (geom.Orient(a, b, p) > 0) == (b.Y > a.Y) {
			inside = !inside
		}
	}
	return inside
}

// clearance returns how far from its edges the centre of a path touches the outline.
func (o *Outline) clearance(p *Path) float64 {
	return float64(o.Radius) + float64(p.Radius) + float64(o.skin)
}

// touch returns where the path touches one edge.
func (o *Outline) touch(p *Path, edge int) (s Span, touches bool) {
	a, b := o.Edge(edge)
	if radius := o.clearance(p); radius > 0 {
		return s, !p.Passes(a, b, radius) && p.round(&rounded{a: a.Wide(), b: b.Wide(), radius: radius}, &s)
	}
	s, touches = p.segment(a, b)
	s.edge = uint16(edge)
	if o.Form == Polygon && s.Enter == 0 {
		s.Inside, s.Normal = true, geom.Vec{}
	}
	return s, touches
}

// First returns how the path's first span in the outline begins.
func (o *Outline) First(p *Path) (first Span, found bool) {
	if o.contains(p.From) {
		return Span{Inside: true}, true
	}
	for i := range o.Edges() {
		if s, touches := o.touch(p, i); touches && (!found || o.compare(p, &s, &first) < 0) {
			first, found = s, true
		}
	}
	return first, found
}

func (o *Outline) compare(p *Path, a, b *Span) int {
	if a.Enter != b.Enter {
		return cmp.Compare(a.Enter, b.Enter)
	}
	if a.Inside != b.Inside {
		return kernel.OneIf(b.Inside) - kernel.OneIf(a.Inside)
	}
	return cmp.Compare(o.lean(p, b), o.lean(p, a))
}

// lean returns a span's lean. Only a tie needs it, so it is not worked out before.
func (o *Outline) lean(p *Path, s *Span) float32 {
	switch {
	case s.crosses:
		a, b := o.Edge(int(s.edge))
		return p.leanOf(a, b, s.Enter)
	case s.lean == 0: // a round surface
		return float32(math.Abs(s.Normal.Wide().Cross(p.delta().Unit())))
	}
	return s.lean
}

// Lean says how exposed the surface is by which a path enters the outline at a
// fraction. Of several that meet at a point, the greatest is in the open.
func (o *Outline) Lean(p *Path, enter float32) float32 {
	const anywhere = 0x1p-20 // a primitive's test may have rounded the fraction another way
	lean := float32(-1)
	for i := range o.Edges() {
		if s, touches := o.touch(p, i); touches && math.Abs(float64(s.Enter-enter)) <= anywhere {
			lean = max(lean, o.lean(p, &s))
		}
	}
	return lean
}

// AppendSpans appends each separate stretch of the path in the outline, in order.
func (o *Outline) AppendSpans(dst []Span, p *Path) []Span {
	start := len(dst)
	for i := range o.Edges() {
		if s, touches := o.touch(p, i); touches {
			dst = append(dst, s)
		}
	}
	if o.Form != Polygon {
		return dst
	}
	dst, inside := o.appendToggles(dst, p)
	if inside {
		dst = append(dst, Span{Inside: true, toggles: true})
	}
	slices.SortStableFunc(dst[start:], func(a, b Span) int { return o.compare(p, &a, &b) })
	return dst[:start+fuse(dst[start:])]
}

// appendToggles appends the points at which the path's centre passes between
// a polygon's inside and outside, and reports on which it starts. A vertex on
// the path counts as lying to its right, so each passage is seen once.
func (o *Outline) appendToggles(dst []Span, p *Path) (_ []Span, inside bool) {
	const last = -2 // a lean below that of any edge
	if p.From == p.To {
		return dst, o.contains(p.From)
	}
	for i := range o.Edges() {
		a, b := o.Edge(i)
		leftA := geom.Orient(p.From, p.To, a) > 0
		if leftA == (geom.Orient(p.From, p.To, b) > 0) {
			continue
		}
		if s, crosses := p.segment(a, b); crosses {
			dst = append(dst, Span{Enter: s.Enter, Exit: s.Enter, lean: last, toggles: true})
		} else if leftA == (geom.Orient(a, b, p.From) > 0) {
			inside = !inside // the passage lies behind the start
		}
	}
	return dst, inside
}

// fuse joins, in place, sorted spans that touch or that have the polygon's
// interior between them, and returns how many are left.
func fuse(spans []Span) (n int) {
	inside := false
	for _, s := range spans {
		if n == 0 || !inside && s.Enter > spans[n-1].Exit {
			spans[n] = s
			n++
		} else if last := &spans[n-1]; !s.toggles {
			if s.Exit >= last.Exit { // at a vertex, the edge that leans back least is left last
				last.Exit, last.ExitNormal = s.Exit, s.ExitNormal
			}
			last.Open = last.Open || s.Open
		}
		inside = inside != s.toggles
	}
	if inside {
		spans[n-1].Exit, spans[n-1].Open = 1, true
	}
	return n
}

// Pressed is [Outline.First] for a circle that may start in contact with the
// outline. It passes over each edge that the circle starts on and is not closing
// in on, and gives a normal for one that it is. Closing tells which, from the way
// to the centre from the edge. A centre that is itself in the shape, or on it, has
// no side to be on: that span is Inside.
func (o *Outline) Pressed(p *Path, closing func(away geom.Vec64) bool) (first Span, found bool) {
	if _, outwards := o.Closest(p.From); outwards.IsZero() {
		return Span{Inside: true}, true
	}
	for i := range o.Edges() {
		s, touches := o.touch(p, i)
		if touches && s.Inside {
			away := o.awayFrom(i, p.From)
			s, touches = Span{Normal: away.Unit().Narrow(), lean: float32(-away.Len())}, closing(away)
		}
		if touches && (!found || o.compare(p, &s, &first) < 0) {
			first, found = s, true
		}
	}
	return first, found
}

// Closest returns the outline's nearest point to p and its normal, which is zero if p is inside.
func (o *Outline) Closest(p geom.Vec) (point, normal geom.Vec) {
	if o.contains(p) {
		return p, geom.Vec{}
	}
	return surface(p, o.away(p), o.Radius)
}

// away returns the way to p from the nearest edge.
func (o *Outline) away(p geom.Vec) (away geom.Vec64) {
	for i := range o.Edges() {
		if w := o.awayFrom(i, p); i == 0 || w.Dot(w) < away.Dot(away) {
			away = w
		}
	}
	return away
}

// awayFrom returns the way to p from one edge. Its direction is true however
// near p is, which that of a difference of two points would not be.
func (o *Outline) awayFrom(edge int, p geom.Vec) geom.Vec64 {
	a, b := o.Edge(edge)
	along, fromA, fromB := b.Wide().Sub(a.Wide()), p.Wide().Sub(a.Wide()), p.Wide().Sub(b.Wide())
	switch {
	case fromA.Dot(along) <= 0:
		return fromA
	case fromB.Dot(along) >= 0:
		return fromB
	}
	return along.Perp().Scale(geom.Orient(a, b, p) / along.Dot(along))
}

// Overlaps reports whether two outlines touch.
func (o *Outline) Overlaps(other *Outline) bool {
	for i := range o.Edges() {
		a, b := o.Edge(i)
		if _, touches := other.First(&Path{a, b, o.Radius}); touches {
			return true
		}
	}
	return o.contains(other.Point(0))
}
