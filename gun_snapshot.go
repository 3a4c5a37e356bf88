package salvo

import (
	"errors"
	"fmt"

	"github.com/salvo-sim/salvo/internal/codec"
	"github.com/salvo-sim/salvo/internal/gunnery"
)

// The fewest bytes that a gun and a loadout take.
const minGunBytes, minLoadoutBytes = 24, 20

func (gs *guns) code(c *codec.Coder, rate float64) {
	index := Gun(0)
	codec.List(c, &gs.all, maxGuns, minGunBytes, func(g **gun) {
		if c.Reading() {
			*g = &gun{id: index}
			(*g).alone.Rate = rate
		}
		if c.Version() == 1 {
			(*g).readVersion1(c)
		} else {
			(*g).code(c)
		}
		index++
	})
	codec.List(c, &gs.free, maxGuns, 1, func(index *int32) { codec.Uint(c, index, maxGuns) })
	if c.Version() == 1 {
		return
	}
	holders := gs.holders.sorted()
	codec.List(c, &holders, maxHolders, minLoadoutBytes, func(l **loadout) {
		if c.Reading() {
			*l = &loadout{Loadout: gunnery.Loadout{Rate: rate}}
		}
		(*l).code(c)
		(*l).codeHolder(c)
	})
	if c.Reading() {
		gs.holders.listed = holders // which check has yet to look at
	}
}

func (g *gun) code(c *codec.Coder) {
	c.Bools(&g.live, &g.Own, &g.Reloading)
	g.codeGeneration(c)
	snapshotEntries(c).weapon((*Weapon)(&g.Weapon))
	codec.Unsigned(c, &g.Shots, &g.seed)
	codec.Uint(c, &g.Ammo, maxRounds)
	codeSpans(c, &g.Wait, &g.Loading, &g.Bloom)
	g.alone.code(c)
}

// readVersion1 reads a gun from before there were holders. It had one timer, and
// one count of the shots that its trigger had asked for.
func (g *gun) readVersion1(c *codec.Coder) {
	l := &g.alone
	var busy gunnery.Span
	var owed int
	c.Bools(&g.live, &l.Trigger.Held, &g.Reloading)
	g.codeGeneration(c)
	snapshotEntries(c).weapon((*Weapon)(&g.Weapon))
	codeSpans(c, &busy)
	codec.Unsigned(c, &g.Shots, &g.seed, &l.aim.User)
	codec.Uint(c, &g.Ammo, maxRounds)
	codec.Uint(c, &owed, maxRounds)
	codeVecs(c, &l.aim.From, &l.aim.Dir, &l.aim.Muzzle, &l.aim.Velocity)
	codec.Unsigned(c, &l.aim.Floor)
	codec.Unsigned(c, &l.aim.Owner)

	l.SetBusy(&g.Gun, busy)
	if owed >= max(g.Weapon.Burst, 1) {
		l.Trigger.Pulled = true
	} else {
		l.Hand.Burst = owed
	}
}

func (g *gun) codeGeneration(c *codec.Coder) {
	generation := g.id.generation()
	codec.Unsigned(c, &generation)
	if c.Reading() {
		g.id += Gun(generation) * nextGeneration
	}
}

func (l *loadout) code(c *codec.Coder) {
	c.Bools(&l.Trigger.Held, &l.Trigger.Pulled, &l.Trigger.Released, &l.Hand.Holding)
	codec.Uint(c, &l.Hand.Burst, maxRounds)
	codeSpans(c, &l.Cooldown, &l.Hand.Charge, &l.Hand.Fuse)
	codec.List(c, &l.Pools, gunnery.MaxPools, 2, func(p *gunnery.Pool) {
		c.String(&p.Name, maxNameBytes)
		codec.Uint(c, &p.Rounds, maxRounds)
	})
	codeVecs(c, &l.aim.From, &l.aim.Dir, &l.aim.Muzzle, &l.aim.Velocity)
	c.Float32s(&l.aim.Height, &l.aim.Climb)
	codec.Unsigned(c, &l.aim.Floor)
	codec.Unsigned(c, &l.aim.Owner)
	codec.Unsigned(c, &l.aim.User)
	codec.Unsigned(c, &l.aim.Ignore)
}

func (l *loadout) codeHolder(c *codec.Coder) {
	codec.Unsigned(c, &l.holder)
	codec.List(c, &l.ids, gunnery.MaxGuns, 1, func(id *Gun) { codec.Unsigned(c, id) })
	codec.Uint(c, &l.Drawn, max(len(l.ids)-1, 0))
}

func codeSpans(c *codec.Coder, spans ...*gunnery.Span) {
	for _, s := range spans {
		codec.Uint(c, s, 2*gunnery.MaxSpan)
	}
}

// check puts guns that have been read in their loadouts, and refuses them if no
// world could have had them.
func (gs *guns) check() error {
	holders := gs.holders.listed
	for i, l := range holders {
		if i > 0 && l.holder <= holders[i-1].holder {
			return fmt.Errorf("holder %d is out of order", l.holder)
		}
		if err := errors.Join(gs.link(l), l.check()); err != nil {
			return fmt.Errorf("holder %d: %w", l.holder, err)
		}
	}
	gs.holders.replace(holders)
	for index, g := range gs.all {
		if err := g.check(); err != nil {
			return fmt.Errorf("gun %d: %w", index, err)
		}
	}
	listed := make([]bool, len(gs.all))
	for _, index := range gs.free {
		if int(index) >= len(listed) || listed[index] || gs.all[index].live {
			return fmt.Errorf("gun %d is listed as free but is not", index)
		}
		listed[index] = true
	}
	return nil
}

// link gives a holder the guns that it lists.
func (gs *guns) link(l *loadout) error {
	l.Guns = make([]*gunnery.Gun, len(l.ids))
	for slot, id := range l.ids {
		if id == 0 {
			continue
		}
		g, err := gs.find("carry", id)
		if err != nil {
			return err
		}
		if g.loadout != nil {
			return fmt.Errorf("gun %#x is carried twice", uint64(id))
		}
		g.loadout, g.slot = l, slot
		l.Guns[slot] = &g.Gun
	}
	return nil
}

func (g *gun) check() error {
	switch {
	case !g.live:
		g.erase()
		return nil
	case g.id.generation() == 0:
		return errors.New("it has no generation")
	case g.loadout == nil:
		g.standAlone()
	}
	return errors.Join(Weapon(g.Weapon).validate(nil), g.alone.check())
}

func (l *loadout) check() error {
	if g := l.Gun(); l.Hand.Holding && (g == nil || !l.HasRound(g)) {
		return errors.New("it holds a shot that it does not have")
	}
	if l.aim == (Aim{}) {
		return nil
	}
	return l.aim.Validate()
}
