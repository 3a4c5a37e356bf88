package narrowphase

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/salvo-sim/salvo/internal/geom"
)

// MaxPolygonPoints is the most points that a polygon may have.
const MaxPolygonPoints = 4096

// A Form says how to read a shape's points. The values are those of spatial.Form.
type Form uint8

// The forms of a [Shape].
const (
	Segment Form = iota + 1
	Circle
	Capsule
	Polygon
)

// String returns the form's name in lower case.
func (f Form) String() string {
	if f < Segment || f > Polygon {
		return fmt.Sprintf("Form(%d)", uint8(f))
	}
	return [...]string{"segment", "circle", "capsule", "polygon"}[f-Segment]
}

// A Shape is an immutable, closed set of points.
type Shape struct {
	Form   Form
	count  uint8 // points in few
	Radius float32
	few    [4]geom.Vec // holds most shapes without an allocation
	many   []geom.Vec
}

// NewShape returns a shape with a copy of the points.
func NewShape(form Form, radius float32, points ...geom.Vec) Shape {
	s := Shape{Form: form, Radius: radius}
	if len(points) > len(s.few) {
		s.many = append(make([]geom.Vec, 0, len(points)), points...)
	} else {
		s.count = uint8(copy(s.few[:], points))
	}
	return s
}

// Points returns the shape's points, which must not be changed.
func (s *Shape) Points() []geom.Vec {
	if s.many != nil {
		return s.many
	}
	return s.few[:s.count]
}

// Transform returns the shape with f applied to each point.
func (s Shape) Transform(f func(geom.Vec) geom.Vec) Shape {
	s.many = slices.Clone(s.many)
	points := s.Points()
	for i, p := range points {
		points[i] = f(p)
	}
	return s
}

// Bounds returns the smallest axis-aligned box around the shape.
func (s *Shape) Bounds() geom.Bounds {
	b := geom.NoBounds()
	for _, p := range s.Points() {
		b = b.With(p)
	}
	return b.Grow(s.Radius)
}

// Reach returns the distance from the origin to the shape's furthest point.
func (s *Shape) Reach() float64 {
	var square float64
	for _, p := range s.Points() {
		square = max(square, p.Wide().Dot(p.Wide()))
	}
	return math.Sqrt(square) + float64(s.Radius)
}

// Validate reports why the shape cannot be part of a world, or nil if it can.
func (s *Shape) Validate() error {
	points := s.Points()
	switch s.Form {
	case Segment:
	case Circle, Capsule:
		if !(s.Radius > 0 && s.Radius <= geom.MaxCoordinate) {
			return fmt.Errorf("%v radius %g is not above 0 and at most %d", s.Form, s.Radius, geom.MaxCoordinate)
		}
	case Polygon:
		if len(points) < 3 || len(points) > MaxPolygonPoints {
			return fmt.Errorf("polygon has %d points, not 3 to %d", len(points), MaxPolygonPoints)
		}
	default:
		return errors.New("no shape")
	}
	for _, p := range points {
		if err := p.Validate(); err != nil {
			return fmt.Errorf("%v point %w", s.Form, err)
		}
	}
	if err := s.Bounds().Validate(); err != nil {
		return fmt.Errorf("%v extent %w", s.Form, err)
	}
	return nil
}
