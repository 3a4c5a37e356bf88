// Package layers describes where a collider is and what it stops.
//
// A [Mask] holds 32 floors and 32 game layers. A [Filter] selects masks by the
// bits they must all have, so one query can ask for "floor 2 and stops
// projectiles". [Names] gives the game layers their names.
package layers

import (
	"fmt"
	"iter"
	"math/bits"
)

// Floors is the number of floors, and also the number of game layers.
const Floors = 32

// A Floor is a storey of the world, from 0 to Floors-1.
type Floor uint8

// Validate reports an error if f is not below [Floors].
func (f Floor) Validate() error {
	if f >= Floors {
		return fmt.Errorf("floor %d is outside 0 to %d", f, Floors-1)
	}
	return nil
}

// A Mask is a set of floors, in its low 32 bits, and game layers, in its high 32.
type Mask uint64

// The layers that every game has, and the two halves of a mask.
const (
	Projectile Mask = 1 << (Floors + iota) // stops projectiles
	Movement                               // stops players

	Solid          = Projectile | Movement
	AllFloors Mask = 1<<Floors - 1
	AllLayers      = ^AllFloors
)

// On returns the mask of the given floors. A floor out of range adds nothing.
func On(floors ...Floor) Mask {
	var m Mask
	for _, f := range floors {
		m |= 1 << f
	}
	return m & AllFloors
}

// Floors yields the floors in m from the lowest up.
func (m Mask) Floors() iter.Seq[Floor] {
	return func(yield func(Floor) bool) {
		for rest := uint32(m); rest != 0; rest &= rest - 1 {
			if !yield(Floor(bits.TrailingZeros32(rest))) {
				return
			}
		}
	}
}

// A Filter selects masks. The zero Filter selects every mask.
type Filter struct {
	All  Mask // a match has every one of these bits
	Any  Mask // and, unless Any is zero, at least one of these
	None Mask // and none of these
}

// Shots returns the filter of a projectile on the given floor.
func Shots(floor Floor) Filter {
	return Filter{All: On(floor) | Projectile}
}

// Match reports whether f selects m.
func (f Filter) Match(m Mask) bool {
	return m&f.All == f.All && m&f.None == 0 && (f.Any == 0 || m&f.Any != 0)
}
