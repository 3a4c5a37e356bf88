package systems

import (
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// cast finds the first wall, hitbox or link on each row's way that is on its
// floor and stops projectiles.
func (w *worker) cast() {
	n := w.rows.Len()
	rays := spatial.Rays{
		From: w.from, To: w.to(), Floor: w.floors, Radius: w.radius[:n], Ignore: w.ignore[:n], During: w.during[:n],
		Filter: layers.Filter{All: layers.Projectile}, Links: true,
	}
	if !w.wide {
		rays.Radius = nil
	}
	if w.rules.Frozen {
		rays.During = nil
	}
	var err error
	w.hits, err = w.caster.AppendFirstHits(w.hits[:0], w.rules.Space, &rays)
	mustBeValid(err)
}

// mustBeValid takes the error of a query whose ray the systems have checked.
// Flying on without its answer could take a projectile through a wall.
func mustBeValid(err error) {
	if err != nil {
		panic("salvo: internal error: " + err.Error())
	}
}
