package tests

import (
	"math"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/netcode"
	"github.com/salvo-sim/salvo/spatial"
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

// The oracle matches fragments with their parents by this order.
func TestFragmentsStartWhereTheirParentsWereLastInTheOpenAndInTheirOrder(t *testing.T) {
	shell, shard := salvo.NewKind("shell", 600), salvo.NewKind("shard", 0.001)
	shell.Penetration, shell.Range = 2, 5
	shell.Fragment, shell.Fragments = "shard", 1
	shard.Hits = salvo.HitsNone
	w := newWorld(t, salvo.Config{Arsenal: salvo.Arsenal{Kinds: []salvo.Kind{shell, shard}}})
	add(w, spatial.Collider{Shape: slab(3, 9)})
	must(w.Fire(east("shell"))) // its range ends in the slab
	must(w.Fire(salvo.Shot{Kind: "shell", Dir: salvo.V(-1, 0)}))
	w.Step()
	if at := w.Projectiles().Position; len(at) != 2 || !near(at[0].X, 3, 0.001) || !near(at[1].X, -5, 0.001) {
		t.Errorf("the fragments are at %v, want x = 3 and -5", at)
	}
}
