package tests

import (
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/spatial"
)

func player(at salvo.Vec) spatial.Collider {
	return spatial.Collider{Shape: spatial.Circle(salvo.Vec{}, 0.5), Position: at, Body: true}
}

func hitsOf(events []timed) (hits []timed) {
	for _, e := range events {
		if e.Type == salvo.Hit {
			hits = append(hits, e)
		}
	}
	return hits
}

func TestTargetThatCrossesWithinTheTickIsHit(t *testing.T) {
	moves := map[string]func(w *salvo.World, h spatial.Handle) error{
		"move": func(w *salvo.World, h spatial.Handle) error { return w.Space().Move(h, salvo.V(4, 3)) },
		"velocity": func(w *salvo.World, h spatial.Handle) error {
			return w.Space().SetVelocity(h, salvo.V(0, 6*float32(w.Rate())))
		},
		"teleport": func(w *salvo.World, h spatial.Handle) error { return w.Space().Teleport(h, salvo.V(4, 3)) },
	}
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		for name, move := range moves {
			w := newWorld(t, c)
			check(move(w, add(w, player(salvo.V(4, -3)))))
			shot := east("rifle")
			shot.Speed = 8 * float32(c.Rate)
			must(w.Fire(shot))
			switch hits := hitsOf(step(w)); {
			case name == "teleport" && len(hits) == 0:
			case name == "teleport" || len(hits) != 1 || !near(hits[0].Time, 0.45, 1e-5):
				t.Errorf("%s: hits %+v", name, hits)
			}
		}
	})
}

func TestBodyIsHitOnce(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		w := newWorld(t, c)
		victim := add(w, player(salvo.V(2, 0)))
		add(w, spatial.Collider{Shape: slab(0.4, 0.8), PartOf: victim})
		add(w, spatial.Collider{Shape: slab(1.5, 1.6), PartOf: victim})
		crowd := 12 // more than any fixed memory would hold, all at once
		for range crowd {
			add(w, player(salvo.V(3, 0)))
		}
		shot := east("rifle")
		shot.Speed, shot.Penetration = 20, 100
		must(w.Fire(shot))
		counts := map[spatial.Handle]int{}
		for knocked := false; w.Len() > 0; {
			for _, hit := range hitsOf(step(w)) {
				counts[hit.Collider]++
			}
			if w.Len() > 0 && !knocked && w.Projectiles().Position[0].X > 4 {
				knocked = true
				check(w.Space().Move(victim, salvo.V(9, 0)))
			}
		}
		for h, n := range counts {
			if n != 1 {
				t.Errorf("%v was hit %d times", h, n)
			}
		}
		if len(counts) != crowd+1 {
			t.Errorf("%d colliders were hit, want %d", len(counts), crowd+1)
		}
	})
}

func TestOwnersSlotIsReused(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		w := newWorld(t, c)
		shot := east("rifle")
		shot.Owner, shot.User = add(w, player(salvo.Vec{})), 7
		must(w.Fire(shot))
		check(w.Space().Remove(shot.Owner))
		newcomer := player(salvo.V(3, 0))
		newcomer.User = 9
		b := add(w, newcomer)
		if uint32(b) != uint32(shot.Owner) {
			t.Fatalf("%v did not take the slot of %v", b, shot.Owner)
		}
		hits := hitsOf(finish(w))
		if len(hits) != 1 || hits[0].Collider != b || hits[0].Owner != shot.Owner || hits[0].User != 7 || hits[0].ColliderUser != 9 {
			t.Errorf("hits %+v", hits)
		}
	})
}

func TestRoundWithDragMeetsAMoverAtTheRightPlace(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		kind := salvo.NewKind("test", 100)
		kind.Drag = 2
		// 50(1 - exp(-2t)) = 3 - 30t
		hit := fly(t, c, kind, salvo.Shot{}, spatial.Collider{Shape: slab(3, 4), Velocity: salvo.V(-30, 0)})[0]
		if !near(hit.Position.X, 2.2952, 1e-3) {
			t.Errorf("hit at %v", hit.Position)
		}
	})
}

func TestWallThatOnceMovedIsStillAWall(t *testing.T) {
	w := newWorld(t, salvo.Config{})
	v := salvo.V
	cup := add(w, spatial.Collider{Shape: spatial.Polygon(v(1, -1), v(5, -1), v(5, 1), v(4, 1), v(4, -0.5), v(2, -0.5), v(2, 1), v(1, 1))})
	check(w.Space().Teleport(cup, salvo.Vec{}))
	w.Step()
	must(w.Fire(salvo.Shot{Kind: "rifle", Dir: v(1, 0), Penetration: 2}))
	if got, want := tell(w, finish(w), 0), "pierced 0 (1,0); exit 0 (2,0); stopped 0 (4,0) stopped"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestWallThatIsHitOnTheMoveIsHitOnceEvenIfItHalts(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		for _, penetration := range []float32{1.5, 9} { // a second hit would stop it, or not
			w := newWorld(t, c)
			pane := add(w, spatial.Collider{Shape: wall(0.1)})
			must(w.Fire(salvo.Shot{Kind: "rifle", Dir: salvo.V(1, 0), Speed: 30, Penetration: penetration}))
			check(w.Space().Move(pane, salvo.V(0.01, 0)))
			first := hitsOf(step(w))
			check(w.Space().Teleport(pane, salvo.V(10, 0)))
			if later := hitsOf(finish(w)); len(first) != 1 || len(later) != 0 {
				t.Errorf("penetration %g: hits %+v, and then %+v", penetration, first, later)
			}
		}
	})
}

func TestBodyThatHasComeFromAfarIsHitOnItsFarSide(t *testing.T) {
	w := newWorld(t, salvo.Config{})
	body := add(w, spatial.Collider{Shape: spatial.Circle(salvo.Vec{}, 0.5), Body: true})
	for i := range 50 {
		at := salvo.V(float32(i)/77, 0)
		check(w.Space().Teleport(body, salvo.V(30000, 0)))
		check(w.Space().Move(body, at))
		w.Step()
		const depth = 1e-4 // at which the leg ends
		must(w.Fire(salvo.Shot{Kind: "rifle", From: at.Add(salvo.V(depth-1.5, 0)), Dir: salvo.V(1, 0), Speed: float32(w.Rate())}))
		if hits := hitsOf(step(w)); len(hits) != 1 {
			t.Fatalf("at %v: hits %+v", at, hits)
		}
	}
}
