package oracle

import (
	"cmp"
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

// A survey is a copy of all that can stop a projectile in the coming tick.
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
		if err != nil || c.Mask&layers.Projectile == 0 {
			continue
		}
		s.narrow = c.Shape.AppendPoints(s.narrow[:0])
		first := len(s.points)
		s.points = appendPlaced(s.points, s.narrow, c.Position)
		s.scene = append(s.scene, Collider{
			Shape:  Shape{s.points[first:], float64(c.Shape.Radius())},
			Handle: h, Whole: cmp.Or(c.PartOf, h), Mask: c.Mask, Material: c.Material, User: c.User, ID: c.ID,
			Body: c.Body, Link: c.Link, ToFloor: c.ToFloor,
		})
		copied := &s.scene[len(s.scene)-1]
		if _, was := s.placed[h]; was || c.Body || space.Len() <= fewColliders || c.Position != (spatial.Vec{}) {
			copied.Motion, copied.Moved = s.moveOf(space, h, &c)
			if !c.Body {
				s.placed[h] = struct{}{}
			}
		}
		box := copied.bounds()
		if c.Velocity != (spatial.Vec{}) {
			box = copied.drift(r2.Scale(seconds, Vec(c.Velocity)), box)
		}
		s.swept = append(s.swept, including(including(box, r2.Sub(box.Min, copied.Motion)), r2.Sub(box.Max, copied.Motion)))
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

// moveOf returns how far the game has moved a collider since the last step.
// Positions cannot tell a move from a teleport: only a crossing does.
func (s *survey) moveOf(space *spatial.Space, h spatial.Handle, c *spatial.Collider) (_ r2.Vec, moved bool) {
	on := s.narrow[0].Add(c.Position)
	probe := spatial.Ray{From: on, To: on, Radius: 0.01, Filter: layers.Filter{All: c.Mask}, Links: true}
	s.crossings, _ = space.AppendCrossings(s.crossings[:0], probe) // a collider's point is in the world
	for i := range s.crossings {
		if s.crossings[i].Collider == h {
			return Vec(s.crossings[i].Motion), s.crossings[i].Moved
		}
	}
	return r2.Vec{}, false
}

// drift moves a collider by its own velocity, and returns its new bounds.
func (c *Collider) drift(by r2.Vec, box r2.Box) r2.Box {
	if !inWorld(r2.Add(box.Min, by)) || !inWorld(r2.Add(box.Max, by)) {
		return box
	}
	for i, p := range c.Points {
		c.Points[i] = r2.Add(p, by)
	}
	c.Motion = r2.Add(c.Motion, by)
	return c.bounds()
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
