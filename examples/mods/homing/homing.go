// Package homing is a mod: a missile that turns towards a body.
package homing

import (
	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/spatial"
)

// Kind is the name to fire. Put the target's handle in the shot's User.
const Kind = "missile"

const (
	turnRate    = 240 // degrees a second
	fuelSeconds = 3
)

// A seeker is the mod's own component. Since it is in a column, it is saved
// and restored with the world.
type seeker struct {
	Target spatial.Handle
	Fuel   float32 // seconds of steering left
}

// Install adds the missile to a world.
func Install(w *salvo.World) error {
	seekers, err := salvo.AddComponent[seeker](w, "homing.seeker")
	if err != nil {
		return err
	}
	kind := salvo.NewKind(Kind, 30)
	kind.Damage, kind.Lifetime, kind.BlastRadius, kind.BlastDamage = 40, 6, 3, 80
	return w.Register(kind, salvo.Factory{
		Spawn: func(b salvo.Batch) {
			column := seekers.Column()
			for _, row := range b.Rows {
				column[row] = seeker{Target: spatial.Handle(b.User[row]), Fuel: fuelSeconds}
			}
		},
		Steer: func(b salvo.Batch) {
			column, seconds := seekers.Column(), float32(1/w.Rate())
			for _, row := range b.Rows {
				s := &column[row]
				if target, err := w.Space().Collider(s.Target); err == nil && s.Fuel > 0 {
					s.Fuel -= seconds
					b.Velocity[row] = turn(b.Velocity[row], target.Position.Sub(b.Position[row]), turnRate*seconds)
				}
			}
		},
	})
}

// turn turns v towards a direction by at most some degrees. It uses only the
// methods of Vec, which give the same bits on every machine.
func turn(v, towards salvo.Vec, degrees float32) salvo.Vec {
	if v.Rotate(90).Dot(towards) < 0 {
		degrees = -degrees
	}
	turned := v.Rotate(degrees)
	if overshot := turned.Rotate(90).Dot(towards)*degrees < 0; overshot {
		return towards.Unit().Scale(v.Len())
	}
	return turned
}
