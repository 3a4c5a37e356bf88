package game

import (
	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A Team is one of the two sides.
type Team uint8

// The teams.
const (
	Blue Team = iota
	Red
)

// Layer returns the layer of the team's fighters, which its shots ignore. The
// teams have the last two, since a level names its own from the first.
func (t Team) Layer() layers.Mask { return 1 << (62 + t) }

// Vitals are what a fighter's hitbox does not tell of it.
type Vitals struct {
	ID     uint16 `json:"id"` // 0 for one of the crowd
	Health uint8  `json:"health"`
	Bot    bool   `json:"bot"`
}

// A Fighter is what everyone knows of a player or a bot.
type Fighter struct {
	Place
	Vitals
	Heading   Heading `json:"heading"`
	Team      Team    `json:"team"`
	Crouching bool    `json:"crouching"`
}

// Top returns how high the fighter stands.
func (f Fighter) Top() float32 {
	if f.Crouching {
		return CrouchingTop
	}
	return StandingTop
}

// GunHeight returns the height at which the fighter's shots start.
func (f Fighter) GunHeight() float32 { return f.Top() - gunBelowTop }

// Hitbox returns the fighter's collider. It stops rounds but not other
// fighters, so a client can predict its own steps exactly.
func (f Fighter) Hitbox() spatial.Collider {
	return spatial.Collider{
		Shape: spatial.Circle(spatial.Vec{}, Radius), Position: f.At, Angle: float32(f.Heading), Top: f.Top(),
		Mask: layers.On(f.Floor) | layers.Projectile | f.Team.Layer(), Material: "flesh", Body: true, User: uint64(f.ID),
	}
}

// FighterOf returns the fighter whose hitbox that is. Of its vitals it has only the ID.
func FighterOf(hitbox *spatial.Collider) Fighter {
	f := Fighter{Heading: Heading(hitbox.Angle), Crouching: hitbox.Top < StandingTop}
	f.ID, f.At = uint16(hitbox.User), hitbox.Position
	for floor := range hitbox.Mask.Floors() {
		f.Floor = floor
	}
	if hitbox.Mask&Red.Layer() != 0 {
		f.Team = Red
	}
	return f
}

// Aim returns the aim of the fighter's gun when it points along dir.
func (f Fighter) Aim(dir spatial.Vec) salvo.Aim {
	return salvo.Aim{
		From: f.At, Floor: f.Floor, Dir: dir, Muzzle: dir.Unit().Scale(Barrel),
		Height: f.GunHeight(), Ignore: f.Team.Layer(), User: uint64(f.ID),
	}
}

// AimAt is like Aim for a target at an offset, on which a grenade is to come down.
func (f Fighter) AimAt(world *salvo.World, weapon *salvo.Weapon, offset spatial.Vec) salvo.Aim {
	aim := f.Aim(offset)
	if weapon.Projectile == Grenade {
		throw := salvo.Shot{Kind: Grenade, From: aim.From, Floor: aim.Floor, Dir: offset, Muzzle: aim.Muzzle, Height: aim.Height}
		aim.Climb, _ = world.Lob(throw, min(max(offset.Len(), shortestLob), longestLob)) // it is thrown level if it cannot get there
	}
	return aim
}
