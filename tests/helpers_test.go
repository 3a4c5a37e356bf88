package tests

import (
	"fmt"
	"math"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/spatial"
)

// must returns v, and panics if setting a test up has failed.
func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func newWorld(t testing.TB, c salvo.Config) *salvo.World {
	w := must(salvo.New(c))
	t.Cleanup(w.Close)
	return w
}

// eachSetup runs a test with every kernel, at three tick rates.
func eachSetup(t *testing.T, test func(t *testing.T, c salvo.Config)) {
	for _, kernel := range spatial.Kernels() {
		for _, rate := range []float64{20, 60, 128} {
			t.Run(fmt.Sprintf("%v/%gHz", kernel, rate), func(t *testing.T) { test(t, salvo.Config{Kernel: kernel, Rate: rate}) })
		}
	}
}

// A timed is an event with its time in seconds since tick 0.
type timed struct {
	salvo.Event
	seconds float64
}

func step(w *salvo.World) []timed {
	var all []timed
	tick := w.Tick()
	for _, e := range w.Step() {
		all = append(all, timed{e, (float64(tick) + float64(e.Time)) / w.Rate()})
	}
	return all
}

// finish steps until every projectile has ended.
func finish(w *salvo.World) []timed {
	all := step(w)
	for w.Len() > 0 {
		all = append(all, step(w)...)
	}
	return all
}

func wall(x float32) spatial.Shape { return spatial.Segment(salvo.V(x, -1), salvo.V(x, 1)) }

func slab(x0, x1 float32) spatial.Shape { return spatial.Box(salvo.V(x0, -1), salvo.V(x1, 1)) }

func add(w *salvo.World, c spatial.Collider) spatial.Handle { return must(w.Space().Add(c)) }

func east(kind string) salvo.Shot { return salvo.Shot{Kind: kind, Dir: salvo.V(1, 0)} }

func near[F float32 | float64](got F, want, tolerance float64) bool {
	return math.Abs(float64(got)-want) <= tolerance
}
