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
