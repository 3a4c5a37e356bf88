package salvo

import (
	"errors"
	"fmt"
	"math"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/gunnery"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
	"github.com/salvo-sim/salvo/systems"
)

// An Explosion is a blast with no projectile, such as a barrel's. Only Radius is required.
type Explosion struct {
	Position Vec
	Floor    layers.Floor
	Height   float32 // walls whose tops are lower do not shield

	// Damage is done in full as far as Inner, and falls in a straight line from there to zero at Radius.
	Radius, Inner, Damage float32

	// These are as in a [Shot], but Delay is at most 1.
	Owner  spatial.Handle
	User   uint64
	Ignore layers.Mask
	Delay  float32
}

// maxExplosions is the most that wait for one step: a warehouse of barrels many times over.
const maxExplosions = 1 << 16

// Explode has the next step report an explosion: a [Blast] event, and one more for
// each collider that it reaches. They have the ID that Explode returns and the Kind
// [components.NoKind], and none of them is an end. Its position should be in the
// open, since a wall blocks even a blast that starts inside it.
func (w *World) Explode(x Explosion) (ID, error) {
	queued := systems.Explosion{Radius: x.Radius, Inner: x.Inner, Damage: x.Damage, Ignore: x.Ignore, Event: Event{
		Type: Blast, ID: components.NewID(w.tick, w.fired), Kind: components.NoKind, Time: x.Delay,
		Position: x.Position, Floor: x.Floor, Height: x.Height, Owner: x.Owner, User: x.User,
	}}
	err := errors.Join(validateExplosion(&queued), w.checkDelay(x.Delay))
	switch {
	case err != nil:
	case w.hooks.inFlight:
		err = errInFlight
	case len(w.explosions) == maxExplosions || w.fired == math.MaxUint32:
		err = fmt.Errorf("%w of %d explosions in a tick", ErrFull, maxExplosions)
	}
	if err != nil {
		return ID{}, fmt.Errorf("explode: %w", err)
	}
	w.fired++
	w.explosions = append(w.explosions, queued)
	w.relayExplosion(queued.Event.ID, &x)
	return queued.Event.ID, nil
}

func validateExplosion(x *systems.Explosion) error {
	e := &x.Event
	switch {
	case !(x.Radius > 0 && x.Radius <= maxBlastRadius):
		return fmt.Errorf("radius %g must be above 0 and at most %d", x.Radius, maxBlastRadius)
	case !within(x.Inner, 0, x.Radius):
		return outside("inner radius", x.Inner, 0, x.Radius)
	case !within(e.Time, -maxDelay, 1):
		return outside("delay", e.Time, -maxDelay, 1)
	}
	asShot := Shot{From: e.Position, Dir: V(1, 0), Floor: e.Floor, Height: e.Height, Damage: x.Damage, Ignore: x.Ignore}
	return asShot.validate()
}

// explode appends the events of the explosions that wait, a run of one tick's at a time.
func (w *World) explode() {
	agoOf := func(x *systems.Explosion) (int, float32) {
		return splitDelay(max(x.Event.Time, -float32(w.space.History()))) // in case the history was cut since
	}
	for waiting := w.explosions; len(waiting) > 0; {
		ago, _ := agoOf(&waiting[0])
		n := 0
		for ; n < len(waiting); n++ {
			own, time := agoOf(&waiting[n])
			if own != ago {
				break
			}
			waiting[n].Event.Time = time
		}
		first := len(w.result.Events)
		w.setRules(ago, 0)
		w.stepper.Explode(&w.rules, waiting[:n], &w.result)
		for i := first; i < len(w.result.Events); i++ {
			w.result.Events[i].Time -= float32(ago)
		}
		waiting = waiting[n:]
	}
	w.explosions = w.explosions[:0]
}

// fireFragments fires those of some bursts, each at its own time.
func (w *World) fireFragments(bursts []systems.Explosion) {
	for i := range bursts {
		x, e := &bursts[i], &bursts[i].Event
		parent := &w.registry.versions[x.Tuning]
		// There are none if the world is full, or their kind has left the arsenal.
		_, _ = w.fire(&Shot{
			Kind: parent.Fragment, Pellets: parent.Fragments, Dir: V(1, 0), Spread: 360, Seed: gunnery.EvenSeed,
			From: e.Position, Floor: e.Floor, Height: e.Height, Delay: e.Time,
			Owner: e.Owner, User: e.User, Ignore: x.Ignore,
		})
	}
}
