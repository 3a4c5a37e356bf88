package salvo

import (
	"fmt"

	"github.com/salvo-sim/salvo/internal/gunnery"
)

// A Holder is any number that the game chooses for someone who carries guns,
// such as a player's. A holder has up to 64 guns, of which one is drawn, and pools
// of ammunition for them. It exists from its first use until [World.RemoveHolder].
//
// A gun with no holder is always drawn. It has no pools, so it cannot reload if its
// weapon has an AmmoPool.
type Holder uint64

// GiveGun moves a gun to a holder, with its rounds and any values of its own.
// It is drawn if the holder has no other gun drawn.
func (w *World) GiveGun(id Gun, to Holder) error {
	g, err := w.guns.find("give", id)
	if err != nil {
		return err
	}
	l, err := w.guns.loadoutOf(to, w.config.Rate)
	switch {
	case err != nil:
		return fmt.Errorf("give gun %#x: %w", uint64(id), err)
	case l == g.loadout:
		return nil
	case l.Full():
		return fmt.Errorf("give gun %#x: holder %d has %d guns already", uint64(id), to, gunnery.MaxGuns)
	}
	w.guns.keep(l)
	g.leave()
	g.join(l)
	return nil
}

// DropGun takes a gun from its holder, if it has one, and ends any reload. The
// gun stays in the world as it is, to be given to another or removed. If it was
// drawn, the holder now has none drawn, and lets go of the trigger.
func (w *World) DropGun(id Gun) error {
	g, err := w.guns.find("drop", id)
	if err == nil && g.loadout != &g.alone {
		g.leave()
		g.standAlone()
	}
	return err
}

// DrawGun makes a gun's holder put away the gun that is drawn, and draw this one.
// That ends a burst, a charge or a cook. It cannot fire until its DrawTime has
// passed and the last gun could have fired again, reloading aside.
func (w *World) DrawGun(id Gun) error {
	g, err := w.guns.find("draw", id)
	if err == nil {
		g.loadout.Draw(g.slot)
	}
	return err
}

// Reserve returns the rounds in one of a holder's pools.
func (w *World) Reserve(h Holder, pool string) int {
	if l := w.guns.holders.byHolder[h]; l != nil {
		return l.Reserve(pool)
	}
	return 0
}

// SetReserve sets the rounds in one of a holder's pools, which starts empty.
// The pool must be the AmmoPool of a weapon.
func (w *World) SetReserve(h Holder, pool string, rounds int) error {
	l, err := w.guns.loadoutOf(h, w.config.Rate)
	if err == nil {
		err = l.SetReserve(pool, rounds, w.poolNames, 0)
	}
	if err != nil {
		return fmt.Errorf("set the reserve of holder %d: %w", h, err)
	}
	w.guns.keep(l)
	return nil
}

func (w *World) poolNames(yield func(string) bool) {
	for i := range w.registry.whole.Weapons {
		if !yield(w.registry.whole.Weapons[i].AmmoPool) {
			return
		}
	}
}

// RemoveHolder removes a holder, with its pools and the guns that it still has.
func (w *World) RemoveHolder(h Holder) { w.guns.removeHolder(h) }
