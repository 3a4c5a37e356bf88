package tests

import (
	"encoding/csv"
	"math"
	"os"
	"strconv"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/spatial"
)

// fly fires one round of a kind past some colliders, and returns its events.
func fly(t *testing.T, c salvo.Config, kind salvo.Kind, shot salvo.Shot, colliders ...spatial.Collider) []timed {
	c.Arsenal.Kinds = []salvo.Kind{kind}
	w := newWorld(t, c)
	must(w.Space().AddAll(colliders))
	shot.Kind, shot.Dir = kind.Name, salvo.V(1, 0)
	must(w.Fire(shot))
	return finish(w)
}

func TestFreeFlight(t *testing.T) {
	tests := []struct {
		name                 string
		kind                 func(*salvo.Kind)
		shot                 salvo.Shot
		x, y, speed, seconds float64
	}{
		{"drag", func(k *salvo.Kind) { k.Drag = 2 }, salvo.Shot{}, 43.233, 0, 13.534, 1},
		{"range under drag", func(k *salvo.Kind) { k.Drag, k.Range = 2, 25 }, salvo.Shot{}, 25, 0, 50, math.Ln2 / 2},
		{"acceleration", func(k *salvo.Kind) { k.Acceleration = salvo.V(0, -10) }, salvo.Shot{}, 100, -5, math.Hypot(100, 10), 1},
		{"acceleration under drag", func(k *salvo.Kind) { k.Drag, k.Acceleration = 2, salvo.V(0, 10) }, salvo.Shot{}, 43.233, 2.838, math.Hypot(13.534, 4.323), 1},
		{"inherited velocity", func(k *salvo.Kind) { k.Inherit = 0.5 }, salvo.Shot{Velocity: salvo.V(0, 8)}, 100, 4, math.Hypot(100, 4), 1},
		{"overrides", func(*salvo.Kind) {}, salvo.Shot{Speed: 10, Lifetime: 0.333}, 3.33, 0, 10, 0.333},
		{"range override", func(k *salvo.Kind) { k.Range = 5 }, salvo.Shot{Range: 7}, 7, 0, 100, 0.07},
		{"rest", func(k *salvo.Kind) { k.Drag, k.RestSpeed = 20, 0.01 }, salvo.Shot{}, 5, 0, 0, 1},
		{"a crawl far from the origin", func(*salvo.Kind) {}, salvo.Shot{From: salvo.V(30000, 0), Speed: 0.125}, 30000.125, 0, 0.125, 1},
	}
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		for _, tt := range tests {
			kind := salvo.NewKind("test", 100)
			kind.Lifetime = 1
			tt.kind(&kind)
			events := fly(t, c, kind, tt.shot)
			end := events[0]
			if len(events) != 1 || !near(end.Position.X, tt.x, 0.002) || !near(end.Position.Y, tt.y, 0.002) ||
				!near(end.Velocity.Len(), tt.speed, 0.002) || !near(end.seconds, tt.seconds, 1e-5) {
				t.Errorf("%s: ends at %v with speed %g after %g s", tt.name, end.Position, end.Velocity.Len(), end.seconds)
			}
		}
	})
}

func TestDelayedShotStartsWithinTheTick(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		hit := fly(t, c, salvo.NewKind("test", 100), salvo.Shot{Delay: 2.25}, spatial.Collider{Shape: wall(10)})[0]
		if want := 2.25/c.Rate + 0.1; !near(hit.seconds, want, 1e-6) {
			t.Errorf("hit after %g s, want %g", hit.seconds, want)
		}
	})
}

func TestDamageAndSpeedAreLost(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		kind := salvo.NewKind("test", 100)
		kind.Damage, kind.Penetration, kind.DamageLoss, kind.SpeedLoss = 80, 4, 0.5, 0.2
		kind.Falloff, kind.FalloffStart, kind.FalloffEnd = 0.5, 10, 30
		c.Arsenal.Materials = []salvo.Material{material("wood", 1, 0.5), material("steel", 9, 0)}
		events := fly(t, c, kind, salvo.Shot{},
			spatial.Collider{Shape: slab(4, 8), Material: "wood"}, spatial.Collider{Shape: wall(20), Material: "steel"})
		if len(events) != 3 {
			t.Fatalf("events %+v", events)
		}
		// One unit is spent on entering and two inside; a quarter has fallen off by x 20.
		entry, last := events[0], events[2]
		if entry.Damage != 80 || !near(last.Damage, 80*0.125*0.75, 1e-3) || !near(last.Velocity.X, 51.2, 1e-3) ||
			!near(last.seconds, 4./100+4./80+12/51.2, 1e-5) {
			t.Errorf("entry %+v\nlast %+v", entry, last)
		}
	})
}

func TestEndlessBouncingIsCapped(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		kind := salvo.NewKind("test", 900)
		kind.Bounces = 1000
		events := fly(t, c, kind, salvo.Shot{}, spatial.Collider{Shape: wall(-0.01)}, spatial.Collider{Shape: wall(0.01)})
		if end := events[len(events)-1]; len(hitsOf(events)) != 64 || end.End != salvo.EndCapped || !near(end.Position.X, 0, 0.01) {
			t.Errorf("%d hits, then %+v", len(hitsOf(events)), end)
		}
	})
}

func TestThrownRoundBouncesRestsAndExplodes(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		w := newWorld(t, c)
		add(w, spatial.Collider{Shape: wall(5)})
		must(w.Fire(east("thrown")))
		events := finish(w)
		end := events[len(events)-1]
		if events[0].Outcome != salvo.OutcomeBounced || events[1].Type != salvo.Blast ||
			end.End != salvo.EndExpired || !near(end.seconds, 3, 1e-5) || end.Velocity != (salvo.Vec{}) || !near(end.Position.X, 1.67, 0.03) {
			t.Errorf("events %+v", events)
		}
	})
}

func readNumbers(t *testing.T, name string) (rows [][]float64) {
	f, err := os.Open("../shared/ballistics/" + name)
	if err != nil {
		t.Skipf("the published tables are not beside the checkout: %v", err)
	}
	defer f.Close()
	for _, cells := range must(csv.NewReader(f).ReadAll())[1:] {
		var row []float64
		for _, cell := range cells {
			row = append(row, must(strconv.ParseFloat(cell, 64)))
		}
		rows = append(rows, row)
	}
	return rows
}

func TestDragCurvesMatchRangeTables(t *testing.T) {
	const yard, foot = 0.9144, 0.3048
	for _, tt := range []struct {
		curve, table string
		bc, fps      float32
	}{{"drag_g1.csv", "range_g1_0365_2600.csv", 0.365, 2600}, {"drag_g7.csv", "range_g7_0465_3200.csv", 0.465, 3200}} {
		kind := salvo.NewKind("test", tt.fps*foot)
		kind.BC, kind.Penetration = tt.bc, 100
		for _, p := range readNumbers(t, tt.curve) {
			kind.DragCurve = append(kind.DragCurve, salvo.DragPoint{Mach: float32(p[0]), Cd: float32(p[1])})
		}
		var screens []spatial.Collider
		table := readNumbers(t, tt.table)[1:]
		for _, row := range table {
			if row[0] <= 1000 {
				screens = append(screens, spatial.Collider{Shape: wall(float32(row[0] * yard))})
			}
		}
		eachSetup(t, func(t *testing.T, c salvo.Config) {
			hits := hitsOf(fly(t, c, kind, salvo.Shot{}, screens...))
			if len(hits) != len(screens) {
				t.Fatalf("%d hits on %d screens", len(hits), len(screens))
			}
			var speedError, timeError float64
			for i, hit := range hits {
				speedError = max(speedError, math.Abs(float64(hit.Velocity.X)/foot/table[i][1]-1))
				// The table rounds to a millisecond.
				timeError = max(timeError, (math.Abs(hit.seconds-table[i][2])-0.0005)/table[i][2])
			}
			t.Logf("%s: speed within %.2f%%, time within %.2f%%", tt.table, 100*speedError, 100*timeError)
			if speedError > 0.01 || timeError > 0.01 {
				t.Error("more than 1% off")
			}
		})
	}
}

func TestDragCurveDoesNotDependOnTheRate(t *testing.T) {
	kind := salvo.NewKind("test", 700)
	kind.BC, kind.Lifetime, kind.Drag = 0.1, 1.03, 0.1
	kind.DragCurve = []salvo.DragPoint{{Mach: 0.8, Cd: 0.2}, {Mach: 1.1, Cd: 0.6}, {Mach: 3, Cd: 0.4}}
	want := fly(t, salvo.Config{Rate: 1000}, kind, salvo.Shot{})[0]
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		got := fly(t, c, kind, salvo.Shot{})[0]
		if !near(got.Position.X/want.Position.X, 1, 1e-3) || !near(got.Velocity.X/want.Velocity.X, 1, 1e-3) || got.Velocity.X > 250 {
			t.Errorf("ends at %v, %v; at 1000 Hz %v, %v", got.Position, got.Velocity, want.Position, want.Velocity)
		}
	})
}
