package spatial

import (
	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/internal/geom"
)

// MaxPolygonPoints is the most points that a polygon may have.
const MaxPolygonPoints = narrowphase.MaxPolygonPoints

// A Form says how to read a shape's points.
type Form uint8

// The forms of a [Shape]. A box is a polygon.
const (
	FormSegment Form = iota + 1 // two ends
	FormCircle                  // a centre, and a radius
	FormCapsule                 // two ends, and a radius
	FormPolygon                 // the corners in order
)

// String returns the form's name in lower case.
func (f Form) String() string { return narrowphase.Form(f).String() }

// A Shape is an immutable, closed set of points: touching it is a hit.
// Every shape but a segment is solid. The zero Shape is invalid.
type Shape struct{ shape narrowphase.Shape }

// Point returns the shape of a single point, for [Space.AppendOverlaps].
func Point(p Vec) Shape { return Segment(p, p) }

// Segment returns the two-sided line from a to b.
func Segment(a, b Vec) Shape { return newShape(FormSegment, 0, a, b) }

// Circle returns a disc.
func Circle(centre Vec, radius float32) Shape { return newShape(FormCircle, radius, centre) }

// Capsule returns every point within radius of the line from a to b.
func Capsule(a, b Vec, radius float32) Shape { return newShape(FormCapsule, radius, a, b) }

// Box returns the axis-aligned box with opposite corners a and b.
// Use [Shape.Rotate] to turn it.
func Box(a, b Vec) Shape { return Polygon(a, Vec{b.X, a.Y}, b, Vec{a.X, b.Y}) }

// Polygon returns the area inside the given corners, convex or not, in either
// winding. Where its outline crosses itself, the even-odd rule decides.
func Polygon(corners ...Vec) Shape { return newShape(FormPolygon, 0, corners...) }

func newShape(form Form, radius float32, points ...Vec) Shape {
	return Shape{narrowphase.NewShape(narrowphase.Form(form), radius, geom.Vecs(points)...)}
}

// Form returns the shape's form.
func (s Shape) Form() Form { return Form(s.shape.Form) }

// Radius returns the radius of a circle or capsule, and zero for other forms.
func (s Shape) Radius() float32 { return s.shape.Radius }

// AppendPoints appends the points that the shape's [Form] describes to dst.
func (s Shape) AppendPoints(dst []Vec) []Vec {
	for _, p := range s.shape.Points() {
		dst = append(dst, Vec(p))
	}
	return dst
}

// Translate returns the shape moved by offset.
func (s Shape) Translate(offset Vec) Shape {
	return Shape{s.shape.Transform(func(p geom.Vec) geom.Vec { return p.Add(geom.Vec(offset)) })}
}

// Rotate returns the shape turned about pivot, from +x towards +y.
func (s Shape) Rotate(pivot Vec, degrees float32) Shape {
	about := geom.Vec(pivot)
	return Shape{s.shape.Transform(func(p geom.Vec) geom.Vec { return p.Sub(about).Rotate(degrees).Add(about) })}
}

// Bounds returns the corners of the smallest axis-aligned box around the shape.
func (s Shape) Bounds() (lo, hi Vec) {
	b := s.shape.Bounds()
	return Vec(b.Lo), Vec(b.Hi)
}

// Validate reports why the shape cannot be part of a world, or nil if it can.
func (s Shape) Validate() error { return s.shape.Validate() }
