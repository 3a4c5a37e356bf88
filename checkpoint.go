package salvo

import (
	"errors"
	"fmt"

	"github.com/salvo-sim/salvo/ecs"
	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/systems"
)

var errForeignCheckpoint = errors.New("the checkpoint is of another world")

// A Checkpoint is a state of one world, kept in memory for rollback. The zero
// Checkpoint is empty. Saving into it again reuses its memory, so keep a ring of them.
type Checkpoint struct {
	saved *savedWorld
	save  uint64 // which of saved's, so that a copy of c is refused once c is saved again
}

// A savedWorld has what a snapshot has.
type savedWorld struct {
	world *World
	saves uint64

	tick       uint64
	fired      uint32
	live       int
	spawned    int
	late       bool
	factories  int
	registry   registry // what it points to is never changed
	rows       ecs.Copy
	touches    []systems.Touch
	explosions []systems.Explosion
	guns       savedGuns
	space      collision.Checkpoint
}

// Save overwrites c with the whole state of the world. It copies the projectiles
// and guns now, and each collider only when it later changes, so the size of the level costs nothing.
func (w *World) Save(c *Checkpoint) error {
	if err := w.checkCheckpoint(c); err != nil {
		return fmt.Errorf("save: %w", err)
	}
	s := c.saved
	if s == nil {
		s = &savedWorld{world: w}
	}
	if err := (*collision.Space)(&w.space).Save(&s.space); err != nil {
		return fmt.Errorf("save: %w", err)
	}
	s.tick, s.fired = w.tick, w.fired
	s.live, s.spawned = w.live, w.hooks.spawned
	s.late = w.past.due
	s.registry, s.factories = w.registry, len(w.hooks.kinds)
	w.unwritten.write(w.store.Columns())
	w.store.CopyTo(&s.rows)
	s.touches = append(s.touches[:0], w.touches...)
	s.explosions = append(s.explosions[:0], w.explosions...)
	s.guns.save(&w.guns)
	s.saves++
	*c = Checkpoint{s, s.saves}
	return nil
}

// Rollback puts the world back in the state of a checkpoint, as [World.Restore] does
// for a snapshot. That checkpoint and earlier ones stay good, and those saved after it do not.
//
// It refuses a checkpoint that is not among the 256 most recently saved, or is from
// before a Reset, a Restore, a Register, or a change to how much history the space keeps.
// On an error nothing changes.
func (w *World) Rollback(c *Checkpoint) error {
	if err := w.rollBackSpace(c); err != nil {
		return fmt.Errorf("roll back: %w", err)
	}
	s := c.saved
	w.tick, w.fired = s.tick, s.fired
	w.live, w.hooks.spawned = s.live, s.spawned
	w.past.due = s.late
	w.registry = s.registry // hooks stay linked, since a later arsenal only adds kinds
	w.hooks.aloft = len(w.hooks.kinds) > 0
	w.dropRows()
	w.store.CopyFrom(&s.rows)
	w.touches = append(w.touches[:0], s.touches...)
	w.explosions = append(w.explosions, s.explosions...)
	s.guns.restore(&w.guns)
	notify(w.relay.Replaced)
	return nil
}

// rollBackSpace is the part of a rollback that can fail.
func (w *World) rollBackSpace(c *Checkpoint) error {
	switch err := w.checkCheckpoint(c); {
	case err != nil:
		return err
	case c.saved == nil:
		return errors.New("nothing has been saved in the checkpoint")
	case c.save != c.saved.saves:
		return errors.New("the checkpoint is a copy of one that has been saved again")
	case c.saved.factories != len(w.hooks.kinds):
		return errors.New("the checkpoint is too old: a factory has been registered since")
	}
	return (*collision.Space)(&w.space).Rollback(&c.saved.space)
}

func (w *World) checkCheckpoint(c *Checkpoint) error {
	switch {
	case w.hooks.running:
		return errInHook
	case c == nil:
		return errors.New("the checkpoint is nil")
	case c.saved != nil && c.saved.world != w:
		return errForeignCheckpoint
	}
	return nil
}
