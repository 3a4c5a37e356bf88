package main

import (
	"testing"
	"time"

	"github.com/salvo-sim/salvo/internal/detmath"
	"github.com/salvo-sim/salvo/internal/tools/scene"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/spatial"
)

func BenchmarkLoadLevel(b *testing.B) {
	eachLevel(b, func(b *testing.B, l *level.Level) {
		for b.Loop() {
			newSpace(b, l)
		}
		reportEach(b, uint64(b.N*len(l.Colliders)), "collider")
	})
}

// A wrecker destroys walls all over a level and builds them again, so that
// the level stays the same.
type wrecker struct {
	space *spatial.Space
	walls []spatial.Handle
	picks uint64
}

const editsATick = 100

func newWrecker(b *testing.B, space *spatial.Space) *wrecker {
	w := &wrecker{space: space}
	for h := range space.All() {
		c, err := space.Collider(h)
		if check(b, err); !c.Body {
			w.walls = append(w.walls, h)
		}
	}
	return w
}

func (w *wrecker) editATick(b *testing.B) {
	for range editsATick / 2 {
		w.picks++
		wall := &w.walls[detmath.Mix(w.picks)%uint64(len(w.walls))]
		c, err := w.space.Collider(*wall)
		check(b, err)
		check(b, w.space.Remove(*wall))
		*wall, err = w.space.Add(c)
		check(b, err)
	}
}

// compare runs two things in turn, so that the machine's drift cancels, and
// reports how many times as long the second takes.
func compare(b *testing.B, unit string, first, second func()) {
	var took [2]time.Duration
	for b.Loop() {
		for i, run := range []func(){first, second} {
			start := time.Now()
			run()
			took[i] += time.Since(start)
		}
	}
	b.ReportMetric(float64(took[1])/float64(took[0]), unit)
}

func BenchmarkEdit(b *testing.B) {
	edits := func(l *level.Level) func() {
		space := newSpace(b, l)
		w := newWrecker(b, space)
		return func() {
			w.editATick(b)
			space.EndTick()
		}
	}
	small := edits(scene.Plan{Floors: 6, Width: 120, Depth: 80}.Build(1))
	large := edits(scene.Plan{Floors: 6, Width: 380, Depth: 254}.Build(1))
	compare(b, "tenfold/small", small, large)
	reportEach(b, uint64(2*b.N*editsATick), "edit")
}

func BenchmarkTickWithEdits(b *testing.B) {
	eachLevel(b, func(b *testing.B, l *level.Level) {
		still, edited := newScene(b, rifles(l), 10), newScene(b, rifles(l), 10)
		w, before := newWrecker(b, edited.World.Space()), still.Steps+edited.Steps
		compare(b, "edited/still", func() { play(b, still, 1) }, func() {
			w.editATick(b)
			play(b, edited, 1)
		})
		reportEach(b, still.Steps+edited.Steps-before, "step")
	})
}
