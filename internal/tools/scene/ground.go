package scene

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/salvo-sim/salvo/internal/tools/outline"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/spatial"
)

// The ground finds where shooters can stand and walk, in a space that does
// not hold them yet.
type ground struct {
	space *spatial.Space
	rng   *rand.Rand
	metre float32
}

const (
	bodyRadius = 0.35 // metres; it holds every hitbox
	longestWay = 6    // metres
)

func obstacles(floor layers.Floor) layers.Filter {
	return layers.Filter{All: layers.On(floor), Any: layers.Solid}
}

// places returns n places to stand, taking the floors in turn. A floor that
// runs out of spawn points gets more within walking distance of those it has.
func (g *ground) places(l *level.Level, n int) ([]level.Spawn, error) {
	spawns := slices.Clone(l.Spawns)
	if len(spawns) == 0 && n > 0 {
		if spawns = g.clearings(l.Colliders, n); len(spawns) == 0 {
			return nil, errors.New("the level has no spawn points, and no free place was found in it")
		}
	}
	g.rng.Shuffle(len(spawns), func(i, j int) { spawns[i], spawns[j] = spawns[j], spawns[i] })
	var byFloor [layers.Floors][]level.Spawn
	for _, s := range spawns {
		byFloor[s.Floor] = append(byFloor[s.Floor], s)
	}
	floors := slices.DeleteFunc(byFloor[:], func(s []level.Spawn) bool { return len(s) == 0 })

	places, taken := make([]level.Spawn, n), map[level.Spawn]bool{}
	for i := range places {
		floor, turn := &floors[i%len(floors)], i/len(floors)
		if turn == len(*floor) {
			near := (*floor)[g.rng.IntN(turn)]
			*floor = append(*floor, g.another(near, l.Colliders, taken))
		}
		places[i] = (*floor)[turn]
		taken[places[i]] = true
	}
	return places, nil
}

// another returns a place that is not taken, within walking distance of one that is.
// If that is hemmed in, any free place on its floor will do.
func (g *ground) another(near level.Spawn, colliders []spatial.Collider, taken map[level.Spawn]bool) level.Spawn {
	place := level.Spawn{Position: g.walk(near), Floor: near.Floor}
	if taken[place] { // many walks may end in one corner, so stop on the way
		place.Position = near.Position.Lerp(place.Position, g.rng.Float32())
	}
	if !taken[place] {
		return place
	}
	for _, clearing := range g.clearings(colliders, 1) {
		if clearing.Floor == near.Floor {
			return clearing
		}
	}
	return near
}

// clearings returns up to n free places on each floor that has colliders,
// among those colliders.
func (g *ground) clearings(colliders []spatial.Collider, n int) (found []level.Spawn) {
	var touched []spatial.Handle
	for floor := range cmp.Or(outline.Floors(colliders), layers.On(0)).Floors() {
		bounds := outline.Bounds(colliders, layers.On(floor))
		// Look inside the level first, and around it only if that has no room.
		for _, box := range []outline.Box{bounds, bounds.Grow(float32(longestWay * g.metre))} {
			lo, size, before := box.Lo, box.Size(), len(found)
			if min(size.X, size.Y) < 2*bodyRadius*g.metre {
				continue // an empty level, or a line
			}
			if min(size.X, size.Y) < g.metre {
				continue
			}
			for try := 0; try < 1000+20*n && len(found) < before+n; try++ {
				p := lo.Add(spatial.V(float32(size.X*g.rng.Float32()), float32(size.Y*g.rng.Float32())))
				var err error
				touched, err = g.space.AppendOverlaps(touched[:0], spatial.Circle(p, bodyRadius*g.metre), obstacles(floor))
				if err == nil && len(touched) == 0 {
					found = append(found, level.Spawn{Position: p, Floor: floor})
				}
			}
			if len(found) > before {
				break
			}
		}
	}
	return found
}

// walk returns a place that a body can reach from start in a straight line.
// That is start itself if it is hemmed in.
func (g *ground) walk(start level.Spawn) spatial.Vec {
	way := spatial.Ray{From: start.Position, Radius: bodyRadius * g.metre, Filter: obstacles(start.Floor)}
	for range 16 {
		way.To = way.From.Add(Direction(g.rng.Uint64()).Unit().Scale(longestWay * g.metre))
		end, err := g.space.Slide(way)
		if err != nil || end.Sub(way.From).Len() < way.Radius || spatial.Circle(end, way.Radius).Validate() != nil {
			continue
		}
		// A slide may have gone round a corner, which the straight line would cut.
		way.To = end
		if straight, err := g.space.Slide(way); err == nil && straight == end {
			return end
		}
	}
	return start.Position
}
