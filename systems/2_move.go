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
	n, m, r := w.rows.Len(), &w.motion, &w.rays
	w.set.Move(m)
	copy(r.from[:n], geom.Vecs(w.rows.Position))
	copy(r.to[:n], points(&m.To))
	copy(r.floor[:n], w.rows.Floor)

	m.Cut.AddAll(&w.planned)
	for i := range m.Cut.All() {
		if w.liesStill(i) {
			r.classes[i] &= collision.Wall
			r.deep.Add(i)
			w.needsFlight.Add(i)
			continue
		}
		f := w.nextFlight(i)
		w.keepFlight()
		w.planned.Add(i)
		w.flightOf[i] = f
		f.setOut()
		r.set(i, f)
	}
}

// liesStill reports whether a row has nothing to do in this tick, unless a wall pushes it.
func (w *worker) liesStill(i int32) bool {
	still := geom.Vec(w.rows.Velocity[i]).IsZero() && geom.Vec(w.rows.Flight[i].Carry).IsZero()
	return still && !w.planned.Has(i) && w.rows.Floor[i] < layers.Floors && w.rays.from[i].InWorld()
}

func points(pairs *[2 * kernel.Column]float32) []geom.Vec { return kernel.Points[geom.Vec](pairs[:]) }
