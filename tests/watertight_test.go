package tests

import (
	"testing"

	"pgregory.net/rapid"

	roll "github.com/salvo-sim/salvo/internal/testkit/dice"
	"github.com/salvo-sim/salvo/internal/testkit/siege"
)

func TestNoRoundLeavesAClosedRoom(t *testing.T) {
	for _, motion := range siege.Motions() {
		for _, lining := range siege.Linings() {
			t.Run(string(motion)+" "+string(lining), func(t *testing.T) {
				roll.Check(t, siege.Sizes(), func(t *rapid.T, d *roll.Dice) {
					room := roll.Pick(d, siege.Sorts()...).Build(d)
					if err := must(siege.New(d, room, motion, lining)).Volley(4); err != nil {
						t.Fatal(err)
					}
				})
			})
		}
	}
}
