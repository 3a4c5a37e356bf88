// Package outline measures and traces colliders, for the commands that
// describe and draw them.
package outline

import (
	"cmp"

	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A Box is the rectangle between two corners. The zero Box holds no point.
type Box struct {
	Lo, Hi spatial.Vec
	filled bool
}

// With returns the smallest box that holds b and p.
func (b Box) With(p spatial.Vec) Box {
	if !b.filled {
		return Box{p, p, true}
	}
	return Box{spatial.V(min(b.Lo.X, p.X), min(b.Lo.Y, p.Y)), spatial.V(max(b.Hi.X, p.X), max(b.Hi.Y, p.Y)), true}
}

// Grow returns b with a margin on every side.
func (b Box) Grow(margin float32) Box {
	return Box{b.Lo.Sub(spatial.V(margin, margin)), b.Hi.Add(spatial.V(margin, margin)), true}
}

// Holds reports whether a point is in the box, or on its edge.
func (b Box) Holds(p spatial.Vec) bool {
	return b.filled && p.X >= b.Lo.X && p.X <= b.Hi.X && p.Y >= b.Lo.Y && p.Y <= b.Hi.Y
}

// Size returns the box's width and height.
func (b Box) Size() spatial.Vec { return b.Hi.Sub(b.Lo) }

// Longest returns the length of the box's longer side.
func (b Box) Longest() float32 { return max(b.Size().X, b.Size().Y) }

// Clamp returns the point of the box that is nearest to p.
func (b Box) Clamp(p spatial.Vec) spatial.Vec {
	return spatial.V(min(max(p.X, b.Lo.X), b.Hi.X), min(max(p.Y, b.Lo.Y), b.Hi.Y))
}

// Placed returns a collider's shape where its Angle and Position put it.
func Placed(c *spatial.Collider) spatial.Shape {
	shape := c.Shape
	if c.Angle != 0 {
		shape = shape.Rotate(spatial.Vec{}, c.Angle)
	}
	if c.Position != (spatial.Vec{}) {
		shape = shape.Translate(c.Position)
	}
	return shape
}

// Bounds returns the box around the colliders on any of the given floors.
func Bounds(colliders []spatial.Collider, floors layers.Mask) (b Box) {
	for i := range colliders {
		if c := &colliders[i]; c.Mask&floors != 0 {
			lo, hi := Placed(c).Bounds()
			b = b.With(lo).With(hi)
		}
	}
	return b
}

// Floors returns the floors that any of the colliders is on.
func Floors(colliders []spatial.Collider) (floors layers.Mask) {
	for i := range colliders {
		floors |= colliders[i].Mask & layers.AllFloors
	}
	return floors
}

// Of returns a collider's edge as a line, with the given number of steps for
// each half of a circle. For any shape but a segment it ends where it starts.
func Of(c *spatial.Collider, steps int) []spatial.Vec {
	points := Placed(c).AppendPoints(nil)
	if radius := c.Shape.Radius(); radius > 0 {
		ends := [2]spatial.Vec{points[0], points[len(points)-1]}
		spoke := cmp.Or(ends[1].Sub(ends[0]).Unit(), spatial.V(1, 0)).Scale(radius)
		points = nil
		for half, end := range ends {
			for i := range steps + 1 {
				points = append(points, end.Add(spoke.Rotate(90+float32(180*(half*steps+i))/float32(steps))))
			}
		}
	}
	if len(points) > 2 {
		points = append(points, points[0])
	}
	return points
}
