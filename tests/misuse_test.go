package tests

import (
	"bytes"
	"errors"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/spatial"
)

func TestRestoreDoesNotMakeAShotLate(t *testing.T) {
	w, restored := newWorld(t, salvo.Config{}), newWorld(t, salvo.Config{})
	w.Space().KeepHistory(2)
	w.Step()
	must(w.Fire(east("rifle")))
	w.Projectiles().Life[0].Wait = -1
	check(restored.Restore(save(w)))
	w.Step()
	if restored.Step(); !bytes.Equal(save(w), save(restored)) {
		t.Errorf("the round is at %v, and the restored one at %v", w.Projectiles().Position, restored.Projectiles().Position)
	}
}

func TestSpawnHooksCannotPileUpRemovedRows(t *testing.T) {
	const capacity = 1000
	w := newWorld(t, salvo.Config{Capacity: capacity})
	var refusal error
	check(w.Register(salvo.NewKind("hydra", 1), salvo.Factory{Spawn: func(b salvo.Batch) {
		for _, row := range b.Rows {
			check(w.Remove(b.ID[row]))
			_, refusal = w.Fire(salvo.Shot{Kind: "hydra", Dir: salvo.V(1, 0), Pellets: 8})
		}
	}}))
	for range 2 {
		must(w.Fire(east("hydra")))
		if ends := len(w.Step()); ends != 1+capacity || !errors.Is(refusal, salvo.ErrFull) {
			t.Errorf("%d ends, and then: %v", ends, refusal)
		}
	}
}

func TestGunThatHoldsItsFireAllocatesNothing(t *testing.T) {
	darts := salvo.Arsenal{Kinds: []salvo.Kind{salvo.NewKind("dart", 1)}, Weapons: []salvo.Weapon{salvo.NewWeapon("pipe", "dart", 600)}}
	w := newWorld(t, salvo.Config{Capacity: 5, Arsenal: darts})
	for _, weapon := range []string{"gauge", "pipe"} { // one has too many pellets, and the other will have no kind
		gun := must(w.AddGun(weapon, 0))
		check(w.Aim(gun, salvo.Aim{Dir: salvo.V(1, 0)}))
		check(w.SetTrigger(gun, true))
	}
	check(w.SetArsenal(salvo.Arsenal{}))
	if n := testing.AllocsPerRun(10, func() { w.Step() }); n != 0 || w.Len() != 0 {
		t.Errorf("%g allocations a tick, and %d rounds", n, w.Len())
	}
}

func TestIgnoredPositionOfAHitboxDoesNotSpoilASnapshot(t *testing.T) {
	w := newWorld(t, salvo.Config{})
	add(w, spatial.Collider{Shape: wall(0), PartOf: add(w, player(salvo.V(1, 0))), Position: salvo.V(1e9, 0)})
	if err := w.Restore(save(w)); err != nil {
		t.Error(err)
	}
}
