package components

import (
	"cmp"
	"fmt"
)

// An ID names a projectile by the tick in which it was fired and its index
// among that tick's. A world never uses one twice.
type ID struct {
	// The tick is split so that an ID takes 12 bytes, not 16.
	tickHigh, tickLow, index uint32
}

// NewID returns the ID of the given tick and index.
func NewID(tick uint64, index uint32) ID { return ID{uint32(tick >> 32), uint32(tick), index} }

// Tick returns the tick in which the projectile was fired.
func (id ID) Tick() uint64 { return uint64(id.tickHigh)<<32 | uint64(id.tickLow) }

// Index returns the projectile's place among those fired in its tick, from 0.
func (id ID) Index() uint32 { return id.index }

// Compare orders IDs as their projectiles were fired.
func (id ID) Compare(other ID) int {
	if a, b := id.Tick(), other.Tick(); a != b {
		return cmp.Compare(a, b)
	}
	return cmp.Compare(id.index, other.index)
}

// String returns the ID as "tick.index".
func (id ID) String() string { return fmt.Sprintf("%d.%d", id.Tick(), id.index) }
