package systems

import (
	"cmp"
	"math"
	"slices"

	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/internal/geom"
)

// An edge is one of a wall's, as it lies from a point.
type edge struct {
	gap, skin        float64
	normal, velocity geom.Vec64
}

// room returns the gap in skins. It is coarse, so that a gain too small to matter makes no nudge.
func (e *edge) room() float64 {
	const grain = 24 // parts of a skin, each less than a float32 step
	return math.Floor(grain*e.gap/e.skin) / grain
}

// opposite returns the first of the edges that forms a crack with this one, or nil.
func (e *edge) opposite(edges []edge) *edge {
	const leastCosine = 0.5 // a corner wider than 60° is no crack
	for i := range edges {
		if e.normal.Dot(edges[i].normal) < -leastCosine {
			return &edges[i]
		}
	}
	return nil
}

// anyCloseIn reports whether two of the edges come at each other faster than rounding could make them.
func anyCloseIn(edges []edge) bool {
	for _, a := range edges {
		for _, b := range edges {
			if a.normal.Dot(b.normal) < 0 && a.velocity.Sub(b.velocity).Dot(a.normal) > a.skin {
				return true
			}
		}
	}
	return false
}

// edges returns those near the spot, the nearest first, in an order that owes nothing to the broad phase.
func (s *spot) edges() []edge {
	edges := s.f.w.edges[:0]
	s.eachEdge(s.ray.From, func(e edge) { edges = append(edges, e) })
	slices.SortFunc(edges, func(a, b edge) int {
		return cmp.Or(
			cmp.Compare(a.gap, b.gap),
			cmp.Compare(a.normal.X, b.normal.X),
			cmp.Compare(a.normal.Y, b.normal.Y),
			cmp.Compare(a.skin, b.skin),
		)
	})
	s.f.w.edges = edges
	return slices.Compact(edges)
}

// eachEdge calls visit with each edge that is near a point, perhaps more than once.
func (s *spot) eachEdge(point geom.Vec, visit func(edge)) {
	around, view := s.ray, s.f.w.view
	around.From, around.To, around.Radius = point, point, nearby*s.skin
	view.EachEntry(&around, func(c collision.Crossing) {
		if !s.counts(&c) {
			return
		}
		var motion narrowphase.Motion
		sweep := view.Sweep(&around, c.Fixture, &motion)
		skin := max(sweep.Skin(), s.skin)
		// A sweep may round into a wall a point that tollTo found clear. That has no room.
		if _, normal := sweep.Gap(); normal.IsZero() && !s.startsIn(c.Fixture) {
			visit(edge{skin: float64(skin)})
		}
		sweep.EachGap(func(gap float32, normal geom.Vec) {
			if gap < nearby*skin {
				velocity := motion.Velocity(point, around.During.Start)
				visit(edge{gap: float64(gap), skin: float64(skin), normal: normal.Wide(), velocity: velocity.Wide()})
			}
		})
	})
}

func (s *spot) startsIn(wall *collision.Fixture) bool {
	var motion narrowphase.Motion
	sweep := s.f.w.view.Sweep(&s.ray, wall, &motion)
	_, normal := sweep.Gap()
	return normal.IsZero()
}
