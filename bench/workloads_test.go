package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/tools/timing"
	"github.com/salvo-sim/salvo/spatial"
)

func BenchmarkWorkload(b *testing.B) {
	for _, w := range workloads() {
		for _, kernel := range spatial.Kernels() {
			b.Run(w.name+"/"+kernel.String(), func(b *testing.B) {
				g, err := w.start(salvo.Config{Kernel: kernel, Workers: 1}, 1)
				check(b, err)
				defer g.Close()
				for b.Loop() {
					check(b, g.tick())
				}
				count, thing := w.size()
				reportEach(b, uint64(b.N*count), thing)
			})
		}
	}
}

// A figure means nothing if its workload does not do what its name says.
func TestEachWorkloadDoesItsWork(t *testing.T) {
	const ticks = 10
	pierced := func(e salvo.Event) bool { return e.Outcome == salvo.OutcomePierced }
	hit := func(e salvo.Event) bool { return e.Type == salvo.Hit }
	// With a tenth of its rounds, it makes at least so many such events a tick.
	marks := map[string]struct {
		event func(salvo.Event) bool
		least int
	}{
		"rifle":    {func(e salvo.Event) bool { return e.End == salvo.EndStopped }, 7000},
		"pierce":   {pierced, 700},
		"tiles":    {func(e salvo.Event) bool { return e.Type == salvo.Exit }, 700},
		"ricochet": {func(e salvo.Event) bool { return e.Outcome == salvo.OutcomeBounced }, 250},
		"blast":    {func(e salvo.Event) bool { return e.Type == salvo.Blast && e.Collider == 0 }, 20},
		"hell":     {func(e salvo.Event) bool { return e.End == salvo.EndRange }, 40},
		"horde":    {pierced, 50},
		"late":     {func(e salvo.Event) bool { return hit(e) && e.Time < 0 }, 12},
		"match":    {hit, 15},
	}
	for _, w := range workloads() {
		w.live /= 10
		g, err := w.start(salvo.Config{Workers: 1}, 1)
		if err != nil {
			t.Fatal(err)
		}
		mark, found := marks[w.name], 0
		g.blocked = 0
		g.Stepper = func() ([]salvo.Event, int) {
			events := g.World.Step()
			for _, e := range events {
				if mark.event != nil && mark.event(e) {
					found++
				}
			}
			return events, 0
		}
		before := slices.Clone(g.crowd.Positions)
		for range ticks {
			if err := g.tick(); err != nil {
				t.Fatal(err)
			}
		}
		moved := 0
		for i, runner := range g.runners {
			if c, _ := g.World.Space().Collider(runner); c.Position != before[i] {
				moved++
			}
		}
		if found < mark.least*ticks || 2*g.blocked < w.looks*ticks || 10*moved < 9*w.runners {
			t.Errorf("%s: %d events and %d blocked looks a tick; %d runners moved", w.name, found/ticks, g.blocked/ticks, moved)
		}
	}
}

func TestTheTableNamesItsMachineAndHasTheChosenRows(t *testing.T) {
	var out, errs strings.Builder
	if status := run(strings.Fields("-only sight,late -kernel portable -rounds 2 -turn 0"), &out, &errs); status != 0 {
		t.Fatalf("status %d: %s", status, &errs)
	}
	for _, want := range []string{timing.Machine(), "kernel portable", "2 rounds", "\n| `sight` |", "\n| `late` |"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
	if status := run([]string{"-only", "riffle"}, &out, &errs); status != 2 || !strings.Contains(errs.String(), `"riffle"`) {
		t.Errorf("status %d: %s", status, &errs)
	}
}

func TestARowGivesMediansAndNotBestCases(t *testing.T) {
	r := row{
		workload: &workload{name: "a", about: "b", live: 1000},
		one:      timing.Series{30e6, 1e6, 2.5e6},
		two:      timing.Series{0.5e6, 0.25e6, 9e6},
		relative: timing.Series{1, 1.25},
	}
	want := []string{"`a`", "b", "2.50", "1.00 to 30.0", "2,500 a round", "1.25 ×", "0.500"}
	if got := r.cells(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
