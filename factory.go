package salvo

import (
	"fmt"
	"slices"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision"
)

// A Factory is the code of a kind, for what its data cannot say. Any hook may
// be nil, and kinds without hooks pay nothing for those of others.
//
// Hooks run within [World.Step], on its caller's goroutine, and only when they
// have rows. They may write those rows, fire, remove, and edit or query the
// space. For the world to stay deterministic, hooks must be deterministic too, and
// keep their state in components.
//
// A hook's panic reaches the caller of Step, and leaves the world usable. After
// one in Spawn or Steer, before the flight, the next Step starts the tick again:
// guns fire anew, and Spawn hooks that had yet to run never get those rows. After
// any other the tick is complete, but its events are lost.
type Factory struct {
	// Spawn gets new projectiles, before their first flight.
	Spawn func(Batch)
	// Steer gets all the kind's projectiles, before each tick's flight.
	Steer func(Batch)
	// SteerLate has Steer called for each tick that a shot fired in the past has
	// missed, so that it flies as it would have on time. Meanwhile the space is as
	// that tick's projectiles saw it, and refuses edits.
	SteerLate bool
	// Contact gets each hit of the kind before it happens, as an event with the
	// Outcome and Damage that the rules give. It may change those two, and choose
	// [OutcomePassed]. It may let a projectile pierce with too little penetration,
	// which then spends none, or bounce with no bounces left.
	//
	// It runs in the middle of the flight, so it may query the space but not edit
	// it, fire or remove. While such a kind is in the air, steps use one goroutine.
	Contact func(Batch)
	// Impact gets each event of the kind, before the game does, with the row
	// of its projectile even if that has ended. It may change the events.
	Impact func(Batch)
}

// A Batch is the argument of a hook. It is valid until the hook returns;
// what the hook fires joins the columns only then.
type Batch struct {
	World *World
	components.Columns
	Rows   []int    // the rows to handle, as indexes into Columns and the game's components
	Events []*Event // for Contact and Impact: the event of each of Rows
	Ago    int      // how many ticks back it is, while shots fired in the past catch up
}

// maxGenerations bounds a chain of Spawn hooks that fire within one tick.
const maxGenerations = 16

// Register adds a kind and its factory. An arsenal entry of the same name
// replaces the kind's values, so designers can tune it like any other.
// If the kind has a Fragment, the world must know that one already.
func (w *World) Register(kind Kind, f Factory) error {
	if w.hooks.has(kind.Name) {
		return fmt.Errorf("register kind %q: it has a factory already", kind.Name)
	}
	more := Arsenal{Kinds: []Kind{kind}}
	err := kind.validate()
	if err == nil { // its fragments must exist even while a table hides them
		err = Arsenal{Kinds: w.registry.whole.Kinds}.With(more).Validate()
	}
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
// kinds at once: after guns have fired, late shots have caught up and hooks have run, and before the flight.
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

	asks []bool // by KindID: it has a Contact hook; nil if none has

	running    bool
	inFlight   bool      // it is a Contact hook that runs
	ago        int       // for batches
	failure    func()    // panics as a hook did, at a point where the step could not stop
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
	h.asks = nil
	for i := range h.kinds {
		k := a.entry(h.kinds[i].name)
		if k == nil {
			continue
		}
		h.byKind[k.id] = &h.kinds[i]
		if h.kinds[i].Contact != nil {
			h.asks = append(h.asks, make([]bool, len(a.kinds)-len(h.asks))...)
			h.asks[k.id] = true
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
	hook(Batch{World: w, Columns: w.Projectiles(), Rows: rows, Events: events, Ago: w.hooks.ago})
}

// guard runs hooks at a point where the step cannot stop. It keeps the first panic for the step's end.
func (h *hooks) guard(run func()) {
	defer func() {
		if cause := recover(); cause != nil && h.failure == nil {
			h.failure = func() { panic(cause) }
		}
	}()
	run()
}

func (w *World) flushQueue() {
	q := &w.hooks.queue
	first, columns := w.extend(q.len)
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

// admit runs the Spawn hooks of what has been fired, and brings late shots up to the present.
func (w *World) admit() {
	for w.runSpawnHooks(); w.past.due; w.runSpawnHooks() {
		w.catchUp()
	}
}

// runBeforeFlight runs the Spawn and Steer hooks, and then the game's systems.
func (w *World) runBeforeFlight() {
	h := &w.hooks
	defer func() { h.generation, h.offspring = 0, 0; w.flushQueue() }() // even if one panics
	w.admit()
	if h.aloft {
		rows := w.Projectiles()
		h.aloft = h.sortRows(&rows, 0)
		w.call(func(f *Factory) func(Batch) { return f.Steer })
		w.admit()
	}
	for _, system := range h.systems {
		w.run(system, nil, nil)
		w.admit()
	}
}

// asking connects the systems to the Contact hooks.
type asking struct {
	decide func(rows []int, contacts []*Event)
	// The rows being flown are the world's from first on, unless they are catching up.
	first int
}

// decide gives each Contact hook its kind's contacts.
func (w *World) decide(rows []int, contacts []*Event) {
	h := &w.hooks
	h.clearRows()
	for i, e := range contacts {
		row := w.asking.first + rows[i]
		if h.ago > 0 {
			row = w.past.show(w, rows[i])
		}
		e.Time -= float32(h.ago)
		k := h.byKind[e.Kind]
		k.rows, k.events = append(k.rows, row), append(k.events, e)
	}
	h.inFlight = true
	w.callReading(func(f *Factory) func(Batch) { return f.Contact })
	h.inFlight = false
}

// callReading is like call, while the space shows the tick that is being flown and refuses edits.
func (w *World) callReading(hook func(*Factory) func(Batch)) {
	space := (*collision.Space)(&w.space)
	space.BeginRead()
	before := space.Look(w.hooks.ago)
	w.hooks.guard(func() { w.call(hook) })
	space.Look(before)
	space.EndRead()
}

// needRows reports whether a hook may need rows that end in this step to stay where they are.
func (h *hooks) needRows() bool {
	return h.aloft && slices.ContainsFunc(h.kinds, func(k kindHooks) bool { return k.Impact != nil || k.Contact != nil })
}

func (w *World) runImpactHooks(events []Event) {
	h := &w.hooks
	h.clearRows()
	rows := w.Projectiles()
	for i := range events {
		if events[i].Kind == components.NoKind {
			continue
		}
		if k := h.byKind[events[i].Kind]; k != nil && k.Impact != nil {
			row, _ := rows.Find(events[i].ID)
			k.rows, k.events = append(k.rows, row), append(k.events, &events[i])
		}
	}
	w.call(func(f *Factory) func(Batch) { return f.Impact })
}
