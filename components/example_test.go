package components_test

import (
	"fmt"
	"log"

	"github.com/salvo-sim/salvo"
)

func Example() {
	world, err := salvo.New(salvo.Config{Rate: 10})
	if err != nil {
		log.Fatal(err)
	}
	id, err := world.Fire(salvo.Shot{Kind: "rifle", Dir: salvo.V(0, 1)})
	if err != nil {
		log.Fatal(err)
	}
	world.Step()

	rows := world.Projectiles()
	if row, ok := rows.Find(id); ok {
		fmt.Println(id, "is at", rows.Position[row], "with", rows.Life[row].Left, "ticks to live")
	}
	// Output: 0.0 is at (0, 79) with 19 ticks to live
}
