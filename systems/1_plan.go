package systems

import (
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/spatial"
)

// plan fills in the inputs of move and cast, and marks the rows that do not
// simply fly straight on to the end of the tick.
func (w *worker) plan() {
	n := w.rows.Len()
	flights, lives, owners := w.rows.Flight[:n], w.rows.Life[:n], w.rows.Owner[:n]
	for i := range n {
		flight, life := &flights[i], &lives[i]
		tuning, ticks := w.rules.Tunings[flight.Tuning], 1-life.Wait
		g := tuning.whole
		unusual := flight.Status&(components.Gone|components.Embedded) != 0 || tuning.legs > 0 ||
			!(ticks > 0 && ticks <= 1 && life.Left > ticks)
		if unusual {
			g, ticks = glide{}, 0
		} else if ticks != 1 || tuning.curve != nil {
			g = tuning.glide(w.rows.Velocity[i].Len(), ticks)
		}
		if tuning.spec.RestSpeed > 0 && w.rows.Velocity[i] != (spatial.Vec{}) {
			unusual = unusual || tuning.rests(w.rows.Velocity[i].Scale(g.keep))
		}
		w.unusual[i] = unusual
		w.motion.Travel[i], w.motion.Keep[i] = g.travel, g.keep
		w.radius[i], w.during[i] = tuning.spec.Radius, spatial.Window{Since: ticks}
		if w.radius[i] != 0 && w.rows.Velocity[i] == (spatial.Vec{}) {
			w.radius[i] = 0 // at rest it touches nothing, and a point is quicker to cast
		}
		w.ignore[i] = ignored(owners[i], flight.Status)
	}
}

// ignored returns the body that a projectile passes through.
func ignored(owner spatial.Handle, status components.Status) spatial.Handle {
	if status&components.Bounced != 0 {
		return 0
	}
	return owner
}
