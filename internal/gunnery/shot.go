package gunnery

import (
	"math"

	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// An Aim is a salvo.Aim.
type Aim struct {
	From, Dir        spatial.Vec
	Floor            layers.Floor
	Muzzle, Velocity spatial.Vec
	Owner            spatial.Handle
	User             uint64
	Ignore           layers.Mask
	Height, Climb    float32
}

// A Shot is a salvo.Shot.
type Shot struct {
	Kind             string
	From, Dir        spatial.Vec
	Floor            layers.Floor
	Muzzle, Velocity spatial.Vec
	Owner            spatial.Handle
	User             uint64
	Ignore           layers.Mask
	Height, Climb    float32
	Delay            float32
	Pellets          int
	Spread           float32
	Seed             uint64

	Speed, Damage, Penetration, Lifetime, Range float32
}

// A Kind is what a gun needs to know of its projectile.
type Kind struct{ Speed, Damage, Fuse float32 }

// instant is the lifetime of a shot that has been cooked for too long, in seconds.
// Zero would stand for its whole fuse.
const instant = 1e-6

// Shot returns a shot along the aim, of no kind.
func (a *Aim) Shot() Shot {
	return Shot{
		From: a.From, Dir: a.Dir, Floor: a.Floor, Muzzle: a.Muzzle, Velocity: a.Velocity,
		Owner: a.Owner, User: a.User, Ignore: a.Ignore, Height: a.Height, Climb: a.Climb,
	}
}

// Shot returns what the drawn gun would fire now, without its Delay and Seed.
func (l *Loadout) Shot(aim *Aim, k Kind) Shot {
	g := l.Gun()
	w := &g.Weapon
	s := aim.Shot()
	s.Kind, s.Pellets = w.Projectile, w.Pellets
	s.Spread = l.spread(g, aim.Velocity)
	s.Height += w.MuzzleHeight
	s.Climb += w.MuzzleClimb
	s.Speed = boosted(k.Speed, w.SpeedBonus, w.ChargeSpeed, l.charge(), maxSpeed)
	s.Damage = boosted(k.Damage, w.DamageBonus, w.ChargeDamage, l.charge(), math.MaxFloat32)
	if w.Cook && l.Hand.Holding {
		s.Lifetime = max(min(float32(l.seconds(l.Hand.Fuse)), k.Fuse), instant)
		if l.Hand.Fuse == 0 {
			s.Muzzle = spatial.Vec{} // it never left the hand
		}
	}
	return s
}

// boosted applies a weapon's bonus and its charge to a value of its kind. It
// returns zero, which in a shot stands for the kind's value, if they change nothing.
func boosted(value, bonus, atFullCharge float32, charge, most float64) float32 {
	factor := (1 + float64(bonus)) * (1 + float64(float64(atFullCharge)*charge))
	if factor == 1 {
		return 0
	}
	return float32(min(float64(value)*factor, most))
}

// charge returns how far the drawn gun is charged, from 0 to 1.
func (l *Loadout) charge() float64 {
	full := l.Gun().Weapon.ChargeTime
	if full == 0 {
		return 0
	}
	return min(l.seconds(l.Hand.Charge)/float64(full), 1)
}

// spread returns the cone of a gun's next shot, in degrees.
func (l *Loadout) spread(g *Gun, velocity spatial.Vec) float32 {
	degrees := float64(g.Weapon.Spread) + l.bloom(g)
	if g.Weapon.MoveSpread > 0 {
		degrees += float64(float64(g.Weapon.MoveSpread) * float64(velocity.Len()))
	}
	return float32(min(degrees, MaxSpread))
}
