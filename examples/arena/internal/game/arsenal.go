package game

import (
	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/netcode"
)

// The materials that do something in the arena.
const (
	Door = "door"   // swings open about the first point of its shape when a fighter comes near
	Drum = "barrel" // explodes when it breaks
)

// Grenade names the kind that is lobbed at a place, and not fired in a direction.
const Grenade = "thrown"

// How far, in metres, a grenade can be thrown.
const (
	shortestLob = 2
	longestLob  = 18
)

// Arsenal returns what the arena adds to the built-in arsenal, and changes in it.
func Arsenal() salvo.Arsenal {
	grenade := salvo.NewKind(Grenade, 11)     // with no fuse, so it explodes where it comes down
	grenade.Gravity, grenade.Radius = 32, 0.1 // for a high arc in little time
	grenade.Bounces, grenade.Restitution = 8, 0.4
	grenade.BlastRadius, grenade.BlastInner = 4, 1
	grenade.BlastDamage = 90
	return salvo.Arsenal{Kinds: []salvo.Kind{grenade}, Materials: []salvo.Material{
		{Name: "sandbag", Cost: 2, CostPerMetre: 30},
		{Name: "brick", Cost: 2, CostPerMetre: 20, Bounce: true},
		{Name: Door, Cost: 2, CostPerMetre: 10, Bounce: true},
		{Name: Drum, Cost: 3},
	}}
}

// Loadout returns the weapons that every player carries, in order of slot.
func Loadout(world *salvo.World) []string {
	var names []string
	for _, weapon := range world.Arsenal().Weapons {
		names = append(names, weapon.Name)
	}
	return names[:min(len(names), netcode.MaxGuns)]
}
