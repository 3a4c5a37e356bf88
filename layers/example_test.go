package layers_test

import (
	"fmt"

	"github.com/salvo-sim/salvo/layers"
)

func ExampleFilter() {
	wall, railing := layers.On(1, 2)|layers.Solid, layers.On(2)|layers.Movement
	fmt.Println(layers.Shots(2).Match(wall), layers.Shots(2).Match(railing), layers.Shots(0).Match(wall))
	// Output: true false false
}
