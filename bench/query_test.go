package main

import (
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/detmath"
	"github.com/salvo-sim/salvo/internal/tools/scene"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/spatial"
)

// newRays returns rays from spawn points, too many for a CPU to learn their branches.
func newRays(l *level.Level, length float32) *spatial.Rays {
	rays := &spatial.Rays{Filter: layers.Filter{All: layers.Projectile}}
	for i := range uint64(50_000) {
		bits := detmath.Mix(i)
		s := l.Spawns[uint32(bits)%uint32(len(l.Spawns))]
		rays.From, rays.Floor = append(rays.From, s.Position), append(rays.Floor, s.Floor)
		rays.To = append(rays.To, s.Position.Add(scene.Direction(bits).Unit().Scale(length)))
	}
	return rays
}

func BenchmarkCastBatch(b *testing.B) {
	eachLevel(b, func(b *testing.B, l *level.Level) {
		space := newSpace(b, l)
		for _, c := range []struct {
			name string
			rays *spatial.Rays
		}{{"rifle", newRays(l, rifleStep)}, {"slow", newRays(l, 0.5)}} {
			for _, k := range spatial.Kernels() {
				b.Run(c.name+"/"+k.String(), func(b *testing.B) {
					caster, err := spatial.NewCaster(k)
					check(b, err)
					hits := make([]spatial.RayHit, 0, len(c.rays.From))
					for b.Loop() {
						hits, err = caster.AppendFirstHits(hits[:0], space, c.rays)
						check(b, err)
					}
					reportEach(b, uint64(b.N*len(c.rays.From)), "ray")
				})
			}
		}
	})
}

func BenchmarkQuery(b *testing.B) {
	eachLevel(b, func(b *testing.B, l *level.Level) {
		world, rays := newScene(b, rifles(l), 0).World, newRays(l, rifleStep)
		space := world.Space()
		each := func(name string, query func(spatial.Ray, layers.Floor) error) {
			b.Run(name, func(b *testing.B) {
				b.ReportAllocs()
				for i := 0; b.Loop(); i = (i + 1) % len(rays.From) {
					check(b, query(rays.Ray(i), rays.Floor[i]))
				}
			})
		}
		each("first hit", func(r spatial.Ray, _ layers.Floor) error {
			_, err := space.Cast(r)
			return err
		})
		var hits []spatial.Hit
		each("all hits", func(r spatial.Ray, _ layers.Floor) (err error) {
			hits, err = space.AppendHits(hits[:0], r)
			return err
		})
		each("line of sight", func(r spatial.Ray, _ layers.Floor) error {
			_, err := space.Visible(r.From, r.To, r.Filter)
			return err
		})
		var found []spatial.Handle
		each("overlap", func(r spatial.Ray, _ layers.Floor) (err error) {
			found, err = space.AppendOverlaps(found[:0], spatial.Circle(r.From, 3), r.Filter)
			return err
		})
		each("slide", func(r spatial.Ray, floor layers.Floor) error {
			_, err := space.Slide(spatial.Ray{From: r.From, To: r.At(0.1), Radius: 0.35, Filter: layers.Filter{All: layers.On(floor) | layers.Movement}})
			return err
		})
		var path salvo.Path
		each("preview", func(r spatial.Ray, floor layers.Floor) error {
			return world.Preview(&path, salvo.Shot{Kind: "ricochet", From: r.From, Dir: r.To.Sub(r.From), Floor: floor})
		})
	})
}

func BenchmarkSnapshot(b *testing.B) {
	eachLevel(b, func(b *testing.B, l *level.Level) {
		c := rifles(l)
		c.Live, c.Weapon = 10_000, ""
		world := newScene(b, c, 10).World
		data, err := world.AppendSnapshot(nil)
		check(b, err)
		b.Run("save", func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				data, err = world.AppendSnapshot(data[:0])
				check(b, err)
			}
		})
		b.Run("restore", func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				check(b, world.Restore(data))
			}
		})
	})
}
