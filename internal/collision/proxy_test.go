package collision

import (
	"testing"

	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/layers"
)

func TestCrowdInStepSpreadsItsRefitsOverTheTicks(t *testing.T) {
	const (
		crowd    = 1000
		settling = 50 // ticks
	)
	var s Space
	runner := func(i int) Collider {
		return Collider{
			Shape: narrowphase.NewShape(narrowphase.Circle, 0.3, geom.Vec{}),
			Pose:  narrowphase.Pose{Position: geom.V(0, float32(i))},
			Mask:  layers.Shots(0).All, Velocity: geom.V(5, 0),
		}
	}
	s.Add(crowd, runner, func(int, Handle) {})

	leeways, busiest := make([]geom.Bounds, len(s.places)), 0
	for tick := range 4 * settling {
		s.BeginTick(1.0 / 60)
		s.EndTick()
		refits := 0
		for slot := range s.places {
			if leeway := s.places[slot].leeway; leeway != leeways[slot] {
				leeways[slot] = leeway
				refits++
			}
		}
		if tick >= settling {
			busiest = max(busiest, refits)
		}
	}
	if busiest == 0 || busiest > crowd/8 { // the mean is a fifteenth
		t.Errorf("the busiest tick refits %d of %d bodies", busiest, crowd)
	}
}
