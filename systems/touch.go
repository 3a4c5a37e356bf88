package systems

import (
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/spatial"
)

// A Touch is a projectile's memory of a collider that it has entered. Few
// projectiles have any and some have many, so touches are a list of their own,
// in order of ID, and not a column.
type Touch struct {
	ID       components.ID
	Spent    float32        // penetration spent inside, for which it has yet to slow down
	Collider spatial.Handle // what it is in contact with; zero once it is through
	Whole    spatial.Handle // the body or moving collider, if it is one
	Material spatial.MaterialID
	Solid    bool // leaving it is an Exit
}
