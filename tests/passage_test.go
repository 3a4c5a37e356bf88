package tests

import (
	"slices"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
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

func TestAWallThatHasBeenPiercedOnTheMoveDoesNotGuardALink(t *testing.T) {
	w := probeWorld(t, salvo.Config{}, 60, func(k *salvo.Kind) { k.Penetration = 1.5 })
	const stairs = 10.5
	add(w, spatial.Collider{Shape: wall(stairs), Link: true, ToFloor: 1})
	door := add(w, spatial.Collider{Shape: wall(0), Position: salvo.V(-1, 0)})
	must(w.Fire(east("probe")))
	check(w.Space().Move(door, salvo.V(stairs+0x1p-16, 0))) // three tolerances: flush, but not in the link's tie
	if got := outcomesOf(finish(w)); !slices.Equal(got, []string{"pierced", "floor", "end"}) {
		t.Errorf("%v, want one hit and a change of floor", got)
	}
}

func TestAGrenadeThatIsKickedBackHitsAgainWhatItWentThrough(t *testing.T) {
	w := probeWorld(t, salvo.Config{}, 60, func(k *salvo.Kind) { k.Penetration, k.Fuse = 2, 0.4 })
	add(w, spatial.Collider{Shape: wall(1.5), Body: true})
	add(w, spatial.Collider{Shape: wall(2.5)})
	must(w.Fire(east("probe")))
	events := slices.Concat(step(w), step(w), step(w))
	w.Projectiles().Velocity[0] = salvo.V(-60, 0)
	if got := outcomesOf(append(events, finish(w)...)); !slices.Equal(got, []string{"pierced", "stopped", "stopped", "end"}) {
		t.Errorf("%v, want a second hit on the body", got)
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

func TestARoundIsSlowedOnEnteringASolidThatSweepsOverIt(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		w := probeWorld(t, c, 10, func(k *salvo.Kind) { k.SpeedLoss = 0.3 })
		// It comes from the side, so the round's own way never nears the face by which it leaves.
		add(w, spatial.Collider{Shape: spatial.Box(salvo.V(-1, 0.1), salvo.V(1, 0.2)), Velocity: salvo.V(0, -50)})
		must(w.Fire(east("probe")))
		if exit := finish(w)[1]; exit.Type != salvo.Exit || exit.Velocity.X > 7.01 {
			t.Errorf("%+v, want an exit at 7 m/s at most", exit)
		}
	})
}

func TestAWideRoundThatOverlapsASwingingWallKeepsItsSideAndIsNotCapped(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		w := probeWorld(t, c, 8, func(k *salvo.Kind) {
			k.Radius, k.Penetration = 0.3, 0
			k.Bounces, k.Restitution = 1000, 1
		})
		door := add(w, spatial.Collider{Shape: spatial.Segment(salvo.V(-50, 0), salvo.V(50, 0)), Spin: 200})
		for _, gap := range []float32{0.002, 0.05, 0.25} {
			must(w.Fire(salvo.Shot{Kind: "probe", From: salvo.V(0.5, gap), Dir: salvo.V(1, 0), Pellets: 100, Spread: 360}))
		}
		for w.Len() > 0 {
			for _, e := range w.Step() {
				if e.End != 0 && e.End != salvo.EndExpired {
					t.Fatalf("a round has ended early: %+v", e)
				}
			}
			angle := must(w.Space().Collider(door)).Angle
			for _, position := range w.Projectiles().Position {
				if position.Rotate(-angle).Y <= 0 {
					t.Fatalf("a round is at %v, behind the door at %g degrees", position, angle)
				}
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
		wantOnlyBounces(t, finish(w))
	})
}

func TestARoundThatLandsAtOnceMeetsWhatItStartsIn(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		w := probeWorld(t, c, 20, func(k *salvo.Kind) { k.Gravity, k.Fuse, k.Penetration = 9.8, 0.5, 1 })
		add(w, spatial.Collider{Shape: slab(-1, 1)})
		must(w.Fire(east("probe")))
		if got := outcomesOf(finish(w)); !slices.Equal(got, []string{"land", "stopped", "end"}) {
			t.Errorf("%v, want it to land and be stopped", got)
		}
	})
}

func TestARoundRisesOutOfWaterOnce(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		c.Arsenal.Materials = []salvo.Material{{Name: "water", Drag: 2}}
		w := probeWorld(t, c, 20, func(*salvo.Kind) {})
		add(w, spatial.Collider{Shape: slab(-100, 100), Top: 1, Sensor: true, Material: "water"})
		for i := range 101 {
			shot := east("probe")
			shot.Height, shot.Climb = float32(i)/100, 4
			must(w.Fire(shot))
			want := []string{"enter", "exit", "end"}
			if shot.Height == 1 {
				want = want[2:]
			}
			if got := outcomesOf(finish(w)); !slices.Equal(got, want) {
				t.Fatalf("from the height %g: %v, want %v", shot.Height, got, want)
			}
		}
	})
}

func TestALinkIsEnteredWhereverALegEndsAfterABounce(t *testing.T) {
	w := probeWorld(t, salvo.Config{Rate: 20}, 60, func(k *salvo.Kind) { k.Acceleration, k.Bounces, k.Lifetime = salvo.V(0, 60), 1, 0.05 })
	far := salvo.V(30000, 0) // where rounding is coarse
	add(w, spatial.Collider{Shape: wall(0), Position: far})
	add(w, spatial.Collider{Shape: wall(1.5), Position: far, Link: true, ToFloor: 1})
	for i := range 100 {
		must(w.Fire(salvo.Shot{Kind: "probe", From: far.Add(salvo.V(0.2+float32(i)/100, 0)), Dir: salvo.V(-1, 0)}))
		if got := outcomesOf(finish(w)); !slices.Equal(got, []string{"bounced", "floor", "end"}) {
			t.Fatalf("shot %d: %v, want it to change floor", i, got)
		}
	}
}

func TestASensorThatTurnsIsEnteredOnce(t *testing.T) {
	w := probeWorld(t, salvo.Config{Rate: 20, Arsenal: salvo.Arsenal{Materials: []salvo.Material{{Name: "water", Drag: 30}}}}, 1900, func(*salvo.Kind) {})
	add(w, spatial.Collider{Shape: spatial.Box(salvo.V(-12, -9), salvo.V(12, 9)), Position: salvo.V(970, -510), Spin: 90, Sensor: true, Material: "water"})
	must(w.Fire(salvo.Shot{Kind: "probe", From: salvo.V(1000, -490), Dir: salvo.V(-3, -2), Pellets: 1000, Spread: 20}))
	entries := slices.DeleteFunc(finish(w), func(e timed) bool { return e.Type != salvo.Enter })
	if len(entries) != 1000 {
		t.Errorf("1000 rounds entered %d times", len(entries))
	}
}

func TestASensorWhosePartsTouchIsEnteredOnce(t *testing.T) {
	w := probeWorld(t, salvo.Config{}, 600, func(*salvo.Kind) {})
	const hair = 1e-6 // the width of a notch, where the round crosses it
	notched := spatial.Polygon(salvo.V(2, -1), salvo.V(6, -1), salvo.V(6, 1), salvo.V(4, -hair), salvo.V(2, 1))
	add(w, spatial.Collider{Shape: notched, Sensor: true})
	must(w.Fire(east("probe")))
	if got := outcomesOf(finish(w)); !slices.Equal(got, []string{"enter", "exit", "end"}) {
		t.Errorf("%v, want one entry and one exit", got)
	}
}

// On the new floor, the path would have met the solid's face a few tolerances before the link.
func TestARoundThatArrivesInASolidIsStoppedWhereItArrives(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		w := probeWorld(t, c, 300, func(k *salvo.Kind) { k.Penetration = 1 })
		add(w, spatial.Collider{Shape: wall(1000), Link: true, ToFloor: 1})
		add(w, spatial.Collider{Shape: slab(999.99, 1001), Mask: layers.On(1) | layers.Solid})
		must(w.Fire(salvo.Shot{Kind: "probe", From: salvo.V(999, 0), Dir: salvo.V(1, 0)}))
		if hit := finish(w)[1]; hit.End != salvo.EndStopped || !near(hit.Position.X, 1000, 0.001) {
			t.Errorf("%+v, want it stopped at the link", hit)
		}
	})
}

func TestABounceOffARoundWallThatMovesIsItsOnlyHit(t *testing.T) {
	w := probeWorld(t, salvo.Config{Rate: 20}, 60, func(k *salvo.Kind) { k.Drag, k.Bounces = 3, 1 })
	from := salvo.V(1020, -515)
	rail := add(w, spatial.Collider{Shape: spatial.Capsule(salvo.V(-20, 2), salvo.V(20, 4), 0.1), Position: from})
	check(w.Space().Move(rail, from.Add(salvo.V(0.4, -1.3))))
	must(w.Fire(salvo.Shot{Kind: "probe", From: from, Dir: salvo.V(0, 1), Pellets: 500, Spread: 40}))
	wantOnlyBounces(t, step(w))
}

func TestABounceOffABodyThatMovesAndTurnsIsItsOnlyHit(t *testing.T) {
	w := probeWorld(t, salvo.Config{Rate: 128}, 55, func(k *salvo.Kind) {
		k.Drag, k.Radius = 3, 0.5
		k.Bounces, k.Restitution = 1, 0.3
	})
	add(w, spatial.Collider{
		Shape:    spatial.Box(salvo.V(-1, 0), salvo.V(0, 1)),
		Position: salvo.V(-0.77, 2.23), Angle: 163, Velocity: salvo.V(5, 5), Spin: -360,
	})
	must(w.Fire(salvo.Shot{Kind: "probe", From: salvo.V(0.8, 1.5), Dir: salvo.V(-5, -1), Pellets: 500, Spread: 40}))
	wantOnlyBounces(t, step(w))
}

func wantOnlyBounces(t *testing.T, events []timed) {
	t.Helper()
	if got := outcomesOf(events); slices.Contains(got, "pierced") || !slices.Contains(got, "bounced") {
		t.Errorf("want only bounces and ends, got %v", slices.Compact(slices.Sorted(slices.Values(got))))
	}
}

func TestARoundThatADoorCarriesLandsOnTime(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		for _, spin := range [...]float32{-360, 360} {
			w := probeWorld(t, c, 1, func(k *salvo.Kind) { k.RestSpeed = 2 })
			add(w, spatial.Collider{Shape: spatial.Segment(salvo.V(-3, 1), salvo.V(3, 1)), Spin: spin})
			must(w.Fire(salvo.Shot{Kind: "probe", From: salvo.V(spin/-180, 0.9), Dir: salvo.V(1, 0), Height: 0.13, Climb: -1}))
			want := salvo.V(spin/-180, 0.9).Len()
			if land := finish(w)[0]; !near(land.seconds, 0.13, 1e-4) || !near(land.Position.Len(), float64(want), 0.001) {
				t.Errorf("%+v, want it to land after 0.13 s, %g from the hinge", land, want)
			}
		}
	})
}

func TestARoundThatHopsIntoWaterWithinATickStaysInIt(t *testing.T) {
	w := probeWorld(t, salvo.Config{Rate: 20}, 100, func(k *salvo.Kind) { k.Gravity = 200 })
	add(w, spatial.Collider{Shape: slab(2, 100), Top: 1, Sensor: true})
	shot := east("probe")
	shot.Height, shot.Climb = 0.99, 4
	must(w.Fire(shot))
	if got := outcomesOf(finish(w)); !slices.Equal(got, []string{"enter", "land", "end"}) {
		t.Errorf("%v, want it to come in once and land", got)
	}
}
