package oracle_test

import (
	"math/rand/v2"
	"os"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/testkit/oracle"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/spatial"
)

// TestRealLevels has moving shooters fire every built-in kind in levels that people drew.
func TestRealLevels(t *testing.T) {
	const shared = "../../../../shared/"
	if _, err := os.Stat(shared); err != nil {
		t.Skip("the levels are in ../shared, which is absent")
	}
	ticks := 200
	if testing.Short() {
		ticks = 20
	}
	for name, file := range map[string]string{
		"tower": "scenes/tower/level.csv", "pixels": "tiled/kidscancode-zombie-shooter/maps/level1.tmx",
	} {
		t.Run(name, func(t *testing.T) {
			colliders := must(level.Load(shared+file, level.Options{})).Colliders
			w := must(salvo.New(salvo.Config{}))
			defer w.Close()
			must(w.Space().AddAll(colliders))
			checker := oracle.NewChecker(w, 64, 1)
			random, kinds := rand.New(rand.NewPCG(1, 2)), w.Arsenal().Kinds
			heading := func() salvo.Vec { return salvo.V(1, 0).Rotate(360 * random.Float32()) }
			for range ticks {
				wall := colliders[random.IntN(len(colliders))]
				at := wall.Shape.AppendPoints(nil)[0].Add(heading().Scale(2))
				shooter := must(w.Space().Add(spatial.Collider{
					Shape: spatial.Circle(at, 0.4), Mask: wall.Mask, Material: "flesh", Velocity: heading().Scale(5),
				}))
				for floor := range wall.Mask.Floors() {
					for _, kind := range kinds {
						must(w.Fire(salvo.Shot{Kind: kind.Name, From: at, Dir: heading(), Floor: floor, Owner: shooter, Delay: random.Float32(), Pellets: 3, Spread: 90}))
					}
				}
				checker.Check(w.Step())
			}
			verified, mismatches := checker.Counts()
			if mismatches > 0 || checker.Undecided() > verified/500 {
				t.Errorf("%d verified, %d mismatches, %d undecided: %s", verified, mismatches, checker.Undecided(), checker.Problems())
			}
		})
	}
}
