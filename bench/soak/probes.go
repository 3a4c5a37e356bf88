package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/spatial"
)

func probes() []probe {
	return slices.Concat(worldProbes(), flightProbes(), gunProbes(), hostProbes())
}

func worldProbes() []probe {
	return []probe{
		{"coordinates", "32768", func(w *salvo.World) error {
			return repeat(spatial.MaxCoordinate, func(i int) error {
				return add(w, spatial.Collider{Shape: spatial.Segment(salvo.V(float32(i), 0), salvo.V(float32(i+1), 0))})
			})
		}},
		{"points", "4096", func(w *salvo.World) error {
			corners := []salvo.Vec{{X: 9}, {Y: 9}}
			return repeat(spatial.MaxPolygonPoints-2, func(i int) error {
				corners = append(corners, salvo.V(-9, 0).Rotate(float32(i)/50))
				return add(w, spatial.Collider{Shape: spatial.Polygon(corners...)})
			})
		}},
		{"hitboxes", "256 hitboxes", func(w *salvo.World) error {
			hitbox := spatial.Collider{Shape: spatial.Circle(salvo.Vec{}, 1), Body: true}
			return repeat(spatial.MaxHitboxes, func(int) (err error) {
				hitbox.PartOf, err = w.Space().Add(hitbox)
				return err
			})
		}},
		{"materials", "65535 materials", func(w *salvo.World) error {
			return repeat(1<<16-1, func(i int) error { return add(w, spatial.Collider{Shape: post(i), Material: fmt.Sprint("sort ", i)}) })
		}},
		{"pellets", "1024", func(w *salvo.World) error {
			return repeat(1024, func(i int) error { return fire(w, salvo.Shot{Kind: "gauge", Pellets: i + 1}) })
		}},
		{"history", "1024", func(w *salvo.World) error {
			w.Space().KeepHistory(1 << 30)
			return repeat(spatial.MaxHistory, func(i int) error {
				w.Step()
				return fire(w, salvo.Shot{Kind: "rifle", Delay: -float32(i + 1)})
			})
		}},
		{"projectiles", "capacity", func(w *salvo.World) error {
			capacity := w.Config().Capacity
			return repeat(capacity, func(i int) error {
				if i == capacity {
					w.Step()
				}
				return fire(w, salvo.Shot{Kind: "rifle"})
			})
		}},
		{"spawn-chain", "16 generations", breed(1, false, func(hook func(salvo.Batch)) salvo.Factory { return salvo.Factory{Spawn: hook} })},
		{"spawn", "capacity", breed(8, false, func(hook func(salvo.Batch)) salvo.Factory { return salvo.Factory{Spawn: hook} })},
		{"spawn-remove", "capacity", breed(8, true, func(hook func(salvo.Batch)) salvo.Factory { return salvo.Factory{Spawn: hook} })},
		{"steer", "capacity", breed(8, false, func(hook func(salvo.Batch)) salvo.Factory { return salvo.Factory{Steer: hook} })},
		{"impact", "capacity", breed(8, false, func(hook func(salvo.Batch)) salvo.Factory { return salvo.Factory{Impact: hook} })},
		{"checkpoints", "too old", saveTooOften},
		{"colliders", "524288 colliders", func(w *salvo.World) error {
			return repeat(1<<19, func(i int) error { return add(w, spatial.Collider{Shape: post(i)}) })
		}},
	}
}

// repeat does a thing as often as is allowed, and returns the error of doing it once more.
func repeat(allowed int, do func(i int) error) error {
	for i := range allowed {
		if do(i) != nil {
			return fmt.Errorf("refused early, at number %d", i+1)
		}
	}
	return do(allowed)
}

// saveTooOften saves a level in which a thousand bodies move, and goes back to the first checkpoint.
func saveTooOften(w *salvo.World) error {
	for i := range 1000 {
		if err := add(w, spatial.Collider{Shape: post(i), Velocity: salvo.V(0, 1)}); err != nil {
			return err
		}
	}
	return repeat(1, func(extra int) error {
		ring := make([]salvo.Checkpoint, 256+extra)
		for i := range ring {
			if err := w.Save(&ring[i]); err != nil {
				return err
			}
			w.Step()
		}
		return w.Rollback(&ring[0])
	})
}

func post(i int) spatial.Shape {
	at := salvo.V(float32(i%2048), float32(i/2048))
	return spatial.Segment(at, at.Add(salvo.V(0.5, 0.25)))
}

func add(w *salvo.World, c spatial.Collider) error {
	_, err := w.Space().Add(c)
	return err
}

func fire(w *salvo.World, s salvo.Shot) error {
	s.Dir = salvo.V(1, 0)
	_, err := w.Fire(s)
	return err
}

// breed pushes with a kind whose every round fires a litter of its own kind
// from a hook, and may then be removed. The hook takes no notice of refusals.
func breed(litter int, removed bool, factory func(hook func(salvo.Batch)) salvo.Factory) func(*salvo.World) error {
	return func(w *salvo.World) (refusal error) {
		kind := salvo.NewKind("hydra", 1)
		kind.Lifetime = 0.001
		err := w.Register(kind, factory(func(b salvo.Batch) {
			for _, row := range b.Rows {
				refusal = cmp.Or(refusal, fire(w, salvo.Shot{Kind: kind.Name, Pellets: litter, Delay: 1}))
				if removed {
					refusal = cmp.Or(refusal, w.Remove(b.ID[row]))
				}
			}
		}))
		refusal = cmp.Or(err, fire(w, salvo.Shot{Kind: kind.Name}))
		for refusal == nil && w.Tick() < 100 {
			w.Step()
		}
		return refusal
	}
}
