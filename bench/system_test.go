package main

import (
	"bytes"
	"context"
	"runtime/pprof"
	"testing"

	"github.com/salvo-sim/salvo/internal/tools/samples"
	"github.com/salvo-sim/salvo/level"
)

// The systems take turns on chunks that stay in cache, so timing one alone
// would flatter or wrong it. This divides a real tick by its profile's labels.
func BenchmarkSystems(b *testing.B) {
	eachLevel(b, func(b *testing.B, l *level.Level) {
		c := rifles(l)
		c.World.Profile = context.Background()
		s := newScene(b, c, 10)
		var profile bytes.Buffer
		if err := pprof.StartCPUProfile(&profile); err != nil {
			b.Skip("it needs the CPU profiler for itself:", err)
		}
		defer pprof.StopCPUProfile()
		before := s.Steps
		for b.Loop() {
			play(b, s, 1)
		}
		pprof.StopCPUProfile()
		shares, _, err := samples.BySystem(profile.Bytes())
		check(b, err)
		reportEach(b, s.Steps-before, "step")
		for _, share := range shares {
			b.ReportMetric(share.Percent/100*float64(b.Elapsed())/float64(s.Steps-before), share.System+"-ns/step")
		}
	})
}

func BenchmarkMoveHitboxes(b *testing.B) {
	eachLevel(b, func(b *testing.B, l *level.Level) {
		s := newScene(b, rifles(l), 0)
		for b.Loop() {
			check(b, s.Walk())
			s.World.Space().EndTick()
		}
		reportEach(b, uint64(b.N*len(s.Shooters)), "body")
	})
}

func BenchmarkSpawn(b *testing.B) {
	s := newScene(b, rifles(nil), 10)
	before := s.Shots
	for b.Loop() {
		check(b, s.Fire())
		b.StopTimer()
		s.Step()
		b.StartTimer()
	}
	reportEach(b, s.Shots-before, "shot")
}
