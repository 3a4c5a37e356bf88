package cluster_test

import (
	"testing"

	"example.com/salvo-mods/cluster"
	"github.com/salvo-sim/salvo"
)

func TestGrenadeBurstsForTwoGenerations(t *testing.T) {
	w, err := salvo.New(salvo.Config{})
	if err != nil {
		t.Fatal(err)
	}
	if err := cluster.Install(w); err != nil {
		t.Fatal(err)
	}
	if _, err := w.Fire(salvo.Shot{Kind: cluster.Kind, Dir: salvo.V(1, 0), Floor: 3, User: 77}); err != nil {
		t.Fatal(err)
	}
	blasts := map[salvo.Vec]bool{}
	for w.Len() > 0 {
		for _, e := range w.Step() {
			if e.Floor != 3 || e.User != 77 {
				t.Errorf("event %+v", e)
			}
			if e.Type == salvo.Blast {
				blasts[e.Position] = true
			}
		}
	}
	if want := 1 + cluster.Bomblets + cluster.Bomblets*cluster.Bomblets; len(blasts) != want {
		t.Errorf("blasts in %d places, want %d", len(blasts), want)
	}
}
