package netcode

import (
	"fmt"
	"math"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
)

type commandType uint8

const (
	commandFire commandType = iota
	commandReload
	commandDraw
	commandHold // starts to charge or cook; from version 2
)

// A command is something that a player does with a gun. Shots are numbered
// from 1 by counting the fire commands, so no number travels with them.
type command struct {
	typ     commandType
	edition uint32 // of the loadout that the client had
	seen    moment // what the player saw
	slot    int
	aim     salvo.Aim // without Owner, User and Ignore, which are the server's to say
}

func (m *command) code(c *bitpack.Coder) {
	bitpack.Number(c, &m.typ, 0, commandHold)
	bitpack.Number(c, &m.edition, 2, math.MaxUint32)
	bitpack.Number(c, &m.seen, 20, startOf(maxTick))
	switch m.typ {
	case commandHold:
		c.Need("charging and cooking")
	case commandDraw:
		bitpack.Number(c, &m.slot, 2, MaxGuns-1)
	case commandFire:
		c.Vec(&m.aim.From)
		c.Vec(&m.aim.Dir)
		c.Vec(&m.aim.Muzzle)
		c.Vec(&m.aim.Velocity)
		bitpack.Fixed(c, &m.aim.Floor, floorBits)
		if c.Extension(m.aim.Height != 0 || m.aim.Climb != 0, "an aim's height") {
			c.Optional(&m.aim.Height)
			c.Optional(&m.aim.Climb)
		}
	}
}

// A Refusal says why a server did not fire a client's shot. Zero means that it did.
type Refusal uint8

// The reasons for a refusal.
const (
	RefusedUnarmed Refusal = iota + 1 // the player has no body, no gun, or other guns by now
	RefusedRate                       // the gun was not ready
	RefusedAmmo                       // the gun was reloading, or had nothing to fire
	RefusedMuzzle                     // it is out of the body's reach, on another floor or beyond a wall
	RefusedTime                       // the time claimed is in the future, long past, or before an earlier claim
	RefusedWorld                      // the world is full, or the shot is invalid
	RefusedVeto                       // the game's [ShotRule] forbade it

	lastRefusal = RefusedVeto
)

// String returns the reason in one lower-case word.
func (r Refusal) String() string {
	return nameOf(r, "none", "unarmed", "rate", "ammo", "muzzle", "time", "world", "veto")
}

// A ShotRule lets the game shape each of a player's shots before it is launched,
// or veto it by returning false. It gets the gun as it was just before the shot.
// A shot that is vetoed still costs its round, and its Delay cannot be changed.
//
// Give the same rule to the server, where it decides, and to the clients, where
// it makes the prediction agree. It may read the game and the world, but must not
// change the world or call the server or the client.
type ShotRule func(shot salvo.Shot, gun salvo.GunState) (salvo.Shot, bool)

func (rule ShotRule) apply(shot salvo.Shot, gun *salvo.GunState) (salvo.Shot, bool) {
	if rule == nil {
		return shot, true
	}
	return rule(shot, *gun)
}

func nameOf[T ~uint8](value T, names ...string) string {
	if int(value) >= len(names) {
		return fmt.Sprintf("unknown (%d)", uint8(value))
	}
	return names[value]
}
