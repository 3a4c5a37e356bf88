package salvo

// The limits of a weapon.
const (
	maxRPM    = 60_000
	maxRounds = 1_000_000_000 // in a magazine or a burst
)

func (c *arsenalCheck) weapon(w *Weapon) {
	c.positive("rpm", w.RPM, maxRPM)
	c.count("magazine", w.Magazine, 0, maxRounds)
	c.upTo("reload", w.Reload, maxSeconds)
	c.count("pellets", w.Pellets, 1, maxPellets)
	c.upTo("spread", w.Spread, 360)
	c.count("burst", w.Burst, 0, maxRounds)
}
