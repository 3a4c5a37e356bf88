package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/salvo-sim/salvo/internal/tools/scene"
	"github.com/salvo-sim/salvo/internal/tools/script"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/spatial"
)

// The right answers come from trying each ray against everything on its floor,
// in float64. That shares no code with any contestant.

func wide(v spatial.Vec) r2.Vec { return r2.Vec{X: float64(v.X), Y: float64(v.Y)} }

// firstHits returns the heat in which each ray stops at its first wall.
func firstHits(walls []wall, rays []script.Ray) heat {
	h, floors := heat{rays: rays}, byFloor(walls)
	for _, r := range rays {
		hits, _ := crossings(floors[r.Floor], r)
		h.want = append(h.want, hits[:min(len(hits), 1)])
	}
	return h
}

// allHits returns the heat in which each ray goes through every wall. It leaves
// out the rays that graze one, whose number of hits depends on rounding.
func allHits(walls []wall, rays []script.Ray) heat {
	h, floors := heat{everyHit: true}, byFloor(walls)
	for _, r := range rays {
		if hits, grazes := crossings(floors[r.Floor], r); !grazes {
			h.rays, h.want = append(h.rays, r), append(h.want, hits)
		}
	}
	return h
}

func byFloor(walls []wall) (floors [layers.Floors][][2]r2.Vec) {
	for _, w := range walls {
		for floor := range w.mask.Floors() {
			if w.stops(floor) {
				floors[floor] = append(floors[floor], [2]r2.Vec{wide(w.a), wide(w.b)})
			}
		}
	}
	return floors
}

// crossings returns where a ray meets walls, in order, and whether an end of it or of a wall is within tolerance of the other.
func crossings(walls [][2]r2.Vec, r script.Ray) (hits []float32, grazes bool) {
	from := wide(r.From)
	dir := r2.Sub(wide(r.To), from)
	margin := tolerance * r2.Norm(dir)
	for _, ends := range walls {
		a, b := r2.Sub(ends[0], from), r2.Sub(ends[1], from)
		sideA, sideB := r2.Cross(dir, a), r2.Cross(dir, b)
		if sideA > margin && sideB > margin || sideA < -margin && sideB < -margin {
			continue
		}
		grazes = grazes || touches(a, r2.Vec{}, dir) || touches(b, r2.Vec{}, dir) || touches(r2.Vec{}, a, b) || touches(dir, a, b)
		if sideA*sideB > 0 {
			continue
		}
		t := r2.Cross(a, b) / (sideB - sideA)
		if sideA == sideB { // the ray runs along the wall
			ta, tb := r2.Dot(a, dir)/r2.Norm2(dir), r2.Dot(b, dir)/r2.Norm2(dir)
			t = min(max(min(ta, tb), 0), max(ta, tb))
		}
		if t >= 0 && t <= 1 {
			hits = append(hits, float32(t))
		}
	}
	slices.Sort(hits)
	return hits, grazes
}

// touches reports whether p is within tolerance of the segment from a to b.
func touches(p, a, b r2.Vec) bool {
	way, offset := r2.Sub(b, a), r2.Sub(p, a)
	along := min(max(r2.Dot(offset, way)/r2.Norm2(way), 0), 1)
	return r2.Norm2(r2.Sub(offset, r2.Scale(along, way))) <= tolerance*tolerance
}

// amongRunners returns the heat in which a crowd runs a lap, with so many rifle rays cast into it in each tick.
func amongRunners(bodies, raysATick int, seed uint64) heat {
	const room = 4 // square metres for each body, so that 10,000 fill a square of 200 m
	rng, side := rand.New(rand.NewPCG(seed, 0)), float32(math.Sqrt(room*float64(bodies)))
	anywhere := func() spatial.Vec { return spatial.V(rng.Float32(), rng.Float32()).Scale(side) }
	places := make([]level.Spawn, bodies)
	for i := range places {
		places[i].Position = anywhere()
	}
	crowd := scene.NewCrowd(places, seed)
	h := heat{runners: crowd.Colliders()}
	for range scene.Lap {
		positions := slices.Clone(crowd.Run())
		h.lap = append(h.lap, positions)
		for len(h.rays) < len(h.lap)*raysATick {
			r := script.Ray{From: anywhere()}
			r.To = r.From.Add(scene.Direction(rng.Uint64()).Unit().Scale(rifleStep))
			if hits, disputed := firstCircle(positions, r); !disputed {
				h.rays, h.want = append(h.rays, r), append(h.want, hits)
			}
		}
	}
	return h
}

// firstCircle returns where a ray first meets a runner. That is disputed if it grazes
// one, or if it starts inside one, which is a hit for some libraries and not for others.
func firstCircle(centres []spatial.Vec, r script.Ray) (hits []float32, disputed bool) {
	const radius = scene.RunnerRadius
	from := wide(r.From)
	way := r2.Sub(wide(r.To), from)
	dir, length := r2.Unit(way), r2.Norm(way)
	for _, centre := range centres {
		offset := r2.Sub(wide(centre), from)
		aside, along := math.Abs(r2.Cross(dir, offset)), r2.Dot(dir, offset)
		if aside > radius+tolerance || along < -2*radius || along > length+2*radius {
			continue
		}
		entry := along - math.Sqrt(max(radius*radius-aside*aside, 0))
		if aside > radius-tolerance || r2.Norm(offset) < radius+tolerance || math.Abs(entry-length) < tolerance {
			return nil, true
		}
		if entry > 0 && entry < length {
			hits = append(hits, float32(entry/length))
		}
	}
	slices.Sort(hits)
	return hits[:min(len(hits), 1)], false
}
