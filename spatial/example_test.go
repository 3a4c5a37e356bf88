package spatial_test

import (
	"fmt"
	"log"

	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

func ExampleSpace_Cast() {
	var space spatial.Space
	_, err := space.AddAll([]spatial.Collider{
		{Shape: spatial.Segment(spatial.V(2, -1), spatial.V(2, 1)), Mask: layers.On(1) | layers.Movement, Material: "railing"},
		{Shape: spatial.Box(spatial.V(6, -1), spatial.V(7, 1)), Mask: layers.On(0, 1) | layers.Solid, Material: "concrete"},
	})
	if err != nil {
		log.Fatal(err)
	}
	ray := spatial.Ray{To: spatial.V(8, 0), Filter: layers.Shots(1)}
	hit, err := space.Cast(ray)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(space.MaterialName(hit.Material), ray.At(hit.T), hit.Normal)
	// Output: concrete (6, 0) (-1, 0)
}

func ExampleSpace_Slide() {
	var space spatial.Space
	if _, err := space.Add(spatial.Collider{Shape: spatial.Segment(spatial.V(2, -9), spatial.V(2, 9))}); err != nil {
		log.Fatal(err)
	}
	walking := layers.Filter{All: layers.On(0) | layers.Movement}
	end, err := space.Slide(spatial.Ray{To: spatial.V(3, 3), Radius: 0.5, Filter: walking})
	fmt.Printf("%.2f %.2f %v\n", end.X, end.Y, err)
	// Output: 1.50 3.00 <nil>
}

func ExampleSpace_Past() {
	var space spatial.Space
	space.KeepHistory(8)
	player, err := space.Add(spatial.Collider{Shape: spatial.Circle(spatial.V(5, 0), 0.5), Body: true})
	if err != nil {
		log.Fatal(err)
	}
	for y := range 3 {
		if err := space.Move(player, spatial.V(0, float32(y))); err != nil {
			log.Fatal(err)
		}
		space.EndTick()
	}
	for ago := range space.Past(3) {
		hit, _ := space.Cast(spatial.Ray{From: spatial.V(0, 1), To: spatial.V(9, 1)})
		fmt.Println(ago, hit.Collider == player)
	}
	// Output:
	// 3 false
	// 2 true
	// 1 false
}

func ExampleCaster() {
	var space spatial.Space
	if _, err := space.Add(spatial.Collider{Shape: spatial.Circle(spatial.V(5, 0), 1)}); err != nil {
		log.Fatal(err)
	}
	caster, err := spatial.NewCaster(spatial.Auto)
	if err != nil {
		log.Fatal(err)
	}
	hits, err := caster.AppendFirstHits(nil, &space, &spatial.Rays{
		From:  []spatial.Vec{{}, {}},
		To:    []spatial.Vec{{Y: 8}, {X: 8}},
		Floor: []layers.Floor{0, 0},
	})
	fmt.Println(len(hits), hits[0].Ray, hits[0].T, err)
	// Output: 1 1 0.5 <nil>
}
