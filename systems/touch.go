package systems

import (
	"slices"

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

	Flags  uint8      // of no meaning outside this package
	Rehit  float32    // the ticks until it may hit Whole again; zero for never
	Anchor [2]float64 // the point of Collider at which it went in, or is stuck
}

// The flags of a touch. One with none of the first four is of something that was pierced.
const (
	inSensor     = 1 << iota
	passing      // the game has let it pass
	leavingOwner // it has bounced, and is not yet clear of its owner
	stuck
	free     // the game has let it pierce what it could not pay for
	anchored // Anchor is set
)

func (t *Touch) pierced() bool {
	return t.Collider != 0 && t.Flags&(inSensor|passing|leavingOwner|stuck) == 0
}

// takeTouches returns a projectile's touches, and those that follow them.
func takeTouches(all []Touch, id components.ID) (own, rest []Touch) {
	if len(all) > 0 && all[0].ID != id {
		first, _ := slices.BinarySearchFunc(all, id, func(t Touch, id components.ID) int { return t.ID.Compare(id) })
		all = all[first:]
	}
	n := 0
	for n < len(all) && all[n].ID == id {
		n++
	}
	return all[:n], all[n:]
}

// An arena hands out short lists that last for one chunk, so that no flight allocates.
type arena[E Touch | stay] struct{ memory []E }

func (a *arena[E]) reset() { a.memory = a.memory[:0] }

// take returns an empty list with room for n.
func (a *arena[E]) take(n int) []E {
	if len(a.memory)+n > cap(a.memory) { // the lists in use keep the old memory
		a.memory = make([]E, 0, 2*cap(a.memory)+n)
	}
	first := len(a.memory)
	a.memory = a.memory[:first+n]
	return a.memory[first : first : first+n]
}
