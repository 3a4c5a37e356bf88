package cli

import (
	"testing"

	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/spatial"
)

func TestAffordCountsFloorsAndOtherNeeds(t *testing.T) {
	const left = 64 << 20
	walls := func(floors layers.Mask) *level.Level {
		l := &level.Level{Colliders: make([]spatial.Collider, 10_000)}
		for i := range l.Colliders {
			l.Colliders[i].Mask = floors
		}
		return l
	}
	if err := afford(left, walls(layers.On(0)), Need{"shots", 10_000, 500}); err != nil {
		t.Error(err)
	}
	if afford(left, walls(layers.AllFloors)) == nil {
		t.Error("too many colliders were let through")
	}
	const want = "0 colliders, 1048576 shots: that needs about 500 MiB of memory, and this process has only 64 MiB left"
	if err := afford(left, new(level.Level), Need{"shots", 1 << 20, 500}); err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}
