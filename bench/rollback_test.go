package main

import (
	"slices"
	"testing"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/tools/scene"
	"github.com/salvo-sim/salvo/level"
)

const replayedTicks = 8

// BenchmarkRollback has 16 players go back 8 ticks, and play and save each again.
// It compares that with those ticks alone, and with the same in a level ten times as large.
func BenchmarkRollback(b *testing.B) {
	eachLevel(b, func(b *testing.B, l *level.Level) {
		b.Run("no history", func(b *testing.B) { rollBack(b, l, 0) })
		b.Run("history", func(b *testing.B) { rollBack(b, l, 12) })
	})
}

func rollBack(b *testing.B, l *level.Level, history int) {
	plain, small, large := newDuel(b, l, history), newDuel(b, l, history), newDuel(b, tenfold(l), history)
	small.advance(b)
	large.advance(b)
	var alone, replayed, replayedInLarge []time.Duration
	for b.Loop() {
		// All three play the same ticks, and go on so as to meet reloads and every weapon.
		start := time.Now()
		play(b, plain.Scene, replayedTicks)
		alone = append(alone, time.Since(start))
		replayed = append(replayed, small.replay(b))
		replayedInLarge = append(replayedInLarge, large.replay(b))
		small.advance(b)
		large.advance(b)
	}
	b.ReportAllocs()
	b.ReportMetric(median(alone), "alone-ns")
	b.ReportMetric(median(replayed), "replayed-ns")
	b.ReportMetric(median(replayed)/median(alone), "replayed/alone")
	b.ReportMetric(median(replayedInLarge)/median(replayed), "tenfold/replayed")
}

// A duel is a scene that is played for rollback.
type duel struct {
	*scene.Scene
	confirmed salvo.Checkpoint
	shooters  []scene.Shooter // the game's own state at that time
	ring      [replayedTicks]salvo.Checkpoint
}

func newDuel(b *testing.B, l *level.Level, history int) *duel {
	d := &duel{Scene: newScene(b, scene.Config{World: salvo.Config{Workers: 1}, Level: l, Shooters: 16, Seed: 1}, 0)}
	d.World.Space().KeepHistory(history)
	play(b, d.Scene, 120)
	return d
}

// advance confirms the present, and plays on from it.
func (d *duel) advance(b *testing.B) {
	check(b, d.World.Save(&d.confirmed))
	d.shooters = append(d.shooters[:0], d.Shooters...)
	d.playAndSave(b)
}

func (d *duel) replay(b *testing.B) time.Duration {
	start := time.Now()
	check(b, d.World.Rollback(&d.confirmed))
	copy(d.Shooters, d.shooters)
	d.playAndSave(b)
	return time.Since(start)
}

func (d *duel) playAndSave(b *testing.B) {
	for i := range d.ring {
		play(b, d.Scene, 1)
		check(b, d.World.Save(&d.ring[i]))
	}
}

// tenfold returns ten of a level, in two rows. The players stay in the first.
func tenfold(l *level.Level) *level.Level {
	var lo, hi salvo.Vec
	for _, c := range l.Colliders {
		from, to := c.Shape.Bounds()
		lo, hi = salvo.V(min(lo.X, from.X), min(lo.Y, from.Y)), salvo.V(max(hi.X, to.X), max(hi.Y, to.Y))
	}
	size := hi.Sub(lo)
	large := *l
	large.Colliders = slices.Repeat(l.Colliders, 10)
	for i := range large.Colliders {
		c, nth := &large.Colliders[i], i/len(l.Colliders)
		c.Position = c.Position.Add(salvo.V(float32(nth%5)*size.X, float32(nth/5)*size.Y))
	}
	return &large
}
