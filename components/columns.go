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
// position, velocity, floor, height or climb that makes no sense ends as having left the world.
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

	// These are nil, and cost nothing, until a world fires its first shot that
	// has any of them or is of a kind with gravity.
	Ignore []layers.Mask
	Height []float32
	Climb  []float32 // in units a second
}

// Len returns the number of rows.
func (c *Columns) Len() int { return len(c.ID) }

// Slice returns the rows from lo up to hi.
func (c *Columns) Slice(lo, hi int) Columns {
	part := Columns{
		ID: c.ID[lo:hi], Kind: c.Kind[lo:hi], Position: c.Position[lo:hi], Velocity: c.Velocity[lo:hi],
		Floor: c.Floor[lo:hi], Penetration: c.Penetration[lo:hi], Damage: c.Damage[lo:hi],
		Owner: c.Owner[lo:hi], Life: c.Life[lo:hi], User: c.User[lo:hi], Flight: c.Flight[lo:hi],
	}
	if c.Height != nil {
		part.Ignore = c.Ignore[lo:hi]
		part.Height, part.Climb = c.Height[lo:hi], c.Climb[lo:hi]
	}
	return part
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
	Ignore      layers.Mask
	Height      float32
	Climb       float32
}

// Get returns a copy of a row.
func (c *Columns) Get(row int) Projectile {
	p := Projectile{
		ID: c.ID[row], Kind: c.Kind[row], Position: c.Position[row], Velocity: c.Velocity[row],
		Floor: c.Floor[row], Penetration: c.Penetration[row], Damage: c.Damage[row],
		Owner: c.Owner[row], Life: c.Life[row], User: c.User[row], Flight: c.Flight[row],
	}
	if c.Height != nil {
		p.Ignore = c.Ignore[row]
		p.Height, p.Climb = c.Height[row], c.Climb[row]
	}
	return p
}

// Set overwrites a row. In a world's columns, p must have the row's own ID, Kind and Flight.
func (c *Columns) Set(row int, p *Projectile) {
	c.ID[row], c.Kind[row] = p.ID, p.Kind
	c.Position[row], c.Velocity[row] = p.Position, p.Velocity
	c.Penetration[row], c.Damage[row] = p.Penetration, p.Damage
	c.Owner[row], c.User[row] = p.Owner, p.User
	c.Life[row], c.Flight[row] = p.Life, p.Flight
	c.Floor[row] = p.Floor
	if c.Height != nil {
		c.Ignore[row] = p.Ignore
		c.Height[row], c.Climb[row] = p.Height, p.Climb
	}
}

// A KindID stands for a kind's name within one world. Editing or reordering
// the arsenal does not change it.
type KindID uint16

// NoKind is the Kind in the events of an explosion that had no projectile.
const NoKind KindID = 1<<16 - 1

// Life says when a flight begins and ends. Times are in ticks.
type Life struct {
	Wait  float32 // until it starts to fly
	Left  float32 // of flight, until it expires
	Flown float32 // the length of its path so far
	Range float32 // the length at which it ends; may be infinite
}

// Flight is what the systems remember of a projectile between ticks. A game
// has use only for Bounces, and for the [Gone], [Bounced], [Resting] and [Landed] of Status.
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
	Bounced                      // and so can hit its owner, once it is clear of that
	Resting                      // not even its acceleration moves it
	Embedded                     // in contact with something that it has entered
	Remembers                    // it has passed through a body that it must not hit again
	Landed                       // it slides on the ground, or on a top

	// Gone marks a row that is no longer a projectile, and goes with the next step.
	Gone = Removed | Ended
)
