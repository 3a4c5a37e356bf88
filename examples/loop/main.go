// Loop is the smallest whole game loop: a wall, a rifle, and what happened.
package main

import (
	"fmt"
	"log"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/spatial"
)

func main() {
	world := must(salvo.New(salvo.Config{Rate: 60}))
	wall := spatial.Segment(salvo.V(30, -5), salvo.V(30, 5))
	must(world.Space().Add(spatial.Collider{Shape: wall, Material: "concrete"}))
	must(world.Fire(salvo.Shot{Kind: "rifle", From: salvo.V(0, 0), Dir: salvo.V(1, 0)}))
	for world.Len() > 0 {
		for _, e := range world.Step() {
			fmt.Printf("tick %d: %v at x = %.1f for %g damage\n", world.Tick(), e.Type, e.Position.X, e.Damage)
		}
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}
