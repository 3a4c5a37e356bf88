// Package game holds what the arena's server and client must agree on: the
// sizes, how a fighter walks, and the game's own messages.
package game

import (
	"math"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// The fixed step.
const (
	Rate = 60
	Tick = time.Second / Rate
)

// A fighter, in metres and seconds.
const (
	Radius     = 0.45
	Barrel     = 0.9
	WalkSpeed  = 6
	FullHealth = 100
)

// How near, in metres, a round must come for a client to be told of it.
const (
	Whizz   = 2
	Sight   = 20
	Earshot = 36
)

// Loadout returns the weapons that every player carries, in order of slot.
func Loadout(world *salvo.World) []string {
	const most = 64 // that netcode lets a peer have
	var names []string
	for _, weapon := range world.Arsenal().Weapons {
		names = append(names, weapon.Name)
	}
	return names[:min(len(names), most)]
}

// A Place is where a fighter stands.
type Place struct {
	At    spatial.Vec  `json:"at"`
	Floor layers.Floor `json:"floor"`
}

// Walk returns the place after one tick's step towards dir: along any wall in
// the way, and up or down any stairs. The server decides with it, and the
// client predicts with it.
func (p Place) Walk(space *spatial.Space, dir spatial.Vec) Place {
	step := spatial.Ray{
		From: p.At, To: p.At.Add(dir.Unit().Scale(float32(WalkSpeed) / Rate)),
		Radius: Radius, Filter: layers.Filter{All: layers.On(p.Floor) | layers.Movement},
	}
	to, err := space.Slide(step)
	if err != nil {
		return p // the edge of the world
	}
	step.To, step.Radius, step.Links = to, 0, true
	if hit, err := space.Cast(step); err == nil && hit.Link && !hit.Inside {
		if stairs, err := space.Collider(hit.Collider); err == nil {
			return Place{to, stairs.ToFloor}
		}
	}
	return Place{to, p.Floor}
}

// A Heading is a direction, in whole degrees from +x towards +y.
type Heading int16

// HeadingOf returns the heading nearest to that of v.
func HeadingOf(v spatial.Vec) Heading {
	return Heading(math.Round(math.Atan2(float64(v.Y), float64(v.X)) * 180 / math.Pi))
}

// Vec returns the heading as a vector of length 1.
func (h Heading) Vec() spatial.Vec { return spatial.V(1, 0).Rotate(float32(h)) }

// A Fighter is what everyone knows of a player or a bot.
type Fighter struct {
	Place
	ID      uint16  `json:"id"` // 0 for one of the crowd
	Heading Heading `json:"heading"`
	Health  uint8   `json:"health"`
	Bot     bool    `json:"bot"`
}

// Hitbox returns the fighter's collider. It stops rounds but not other
// fighters, so a client can predict its own steps exactly.
func (f Fighter) Hitbox() spatial.Collider {
	return spatial.Collider{
		Shape: spatial.Circle(spatial.Vec{}, Radius), Position: f.At, Mask: layers.On(f.Floor) | layers.Projectile,
		Material: "flesh", Body: true, User: uint64(f.ID),
	}
}

// Aim returns the aim of the fighter's gun when it points along dir.
func (f Fighter) Aim(dir spatial.Vec) salvo.Aim {
	return salvo.Aim{From: f.At, Floor: f.Floor, Dir: dir, Muzzle: dir.Unit().Scale(Barrel), User: uint64(f.ID)}
}
