package salvo

import (
	"github.com/salvo-sim/salvo/internal/gunnery"
	"github.com/salvo-sim/salvo/spatial"
)

// The limits of a weapon.
const (
	maxRPM    = 60_000
	maxRounds = gunnery.MaxRounds
	maxSpread = gunnery.MaxSpread
	maxBonus  = 1000
	// With a reload of 0 s every step falls in one tick, so this bounds a tick's work.
	maxReloadSteps = 1000
)

// weapon checks a weapon. Its projectile is nil if the arsenal has none of that name.
func (c *arsenalCheck) weapon(w *Weapon, projectile *Kind) {
	c.positive("rpm", w.RPM, maxRPM)
	c.count("pellets", w.Pellets, 1, maxPellets)
	c.count("burst", w.Burst, 0, maxRounds)
	c.upTo("burst_pause", w.BurstPause, maxSeconds)
	c.upTo("draw_time", w.DrawTime, maxSeconds)
	c.bonus("speed_bonus", w.SpeedBonus)
	c.bonus("damage_bonus", w.DamageBonus)
	c.upTo("muzzle_height", w.MuzzleHeight, spatial.MaxCoordinate)
	if !within(w.MuzzleClimb, -maxSpeed, maxSpeed) {
		c.failf("muzzle_climb", "%g must be from %d to %d", w.MuzzleClimb, -maxSpeed, maxSpeed)
	}
	c.ammunition(w)
	c.cone(w)
	c.hold(w, projectile)
}

func (c *arsenalCheck) ammunition(w *Weapon) {
	c.count("magazine", w.Magazine, 0, maxRounds)
	c.upTo("reload", w.Reload, maxSeconds)
	c.spelling("ammo_pool", w.AmmoPool)
	c.count("reload_rounds", w.ReloadRounds, 0, maxRounds)
	switch {
	case w.ReloadRounds <= 0:
	case w.Magazine == 0:
		c.failf("reload_rounds", "%d needs a magazine to load", w.ReloadRounds)
	case (w.Magazine-1)/w.ReloadRounds >= maxReloadSteps:
		c.failf("reload_rounds", "%d would take more than %d steps to fill a magazine of %d", w.ReloadRounds, maxReloadSteps, w.Magazine)
	}
}

func (c *arsenalCheck) cone(w *Weapon) {
	c.upTo("spread", w.Spread, maxSpread)
	c.upTo("bloom", w.Bloom, maxSpread)
	c.upTo("bloom_max", w.BloomMax, maxSpread)
	c.amount("bloom_decay", w.BloomDecay)
	if w.Bloom > 0 && w.BloomDecay == 0 {
		c.failf("bloom_decay", "must be above 0, or a bloom of %g would never go away", w.Bloom)
	}
	c.upTo("move_spread", w.MoveSpread, maxSpread)
}

func (c *arsenalCheck) hold(w *Weapon, projectile *Kind) {
	c.upTo("charge_time", w.ChargeTime, maxSeconds)
	c.bonus("charge_speed", w.ChargeSpeed)
	c.bonus("charge_damage", w.ChargeDamage)
	if w.ChargeTime == 0 && (w.ChargeSpeed != 0 || w.ChargeDamage != 0) {
		c.failf("charge_time", "must be above 0 for charge_speed or charge_damage to act")
	}
	if w.Burst > 1 && (w.ChargeTime > 0 || w.Cook) {
		c.failf("burst", "%d must be 0 or 1: a weapon that charges or cooks fires once for each release", w.Burst)
	}
	if w.Cook && projectile != nil && projectile.Fuse == 0 {
		c.failf("cook", "needs a projectile with a fuse, and %.40q has none", projectile.Name)
	}
}

func (c *arsenalCheck) bonus(column string, share float32) {
	if !(share > -1 && share <= maxBonus) {
		c.failf(column, "%g must be above -1 and at most %d", share, maxBonus)
	}
}
