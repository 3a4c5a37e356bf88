package tests

import (
	"testing"

	"pgregory.net/rapid"

	roll "github.com/salvo-sim/salvo/internal/testkit/dice"
	"github.com/salvo-sim/salvo/internal/testkit/siege"
)

func TestNoRoundLeavesAClosedRoom(t *testing.T) {
	for _, sort := range siege.Sorts() {
		for _, setting := range siege.Settings() {
			t.Run(sort.Name+" "+string(setting), func(t *testing.T) {
				roll.Check(t, siege.Sizes(), func(t *rapid.T, d *roll.Dice) {
					if err := must(siege.New(d, sort.Build(d), setting)).Volley(24); err != nil {
						t.Fatal(err)
					}
				})
			})
		}
	}
}
