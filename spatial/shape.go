package spatial

import (
	"errors"
	"fmt"
	"slices"
)

// MaxPolygonPoints is the most points that a polygon may have.
const MaxPolygonPoints = 4096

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
func (f Form) String() string {
	if f < FormSegment || f > FormPolygon {
		return fmt.Sprintf("Form(%d)", uint8(f))
	}
	return [...]string{"segment", "circle", "capsule", "polygon"}[f-FormSegment]
}

// A Shape is an immutable, closed set of points: touching it is a hit.
// Every shape but a segment is solid. The zero Shape is invalid.
type Shape struct {
	form   Form
	count  uint8 // points in few
	radius float32
	few    [4]Vec // holds most shapes without an allocation
	many   []Vec
}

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
	s := Shape{form: form, radius: radius}
	if len(points) > len(s.few) {
		s.many = append(make([]Vec, 0, len(points)), points...)
	} else {
		s.count = uint8(copy(s.few[:], points))
	}
	return s
}

// Form returns the shape's form.
func (s Shape) Form() Form { return s.form }

// Radius returns the radius of a circle or capsule, and zero for other forms.
func (s Shape) Radius() float32 { return s.radius }

// AppendPoints appends the points that the shape's [Form] describes to dst.
func (s Shape) AppendPoints(dst []Vec) []Vec { return append(dst, s.points()...) }

// Translate returns the shape moved by offset.
func (s Shape) Translate(offset Vec) Shape {
	return s.transform(func(p Vec) Vec { return p.Add(offset) })
}

// Rotate returns the shape turned about pivot, from +x towards +y.
func (s Shape) Rotate(pivot Vec, degrees float32) Shape {
	return s.transform(func(p Vec) Vec { return p.Sub(pivot).Rotate(degrees).Add(pivot) })
}

// Bounds returns the corners of the smallest axis-aligned box around the shape.
func (s Shape) Bounds() (lo, hi Vec) {
	b := s.bounds()
	return b.lo, b.hi
}

// Validate reports why the shape cannot be part of a world, or nil if it can.
func (s Shape) Validate() error {
	points := s.points()
	switch s.form {
	case FormSegment:
	case FormCircle, FormCapsule:
		if !(s.radius > 0 && s.radius <= MaxCoordinate) {
			return fmt.Errorf("%v radius %g is not above 0 and at most %d", s.form, s.radius, MaxCoordinate)
		}
	case FormPolygon:
		if len(points) < 3 || len(points) > MaxPolygonPoints {
			return fmt.Errorf("polygon has %d points, not 3 to %d", len(points), MaxPolygonPoints)
		}
	default:
		return errors.New("no shape")
	}
	for _, p := range points {
		if err := p.Validate(); err != nil {
			return fmt.Errorf("%v point %w", s.form, err)
		}
	}
	if err := s.bounds().validate(); err != nil {
		return fmt.Errorf("%v extent %w", s.form, err)
	}
	return nil
}

func (s *Shape) validateAt(position Vec) error {
	if err := position.Validate(); err != nil {
		return fmt.Errorf("position %w", err)
	}
	if err := s.bounds().shift(position).validate(); err != nil {
		return fmt.Errorf("at position %v, extent %w", position, err)
	}
	return nil
}

func (s *Shape) points() []Vec {
	if s.many != nil {
		return s.many
	}
	return s.few[:s.count]
}

func (s Shape) transform(f func(Vec) Vec) Shape {
	s.many = slices.Clone(s.many)
	points := s.points()
	for i, p := range points {
		points[i] = f(p)
	}
	return s
}

func (s *Shape) bounds() bounds {
	b := noBounds()
	for _, p := range s.points() {
		b = b.union(bounds{p, p})
	}
	return b.grow(s.radius)
}
