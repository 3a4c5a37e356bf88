package tests

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/salvo-sim/salvo"
	roll "github.com/salvo-sim/salvo/internal/testkit/dice"
	"github.com/salvo-sim/salvo/internal/testkit/siege"
	"github.com/salvo-sim/salvo/spatial"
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

// The centre starts a billionth of a metre from the wall, and closes in by as little.
func TestWideRoundThatSkimsAWallStaysOnItsSide(t *testing.T) {
	a, b := salvo.V(-6.8904033, 8.128097), salvo.V(-5.2409296, 11.774733)
	from, to := salvo.V(-5.2409387, 11.774713), salvo.V(-5.512679, 11.173952)
	kind := salvo.NewKind("wide", to.Sub(from).Len()*20)
	kind.Radius = 0.125
	w := newWorld(t, salvo.Config{Rate: 20, Arsenal: salvo.Arsenal{Kinds: []salvo.Kind{kind}}})
	add(w, spatial.Collider{Shape: spatial.Segment(a, b)})
	must(w.Fire(salvo.Shot{Kind: "wide", From: from, Dir: to.Sub(from)}))
	if events := w.Step(); len(events) != 1 || events[0].End != salvo.EndStopped {
		t.Errorf("it is at %v, after %+v", w.Projectiles().Position, events)
	}
}
