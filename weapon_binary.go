package salvo

import "github.com/salvo-sim/salvo/internal/codec"

func (c arsenalCoder) weapon(w *Weapon) {
	c.name(&w.Name)
	c.name(&w.Projectile)
	c.floats(&w.RPM, &w.Reload, &w.Spread)
	codec.Uint(c.Coder, &w.Magazine, maxRounds)
	codec.Uint(c.Coder, &w.Pellets, maxPellets)
	codec.Uint(c.Coder, &w.Burst, maxRounds)
	if c.extended {
		c.weaponExtension(w)
	}
}

func (c arsenalCoder) weaponExtension(w *Weapon) {
	c.name(&w.AmmoPool)
	codec.Uint(c.Coder, &w.ReloadRounds, maxRounds)
	c.Bools(&w.ReloadInHand, &w.Cook)
	c.floats(&w.DrawTime, &w.BurstPause, &w.Bloom, &w.BloomMax, &w.BloomDecay, &w.MoveSpread, &w.SpeedBonus, &w.DamageBonus,
		&w.ChargeTime, &w.ChargeSpeed, &w.ChargeDamage, &w.MuzzleHeight, &w.MuzzleClimb)
}
