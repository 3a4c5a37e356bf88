package tests

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A round that slows down goes on in a new leg. These tests check that this changes nothing that it meets.

// corners returns ways to fill some of the four squares around a point, and to leave a notch there.
func corners(at salvo.Vec) map[string][]spatial.Shape {
	v := func(x, y float32) salvo.Vec { return at.Add(salvo.V(x, y)) }
	all := map[string][]spatial.Shape{
		"an L":          {spatial.Polygon(v(-1, -1), v(1, -1), v(1, 0), v(0, 0), v(0, 1), v(-1, 1))},
		"a sharp notch": {spatial.Polygon(v(-1, -1), v(1, -1), v(1, 0.5), v(0, 0), v(0.5, 1), v(-1, 1))},
		"a wedge":       {spatial.Segment(at, v(-1, 0.5)), spatial.Segment(at, v(0.5, -1))},
		"a funnel":      {spatial.Segment(at, v(1, 0.5)), spatial.Segment(at, v(0.5, 1))},
	}
	for filled := range 16 {
		name := fmt.Sprintf("tiles %04b", filled)
		for bit, far := range []salvo.Vec{v(-1, -1), v(1, -1), v(-1, 1), v(1, 1)} {
			if filled>>bit&1 != 0 {
				all[name] = append(all[name], spatial.Box(at, far))
			}
		}
	}
	return all
}

// eachCorner fires a round that piercing slows by a tenth at the very point of each corner, from several sides.
func eachCorner(t *testing.T, sensors bool, judge func(events []timed) (fault string)) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		c.Arsenal.Materials = []salvo.Material{{Name: "hay", Cost: 1, Drag: 1}}
		w := probeWorld(t, c, 100, func(k *salvo.Kind) { k.SpeedLoss, k.Lifetime = 0.1, 0.1 })
		for _, at := range []salvo.Vec{{}, {X: 5, Y: 5}, {X: -700, Y: 300}} {
			for name, shapes := range corners(at) {
				for _, h := range slices.Collect(w.Space().All()) {
					check(w.Space().Remove(h))
				}
				for _, shape := range shapes {
					add(w, spatial.Collider{Shape: shape, Material: "hay", Sensor: sensors})
				}
				for _, way := range []salvo.Vec{{X: 2, Y: 2}, {X: 2, Y: 3}, {X: -3, Y: -2}} {
					must(w.Fire(salvo.Shot{Kind: "probe", From: at.Sub(way), Dir: way}))
					if fault := judge(finish(w)); fault != "" {
						t.Errorf("%s at %v, along %v: %s", name, at, way, fault)
					}
				}
			}
		}
	})
}

func TestARoundThatSlowsDownAtACornerMeetsNothingTwice(t *testing.T) {
	metTwice := func(events []timed) string {
		met := map[spatial.Handle]bool{}
		for _, e := range events {
			if e.Type != salvo.Hit && e.Type != salvo.Enter {
				continue
			}
			if met[e.Collider] {
				return fmt.Sprint("a second ", e.Type)
			}
			met[e.Collider] = true
		}
		return ""
	}
	t.Run("walls", func(t *testing.T) { eachCorner(t, false, metTwice) })
	t.Run("sensors", func(t *testing.T) { eachCorner(t, true, metTwice) })
}

func TestARoundThatPiercesACornerSlowsDownThere(t *testing.T) {
	eachCorner(t, false, func(events []timed) string {
		first, last := events[0], events[len(events)-1]
		if over := float64(last.Position.Sub(first.Position).Len()) - 90*(last.seconds-first.seconds); over > 1e-3 {
			return fmt.Sprintf("it flies %.4f too far", over)
		}
		return ""
	})
}

func TestSlowingDownAtALinkChangesNothingThatIsMetThere(t *testing.T) {
	tiles := map[string]struct {
		floors layers.Mask
		want   []string
	}{
		"on both floors":   {layers.On(0, 1), []string{"pierced", "exit", "floor", "end"}},
		"on the new floor": {layers.On(1), []string{"floor", "pierced", "exit", "end"}},
	}
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		for name, tile := range tiles {
			for steps := range 4 { // of float32, by which the tile goes past the link
				w := probeWorld(t, c, 100, func(k *salvo.Kind) { k.SpeedLoss = 0.1 })
				add(w, spatial.Collider{Shape: slab(2, 3+float32(steps)*0x1p-22), Mask: tile.floors | layers.Solid, Material: "wood"})
				add(w, spatial.Collider{Shape: wall(3), Link: true, ToFloor: 1})
				pane := add(w, spatial.Collider{Shape: wall(3), Material: "glass"}) // which slows it down there
				must(w.Fire(east("probe")))
				events := slices.DeleteFunc(finish(w), func(e timed) bool { return e.Collider == pane })
				if got := outcomesOf(events); !slices.Equal(got, tile.want) {
					t.Errorf("a tile %s that ends %d steps past the link: %v, want %v", name, steps, got, tile.want)
				}
			}
		}
	})
}

func TestARoundThatSlowsDownOnAnEdgeGetsAwayFromIt(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		for _, radius := range []float32{0, tiniest, 1e-17} {
			w := probeWorld(t, c, 100, func(k *salvo.Kind) { k.SpeedLoss, k.Radius = 0.1, radius })
			add(w, spatial.Collider{Shape: slab(1, 2)})
			must(w.Fire(salvo.Shot{Kind: "probe", From: salvo.V(2, 0), Dir: salvo.V(1, 1)}))
			if got := outcomesOf(finish(w)); !slices.Equal(got, []string{"pierced", "exit", "end"}) {
				t.Errorf("with the radius %g: %v, want one hit", radius, got)
			}
		}
	})
}

func TestPastTheLimitOfNewLegsARoundSlowsDownAtTheTicksEnd(t *testing.T) {
	const limit, panes = 1024, 1100
	c := salvo.Config{Arsenal: salvo.Arsenal{Materials: []salvo.Material{{Name: "film", Cost: 1}}}}
	w := probeWorld(t, c, 1000, func(k *salvo.Kind) { k.SpeedLoss, k.Penetration = 0.001, 2*panes })
	for i := range panes {
		add(w, spatial.Collider{Shape: wall(1 + float32(i)/1000), Material: "film"})
	}
	must(w.Fire(east("probe")))
	hits := w.Step()
	if before, at, last := hits[limit-1].Velocity.X, hits[limit].Velocity.X, hits[panes-1].Velocity.X; at >= before || last != at {
		t.Errorf("the speeds are %g, %g at the limit, and then %g: want it to stop slowing there", before, at, last)
	}
	if speed := w.Projectiles().Velocity[0].X; !near(speed, 1000*math.Pow(0.999, panes), 0.1) {
		t.Errorf("it ends the tick at %g, without all that it owes", speed)
	}
}

func TestDragDoesNotChangeHowARoundAtRestIsPushed(t *testing.T) {
	pushed := func(drag float32) []salvo.Vec {
		w := probeWorld(t, salvo.Config{}, 1, func(k *salvo.Kind) { k.Drag = drag })
		door := add(w, spatial.Collider{Shape: spatial.Segment(salvo.V(-1, -1), salvo.V(1, 1))})
		for i := range 100 {
			must(w.Fire(salvo.Shot{Kind: "probe", From: salvo.V(0.2+float32(i)/100, 0.1), Dir: salvo.V(1, 0)}))
		}
		clear(w.Projectiles().Velocity)
		check(w.Space().Move(door, salvo.V(1.3, 0.1)))
		w.Step()
		return w.Projectiles().Position
	}
	if got, want := pushed(30), pushed(0); !slices.Equal(got, want) {
		t.Errorf("they are pushed to %v, and without drag to %v", got, want)
	}
}

func TestDragsAddUpWithoutOverflow(t *testing.T) {
	c := salvo.Config{Arsenal: salvo.Arsenal{Materials: []salvo.Material{{Name: "tar", Drag: hugest}}}}
	w := probeWorld(t, c, 100, func(k *salvo.Kind) { k.Drag, k.Acceleration = hugest, salvo.V(0, 1) })
	add(w, spatial.Collider{Shape: slab(-1, 1), Material: "tar", Sensor: true})
	add(w, spatial.Collider{Shape: wall(1.05), Velocity: salvo.V(-10, 0)})
	must(w.Fire(east("probe")))
	if hit := finish(w)[1]; hit.Type != salvo.Hit || !near(hit.seconds, 0.105, 1/w.Rate()) {
		t.Errorf("%+v, want the body to reach it after 0.105 s", hit)
	}
}

func TestARoundWithDragMeetsAMoverAtTheRightPlaceWhateverComesFirst(t *testing.T) {
	firsts := map[string]spatial.Collider{
		"nothing":          {Shape: wall(-5)},
		"a low wall":       {Shape: wall(0.01), Top: 0.5},
		"a pane":           {Shape: wall(0.01), Material: "paper"},
		"a puff of smoke":  {Shape: slab(0.01, 0.02), Sensor: true},
		"smoke all around": {Shape: slab(-9, 9), Sensor: true},
		"stairs":           {Shape: wall(0.01), Link: true, ToFloor: 1},
	}
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		c.Arsenal.Materials = []salvo.Material{{Name: "paper", Cost: 0.1}}
		for name, first := range firsts {
			w := probeWorld(t, c, 100, func(k *salvo.Kind) { k.Drag, k.Penetration = 30, 1 })
			add(w, first)
			runner := spatial.Collider{Shape: spatial.Circle(salvo.V(0.7, -0.2), 0.3), Velocity: salvo.V(0, 20)}
			runner.Mask = layers.On(0, 1) | layers.Solid
			add(w, runner)
			shot := east("probe")
			if first.Top > 0 {
				shot.Height, shot.Climb = 1, 1
			}
			must(w.Fire(shot))
			events := finish(w)
			hit := events[len(events)-1]
			centre := salvo.V(0.7, float32(20*hit.seconds-0.2))
			if gap := hit.Position.Sub(centre).Len() - 0.3; !near(gap, 0, 1e-3) || !near(hit.Position.Y, 0, 1e-3) {
				t.Errorf("after %s: the hit is %.4f off the runner and %.4f off the path", name, gap, hit.Position.Y)
			}
		}
	})
}
