package salvo_test

import (
	"fmt"
	"log"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/spatial"
)

func Example() {
	world, err := salvo.New(salvo.Config{})
	if err != nil {
		log.Fatal(err)
	}
	wall := spatial.Segment(salvo.V(9, -1), salvo.V(9, 1))
	if _, err := world.Space().Add(spatial.Collider{Shape: wall}); err != nil {
		log.Fatal(err)
	}
	if _, err := world.Fire(salvo.Shot{Kind: "rifle", Dir: salvo.V(1, 0)}); err != nil {
		log.Fatal(err)
	}
	for _, e := range world.Step() {
		fmt.Printf("%v at x = %.3f, %v\n", e.Type, e.Position.X, e.End)
	}
	// Output: hit at x = 9.000, stopped
}

func ExampleClock() {
	clock := salvo.Clock{Rate: 50}
	for _, frame := range []time.Duration{15 * time.Millisecond, 15 * time.Millisecond, 45 * time.Millisecond} {
		fmt.Println(clock.Advance(frame), clock.Fraction())
	}
	// Output:
	// 0 0.75
	// 1 0.5
	// 2 0.75
}
