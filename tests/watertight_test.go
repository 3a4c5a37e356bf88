package tests

import (
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/geom"
	roll "github.com/salvo-sim/salvo/internal/testkit/dice"
	"github.com/salvo-sim/salvo/internal/testkit/siege"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

func TestNoRoundLeavesAClosedRoom(t *testing.T) {
	for _, motion := range siege.Motions() {
		for _, lining := range siege.Linings() {
			t.Run(string(motion)+" "+string(lining), func(t *testing.T) {
				roll.Check(t, siege.Sizes(), func(t *rapid.T, d *roll.Dice) {
					room := roll.Pick(d, siege.Sorts()...).Build(d)
					if err := must(siege.New(d, room, motion, lining)).Volley(4); err != nil {
						t.Fatal(err)
					}
				})
			})
		}
	}
}

func TestNoGrenadeIsLeftBehindInACrack(t *testing.T) {
	for _, motion := range []siege.Motion{siege.Moved, siege.Turned, siege.Spinning} {
		t.Run(string(motion), func(t *testing.T) {
			roll.Check(t, siege.Sizes(), func(t *rapid.T, d *roll.Dice) {
				if err := must(siege.NewCracked(d, motion, roll.Pick(d, siege.Bare, siege.Panels))).Volley(8); err != nil {
					t.Fatal(err)
				}
			})
		})
	}
}

// The centre starts a billionth of a metre from the wall, and closes in by as little.
func TestWideRoundThatSkimsAWallStaysOnItsSide(t *testing.T) {
	a, b := salvo.V(-6.8904033, 8.128097), salvo.V(-5.2409296, 11.774733)
	from, to := salvo.V(-5.2409387, 11.774713), salvo.V(-5.512679, 11.173952)
	kind := salvo.NewKind("wide", to.Sub(from).Len()*20)
	kind.Radius = 0.125
	w := newWorld(t, salvo.Config{Rate: 20, Arsenal: salvo.Arsenal{Kinds: []salvo.Kind{kind}}})
	add(w, spatial.Collider{Shape: spatial.Segment(a, b)})
	must(w.Fire(salvo.Shot{Kind: "wide", From: from, Dir: to.Sub(from)}))
	if events := w.Step(); len(events) != 1 || events[0].End != salvo.EndStopped {
		t.Errorf("it is at %v, after %+v", w.Projectiles().Position, events)
	}
}

// The centre runs within a float32 step of one wall, takes a link, and at once hits the wall ahead.
func TestRoundThatSkimsAWallUpstairsStaysOnItsSide(t *testing.T) {
	wide := salvo.NewKind("wide", 90)
	wide.Radius = 1.0 / 64
	random, linked := rand.New(rand.NewPCG(1, 2)), 0
	for range 1000 {
		centre, turn := salvo.V(-4096, 4096), 360*random.Float32()
		at := func(x, y float32) salvo.Vec { return centre.Add(salvo.V(x, y).Rotate(turn)) }
		a, b := at(0, 0), at(1, 0)
		inside := func(p salvo.Vec) bool { return geom.Orient(geom.Vec(a), geom.Vec(b), geom.Vec(p)) > 0 }
		from, to := at(0.1, 0), at(1.6, 0)
		if !inside(from) {
			continue
		}
		w := newWorld(t, salvo.Config{Rate: 60, Workers: 1, Arsenal: salvo.Arsenal{Kinds: []salvo.Kind{wide}}})
		for _, floor := range []layers.Floor{0, 1} {
			add(w, spatial.Collider{Shape: spatial.Segment(a, b), Mask: on(floor)})
			add(w, spatial.Collider{Shape: spatial.Segment(b, at(0.9, 1)), Mask: on(floor)})
		}
		add(w, spatial.Collider{Shape: spatial.Segment(at(0.97, -0.1), at(0.97, 0.1)), Mask: on(0), Link: true, ToFloor: 1})
		must(w.Fire(salvo.Shot{Kind: "wide", From: from, Dir: to.Sub(from)}))
		for _, e := range w.Step() {
			linked += int(e.Floor)
			if !inside(e.Position) {
				t.Fatalf("in the room turned by %g°, this is behind the wall: %+v", turn, e)
			}
		}
	}
	if linked == 0 {
		t.Error("no round took the link")
	}
}

// A pane that runs almost along the path ties with a film before it, and begins just where the wall does.
func TestWallThatBeginsWithTheLastOfATieIsMet(t *testing.T) {
	const far = 1000 // where a tolerance is half a millimetre
	grenade := salvo.NewKind("grenade", 120)
	grenade.Bounces, grenade.Fuse = 1, 1
	soft := salvo.Material{Name: "soft", Cost: 0.1}
	w := newWorld(t, salvo.Config{Rate: 60, Arsenal: salvo.Arsenal{Kinds: []salvo.Kind{grenade}, Materials: []salvo.Material{soft}}})
	add(w, spatial.Collider{Shape: wall(far - 0.002), Material: "soft"})
	add(w, spatial.Collider{Shape: spatial.Segment(salvo.V(far-1, -0.125), salvo.V(far+1, 0.125)), Material: "soft"})
	add(w, spatial.Collider{Shape: wall(far)})
	must(w.Fire(salvo.Shot{Kind: "grenade", From: salvo.V(far-1, 0), Dir: salvo.V(1, 0)}))
	if events := w.Step(); w.Projectiles().Position[0].X >= far {
		t.Errorf("it is at %v, after %+v", w.Projectiles().Position, events)
	}
}

// Their shifts are rounded differently, so each seems to close in on a round that the other carries.
func TestWallsWithDifferentPivotsCarryAGrenadeInTheirCorner(t *testing.T) {
	roll.Check(t, siege.Sizes(), func(t *rapid.T, d *roll.Dice) {
		grenade := salvo.NewKind("grenade", 200*d.Size)
		grenade.Fuse = 10
		w := must(salvo.New(salvo.Config{Workers: 1, Arsenal: salvo.Arsenal{Kinds: []salvo.Kind{grenade}}}))
		ahead := salvo.V(d.Size/2, 0).Rotate(d.Angle())
		half := roll.Pick[float32](d, 0.2, 1, 10, 30)
		left, right, base := ahead.Rotate(half), ahead.Rotate(-half), ahead.Scale(-1.5)
		triangle := [3][2]salvo.Vec{{left.Scale(-2), left}, {right.Scale(-2), right}, {base.Add(ahead.Rotate(90)), base.Add(ahead.Rotate(-90))}}
		pivots := [3]salvo.Vec{{}, d.Point(), d.Point()}
		var walls [3]spatial.Handle
		for i, ends := range triangle {
			tip := d.Centre.Sub(pivots[i])
			walls[i] = add(w, spatial.Collider{Shape: spatial.Segment(tip.Add(ends[0]), tip.Add(ends[1])), Position: pivots[i]})
		}
		must(w.Fire(salvo.Shot{Kind: "grenade", From: d.Centre.Sub(ahead.Scale(1.4)), Dir: ahead}))
		w.Step()
		for tick := range 30 {
			shift := d.Offset(0.25).Scale(d.Float32())
			for i, h := range walls {
				check(w.Space().Move(h, pivots[i].Add(shift)))
			}
			w.Step()
			for _, aside := range [2]float32{90, -90} {
				at := w.Projectiles().Position[0]
				if must(w.Space().Cast(spatial.Ray{From: at, To: at.Add(ahead.Rotate(aside).Scale(2))})).Collider == 0 {
					t.Fatalf("in tick %d it is at %v, with no wall on one side", tick, at)
				}
			}
		}
	})
}

// A mover's skin is thicker to a leg that starts far from the origin than to the next, which starts at the mover.
func TestRoundFromAfarPaysForAllOfAMovingSolid(t *testing.T) {
	kind := salvo.NewKind("heavy", 60_600)
	kind.Penetration, kind.SpeedLoss = 2, 0.1
	oak := salvo.Material{Name: "oak", Cost: 1, CostPerMetre: 2}
	w := newWorld(t, salvo.Config{Rate: 60, Arsenal: salvo.Arsenal{Kinds: []salvo.Kind{kind}, Materials: []salvo.Material{oak}}})
	door := add(w, spatial.Collider{Shape: slab(0, 1), Material: "oak"})
	check(w.Space().Move(door, salvo.V(0, 0.1)))
	must(w.Fire(salvo.Shot{Kind: "heavy", From: salvo.V(-1000, 0), Dir: salvo.V(1, 0)}))
	events := w.Step()
	if last := events[len(events)-1]; last.End != salvo.EndStopped || !near(last.Position.X, 0.5, 0.002) {
		t.Errorf("it does not stop half way through: %+v", events)
	}
}

func TestExitFromAThinMovingSensorHasItsNormal(t *testing.T) {
	spray := salvo.Material{Name: "spray", Drag: 5}
	for degrees := float32(0); degrees < 80; degrees++ {
		w := newWorld(t, salvo.Config{Rate: 60, Workers: 1, Arsenal: salvo.Arsenal{Materials: []salvo.Material{spray}}})
		curtain := add(w, spatial.Collider{Shape: wall(30), Material: "spray", Sensor: true})
		check(w.Space().Move(curtain, salvo.V(0, 0.1)))
		dir := salvo.V(1, 0).Rotate(degrees)
		must(w.Fire(salvo.Shot{Kind: "rifle", From: salvo.V(30, 0).Sub(dir), Dir: dir, Speed: 6000}))
		if events := w.Step(); len(events) < 2 || events[1].Type != salvo.Exit || !near(events[1].Normal.X, 1, 1e-6) {
			t.Fatalf("at %g°: %+v", degrees, events)
		}
	}
}
