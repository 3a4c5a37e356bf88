package salvo

import (
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/systems"
)

// Step advances the world by one tick and returns what happened, by projectile
// and then in order of time. The past of shots fired late comes first, and
// explosions that had no projectile come last. [SortByTime] puts all in order of time.
//
// The events are valid until the next step. It is safe to fire, to remove and
// to edit the space while reading them. Called from a hook, Step does nothing.
func (w *World) Step() []Event {
	if w.hooks.running {
		return nil
	}
	w.past.begin()
	w.fireGuns()
	w.runBeforeFlight()

	w.space.BeginTick(1 / w.config.Rate)
	keepEnded := w.fly()
	w.explode()
	w.space.EndTick()
	w.tick, w.fired = w.tick+1, 0

	events := w.past.before(w.result.Events)
	w.hooks.spawned = len(w.result.Survivors)
	if keepEnded {
		defer w.retire() // even if a hook panics
	}
	if failure := w.hooks.failure; failure != nil {
		w.hooks.failure = nil
		failure()
	}
	if keepEnded {
		w.runImpactHooks(events)
	}
	return events
}

// fly takes every row through the tick, and then the fragments that they fire. It
// reports whether rows that have ended are still in the columns, for [World.retire].
func (w *World) fly() (keepEnded bool) {
	w.setRules(0, 0)
	keepEnded = w.hooks.needRows() || w.registry.hasFragments && len(w.hooks.kinds) > 0
	if keepEnded {
		w.stepper.Step(&w.rules, w.Projectiles(), w.touches, &w.result)
	} else {
		w.stepper.Cycle(&w.rules, w.store, w.unwritten.take(), w.touches, &w.result)
	}
	w.touches, w.result.Touches = w.result.Touches, w.touches
	w.live = len(w.result.Survivors)
	for bursts := w.result.Bursts; len(bursts) > 0; bursts = w.extra.Bursts {
		w.flyFragments(bursts, keepEnded)
	}
	return keepEnded
}

// flyFragments fires the fragments of some bursts, and takes them through the rest of the tick.
func (w *World) flyFragments(bursts []systems.Explosion, keepEnded bool) {
	h, first, remembered := &w.hooks, w.store.Len(), len(w.touches)
	h.spawned = first
	w.fireFragments(bursts)
	h.guard(w.admit)
	h.generation, h.offspring = 0, 0
	w.flushQueue()

	all := w.Projectiles()
	rows := all.Slice(first, all.Len())
	for _, flight := range rows.Flight {
		if flight.Status&components.Gone == 0 {
			w.live--
		}
	}
	w.setRules(0, first)
	w.stepper.Step(&w.rules, rows, w.touches[remembered:], &w.extra)
	w.live += len(w.extra.Survivors)
	w.touches = append(w.touches[:remembered], w.extra.Touches...)
	w.result.Events = append(w.result.Events, w.extra.Events...)
	for i := range w.extra.Survivors {
		w.extra.Survivors[i] += int32(first)
	}
	w.result.Survivors = append(w.result.Survivors, w.extra.Survivors...)
	if !keepEnded {
		w.store.Gather(first, w.extra.Survivors)
		w.store.Truncate(len(w.result.Survivors))
	}
}

// setRules makes the rules for flying, some ticks back, the rows from first on.
func (w *World) setRules(ago, first int) {
	w.rules = w.currentRules()
	w.rules.Ago, w.asking.first = ago, first
	if w.hooks.aloft && w.hooks.asks != nil {
		w.rules.Asks, w.rules.Decide = w.hooks.asks, w.asking.decide
	}
}

// currentRules gives any new material of the space its surface.
func (w *World) currentRules() systems.Rules {
	a := &w.registry
	a.surfaces = a.surfaces.update(&w.space, a.materials)
	return systems.Rules{Space: &w.space, Tunings: a.tunings, Surfaces: a.surfaces.list}
}

// retire drops the rows that have ended, and adds those that hooks have fired.
func (w *World) retire() {
	w.store.Keep(w.result.Survivors)
	w.flushQueue()
}
