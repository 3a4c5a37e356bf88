package oracle

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

const (
	pageSize = 32
	// Among more than this, a wall only ever seen at Position zero is taken never to have moved.
	fewColliders = 512
)

// A survey is a copy of the colliders as the coming tick will have them.
// It is taken afresh each time, so it does not rely on being told of edits.
type survey struct {
	scene  Scene
	swept  []r2.Box // of each collider, over the tick
	pages  []r2.Box // around each pageSize of those
	points []r2.Vec

	placed    map[spatial.Handle]struct{} // colliders ever seen away from the origin
	narrow    []spatial.Vec
	crossings []spatial.Crossing
}

func (s *survey) take(space *spatial.Space, seconds float64) {
	s.scene, s.swept, s.points = s.scene[:0], s.swept[:0], s.points[:0]
	for h := range space.All() {
		c, err := space.Collider(h)
		if err != nil {
			continue
		}
		s.narrow = c.Shape.AppendPoints(s.narrow[:0])
		first := len(s.points)
		s.points = appendPlaced(s.points, s.narrow, c.Position, c.Angle)
		s.scene = append(s.scene, widen(h, &c, s.points[first:]))
		copied := &s.scene[len(s.scene)-1]
		if _, was := s.placed[h]; was || c.Body || space.Len() <= fewColliders || c.Position != (spatial.Vec{}) || c.Angle != 0 {
			s.readMove(space, copied)
			if !c.Body {
				s.placed[h] = struct{}{}
			}
		}
		if c.Velocity != (spatial.Vec{}) || c.Spin != 0 {
			copied.drift(r2.Scale(seconds, Vec(c.Velocity)), seconds*Radians(c.Spin))
		}
		s.swept = append(s.swept, copied.sweptBounds())
	}
	s.pages = s.pages[:0]
	for page := range slices.Chunk(s.swept, pageSize) {
		all := page[0]
		for _, box := range page {
			all = including(including(all, box.Min), box.Max)
		}
		s.pages = append(s.pages, all)
	}
}

// readMove notes how far the game has moved and turned a collider since the last
// step. Positions cannot tell a move from a teleport: only a crossing does.
func (s *survey) readMove(space *spatial.Space, c *Collider) {
	on := spatial.V(float32(c.Points[0].X), float32(c.Points[0].Y))
	probe := spatial.Ray{From: on, To: on, Radius: 0.05, Filter: layers.Filter{All: c.Mask}, Links: true, Sensors: true}
	s.crossings, _ = space.AppendCrossings(s.crossings[:0], probe) // a collider's point is in the world
	for i := range s.crossings {
		if x := &s.crossings[i]; x.Collider == c.Handle {
			c.Motion, c.Turn, c.Moved = Vec(x.Motion), Radians(x.Turn), x.Moved
		}
	}
}

// drift moves a collider by its own velocity and spin, unless that would take it or its pivot out of the world.
func (c *Collider) drift(by r2.Vec, turn float64) {
	if !inWorld(r2.Add(c.Pivot, by)) {
		return
	}
	for _, p := range c.Points {
		if box := around(r2.Add(rotated(p, turn, c.Pivot), by), c.Radius); !inWorld(box.Min) || !inWorld(box.Max) {
			return
		}
	}
	for i, p := range c.Points {
		c.Points[i] = r2.Add(rotated(p, turn, c.Pivot), by)
	}
	c.Pivot, c.Angle = r2.Add(c.Pivot, by), c.Angle+turn
	c.Motion, c.Turn = r2.Add(c.Motion, by), c.Turn+turn
	c.Moved = true
}

func (c *Collider) sweptBounds() r2.Box {
	box := c.bounds()
	if c.Turn != 0 {
		box = grown(box, min(math.Abs(c.Turn), 2)*c.arm())
	}
	return including(including(box, r2.Sub(box.Min, c.Motion)), r2.Sub(box.Max, c.Motion))
}

// within returns the colliders that enter a box in the tick. It overwrites buffer.
func (s *survey) within(buffer []*Collider, box r2.Box) []*Collider {
	buffer = buffer[:0]
	for page := range s.pages {
		if !meet(&s.pages[page], &box) {
			continue
		}
		for i := page * pageSize; i < min((page+1)*pageSize, len(s.swept)); i++ {
			if meet(&s.swept[i], &box) {
				buffer = append(buffer, &s.scene[i])
			}
		}
	}
	return buffer
}

func inWorld(p r2.Vec) bool {
	return math.Abs(p.X) <= spatial.MaxCoordinate && math.Abs(p.Y) <= spatial.MaxCoordinate
}
