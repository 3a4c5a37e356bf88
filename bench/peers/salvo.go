package main

import (
	"slices"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/tools/script"
	"github.com/salvo-sim/salvo/internal/tools/timing"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

func colliders(walls []wall) []spatial.Collider {
	all := make([]spatial.Collider, len(walls))
	for i, w := range walls {
		all[i] = spatial.Collider{Shape: spatial.Segment(w.a, w.b), Mask: w.mask, ID: uint32(i + 1)}
	}
	return all
}

func newSpace(colliders []spatial.Collider) (*spatial.Space, error) {
	space := new(spatial.Space)
	_, err := space.AddAll(colliders)
	return space, err
}

func salvoName(k spatial.Kernel) string { return "Salvo, " + k.String() }

// enterSalvo enters each kernel, the fastest first. Unlike the peers, they get
// one space with every wall of every floor, and filter as they go.
func enterSalvo(walls []wall) (entered []*contestant, err error) {
	space, err := newSpace(colliders(walls))
	if err != nil {
		return nil, err
	}
	for _, kernel := range slices.Backward(spatial.Kernels()) {
		caster, err := spatial.NewCaster(kernel)
		if err != nil {
			return nil, err
		}
		entered = append(entered,
			&contestant{name: salvoName(kernel), contests: firstHitContests(), cast: inOneBatch(caster, space)},
			&contestant{name: salvoName(kernel) + ", fired and stepped", contests: []contest{piercing}, cast: asRounds(kernel, walls)},
			&contestant{name: salvoName(kernel), contests: []contest{moving}, cast: aBatchATick(caster)},
		)
	}
	entered = append(entered, &contestant{name: "Salvo, AppendHits", contests: []contest{piercing}, cast: byAppendHits(space)})
	for _, c := range entered {
		c.family = "salvo"
	}
	return entered, nil
}

func inOneBatch(caster *spatial.Caster, space *spatial.Space) caster {
	return func(h *heat, least time.Duration) (answers, timing.Series, error) {
		batch := script.Batch(h.rays, layers.Projectile)
		var hits []spatial.RayHit
		passes, err := timing.Passes(h.leastPasses(), least, func() (err error) {
			hits, err = caster.AppendFirstHits(hits[:0], space, batch)
			return err
		})
		return answersOf(hits, len(h.rays)), passes, err
	}
}

func answersOf(hits []spatial.RayHit, rays int) answers {
	got := make(answers, rays)
	for _, hit := range hits {
		got[hit.Ray] = append(got[hit.Ray], hit.T)
	}
	return got
}

func byAppendHits(space *spatial.Space) caster {
	return func(h *heat, least time.Duration) (answers, timing.Series, error) {
		batch := script.Batch(h.rays, layers.Projectile)
		var hits []spatial.Hit
		var t []float32
		passes, err := timing.Passes(h.leastPasses(), least, func() (err error) {
			t = t[:0]
			for i := range h.rays {
				if hits, err = space.AppendHits(hits[:0], batch.Ray(i)); err != nil {
					return err
				}
				for k := range hits {
					t = append(t, hits[k].T)
				}
				t = append(t, miss)
			}
			return nil
		})
		got, _ := lists(t, len(h.rays))
		return got, passes, err
	}
}

// asRounds fires each ray as a round that lives for one tick and that nothing stops. That is how
// a game pierces, so it is charged for more than a peer: firing, deciding each contact, and the events.
func asRounds(kernel spatial.Kernel, walls []wall) caster {
	return func(h *heat, least time.Duration) (answers, timing.Series, error) {
		round := salvo.NewKind("round", 1)
		round.Lifetime, round.Penetration = 1, float32(len(walls)+1)
		world, err := salvo.New(salvo.Config{
			Rate: 1, Workers: 1, Kernel: kernel, Capacity: len(h.rays), Arsenal: salvo.Arsenal{Kinds: []salvo.Kind{round}},
		})
		if err != nil {
			return nil, nil, err
		}
		if _, err := world.Space().AddAll(colliders(walls)); err != nil {
			return nil, nil, err
		}
		shots := make([]salvo.Shot, len(h.rays))
		for i, r := range h.rays {
			way := r.To.Sub(r.From)
			shots[i] = salvo.Shot{Kind: round.Name, From: r.From, Dir: way, Speed: way.Len(), Floor: r.Floor, User: uint64(i)}
		}
		var events []salvo.Event
		passes, err := timing.Passes(h.leastPasses(), least, func() error {
			for i := range shots {
				if _, err := world.Fire(shots[i]); err != nil {
					return err
				}
			}
			events = world.Step()
			return nil
		})
		got := make(answers, len(h.rays))
		for _, e := range events {
			if e.Type == salvo.Hit {
				got[e.User] = append(got[e.User], e.Time)
			}
		}
		return got, passes, err
	}
}

func aBatchATick(caster *spatial.Caster) caster {
	return func(h *heat, least time.Duration) (answers, timing.Series, error) {
		space := new(spatial.Space)
		bodies, err := space.AddAll(h.runners)
		if err != nil {
			return nil, nil, err
		}
		batches, hits := make([]*spatial.Rays, len(h.lap)), make([][]spatial.RayHit, len(h.lap))
		for tick := range batches {
			first, end := h.raysOf(tick)
			batches[tick] = script.Batch(h.rays[first:end], layers.Projectile)
		}
		passes, err := timing.Passes(h.leastPasses(), least, func() (err error) {
			for tick, positions := range h.lap {
				if err := space.MoveAll(bodies, positions); err != nil {
					return err
				}
				if hits[tick], err = caster.AppendFirstHits(hits[tick][:0], space, batches[tick]); err != nil {
					return err
				}
				space.EndTick()
			}
			return nil
		})
		var got answers
		for tick, batch := range batches {
			got = append(got, answersOf(hits[tick], len(batch.From))...)
		}
		return got, passes, err
	}
}
