package dice

import "github.com/salvo-sim/salvo"

// Sometimes returns one of the values once in n times, and otherwise zero.
func (d *Dice) Sometimes(n int, values ...float32) float32 {
	if !d.OneIn(n) {
		return 0
	}
	return Pick(d, values...)
}

// Kind returns a short-lived kind, to the scale of the square, with any mix of features.
func (d *Dice) Kind(name string) salvo.Kind {
	k := salvo.NewKind(name, d.Size*Pick[float32](d, 2, 7.5, 30, 60, 200))
	k.Damage, k.Penetration = 10, Pick[float32](d, 1, 1, 2.5, 3, 20)
	k.Lifetime, k.Range = Pick[float32](d, 0.11, 0.26, 0.5), d.Size*d.Sometimes(3, 0.7, 3.1)
	k.Drag, k.RestSpeed = d.Sometimes(3, 0.5, 3, 12), k.Speed*d.Sometimes(4, 0.1, 0.6)
	k.DamageLoss, k.SpeedLoss = d.Sometimes(3, 0.1, 0.5), d.Sometimes(3, 0.05, 0.3)
	k.Falloff, k.FalloffStart, k.FalloffEnd = d.Sometimes(3, 0.5, 1), d.Size/4, d.Size
	k.Bounces, k.Fuse = int(d.Sometimes(2, 1, 3, 100)), d.Sometimes(6, 0.13, 0.31)
	k.Restitution, k.RicochetAngle = Pick[float32](d, 1, 0.8, 0.3), Pick[float32](d, 90, 90, 40)
	k.BlastRadius, k.BlastDamage = d.Size*d.Sometimes(5, 0.3, 0.7), 50
	k.Inherit = d.Sometimes(4, 0.5, 1)
	if d.OneIn(3) {
		k.Radius = d.Radius() / 2
	}
	if d.OneIn(5) {
		k.Acceleration = d.Offset(1).Scale(10)
	}
	if d.OneIn(6) {
		k.BC, k.DragCurve = 0.2, []salvo.DragPoint{{Mach: 0.1, Cd: 0.2}, {Mach: 0.9, Cd: 0.3}, {Mach: 1.2, Cd: 0.6}, {Mach: 4, Cd: 0.5}}
	}
	if d.Extras {
		k.Hits = Pick(d, salvo.HitsAll, salvo.HitsAll, salvo.HitsAll, salvo.HitsAll, salvo.HitsAll, salvo.HitsWalls, salvo.HitsBodies, salvo.HitsNone)
		k.Gravity, k.Rehit = d.Sometimes(3, 9.8, 200), d.Sometimes(3, 0.007, 0.06)
		k.Fuse, k.Sticky = d.Sometimes(3, 0.13, 0.31), d.OneIn(2)
		k.BlastInner = k.BlastRadius * d.Sometimes(2, 0.4, 1)
	}
	return k
}

// Material returns one with any mix of features, to the scale of the square.
func (d *Dice) Material(name string) salvo.Material {
	m := salvo.Material{Name: name, Cost: Pick[float32](d, 0, 0.25, 1, 1), CostPerMetre: d.Sometimes(2, 1.3, 11) / d.Size, Bounce: !d.OneIn(3)}
	if d.Extras {
		m.Drag, m.Reflect = d.Sometimes(2, 2, 30), d.OneIn(8)
		m.DamageScale = d.Sometimes(2, 0.5, 3)
		if d.OneIn(8) {
			m.DamageScale = salvo.NoDamage
		}
	}
	return m
}
