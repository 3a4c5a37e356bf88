package geom

import (
	"math"
	"testing"
)

func TestAllInWorldAgreesWithInWorld(t *testing.T) {
	beyond, infinity := math.Nextafter32(MaxCoordinate, 1e9), float32(math.Inf(1))
	parts := []float32{0, 1, MaxCoordinate, -MaxCoordinate, beyond, -beyond, infinity, -infinity, float32(math.NaN()), math.Float32frombits(math.MaxUint32)}
	for _, x := range parts {
		for _, y := range parts {
			if p := V(x, y); AllInWorld([]Vec{{}, p, {}}) != p.InWorld() {
				t.Errorf("%v: InWorld is %t, and AllInWorld is not", p, p.InWorld())
			}
		}
	}
}
