package salvo

import "math"

// An action is the mechanism of a gun: it decides when shots are fired.
//
// Its time is an integer, so that a rate of fire does not drift however long
// the trigger is held, and intervals are rounded up, so that it is never exceeded.
type action struct {
	weapon    Weapon
	wait      uint64 // from the start of the next step until it can fire
	shots     uint64
	ammo      int
	owed      int // shots that a pull has asked for
	held      bool
	reloading bool // the magazine is full again when the wait is over
}

const (
	wholeTick = 1 << 32
	maxWait   = 1 << 62
)

func waitOf(seconds, rate float64) uint64 {
	return uint64(min(math.Ceil(seconds*rate*wholeTick), maxWait))
}

func (a *action) setTrigger(pulled bool) {
	if pulled && !a.held && a.owed == 0 {
		a.owed = max(a.weapon.Burst, 1)
	}
	a.held = pulled
}

// due reports whether a shot falls within this tick.
func (a *action) due() bool {
	if a.wait >= wholeTick {
		return false
	}
	a.refill()
	return a.owed > 0 || a.held && a.weapon.Burst == 0
}

func (a *action) refill() {
	if a.reloading {
		a.ammo, a.reloading = a.weapon.Magazine, false
	}
}

// delay returns when in this tick the shot that is due falls.
func (a *action) delay() float32 { return float32(float32(a.wait>>8) / (wholeTick >> 8)) }

// cycle accounts for the shot that was due.
func (a *action) cycle(rate float64) {
	now := a.wait
	a.wait += waitOf(60/float64(a.weapon.RPM), rate)
	a.shots++
	a.owed = max(a.owed-1, 0)
	if a.weapon.Magazine > 0 {
		if a.ammo--; a.ammo <= 0 {
			a.reload(now, rate)
		}
	}
}

func (a *action) reload(now uint64, rate float64) {
	if !a.reloading && a.ammo < a.weapon.Magazine {
		a.wait = max(a.wait, now+waitOf(float64(a.weapon.Reload), rate))
		a.ammo, a.owed, a.reloading = max(a.ammo, 0), 0, true
	}
}

// endTick lets the tick pass. Time in which the gun could have fired is lost,
// and so is a pull that was let go before the gun was ready, unless its burst has begun.
func (a *action) endTick() {
	if a.wait -= min(a.wait, wholeTick); a.wait == 0 {
		a.refill()
	}
	if !a.held && a.owed >= max(a.weapon.Burst, 1) {
		a.owed = 0
	}
}

// rebuild changes the weapon, keeping what still fits of the gun's state.
func (a *action) rebuild(weapon Weapon) {
	if a.weapon.Magazine == 0 {
		a.ammo = weapon.Magazine
	}
	a.weapon, a.ammo, a.owed = weapon, min(a.ammo, weapon.Magazine), min(a.owed, max(weapon.Burst, 1))
}
