// Package gunnery holds the rules of firing that a world, a server and its
// clients must all apply alike: when a gun can fire, and where its pellets go.
package gunnery

import "math"

// A Spec is the part of a salvo.Weapon that decides when it fires.
type Spec struct {
	RPM, Reload     float32
	Magazine, Burst int
}

// An Action is the mechanism of a gun.
//
// Its time is an integer, so that a rate of fire does not drift however long
// the trigger is held, and intervals are rounded up, so that it is never exceeded.
type Action struct {
	Spec      Spec
	Wait      uint64 // from now until it can fire
	Shots     uint64
	Ammo      int
	Owed      int // shots that a pull has asked for
	Held      bool
	Reloading bool // the magazine is full again when the wait is over
}

// Spans of an action's time.
const (
	Tick    = 1 << 32
	MaxWait = 1 << 62
)

func waitOf(seconds, rate float64) uint64 {
	return uint64(min(math.Ceil(seconds*rate*Tick), MaxWait))
}

// Loaded returns an action that is ready to fire.
func Loaded(s Spec) Action { return Action{Spec: s, Ammo: s.Magazine} }

// SetTrigger pulls or releases the trigger.
func (a *Action) SetTrigger(pulled bool) {
	if pulled && !a.Held && a.Owed == 0 {
		a.Owed = max(a.Spec.Burst, 1)
	}
	a.Held = pulled
}

// Ready reports whether it can fire before the span has passed.
func (a *Action) Ready(span uint64) bool {
	if a.Wait >= span {
		return false
	}
	a.refill()
	return true
}

// Due reports whether the trigger makes it fire before the span has passed.
func (a *Action) Due(span uint64) bool {
	return a.Ready(span) && (a.Owed > 0 || a.Held && a.Spec.Burst == 0)
}

func (a *Action) refill() {
	if a.Reloading {
		a.Ammo, a.Reloading = a.Spec.Magazine, false
	}
}

// Delay returns when the shot that is due in this tick falls, in ticks.
func (a *Action) Delay() float32 { return float32(float32(a.Wait>>8) / (Tick >> 8)) }

// Seconds returns the time until it can fire.
func (a *Action) Seconds(rate float64) float32 { return float32(float64(a.Wait) / Tick / rate) }

// Cycle accounts for a shot, and returns the wait until the next, reloading aside.
func (a *Action) Cycle(rate float64) uint64 {
	now := a.Wait
	next := now + waitOf(60/float64(a.Spec.RPM), rate)
	a.Wait, a.Owed = next, max(a.Owed-1, 0)
	a.Shots++
	if a.Spec.Magazine > 0 {
		if a.Ammo--; a.Ammo <= 0 {
			a.Reload(now, rate)
		}
	}
	return next
}

// Reload starts to refill the magazine, after the given span.
func (a *Action) Reload(after uint64, rate float64) {
	if !a.Reloading && a.Ammo < a.Spec.Magazine {
		a.Wait = max(a.Wait, after+waitOf(float64(a.Spec.Reload), rate))
		a.Ammo, a.Owed, a.Reloading = max(a.Ammo, 0), 0, true
	}
}

// Pass lets a span pass. Time in which the gun could have fired is lost, and so
// is a pull that was let go before the gun was ready, unless its burst has begun.
func (a *Action) Pass(span uint64) {
	if a.Wait -= min(a.Wait, span); a.Wait == 0 {
		a.refill()
	}
	if !a.Held && a.Owed >= max(a.Spec.Burst, 1) {
		a.Owed = 0
	}
}

// Rebuild changes the spec, keeping what still fits of the state. A wait shrinks
// with the pause that it is part of, so that correcting a slip unjams the gun.
func (a *Action) Rebuild(s Spec) {
	pause := func(s Spec) float64 {
		if a.Reloading {
			return max(60/float64(s.RPM), float64(s.Reload))
		}
		return 60 / float64(s.RPM)
	}
	if share := pause(s) / pause(a.Spec); share < 1 {
		a.Wait = uint64(float64(float64(a.Wait) * share))
	}
	if a.Spec.Magazine == 0 {
		a.Ammo = s.Magazine
	}
	a.Spec, a.Ammo, a.Owed = s, min(a.Ammo, s.Magazine), min(a.Owed, max(s.Burst, 1))
}
