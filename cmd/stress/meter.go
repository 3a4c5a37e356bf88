package main

import (
	"runtime"
	"slices"
	"time"
)

// A meter times ticks and counts the allocations in them.
type meter struct {
	millis []float64 // of each tick
	live   []int32   // projectiles flown in each tick
	warmUp int       // the ticks before allocations count
	allocs uint64
	cpu    time.Duration // that the process used in all the ticks

	began, paused instant
	counting      bool
	stats         runtime.MemStats // as of when counting last started or stopped
}

// An instant is a reading of the wall clock and of the process's CPU time.
type instant struct {
	wall time.Time
	cpu  time.Duration
}

// starting and stopping read the CPU time, which is slow to get, outside the span of the wall clock.
func starting() instant { return instant{cpu: cpuTime(), wall: time.Now()} }
func stopping() instant { return instant{wall: time.Now(), cpu: cpuTime()} }

// warmUpSeconds is long enough for every built-in weapon to have reloaded and
// every fuse to have run, and so for the world's buffers to have grown.
const warmUpSeconds = 5

func newMeter(ticks int, rate float64) meter {
	return meter{warmUp: min(ticks/2, int(warmUpSeconds*rate))}
}

func (m *meter) beginTick() {
	if len(m.millis) == cap(m.millis) || len(m.live) == cap(m.live) {
		m.pause()
		m.millis, m.live = slices.Grow(m.millis, 1024), slices.Grow(m.live, 1024)
		m.resume()
	}
	if len(m.millis) == m.warmUp {
		m.counting = true
		runtime.ReadMemStats(&m.stats)
	}
	m.began = starting()
}

func (m *meter) endTick(live int) {
	now := stopping()
	m.cpu += now.cpu - m.began.cpu
	m.millis = append(m.millis, float64(now.wall.Sub(m.began.wall))/float64(time.Millisecond))
	m.live = append(m.live, int32(live))
}

// pause leaves what follows out of the measurements, until resume.
func (m *meter) pause() {
	m.paused = stopping()
	if m.counting {
		before := m.stats.Mallocs
		runtime.ReadMemStats(&m.stats)
		m.allocs += m.stats.Mallocs - before
	}
}

func (m *meter) resume() {
	if m.counting {
		runtime.ReadMemStats(&m.stats)
	}
	now := starting()
	m.began.wall = m.began.wall.Add(now.wall.Sub(m.paused.wall))
	m.began.cpu += now.cpu - m.paused.cpu
}

func (m *meter) close() {
	m.pause()
	m.counting = false
}

// steadyTicks returns the number of ticks in which allocations were counted.
func (m *meter) steadyTicks() int { return max(len(m.millis)-m.warmUp, 0) }

// serialShare returns the share of the ticks' work that ran on one goroutine, by Amdahl's law:
// with that share s, and the rest spread over the cores, wall = cpu·s + cpu·(1-s)/cores.
// So whatever leaves a core idle counts, be it in the library or in the scene.
func serialShare(wall, cpu float64, cores int) float64 {
	n := float64(cores)
	return min(max((n*wall/cpu-1)/(n-1), 0), 1)
}
