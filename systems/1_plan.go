package systems

import (
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/spatial"
)

// plan fills in the inputs of move and cast, and marks the rows that do not
// simply fly straight on to the end of the tick. It starts from the commonest
// row, a point that flies all through the tick, and corrects the others.
func (w *worker) plan() {
	n := min(w.rows.Len(), kernel.Batch)
	clear(w.unusual[:n])
	clear(w.radius[:n])
	kernel.Fill(w.during[:n], spatial.Window{Since: 1})
	copy(w.ignore[:n], w.rows.Owner)

	tunings, flights, lives := w.rules.Tunings, w.rows.Flight[:n], w.rows.Life[:n]
	carry, others, allBare := points(&w.motion.Carry)[:n], 0, true
	for i := range flights {
		flight, life := &flights[i], &lives[i]
		tuning := tunings[flight.Tuning]
		w.motion.Travel[i], w.motion.Keep[i], carry[i] = tuning.whole.travel, tuning.whole.keep, flight.Carry
		w.bare[i], allBare = tuning.bare, allBare && tuning.bare
		if !tuning.plain || flight.Status != 0 || life.Wait != 0 || !(life.Left > 1) {
			w.listed[others] = int32(i)
			others++
		}
	}
	w.wide, w.allBare = false, allBare && others == 0
	for _, i := range w.listed[:others] {
		w.planRow(int(i), tunings[flights[i].Tuning])
	}
}

func (w *worker) planRow(i int, tuning *Tuning) {
	status, life, velocity := w.rows.Flight[i].Status, &w.rows.Life[i], w.rows.Velocity[i]
	ticks, g := 1-life.Wait, glide{}
	if status&(components.Gone|components.Embedded|components.Resting) != 0 || tuning.legs > 0 || !(ticks > 0 && ticks <= 1 && life.Left > ticks) {
		w.unusual[i], ticks = true, 0
	} else {
		g = tuning.glide(velocity.Len(), ticks)
	}
	// At rest it touches nothing, and a point is quicker to cast.
	if velocity != (spatial.Vec{}) {
		w.radius[i], w.wide = tuning.spec.Radius, w.wide || tuning.spec.Radius > 0
		w.unusual[i] = w.unusual[i] || tuning.spec.RestSpeed > 0 && tuning.rests(velocity.Scale(g.keep))
	}
	w.motion.Travel[i], w.motion.Keep[i], w.bare[i] = g.travel, g.keep, false
	w.during[i], w.ignore[i] = spatial.Window{Since: ticks}, ignored(w.ignore[i], status)
}

// ignored returns the body that a projectile passes through.
func ignored(owner spatial.Handle, status components.Status) spatial.Handle {
	if status&components.Bounced != 0 {
		return 0
	}
	return owner
}
