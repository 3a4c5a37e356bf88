package main

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/detmath"
	"github.com/salvo-sim/salvo/internal/tools/scene"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/spatial"
)

// BenchmarkScale times the same jobs on awkward levels, and on ten times as much of each.
func BenchmarkScale(b *testing.B) {
	for _, family := range []struct {
		name  string
		build func(b *testing.B, times int) *level.Level
	}{
		{"building", func(_ *testing.B, times int) *level.Level { return sideBySide(scene.Building(1), times) }},
		{"tower", func(b *testing.B, times int) *level.Level { return sideBySide(tower(b), times) }},
		{"far apart", farApart}, {"world-sized", worldSized}, {"one cell", oneCell},
	} {
		for _, job := range []struct {
			name string
			run  func(*testing.B, *level.Level)
		}{{"load", scaleLoad}, {"ray", scaleRay}, {"edit", scaleEdit}, {"step", scaleStep}, {"blast", scaleBlast}, {"restore", scaleRestore}} {
			for _, times := range []int{1, 10} {
				b.Run(fmt.Sprintf("%s/%s/%dx", family.name, job.name, times), func(b *testing.B) { job.run(b, family.build(b, times)) })
			}
		}
	}
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func scaleLoad(b *testing.B, l *level.Level) {
	var space *spatial.Space
	before := liveHeap()
	for b.Loop() {
		space = newSpace(b, l)
	}
	reportEach(b, uint64(b.N*space.Len()), "collider")
	b.ReportMetric((liveHeap()-before)/float64(space.Len()), "held-B/collider")
	runtime.KeepAlive(space)
	runtime.KeepAlive(l)
}

// sortie returns the nth of an endless list of places and directions to fire in.
func sortie(l *level.Level, n uint64) (level.Spawn, spatial.Vec) {
	return l.Spawns[detmath.Mix(2*n)%uint64(len(l.Spawns))], scene.Direction(detmath.Mix(2*n + 1)).Unit()
}

const sorties = 4096

func scaleRay(b *testing.B, l *level.Level) {
	const riflesTick = 13
	space, rays := newSpace(b, l), spatial.Rays{Filter: layers.Filter{All: layers.Projectile}}
	for n := range uint64(sorties) {
		from, dir := sortie(l, n)
		rays.From, rays.To = append(rays.From, from.Position), append(rays.To, from.Position.Add(dir.Scale(riflesTick)))
		rays.Floor = append(rays.Floor, from.Floor)
	}
	caster, err := spatial.NewCaster(spatial.Auto)
	check(b, err)
	var hits []spatial.RayHit
	for b.Loop() {
		hits, err = caster.AppendFirstHits(hits[:0], space, &rays)
		check(b, err)
	}
	reportEach(b, uint64(b.N*sorties), "ray")
}

func scaleEdit(b *testing.B, l *level.Level) {
	w := &wrecker{space: new(spatial.Space)}
	var err error
	w.walls, err = w.space.AddAll(l.Colliders)
	check(b, err)
	for b.Loop() {
		w.editATick(b)
		w.space.EndTick()
	}
	reportEach(b, uint64(b.N*editsATick), "edit")
}

func worldOf(b *testing.B, l *level.Level) *salvo.World {
	w, err := salvo.New(salvo.Config{Workers: 1})
	check(b, err)
	_, err = w.Space().AddAll(l.Colliders)
	check(b, err)
	return w
}

// timeSteps times ticks that begin with that many shots in flight.
func timeSteps(b *testing.B, l *level.Level, shot salvo.Shot, live int) {
	w, fired := worldOf(b, l), uint64(0)
	for b.Loop() {
		for ; w.Len() < live; fired++ {
			from, dir := sortie(l, fired)
			shot.From, shot.Floor, shot.Dir = from.Position, from.Floor, dir
			_, err := w.Fire(shot)
			check(b, err)
		}
		w.Step()
	}
	reportEach(b, uint64(b.N*live), "step")
}

func scaleStep(b *testing.B, l *level.Level) {
	timeSteps(b, l, salvo.Shot{Kind: "rifle", Lifetime: 0.05}, sorties)
}

func scaleBlast(b *testing.B, l *level.Level) {
	timeSteps(b, l, salvo.Shot{Kind: "explosive", Lifetime: 0.01}, 2)
}

func scaleRestore(b *testing.B, l *level.Level) {
	w := worldOf(b, l)
	saved, err := w.AppendSnapshot(nil)
	check(b, err)
	for b.Loop() {
		check(b, w.Restore(saved))
	}
	reportEach(b, uint64(b.N*len(l.Colliders)), "collider")
}
