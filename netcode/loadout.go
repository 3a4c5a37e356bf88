package netcode

import (
	"math"
	"slices"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/detmath"
	"github.com/salvo-sim/salvo/internal/gunnery"
	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
)

// A loadout is a player's guns. The client fires from one and the server
// checks with its twin. Both run on the time that the player sees, so they
// agree however the commands are delayed.
type loadout struct {
	edition  uint32 // rises whenever the server replaces the client's copy
	salt     uint64
	now      moment
	guns     []gun
	drawn    int
	cooldown uint64 // the wait after the last shot, which drawing another gun does not skip
}

type gun struct {
	gunnery.Action
	weapon salvo.Weapon
}

// MaxGuns is the most guns that a player holds.
const MaxGuns = 64

// actionMoment is a moment in the time of a gunnery.Action.
const actionMoment = gunnery.Tick >> momentBits

func (m moment) span() uint64 {
	return uint64(min(max(m, 0), gunnery.MaxWait/actionMoment)) * actionMoment
}

func specOf(w salvo.Weapon) gunnery.Spec {
	return gunnery.Spec{RPM: w.RPM, Reload: w.Reload, Magazine: w.Magazine, Burst: w.Burst}
}

// gun returns the one that is drawn, or nil if there are none.
func (h *loadout) gun() *gun {
	if len(h.guns) == 0 {
		return nil
	}
	return &h.guns[h.drawn]
}

func (h *loadout) passTo(t moment) {
	if t <= h.now {
		return
	}
	span := (t - h.now).span()
	for i := range h.guns {
		h.guns[i].Pass(span)
	}
	h.now, h.cooldown = t, h.cooldown-min(h.cooldown, span)
}

func (h *loadout) draw(slot int) {
	h.gun().Held, h.gun().Owed = false, 0
	h.drawn = slot
	h.gun().Wait = max(h.gun().Wait, h.cooldown)
}

// fire accounts for a shot of the drawn gun, and returns it. Its spread comes
// from its number, which the client cannot choose.
func (h *loadout) fire(aim *salvo.Aim, number uint64, rate float64) salvo.Shot {
	g := h.gun()
	h.cooldown = g.Cycle(rate)
	return salvo.Shot{
		Kind: g.weapon.Projectile, Pellets: g.weapon.Pellets, Spread: g.weapon.Spread, Seed: detmath.Mix(h.salt + number),
		From: aim.From, Dir: aim.Dir, Floor: aim.Floor, Muzzle: aim.Muzzle, Velocity: aim.Velocity, Owner: aim.Owner, User: aim.User,
	}
}

func (h *loadout) state(rate float64) salvo.GunState {
	g := h.gun()
	if g == nil {
		return salvo.GunState{}
	}
	return salvo.GunState{Weapon: g.weapon, Ammo: g.Ammo, Reloading: g.Reloading, Wait: g.Seconds(rate), Shots: g.Shots}
}

// refit gives each gun its weapon's current values, and drops those whose weapon is gone.
func (h *loadout) refit(c *registry) {
	for i := len(h.guns) - 1; i >= 0; i-- {
		g := &h.guns[i]
		if weapon, err := c.weapon(g.weapon.Name); err == nil {
			g.weapon = weapon
			g.Rebuild(specOf(weapon))
		} else {
			h.guns, h.drawn = slices.Delete(h.guns, i, i+1), 0
		}
	}
	if g := h.gun(); g != nil { // its wait may have shrunk
		h.cooldown = min(h.cooldown, g.Wait)
	}
}

// code names each weapon, which a reader then finds in the registry.
func (h *loadout) code(c *bitpack.Coder, arsenal *registry) {
	bitpack.Number(c, &h.edition, 2, math.MaxUint32)
	bitpack.Fixed(c, &h.salt, 64)
	bitpack.Number(c, &h.now, 16, startOf(maxTick))
	bitpack.Number(c, &h.cooldown, 32, 2*gunnery.MaxWait)
	n := len(h.guns)
	if bitpack.Number(c, &n, 2, MaxGuns); c.Reading {
		h.guns = make([]gun, n)
	}
	bitpack.Number(c, &h.drawn, 2, max(n-1, 0))
	for i := range h.guns {
		g := &h.guns[i]
		if c.Name(&g.weapon.Name); c.Reading {
			weapon, err := arsenal.weapon(g.weapon.Name)
			if err != nil {
				c.Fail(err)
			}
			g.weapon, g.Spec = weapon, specOf(weapon)
		}
		bitpack.Number(c, &g.Wait, 32, 2*gunnery.MaxWait)
		bitpack.Number(c, &g.Shots, 4, math.MaxUint64)
		bitpack.Number(c, &g.Ammo, 4, g.Spec.Magazine)
		g.Reloading = c.Flag(g.Reloading)
	}
}
