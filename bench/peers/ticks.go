package main

import (
	"runtime"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/tools/scene"
	"github.com/salvo-sim/salvo/internal/tools/timing"
)

// A tickTrial times the whole ticks of one scene, as the stress command does.
type tickTrial struct {
	name  string
	scene *scene.Scene
	nanos timing.Series // a step, in each round
	ticks timing.Series // the nanoseconds of every tick
}

// tickTrials holds the scenes that the targets compare.
type tickTrials struct {
	live                                      int
	huge, usual, twoWorkers, small, smallPool tickTrial
	snipers, snipersOnTwo                     tickTrial

	projectileBytes, processBytes float64
}

func newTickTrials(c scene.Config, live int) (*tickTrials, error) {
	t := &tickTrials{live: live}
	for _, trial := range []struct {
		*tickTrial
		weapon, name         string
		live, workers, ticks int
	}{
		{&t.huge, "rifle", "one worker", 10 * live, 1, 5},
		{&t.usual, "rifle", "one worker", live, 1, 10},
		{&t.twoWorkers, "rifle", "two workers", live, 2, 10},
		{&t.small, "rifle", "one worker", live / 100, 1, 100},
		{&t.smallPool, "rifle", "default workers", live / 100, 0, 100},
		{&t.snipers, "sniper", "one worker", live, 1, 10},
		{&t.snipersOnTwo, "sniper", "two workers", live, 2, 10},
	} {
		c.Shooters, c.Weapon, c.Live, c.World.Workers = 256, trial.weapon, trial.live, trial.workers
		s, err := scene.New(c)
		for i := 0; i < trial.ticks && err == nil; i++ {
			_, err = s.Tick()
		}
		if err != nil {
			return nil, err
		}
		*trial.tickTrial = tickTrial{name: grouped(trial.live) + " " + trial.weapon + " rounds, " + trial.name, scene: s}
		if trial.tickTrial == &t.huge {
			t.processBytes = float64(memory().Sys)
		}
	}
	var err error
	t.projectileBytes, err = weighProjectile(10 * live)
	return t, err
}

func (t *tickTrials) all() []*tickTrial {
	return []*tickTrial{&t.usual, &t.twoWorkers, &t.huge, &t.small, &t.smallPool, &t.snipers, &t.snipersOnTwo}
}

func (t *tickTrials) run(turn time.Duration, rounds int) error {
	runtime.GC()
	for _, trial := range t.all() {
		count := leastPasses
		if trial == &t.usual { // its 99th percentile needs many ticks
			count += 200 / rounds
		}
		ticks, err := timing.Passes(count, turn, func() error {
			_, err := trial.scene.Tick()
			return err
		})
		if err != nil {
			return err
		}
		trial.nanos, trial.ticks = append(trial.nanos, ticks.Mean()/float64(trial.scene.Live)), append(trial.ticks, ticks...)
	}
	return nil
}

// weighProjectile returns the heap that a full world holds for each of n
// projectiles, spare capacity included.
func weighProjectile(n int) (float64, error) {
	w, err := salvo.New(salvo.Config{Capacity: n})
	before := memory().HeapAlloc
	for i := 0; i < n && err == nil; i++ {
		_, err = w.Fire(salvo.Shot{Kind: "rifle", Dir: salvo.V(1, 0)})
	}
	after := memory().HeapAlloc
	runtime.KeepAlive(w)
	return (float64(after) - float64(before)) / float64(n), err
}

func memory() (m runtime.MemStats) {
	runtime.GC()
	runtime.ReadMemStats(&m)
	return m
}
