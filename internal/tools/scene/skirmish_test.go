package scene

import (
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/testkit/oracle"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/spatial"
)

func TestSkirmishAgreesWithTheOracleAndUsesWhatItHas(t *testing.T) {
	s := play(t, Config{Skirmish: true, Shooters: 200, Seed: 1}, 0)
	checker, space := oracle.NewChecker(s.World, 32, 1), s.World.Space()
	seen := map[string]bool{}
	for range 150 {
		events, err := s.Tick()
		if err != nil {
			t.Fatal(err)
		}
		checker.Check(events)
		for _, e := range events {
			c, _ := space.Collider(e.Collider) // the zero collider if there is none
			hit := e.Type == salvo.Hit
			if hit && c.Mask&s.Shooters[e.User-1].Ignore != 0 {
				t.Fatalf("friendly fire: %+v", e)
			}
			for what, happened := range map[string]bool{
				"an enemy hit": hit && c.Body, "cover hit": hit && c.Top == coverTop, "an open door hit": hit && c.Angle != 0,
				"water entered": e.Type == salvo.Enter && c.Material == "water", "a landing": e.Type == salvo.Land, "a blast": e.Type == salvo.Blast,
			} {
				seen[what] = seen[what] || happened
			}
		}
	}
	for what, happened := range seen {
		if !happened {
			t.Errorf("never seen: %s", what)
		}
	}
	if verified, mismatches := checker.Counts(); mismatches > 0 || verified < 4000 || checker.Undecided() > verified/500 {
		t.Errorf("%d verified, %d mismatches, %d undecided: %s", verified, mismatches, checker.Undecided(), checker.Problems())
	}
}

func TestSkirmishHasOneHash(t *testing.T) {
	for _, c := range []struct{ live, ticks int }{{0, 120}, {6000, 6}} {
		config := Config{Skirmish: true, Shooters: 60, Live: c.live, Seed: 1}
		want := play(t, config, c.ticks).Hash()
		for _, config.World.Kernel = range spatial.Kernels() {
			for _, config.World.Workers = range []int{1, 3} {
				if got := play(t, config, c.ticks).Hash(); got != want {
					t.Errorf("%+v: hash %x, want %x", config, got, want)
				}
			}
		}
	}
}

func TestSkirmishAllocatesNothingInASteadyTick(t *testing.T) {
	s := play(t, Config{Skirmish: true, Shooters: 100, Seed: 1}, 300)
	// A buffer may still grow now and then, which rounds down to none a tick.
	if n := testing.AllocsPerRun(120, func() {
		if _, err := s.Tick(); err != nil {
			t.Fatal(err)
		}
	}); n != 0 {
		t.Errorf("%g allocations a tick", n)
	}
}

func TestShootersSpreadOutFromOneSpawnPoint(t *testing.T) {
	for name, colliders := range map[string][]spatial.Collider{
		"in the open": nil,
		"in a cell": {
			{Shape: spatial.Segment(salvo.V(-2, -2), salvo.V(2, -2))}, {Shape: spatial.Segment(salvo.V(2, -2), salvo.V(2, 2))},
			{Shape: spatial.Segment(salvo.V(2, 2), salvo.V(-2, 2))}, {Shape: spatial.Segment(salvo.V(-2, 2), salvo.V(-2, -2))},
		},
		"in a wall": {{Shape: spatial.Box(salvo.V(-1, -1), salvo.V(1, 1))}, {Shape: spatial.Circle(salvo.V(9, 9), 1)}},
	} {
		s := play(t, Config{Level: &level.Level{Colliders: colliders, Spawns: []level.Spawn{{}}}, Shooters: 50}, 0)
		places := map[salvo.Vec]bool{}
		for _, sh := range s.Shooters {
			places[sh.From] = true
		}
		if len(places) != len(s.Shooters) {
			t.Errorf("%s, %d shooters stand in %d places", name, len(s.Shooters), len(places))
		}
	}
}
