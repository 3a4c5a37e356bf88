package main

import (
	"os"
	"testing"

	"github.com/salvo-sim/salvo/internal/testkit/shared"
	"github.com/salvo-sim/salvo/internal/tools/scene"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/spatial"
)

func check(b *testing.B, err error) {
	if err != nil {
		b.Helper()
		b.Fatal(err)
	}
}

// eachLevel runs a benchmark on the building, and on the tower.
func eachLevel(b *testing.B, run func(*testing.B, *level.Level)) {
	b.Run("building", func(b *testing.B) { run(b, scene.Building(1)) })
	b.Run("tower", func(b *testing.B) { run(b, tower(b)) })
}

func tower(b *testing.B) *level.Level {
	l, err := level.Load(shared.Path(b, "scenes/tower/level.csv"), level.Options{})
	check(b, err)
	f, err := os.Open(shared.Path(b, "scenes/tower/spawns.csv"))
	check(b, err)
	defer f.Close()
	l.Spawns, err = level.ReadSpawns(f.Name(), f, level.Options{})
	check(b, err)
	return l
}

// slab makes a wall 20 cm thick.
func slab(a, b spatial.Vec) []spatial.Shape {
	lo, hi := spatial.Segment(a, b).Bounds()
	return []spatial.Shape{spatial.Box(lo.Sub(spatial.V(0.1, 0.1)), hi.Add(spatial.V(0.1, 0.1)))}
}

func newSpace(b *testing.B, l *level.Level) *spatial.Space {
	space := new(spatial.Space)
	_, err := space.AddAll(l.Colliders)
	check(b, err)
	return space
}

// reportEach reports the time for each of n things done in all.
func reportEach(b *testing.B, n uint64, thing string) {
	b.ReportAllocs()
	b.ReportMetric(float64(b.Elapsed())/float64(n), "ns/"+thing)
}
