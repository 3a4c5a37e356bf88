// Package fuzzing has what the fuzz targets share.
package fuzzing

import (
	"flag"
	"math/rand/v2"
	"runtime/debug"
	"testing"
)

// Run is f.Fuzz, but minimises nothing unless -fuzzminimizetime is given. By default
// Go spends a minute on shrinking each input that reaches new code. Here nearly
// every early input does, so ten minutes would try little more than ten of them.
func Run[Target any](f *testing.F, target Target) {
	const name = "test.fuzzminimizetime"
	given := false
	flag.Visit(func(set *flag.Flag) { given = given || set.Name == name })
	if !given {
		if err := flag.Set(name, "0s"); err != nil {
			f.Fatal(err)
		}
	}
	// Each input makes new worlds, and with so small a heap the collector would take a third of the time.
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	f.Fuzz(target)
}

// Bytes returns some random bytes, which depend on the seed alone.
func Bytes(seed, length int) []byte {
	data, rng := make([]byte, length), rand.NewPCG(uint64(seed), 0)
	for i := range data {
		data[i] = byte(rng.Uint64())
	}
	return data
}
