package script

import (
	"slices"

	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// Batch returns the rays as columns, for the colliders that have all of the
// given layers on each ray's floor.
func Batch(rays []Ray, all layers.Mask) *spatial.Rays {
	b := &spatial.Rays{Filter: layers.Filter{All: all}}
	swept := slices.ContainsFunc(rays, func(r Ray) bool { return r.Radius != 0 })
	for _, r := range rays {
		b.From, b.To, b.Floor = append(b.From, r.From), append(b.To, r.To), append(b.Floor, r.Floor)
		if swept {
			b.Radius = append(b.Radius, r.Radius)
		}
	}
	return b
}
