// Package samples divides a CPU profile among the systems that label it.
package samples

import (
	"cmp"
	"slices"

	"github.com/google/pprof/profile"
)

// A Share is the part of the ticks' CPU time that one system took.
type Share struct {
	System  string
	Percent float64
}

// BySystem returns the shares, the largest first, and the number of samples
// that they rest on. Samples with no label are from outside the ticks.
func BySystem(cpuProfile []byte) (shares []Share, total int64, err error) {
	parsed, err := profile.ParseData(cpuProfile)
	if err != nil {
		return nil, 0, err
	}
	counts := map[string]int64{}
	for _, s := range parsed.Sample {
		for _, system := range s.Label["system"] {
			counts[system] += s.Value[0]
			total += s.Value[0]
		}
	}
	for system, n := range counts {
		shares = append(shares, Share{system, 100 * float64(n) / float64(total)})
	}
	slices.SortFunc(shares, func(a, b Share) int {
		return cmp.Or(cmp.Compare(b.Percent, a.Percent), cmp.Compare(a.System, b.System))
	})
	return shares, total, nil
}
