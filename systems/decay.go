package systems

import (
	"math"

	"github.com/salvo-sim/salvo/internal/detmath"
)

// decays remembers some recent exponentials. Most losses are those of a few kinds
// at the costs of a few materials.
type decays [1 << decayBits]struct {
	exponent float64
	share    float32
}

const decayBits = 6

// exp returns e to a power that is not above zero.
func (d *decays) exp(exponent float64) float32 {
	const golden = 0x9e3779b97f4a7c15 // spreads the bits of a number over its highest
	entry := &d[math.Float64bits(exponent)*golden>>(64-decayBits)]
	if entry.exponent != exponent || exponent == 0 {
		entry.exponent, entry.share = exponent, float32(detmath.Exp(exponent))
	}
	return entry.share
}
