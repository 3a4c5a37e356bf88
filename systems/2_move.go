package systems

import (
	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/layers"
)

// move finds where each row's first leg ends. It writes no column: resolve does,
// for the rows that get there. A row for which that is not the end of the tick
// gets a flight, which plans its leg alone.
func (w *worker) move() {
	n, m, r := min(w.rows.Len(), kernel.Batch), &w.motion, &w.rays
	strays := w.set.Move(m, kernel.Pairs(w.rows.Position), kernel.Pairs(w.rows.Velocity), m.Carry[:2*n])
	copy(r.from[:n], geom.Vecs(w.rows.Position))
	copy(r.to[:n], points(&m.To))
	copy(r.floor[:n], w.rows.Floor)
	for i := 0; strays && i < n; i++ {
		w.planned[i] = w.planned[i] || !r.from[i].InWorld() || !r.to[i].InWorld()
	}

	lives, arrivals, others := w.rows.Life[:n], points(&m.Velocity)[:n], 0
	for i := range lives {
		v := arrivals[i]
		usual := lives[i].Flown+m.Distance[i] < lives[i].Range && float32(v.X*v.X)+float32(v.Y*v.Y) >= stillSquared
		if !usual || w.planned[i] || r.floor[i] >= layers.Floors {
			w.listed[kernel.Row(int32(others))] = int32(i)
			others++
		}
	}
	for _, i := range w.listed[:others] {
		if w.liesStill(i) {
			r.classes[i] &= collision.Wall
			r.deep[i] = true
			continue
		}
		f := w.nextFlight(i)
		w.keepFlight()
		w.planned[i], w.flightOf[i] = true, f
		f.setOut()
		r.set(i, f)
	}
}

// liesStill reports whether a row has nothing to do in this tick, unless a wall pushes it.
func (w *worker) liesStill(i int32) bool {
	still := geom.Vec(w.rows.Velocity[i]).IsZero() && geom.Vec(w.rows.Flight[i].Carry).IsZero()
	return still && !w.planned[i] && w.rows.Floor[i] < layers.Floors
}

func points(pairs *[2 * kernel.Column]float32) []geom.Vec { return kernel.Points[geom.Vec](pairs[:]) }
