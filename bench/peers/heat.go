package main

import (
	"math"
	"slices"

	"github.com/salvo-sim/salvo/internal/tools/script"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A contest is one kind of query.
type contest int

const (
	rifle    contest = iota // the first wall on a long ray
	slow                    // the first wall on a short one
	piercing                // every wall on a long ray, in order
	moving                  // the first body on a long ray, when all of them have just moved
	contests
)

func firstHitContests() []contest { return []contest{rifle, slow} }

// A heat is the rays of a contest, with the right answers.
type heat struct {
	rays     []script.Ray
	want     answers
	everyHit bool

	// Among moving bodies, each tick of a lap has an equal run of the rays.
	runners []spatial.Collider // where the lap starts and ends
	lap     [][]spatial.Vec    // their positions, by tick
}

// raysOf returns the run of rays that are cast in a tick.
func (h *heat) raysOf(tick int) (first, end int) {
	each := len(h.rays) / len(h.lap)
	return tick * each, (tick + 1) * each
}

// leastPasses is enough for a median, except that a lap is a hundred ticks already.
func (h *heat) leastPasses() int {
	if h.lap != nil {
		return 1
	}
	return leastPasses
}

const leastPasses = 3

// sortByFloor gives the heat its own copy of the rays, in which each floor's keep their order.
func (h *heat) sortByFloor() {
	rays, want := h.rays, h.want
	h.rays, h.want = nil, nil
	for floor := range layers.Floor(layers.Floors) {
		for i, r := range rays {
			if r.Floor == floor {
				h.rays, h.want = append(h.rays, r), append(h.want, want[i])
			}
		}
	}
}

// tolerance is how far a hit may be from the right one: 2 mm.
const tolerance = 0.002

// wrong counts the rays that have a hit too many, too few or out of place.
func (h *heat) wrong(got answers) (n int) {
	for i, r := range h.rays {
		length := float64(r.To.Sub(r.From).Len())
		near := func(a, b float32) bool { return math.Abs(float64(a-b))*length <= tolerance }
		if !slices.EqualFunc(got[i], h.want[i], near) {
			n++
		}
	}
	return n
}

// answers holds, for each ray, the fractions of it at which it hits.
type answers [][]float32

// miss stands for no hit, or no more of them, in a flat list of fractions.
const miss = -1

// firsts reads a list that has one value for each ray.
func firsts(t []float32) answers {
	got := make(answers, len(t))
	for i := range t {
		if t[i] != miss {
			got[i] = t[i : i+1]
		}
	}
	return got
}

// lists reads the hits of some rays, each ended by a miss, and returns what follows them.
func lists(t []float32, rays int) (got answers, rest []float32) {
	got = make(answers, rays)
	for i := range got {
		end := slices.Index(t, miss)
		if end < 0 {
			return got, nil
		}
		got[i], t = t[:end], t[end+1:]
	}
	return got, t
}
