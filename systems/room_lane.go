package systems

import "github.com/salvo-sim/salvo/internal/geom"

// How far a nudge goes along a lane, in skins.
const (
	longestSlide   = 1 << 22 // no wall is longer, since its skin grows with its coordinates
	longestSqueeze = 1024    // walls that close in squeeze it out only of a corner, down to an eighth of a degree
)

// A lane runs along an edge, just clear of its skin. If there is an
// opposite edge, it keeps to the middle wherever they are too close for that.
type lane struct{ beside, opposite *edge }

// at returns the way from the spot to a point so many skins along the lane, and the gap that the lane has there.
func (l lane) at(skins float64) (way geom.Vec64, gap float64) {
	e := l.beside
	along := e.normal.Perp().Scale(skins * e.skin)
	outwards := float64(nudged*e.skin) - e.gap
	if o := l.opposite; o != nil {
		toMiddle := (o.gap + o.normal.Dot(along) - e.gap) / (1 - o.normal.Dot(e.normal))
		outwards = min(outwards, toMiddle)
	}
	return along.Add(e.normal.Scale(outwards)), e.gap + outwards
}

// search tries a lane beside the spot, and then in both directions.
func (s *spot) search(l lane) {
	if way, _ := l.at(0); s.try(way) == clearOfSkins {
		return
	}
	for _, direction := range [...]float64{1, -1} {
		near, far := s.stride(l, direction)
		s.homeIn(l, direction, near, far)
	}
}

// stride tries points along a lane, each twice as far as the last. It returns the furthest
// that was cramped, and the first after it that was not, or 0. Between them the lane opens out or ends.
func (s *spot) stride(l lane, direction float64) (near, far float64) {
	longest := float64(longestSlide)
	if s.squeezed {
		longest = longestSqueeze
	}
	for skins := 1.0; skins <= longest; skins *= 2 {
		way, gap := l.at(direction * skins)
		if gap <= 0 { // the tip of the crack
			break
		}
		found := s.try(way)
		if found == cramped {
			near, far = skins, 0
		} else if far == 0 {
			far = skins
		}
		// Where the lane is not safe, it may be only rounding that has put the point behind a wall.
		if found == clearOfSkins || found == barred && gap >= safe*l.beside.skin {
			break
		}
	}
	return near, far
}

// homeIn tries the points ever closer to where a lane stops being cramped.
func (s *spot) homeIn(l lane, direction, near, far float64) {
	for far-near > 1 {
		middle := (near + far) / 2
		if way, _ := l.at(direction * middle); s.try(way) == cramped {
			near = middle
		} else {
			far = middle
		}
	}
}
