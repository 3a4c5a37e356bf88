package main

import (
	"fmt"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/spatial"
)

// Each of these has a plain case and others that should cost about as much, or no more than their size.

func BenchmarkFilters(b *testing.B) {
	eachLevel(b, func(b *testing.B, l *level.Level) {
		const unused = layers.Mask(1) << 60
		cast := func(name string, space *spatial.Space, change func(*spatial.Rays)) {
			b.Run(name, func(b *testing.B) {
				rays := newRays(l, rifleStep)
				change(rays)
				var caster spatial.Caster
				var hits []spatial.RayHit
				for b.Loop() {
					var err error
					hits, err = caster.AppendFirstHits(hits[:0], space, rays)
					check(b, err)
				}
				reportEach(b, uint64(b.N*len(rays.From)), "ray")
			})
		}
		still, moved := newSpace(b, l), newSpace(b, l)
		for h := range moved.All() {
			check(b, moved.Move(h, spatial.Vec{}))
		}
		moved.EndTick()
		moved.EndTick()

		cast("plain", still, func(*spatial.Rays) {})
		cast("none", still, func(r *spatial.Rays) { r.Filter.None = unused })
		cast("each its own", still, func(r *spatial.Rays) {
			for range r.From {
				r.Filters = append(r.Filters, layers.Filter{All: layers.Projectile, None: unused})
			}
		})
		cast("walls that have moved", moved, func(*spatial.Rays) {})
	})
}

func benchmarkBlast(b *testing.B, colliders []spatial.Collider, radius float32) {
	world, err := salvo.New(salvo.Config{Workers: 1})
	check(b, err)
	_, err = world.Space().AddAll(colliders)
	check(b, err)
	events := 0
	for b.Loop() {
		_, err := world.Explode(salvo.Explosion{Position: spatial.V(0.3, 0.4), Radius: radius, Damage: 1})
		check(b, err)
		events = len(world.Step())
	}
	b.ReportAllocs()
	b.ReportMetric(float64(events), "events")
}

func BenchmarkBlastInSolidTerrain(b *testing.B) {
	const cave, rock = 16, 128 // tiles from the middle
	var tiles []spatial.Collider
	for y := -rock; y < rock; y++ {
		for x := -rock; x < rock; x++ {
			if corner := spatial.V(float32(x), float32(y)); max(x, y) >= cave || min(x, y) < -cave {
				tiles = append(tiles, spatial.Collider{Shape: spatial.Box(corner, corner.Add(spatial.V(1, 1)))})
			}
		}
	}
	for _, radius := range []float32{32, 64, 128} {
		b.Run(fmt.Sprint("radius ", radius), func(b *testing.B) { benchmarkBlast(b, tiles, radius) })
	}
}

func BenchmarkBlastInAPile(b *testing.B) {
	for _, bodies := range []int{500, 5000} {
		b.Run(fmt.Sprint(bodies, " bodies"), func(b *testing.B) {
			pile := make([]spatial.Collider, bodies)
			for i := range pile {
				pile[i] = spatial.Collider{Shape: spatial.Circle(spatial.Vec{}, 0.3), Position: spatial.V(2, 0), Body: true}
			}
			benchmarkBlast(b, pile, 6)
		})
	}
}
