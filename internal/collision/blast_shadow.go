package collision

import (
	"cmp"
	"slices"
	"sort"

	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/internal/geom"
)

// A shadow is the directions from a point in which a wall is sure to be met
// within some depth. It errs towards the light, so it only saves work.
type shadow struct {
	centre geom.Vec64
	depth  float32
	arcs   []interval // of bearings; apart and in order, once closed
}

// fullTurn is the bearing at which bearings start again.
const fullTurn = 4

func (s *shadow) reset(centre geom.Vec) { *s = shadow{centre: centre.Wide(), arcs: s.arcs[:0]} }

// add adds each edge of a wall that lies well within a depth. Edges that share
// a vertex give it the same bearing, so their arcs join without a gap.
func (s *shadow) add(wall *narrowphase.Outline, depth float32) {
	centre := s.centre.Narrow()
	within := float64(depth - float32(8*sharedPoint*geom.Tolerance(geom.V(depth, 0), centre)))
	for i := range wall.Edges() {
		a, b := wall.Edge(i)
		toA, toB := a.Wide().Sub(s.centre), b.Wide().Sub(s.centre)
		if wall.Form == narrowphase.Circle {
			const shy = 0.5 // of the radius, so that rounding cannot take the chord outside
			arm := toA.Perp().Unit().Scale(shy * float64(wall.Radius))
			toA, toB = toA.Sub(arm), toA.Add(arm)
		}
		side := toA.Cross(toB)
		if side == 0 || max(toA.Len(), toB.Len()) > within {
			continue
		}
		if side < 0 {
			toA, toB = toB, toA
		}
		switch lo, hi := toA.Bearing(), toB.Bearing(); {
		case lo <= hi:
			s.arcs = append(s.arcs, interval{lo, hi})
		case lo-hi > 1: // else only rounding has put them out of order
			s.arcs = append(s.arcs, interval{lo, fullTurn}, interval{0, hi})
		}
	}
}

// close joins the arcs, once all the walls within a depth have been added.
func (s *shadow) close(depth float32) {
	slices.SortFunc(s.arcs, func(a, b interval) int { return cmp.Compare(a.lo, b.lo) })
	joined := s.arcs[:0]
	for _, arc := range s.arcs {
		if last := len(joined) - 1; last >= 0 && arc.lo <= joined[last].hi {
			joined[last].hi = max(joined[last].hi, arc.hi)
		} else {
			joined = append(joined, arc)
		}
	}
	s.arcs, s.depth = joined, depth
}

// skips reports whether all of an area is either within the depth or hidden.
func (s *shadow) skips(area geom.Bounds) bool {
	area = area.Grow(geom.Tolerance(area.Lo, area.Hi))
	furthest := 0.0
	for _, corner := range area.Corners() {
		furthest = max(furthest, corner.Wide().Sub(s.centre).Len())
	}
	return furthest < float64(s.depth) || s.covers(area)
}

// hides reports whether all of an area is hidden.
func (s *shadow) hides(area geom.Bounds) bool {
	centre := s.centre.Narrow()
	return area.Clamp(centre).Sub(centre).Len() > s.depth && s.covers(area)
}

// covers reports whether the arcs hold every direction in which some of an area lies.
func (s *shadow) covers(area geom.Bounds) bool {
	if area.Contains(s.centre.Narrow()) {
		return s.holds(0, fullTurn)
	}
	// An area that does not hold the centre takes up less than half a turn.
	all, first, last := interval{fullTurn, 0}, 0.0, float64(fullTurn)
	for _, corner := range area.Corners() {
		bearing := corner.Wide().Sub(s.centre).Bearing()
		all.include(bearing, 0)
		if bearing < fullTurn/2 {
			first = max(first, bearing)
		} else {
			last = min(last, bearing)
		}
	}
	if all.hi-all.lo > fullTurn/2 {
		return s.holds(0, first) && s.holds(last, fullTurn)
	}
	return s.holds(all.lo, all.hi)
}

func (s *shadow) holds(lo, hi float64) bool {
	const doubt = 0x1p-20 // far above the rounding of a bearing
	lo, hi = max(lo-doubt, 0), min(hi+doubt, fullTurn)
	i := sort.Search(len(s.arcs), func(i int) bool { return s.arcs[i].hi >= hi })
	return i < len(s.arcs) && s.arcs[i].lo <= lo
}
