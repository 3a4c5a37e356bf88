package tests

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

func TestRewindBetweenTicks(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		for at, want := range map[float32]bool{99.5: false, 100: false, 100.5: true, 101: false, 101.5: false} {
			w := newWorld(t, c)
			w.Space().KeepHistory(8)
			target := add(w, spatial.Collider{Shape: spatial.Circle(salvo.Vec{}, 0.2), Position: salvo.V(10, 0), Body: true})
			for w.Tick() < 105 {
				if w.Tick() == 100 {
					check(w.Space().Move(target, salvo.V(10, 0.5)))
				}
				w.Step()
			}
			// So near and fast that it is all but a ray at one time.
			must(w.Fire(salvo.Shot{Kind: "rifle", From: salvo.V(9, 0.25), Dir: salvo.V(1, 0), Speed: 100_000, Range: 5, Delay: at - 105}))
			e := w.Step()[0]
			if hit := e.Type == salvo.Hit; hit != want || hit && !near(e.Position.X, 9.8, 1e-3) || !near(e.Time, float64(at-105), 0.01) {
				t.Errorf("fired at %g: %v at %v, time %g", at, e.Type, e.Position, e.Time)
			}
		}
	})
}

// A churn is a room in which everything that can happen to a collider does.
type churn struct {
	*salvo.World
	rng           *rand.Rand
	walls, bodies []spatial.Handle
}

func (c *churn) point() salvo.Vec {
	return salvo.V(float32(c.rng.IntN(4000))/100-20, float32(c.rng.IntN(4000))/100-20)
}

func (c *churn) newWall() spatial.Handle {
	p, materials := c.point(), []string{"glass", "wood", "concrete"}
	shapes := []spatial.Shape{spatial.Segment(p, c.point()), spatial.Box(p, p.Add(salvo.V(1, 3))), spatial.Circle(p, 1)}
	return add(c.World, spatial.Collider{Shape: shapes[c.rng.IntN(3)], Material: materials[c.rng.IntN(3)], Mask: layers.On(0, 1) | layers.Solid})
}

func (c *churn) newBody() spatial.Handle {
	body := spatial.Collider{Shape: spatial.Circle(salvo.Vec{}, 1), Position: c.point(), Body: true, Material: "flesh", User: c.rng.Uint64()}
	if c.rng.IntN(3) == 0 {
		body.Velocity = c.point()
	}
	h := add(c.World, body)
	add(c.World, spatial.Collider{Shape: spatial.Box(salvo.V(0, 0), salvo.V(1.5, 1)), PartOf: h, Material: "flesh"})
	return h
}

func newChurn(t *testing.T, config salvo.Config, seed uint64) *churn {
	c := &churn{World: newWorld(t, config), rng: rand.New(rand.NewPCG(seed, 0))}
	c.Space().KeepHistory(24)
	add(c.World, spatial.Collider{Shape: spatial.Box(salvo.V(-3, -3), salvo.V(3, 3)), Link: true, ToFloor: 1})
	for range 12 {
		c.walls, c.bodies = append(c.walls, c.newWall()), append(c.bodies, c.newBody())
	}
	return c
}

func (c *churn) edit() {
	space := c.Space()
	for _, h := range c.bodies[:8] {
		check(space.Move(h, must(space.Collider(h)).Position.Add(c.point().Scale(0.03))))
	}
	wall, body := &c.walls[c.rng.IntN(len(c.walls))], &c.bodies[c.rng.IntN(len(c.bodies))]
	switch c.rng.IntN(8) {
	case 0:
		check(space.Teleport(*body, c.point()))
	case 1: // a respawn, which reuses the slots
		check(space.Remove(*body))
		*body = c.newBody()
	case 2:
		check(space.Remove(*wall))
		*wall = c.newWall()
	case 3:
		check(space.SetFloor(*body, layers.Floor(c.rng.IntN(2))))
	case 4:
		check(space.Reshape(*wall, spatial.Segment(c.point(), c.point())))
	case 5:
		check(space.Move(*wall, c.point().Scale(0.1)))
	case 6: // enough to make the index rebuild itself
		for range 10 {
			add(c.World, spatial.Collider{Shape: spatial.Circle(c.point().Scale(4), 0.1)})
		}
	}
}

// play fires shots at their times, or the given ticks late, and returns each
// projectile's events and last state.
func (c *churn) play(shots []salvo.Shot, late func(shot int) int) (events map[[2]uint64][]timed, left map[[2]uint64]components.Projectile) {
	events, left = map[[2]uint64][]timed{}, map[[2]uint64]components.Projectile{}
	first := map[uint64]uint32{}
	for tick := range 70 {
		c.edit()
		for i, s := range shots {
			if int(s.Delay)+late(i) == tick {
				s.Delay -= float32(tick)
				first[s.User] = must(c.Fire(s)).Index()
			}
		}
		for _, e := range step(c.World) {
			key := [2]uint64{e.User, uint64(e.ID.Index() - first[e.User])}
			e.ID, e.Time = salvo.ID{}, 0
			events[key] = append(events[key], e)
		}
	}
	rows := c.Projectiles()
	for row := range rows.Len() {
		p := rows.Get(row)
		key := [2]uint64{p.User, uint64(p.ID.Index() - first[p.User])}
		p.ID = salvo.ID{}
		left[key] = p
	}
	return events, left
}

func TestLateShotEqualsTheSameShotOnTime(t *testing.T) {
	seed := uint64(0)
	eachSetup(t, func(t *testing.T, config salvo.Config) {
		seed++
		dice, kinds := newChurn(t, config, ^seed), salvo.Builtin().Kinds
		shots := make([]salvo.Shot, 200)
		for i := range shots {
			shots[i] = salvo.Shot{
				Kind: kinds[i%len(kinds)].Name, From: dice.point(), Dir: dice.point().Add(salvo.V(0.001, 0)), User: uint64(i),
				Delay: float32(dice.rng.IntN(40*4096)) / 4096, Pellets: i % 3, Spread: 10, Seed: uint64(i),
				Speed: float32(i % 2 * 60), Penetration: float32(i % 5 * 8), Owner: dice.bodies[0],
			}
		}
		want, wantLeft := newChurn(t, config, seed).play(shots, func(int) int { return 0 })
		got, gotLeft := newChurn(t, config, seed).play(shots, func(i int) int { return i % 25 })
		if len(want) < len(shots)/2 || len(wantLeft) == 0 || len(got) != len(want) || len(gotLeft) != len(wantLeft) {
			t.Fatalf("late, %d have events and %d fly on; on time, %d and %d", len(got), len(gotLeft), len(want), len(wantLeft))
		}
		// Only an event's time is rounded, by counting it from a later tick.
		same := func(a, b timed) bool { return a.Event == b.Event && math.Abs(a.seconds-b.seconds) < 1e-6 }
		for key := range want {
			if !slices.EqualFunc(got[key], want[key], same) {
				t.Fatalf("shot and pellet %v: late\n%+v\non time\n%+v", key, got[key], want[key])
			}
		}
		for key := range wantLeft {
			if gotLeft[key] != wantLeft[key] {
				t.Fatalf("shot and pellet %v: late\n%+v\non time\n%+v", key, gotLeft[key], wantLeft[key])
			}
		}
	})
}

func TestImpactHookSeesWhereALateShotEnded(t *testing.T) {
	w := newWorld(t, salvo.Config{})
	w.Space().KeepHistory(8)
	kind := salvo.NewKind("dart", 60)
	kind.Range = 3
	var at salvo.Vec
	check(w.Register(kind, salvo.Factory{Impact: func(b salvo.Batch) { at = b.Position[b.Rows[0]] }}))
	for range 8 {
		w.Step()
	}
	must(w.Fire(salvo.Shot{Kind: "dart", Dir: salvo.V(1, 0), Delay: -6}))
	if events := w.Step(); len(events) != 1 || !near(at.X, 3, 1e-3) || w.Len() != 0 {
		t.Errorf("the hook saw it at %v, with events %v and %d left", at, events, w.Len())
	}
}

func TestRelayReplacesEveryShot(t *testing.T) {
	w := newWorld(t, salvo.Config{})
	var seen []salvo.ID
	w.SetRelay(salvo.Relay{Launch: func(id salvo.ID, s salvo.Shot) salvo.Shot {
		if seen, s.Dir = append(seen, id), salvo.V(0, 1); s.User == 1 {
			s.Pellets++ // which it may not
		}
		return s
	}})
	must(w.Fire(east("rifle")))
	must(w.FireEach(east("rifle"), []salvo.Vec{{X: 1}, {X: -1}}))
	must(w.Fire(salvo.Shot{Kind: "rifle", Dir: salvo.V(1, 0), User: 1}))
	_, err := w.Fire(salvo.Shot{Kind: "rifle"})
	wantError(t, err, "direction")
	rows := w.Projectiles()
	if want := []salvo.Vec{{Y: 790}, {Y: 790}, {Y: 790}, {X: 790}}; !slices.Equal(rows.Velocity, want) || !slices.Equal(rows.ID, seen) {
		t.Errorf("it saw %v, and the world has %v at %v", seen, rows.ID, rows.Velocity)
	}
}

func TestPreviewInThePastChecksItsMuzzleThere(t *testing.T) {
	w := newWorld(t, salvo.Config{})
	w.Space().KeepHistory(2)
	door := add(w, spatial.Collider{Shape: wall(0.5)})
	w.Step()
	check(w.Space().Remove(door))
	shot := east("rifle")
	shot.Muzzle = salvo.V(1, 0)
	var path salvo.Path
	for range w.Space().Past(1) {
		check(w.Preview(&path, shot))
	}
	if len(path.Events) != 1 || path.Events[0].Collider != door {
		t.Errorf("got %+v, want a stop at the door that was there", path.Events)
	}
}
