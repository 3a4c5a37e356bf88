package collision

import (
	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/internal/geom"
)

// EachOverlap calls meet with each collider that touches a shape, in no order and
// perhaps more than once. Terms gives the time and what to meet; its path is not read.
func (v View) EachOverlap(shape *narrowphase.Shape, terms Ray, meet func(*Fixture)) {
	area := shape.At(narrowphase.Pose{})
	terms.From, terms.To = area.Edge(0)
	terms.Radius = shape.Radius
	if shape.Form == narrowphase.Polygon {
		b := shape.Bounds()
		middle := b.Lo.Lerp(b.Hi, 0.5)
		terms.Path = narrowphase.Path{From: middle, To: middle, Radius: middle.Sub(b.Lo).Len() + 2*geom.Tolerance(b.Lo, b.Hi)}
	}
	v.eachCandidate(&terms, func(part *record, w whole) float32 {
		if outline := part.shape.At(w.motion.At(terms.During.Start)); area.Overlaps(&outline) {
			meet(&part.Fixture)
		}
		return 1
	})
}

// Closest returns the point of a collider that is nearest to p at a time, and the outward normal there.
func (v View) Closest(f *Fixture, p geom.Vec, time float32) (point, normal geom.Vec) {
	motion := v.Motion(f.Handle)
	outline := v.record(f.Handle.slot()).shape.At(motion.At(time))
	return outline.Closest(p)
}
