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

	began, paused time.Time
	counting      bool
	stats         runtime.MemStats // as of when counting last started or stopped
}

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
	m.began = time.Now()
}

func (m *meter) endTick(live int) {
	m.millis = append(m.millis, float64(time.Since(m.began))/float64(time.Millisecond))
	m.live = append(m.live, int32(live))
}

// pause leaves what follows out of the measurements, until resume.
func (m *meter) pause() {
	m.paused = time.Now()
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
	m.began = m.began.Add(time.Since(m.paused))
}

func (m *meter) close() {
	m.pause()
	m.counting = false
}

// steadyTicks returns the number of ticks in which allocations were counted.
func (m *meter) steadyTicks() int { return max(len(m.millis)-m.warmUp, 0) }
