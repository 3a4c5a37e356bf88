package scene

import (
	"errors"
	"maps"
	"slices"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/testkit/shared"
	"github.com/salvo-sim/salvo/internal/tools/outline"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/level"
)

// A loadRun counts what a scene's ticks do, after those in which it settles.
type loadRun struct {
	shots, hits []int // in each span of ticks
	steps       int
	outside     int            // steps that began well away from every wall of their floor
	kinds       map[string]int // in flight in the last tick
}

func runLoad(t *testing.T, c Config, spans int) loadRun {
	const settling, span = 20, 10 // ticks
	s := play(t, c, settling)
	var near [layers.Floors]outline.Box
	for floor := range layers.Floor(layers.Floors) {
		near[floor] = outline.Bounds(s.Level.Colliders, layers.On(floor)).Grow(3 * longestWay)
	}
	r := loadRun{kinds: map[string]int{}}
	for range spans {
		shots, hits := s.Shots, s.Hits()
		for range span {
			if err := errors.Join(s.Walk(), s.Fire()); err != nil || s.World.Len() != c.Live {
				t.Fatalf("a tick starts with %d live (%v)", s.World.Len(), err)
			}
			clear(r.kinds)
			rows := s.World.Projectiles()
			for i := range rows.Len() {
				if rows.Flight[i].Status&components.Gone != 0 {
					continue
				}
				r.steps++
				r.kinds[s.World.KindName(rows.Kind[i])]++
				if !near[rows.Floor[i]].Holds(rows.Position[i]) {
					r.outside++
				}
			}
			s.Step()
		}
		r.shots, r.hits = append(r.shots, int(s.Shots-shots)), append(r.hits, int(s.Hits()-hits))
	}
	return r
}

func steady(counts []int) bool {
	return slices.Min(counts) > 0 && 2*slices.Max(counts) <= 3*slices.Min(counts)
}

func TestLiveIsSteadyWithAnyWeapon(t *testing.T) {
	// These meet nothing, and so all live just as long: by their range, and by their lifetime.
	ranged, timed := salvo.NewKind("ranged", 2), salvo.NewKind("timed", 1)
	ranged.Hits, ranged.Range = salvo.HitsNone, 3
	timed.Hits, timed.Lifetime = salvo.HitsNone, 2
	c := Config{Shooters: 64, Live: 1000, Seed: 1}
	c.World.Arsenal = salvo.Arsenal{
		Kinds:   []salvo.Kind{ranged, timed},
		Weapons: []salvo.Weapon{salvo.NewWeapon("ranged", "ranged", 60), salvo.NewWeapon("timed", "timed", 60)},
	}
	for weapon, spans := range map[string]int{"sniper": 5, "gauge": 5, "ricochet": 5, "thrown": 20, "ranged": 12, "timed": 12} {
		c.Weapon = weapon
		if r := runLoad(t, c, spans); !steady(r.shots) || r.outside > 0 {
			t.Errorf("%s: %d steps outside the level, and shots %v", weapon, r.outside, r.shots)
		}
	}
}

func TestLiveSniperRoundsStayAmongWalls(t *testing.T) {
	check := func(t *testing.T, l *level.Level) {
		r := runLoad(t, Config{Level: l, Shooters: 64, Weapon: "sniper", Live: 1000}, 5)
		if r.outside > 0 || !steady(r.hits) || slices.Min(r.hits)*len(r.hits) < r.steps/2 {
			t.Errorf("%d of %d steps outside the level, and hits %v", r.outside, r.steps, r.hits)
		}
	}
	t.Run("building", func(t *testing.T) { check(t, Building(2)) })
	t.Run("tower", func(t *testing.T) {
		l, err := level.Load(shared.Path(t, "scenes/tower/level.csv"), level.Options{})
		if err != nil {
			t.Fatal(err)
		}
		check(t, l)
	})
}

func TestLiveKeepsTheMixOfWeapons(t *testing.T) {
	const each = 50
	weapons := salvo.Builtin().Weapons
	want := map[string]int{}
	for _, w := range weapons {
		want[w.Projectile] += each
	}
	r := runLoad(t, Config{Shooters: 2 * len(weapons), Live: each * len(weapons)}, 2)
	if !maps.Equal(r.kinds, want) {
		t.Errorf("in flight: %v, want %v", r.kinds, want)
	}
}

func TestLiveFiresVolleysLongerThanTheCompass(t *testing.T) {
	const live = 5*CompassRun + 1
	if s := play(t, Config{Level: &level.Level{}, Shooters: 1, Weapon: "rifle", Live: live}, 3); s.Steps != 3*live || s.Shots != 3*live {
		t.Errorf("%d shots and %d steps, though every round leaves an empty level at once", s.Shots, s.Steps)
	}
}
