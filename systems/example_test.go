package systems_test

import (
	"fmt"
	"log"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/ecs"
	"github.com/salvo-sim/salvo/spatial"
	"github.com/salvo-sim/salvo/systems"
)

func ExampleStepper() {
	var space spatial.Space
	if _, err := space.Add(spatial.Collider{Shape: spatial.Segment(spatial.V(6, -1), spatial.V(6, 1))}); err != nil {
		log.Fatal(err)
	}
	rules := systems.Rules{
		Space:    &space,
		Tunings:  []*systems.Tuning{systems.NewTuning(systems.Spec{}, 0.125)},
		Surfaces: []systems.Surface{{Cost: 1}},
	}
	store := ecs.NewStore()
	row, columns := store.Extend(1)
	columns.Set(row, &components.Projectile{Velocity: spatial.V(64, 0), Penetration: 1, Life: components.Life{Left: 10, Range: 100}})

	stepper, err := systems.NewStepper(systems.Options{})
	if err != nil {
		log.Fatal(err)
	}
	var result systems.Result
	stepper.Step(&rules, store.Columns(), nil, &result)
	store.Keep(result.Survivors)
	e := result.Events[0]
	fmt.Println(e.Type, "at", e.Position, "after", e.Time, "of the tick;", store.Len(), "left")
	// Output: hit at (5.999999, 0) after 0.75 of the tick; 0 left
}
