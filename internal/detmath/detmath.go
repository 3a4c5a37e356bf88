// Package detmath is arithmetic that gives the same bits on every machine.
//
// The math package does not: its transcendental functions differ between
// CPUs. Go may also fuse a*b + c into one rounding unless the product is
// converted explicitly, so every product that feeds a sum here, and anywhere
// else in the simulation, is written float64(a*b) or float32(a*b).
package detmath

import "math"

// Exp returns e**x.
func Exp(x float64) float64 {
	switch {
	case x < -700:
		return 0
	case x > 700:
		return math.Inf(1)
	}
	k := math.Round(x / math.Ln2)
	r := x - float64(k*math.Ln2)
	const bias, mantissaBits = 1023, 52
	twoToTheK := math.Float64frombits(uint64(bias+int(k)) << mantissaBits)
	return float64((1 + float64(r*Phi(1, r))) * twoToTheK)
}

// Phi returns the sum of x**k / (k+n)! over k, for |x| <= 1 and n of 1 or 2.
// Phi(1, x) is (e**x - 1)/x without the cancellation near zero.
func Phi(n int, x float64) float64 {
	terms := 17
	if math.Abs(x) < 1.0/16 {
		terms = 8
	}
	sum := 1.0
	for k := n + terms; k > n; k-- {
		sum = 1 + float64(sum*float64(x*reciprocals[k]))
	}
	return float64(sum * reciprocals[n])
}

// reciprocals spares the series their divisions. It is never written.
var reciprocals = [...]float64{
	0, 1, 1. / 2, 1. / 3, 1. / 4, 1. / 5, 1. / 6, 1. / 7, 1. / 8, 1. / 9, 1. / 10, 1. / 11,
	1. / 12, 1. / 13, 1. / 14, 1. / 15, 1. / 16, 1. / 17, 1. / 18, 1. / 19, 1. / 20, 1. / 21,
}

// Log returns the natural logarithm of a positive, finite x.
func Log(x float64) float64 {
	m, e := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, e = m+m, e-1
	}
	s := (m - 1) / (m + 1)
	s2, sum := s*s, 0.0
	for k := 19; k > 0; k -= 2 {
		sum = reciprocals[k] + float64(sum*s2)
	}
	return float64(2*s*sum) + float64(float64(e)*math.Ln2)
}

// Sincos returns the sine and cosine of an angle given in turns, so that
// quarter turns are exact.
func Sincos(turns float64) (sin, cos float64) {
	quarters := float64(4 * (turns - math.Floor(turns)))
	q := math.Round(quarters)
	x := (quarters - q) * (math.Pi / 2)
	x2 := x * x
	sin, cos = 1, 1
	for k := 16; k > 0; k -= 2 {
		term := x2 * reciprocals[k]
		sin = 1 - float64(sin*(term*reciprocals[k+1]))
		cos = 1 - float64(cos*(term*reciprocals[k-1]))
	}
	sin = float64(sin * x)
	switch q {
	case 1:
		return cos, 0 - sin
	case 2:
		return 0 - sin, -cos
	case 3:
		return -cos, sin
	}
	return sin, cos
}

// Mix scrambles x, one to one. It is the finaliser of SplitMix64.
func Mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Uniform returns the nth number, in [0, 1), of the sequence that seed names.
func Uniform(seed, n uint64) float64 {
	return float64(float64(Mix(Mix(seed)+(n+1)*0x9e3779b97f4a7c15)>>11) / (1 << 53))
}
