package salvo

import (
	"fmt"
	"slices"

	"github.com/salvo-sim/salvo/components"
)

// A Factory is the code of a kind, for what its data cannot say. Any hook may
// be nil, and kinds without hooks pay nothing for those of others.
//
// Hooks run within [World.Step], on its caller's goroutine, and only when they
// have rows. They may write those rows, fire, remove, and edit or query the
// space. To keep the world deterministic they must be so themselves, and keep
// their state in components.
//
// A hook's panic reaches the caller of Step, and leaves the world usable. After
// one in Impact the tick is complete, but its events are lost. After any other
// nothing has flown, and the next Step starts the tick again: guns fire anew, and
// Spawn hooks that had yet to run never get those rows.
type Factory struct {
	// Spawn gets new projectiles, before their first flight.
	Spawn func(Batch)
	// Steer gets all the kind's projectiles, before each tick's flight.
	Steer func(Batch)
	// Impact gets each event of the kind, before the game does, with the row
	// of its projectile even if that has ended. It may change the events.
	Impact func(Batch)
}

// A Batch is the argument of a hook. It is valid until the hook returns;
// what the hook fires joins the columns only then.
type Batch struct {
	World *World
	components.Columns
	Rows   []int    // those for the hook, in Columns and in the game's components
	Events []*Event // for Impact: the event of each of Rows
}

// maxGenerations bounds a chain of Spawn hooks that fire within one tick.
const maxGenerations = 16

// Register adds a kind and its factory. An arsenal entry of the same name
// replaces the kind's values, so designers can tune it like any other.
func (w *World) Register(kind Kind, f Factory) error {
	if w.hooks.has(kind.Name) {
		return fmt.Errorf("register kind %q: it has a factory already", kind.Name)
	}
	more := Arsenal{Kinds: []Kind{kind}}
	err := kind.validate()
	if err == nil {
		err = w.rearm(w.registry.registered.With(more), w.registry.given)
	}
	if err != nil {
		return fmt.Errorf("register kind %q: %w", kind.Name, err)
	}
	w.hooks.kinds = append(w.hooks.kinds, kindHooks{name: kind.Name, Factory: f})
	w.hooks.link(&w.registry)
	return nil
}

// AddSystem adds a function that runs in every step, like a Steer hook for all
// kinds at once: after guns have fired and hooks have run, and before the flight.
// Its batch has no Rows. Systems run in the order in which they were added.
func (w *World) AddSystem(system func(Batch)) {
	if system != nil {
		w.hooks.systems = append(w.hooks.systems, system)
	}
}

type hooks struct {
	systems []func(Batch)
	kinds   []kindHooks
	byKind  []*kindHooks // by KindID; nil for most

	running    bool
	generation int       // of the running Spawn hook, from 1
	offspring  int       // fired by Spawn hooks in this tick
	spawned    int       // rows that have been offered to Spawn
	queue      fireQueue // fired by the running hook
	aloft      bool      // a projectile with a factory may be alive
}

type kindHooks struct {
	Factory
	name   string
	rows   []int
	events []*Event
}

func (h *hooks) has(kind string) bool {
	return slices.ContainsFunc(h.kinds, func(k kindHooks) bool { return foldName(k.name) == foldName(kind) })
}

func (h *hooks) link(a *registry) {
	h.byKind, h.aloft = make([]*kindHooks, len(a.kinds)), len(h.kinds) > 0
	for i := range h.kinds {
		if k := a.entry(h.kinds[i].name); k != nil {
			h.byKind[k.id] = &h.kinds[i]
		}
	}
}

// admitOffspring counts projectiles that a Spawn hook fires. The world's
// capacity alone would not bound them, since a removed one keeps its row.
func (h *hooks) admitOffspring(count, capacity int) error {
	switch {
	case h.generation >= maxGenerations:
		return fmt.Errorf("spawn hooks have already fired %d generations in this tick", maxGenerations)
	case h.offspring+count > capacity:
		return fmt.Errorf("%w of %d projectiles fired by spawn hooks in one tick", ErrFull, capacity)
	}
	h.offspring += count
	return nil
}

func (h *hooks) clearRows() {
	for i := range h.kinds {
		h.kinds[i].rows, h.kinds[i].events = h.kinds[i].rows[:0], h.kinds[i].events[:0]
	}
}

// sortRows gives each factory its rows from first on, and reports whether there are any.
func (h *hooks) sortRows(rows *components.Columns, first int) (found bool) {
	h.clearRows()
	for i, kind := range rows.Kind[first:] {
		if k := h.byKind[kind]; k != nil {
			found = true
			if rows.Flight[first+i].Status&components.Gone == 0 {
				k.rows = append(k.rows, first+i)
			}
		}
	}
	return found
}

// call runs one hook of each factory that has rows.
func (w *World) call(hook func(*Factory) func(Batch)) {
	for i := range w.hooks.kinds {
		k := &w.hooks.kinds[i]
		if f := hook(&k.Factory); f != nil && len(k.rows) > 0 {
			w.run(f, k.rows, k.events)
		}
	}
}

func (w *World) run(hook func(Batch), rows []int, events []*Event) {
	w.hooks.running = true
	defer func() { w.hooks.running = false }()
	hook(Batch{World: w, Columns: w.Projectiles(), Rows: rows, Events: events})
}

func (w *World) flushQueue() {
	q := &w.hooks.queue
	first, columns := w.store.Extend(q.len)
	for i := range q.len {
		columns.Set(first+i, q.at(i))
	}
	q.len = 0
}

func (w *World) runSpawnHooks() {
	h := &w.hooks
	for w.flushQueue(); len(h.kinds) > 0 && h.spawned < w.store.Len(); w.flushQueue() {
		rows := w.Projectiles()
		h.aloft = h.sortRows(&rows, h.spawned) || h.aloft
		h.spawned = rows.Len()
		h.generation++
		w.call(func(f *Factory) func(Batch) { return f.Spawn })
	}
	h.generation = 0
}

// runBeforeFlight runs the Spawn and Steer hooks, and then the game's systems.
func (w *World) runBeforeFlight() {
	h := &w.hooks
	defer func() { h.generation, h.offspring = 0, 0; w.flushQueue() }() // even if one panics
	w.runSpawnHooks()
	if h.aloft {
		rows := w.Projectiles()
		h.aloft = h.sortRows(&rows, 0)
		w.call(func(f *Factory) func(Batch) { return f.Steer })
		w.runSpawnHooks()
	}
	for _, system := range h.systems {
		w.run(system, nil, nil)
		w.runSpawnHooks()
	}
}

// awaitImpacts reports whether an Impact hook may have events in this step.
func (h *hooks) awaitImpacts() bool {
	return h.aloft && slices.ContainsFunc(h.kinds, func(k kindHooks) bool { return k.Impact != nil })
}

func (w *World) runImpactHooks(events []Event) {
	h := &w.hooks
	h.clearRows()
	rows := w.Projectiles()
	for i := range events {
		if k := h.byKind[events[i].Kind]; k != nil && k.Impact != nil {
			row, _ := rows.Find(events[i].ID)
			k.rows, k.events = append(k.rows, row), append(k.events, &events[i])
		}
	}
	w.call(func(f *Factory) func(Batch) { return f.Impact })
}
