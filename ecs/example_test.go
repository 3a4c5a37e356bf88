package ecs_test

import (
	"fmt"
	"log"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/ecs"
)

func Example() {
	store := ecs.NewStore()
	heat, err := ecs.Add[float32](store, "heat")
	if err != nil {
		log.Fatal(err)
	}
	first, columns := store.Extend(4)
	for row := first; row < store.Len(); row++ {
		columns.Set(row, &components.Projectile{ID: components.NewID(7, uint32(row))})
		heat.Column()[row] = float32(10 * row)
	}

	store.Keep([]int32{1, 3})
	fmt.Println(store.Columns().ID, heat.Column())
	// Output: [7.1 7.3] [10 30]
}
