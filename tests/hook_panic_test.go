package tests

import (
	"errors"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/spatial"
)

// panicOf returns the error that f panics with.
func panicOf(f func()) (err error) {
	defer func() { err, _ = recover().(error) }()
	f()
	return nil
}

func TestPanicInAHookLeavesTheWorldUsable(t *testing.T) {
	const rounds = 10_000 // enough for the workers
	for _, stage := range []string{"spawn", "steer", "system", "impact", "launch", "rearmed", "replaced"} {
		t.Run(stage, func(t *testing.T) {
			jam, armed := errors.New("jammed"), false
			w := newWorld(t, salvo.Config{Workers: 3})
			trip := func(name string) {
				if name == stage && armed {
					armed = false
					panic(jam)
				}
			}
			hook := func(name string) func(salvo.Batch) {
				return func(salvo.Batch) {
					if armed {
						must(w.Fire(east("rifle")))
					}
					trip(name)
				}
			}
			check(w.Register(salvo.NewKind("mod", 600), salvo.Factory{Spawn: hook("spawn"), Steer: hook("steer"), Impact: hook("impact")}))
			w.AddSystem(hook("system"))
			w.SetRelay(salvo.Relay{
				Launch:  func(_ salvo.ID, s salvo.Shot) salvo.Shot { trip("launch"); return s },
				Rearmed: func() { trip("rearmed") }, Replaced: func() { trip("replaced") },
			})
			add(w, spatial.Collider{Shape: wall(5)})
			volley := func() {
				for range rounds / 1000 {
					must(w.Fire(salvo.Shot{Kind: "mod", Dir: salvo.V(1, 0), Pellets: 1000}))
				}
			}
			volley()
			w.Step()

			volley()
			armed = true
			if got := panicOf(func() { check(w.SetArsenal(salvo.Arsenal{})); check(w.Restore(save(w))); w.Step() }); !errors.Is(got, jam) {
				t.Fatalf("recovered %v", got)
			}
			if stepped := w.Tick() == 2; stepped != (stage == "impact") {
				t.Errorf("at tick %d", w.Tick())
			}
			volley()
			rows := w.Projectiles()
			want, ends := rows.Len(), map[salvo.ID]bool{}
			if w.Len() != want {
				t.Errorf("Len is %d, with %d rows", w.Len(), want)
			}
			events := w.Step()
			for _, e := range events {
				ends[e.ID] = e.End == salvo.EndStopped
			}
			if want < rounds || len(events) != want || len(ends) != want || w.Len() != 0 {
				t.Errorf("%d rounds gave %d events for %d IDs, and %d are left", want, len(events), len(ends), w.Len())
			}
			check(w.Restore(save(w)))
			w.Close() // which waits for every worker
		})
	}
}
