package oracle_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/testkit/oracle"
	"github.com/salvo-sim/salvo/spatial"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// rifleRange returns a world in whose first tick a round pierces a plank and
// a moving body, and in whose second a wall stops it.
func rifleRange(t *testing.T) (*salvo.World, *oracle.Checker) {
	w := must(salvo.New(salvo.Config{}))
	t.Cleanup(w.Close)
	must(w.Space().AddAll([]spatial.Collider{
		{Shape: spatial.Box(salvo.V(3, -1), salvo.V(3.2, 1)), Material: "wood", User: 7},
		{Shape: spatial.Circle(salvo.V(8, 0), 0.5), Material: "flesh", Velocity: salvo.V(0, 9)},
		{Shape: spatial.Box(salvo.V(20, -1), salvo.V(21, 1)), Material: "metal"},
	}))
	checker := oracle.NewChecker(w, 4, 1)
	must(w.Fire(salvo.Shot{Kind: "sniper", Dir: salvo.V(1, 0.01)}))
	return w, checker
}

func TestCheckerFollowsARound(t *testing.T) {
	w, checker := rifleRange(t)
	for w.Len() > 0 {
		checker.Check(w.Step())
	}
	if verified, mismatches := checker.Counts(); verified != 2 || mismatches != 0 {
		t.Errorf("%d verified and %d mismatches, want 2 and 0: %s", verified, mismatches, checker.Problems())
	}
}

func TestCheckerCatchesWrongFlights(t *testing.T) {
	type events = []salvo.Event
	for name, spoil := range map[string]func(w *salvo.World, e *events){
		"hit lost":      func(_ *salvo.World, e *events) { *e = (*e)[1:] },
		"exit lost":     func(_ *salvo.World, e *events) { *e = (*e)[:len(*e)-1] },
		"hit repeated":  func(_ *salvo.World, e *events) { *e = slices.Insert(*e, 0, (*e)[0]) },
		"order":         func(_ *salvo.World, e *events) { slices.Reverse(*e) },
		"2 mm off":      func(_ *salvo.World, e *events) { (*e)[2].Position.X += 0.002 },
		"late":          func(_ *salvo.World, e *events) { (*e)[0].Time += 0.001 },
		"normal":        func(_ *salvo.World, e *events) { (*e)[2].Normal = (*e)[2].Normal.Rotate(0.5) },
		"speed":         func(_ *salvo.World, e *events) { (*e)[1].Velocity.X *= 1.001 },
		"damage":        func(_ *salvo.World, e *events) { (*e)[2].Damage *= 1.001 },
		"collider":      func(_ *salvo.World, e *events) { (*e)[0].Collider = (*e)[2].Collider },
		"material":      func(_ *salvo.World, e *events) { (*e)[0].Material = 0 },
		"outcome":       func(_ *salvo.World, e *events) { (*e)[0].Outcome = salvo.OutcomeBounced },
		"floor":         func(_ *salvo.World, e *events) { (*e)[0].Floor++ },
		"owner":         func(_ *salvo.World, e *events) { (*e)[0].Owner++ },
		"collider user": func(_ *salvo.World, e *events) { (*e)[0].ColliderUser++ },
		"false end":     func(_ *salvo.World, e *events) { (*e)[3].End = salvo.EndStopped },
		"final place":   func(w *salvo.World, _ *events) { w.Projectiles().Position[0].Y += 0.002 },
		"penetration":   func(w *salvo.World, _ *events) { w.Projectiles().Penetration[0] += 0.01 },
		"life":          func(w *salvo.World, _ *events) { w.Projectiles().Life[0].Left += 0.01 },
	} {
		t.Run(name, func(t *testing.T) {
			w, checker := rifleRange(t)
			e := w.Step()
			spoil(w, &e)
			checker.Check(e)
			if _, mismatches := checker.Counts(); mismatches != 1 || !strings.Contains(checker.Problems()[0], "sniper 0.0") {
				t.Errorf("%d mismatches, want 1: %s", mismatches, checker.Problems())
			}
		})
	}
}

// Which of two walls is hit at their shared vertex hangs on rounding. That one is does not.
func TestCheckerCatchesALeakAtAVertex(t *testing.T) {
	w := must(salvo.New(salvo.Config{}))
	defer w.Close()
	vertex := salvo.V(0.3, 0.2)
	walls := must(w.Space().AddAll([]spatial.Collider{
		{Shape: spatial.Segment(salvo.V(0.3, -0.8), vertex)}, {Shape: spatial.Segment(vertex, salvo.V(0.3, 1.2))},
	}))
	checker := oracle.NewChecker(w, 1, 1)
	w.AddSystem(func(salvo.Batch) {
		for _, h := range walls {
			must(h, w.Space().Remove(h))
		}
	})
	must(w.Fire(salvo.Shot{Kind: "rifle", Dir: vertex}))
	checker.Check(w.Step())
	if _, mismatches := checker.Counts(); mismatches != 1 {
		t.Errorf("%d mismatches and %d undecided, want 1 and 0", mismatches, checker.Undecided())
	}
}

func TestSamplingDoesNotAllocate(t *testing.T) {
	w, _ := rifleRange(t)
	must(w.Fire(salvo.Shot{Kind: "9mm", Dir: salvo.V(-1, 0), Speed: 1, Pellets: 20}))
	w.Step()
	w.Step()
	if n := testing.AllocsPerRun(20, func() { w.Step() }); n > 0 {
		t.Errorf("%g allocations in a step", n)
	}
}

// In each scene a wall only just shields the post, which the oracle's own rounding must not hide.
func TestCheckerAllowsAShieldThatABlastBarelyTouches(t *testing.T) {
	post := func(at salvo.Vec) spatial.Collider { return spatial.Collider{Shape: spatial.Segment(at, at)} }
	for name, scene := range map[string]struct {
		centre       salvo.Vec
		shield, post spatial.Collider
	}{
		"on a circle": {
			salvo.V(-5, 13), spatial.Collider{Shape: spatial.Circle(salvo.V(-5, 12), 1)},
			spatial.Collider{Shape: spatial.Segment(salvo.V(-5, 14), salvo.V(-3, 11))},
		},
		"in line with a turned segment": {
			salvo.V(-6, 1), spatial.Collider{Shape: spatial.Segment(salvo.V(1.5, 0), salvo.V(2.5, 0)), Position: salvo.V(-7, 1), Angle: 360},
			post(salvo.V(-3, 1)),
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := must(salvo.New(salvo.Config{}))
			defer w.Close()
			must(w.Space().AddAll([]spatial.Collider{scene.shield, scene.post}))
			checker := oracle.NewChecker(w, 1, 1)
			must(checker.Explode(salvo.Explosion{Position: scene.centre, Radius: 5, Damage: 1}))
			events := w.Step()
			if checker.Check(events); len(events) != 2 || len(checker.Problems()) > 0 {
				t.Errorf("%d events, want the blast and its shield: %s", len(events), checker.Problems())
			}
		})
	}
}

// The line to the post goes into the box's face a millimetre short of its corner.
func TestCheckerAllowsAShieldBesideTheCornerThatARocketHits(t *testing.T) {
	rocket := salvo.NewKind("rocket", 100)
	rocket.BlastRadius, rocket.BlastDamage = 3, 1
	w := must(salvo.New(salvo.Config{Arsenal: salvo.Arsenal{Kinds: []salvo.Kind{rocket}}}))
	defer w.Close()
	corner := salvo.V(1020, -516)
	at := func(x, y float32) salvo.Vec { return corner.Add(salvo.V(x, y).Rotate(7)) }
	must(w.Space().AddAll([]spatial.Collider{
		{Shape: spatial.Box(salvo.V(0, 0), salvo.V(1, 1)), Position: corner, Angle: 7},
		{Shape: spatial.Circle(at(-1, 0.5), 0.1)},
	}))
	checker := oracle.NewChecker(w, 1, 1)
	must(w.Fire(salvo.Shot{Kind: "rocket", From: at(0.001, -1), Dir: salvo.V(0, 1).Rotate(7)}))
	events := w.Step()
	if checker.Check(events); len(events) != 4 || len(checker.Problems()) > 0 {
		t.Errorf("%d events, want a hit, the blast, the box and the end: %s", len(events), checker.Problems())
	}
}

func TestCheckerKnowsThatABodyHaltsWhenItsPositionIsAtTheEdgeOfTheWorld(t *testing.T) {
	w := must(salvo.New(salvo.Config{}))
	defer w.Close()
	edge := salvo.V(0, spatial.MaxCoordinate)
	must(w.Space().Add(spatial.Collider{Shape: spatial.Circle(salvo.V(0, -3), 1), Position: edge, Velocity: salvo.V(0, 30)}))
	checker := oracle.NewChecker(w, 1, 1)
	must(checker.Explode(salvo.Explosion{Position: edge.Add(salvo.V(0, -6)), Radius: 5, Damage: 1, Delay: 1}))
	events := w.Step()
	if checker.Check(events); len(events) != 2 || len(checker.Problems()) > 0 {
		t.Errorf("%d events, want the blast and the body: %s", len(events), checker.Problems())
	}
}
