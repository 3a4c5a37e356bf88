package salvo

import (
	"fmt"

	"github.com/salvo-sim/salvo/internal/codec"
	"github.com/salvo-sim/salvo/internal/gunnery"
)

func (gs *guns) code(c *codec.Coder) {
	codec.List(c, &gs.slots, maxGuns, 24, func(g *gun) { g.code(c) })
	codec.List(c, &gs.free, maxGuns, 1, func(slot *int32) { codec.Uint(c, slot, maxGuns) })
}

func (g *gun) code(c *codec.Coder) {
	c.Bools(&g.live, &g.Held, &g.Reloading)
	codec.Unsigned(c, &g.generation)
	snapshotEntries(c).weapon(&g.weapon)
	if c.Reading() {
		g.Spec = g.weapon.action()
	}
	codec.Uint(c, &g.Wait, 2*gunnery.MaxWait)
	codec.Unsigned(c, &g.Shots, &g.seed, &g.aim.User)
	codec.Uint(c, &g.Ammo, maxRounds)
	codec.Uint(c, &g.Owed, maxRounds)
	codeVecs(c, &g.aim.From, &g.aim.Dir, &g.aim.Muzzle, &g.aim.Velocity)
	codec.Unsigned(c, &g.aim.Floor)
	codec.Unsigned(c, &g.aim.Owner)
	if c.Version() >= 2 {
		codec.Unsigned(c, &g.aim.Ignore)
		c.Float32s(&g.aim.Height, &g.aim.Climb)
	}
}

// check refuses guns that have been read, if no world could have had them.
func (gs *guns) check() error {
	for slot := range gs.slots {
		g := &gs.slots[slot]
		if !g.live {
			continue
		}
		err := Arsenal{Kinds: []Kind{NewKind(g.weapon.Projectile, 1)}, Weapons: []Weapon{g.weapon}}.Validate()
		if err == nil && g.aim != (Aim{}) {
			err = g.aim.validate()
		}
		if err != nil {
			return fmt.Errorf("gun %d: %w", slot, err)
		}
	}
	listed := make([]bool, len(gs.slots))
	for _, slot := range gs.free {
		if int(slot) >= len(listed) || listed[slot] || gs.slots[slot].live {
			return fmt.Errorf("gun %d is listed as free but is not", slot)
		}
		listed[slot] = true
	}
	return nil
}
