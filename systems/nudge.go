package systems

import (
	"cmp"
	"math"

	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/internal/geom"
)

// A wall that moves is rounded anew in each tick, and so is a point that moves with
// it. Its skin leaves room for that, but a point may be deep in the skin: it got there
// while the wall stood still, or has sunk tick by tick. Such a point is nudged out.

// Distances from a wall, in skins.
const (
	sunk   = 2.0 / 3 // rounding takes half of one at most
	nudged = 1.25    // clear of the skin, after rounding
	nearby = 3       // a wall that a nudge might bring it too close to
	// Out of a sharp corner a nudge goes along the walls. This serves down to an eighth of a degree.
	longestNudge = 1024
)

// maxNudges bounds them in a place so tight that each puts the projectile into another skin.
const maxNudges = 16

// nudge moves the projectile if it has sunk into a collider's skin, and reports whether it did.
func (f *flight) nudge(sweep *narrowphase.Sweep) bool {
	gap, normal := sweep.Gap()
	if normal.IsZero() || gap >= sweep.Skin()*sunk || f.nudges == maxNudges || f.passed >= 0 {
		return false
	}
	spot := spot{view: f.w.view, ray: f.ray(), skin: sweep.Skin()}
	point, found := spot.roomier()
	if !found {
		return false
	}
	f.nudges++
	f.position, f.carry = point, geom.Vec{}
	f.planLeg(f.until)
	return true
}

// nudgeAnchors does the same for the points at which the projectile is stuck, or
// went into a solid. They give way only to what moves with them.
func (f *flight) nudgeAnchors() {
	for i := range f.stays {
		s := &f.stays[i]
		point, found := f.anchorOf(s)
		if !found || f.w.rules.Frozen {
			continue
		}
		host := collision.Handle(s.Collider)
		motion := f.w.view.Motion(host)
		if motion.Still() || !f.w.view.Fixture(host).Seals() {
			continue
		}
		spot := spot{view: f.w.view, ray: f.ray(), skin: motion.Skin(geom.Around(point, point), point), with: motion, hosted: true}
		spot.ray.From, spot.ray.During = point, f.w.window(f.now, 1)
		spot.ray.Classes, spot.ray.Height = collision.Wall|collision.Body, f.heightAt(f.now)
		if point, found = spot.roomier(); found {
			f.anchor(s, point)
		}
	}
}

// A spot is the start of a ray, among the walls that the ray could meet.
type spot struct {
	view collision.View
	ray  collision.Ray
	skin float32 // for walls that have less

	hosted bool // walls count only if they move with this
	with   narrowphase.Motion
}

func (s *spot) counts(c *collision.Crossing) bool {
	return c.Seals() && (!s.hosted || s.view.Motion(c.Handle) == s.with)
}

// eachEdge calls visit with each edge that is nearby, perhaps more than once.
func (s *spot) eachEdge(visit func(gap, skin float64, normal geom.Vec64)) {
	around := s.ray
	around.To, around.Radius = around.From, nearby*s.skin
	s.view.EachEntry(&around, func(c collision.Crossing) {
		if !s.counts(&c) {
			return
		}
		var motion narrowphase.Motion
		sweep := s.view.Sweep(&around, c.Fixture, &motion)
		skin := max(sweep.Skin(), s.skin)
		sweep.EachGap(func(gap float32, normal geom.Vec) {
			if gap < nearby*skin {
				visit(float64(gap), float64(skin), normal.Wide())
			}
		})
	})
}

// roomier returns a point that is clear of every skin and on the same side of every
// wall, if the spot has sunk into one. It goes straight out from the edge that it
// is deepest in, and then along that as far as the others need.
func (s *spot) roomier() (point geom.Vec, found bool) {
	var outwards geom.Vec64
	var depth float64
	s.eachEdge(func(gap, skin float64, normal geom.Vec64) {
		lack := float64(nudged*skin) - gap
		// The last terms make a draw come out the same in any order.
		if gap < sunk*skin && cmp.Or(cmp.Compare(lack, depth), cmp.Compare(normal.X, outwards.X), cmp.Compare(normal.Y, outwards.Y)) > 0 {
			outwards, depth = normal, lack
		}
	})
	if depth == 0 {
		return point, false
	}

	along, longest := outwards.Perp(), float64(longestNudge*s.skin)
	least, most := -longest, longest
	s.eachEdge(func(gap, skin float64, normal geom.Vec64) {
		lack := skin - gap - float64(depth*normal.Dot(outwards))
		switch gain := normal.Dot(along); {
		case gain > 0:
			least = max(least, lack/gain)
		case gain < 0:
			most = min(most, lack/gain)
		case lack > 0:
			least = math.Inf(1)
		}
	})
	if least > most {
		return point, false
	}
	point = s.ray.From.Wide().Add(outwards.Scale(depth)).Add(along.Scale(min(max(least, 0), most))).Narrow()
	return point, point.InWorld() && s.sees(point)
}

// sees reports whether no wall lies between the spot and a point.
func (s *spot) sees(point geom.Vec) bool {
	way, open := s.ray, true
	way.To, way.Radius = point, 0
	way.During = collision.Instant(way.During.Start)
	s.view.EachEntry(&way, func(c collision.Crossing) { open = open && (c.Enter == 0 || !s.counts(&c)) })
	return open
}
