package detmath

import (
	"math"
	"testing"
)

func TestAgreesWithMath(t *testing.T) {
	for i := -2000; i <= 2000; i++ {
		x := float64(i) / 2000
		sin, cos := Sincos(3 * x)
		for name, pair := range map[string][2]float64{
			"Exp": {Exp(600*x) / math.Exp(600*x), 1},
			"Log": {Log(math.Exp(600*x*x*x)) - 600*x*x*x, 0},
			"Phi": {1 + x + x*x*Phi(2, x), math.Exp(x)},
			"sin": {sin, math.Sin(6 * math.Pi * x)},
			"cos": {cos, math.Cos(6 * math.Pi * x)},
		} {
			if !(math.Abs(pair[0]-pair[1]) < 1e-12) {
				t.Fatalf("%s at step %d: %v, want %v", name, i, pair[0], pair[1])
			}
		}
	}
}

func TestExactValues(t *testing.T) {
	if got, want := [...]float64{Exp(0), Exp(-1e30), Exp(1e30), Log(1)}, [...]float64{1, 0, math.Inf(1), 0}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
	for quarters, want := range [][2]float64{{0, 1}, {1, 0}, {0, -1}, {-1, 0}, {0, 1}} {
		if sin, cos := Sincos(float64(quarters)/4 - 2); [2]float64{sin, cos} != want {
			t.Errorf("%d quarter turns: %v, %v, want %v", quarters, sin, cos, want)
		}
	}
	// The first output of SplitMix64 from the seed 0.
	if got := Mix(0x9e3779b97f4a7c15); got != 0xe220a8397b1dcdaf {
		t.Errorf("Mix gives %#x", got)
	}
}

func TestUniformFillsItsRangeEvenly(t *testing.T) {
	var tenths [10]int
	for i := range uint64(10_000) {
		tenths[int(10*Uniform(i/100, i%100))]++
	}
	for _, n := range tenths {
		if n < 900 || n > 1100 {
			t.Fatalf("tenths %v, want about 1000 each", tenths)
		}
	}
}
