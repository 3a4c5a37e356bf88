package main

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	arche "github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/ecs/bridge"
	"github.com/salvo-sim/salvo/spatial"
)

// BenchmarkBridge moves 10,000 circles by Bridge.Sync, and the same circles in
// another world by Space.MoveAll. Working out where they go is timed in neither.
func BenchmarkBridge(b *testing.B) {
	b.Run("walking", func(b *testing.B) { moveThroughBridge(b, 3, 120) })
	// These never leave their proxies, so the batch move is at its cheapest.
	b.Run("shuffling", func(b *testing.B) { moveThroughBridge(b, 0.5, 1) })
}

func moveThroughBridge(b *testing.B, speed float32, ticksEachWay int) {
	const bodies, side = 10_000, 200
	circle := spatial.Collider{Shape: spatial.Circle(salvo.Vec{}, 0.4), Body: true}
	world, err := salvo.New(salvo.Config{})
	check(b, err)
	entities := arche.NewWorld()
	link, err := bridge.New(&entities, world)
	check(b, err)
	round, err := link.NewHitbox(circle)
	check(b, err)
	components := generic.NewMap2[bridge.Pose, bridge.Hitbox](&entities)

	var (
		plain              spatial.Space
		crowd              []arche.Entity
		handles            []spatial.Handle
		positions, strides []salvo.Vec
	)
	rng := rand.New(rand.NewPCG(1, 1))
	for i := range bodies {
		circle.Position = salvo.V(rng.Float32(), rng.Float32()).Scale(side)
		h, err := plain.Add(circle)
		check(b, err)
		handles = append(handles, h)
		positions = append(positions, circle.Position)
		strides = append(strides, salvo.V(speed/60, 0).Rotate(360*rng.Float32()))
		crowd = append(crowd, components.New())
		pose, hitbox := components.Get(crowd[i])
		pose.Position, *hitbox = circle.Position, round
	}
	check(b, link.Sync())

	var batch, bridged []time.Duration
	for tick := 0; b.Loop(); tick++ {
		way := float32(1 - 2*(tick/ticksEachWay%2))
		for i := range positions {
			positions[i] = positions[i].Add(strides[i].Scale(way))
		}
		start := time.Now()
		check(b, plain.MoveAll(handles, positions))
		batch = append(batch, time.Since(start))
		plain.EndTick()

		for i, entity := range crowd {
			pose, _ := components.Get(entity)
			pose.Position = positions[i]
		}
		start = time.Now()
		check(b, link.Sync())
		bridged = append(bridged, time.Since(start))
		world.Space().EndTick()
	}
	b.ReportAllocs()
	b.ReportMetric(median(batch)/bodies, "batch-ns/body")
	b.ReportMetric(median(bridged)/bodies, "bridge-ns/body")
	b.ReportMetric(median(bridged)/median(batch), "bridge/batch")
}

// median returns nanoseconds. Unlike a mean, it leaves out the turns that other processes had.
func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2])
}
