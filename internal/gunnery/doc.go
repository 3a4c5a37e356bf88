// Package gunnery is the one gun mechanism, which a world, a server and its
// clients all run: when a gun can fire, what it fires, and where the pellets go.
//
// A [Loadout] is driven in a loop. [Loadout.Await] passes time until the trigger
// has an effect; the caller then takes [Loadout.Shot] and calls [Loadout.Cycle],
// or calls [Loadout.Hold]. The state depends only on when those happen, and not
// on how the time between them is divided into ticks or frames.
//
// Package salvo imports this one, so [Weapon], [Aim], [Shot] and [State] repeat
// the fields of its types, which document them. A plain conversion leads from one
// to the other, and stops compiling if they ever differ.
package gunnery
