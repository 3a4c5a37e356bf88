package scene

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/detmath"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/spatial"
)

func play(t *testing.T, c Config, ticks int) *Scene {
	t.Helper()
	s, err := New(c)
	for i := 0; i < ticks && err == nil; i++ {
		_, err = s.Tick()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

// The hash that stress prints is the same on every architecture. It changes
// with the scene, and with the library only when a result was wrong before.
func TestDeterminism(t *testing.T) {
	const want = 0xaf11731a8074a3f2
	if got := play(t, Config{Shooters: 60, Seed: 1}, 200).Hash(); got != want {
		t.Errorf("hash %#x, want %#x", got, uint64(want))
	}
}

func TestHashDependsOnTheSeedAlone(t *testing.T) {
	for _, c := range []struct{ live, ticks int }{{0, 200}, {6000, 4}} {
		config := Config{Shooters: 60, Live: c.live, Seed: 1}
		want := play(t, config, c.ticks).Hash()
		for _, config.World.Kernel = range spatial.Kernels() {
			for _, config.World.Workers = range []int{1, 3} {
				if got := play(t, config, c.ticks).Hash(); got != want {
					t.Errorf("%+v: hash %x, want %x", config, got, want)
				}
			}
		}
		if config.Seed = 2; play(t, config, c.ticks).Hash() == want {
			t.Error("another seed gives the same hash")
		}
	}
}

// Reflection makes this fail when an event gains a field that is not hashed.
func TestEveryFieldOfAnEventIsHashed(t *testing.T) {
	var e salvo.Event
	seen := map[uint64]string{eventWord(&e): "nothing"}
	note := func(name string) {
		if other, ok := seen[eventWord(&e)]; ok {
			t.Errorf("setting %s hashes like setting %s", name, other)
		}
		seen[eventWord(&e)], e = name, salvo.Event{}
	}
	var visit func(v reflect.Value, name string)
	visit = func(v reflect.Value, name string) {
		switch {
		case v.Type() == reflect.TypeFor[salvo.ID]():
			e.ID = components.NewID(1, 0)
			note("ID.Tick")
			e.ID = components.NewID(0, 1)
		case v.CanFloat():
			v.SetFloat(1)
		case v.CanUint():
			v.SetUint(1)
		default:
			for field, value := range v.Fields() {
				visit(value, name+"."+field.Name)
			}
			return
		}
		note(name)
	}
	visit(reflect.ValueOf(&e).Elem(), "Event")
}

func TestShootersWalkOnEveryFloorAndNeverThroughWalls(t *testing.T) {
	s := play(t, Config{Shooters: 60, Weapon: "rifle", Seed: 3}, 1)
	var floors layers.Mask
	walked := make([]float32, len(s.Shooters))
	for range 300 {
		before := slices.Clone(s.Shooters)
		if _, err := s.Tick(); err != nil {
			t.Fatal(err)
		}
		for i, sh := range s.Shooters {
			if free, err := s.World.Space().Visible(before[i].From, sh.From, obstacles(sh.Floor)); !free || err != nil {
				t.Fatalf("shooter %d went from %v through a wall to %v (%v)", i, before[i].From, sh.From, err)
			}
			floors |= layers.On(sh.Floor)
			walked[i] += sh.From.Sub(before[i].From).Len()
		}
	}
	if floors != layers.On(0, 1, 2, 3, 4, 5) || slices.Min(walked) < 5 {
		t.Errorf("floors %b, and the least walked is %g m in 5 s", floors, slices.Min(walked))
	}
}

func TestEveryWeaponKeepsFiring(t *testing.T) {
	weapons := salvo.Builtin().Weapons
	s := play(t, Config{Shooters: len(weapons)}, 240)
	var projectiles uint64
	held := map[string]bool{}
	for _, sh := range s.Shooters {
		state, err := s.World.GunState(sh.Gun)
		if err != nil || state.Shots <= uint64(max(sh.Weapon.Burst, 1)) {
			t.Errorf("%s fired %d shots (%v)", sh.Weapon.Name, state.Shots, err)
		}
		held[sh.Weapon.Name] = true
		projectiles += state.Shots * uint64(sh.Weapon.Pellets)
	}
	if len(held) != len(weapons) || s.Shots != projectiles {
		t.Errorf("%d weapons of %d; %d shots counted of %d", len(held), len(weapons), s.Shots, projectiles)
	}
}

func TestLiveTopsUpEvenly(t *testing.T) {
	const live, shooters = 1003, 10
	s := play(t, Config{Shooters: shooters, Weapon: "rifle", Live: live}, 0)
	fired := make([]int, shooters)
	for tick := range uint64(20) {
		if err := s.Fire(); err != nil || s.World.Len() != live {
			t.Fatalf("tick %d starts with %d live (%v)", tick, s.World.Len(), err)
		}
		rows := s.World.Projectiles()
		for i, id := range rows.ID {
			if id.Tick() == tick {
				fired[rows.User[i]-1]++
			}
		}
		s.Step()
	}
	if slices.Max(fired)-slices.Min(fired) > 1 || s.Steps != 20*live || s.PeakLive != live {
		t.Errorf("fired %v; %d steps, peak %d", fired, s.Steps, s.PeakLive)
	}
}

func TestASteadyTickDoesNotAllocate(t *testing.T) {
	for _, live := range []int{0, 2000} {
		s := play(t, Config{Shooters: 30, Weapon: "rifle", Live: live}, 50)
		if n := testing.AllocsPerRun(50, func() { _, _ = s.Tick() }); n != 0 {
			t.Errorf("live %d: %v allocations a tick", live, n)
		}
	}
}

func TestPlacesAreFoundWhereSpawnPointsAreLacking(t *testing.T) {
	solid := func(s spatial.Shape) spatial.Collider {
		return spatial.Collider{Shape: s, Mask: layers.On(2) | layers.Solid}
	}
	block := solid(spatial.Box(salvo.V(0, 0), salvo.V(10, 10)))
	for name, l := range map[string]*level.Level{
		"an empty level":  {},
		"one solid block": {Colliders: []spatial.Collider{block}},
		"one spawn point": {Colliders: []spatial.Collider{block}, Spawns: []level.Spawn{{Position: salvo.V(-1, 5), Floor: 2}}},
		"a bare building": {Colliders: Building(1).Colliders},
	} {
		s := play(t, Config{Level: l, Shooters: 40}, 0)
		places := map[salvo.Vec]bool{}
		for _, sh := range s.Shooters {
			places[sh.From] = true
			walls := layers.Filter{All: layers.On(sh.Floor) | layers.Movement}
			if in, err := s.World.Space().AppendOverlaps(nil, spatial.Circle(sh.From, 0.3), walls); len(in) > 0 || err != nil {
				t.Errorf("%s: a shooter at %v is in a wall (%v)", name, sh.From, err)
			}
		}
		if len(places) < 35 {
			t.Errorf("%s: 40 shooters share %d places", name, len(places))
		}
	}
}

func TestDirectionsAreEven(t *testing.T) {
	const draws = 120_000
	var sectors [12]int
	for i := range uint64(draws) {
		d := Direction(detmath.Mix(i))
		turns := math.Atan2(float64(d.Y), float64(d.X))/(2*math.Pi) + 0.5
		sectors[int(turns*12)%12]++
	}
	if slices.Min(sectors[:]) < draws/12*92/100 || slices.Max(sectors[:]) > draws/12*108/100 {
		t.Errorf("directions by sector: %v", sectors)
	}
}

func TestBadConfigs(t *testing.T) {
	for want, c := range map[string]Config{
		"at least one shooter": {Live: 1},
		`"riffle"`:             {Shooters: 1, Weapon: "riffle"},
	} {
		if _, err := New(c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %s", err, want)
		}
	}
}

func TestEveryPageOfEventsIsReadInOrder(t *testing.T) {
	events := make([]salvo.Event, 3*pageSize+1)
	for i := range events {
		events[i] = salvo.Event{Type: salvo.Hit, User: uint64(i)}
	}
	r := newReader(3)
	defer r.pool.Close()
	seen := map[digest]bool{}
	for _, i := range []int{0, 1, pageSize, 2*pageSize - 1, 3 * pageSize} {
		events[0], events[i] = events[i], events[0]
		var tally Tally
		r.read(&tally, events)
		if seen[tally.events] || tally.Hits() != uint64(len(events)) {
			t.Errorf("with event %d moved: hash %x, and %d hits", i, tally.events, tally.Hits())
		}
		seen[tally.events] = true
	}
}
