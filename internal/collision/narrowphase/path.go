// Package narrowphase finds exactly where a ray touches one shape.
//
// Whether a ray of no radius meets a still segment or polygon is decided by
// exact signs, so nothing slips between shapes that share a vertex. Whatever is
// round or moving is measured in float64 instead, and is never thinner than its
// rounding: see [Sweep].
//
// A [Primitive] is the quick form of the commonest shapes, and an [Outline] the
// general form of all.
package narrowphase

import "github.com/salvo-sim/salvo/internal/geom"

// A Path is a circle swept along a line, as one shape sees it.
type Path struct {
	From, To geom.Vec
	Radius   float32
}

// A Span is a stretch of a path that touches a shape, in fractions of the path.
type Span struct {
	Enter, Exit float32
	Normal      geom.Vec // outwards, unless Inside
	ExitNormal  geom.Vec // outwards, unless Open

	lean    float32 // see leanOf; not yet known if it crosses
	edge    uint16
	crosses bool // the path meets that edge at one point
	toggles bool // the path passes into or out of a polygon here

	Inside bool // the path starts in it
	Open   bool // the path ends in it
}
