package gunnery

import "cmp"

// A Weapon is a salvo.Weapon.
type Weapon struct {
	Name, Projectile string
	RPM              float32
	Magazine         int
	Reload           float32
	Pellets          int
	Spread           float32
	Burst            int

	AmmoPool     string
	ReloadRounds int
	ReloadInHand bool

	DrawTime, BurstPause                    float32
	Bloom, BloomMax, BloomDecay, MoveSpread float32
	SpeedBonus, DamageBonus                 float32
	ChargeTime, ChargeSpeed, ChargeDamage   float32
	Cook                                    bool
	MuzzleHeight, MuzzleClimb               float32
}

// Limits that a world and the wire share.
const (
	MaxRounds = 1_000_000_000 // in a magazine, a burst or a pool
	MaxSpread = 360
	maxSpeed  = 100_000
)

// interval returns the seconds from one shot to the next.
func (w *Weapon) interval() float64 { return 60 / float64(w.RPM) }

// firesOnRelease reports whether a pull only starts a charge or a fuse.
func (w *Weapon) firesOnRelease() bool { return w.ChargeTime > 0 || w.Cook }

// A Gun is the state that stays with a gun when it changes hands.
type Gun struct {
	Weapon Weapon
	Own    bool // the game gave it these values, so it does not follow the arsenal
	Ammo   int
	Shots  uint64

	Wait      Span // until it has cycled, or has been drawn
	Reloading bool
	Loading   Span // until the next rounds go in, while it is reloading
	// Bloom is kept as the time that it will take to decay, which counts down exactly.
	Bloom Span
}

// Loaded returns a gun that is ready to fire.
func Loaded(w Weapon) Gun { return Gun{Weapon: w, Ammo: w.Magazine} }

// Busy returns the time until the gun has both cycled and finished a reload that
// firing cannot interrupt.
func (g *Gun) Busy() Span {
	if g.mustFinishLoading() {
		return max(g.Wait, g.Loading)
	}
	return g.Wait
}

func (g *Gun) mustFinishLoading() bool {
	return g.Reloading && (g.Weapon.ReloadRounds == 0 || g.Ammo == 0)
}

func (g *Gun) stopReloading() { g.Reloading, g.Loading = false, 0 }

// SetBusy sets the timers of one of l's guns from its [Gun.Busy] alone, which is
// all that version 1 of the snapshot and of the wire hold.
func (l *Loadout) SetBusy(g *Gun, busy Span) {
	g.Wait = busy
	if g.Reloading {
		g.Loading = busy
		g.Wait = min(busy, l.span(g.Weapon.interval()))
	}
}

// bloom returns the degrees that recent shots have added to a gun's spread.
func (l *Loadout) bloom(g *Gun) float64 {
	return float64(l.seconds(g.Bloom) * float64(g.Weapon.BloomDecay))
}

// decayTime returns how long a weapon takes to lose so much bloom.
func (l *Loadout) decayTime(w *Weapon, degrees float64) Span {
	if w.BloomDecay == 0 {
		return 0
	}
	return l.span(degrees / float64(w.BloomDecay))
}

func (l *Loadout) setBloom(g *Gun, bloom Span) {
	most := cmp.Or(g.Weapon.BloomMax, MaxSpread)
	g.Bloom = min(bloom, l.decayTime(&g.Weapon, float64(most)))
}
