package tests

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
	roll "github.com/salvo-sim/salvo/internal/testkit/dice"
	"github.com/salvo-sim/salvo/spatial"
)

// These tests fly the same shots in two ways that must agree.

// A row that move can take, or that simply stops, stays in the columns. Any other gets a flight.
func TestColumnsGiveTheBitsOfAFlight(t *testing.T) {
	roll.Check(t, []float32{8, 64, 256}, func(t *rapid.T, d *roll.Dice) {
		w := randomWorld(t, d, 20, 60, 128)
		inFlights := must(salvo.New(w.Config()))
		inFlights.AddSystem(func(b salvo.Batch) {
			for i := range b.Flight {
				b.Flight[i].Status |= components.Embedded // which gives any row a flight
			}
		})
		for range d.Times("ticks", 3, 8) {
			check(d.Edit(w.Space(), w.Space()))
			for range 16 {
				must(w.Fire(randomShot(d, w.Space())))
			}
			kicked := w.Projectiles().Velocity
			kicked[d.IntN(len(kicked))] = roll.Pick(d, d.Offset(1), salvo.Vec{})
			check(inFlights.Restore(must(w.AppendSnapshot(nil))))

			events, flown := w.Step(), inFlights.Step()
			for i := range min(len(events), len(flown)) {
				if events[i] != flown[i] {
					t.Fatalf("event %d:\n%+v\nbut in a flight:\n%+v", i, events[i], flown[i])
				}
			}
			if len(events) != len(flown) {
				t.Fatalf("%d events, but %d in flights", len(events), len(flown))
			}
			got, want := w.Projectiles(), inFlights.Projectiles()
			for row := range got.Len() {
				if fmt.Sprint(got.Get(row)) != fmt.Sprint(want.Get(row)) { // == would take -0 for 0
					t.Fatalf("row:\n%+v\nbut in a flight:\n%+v", got.Get(row), want.Get(row))
				}
			}
			if !bytes.Equal(must(w.AppendSnapshot(nil)), must(inFlights.AppendSnapshot(nil))) {
				t.Fatal("the snapshots differ")
			}
		}
	})
}

func haltBodies(w *salvo.World) {
	for h := range w.Space().All() {
		check(w.Space().SetVelocity(h, salvo.Vec{}))
	}
}

func TestPreviewIsTheRealFlight(t *testing.T) {
	roll.Check(t, []float32{8, 64}, func(t *rapid.T, d *roll.Dice) {
		w := randomWorld(t, d, 20, 60, 128)
		var path salvo.Path
		for range d.Times("shots", 3, 10) {
			check(d.Edit(w.Space(), w.Space()))
			haltBodies(w)
			shot := randomShot(d, w.Space())
			shot.Delay = 0
			check(w.Preview(&path, shot))

			w.Step() // completes the moves, which a preview does not sweep
			must(w.Fire(shot))
			var events []salvo.Event
			for tick := float32(0); w.Len() > 0; tick++ {
				for _, e := range w.Step() {
					e.ID, e.Time = salvo.ID{}, e.Time+tick
					events = append(events, e)
				}
			}
			if !slices.Equal(path.Events, events) {
				t.Fatalf("previewed:\n%+v\nbut flew:\n%+v", path.Events, events)
			}
		}
	})
}

func TestPreviewTakesWallsThatHaveJustMovedAsStill(t *testing.T) {
	w := probeWorld(t, salvo.Config{}, 100, func(k *salvo.Kind) { k.Penetration = 2 })
	for _, tile := range []spatial.Shape{slab(1, 2), slab(2, 3)} {
		check(w.Space().Move(add(w, spatial.Collider{Shape: tile}), salvo.V(1, 0)))
	}
	var path salvo.Path
	check(w.Preview(&path, east("probe")))
	if last := path.Events[len(path.Events)-1]; last.End != salvo.EndExpired {
		t.Errorf("%+v, want it to pierce both tiles as one surface", last)
	}
}

func TestFlightsDoNotDependOnTheRate(t *testing.T) {
	shots, unlike := 0, 0
	roll.Check(t, []float32{64}, func(t *rapid.T, d *roll.Dice) {
		d.Centre, d.Lattice = salvo.Vec{}, false
		slow := randomWorld(t, d, 20)
		config := slow.Config()
		for i := range config.Arsenal.Kinds { // each bounce off a curve multiplies any difference
			config.Arsenal.Kinds[i].Bounces = min(config.Arsenal.Kinds[i].Bounces, 2)
		}
		check(slow.SetArsenal(config.Arsenal))
		config.Rate = rapid.SampledFrom([]float64{60, 128, 1000}).Draw(t, "other rate")
		fast := must(salvo.New(config))
		check(fast.Space().UnmarshalBinary(must(slow.Space().MarshalBinary())))

		for range d.Times("shots", 10, 20) {
			shot := randomShot(d, slow.Space())
			var a, b salvo.Path
			check(slow.Preview(&a, shot))
			check(fast.Preview(&b, shot))
			var length float64
			for i, p := range b.Points[1:] {
				length += float64(p.Sub(b.Points[i]).Len())
			}
			if shots++; !slices.EqualFunc(a.Events, b.Events, func(a, b salvo.Event) bool {
				seconds := float64(b.Time) / fast.Rate()
				return a.Type == b.Type && a.Collider == b.Collider && a.Outcome == b.Outcome && a.End == b.End &&
					near(a.Position.Sub(b.Position).Len(), 0, 1e-3*(1+length)) && near(float64(a.Time)/slow.Rate(), seconds, 1e-3*(0.1+seconds))
			}) {
				unlike++
			}
		}
	})
	// A graze can go either way, and so can all that follows it.
	if unlike > shots/500 {
		t.Errorf("%d of %d flights differ by more than 0.1%%", unlike, shots)
	}
}

// Which stops stay in the columns differs between kernels, so a hook must not be able to tell.
func TestImpactHookSeesTheSameRowInTheColumnsAsAfterAFlight(t *testing.T) {
	stopped := func(f salvo.Factory, delay float32) (row components.Projectile) {
		w := newWorld(t, salvo.Config{})
		add(w, spatial.Collider{Shape: wall(3)})
		f.Impact = func(b salvo.Batch) { row = b.Get(b.Rows[0]) }
		check(w.Register(salvo.NewKind("dart", 70), f))
		must(w.Fire(salvo.Shot{Kind: "dart", Dir: salvo.V(1, 0.1), Delay: delay, From: salvo.V(5*delay, 0)}))
		finish(w)
		return row
	}
	for _, delay := range []float32{0, 0.5} { // it stops in a later tick, or in the one that it starts in
		got, want := stopped(salvo.Factory{}, delay), stopped(salvo.Factory{Contact: func(salvo.Batch) {}}, delay)
		if got != want || got.Flight.Status&components.Ended == 0 {
			t.Errorf("row:\n%+v\nbut in a flight:\n%+v", got, want)
		}
	}
}

func TestStopAtTheEdgeOfTheWorldIsInIt(t *testing.T) {
	const edge = spatial.MaxCoordinate
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		w := newWorld(t, c)
		add(w, spatial.Collider{Shape: spatial.Segment(salvo.V(edge, 32000), salvo.V(edge-1, 32002))})
		// The wall's normal points out of the world, and so would the lift off it.
		must(w.Fire(salvo.Shot{Kind: "rifle", From: salvo.V(edge, 32000.5), Dir: salvo.V(-0.0005, -1)}))
		if hits := hitsOf(step(w)); len(hits) != 1 || !hits[0].Position.InWorld() {
			t.Errorf("hits %+v", hits)
		}
	})
}
