package netcode

import (
	"cmp"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/detmath"
	"github.com/salvo-sim/salvo/internal/gunnery"
	"github.com/salvo-sim/salvo/layers"
)

// A loadout is a player's guns. The client fires from one and the server checks
// with its twin. Both apply the same commands, on the time that the player saw,
// so they agree however the commands are delayed.
type loadout struct {
	gunnery.Loadout
	edition  uint32 // rises whenever commands that are on their way no longer apply
	commands uint64 // so far, of any edition
	salt     uint64
	ignore   layers.Mask
	now      moment
	lead     gunnery.Span // how far the guns are past now: less than a moment
}

// MaxGuns is the most guns that a player holds.
const MaxGuns = gunnery.MaxGuns

// momentSpan is a moment in the time of a gun.
const momentSpan = gunnery.Tick >> momentBits

// until returns the span to a time, or zero if that has passed.
func (l *loadout) until(t moment) gunnery.Span {
	if t <= l.now {
		return 0
	}
	return min(gunnery.Span(t-l.now), gunnery.MaxSpan/momentSpan)*momentSpan - l.lead
}

func (l *loadout) passTo(t moment) {
	if t > l.now {
		l.Pass(l.until(t))
		l.now, l.lead = t, 0
	}
}

// await calls one of the mechanism's Await methods, to run until just before a time.
func (l *loadout) await(wait func(*gunnery.Loadout, gunnery.Span) (gunnery.Span, gunnery.Act), t moment) gunnery.Act {
	passed, act := wait(&l.Loadout, l.until(t))
	l.lead += passed
	l.now += moment(l.lead / momentSpan)
	l.lead %= momentSpan
	return act
}

// A firing is what a fire command gave.
type firing struct {
	shot salvo.Shot     // without its Seed and Delay
	gun  salvo.GunState // just before
}

// apply carries out a command, at its time or as soon after as the loadout has got to.
func (l *loadout) apply(m *command, arsenal *registry) (firing, Refusal) {
	l.passTo(m.seen)
	switch m.typ {
	case commandReload:
		l.Reload()
	case commandDraw:
		if m.slot < len(l.Guns) {
			l.Draw(m.slot)
		}
	case commandHold:
		if l.Gun() != nil && !l.Hand.Holding && l.await((*gunnery.Loadout).AwaitReady, l.now+1) == gunnery.Hold {
			l.Hold(l.kind(arsenal))
		}
	case commandFire:
		return l.fire(m.aim, arsenal)
	}
	return firing{}, 0
}

// fire works the drawn gun, if it is ready within the present moment: a command's
// time is rounded down.
func (l *loadout) fire(aim salvo.Aim, arsenal *registry) (firing, Refusal) {
	g := l.Gun()
	if g == nil {
		return firing{}, RefusedUnarmed
	}
	if l.Hand.Holding {
		l.await((*gunnery.Loadout).AwaitFuse, l.now+1)
	}
	switch {
	case l.Hand.Holding || l.await((*gunnery.Loadout).AwaitReady, l.now+1) != gunnery.Idle:
	case g.Reloading || !l.HasRound(g):
		return firing{}, RefusedAmmo
	default:
		return firing{}, RefusedRate
	}
	aim.Ignore = l.ignore
	f := firing{
		shot: salvo.Shot(l.Shot((*gunnery.Aim)(&aim), l.kind(arsenal))),
		gun:  l.state(l.Drawn, aim.Velocity),
	}
	l.Cycle()
	return f, 0
}

// seed returns that of a shot. It comes from its number, which the client cannot choose.
func (l *loadout) seed(shot uint64) uint64 { return detmath.Mix(l.salt + shot) }

// kind returns what the drawn gun fires, or zero if the arsenal has lost that.
func (l *loadout) kind(arsenal *registry) gunnery.Kind {
	k := arsenal.kind(l.Gun().Weapon.Projectile)
	if k == nil {
		return gunnery.Kind{}
	}
	return gunnery.Kind{Speed: k.Speed, Damage: k.Damage, Fuse: cmp.Or(k.Fuse, k.Lifetime)}
}

// state returns that of the gun in a slot, or zero if there is none.
func (l *loadout) state(slot int, velocity salvo.Vec) salvo.GunState {
	g := l.At(slot)
	if g == nil {
		return salvo.GunState{}
	}
	return salvo.GunState(gunnery.StateOf(&l.Loadout, slot, salvo.Weapon(g.Weapon), velocity))
}

func (l *loadout) appendStates(dst []salvo.GunState, velocity salvo.Vec) []salvo.GunState {
	for slot := range l.Guns {
		dst = append(dst, l.state(slot, velocity))
	}
	return dst
}
