package netcode

import (
	"math"
	"math/bits"

	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
)

// A residual is how far a float32 is from a prediction that both ends can make,
// counted in the floats that lie between. It is exact, and short if the prediction is good.
type residual int32

// ordinal numbers the floats in order of their values.
func ordinal(x float32) int32 { return flipNegative(int32(math.Float32bits(x))) }

// flipNegative turns sign and magnitude into two's complement, and back.
func flipNegative(n int32) int32 {
	if n < 0 {
		return n ^ math.MaxInt32
	}
	return n
}

// predictable rounds a prediction. One that is not finite becomes zero, since machines differ in the bits of a NaN.
func predictable(x float64) float32 {
	if !(math.Abs(x) <= math.MaxFloat32) {
		return 0
	}
	return float32(x)
}

func residualOf(actual, predicted float32) residual {
	return residual(ordinal(actual) - ordinal(predicted))
}

// from returns the actual value.
func (r residual) from(predicted float32) float32 {
	return math.Float32frombits(uint32(flipNegative(ordinal(predicted) + int32(r))))
}

// code counts 0, -1, 1, -2 and so on, and codes how many digits that number has and then the digits.
func (r *residual) code(c *bitpack.Coder) {
	n := uint32(*r<<1 ^ *r>>31)
	if !c.Flag(n != 0) {
		*r = 0
		return
	}
	width := int(c.Bits(uint64(bits.Len32(n)-1), 5)) // after the leading 1, which is not sent
	n = 1<<width | uint32(c.Bits(uint64(n&(1<<width-1)), width))
	*r = residual(n>>1) ^ -residual(n&1)
}
