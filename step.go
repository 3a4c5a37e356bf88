package salvo

import "github.com/salvo-sim/salvo/systems"

// Step advances the world by one tick and returns what happened, by projectile
// and then in order of time; the past of shots fired late comes first.
//
// The events are valid until the next step. It is safe to fire, to remove and
// to edit the space while reading them. Called from a hook, Step does nothing.
func (w *World) Step() []Event {
	if w.hooks.running {
		return nil
	}
	w.fireGuns()
	w.runBeforeFlight()

	w.rules = w.currentRules()
	w.catchUp()
	w.space.BeginTick(1 / w.config.Rate)
	keepEnded := w.hooks.awaitImpacts()
	if keepEnded {
		w.stepper.Step(&w.rules, w.Projectiles(), w.touches, &w.result)
	} else {
		w.stepper.Cycle(&w.rules, w.store, w.unwritten.take(), w.touches, &w.result)
	}
	w.space.EndTick()
	w.touches, w.result.Touches = w.result.Touches, w.touches
	w.tick, w.fired, w.live = w.tick+1, 0, len(w.result.Survivors)

	events := w.past.before(w.result.Events)
	w.hooks.spawned = len(w.result.Survivors)
	if keepEnded {
		defer w.retire() // even if a hook panics
		w.runImpactHooks(events)
	}
	return events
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
