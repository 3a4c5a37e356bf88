package tests

import (
	"math"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/netcode"
)

func TestAFewFragmentsStillFillTheCircle(t *testing.T) {
	for count := 2; count <= 8; count++ {
		for _, served := range []bool{false, true} {
			shell := salvo.NewKind("shell", 60)
			shell.Range, shell.Fragment, shell.Fragments = 0.5, "9mm", count
			w := newWorld(t, salvo.Config{Arsenal: salvo.Arsenal{Kinds: []salvo.Kind{shell}}})
			step := w.Step
			if served { // which rounds each shot for the wire
				step = must(netcode.NewServer(w, netcode.ServerConfig{})).Step
			}
			must(w.Fire(east("shell")))
			step()
			if w.Len() != count {
				t.Fatalf("%d of %d fragments fly", w.Len(), count)
			}
			for i, v := range w.Projectiles().Velocity {
				slice := (math.Atan2(float64(v.Y), float64(v.X))/(2*math.Pi) + 0.5) * float64(count)
				if !near(slice, float64(i)+0.5, 0.1) {
					t.Errorf("served %v: fragment %d of %d flies %.2f slices round the circle", served, i, count, slice)
				}
			}
		}
	}
}
