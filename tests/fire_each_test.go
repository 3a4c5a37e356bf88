package tests

import (
	"bytes"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/spatial"
)

func TestFireEachIsLikeFiringOneByOne(t *testing.T) {
	dirs := []salvo.Vec{salvo.V(1, 0), salvo.V(-3, 4), salvo.V(1e-40, 0), salvo.V(3e38, -3e38)}
	shot := salvo.Shot{Kind: "thrown", From: salvo.V(1, 2), Muzzle: salvo.V(0.5, 0), Velocity: salvo.V(0, 3), Floor: 2, User: 4, Delay: 0.5}
	ways := []func(w *salvo.World){
		func(w *salvo.World) {
			for _, shot.Dir = range dirs {
				must(w.Fire(shot))
			}
		},
		func(w *salvo.World) { must(w.FireEach(shot, dirs)) },
	}
	var states [][]byte
	for _, fire := range ways {
		w := newWorld(t, salvo.Config{Capacity: 9})
		w.AddSystem(func(b salvo.Batch) { fire(b.World) })
		fire(w)
		w.Step()
		_, err := w.FireEach(shot, dirs)
		wantError(t, err, "capacity")
		_, err = w.FireEach(shot, []salvo.Vec{salvo.V(1, 0), {}})
		wantError(t, err, "direction 1: direction is zero")
		_, err = w.FireEach(shot, []salvo.Vec{salvo.V(1, float32(math.NaN()))})
		wantError(t, err, "not finite")
		states = append(states, save(w))
	}
	if !bytes.Equal(states[0], states[1]) {
		t.Error("the worlds differ")
	}
}

// Rows are written late, by whoever first needs them, and volleys straddle chunks.
func TestVolleysAreWrittenBeforeAnyoneSeesThem(t *testing.T) {
	dirs := make([]salvo.Vec, 1500)
	for i := range dirs {
		dirs[i] = salvo.V(1, 0).Rotate(float32(i))
	}
	for name, look := range map[string]func(*salvo.World, salvo.ID){
		"nobody": func(*salvo.World, salvo.ID) {},
		"remove": func(w *salvo.World, id salvo.ID) { check(w.Remove(id)) },
		"reset":  func(w *salvo.World, _ salvo.ID) { check(w.Reset()) },
		"save":   func(w *salvo.World, _ salvo.ID) { check(w.Restore(save(w))) },
		"rearm": func(w *salvo.World, _ salvo.ID) {
			check(w.SetArsenal(salvo.Arsenal{Kinds: []salvo.Kind{salvo.NewKind("rifle", 9)}}))
		},
		"readers": func(w *salvo.World, id salvo.ID) {
			var readers sync.WaitGroup
			for range 3 {
				readers.Go(func() {
					rows := w.Projectiles()
					if _, ok := rows.Find(id); !ok {
						t.Errorf("%v has no row", id)
					}
				})
			}
			readers.Wait()
		},
	} {
		play := func(workers int, fire func(*salvo.World, salvo.Shot) salvo.ID) (events []salvo.Event, state []byte) {
			w := newWorld(t, salvo.Config{Workers: workers})
			mark := must(salvo.AddComponent[uint32](w, "mark"))
			for tick := range 3 {
				var last salvo.ID
				for user := range uint64(5) {
					last = fire(w, salvo.Shot{Kind: "rifle", User: user})
				}
				for row := range mark.Column() {
					mark.Column()[row] += uint32(row)
				}
				if tick < 2 {
					look(w, last)
					must(w.Fire(east("9mm")))
				}
				add(w, spatial.Collider{Shape: spatial.Segment(salvo.V(9, -50), salvo.V(9, 50))})
				events = append(events, w.Step()...)
			}
			return events, save(w)
		}
		wantEvents, wantState := play(1, func(w *salvo.World, s salvo.Shot) salvo.ID {
			var ids []salvo.ID
			for _, s.Dir = range dirs {
				ids = append(ids, must(w.Fire(s)))
			}
			return ids[0]
		})
		for _, workers := range []int{1, 3} {
			events, state := play(workers, func(w *salvo.World, s salvo.Shot) salvo.ID { return must(w.FireEach(s, dirs)) })
			if len(events) == 0 || !slices.Equal(events, wantEvents) || !bytes.Equal(state, wantState) {
				t.Errorf("%s, %d workers: volleys differ from single shots", name, workers)
			}
		}
	}
}
