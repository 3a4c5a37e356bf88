package gunnery

import "github.com/salvo-sim/salvo/spatial"

// A State of salvo.Weapon is a salvo.GunState.
type State[W any] struct {
	Weapon    W
	Ammo      int
	Reloading bool
	Wait      float32
	Shots     uint64

	Reserve        int
	Stowed         bool
	Spread         float32
	ReloadProgress float32
	Holding        bool
	Charge, Fuse   float32
}

// StateOf describes the gun in a slot, whose weapon the caller has converted, for
// a shooter with the given velocity.
func StateOf[W any](l *Loadout, slot int, weapon W, velocity spatial.Vec) State[W] {
	g := l.Guns[slot]
	s := State[W]{
		Weapon: weapon, Ammo: g.Ammo, Reloading: g.Reloading, Wait: float32(l.seconds(g.Busy())), Shots: g.Shots,
		Reserve: l.Reserve(g.Weapon.AmmoPool), Stowed: slot != l.Drawn, Spread: l.spread(g, velocity),
	}
	if g.Reloading && g.Weapon.Reload > 0 {
		s.ReloadProgress = float32(max(1-l.seconds(g.Loading)/float64(g.Weapon.Reload), 0))
	}
	if !s.Stowed && l.Hand.Holding {
		s.Holding, s.Charge = true, float32(l.charge())
		if g.Weapon.Cook {
			s.Fuse = float32(l.seconds(l.Hand.Fuse))
		}
	}
	return s
}
