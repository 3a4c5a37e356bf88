package level

import (
	"fmt"

	"github.com/salvo-sim/salvo/spatial"
)

// flatTop stands for a top of 0 in a file, since a collider's zero Top means
// that it has none. It is about a micrometre.
const flatTop = 0x1p-20

// flatTopDoubt is the warning for a top of 0, which is also what a spreadsheet
// or Tiled fills in for a number that nobody has typed.
const flatTopDoubt = "0 is flat on the ground, so any shot with a height passes over: leave it empty for no top"

// topOf returns the Top of a collider for a top that a file gives.
func topOf(written float32) (float32, error) {
	if written < 0 {
		return 0, fmt.Errorf("%g is negative", written)
	}
	return max(written, flatTop), nil
}

// spinAbout makes a collider turn by itself about a point, and leaves its shape where it is.
func spinAbout(c *spatial.Collider, pivot spatial.Vec, spin float32) {
	c.Shape = c.Shape.Translate(pivot.Scale(-1))
	c.Position, c.Spin = pivot, spin
}
