package gunnery

// A Trigger is the input of whoever carries a loadout. A server has none for its
// clients: it is told what theirs did.
type Trigger struct {
	Held     bool
	Pulled   bool // a pull has yet to start a shot, a burst or a hold
	Released bool // it was let go during the present hold
}

// A Hand is what the drawn gun is in the middle of.
type Hand struct {
	Burst   int  // shots left of one that has begun
	Holding bool // a shot is being charged or cooked
	Charge  Span // since the hold began
	Fuse    Span // until a cooked shot goes off
}

// An Act is an effect of the trigger.
type Act uint8

// The acts, each but the first with the method that performs it.
const (
	Idle Act = iota
	Hold     // [Loadout.Hold]
	Fire     // [Loadout.Cycle]
)

// SetTrigger pulls or releases the trigger.
func (l *Loadout) SetTrigger(held bool) {
	t := &l.Trigger
	t.Pulled = t.Pulled || held && !t.Held
	t.Released = t.Released || !held && l.Hand.Holding
	t.Held = held
}

// ForgetTap ends a tick or a frame. A pull that was let go before the gun was
// ready is lost.
func (l *Loadout) ForgetTap() { l.Trigger.Pulled = l.Trigger.Pulled && l.Trigger.Held }

// Await passes time until the trigger's next act, if that comes before the span
// is over. It returns the time that it passed, which may be some even with no act.
func (l *Loadout) Await(span Span) (Span, Act) {
	g, t := l.Gun(), &l.Trigger
	if g == nil || span == 0 {
		return 0, Idle
	}
	if l.Hand.Holding {
		if t.Released || !t.Held {
			return 0, Fire
		}
		return l.AwaitFuse(span)
	}
	if !l.wantsShot() {
		return 0, Idle
	}
	passed, act := l.AwaitReady(span)
	if !l.wantsShot() { // a stowed gun has loaded the rounds that the burst needed
		return passed, Idle
	}
	return passed, act
}

func (l *Loadout) wantsShot() bool {
	w := &l.Gun().Weapon
	automatic := w.Burst == 0 && !w.firesOnRelease()
	return l.Trigger.Pulled || l.Hand.Burst > 0 || l.Trigger.Held && automatic
}

// AwaitReady is like Await for a trigger that has just been pulled. There must
// be a drawn gun, and no hold.
func (l *Loadout) AwaitReady(span Span) (Span, Act) {
	g, passed := l.Gun(), Span(0)
	for {
		wait := g.Busy()
		if !l.HasRound(g) && !g.Reloading {
			wait = never
		}
		if wait >= span-passed {
			return passed, Idle
		}
		l.Pass(wait)
		passed += wait
		switch {
		case !l.HasRound(g) || g.mustFinishLoading():
		case g.Weapon.firesOnRelease():
			return passed, Hold
		default:
			return passed, Fire
		}
	}
}

// AwaitFuse is like Await for a hold that is never released.
func (l *Loadout) AwaitFuse(span Span) (Span, Act) {
	fuse := l.Hand.Fuse
	if !l.Gun().Weapon.Cook || fuse >= span {
		return 0, Idle
	}
	l.Pass(fuse)
	if !l.Hand.Holding { // another gun took its round
		return fuse, Idle
	}
	return fuse, Fire
}

// Hold starts to charge or cook a shot of the drawn gun, which is ready.
func (l *Loadout) Hold(k Kind) {
	l.Gun().stopReloading()
	l.Trigger = Trigger{Held: l.Trigger.Held}
	l.Hand = Hand{Holding: true, Fuse: l.span(float64(k.Fuse))}
}

// Cycle accounts for a shot of the drawn gun, which is ready.
func (l *Loadout) Cycle() {
	g := l.Gun()
	w := &g.Weapon
	g.Shots++
	g.stopReloading()
	g.Wait = l.span(w.interval())
	l.Cooldown = g.Wait
	l.setBloom(g, g.Bloom+l.decayTime(w, float64(w.Bloom)))

	if l.Hand.Burst == 0 && !l.Hand.Holding {
		l.Trigger.Pulled = false
	}
	if l.Hand.Burst == 0 {
		l.Hand.Burst = w.Burst
	}
	if l.Hand.Burst > 1 {
		l.Hand.Burst--
	} else {
		l.Interrupt()
	}

	if w.Magazine > 0 {
		g.Ammo--
	} else {
		l.take(w, 1)
	}
	l.resume(0)
}

// Interrupt ends a burst or a hold. A burst that is cut short is followed by its
// pause like any other.
func (l *Loadout) Interrupt() {
	if g := l.Gun(); g != nil && l.Hand.Burst > 0 {
		g.Wait = max(g.Wait, l.span(float64(g.Weapon.BurstPause)))
	}
	l.Hand = Hand{}
	l.Trigger.Released = false
}
