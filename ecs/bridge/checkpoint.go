package bridge

import (
	"errors"

	"github.com/salvo-sim/salvo"
)

// A Checkpoint is a [salvo.Checkpoint] that also knows which entity has which
// body and gun. It holds no entities or components: those are the game's to save.
type Checkpoint struct {
	world  salvo.Checkpoint
	bridge *Bridge
	mirror mirror
	reset  bool // the arche world had been, and no Sync had seen that
}

var errForeignCheckpoint = errors.New("the checkpoint is of another bridge")

// Save is [salvo.World.Save] for a world that has a bridge.
func (b *Bridge) Save(c *Checkpoint) error {
	if c.bridge != nil && c.bridge != b {
		return errForeignCheckpoint
	}
	if err := b.world.Save(&c.world); err != nil {
		return err
	}
	c.reset = !b.marked()
	c.bridge = b
	c.mirror.copyFrom(&b.mirror)
	return nil
}

// Rollback is [salvo.World.Rollback] for a world that has a bridge. First put the
// arche world back as it was at that time, with the same entities in the same order.
func (b *Bridge) Rollback(c *Checkpoint) error {
	if c.bridge != nil && c.bridge != b {
		return errForeignCheckpoint
	}
	if err := b.world.Rollback(&c.world); err != nil {
		return err
	}
	b.copyFrom(&c.mirror)
	b.mark() // loading entities takes a reset, but they are those of the mirror
	if c.reset {
		b.entities.Resources().Remove(b.markID)
	}
	return nil
}

func (m *mirror) copyFrom(from *mirror) {
	*m = mirror{
		bodies: append(m.bodies[:0], from.bodies...),
		parts:  append(m.parts[:0], from.parts...),
		guns:   append(m.guns[:0], from.guns...),
		count:  from.count, witness: from.witness, round: from.round,
	}
}
