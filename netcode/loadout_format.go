package netcode

import (
	"errors"
	"math"
	"slices"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/gunnery"
	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
)

// code names each weapon, which a reader then finds in the registry. A reader's
// loadout must have its Rate.
func (l *loadout) code(c *bitpack.Coder, arsenal *registry) {
	bitpack.Number(c, &l.edition, 2, math.MaxUint32)
	bitpack.Fixed(c, &l.salt, 64)
	bitpack.Number(c, &l.now, 16, startOf(maxTick))
	codeSpans(c, &l.Cooldown)
	n := len(l.Guns)
	bitpack.Number(c, &n, 2, MaxGuns)
	if c.Reading {
		l.Guns = make([]*gunnery.Gun, n)
	}
	bitpack.Number(c, &l.Drawn, 2, max(n-1, 0))
	for slot := range l.Guns {
		if c.Extension(l.Guns[slot] == nil, "an empty slot among the guns") || c.Err != nil {
			continue
		}
		if c.Reading {
			l.Guns[slot] = new(gunnery.Gun)
		}
		l.codeGun(c, l.Guns[slot], arsenal)
	}
	if c.Extension(l.ignore != 0, "layers that shots ignore") {
		bitpack.Fixed(c, &l.ignore, 64)
		c.Require(validIgnore(l.ignore) == nil, "the layers to ignore are invalid")
	}
	if c.Extension(len(l.Pools) > 0, "pools of ammunition") {
		l.codePools(c)
	}
	if c.Extended() {
		l.codeProgress(c)
	}
}

func (l *loadout) codeGun(c *bitpack.Coder, g *gunnery.Gun, arsenal *registry) {
	g.Own = c.Extension(g.Own, "a gun's own values")
	weapon := (*salvo.Weapon)(&g.Weapon)
	if g.Own {
		codeWeapon(c, weapon)
	} else {
		codeWeaponName(c, weapon, arsenal)
	}
	busy := g.Busy()
	codeSpans(c, &busy)
	bitpack.Number(c, &g.Shots, 4, math.MaxUint64)
	bitpack.Number(c, &g.Ammo, 4, weapon.Magazine)
	g.Reloading = c.Flag(g.Reloading)
	if c.Reading {
		l.SetBusy(g, busy)
	}
	if c.Extension(c.Extended() && g.Reloading || g.Bloom > 0, "bloom") {
		codeSpans(c, &g.Wait, &g.Loading, &g.Bloom)
	}
}

func codeWeaponName(c *bitpack.Coder, w *salvo.Weapon, arsenal *registry) {
	c.Name(&w.Name)
	if !c.Reading {
		return
	}
	var err error
	if *w, err = arsenal.weapon(w.Name); err != nil {
		c.Fail(err)
	}
}

// soleWeapon returns an arsenal of just a weapon, with a stand-in for its projectile.
func soleWeapon(w salvo.Weapon, fuse float32) salvo.Arsenal {
	projectile := salvo.NewKind(w.Projectile, 1)
	projectile.Fuse = fuse
	return salvo.Arsenal{Kinds: []salvo.Kind{projectile}, Weapons: []salvo.Weapon{w}}
}

// maxWeaponBytes is more than any arsenal of one weapon takes.
const maxWeaponBytes = 1024

func codeWeapon(c *bitpack.Coder, w *salvo.Weapon) {
	if !c.Reading {
		encoded, _ := soleWeapon(*w, 1).MarshalBinary() // a gun's weapon is valid
		c.Bytes(encoded, maxWeaponBytes)
		return
	}
	var a salvo.Arsenal
	switch err := a.UnmarshalBinary(c.Bytes(nil, maxWeaponBytes)); {
	case err != nil:
		c.Fail(err)
	case len(a.Weapons) != 1:
		c.Fail(errors.New("a gun has no weapon, or several"))
	default:
		*w = a.Weapons[0]
	}
}

func (l *loadout) codePools(c *bitpack.Coder) {
	n := len(l.Pools)
	bitpack.Number(c, &n, 2, gunnery.MaxPools)
	l.Pools = slices.Grow(l.Pools[:0], n)[:n]
	for i := range l.Pools {
		c.Name(&l.Pools[i].Name)
		bitpack.Number(c, &l.Pools[i].Rounds, 4, gunnery.MaxRounds)
	}
}

// codeProgress codes what a client needs to apply its later commands again.
func (l *loadout) codeProgress(c *bitpack.Coder) {
	bitpack.Number(c, &l.commands, 8, math.MaxUint64)
	bitpack.Number(c, &l.lead, 0, momentSpan-1)
	bitpack.Number(c, &l.Hand.Burst, 0, gunnery.MaxRounds)
	l.Hand.Holding = c.Flag(l.Hand.Holding)
	if l.Hand.Holding {
		codeSpans(c, &l.Hand.Charge, &l.Hand.Fuse)
		c.Require(l.Gun() != nil && l.HasRound(l.Gun()), "a shot is held that the gun does not have")
	}
}

func codeSpans(c *bitpack.Coder, spans ...*gunnery.Span) {
	for _, s := range spans {
		bitpack.Number(c, s, 32, 2*gunnery.MaxSpan)
	}
}
