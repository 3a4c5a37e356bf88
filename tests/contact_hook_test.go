package tests

import (
	"slices"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/spatial"
)

// contactsOfAVolley fires enough rounds for the workers, half of them late, through
// panes and a runner and off a wall. It returns what the hook saw, and the hits.
func contactsOfAVolley(t *testing.T, config salvo.Config) (seen, hits []salvo.Event) {
	w := newWorld(t, config)
	kind := salvo.NewKind("mod", 200)
	kind.Penetration, kind.Bounces, kind.Lifetime = 2.6, 1, 0.15
	check(w.Register(kind, salvo.Factory{Contact: func(b salvo.Batch) {
		for i, e := range b.Events {
			if b.ID[b.Rows[i]] != e.ID {
				t.Fatalf("the row of %+v is that of %v", *e, b.ID[b.Rows[i]])
			}
			seen = append(seen, *e)
		}
	}}))
	add(w, spatial.Collider{Shape: wall(2), Material: "glass"})
	add(w, spatial.Collider{Shape: slab(4, 4.01), Material: "glass"})
	add(w, spatial.Collider{Shape: spatial.Circle(salvo.V(7, -1), 0.3), Velocity: salvo.V(0, 3), Material: "flesh"})
	add(w, spatial.Collider{Shape: wall(10), Material: "metal"})
	w.Space().KeepHistory(5)
	for range 5 {
		w.Step()
	}
	for i, delay := range []float32{0, -4.5, 0.5, -1, -2.25} {
		must(w.Fire(salvo.Shot{Kind: "mod", Dir: salvo.V(1, 0), Pellets: 1000, Spread: 14, Seed: uint64(i), Delay: delay}))
	}
	for w.Len() > 0 {
		for _, e := range w.Step() {
			if e.Type == salvo.Hit {
				e.End = 0 // which is not known until the hook has spoken
				hits = append(hits, e)
			}
		}
	}
	return seen, hits
}

func TestContactHookSeesEachHitOnceInAFixedOrder(t *testing.T) {
	want, hits := contactsOfAVolley(t, salvo.Config{Kernel: spatial.Portable, Workers: 1})
	byProjectile := func(events []salvo.Event) []salvo.Event {
		return slices.SortedStableFunc(slices.Values(events), func(a, b salvo.Event) int { return a.ID.Compare(b.ID) })
	}
	if !slices.Equal(byProjectile(want), byProjectile(hits)) {
		t.Errorf("the hook saw %d contacts, which are not the %d hits", len(want), len(hits))
	}
	for _, outcome := range []salvo.Outcome{salvo.OutcomePierced, salvo.OutcomeBounced} {
		if !slices.ContainsFunc(hits, func(e salvo.Event) bool { return e.Time < 0 && e.Outcome == outcome }) {
			t.Errorf("nothing %v while catching up", outcome)
		}
	}
	for i, kernel := range spatial.Kernels() {
		if got, _ := contactsOfAVolley(t, salvo.Config{Kernel: kernel, Workers: 2 + 3*i}); !slices.Equal(got, want) {
			t.Errorf("with %v and %d workers the hook saw other contacts, or in another order", kernel, 2+3*i)
		}
	}
}

func TestContactHookHasTheLastWord(t *testing.T) {
	for outcome, wantEnd := range map[salvo.Outcome]float64{
		salvo.OutcomeStopped: 2, salvo.OutcomePierced: 10, salvo.OutcomePassed: 10, salvo.OutcomeBounced: -6,
	} {
		w := newWorld(t, salvo.Config{})
		kind := salvo.NewKind("mod", 100)
		kind.Range = 10
		check(w.Register(kind, salvo.Factory{Contact: func(b salvo.Batch) {
			b.Events[0].Outcome, b.Events[0].Damage = outcome, 7
			_, err := w.Fire(east("rifle"))
			wantError(t, err, "Contact hook")
			if w.Space().Remove(b.Events[0].Collider) == nil {
				t.Error("a wall was removed in mid-flight")
			}
		}}))
		add(w, spatial.Collider{Shape: slab(2, 3), Material: "concrete"})
		must(w.Fire(east("mod")))
		events := finish(w)
		first, last := events[0], events[len(events)-1]
		reported := first.Type == salvo.Hit && first.Outcome == outcome && first.Damage == 7
		if reported == (outcome == salvo.OutcomePassed) || !near(last.Position.X, wantEnd, 1e-3) {
			t.Errorf("%v gives %+v", outcome, events)
		}
	}
}
