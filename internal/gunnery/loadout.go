package gunnery

import (
	"fmt"
	"slices"
)

// MaxGuns is the most guns in a loadout.
const MaxGuns = 64

// A Loadout is the guns that someone carries, with their spare ammunition. Only
// the drawn gun fires.
//
// Some methods take a span, after, by which they put off what they begin. It is
// for a server, whose copy of a client's loadout runs behind the present.
type Loadout struct {
	Rate  float64 // ticks a second
	Guns  []*Gun  // by slot; nil where a gun has been removed
	Drawn int     // a slot, which may be empty
	Pools []Pool

	Cooldown Span // the wait after the last shot, which drawing another gun does not skip
	Hand     Hand
	Trigger  Trigger
}

// Gun returns the gun that is drawn, or nil.
func (l *Loadout) Gun() *Gun { return l.At(l.Drawn) }

// At returns the gun in a slot, or nil.
func (l *Loadout) At(slot int) *Gun {
	if slot < 0 || slot >= len(l.Guns) {
		return nil
	}
	return l.Guns[slot]
}

// Full reports whether there is no slot for another gun.
func (l *Loadout) Full() bool { return len(l.Guns) == MaxGuns && !slices.Contains(l.Guns, nil) }

// Add puts a gun in the first empty slot of a loadout that is not full, and draws
// it if no other is drawn.
func (l *Loadout) Add(g *Gun, after Span) (slot int) {
	emptyHanded := l.Gun() == nil
	slot = slices.Index(l.Guns, nil)
	if slot < 0 {
		slot = len(l.Guns)
		l.Guns = append(l.Guns, nil)
	}
	l.Guns[slot] = g
	if emptyHanded {
		l.takeOut(slot, after)
	}
	l.resume(after)
	return slot
}

// Remove empties a slot that has a gun. The others keep their slots.
func (l *Loadout) Remove(slot int) {
	if slot == l.Drawn {
		l.putAway()
	}
	l.Guns[slot].stopReloading()
	l.Guns[slot] = nil
}

// Draw puts the drawn gun away, and takes out whatever another slot has.
func (l *Loadout) Draw(slot int) {
	if slot != l.Drawn {
		l.putAway()
		l.takeOut(slot, 0)
		l.resume(0)
	}
}

func (l *Loadout) putAway() {
	l.Interrupt()
	l.Trigger.Pulled = false
	if g := l.Gun(); g != nil && g.Weapon.ReloadInHand {
		g.stopReloading()
	}
}

func (l *Loadout) takeOut(slot int, after Span) {
	l.Drawn = slot
	g := l.Gun()
	if g == nil {
		return
	}
	g.Wait = max(g.Wait, l.Cooldown)
	if g.Weapon.DrawTime > 0 {
		g.Wait = max(g.Wait, after+l.span(float64(g.Weapon.DrawTime)))
	}
}

// SetAmmo sets the rounds in the magazine of a slot's gun. Filling it ends a reload.
func (l *Loadout) SetAmmo(slot, rounds int, after Span) error {
	g := l.Guns[slot]
	if rounds < 0 || rounds > g.Weapon.Magazine {
		return fmt.Errorf("%d rounds are not from 0 to the magazine's %d", rounds, g.Weapon.Magazine)
	}
	g.Ammo = rounds
	if rounds == g.Weapon.Magazine {
		g.stopReloading()
	}
	l.resume(after)
	return nil
}

// SetWeapon gives a slot's gun other values, which are valid. Waits that have
// begun run on, so that changing values back and forth gains nothing. Rounds that
// no longer fit return to their pool.
func (l *Loadout) SetWeapon(slot int, w Weapon, after Span) {
	g := l.Guns[slot]
	if slot == l.Drawn {
		l.Hand.Burst = min(l.Hand.Burst, max(w.Burst-1, 0))
		if w.Cook != g.Weapon.Cook || w.firesOnRelease() != g.Weapon.firesOnRelease() {
			l.Interrupt()
		}
	}
	if g.Weapon.Magazine == 0 && w.AmmoPool == "" {
		g.Ammo = w.Magazine
	}
	if surplus := g.Ammo - w.Magazine; surplus > 0 {
		g.Ammo = w.Magazine
		l.giveBack(&g.Weapon, surplus)
	}
	if w.BloomDecay != g.Weapon.BloomDecay {
		g.Bloom = l.decayTime(&w, l.bloom(g))
	}
	g.Weapon = w
	l.setBloom(g, g.Bloom)
	l.resume(after)
}

// Refit is SetWeapon for an edit of the arsenal. A wait shrinks with the pause that
// it is part of, so that correcting a slip in a table unjams the gun.
func (l *Loadout) Refit(slot int, w Weapon, after Span) {
	g := l.Guns[slot]
	longestWait := func(w *Weapon) float64 { return max(w.interval(), float64(w.BurstPause), float64(w.DrawTime)) }
	longestReload := func(w *Weapon) float64 { return max(longestWait(w), float64(w.Reload)) }
	g.Wait = shrink(g.Wait, longestWait(&w)/longestWait(&g.Weapon))
	g.Loading = shrink(g.Loading, longestReload(&w)/longestReload(&g.Weapon))
	if slot == l.Drawn {
		l.Cooldown = min(l.Cooldown, g.Wait)
	}
	l.SetWeapon(slot, w, after)
}

func shrink(s Span, share float64) Span {
	if share >= 1 {
		return s
	}
	return Span(float64(float64(s) * share))
}

// Pass lets time pass with no shot. Time in which a gun could have fired is lost.
func (l *Loadout) Pass(span Span) {
	// Guns may share a pool, so their rounds go in in order of time.
	for g := l.nextToLoad(span); g != nil; g = l.nextToLoad(span) {
		span -= g.Loading
		l.countDown(g.Loading)
		l.load(g)
	}
	l.countDown(span)
}

func (l *Loadout) countDown(span Span) {
	for _, g := range l.Guns {
		if g != nil {
			g.Wait = g.Wait.less(span)
			g.Loading = g.Loading.less(span)
			g.Bloom = g.Bloom.less(span)
		}
	}
	l.Cooldown = l.Cooldown.less(span)
	if l.Hand.Holding {
		l.Hand.Charge = min(l.Hand.Charge+span, MaxSpan)
		l.Hand.Fuse = l.Hand.Fuse.less(span)
	}
}
