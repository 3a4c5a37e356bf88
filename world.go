package salvo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/ecs"
	"github.com/salvo-sim/salvo/spatial"
	"github.com/salvo-sim/salvo/systems"
)

// A Config describes a new world. The zero value is ready to use.
type Config struct {
	// Rate is the number of ticks in a second, from 1 to 4,000. Zero means 60.
	Rate float64
	// Arsenal adds to the built-in one, and replaces entries of the same name.
	Arsenal Arsenal
	// Capacity is the most projectiles alive at once, up to 67,108,864.
	// Zero means 1,048,576. Memory is taken as it is needed.
	Capacity int

	// Workers is the most goroutines that a step uses, the caller's among
	// them, up to 256. Zero means GOMAXPROCS. Small loads use only the caller's.
	Workers int
	Kernel  spatial.Kernel
	// Profile, if not nil, makes a step label its systems in CPU profiles, on
	// top of this context's own labels. The caller's goroutine is left with those.
	Profile context.Context
}

const (
	defaultRate     = 60
	maxRate         = 4000 // so that a float32 can count down an hour's ticks
	defaultCapacity = 1 << 20
	maxCapacity     = 1 << 26
	initialRows     = 4096 // most games never outgrow these
	maxWorkers      = 256
)

// Errors that a game may want to tell apart, with [errors.Is].
var (
	ErrFull = errors.New("the world is at its capacity")
	// ErrStale is the error for an ID, a gun or a collider that is gone.
	ErrStale = spatial.ErrStale

	errInHook   = errors.New("a factory's hook is running")
	errInFlight = errors.New("a Contact hook may change only its contacts")
)

// A World holds projectiles, guns and the space that they fly in. Worlds share
// nothing, so a process can run any number. The methods of one must not run
// concurrently, unless all of them only read. Make one with [New], and do not copy it.
type World struct {
	config   Config
	space    spatial.Space
	store    *ecs.Store
	registry registry
	guns     guns
	hooks    hooks
	relay    relays

	tick       uint64
	fired      uint32 // in this tick
	live       int
	touches    []systems.Touch
	unwritten  unwritten
	wide       bool                // a projectile has needed the columns that may be nil
	explosions []systems.Explosion // for the next step

	stepper  *systems.Stepper
	rules    systems.Rules
	result   systems.Result
	extra    systems.Result // of fragments
	asking   asking
	past     catchUp
	previews previewers
}

// New returns an empty world at tick 0.
func New(c Config) (*World, error) {
	c.Rate, c.Capacity = cmp.Or(c.Rate, defaultRate), cmp.Or(c.Capacity, defaultCapacity)
	c.Workers = cmp.Or(c.Workers, min(runtime.GOMAXPROCS(0), maxWorkers))
	var err error
	switch {
	case !(c.Rate >= 1 && c.Rate <= maxRate):
		err = fmt.Errorf("rate %g is not from 1 to %d", c.Rate, maxRate)
	case c.Capacity < 0 || c.Capacity > maxCapacity:
		err = fmt.Errorf("capacity %d is not from 0 to %d", c.Capacity, maxCapacity)
	case c.Workers < 0 || c.Workers > maxWorkers:
		err = fmt.Errorf("workers %d is not from 0 to %d", c.Workers, maxWorkers)
	default:
		c.Kernel, err = c.Kernel.Resolve()
	}
	if err != nil {
		return nil, err
	}
	w := &World{config: c, store: ecs.NewStore(), registry: registry{rate: c.Rate}}
	w.config.Arsenal = Arsenal{}
	w.store.Extend(min(c.Capacity, initialRows))
	w.store.Truncate(0)
	if w.stepper, err = systems.NewStepper(systems.Options{Kernel: c.Kernel, Workers: c.Workers, Profile: c.Profile}); err != nil {
		return nil, err
	}
	w.asking.decide = w.decide // bound once, since binding allocates
	if err := w.SetArsenal(c.Arsenal); err != nil {
		return nil, err
	}
	return w, nil
}

// Close stops the world's goroutines. Without it they stop when the world is
// garbage collected. The world stays usable.
func (w *World) Close() { w.stepper.Close() }

// Config returns the world's configuration, with the defaults and the kernel
// filled in and the arsenal as it is now.
func (w *World) Config() Config {
	c := w.config
	c.Arsenal = w.Arsenal()
	return c
}

// Rate returns the number of ticks in a second.
func (w *World) Rate() float64 { return w.config.Rate }

// Space returns the world's colliders, to edit and to query.
func (w *World) Space() *spatial.Space { return &w.space }

// Tick returns the number of steps taken, which is the number of the next one.
func (w *World) Tick() uint64 { return w.tick }

// Len returns the number of live projectiles.
func (w *World) Len() int { return w.live }

// Projectiles returns the columns themselves, to draw from or to change. They
// are valid until the next Fire, FireEach, Step, Restore, Rollback, Reset or AddComponent.
// A projectile that has been removed keeps its row until the next step, marked as [components.Gone].
func (w *World) Projectiles() components.Columns {
	rows := w.store.Columns()
	w.unwritten.write(rows)
	return rows
}

// Remove ends a projectile. The next step reports the end.
func (w *World) Remove(id ID) error {
	if w.hooks.inFlight {
		return fmt.Errorf("remove projectile %v: %w", id, errInFlight)
	}
	rows := w.Projectiles()
	var flight *components.Flight
	if row, ok := rows.Find(id); ok {
		flight = &rows.Flight[row]
	} else if flight = w.hooks.queue.flight(id); flight == nil {
		return fmt.Errorf("remove projectile %v: %w", id, ErrStale)
	}
	flight.Status |= components.Removed
	w.live--
	return nil
}

// Reset empties the world for a new round: projectiles go without an event,
// and guns and colliders with them. The arsenal, factories and components
// stay. Ticks count on, so that old IDs and handles name nothing.
func (w *World) Reset() error {
	if w.hooks.running {
		return fmt.Errorf("reset: %w", errInHook)
	}
	w.dropRows()
	w.live, w.touches, w.hooks.spawned = 0, w.touches[:0], 0
	w.guns.clear()
	w.space.Clear()
	notify(w.relay.Replaced)
	return nil
}

func (w *World) dropRows() {
	w.store.Truncate(0)
	w.unwritten.take()
	w.explosions = w.explosions[:0]
	w.past.events = w.past.events[:0]
}

// A Component is a column of the game's own, with a row for each projectile.
type Component[T any] struct{ column ecs.Component[T] }

// AddComponent adds a column of T, which is zero in a new projectile. The name
// identifies it in snapshots. T must hold no pointers, strings, slices or maps.
func AddComponent[T any](w *World, name string) (Component[T], error) {
	if w.hooks.running {
		return Component[T]{}, fmt.Errorf("add component %q: %w", name, errInHook)
	}
	column, err := ecs.Add[T](w.store, name)
	return Component[T]{column}, err
}

// Column returns the component's values, row for row with [World.Projectiles]
// and valid for as long.
func (c Component[T]) Column() []T { return c.column.Column() }
