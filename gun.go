package salvo

import (
	"errors"
	"fmt"

	"github.com/salvo-sim/salvo/internal/gunnery"
	"github.com/salvo-sim/salvo/internal/load/rule"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A Gun names one instance of a [Weapon] in a world, with its own ammunition
// and timing. The zero Gun names nothing.
type Gun uint64

// An Aim is where a gun is and points. The fields are those of a [Shot].
type Aim struct {
	From, Dir        Vec
	Floor            layers.Floor
	Muzzle, Velocity Vec
	Owner            spatial.Handle
	User             uint64
	Ignore           layers.Mask
	Height, Climb    float32
}

// Validate reports why no gun can fire along a, or nil if one can.
func (a Aim) Validate() error {
	if err := validateAim(a.From, a.Dir, a.Velocity, a.Floor, a.Ignore, a.Height, a.Climb); err != nil {
		return err
	}
	if err := a.From.Add(a.Muzzle).Validate(); err != nil {
		return fmt.Errorf("muzzle %w", err)
	}
	return nil
}

// A GunState is what a game shows of a gun.
type GunState struct {
	Weapon    Weapon
	Ammo      int // in the magazine; 0 if that is endless
	Reloading bool
	Wait      float32 // seconds until it can fire, if it has anything to
	Shots     uint64  // fired so far

	Reserve        int     // in its holder's pool of the weapon's AmmoPool
	Stowed         bool    // its holder has not drawn it
	Spread         float32 // the cone of a shot fired now, with bloom and movement
	ReloadProgress float32 // from 0 to 1, until the next rounds go in
	Holding        bool    // a shot is being charged or cooked
	Charge         float32 // of that shot, from 0 to 1
	Fuse           float32 // seconds until that shot goes off, if it is being cooked
}

// AddGun adds a loaded gun, which has no [Holder]. The seed decides the spread of
// its shots. It fires once it has been given an [Aim] and its trigger is pulled.
func (w *World) AddGun(weapon string, seed uint64) (Gun, error) {
	values, ok := w.registry.weapons[foldName(weapon)]
	if !ok {
		return 0, fmt.Errorf("add gun: %w", unknown("weapon", weapon, w.registry.whole.Weapons))
	}
	g, err := w.guns.allocate()
	if err != nil {
		return 0, fmt.Errorf("add gun: %w", err)
	}
	g.Gun, g.seed = gunnery.Loaded(gunnery.Weapon(values)), seed
	g.alone.Rate = w.config.Rate
	g.standAlone()
	return g.id, nil
}

// RemoveGun removes a gun. Its projectiles fly on.
func (w *World) RemoveGun(id Gun) error {
	g, err := w.guns.find("remove", id)
	if err == nil {
		g.leave()
		w.guns.release(g)
	}
	return err
}

// Aim points a gun, and any others of its holder, until the next call.
func (w *World) Aim(id Gun, aim Aim) error {
	g, err := w.guns.find("aim", id)
	if err != nil {
		return err
	}
	if err := aim.Validate(); err != nil {
		return fmt.Errorf("aim gun %#x: %w", uint64(id), err)
	}
	g.loadout.aim = aim
	return nil
}

// SetTrigger pulls or releases a gun's trigger. An automatic weapon fires
// while it is held, and the others once, or one burst, for each pull. A pull
// that is released before the next step still counts, and one that comes too
// early counts if it is held until the gun is ready. A stowed gun ignores the call.
func (w *World) SetTrigger(id Gun, pulled bool) error {
	g, err := w.guns.find("trigger", id)
	if err == nil && g.drawn() {
		g.loadout.SetTrigger(pulled)
	}
	return err
}

// Reload starts to refill a gun's magazine, which ends a burst, a charge or a cook.
// An empty gun reloads by itself. A stowed gun ignores the call.
func (w *World) Reload(id Gun) error {
	g, err := w.guns.find("reload", id)
	if err == nil && g.drawn() {
		g.loadout.Reload()
	}
	return err
}

// GunState returns the state of a gun.
func (w *World) GunState(id Gun) (GunState, error) {
	g, err := w.guns.find("read", id)
	if err != nil {
		return GunState{}, err
	}
	return GunState(gunnery.StateOf(&g.loadout.Loadout, g.slot, Weapon(g.Weapon), g.loadout.aim.Velocity)), nil
}

// SetAmmo sets the rounds in a gun's magazine. Filling it ends a reload.
func (w *World) SetAmmo(id Gun, rounds int) error {
	g, err := w.guns.find("load", id)
	if err != nil {
		return err
	}
	if err := g.loadout.SetAmmo(g.slot, rounds, 0); err != nil {
		return fmt.Errorf("load gun %#x: %w", uint64(id), err)
	}
	return nil
}

// SetWeapon gives one gun values of its own, for an attachment or a buff, and
// leaves the arsenal as it is. The gun ignores later arsenals until it is again
// given values that equal one of the arsenal's weapons.
//
// Waits that have begun run on. Rounds that no longer fit return to their pool.
func (w *World) SetWeapon(id Gun, weapon Weapon) error {
	g, err := w.guns.find("change", id)
	if err != nil {
		return err
	}
	kind, err := w.registry.offer(weapon.Projectile)
	if err == nil {
		err = weapon.validate(w.registry.values(kind))
	}
	if err != nil {
		return fmt.Errorf("change gun %#x: %w", uint64(id), err)
	}
	g.Own = weapon != w.registry.weapons[foldName(weapon.Name)]
	g.loadout.SetWeapon(g.slot, gunnery.Weapon(weapon), 0)
	return nil
}

// validate checks a weapon on its own. Its projectile may be nil, if it is not known.
func (w Weapon) validate(projectile *Kind) error {
	var c arsenalCheck
	checkEntries(&c, rule.Weapons, []Weapon{w}, func(w *Weapon) { c.weapon(w, projectile) })
	return errors.Join(c.violations...)
}
