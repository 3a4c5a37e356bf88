// Package components defines the plain, pointer-free data of projectiles: the
// [Columns] that hold them, and the [Event] that says what became of one.
package components

import (
	"slices"

	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// Columns is a view of projectiles, a component to a slice and a projectile
// to a row. Rows are in order of ID.
//
// A game may write any column but ID, Kind and Flight. A projectile given a
// position, velocity or floor that makes no sense ends as having left the world.
type Columns struct {
	ID          []ID
	Kind        []KindID
	Position    []spatial.Vec
	Velocity    []spatial.Vec // in units a second
	Floor       []layers.Floor
	Penetration []float32
	Damage      []float32 // before falloff
	Owner       []spatial.Handle
	Life        []Life
	User        []uint64
	Flight      []Flight
}

// Len returns the number of rows.
func (c *Columns) Len() int { return len(c.ID) }

// Slice returns the rows from lo up to hi.
func (c *Columns) Slice(lo, hi int) Columns {
	return Columns{
		c.ID[lo:hi], c.Kind[lo:hi], c.Position[lo:hi], c.Velocity[lo:hi], c.Floor[lo:hi], c.Penetration[lo:hi],
		c.Damage[lo:hi], c.Owner[lo:hi], c.Life[lo:hi], c.User[lo:hi], c.Flight[lo:hi],
	}
}

// Find returns the row of a projectile, if it is there and is not [Gone].
func (c *Columns) Find(id ID) (row int, ok bool) {
	row, ok = slices.BinarySearchFunc(c.ID, id, ID.Compare)
	return row, ok && c.Flight[row].Status&Gone == 0
}

// A Projectile is a copy of one row.
type Projectile struct {
	ID          ID
	Kind        KindID
	Position    spatial.Vec
	Velocity    spatial.Vec
	Floor       layers.Floor
	Penetration float32
	Damage      float32
	Owner       spatial.Handle
	Life        Life
	User        uint64
	Flight      Flight
}

// Get returns a copy of a row.
func (c *Columns) Get(row int) Projectile {
	return Projectile{
		c.ID[row], c.Kind[row], c.Position[row], c.Velocity[row], c.Floor[row], c.Penetration[row],
		c.Damage[row], c.Owner[row], c.Life[row], c.User[row], c.Flight[row],
	}
}

// Set overwrites a row. In a world's columns, p must have the row's own ID, Kind and Flight.
func (c *Columns) Set(row int, p *Projectile) {
	c.ID[row], c.Kind[row], c.Position[row], c.Velocity[row] = p.ID, p.Kind, p.Position, p.Velocity
	c.Floor[row], c.Penetration[row], c.Damage[row] = p.Floor, p.Penetration, p.Damage
	c.Owner[row], c.Life[row], c.User[row], c.Flight[row] = p.Owner, p.Life, p.User, p.Flight
}

// A KindID stands for a kind's name within one world. Editing or reordering
// the arsenal does not change it.
type KindID uint16

// Life says when a flight begins and ends. Times are in ticks.
type Life struct {
	Wait  float32 // until it starts to fly
	Left  float32 // of flight, until it expires
	Flown float32 // the length of its path so far
	Range float32 // the length at which it ends; may be infinite
}

// Flight is what the systems remember of a projectile between ticks. A game
// has use only for Bounces, and for the [Gone], [Bounced] and [Resting] of Status.
type Flight struct {
	Carry   spatial.Vec // what rounding took from Position, to be given back
	Tuning  uint16      // the version of its kind that it was fired with
	Bounces uint16      // left
	Status  Status
}

// A Status is a set of facts about a projectile.
type Status uint8

// The facts in a [Status].
const (
	Removed   Status = 1 << iota // by the game; the next step reports its end
	Ended                        // its end has been reported
	Bounced                      // and so can hit its owner
	Resting                      // not even its acceleration moves it
	Embedded                     // in contact with something that it has entered
	Remembers                    // it has passed through a body that it must not hit again

	// Gone marks a row that is no longer a projectile, and goes with the next step.
	Gone = Removed | Ended
)
