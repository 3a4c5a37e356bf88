package tests

import (
	"math"
	"slices"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// Each test here stands for a kind of fault that players have reported in other games.

func builtinKind(name string) salvo.Kind {
	kinds := salvo.Builtin().Kinds
	return kinds[slices.IndexFunc(kinds, func(k salvo.Kind) bool { return k.Name == name })]
}

func lastOf(events []timed) timed { return events[len(events)-1] }

func ofType(events []timed, want components.EventType) []timed {
	return slices.DeleteFunc(slices.Clone(events), func(e timed) bool { return e.Type != want })
}

// blastDamage returns what blasts did to a collider.
func blastDamage(events []timed, victim spatial.Handle) (damage float32) {
	for _, e := range ofType(events, salvo.Blast) {
		if e.Collider == victim {
			damage += e.Damage
		}
	}
	return damage
}

func TestWallFlushWithALinkStopsTheRound(t *testing.T) {
	eachStage(t, func(t *testing.T, s stage) {
		for _, link := range []spatial.Shape{s.box(4, -1, 6, 1), s.line(4, 1, 6, 1), s.box(3, -1, 7, 1)} {
			scene := s.put(
				spatial.Collider{Shape: link, Link: true, ToFloor: 1},
				spatial.Collider{Shape: s.line(4, 1, 6, 1), Material: "concrete"})
			for _, dx := range []float32{0, 1, -7, 30} {
				events := s.play(s.shot("rifle", 5-dx, 4, dx, -3))
				if e := events[0]; e.End != salvo.EndStopped || e.Collider != scene[1] || e.Floor != 0 || !s.isAt(e.Position, 5, 1) {
					t.Errorf("from %g to the side: %+v", dx, events)
				}
			}
			s.clear(scene)
		}
	})
}

func TestWallFlushWithALinkTurnsTheRoundBack(t *testing.T) {
	eachStage(t, func(t *testing.T, s stage) {
		for _, floors := range []layers.Mask{layers.On(0, 1), layers.On(0)} {
			scene := s.put(
				spatial.Collider{Shape: s.box(4, -1, 6, 1), Link: true, ToFloor: 1},
				spatial.Collider{Shape: s.line(4, 1, 6, 1), Material: "concrete", Mask: floors | layers.Solid})
			events := s.play(s.shot("thrown", 5, 4, 0, -1))
			bounced := events[0].Outcome == salvo.OutcomeBounced && s.isAt(events[0].Position, 5, 1.1)
			if end := lastOf(events); !bounced || len(ofType(events, salvo.FloorChange)) > 0 || end.Floor != 0 || s.back(end.Position).Y < 4 {
				t.Errorf("%+v", events)
			}
			s.clear(scene)
		}
	})
}

// Rounding may put the door a little before the link.
func TestWallFlushWithALinkOnlyOnTheNewFloor(t *testing.T) {
	eachStage(t, func(t *testing.T, s stage) {
		early := 5 - spatial.Tolerance(s.at(4, 0), s.at(5, 0))/s.unit
		for _, door := range []spatial.Shape{s.line(5, -1.3, 5, 1.7), s.line(early, -2, early, 2), s.box(early, -2, 6, 2)} {
			scene := s.put(
				spatial.Collider{Shape: s.line(5, -1, 5, 1), Link: true, ToFloor: 1},
				spatial.Collider{Shape: door, Mask: on(1), Material: "concrete"})
			for _, kind := range []string{"rifle", "ricochet"} {
				for y := float32(-0.9); y < 1; y += 0.2 {
					events := s.play(s.shot(kind, 4, y-1, 1, 1))
					if hits := ofType(events, salvo.Hit); len(hits) != 1 || s.back(lastOf(events).Position).X > 5.001 {
						t.Fatalf("%s: %v", kind, story(events))
					}
				}
			}
			s.clear(scene)
		}
	})
}

func TestGrenadeThatArrivesOverlappingAWallMeetsItOnlyIfClosingIn(t *testing.T) {
	eachStage(t, func(t *testing.T, s stage) {
		s.put(
			spatial.Collider{Shape: s.line(5.1, -1, 5.1, 1), Link: true, ToFloor: 1},
			spatial.Collider{Shape: s.line(0, 0.05, 20, 0.05), Mask: on(1), Material: "concrete"})
		for dy, bounces := range map[float32]int{-0.2: 0, 0.2: 1} {
			events := s.play(s.shot("thrown", 4, -dy, 1, dy))
			if end := s.back(lastOf(events).Position); len(ofType(events, salvo.Hit)) != bounces || end.X < 8 || end.Y > 0 {
				t.Errorf("along (1, %g): %v", dy, story(events))
			}
		}
	})
}

func TestGlassFlushWithAWallIsHitBeforeTheBounce(t *testing.T) {
	eachStage(t, func(t *testing.T, s stage) {
		for _, glass := range []spatial.Shape{s.line(4, 1, 6, 1), s.box(4, 1, 6, 1.02)} {
			for _, wall := range []spatial.Shape{s.line(0, 1, 10, 1), s.box(0, 1, 10, 2)} {
				scene := s.put(spatial.Collider{Shape: wall, Material: "concrete"}, spatial.Collider{Shape: glass, Material: "glass"})
				events := s.play(s.shot("ricochet", 3, 0, 2, 1))
				hits := ofType(events, salvo.Hit)
				if len(hits) != 2 || hits[0].Collider != scene[1] || hits[0].Outcome != salvo.OutcomePierced ||
					hits[1].Outcome != salvo.OutcomeBounced || !s.isAt(hits[1].Position, 5, 1) || lastOf(events).End != salvo.EndRange {
					t.Errorf("%+v", events)
				}
				s.clear(scene)
			}
		}
	})
}

// These are the stairs of docs/layers.md.
func TestGrenadeRollsBackDownTheStairs(t *testing.T) {
	eachStage(t, func(t *testing.T, s stage) {
		s.put(
			spatial.Collider{Shape: s.line(5, -1, 5, 1), Mask: on(0), Link: true, ToFloor: 1},
			spatial.Collider{Shape: s.line(5, -1, 5, 1), Mask: on(1), Link: true, ToFloor: 0},
			spatial.Collider{Shape: s.line(6, -1, 6, 1), Mask: on(1), Material: "wood"})
		for _, dy := range []float32{0, 0.1, -0.2} {
			events := s.play(s.shot("thrown", 3, 0, 1, dy))
			changes, end := ofType(events, salvo.FloorChange), lastOf(events)
			if len(changes) != 2 || changes[0].Floor != 1 || end.Floor != 0 || s.back(end.Position).X > 4 {
				t.Errorf("%+v", events)
			}
		}
	})
}

func TestShotsFromAHitStartOnItsSide(t *testing.T) {
	eachStage(t, func(t *testing.T, s stage) {
		for _, lean := range []float32{3, 0} {
			scene := s.put(spatial.Collider{Shape: s.line(10-lean, -20, 10+lean, 20)})
			towards := salvo.V(20, -lean).Unit() // the wall
			for volley := range 20 {
				from := s.play(s.shot("rifle", 0, 0, 10, float32(volley)*0.73-7))[0].Position
				for i := range 12 {
					dir := salvo.V(1, 0).Rotate(30*float32(i) + 15)
					shot := salvo.Shot{Kind: "rifle", From: from, Dir: s.way(dir.X, dir.Y), Range: 5 * s.unit}
					want := salvo.EndRange
					if dir.Dot(towards) > 0 {
						want = salvo.EndStopped
					}
					if end := lastOf(s.play(shot)); end.End != want {
						t.Fatalf("from %v along %v: %+v", from, dir, end)
					}
				}
			}
			s.clear(scene)
		}
	})
}

// drop leaves a grenade at rest.
func (s stage) drop(x, y float32) {
	shot := s.shot("thrown", x, y, 1, 0)
	shot.Speed = 0.01 * s.unit
	must(s.Fire(shot))
}

// playWhile steps until every projectile has ended. Before each step it gives move the time at its end.
func (s stage) playWhile(move func(seconds float32)) (events []timed) {
	for tick := 1.0; s.Len() > 0; tick++ {
		move(float32(tick / s.Rate()))
		events = append(events, step(s.World)...)
	}
	return events
}

func TestSlidingDoorPushesAGrenadeAtRest(t *testing.T) {
	eachStage(t, func(t *testing.T, s stage) {
		door := s.put(spatial.Collider{Shape: s.box(-3, -0.2, -1, 0.2)})[0]
		s.drop(0, 0.05)
		events := s.playWhile(func(seconds float32) { check(s.Space().Move(door, s.way(min(4*seconds, 2), 0))) })
		if end := lastOf(events); end.End != salvo.EndExpired || s.back(end.Position).Sub(salvo.V(1.1, 0.05)).Len() > 0.005 {
			t.Errorf("it ends at %v: %+v", s.back(end.Position), end)
		}
	})
}

func TestCarriageTakesItsGrenadesAlong(t *testing.T) {
	eachStage(t, func(t *testing.T, s stage) {
		const speed, fuse = 5, 3
		walls := s.put(
			spatial.Collider{Shape: s.line(-3, -1, 3, -1)}, spatial.Collider{Shape: s.line(3, -1, 3, 1)},
			spatial.Collider{Shape: s.line(3, 1, -3, 1)}, spatial.Collider{Shape: s.line(-3, 1, -3, -1)})
		s.drop(0, 0)
		must(s.Fire(salvo.Shot{Kind: "thrown", From: s.at(0, 0), Dir: s.way(1, 0), Pellets: 30, Spread: 360}))
		events := s.playWhile(func(seconds float32) {
			for _, wall := range walls {
				check(s.Space().Move(wall, s.way(speed*seconds, 0)))
			}
		})
		ends := ofType(events, salvo.End)
		for _, e := range ends {
			if at := s.back(e.Position).Sub(salvo.V(speed*fuse, 0)); !near(at.X, 0, 2.901) || !near(at.Y, 0, 0.901) || !near(e.seconds, fuse, 1e-4) {
				t.Errorf("one ends at %v in the carriage: %+v", at, e)
			}
		}
		if len(ends) != 31 {
			t.Errorf("%d grenades end", len(ends))
		}
	})
}

func TestSwingingDoorMeetsEveryRound(t *testing.T) {
	const rounds = 100
	eachStage(t, func(t *testing.T, s stage) {
		for _, spins := range []bool{false, true} {
			door := s.put(spatial.Collider{Shape: spatial.Segment(salvo.Vec{}, s.way(2, 0)), Position: s.at(0, 0)})
			began := float64(s.Tick()) / s.Rate()
			for i := range rounds { // they meet it as it swings towards them, and after it has stopped
				shot := s.shot("rifle", -6*float32(i)/rounds, 0.1+0.1*float32(i%10), 1, 0)
				shot.Speed = 18 * s.unit
				must(s.Fire(shot))
			}
			events := s.playWhile(func(seconds float32) {
				switch {
				case !spins:
					check(s.Space().Turn(door[0], s.angle(min(360*seconds, 90))))
				case seconds < 0.251:
					check(s.Space().SetSpin(door[0], s.angle(360)))
				default:
					check(s.Space().SetSpin(door[0], 0))
				}
			})
			for _, e := range events {
				onDoor := s.back(e.Position).Rotate(-min(360*float32(e.seconds-began), 90))
				if e.Collider != door[0] || !near(onDoor.Y, 0, 1e-3) {
					t.Fatalf("a round ends %g from the door: %+v", onDoor.Y, e)
				}
			}
			s.clear(door)
		}
	})
}

func TestPostDoesNotHideABodyFromABlast(t *testing.T) {
	eachStage(t, func(t *testing.T, s stage) {
		vehicle := spatial.Collider{Shape: s.box(1.7, -2, 2.3, 2), Body: true, Material: "metal"}
		for _, body := range []spatial.Collider{s.player(2, 0), vehicle} {
			for _, c := range []struct {
				cover spatial.Shape
				want  float64
			}{{spatial.Circle(s.at(1.5, 0), 0.05*s.unit), 120 * (1 - 1.7/6)}, {s.line(1.5, -3, 1.5, 3), 0}} {
				scene := s.put(spatial.Collider{Shape: c.cover}, body)
				s.drop(0, 0)
				if got := blastDamage(finish(s.World), scene[1]); !near(got, c.want, 0.05) {
					t.Errorf("behind a %v it takes %g, want %g", c.cover.Form(), got, c.want)
				}
				s.clear(scene)
			}
		}
	})
}

func TestRocketThatStopsInGlassExplodesWhereItWentIn(t *testing.T) {
	eachStage(t, func(t *testing.T, s stage) {
		scene := s.put(spatial.Collider{Shape: s.box(10, -5, 10.5, 5), Material: "glass"}, s.player(9, 1), s.player(11, 1))
		events := s.play(s.shot("explosive", 0, 0, 1, 0))
		want := 90 * (1 - (math.Sqrt2-0.3)/4)
		if !s.isAt(ofType(events, salvo.Blast)[0].Position, 10, 0) || !s.isAt(lastOf(events).Position, 10.15, 0) ||
			!near(blastDamage(events, scene[1]), want, 0.05) || blastDamage(events, scene[2]) != 0 {
			t.Errorf("%+v", events)
		}
	})
}

func TestThrowAlongAWallBouncesAwayFromItsOwner(t *testing.T) {
	eachStage(t, func(t *testing.T, s stage) {
		scene := s.put(spatial.Collider{Shape: s.line(-20, 0, 20, 0), Material: "concrete"}, s.player(0, 0.3))
		for _, degrees := range []float32{20, 35, 50, 80} {
			dir := salvo.V(1, 0).Rotate(-degrees)
			shot := s.shot("thrown", 0, 0.3, dir.X, dir.Y)
			shot.Muzzle, shot.Owner = shot.Dir.Scale(0.6), scene[1]
			events := s.play(shot)
			hits := ofType(events, salvo.Hit)
			if len(hits) != 1 || hits[0].Collider != scene[0] || hits[0].Outcome != salvo.OutcomeBounced || s.back(lastOf(events).Position).Len() < 5 {
				t.Errorf("at %g degrees: %+v", degrees, events)
			}
		}
	})
}

func TestGrenadeThatSettlesIsNoDud(t *testing.T) {
	const grenades = 12
	falling := builtinKind("thrown")
	falling.Acceleration, falling.Bounces = salvo.V(0, -9.8), 100
	eachStage(t, func(t *testing.T, s stage) {
		s.put(spatial.Collider{Shape: s.line(-50, 0, 50, 0)})
		shot := s.shot("thrown", 0, 0.5, 0, -1)
		shot.Speed, shot.Pellets, shot.Spread = 2*s.unit, grenades, 170
		events := s.play(shot)
		for _, e := range ofType(events, salvo.End) {
			if e.End != salvo.EndExpired || !near(e.seconds, 3, 1e-4) || !near(s.back(e.Position).Y, 0.1, 0.005) {
				t.Errorf("%+v", e)
			}
		}
		blasts := slices.DeleteFunc(ofType(events, salvo.Blast), func(e timed) bool { return e.Collider != 0 })
		if len(blasts) != grenades {
			t.Errorf("%d of %d explode", len(blasts), grenades)
		}
	}, falling)
}

func TestPiercingIsNotCapped(t *testing.T) {
	eachStage(t, func(t *testing.T, s stage) {
		var row []spatial.Collider
		for i := range 100 {
			row = append(row, s.player(float32(i+1), 0))
		}
		want := s.put(row...)
		shot := s.shot("rifle", 0, 0, 1, 0)
		shot.Speed, shot.Penetration, shot.Range = 3000*s.unit, 1000, 120*s.unit
		var got []spatial.Handle
		for _, e := range ofType(s.play(shot), salvo.Hit) {
			got = append(got, e.Collider)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%d hits: %v", len(got), got)
		}
	})
}

func TestSlideWalksACorridorOfItsOwnWidth(t *testing.T) {
	eachStage(t, func(t *testing.T, s stage) {
		lines := []spatial.Collider{{Shape: s.line(-1, 0, 11, 0)}, {Shape: s.line(-1, 1, 11, 1)}}
		var tiles []spatial.Collider
		for x := float32(-1); x < 11; x++ {
			tiles = append(tiles, spatial.Collider{Shape: s.box(x, -1, x+1, 0)}, spatial.Collider{Shape: s.box(x, 1, x+1, 2)})
		}
		for name, walls := range map[string][]spatial.Collider{"lines": lines, "tiles": tiles} {
			scene := s.put(walls...)
			for _, press := range []float32{0, 0.2, -1, 3} {
				at, stride := s.at(0, 0.5), s.way(5, 5*press).Scale(float32(1/s.Rate()))
				for range int(2 * s.Rate()) {
					at = must(s.Space().Slide(spatial.Ray{From: at, To: at.Add(stride), Radius: 0.5 * s.unit}))
				}
				if end := s.back(at); !near(end.X, 10, 0.05) || !near(end.Y, 0.5, 1e-3) {
					t.Errorf("between %s, pressing by %g, it ends at %v", name, press, end)
				}
			}
			s.clear(scene)
		}
	})
}

func TestNearerRifleIsFirstInOrderOfTime(t *testing.T) {
	eachStage(t, func(t *testing.T, s stage) {
		const distant, nearby = 1, 2
		s.put(s.player(0, 0))
		first := s.shot("rifle", -min(12, float32(780/s.Rate())), 0, 1, 0) // so that both hit in one tick
		second := s.shot("rifle", 2, 0, -1, 0)
		first.User, second.User = distant, nearby
		must(s.Fire(first))
		must(s.Fire(second))
		events := s.Step()
		if len(events) != 2 || events[0].User != distant {
			t.Fatalf("in order of ID: %+v", events)
		}
		salvo.SortByTime(events)
		if events[0].User != nearby || events[1].User != distant {
			t.Errorf("in order of time: %+v", events)
		}
	})
}

func TestLateShotIsNotSteeredUntilThePresent(t *testing.T) {
	const late, speed = 10, 30
	eachStage(t, func(t *testing.T, s stage) {
		var seen []salvo.Vec
		check(s.Register(salvo.NewKind("homing", speed*s.unit), salvo.Factory{Steer: func(b salvo.Batch) {
			for _, row := range b.Rows {
				seen = append(seen, b.Position[row])
				b.Velocity[row] = s.way(0, speed)
			}
		}}))
		s.Space().KeepHistory(late)
		for range late {
			s.Step()
		}
		shot := s.shot("homing", 0, 0, 1, 0)
		shot.Delay = -late
		must(s.Fire(shot))
		s.Step()
		tick := float32(speed / s.Rate())
		if at := s.Projectiles().Position[0]; len(seen) != 1 || !s.isAt(seen[0], late*tick, 0) || !s.isAt(at, late*tick, tick) {
			t.Errorf("it is steered at %v, and gets to %v", seen, s.back(at))
		}
	})
}
