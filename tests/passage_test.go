package tests

import (
	"slices"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/spatial"
)

// These tests follow a round into and out of awkward things: thin ones, and ones that move.

// probeWorld returns a world with a kind named "probe", of the given speed and then changed.
func probeWorld(t *testing.T, c salvo.Config, speed float32, change func(*salvo.Kind)) *salvo.World {
	probe := salvo.NewKind("probe", speed)
	probe.Penetration, probe.Lifetime = 10, 0.5
	change(&probe)
	c.Arsenal.Kinds = append(c.Arsenal.Kinds, probe)
	return newWorld(t, c)
}

func TestASolidWithNoThicknessHasAFarSide(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		w := probeWorld(t, c, 100, func(k *salvo.Kind) { k.SpeedLoss = 0.3 })
		add(w, spatial.Collider{Shape: slab(5.3, 5.3)})
		must(w.Fire(east("probe")))
		if exit := finish(w)[1]; exit.Type != salvo.Exit || exit.Normal != salvo.V(1, 0) {
			t.Errorf("%+v, want an exit with the normal (1, 0)", exit)
		}
	})
}

func TestAWallThatIsHitOnTheMoveIsHitOnceThoughItHalts(t *testing.T) {
	w := probeWorld(t, salvo.Config{}, 60, func(*salvo.Kind) {})
	door := add(w, spatial.Collider{Shape: wall(-1)})
	must(w.Fire(east("probe")))
	check(w.Space().Move(door, salvo.V(4, 0))) // it overtakes the round, which then catches it up
	if got := outcomesOf(finish(w)); !slices.Equal(got, []string{"pierced", "end"}) {
		t.Errorf("%v, want one hit", got)
	}
}

func TestARoundThatSlowsDownStaysInTheMoverThatItHasEntered(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		for i := range 20 {
			w := probeWorld(t, c, 16, func(k *salvo.Kind) { k.Drag, k.SpeedLoss = 3, 0.05 })
			add(w, spatial.Collider{Shape: spatial.Circle(salvo.V(-2-float32(i)/20, 0), 1), Velocity: salvo.V(30, 0)})
			must(w.Fire(east("probe")))
			if events := finish(w); events[1].Type != salvo.Exit || events[1].seconds-events[0].seconds < 0.05 {
				t.Fatalf("a body 2 m long overtakes it at once: %+v", events[:2])
			}
		}
	})
}

func TestABounceOffARoundBodyIsItsOnlyHit(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		w := probeWorld(t, c, 60, func(k *salvo.Kind) { k.Drag, k.Bounces, k.Restitution = 3, 1, 0.3 })
		from := salvo.V(1020, -515)
		add(w, spatial.Collider{Shape: spatial.Capsule(salvo.V(-20, 0), salvo.V(20, 2), 0.1), Position: from.Add(salvo.V(0, 2)), Velocity: salvo.V(-7.7, -6)})
		must(w.Fire(salvo.Shot{Kind: "probe", From: from, Dir: salvo.V(0, 1), Pellets: 500, Spread: 100}))
		if got := outcomesOf(finish(w)); slices.Contains(got, "pierced") || !slices.Contains(got, "bounced") {
			t.Errorf("want only bounces and ends, got %v", slices.Compact(slices.Sorted(slices.Values(got))))
		}
	})
}
