package main

import (
	"slices"
	"time"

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
		cast := func(rays []script.Ray, least time.Duration) ([]float32, timing.Series, error) {
			batch := script.Batch(rays, layers.Projectile)
			var hits []spatial.RayHit
			passes, err := timing.Passes(leastPasses, least, func() (err error) {
				hits, err = caster.AppendFirstHits(hits[:0], space, batch)
				return err
			})
			t := slices.Repeat([]float32{miss}, len(rays))
			for _, hit := range hits {
				t[hit.Ray] = hit.T
			}
			return t, passes, err
		}
		entered = append(entered, &contestant{family: "salvo", name: salvoName(kernel), cast: cast})
	}
	return entered, nil
}
