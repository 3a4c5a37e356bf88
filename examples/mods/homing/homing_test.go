package homing_test

import (
	"testing"

	"example.com/salvo-mods/homing"
	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/spatial"
)

func TestMissileFiredAwayFindsARunningTarget(t *testing.T) {
	w, err := salvo.New(salvo.Config{})
	if err != nil {
		t.Fatal(err)
	}
	if err := homing.Install(w); err != nil {
		t.Fatal(err)
	}
	runner, err := w.Space().Add(spatial.Collider{
		Shape: spatial.Circle(salvo.Vec{}, 0.5), Position: salvo.V(-30, 10), Velocity: salvo.V(0, 5),
	})
	if err != nil {
		t.Fatal(err)
	}
	// The first has no target, and flies straight on.
	for _, target := range []spatial.Handle{0, runner} {
		if _, err := w.Fire(salvo.Shot{Kind: homing.Kind, Dir: salvo.V(1, 0), User: uint64(target)}); err != nil {
			t.Fatal(err)
		}
	}
	var hits []salvo.Event
	for w.Len() > 0 {
		for _, e := range w.Step() {
			if e.Type == salvo.Hit {
				hits = append(hits, e)
			}
		}
	}
	if len(hits) != 1 || hits[0].Collider != runner || hits[0].ID.Index() != 1 {
		t.Errorf("hits %+v", hits)
	}
}
