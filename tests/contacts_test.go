package tests

import (
	"slices"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

func outcomesOf(events []timed) (outcomes []string) {
	for _, e := range events {
		if e.Type == salvo.Hit {
			outcomes = append(outcomes, e.Outcome.String())
		} else if e.Type != salvo.Blast {
			outcomes = append(outcomes, e.Type.String())
		}
	}
	return outcomes
}

func TestRestComesWithinTheTick(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		w := newWorld(t, c)
		must(w.Fire(east("thrown"))) // from 18 to 0.5 a second, at a drag of 1.5
		if events := finish(w); !near(events[0].Position.X, 17.5/1.5, 1e-3) {
			t.Errorf("it lies at %v, want x 11.667", events[0].Position)
		}
	})
}

func TestBlastReachesAlongItsWall(t *testing.T) {
	w := newWorld(t, salvo.Config{})
	for y := float32(100); y < 105; y++ {
		add(w, spatial.Collider{Shape: spatial.Segment(salvo.V(39.5, y), salvo.V(39.5, y+1))})
	}
	must(w.Fire(salvo.Shot{Kind: "explosive", From: salvo.V(40.2, 102.3), Dir: salvo.V(-1, 0.3)}))
	reached := slices.DeleteFunc(finish(w), func(e timed) bool { return e.Type != salvo.Blast || e.Collider == 0 })
	if len(reached) != 5 {
		t.Errorf("%d walls were reached, want 5", len(reached))
	}
}

func TestBlastHasTheNormalOfTheWallThatItIsOn(t *testing.T) {
	w := newWorld(t, salvo.Config{})
	add(w, spatial.Collider{Shape: spatial.Segment(salvo.V(100, 104), salvo.V(103, 100))})
	must(w.Fire(salvo.Shot{Kind: "explosive", From: salvo.V(100, 100), Dir: salvo.V(1, 1.1)}))
	if victim := finish(w)[2]; victim.Normal.Sub(salvo.V(-0.8, -0.6)).Len() > 1e-6 {
		t.Errorf("normal %v, want (-0.8, -0.6)", victim.Normal)
	}
}

func TestThingsMetAtOnePoint(t *testing.T) {
	floors := func(f ...layers.Floor) layers.Mask { return layers.On(f...) | layers.Solid }
	stairs := spatial.Collider{Shape: slab(4, 6), ID: 2, Link: true, ToFloor: 1}
	for _, test := range []struct {
		name, kind string
		colliders  []spatial.Collider
		want       []string
	}{
		{"wall flush with stairs", "rifle", []spatial.Collider{stairs, {Shape: wall(4), Mask: floors(0, 1), ID: 3}}, []string{"stopped"}},
		{"upper wall flush with stairs", "rifle", []spatial.Collider{stairs, {Shape: wall(4), Mask: floors(1)}}, []string{"floor", "stopped"}},
		{"upper wall stops a shell", "explosive", []spatial.Collider{stairs, {Shape: wall(4), Mask: floors(1)}}, []string{"floor", "stopped", "end"}},
		{"wall pierced before stairs", "sniper", []spatial.Collider{stairs, {Shape: wall(4), Mask: floors(0, 1), ID: 1}}, []string{"pierced", "floor", "end"}},
		{"fired from a segment", "ricochet", []spatial.Collider{{Shape: spatial.Segment(salvo.V(-2, -1), salvo.V(2, 1))}}, []string{"stopped"}},
		{
			"fired inside glass and a wall", "explosive",
			[]spatial.Collider{{Shape: slab(-1, 1), Material: "glass"}, {Shape: slab(-1, 1), ID: 1}}, []string{"pierced", "stopped", "end"},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			eachSetup(t, func(t *testing.T, c salvo.Config) {
				w := newWorld(t, c)
				must(w.Space().AddAll(test.colliders))
				must(w.Fire(east(test.kind)))
				if got := outcomesOf(finish(w)); !slices.Equal(got, test.want) {
					t.Errorf("got %v, want %v", got, test.want)
				}
			})
		})
	}
}

func TestFastWallBatsASlowRound(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		ball := salvo.NewKind("ball", 1)
		ball.Bounces, ball.Radius, ball.Drag, ball.Lifetime = 1, 0.5, 3, 0.1
		c.Arsenal.Kinds = []salvo.Kind{ball}
		w := newWorld(t, c)
		add(w, spatial.Collider{Shape: wall(-2), Velocity: salvo.V(100, 0)})
		must(w.Fire(east("ball")))
		// A mover is swept as if the round kept its speed through the tick, which costs 1% at 20 Hz.
		if got := finish(w); !slices.Equal(outcomesOf(got), []string{"bounced", "end"}) || !near(got[1].Position.X, 14.926, 0.2) {
			t.Errorf("got %+v, want one bounce and an end at x 14.926", got)
		}
	})
}
