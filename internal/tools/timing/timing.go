// Package timing repeats a measurement and sums it up, for the commands that publish figures.
package timing

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/cpuid/v2"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// A Series is a measurement repeated. It is empty if the measurement was skipped.
type Series []float64

// Quantile returns the value that the share p of the series does not exceed.
func (s Series) Quantile(p float64) float64 {
	return stat.Quantile(p, stat.Empirical, slices.Sorted(slices.Values(s)), nil)
}

// Median returns the middle value, or the lower of the two in the middle.
func (s Series) Median() float64 { return s.Quantile(0.5) }

// Mean returns the average.
func (s Series) Mean() float64 { return stat.Mean(s, nil) }

// Over divides s by other, value by value. It returns nil if they differ in length.
func (s Series) Over(other Series) Series {
	if len(s) != len(other) {
		return nil
	}
	return floats.DivTo(make(Series, len(s)), s, other)
}

// Passes returns the nanoseconds of each run of pass. It runs that at least count times
// and for at least the given time, after once to warm the caches.
func Passes(count int, least time.Duration, pass func() error) (nanos Series, err error) {
	err = pass()
	for total := time.Duration(0); err == nil && (len(nanos) < count || total < least); {
		start := time.Now()
		err = pass()
		took := time.Since(start)
		nanos, total = append(nanos, float64(took)), total+took
	}
	return nanos, err
}

// Machine describes the CPU and the Go that the figures are from.
func Machine() string {
	cpu := &cpuid.CPU
	name := strings.TrimSpace(cpu.BrandName)
	if name == "" {
		name = "an unnamed CPU"
	}
	if cpu.Family != 0 { // a virtual machine's brand may not tell one generation from another
		name += fmt.Sprintf(" (family %d, model %d)", cpu.Family, cpu.Model)
	}
	return fmt.Sprintf("%s, %d CPUs, %s %s/%s", name, runtime.NumCPU(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
