package scene

import (
	"math"
	"math/rand/v2"

	"github.com/salvo-sim/salvo"
)

// A Compass deals random directions, of unit length, from a list that is made once.
// So choosing them adds nothing to the tick that is being timed.
type Compass struct {
	dirs []salvo.Vec
	rng  *rand.Rand
}

// CompassRun is the most directions that can be drawn at once.
const CompassRun = 4096

// NewCompass returns the compass of a seed.
func NewCompass(seed uint64) Compass {
	// The list is too long for a CPU to learn its branches, and short enough to stay in cache.
	c := Compass{dirs: make([]salvo.Vec, 4*CompassRun), rng: rand.New(rand.NewPCG(seed, 2))}
	for i := range c.dirs {
		c.dirs[i] = Direction(c.rng.Uint64()).Unit()
	}
	return c
}

// Draw returns n directions, which must not be changed.
func (c Compass) Draw(n int) []salvo.Vec { return c.dirs[c.rng.IntN(len(c.dirs)-n+1):][:n] }

// Direction turns random bits into a direction, of a length from 1 to 4 and
// within a degree of uniform. It has no branch: it takes an angle within ±45°,
// by a cubic for its tangent, and doubles that twice.
func Direction(bits uint64) salvo.Vec {
	u := float32(float32(int32(bits>>32)) * (1.0 / (1 << 31)))
	v := salvo.V(1, float32(u*(math.Pi/4+float32(float32(u*u)*(1-math.Pi/4)))))
	v = product(v, v)
	return product(v, v)
}

// product multiplies two vectors as complex numbers, which adds their angles.
func product(a, b salvo.Vec) salvo.Vec {
	return salvo.V(float32(a.X*b.X)-float32(a.Y*b.Y), float32(a.X*b.Y)+float32(a.Y*b.X))
}
