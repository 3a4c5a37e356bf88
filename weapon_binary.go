package salvo

import "github.com/salvo-sim/salvo/internal/codec"

func (c arsenalCoder) weapon(w *Weapon) {
	c.name(&w.Name)
	c.name(&w.Projectile)
	c.floats(&w.RPM, &w.Reload, &w.Spread)
	codec.Uint(c.Coder, &w.Magazine, maxRounds)
	codec.Uint(c.Coder, &w.Pellets, maxPellets)
	codec.Uint(c.Coder, &w.Burst, maxRounds)
}
