package main

import (
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/salvo-sim/salvo/internal/tools/script"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// solve finds the right answers, by trying each ray against every wall of its
// floor in float64. It shares no code with any contestant.
func solve(walls []wall, rays []script.Ray) []float32 {
	wide := func(v spatial.Vec) r2.Vec { return r2.Vec{X: float64(v.X), Y: float64(v.Y)} }
	var floors [layers.Floors][][2]r2.Vec
	for _, w := range walls {
		for floor := range w.mask.Floors() {
			if w.stops(floor) {
				floors[floor] = append(floors[floor], [2]r2.Vec{wide(w.a), wide(w.b)})
			}
		}
	}
	want := make([]float32, len(rays))
	for i, r := range rays {
		from, nearest := wide(r.From), 2.0
		dir := r2.Sub(wide(r.To), from)
		for _, ends := range floors[r.Floor] {
			a, b := r2.Sub(ends[0], from), r2.Sub(ends[1], from)
			sideA, sideB := r2.Cross(dir, a), r2.Cross(dir, b)
			if sideA*sideB > 0 {
				continue
			}
			t := r2.Cross(a, b) / (sideB - sideA)
			if sideA == sideB { // the ray runs along the wall
				ta, tb := r2.Dot(a, dir)/r2.Norm2(dir), r2.Dot(b, dir)/r2.Norm2(dir)
				t = min(max(min(ta, tb), 0), max(ta, tb))
			}
			if t >= 0 {
				nearest = min(nearest, t)
			}
		}
		if want[i] = float32(nearest); nearest > 1 {
			want[i] = miss
		}
	}
	return want
}
