package main

import (
	"errors"
	"fmt"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/spatial"
)

// flightProbes push what happens within a step.
func flightProbes() []probe {
	return []probe{
		{"fragments", "1024", func(w *salvo.World) error {
			return repeat(1, func(extra int) error { return burst(w, 1, 1024+extra) })
		}},
		{"fragment-chain", "8 generations", func(w *salvo.World) error {
			var litters []int
			return repeat(8, func(int) error {
				litters = append(litters, 2)
				return burst(w, 1, litters...)
			})
		}},
		{"fragment-total", "65536", func(w *salvo.World) error {
			return repeat(1, func(extra int) error { return burst(w, 1, 1024, 63+extra) })
		}},
		{"fragment-flood", "capacity", func(w *salvo.World) error {
			const pellets = 1024
			if err := burst(w, 1024, pellets, 63); err != nil {
				return err
			}
			return fire(w, salvo.Shot{Kind: "rifle", Pellets: pellets})
		}},
		{"explosions", "65536 explosions", func(w *salvo.World) error {
			const posts = 1 << 14
			for i := range posts {
				if err := add(w, spatial.Collider{Shape: post(i)}); err != nil {
					return err
				}
			}
			defer w.Step()
			return repeat(1<<16, func(i int) error {
				at, _ := post(i % posts).Bounds()
				_, err := w.Explode(salvo.Explosion{Position: at.Add(salvo.V(0, 0.5)), Radius: 2})
				return err
			})
		}},
		{"sensors", "capped after 256", crowd(spatial.Collider{Sensor: true}, salvo.Enter, 1000)},
		{"solids", "capped after 1024", crowd(spatial.Collider{Body: true}, salvo.Hit, 2)},
		{"remembered", "hit again after 1023 others", forget},
	}
}

// burst fires shells whose fragments burst in their turn, with so many in each generation. All but the last burst at once.
func burst(w *salvo.World, shells int, litters ...int) error {
	var a salvo.Arsenal
	name := func(generation int) string { return fmt.Sprint("generation ", generation) }
	for i, litter := range litters {
		k := salvo.NewKind(name(i), 1)
		k.Lifetime, k.Fragment, k.Fragments = 0.001, name(i+1), litter
		a.Kinds = append(a.Kinds, k)
	}
	a.Kinds = append(a.Kinds, salvo.NewKind(name(len(litters)), 1))
	if err := w.SetArsenal(a); err != nil {
		return err
	}
	defer w.Step()
	return fire(w, salvo.Shot{Kind: name(0), Pellets: shells})
}

// crowd fires rounds into 5,000 colliders that lie one inside the other, and says how the last of them ends.
func crowd(model spatial.Collider, entry salvo.EventType, rounds int) func(*salvo.World) error {
	return func(w *salvo.World) error {
		const colliders = 5000
		fog := salvo.Material{Name: "fog", CostPerMetre: 1, Drag: 1}
		err := w.SetArsenal(salvo.Arsenal{Materials: []salvo.Material{fog}})
		for i := range colliders {
			model.Shape, model.Material = spatial.Circle(salvo.V(100, 0), 99-float32(i)/100), fog.Name
			err = errors.Join(err, add(w, model))
		}
		if err = errors.Join(err, fire(w, salvo.Shot{Kind: "rifle", Pellets: rounds, Penetration: 1e9})); err != nil {
			return err
		}
		var last salvo.Event
		entered := 0
		for w.Len() > 0 {
			for _, last = range w.Step() {
				if last.Type == entry {
					entered++
				}
			}
		}
		return fmt.Errorf("the round is %v after %d at once", last.End, entered/rounds)
	}
}

// forget has a blade go through one new body in each tick, and puts the first in its way each time.
func forget(w *salvo.World) error {
	blade := salvo.NewKind("blade", float32(w.Rate()))
	blade.Penetration, blade.Lifetime = 1e6, 100
	err := errors.Join(w.SetArsenal(salvo.Arsenal{Kinds: []salvo.Kind{blade}}), fire(w, salvo.Shot{Kind: blade.Name}))
	disc := spatial.Collider{Shape: spatial.Circle(salvo.Vec{}, 0.1), Position: salvo.V(0.5, 0), Body: true}
	first, _ := w.Space().Add(disc)
	for others := 0; err == nil && w.Len() > 0; others++ {
		for _, e := range w.Step() {
			if e.Type == salvo.Hit && e.Collider == first && others > 0 {
				return fmt.Errorf("the first body is hit again after %d others", others)
			}
		}
		disc.Position.X++
		err = errors.Join(add(w, disc), w.Space().Teleport(first, disc.Position.Add(salvo.V(0.3, 0))))
	}
	return err
}
