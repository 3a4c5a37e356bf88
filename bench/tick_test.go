package main

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/detmath"
	"github.com/salvo-sim/salvo/internal/tools/scene"
	"github.com/salvo-sim/salvo/level"
)

// rifles is the load that the others vary: 100,000 rifle rounds on one worker.
func rifles(l *level.Level) scene.Config {
	return scene.Config{World: salvo.Config{Workers: 1}, Level: l, Shooters: 256, Weapon: "rifle", Live: 100_000, Seed: 1}
}

// newScene returns a scene that has run for some ticks.
func newScene(b *testing.B, c scene.Config, ticks int) *scene.Scene {
	s, err := scene.New(c)
	check(b, err)
	b.Cleanup(s.Close)
	play(b, s, ticks)
	return s
}

func play(b *testing.B, s *scene.Scene, ticks int) {
	for range ticks {
		_, err := s.Tick()
		check(b, err)
	}
}

// timeTicks times whole ticks as the stress command does.
func timeTicks(b *testing.B, c scene.Config) {
	s := newScene(b, c, 10)
	before := s.Steps
	for b.Loop() {
		play(b, s, 1)
	}
	reportEach(b, s.Steps-before, "step")
}

func BenchmarkTickLoad(b *testing.B) {
	eachLevel(b, func(b *testing.B, l *level.Level) {
		c := rifles(l)
		for _, c.Live = range []int{100, 1000, 10_000, 100_000, 1_000_000} {
			for _, c.World.Workers = range []int{1, 2} {
				b.Run(fmt.Sprintf("live=%d/workers=%d", c.Live, c.World.Workers), func(b *testing.B) { timeTicks(b, c) })
			}
		}
	})
}

func BenchmarkTickWeapon(b *testing.B) {
	eachLevel(b, func(b *testing.B, l *level.Level) {
		c := rifles(l)
		c.Live = 20_000
		for _, c.Weapon = range []string{"rifle", "sniper", "thrown", ""} {
			b.Run(cmp.Or(c.Weapon, "mixed"), func(b *testing.B) { timeTicks(b, c) })
		}
	})
}

// Each of these differs from "plain" in the one way that it is named for.
func BenchmarkTickSlowPaths(b *testing.B) {
	building := scene.Building(1)
	for _, path := range []struct {
		name  string
		level *level.Level
		tune  func(*salvo.Kind)
	}{
		{"plain", building, func(*salvo.Kind) {}},
		{"tile map", rebuilt(1, tiles), func(*salvo.Kind) {}},
		{"piercing thick solids", rebuilt(1, slab), func(k *salvo.Kind) { k.Penetration = 12 }},
		{"swept circles", building, func(k *salvo.Kind) { k.Radius = 0.1 }},
		{"linear drag", building, func(k *salvo.Kind) { k.Drag = 0.5 }},
		{"drag curve", building, func(k *salvo.Kind) {
			k.BC, k.DragCurve = 0.3, []salvo.DragPoint{{Mach: 0, Cd: 0.15}, {Mach: 0.9, Cd: 0.2}, {Mach: 1.1, Cd: 0.4}, {Mach: 3, Cd: 0.25}}
		}},
	} {
		b.Run(path.name, func(b *testing.B) {
			kind := salvo.NewKind("rifle", 790)
			path.tune(&kind)
			c := rifles(path.level)
			c.Live, c.World.Arsenal.Kinds = 20_000, []salvo.Kind{kind}
			timeTicks(b, c)
		})
	}
}

// Every shooter's shot of every tick reaches the server some ticks late.
func BenchmarkTickCatchUp(b *testing.B) {
	eachLevel(b, func(b *testing.B, l *level.Level) {
		for _, late := range []int{0, 3, 18} {
			b.Run(fmt.Sprintf("late=%d", late), func(b *testing.B) {
				s, shots := newScene(b, rifles(l), 0), uint64(0)
				s.World.Space().KeepHistory(late)
				tick := func() {
					check(b, s.Walk())
					delay := -float32(s.World.Space().History())
					for i := range s.Shooters {
						sh := &s.Shooters[i]
						shots++
						_, err := s.World.Fire(salvo.Shot{Kind: "rifle", From: sh.From, Dir: scene.Direction(detmath.Mix(shots)), Floor: sh.Floor, Owner: sh.Owner, Delay: delay})
						check(b, err)
					}
					s.Step()
				}
				for range 2*late + 10 {
					tick()
				}
				before := shots
				for b.Loop() {
					tick()
				}
				reportEach(b, shots-before, "shot")
			})
		}
	})
}
