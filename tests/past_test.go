package tests

import (
	"slices"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/spatial"
)

// homingHit fires a missile that is meant to start at tick 2, some ticks late, at a runner that the game moves.
func homingHit(t *testing.T, config salvo.Config, late int, steerLate bool) timed {
	w := newWorld(t, config)
	space := w.Space()
	space.KeepHistory(late)
	runner := add(w, spatial.Collider{Shape: spatial.Circle(salvo.Vec{}, 0.5), Position: salvo.V(20, 0), Body: true})
	check(w.Register(salvo.NewKind("missile", 40), salvo.Factory{SteerLate: steerLate, Steer: func(b salvo.Batch) {
		target := must(space.Collider(runner)).Position
		for _, row := range b.Rows {
			b.Velocity[row] = b.Velocity[row].Lerp(target.Sub(b.Position[row]).Unit().Scale(40), float32(15/w.Rate()))
		}
	}}))
	for {
		check(space.Move(runner, salvo.V(20, float32(6*float64(w.Tick())/w.Rate()))))
		if w.Tick() == uint64(2+late) {
			must(w.Fire(salvo.Shot{Kind: "missile", Dir: salvo.V(0, -1), Delay: -float32(late)}))
		}
		if events := step(w); len(events) > 0 {
			return events[0]
		}
	}
}

func TestSteerLateFliesAsWithNoLag(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		late := int(c.Rate / 4)
		want, got := homingHit(t, c, 0, true), homingHit(t, c, late, true)
		if want.Type != salvo.Hit || got.Position != want.Position || got.Velocity != want.Velocity || got.seconds != want.seconds {
			t.Errorf("got %+v, want %+v", got, want)
		}
		if unsteered := homingHit(t, c, late, false); unsteered.seconds < want.seconds+0.05 {
			t.Errorf("with no SteerLate it loses no time: %+v", unsteered)
		}
	})
}

func TestExplosionInThePastMeetsThingsAsTheyWere(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		w := newWorld(t, c)
		w.Space().KeepHistory(int(c.Rate))
		runner := add(w, spatial.Collider{Shape: spatial.Circle(salvo.Vec{}, 0.5), Velocity: salvo.V(10, 0)})
		for range int(c.Rate) {
			w.Step()
		}
		add(w, spatial.Collider{Shape: wall(1)}) // too late to shield
		blast := salvo.Explosion{Radius: 5, Inner: 1, Damage: 100, User: 9, Delay: float32(-0.67 * c.Rate)}
		id := must(w.Explode(blast))
		events := step(w)
		// The runner's near side was then 2.8 m away, and so 45% of the way from Inner to Radius.
		if len(events) != 2 || events[1].Collider != runner || !near(events[1].Damage, 55, 0.01) || !near(events[1].seconds, 0.33, 1e-4) {
			t.Fatalf("got %+v", events)
		}
		if e := events[0]; e.ID != id || e.Type != salvo.Blast || e.Kind != components.NoKind || e.User != 9 || e.End != 0 {
			t.Errorf("the blast is %+v", e)
		}
	})
}

// A door's present proxy says nothing of how near a ray came to it in the past.
func TestLateShotStaysInTheCornerOfADoorThatHasSinceMoved(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		c.Arsenal.Materials = []salvo.Material{{Name: "steel", Cost: 9}}
		w, corner := newWorld(t, c), salvo.V(1000, 1000)
		w.Space().KeepHistory(4)
		side := func(x, y float32) spatial.Collider {
			return spatial.Collider{Shape: spatial.Segment(corner, corner.Add(salvo.V(x, y))), Material: "steel"}
		}
		add(w, side(-4, -3))
		door := add(w, side(-3, -4))
		volley := func(delay float32) (stops []salvo.Vec) {
			for i := range 200 {
				from := corner.Add(salvo.V(-1, -0.9-float32(i)/1000))
				dir := corner.Sub(from).Add(salvo.V(0, float32(i%9-4)*2e-5))
				must(w.Fire(salvo.Shot{Kind: "rifle", From: from, Dir: dir, Penetration: 2, Delay: delay}))
			}
			for _, hit := range hitsOf(step(w)) {
				stops = append(stops, hit.Position)
			}
			return stops
		}
		want := volley(0)
		check(w.Space().Teleport(door, salvo.V(2, 2.5))) // across the rays, beyond the corner
		w.Step()
		w.Step()
		if got := volley(-3); len(want) != 200 || !slices.Equal(got, want) {
			t.Errorf("late shots stop at\n%v\nand on time at\n%v", got, want)
		}
	})
}
