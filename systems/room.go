package systems

import (
	"cmp"
	"math"

	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/internal/geom"
)

// Where a nudge goes. A spot that has sunk into the skin of an edge looks for
// refuges in the lanes along that edge, and takes the best.
//
// Beside a lone wall, the first point that it tries will do. In a crack it must go
// along the walls until they part. A round that has pierced its way into a sliver
// may find no safe point at all, and only then does it go back through a wall.

// Distances from a wall, in skins.
const (
	safe   = 1.0 / 3 // what one tick's rounding can take from a point that moves with the wall
	sunk   = 2.0 / 3 // and from any other it takes half of one at most
	roomy  = 1       // out of the skin
	nudged = 1.25    // still roomy after rounding
	nearby = 3       // a wall that a nudge might bring it too close to
)

// A spot is the start of a ray, among the walls that the ray could meet.
type spot struct {
	f    *flight
	ray  collision.Ray
	skin float32 // for walls that have less

	hosted bool // walls count only if they move with this
	with   narrowphase.Motion

	best     refuge // so far
	squeezed bool   // walls close in on it, so that only an ideal refuge is of use
}

// A refuge is a point to which a spot could be nudged.
type refuge struct {
	point    geom.Vec
	distance float32
	room     float64 // skins to the nearest wall, up to roomy
	toll     float32 // what it costs to pierce the dearest wall on the way, or noToll
}

const noToll = -1 // since a wall may cost nothing

// beats ranks refuges. The least toll comes second only to safety, since the
// cheapest way out of a sliver is no dearer than the way in.
func (r *refuge) beats(other *refuge) bool {
	return cmp.Or(
		cmp.Compare(min(r.room, safe), min(other.room, safe)),
		cmp.Compare(other.toll, r.toll),
		cmp.Compare(r.room, other.room),
		cmp.Compare(other.distance, r.distance),
	) > 0
}

func (r *refuge) ideal() bool      { return r.room == roomy && r.toll == noToll }
func (r *refuge) acceptable() bool { return r.room >= safe && r.toll == noToll }

// roomier returns the best refuge, if the spot has sunk into a skin and that is any gain.
func (s *spot) roomier() (point geom.Vec, found bool) {
	edges := s.edges()
	s.squeezed = anyCloseIn(edges)
	s.best = refuge{point: s.ray.From, room: roomy, toll: noToll}
	for i := range edges {
		s.best.room = min(s.best.room, edges[i].room())
	}
	for i := range edges {
		e := &edges[i]
		if e.gap >= sunk*e.skin {
			continue
		}
		if opposite := e.opposite(edges); opposite != nil {
			s.search(lane{beside: e, opposite: opposite})
		}
		s.search(lane{beside: e})
	}
	return s.best.point, s.best.distance > 0 && (!s.squeezed || s.best.ideal())
}

// A finding is what a search learns of one point.
type finding uint8

const (
	clearOfSkins finding = iota
	cramped
	crampedBehindWall // which the projectile's kind can pierce
	barred            // out of reach, or further than an ideal refuge
)

// try makes the point at the end of a way the best refuge, if it is.
func (s *spot) try(way geom.Vec64) finding {
	r := refuge{point: s.ray.From.Wide().Add(way).Narrow(), room: roomy}
	r.distance = r.point.Sub(s.ray.From).Len()
	if !r.point.InWorld() || s.best.ideal() && r.distance >= s.best.distance {
		return barred
	}
	r.toll = s.tollTo(r.point)
	if r.toll != noToll && !s.mayPay(r.toll) {
		return barred
	}
	s.eachEdge(r.point, func(e edge) { r.room = min(r.room, e.room()) })
	if r.beats(&s.best) {
		s.best = r
	}
	switch {
	case r.room == roomy:
		return clearOfSkins
	case r.toll == noToll:
		return cramped
	}
	return crampedBehindWall
}

// mayPay reports whether a nudge may pass a wall: as a last resort, and if the kind can pierce that.
func (s *spot) mayPay(toll float32) bool {
	return !s.squeezed && !s.best.acceptable() && !spends(toll, s.f.tuning.spec.Penetration)
}

// tollTo returns the toll of the way to a point. It is infinite if that ends in a solid, or meets a mirror.
func (s *spot) tollTo(point geom.Vec) float32 {
	w, way, toll := s.f.w, s.ray, float32(noToll)
	way.To, way.Radius = point, 0
	way.During = collision.Instant(way.During.Start)
	length := point.Sub(way.From).Len()
	w.view.EachCrossing(&way, w.spans, func(c collision.Crossing) {
		switch surface := &w.rules.Surfaces[c.Material]; {
		case c.Enter == 0 || !s.counts(&c):
		case c.Open || surface.Reflect:
			toll = float32(math.Inf(1))
		default:
			thickness := float32((c.Exit - c.Enter) * length)
			toll = max(toll, surface.Cost+float32(surface.CostPerMetre*thickness))
		}
	})
	return toll
}

// counts reports whether a crossing is of a wall that the spot must keep clear of.
func (s *spot) counts(c *collision.Crossing) bool {
	return c.Seals() && (!s.hosted || s.f.w.view.Motion(c.Handle) == s.with)
}
