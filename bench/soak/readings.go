package main

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"time"
)

// readings are taken at even intervals of a run.
type readings struct{ heap, goroutines []int }

const readingsInARun = 40

// watch calls tick that many times, and settle before each reading, which it prints.
func watch(out io.Writer, ticks int, tick, settle func() error) (r readings, err error) {
	fmt.Fprintf(out, "%8s %10s %11s\n", "time", "heap KiB", "goroutines")
	for done := 1; done <= ticks; done++ {
		if err := tick(); err != nil {
			return r, fmt.Errorf("tick %d: %w", done, err)
		}
		if done*readingsInARun/ticks > len(r.heap) {
			if err := settle(); err != nil {
				return r, err
			}
			heap, goroutines := liveHeap(), runtime.NumGoroutine()
			r.heap, r.goroutines = append(r.heap, heap), append(r.goroutines, goroutines)
			fmt.Fprintf(out, "%8v %10d %11d\n", time.Duration(done/rate)*time.Second, heap>>10, goroutines)
		}
	}
	return r, nil
}

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // what the first left to cleanups and pools
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// quarters returns the medians of the second and the last quarter of a run.
// The first is left for buffers to reach their size.
func quarters(values []int) (early, late int) {
	n := len(values) / 4
	median := func(part []int) int { return slices.Sorted(slices.Values(part))[n/2] }
	return median(values[n : 2*n]), median(values[len(values)-n:])
}

// flatShare is the growth that passes for a buffer that has set a new record.
const flatShare = 0.03

func (r readings) checkHeap(out io.Writer) error {
	early, late := quarters(r.heap)
	growth := float64(late-early) / float64(early)
	fmt.Fprintf(out, "median heap: %d KiB in the second quarter, %d KiB in the last (%+.1f%%)\n", early>>10, late>>10, 100*growth)
	if growth > flatShare {
		return fmt.Errorf("the heap grew by more than %g%%", 100*flatShare)
	}
	return nil
}

func (r readings) checkGoroutines() error {
	if early, late := quarters(r.goroutines); late > early {
		return fmt.Errorf("the goroutines grew from %d to %d", early, late)
	}
	return nil
}

// awaitGoroutines waits until no more than that many are left.
func awaitGoroutines(want int, patience time.Duration) error {
	for end := time.Now().Add(patience); runtime.NumGoroutine() > want; time.Sleep(time.Millisecond) {
		if time.Now().After(end) {
			return fmt.Errorf("%d goroutines are left over", runtime.NumGoroutine()-want)
		}
	}
	return nil
}
