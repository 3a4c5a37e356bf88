package tests

import (
	"bytes"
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

// These hooks run where a step cannot stop, so their panic waits for its end.
func TestPanicInMidFlightLeavesTheTickComplete(t *testing.T) {
	for _, stage := range []string{"contact", "late contact", "late steer", "spawn of fragments"} {
		t.Run(stage, func(t *testing.T) {
			jam := errors.New("jammed")
			play := func(armed bool) (*salvo.World, error) {
				hook := func(now, late string) func(salvo.Batch) {
					return func(b salvo.Batch) {
						if armed && (b.Ago == 0 && stage == now || b.Ago > 0 && stage == late) {
							armed = false
							panic(jam)
						}
					}
				}
				w := newWorld(t, salvo.Config{Workers: 3})
				shell := salvo.NewKind("shell", 240)
				shell.Fragment, shell.Fragments = "chip", 12
				check(w.Register(salvo.NewKind("chip", 1), salvo.Factory{Spawn: hook("spawn of fragments", "")}))
				check(w.Register(shell, salvo.Factory{Contact: hook("contact", "late contact"), Steer: hook("", "late steer"), SteerLate: true}))
				add(w, spatial.Collider{Shape: wall(3)})
				w.Space().KeepHistory(2)
				w.Step()
				w.Step()
				must(w.Fire(east("shell")))
				if stage != "spawn of fragments" {
					must(w.Fire(salvo.Shot{Kind: "shell", Dir: salvo.V(1, 0), Delay: -2}))
				}
				return w, panicOf(func() { w.Step() })
			}
			calm, _ := play(false)
			w, got := play(true)
			if !errors.Is(got, jam) {
				t.Fatalf("recovered %v", got)
			}
			if w.Len() < 3 || !bytes.Equal(save(w), save(calm)) {
				t.Errorf("at tick %d it has %d projectiles, and is not as it would be with no panic", w.Tick(), w.Len())
			}
			add(w, spatial.Collider{Shape: wall(9)}) // the space takes edits again
			must(w.Fire(east("shell")))
			w.Step()
		})
	}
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
