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
	if slices.ContainsFunc(w.hooks.kinds, func(h kindHooks) bool { return foldName(h.name) == foldName(kind.Name) }) {
		return fmt.Errorf("register kind %q: it has a factory already", kind.Name)
	}
	more := Arsenal{Kinds: []Kind{kind}}
	err := more.Validate()
	if err == nil {
		err = w.rearm(w.armoury.registered.With(more), w.armoury.given)
	}
	if err != nil {
		return fmt.Errorf("register kind %q: %w", kind.Name, err)
	}
	w.hooks.kinds = append(w.hooks.kinds, kindHooks{name: kind.Name, Factory: f})
	w.hooks.link(&w.armoury)
	return nil
}

type hooks struct {
	kinds  []kindHooks
	byKind []*kindHooks // by KindID; nil for most

	running    bool
	generation int
	spawned    int                     // rows that have been offered to Spawn
	queue      []components.Projectile // fired by the running hook
	aloft      bool                    // a projectile with a factory may be alive
}

type kindHooks struct {
	Factory
	name   string
	rows   []int
	events []*Event
}

func (h *hooks) link(a *armoury) {
	h.byKind, h.aloft = make([]*kindHooks, len(a.kinds)), len(h.kinds) > 0
	for i := range h.kinds {
		if k := a.entry(h.kinds[i].name); k != nil {
			h.byKind[k.id] = &h.kinds[i]
		}
	}
}

func (h *hooks) queued(id ID) *components.Flight {
	i, ok := slices.BinarySearchFunc(h.queue, id, func(p components.Projectile, id ID) int { return p.ID.Compare(id) })
	if !ok || h.queue[i].Flight.Status&components.Gone != 0 {
		return nil
	}
	return &h.queue[i].Flight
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
	w.hooks.running = true
	defer func() { w.hooks.running = false }()
	for i := range w.hooks.kinds {
		k := &w.hooks.kinds[i]
		if run := hook(&k.Factory); run != nil && len(k.rows) > 0 {
			run(Batch{World: w, Columns: w.store.Columns(), Rows: k.rows, Events: k.events})
		}
	}
}

func (w *World) flushQueue() {
	for i := range w.hooks.queue {
		row, columns := w.store.Extend(1)
		columns.Set(row, &w.hooks.queue[i])
	}
	w.hooks.queue = w.hooks.queue[:0]
}

func (w *World) runSpawnHooks() {
	h := &w.hooks
	if len(h.kinds) == 0 {
		return
	}
	defer func() { h.generation = 0; w.flushQueue() }()
	for ; h.spawned < w.store.Len(); w.flushQueue() {
		rows := w.store.Columns()
		h.aloft = h.sortRows(&rows, h.spawned) || h.aloft
		h.spawned = rows.Len()
		h.generation++
		w.call(func(f *Factory) func(Batch) { return f.Spawn })
	}
}

func (w *World) runSteerHooks() {
	h := &w.hooks
	if !h.aloft {
		return
	}
	rows := w.store.Columns()
	h.aloft = h.sortRows(&rows, 0)
	func() {
		defer w.flushQueue()
		w.call(func(f *Factory) func(Batch) { return f.Steer })
	}()
	w.runSpawnHooks()
}

func (w *World) runImpactHooks(events []Event) {
	h := &w.hooks
	if !h.aloft {
		return
	}
	h.clearRows()
	rows := w.store.Columns()
	for i := range events {
		if k := h.byKind[events[i].Kind]; k != nil && k.Impact != nil {
			row, _ := rows.Find(events[i].ID)
			k.rows, k.events = append(k.rows, row), append(k.events, &events[i])
		}
	}
	w.call(func(f *Factory) func(Batch) { return f.Impact })
}
