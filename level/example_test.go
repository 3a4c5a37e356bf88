package level_test

import (
	"fmt"
	"log"

	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/level"
)

func ExampleLoad() {
	l, err := level.Load("testdata/house.tmx", level.Options{
		Scale: 1.0 / 16, // a tile is a metre
		Solid: []level.Rule{"layer:Walls", "class:tree"},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, t := range l.Taken {
		fmt.Printf("%d from %s by %s\n", t.Count, t.Layer, t.Rule)
	}
	fmt.Println("first spawn:", l.Spawns[0].Position)
	// Output:
	// 1 from Plants by class:tree
	// 2 from WALLS by layer:Walls
	// 1 from Upstairs/Things by property:to_floor
	// first spawn: (0.625, 0.6875)
}

// Fences stop players but not bullets.
func ExampleOptions_decide() {
	l, err := level.Load("testdata/house.tmx", level.Options{
		Decide: func(it level.Item, v level.Verdict) level.Verdict {
			if it.Class == "fence" {
				v.Solid = true
				v.Mask &^= layers.Projectile
			}
			return v
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	for i, c := range l.Colliders {
		if l.Origins[i].Class == "fence" {
			fmt.Println(l.Origins[i].Layer, c.Material, l.Layers.Format(c.Mask))
		}
	}
	// Output:
	// WALLS wood movement
	// Upstairs/Things wood movement
}

// A collider's ID leads back to its tile, so that the game can stop drawing a wall that it removes.
func ExampleOrigin() {
	l, err := level.Load("testdata/house.tmx", level.Options{})
	if err != nil {
		log.Fatal(err)
	}
	const id = 5 // as a hit reports it
	from := l.Origins[id-1]
	fmt.Printf("%s, column %d, row %d\n", from.Layer, from.Column, from.Row)
	// Output: WALLS, column 1, row 1
}
