package main

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// A series is a measurement repeated, usually once a round. It is empty if
// the measurement was skipped.
type series []float64

func (s series) quantile(p float64) float64 {
	return stat.Quantile(p, stat.Empirical, slices.Sorted(slices.Values(s)), nil)
}

func (s series) median() float64 { return s.quantile(0.5) }

// over divides s by other, round by round.
func (s series) over(other series) series {
	if len(s) != len(other) {
		return nil
	}
	return floats.DivTo(make(series, len(s)), s, other)
}

func (s series) mean() float64 { return stat.Mean(s, nil) }
