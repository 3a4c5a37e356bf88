package systems

import (
	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// move finds where each row would end if nothing were in its way. It writes
// no column: resolve does, for the rows that get there.
func (w *worker) move() {
	n := w.rows.Len()
	strays := w.set.Move(&w.motion, kernel.Pairs(w.rows.Position), kernel.Pairs(w.rows.Velocity), w.motion.Carry[:2*n])
	w.from, w.floors = w.rows.Position, w.rows.Floor

	var floors layers.Floor
	for _, floor := range w.floors {
		floors |= floor
	}
	if strays || floors >= layers.Floors {
		w.setStraysAside()
	}
}

// setStraysAside leaves to trace the rows that are not in the world, or will
// not be, and gives the batch a harmless ray in place of each.
func (w *worker) setStraysAside() {
	w.from, w.floors = append(w.spareFrom[:0], w.from...), append(w.spareFloors[:0], w.floors...)
	for i, to := range w.to() {
		if !to.InWorld() || !w.from[i].InWorld() || w.floors[i] >= layers.Floors {
			w.unusual[i], w.from[i], w.to()[i], w.floors[i] = true, spatial.Vec{}, spatial.Vec{}, 0
		}
	}
}

func (w *worker) to() []spatial.Vec { return points(&w.motion.To)[:w.rows.Len()] }

func points(pairs *[2 * kernel.Column]float32) []spatial.Vec {
	return kernel.Points[spatial.Vec](pairs[:])
}
