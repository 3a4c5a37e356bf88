package netcode

import (
	"math"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
)

// A turn is a change of velocity as a complex factor: a rotation and a scaling.
// The zero turn stands for none.
type turn salvo.Vec

func turnBetween(from, to salvo.Vec) turn {
	ax, ay := float64(from.X), float64(from.Y)
	bx, by := float64(to.X), float64(to.Y)
	squared := float64(ax*ax) + float64(ay*ay)
	return turn{
		X: predictable((float64(ax*bx) + float64(ay*by)) / squared),
		Y: predictable((float64(ax*by) - float64(ay*bx)) / squared),
	}
}

func (t turn) of(v salvo.Vec) salvo.Vec {
	if t == (turn{}) {
		return v
	}
	tx, ty := float64(t.X), float64(t.Y)
	vx, vy := float64(v.X), float64(v.Y)
	return salvo.V(predictable(float64(vx*tx)-float64(vy*ty)), predictable(float64(vx*ty)+float64(vy*tx)))
}

// code leaves the turn out of version 1, which is sent no steering.
func (t *turn) code(c *bitpack.Coder) {
	if c.Extended() && c.Flag(*t != turn{}) {
		c.Floats(&t.X, &t.Y)
	}
}

// A steering is the velocity that the game gave a round before a tick's flight.
// The round is expected to repeat its last turn. The smaller part of the velocity
// is sent first, and the expected speed then says nearly all about the larger.
type steering struct{ minor, major residual }

// steeringOf returns the steering that takes a round from one velocity to another.
func steeringOf(from, to salvo.Vec, last turn) steering {
	expected := last.of(from)
	if math.Abs(float64(expected.X)) > math.Abs(float64(expected.Y)) {
		expected, to = swapped(expected), swapped(to)
	}
	return steering{residualOf(to.X, expected.X), residualOf(to.Y, majorPart(expected, to.X))}
}

// velocity is the inverse of steeringOf.
func (s steering) velocity(from salvo.Vec, last turn) salvo.Vec {
	expected := last.of(from)
	swap := math.Abs(float64(expected.X)) > math.Abs(float64(expected.Y))
	if swap {
		expected = swapped(expected)
	}
	minor := s.minor.from(expected.X)
	to := salvo.V(minor, s.major.from(majorPart(expected, minor)))
	if swap {
		return swapped(to)
	}
	return to
}

func swapped(v salvo.Vec) salvo.Vec { return salvo.V(v.Y, v.X) }

// majorPart returns the y that makes (x, y) as long as the expected vector, and on its side.
func majorPart(expected salvo.Vec, x float32) float32 {
	square := func(f float32) float64 { return float64(float64(f) * float64(f)) }
	y := math.Sqrt(square(expected.X) + square(expected.Y) - square(x))
	return predictable(math.Copysign(y, float64(expected.Y)))
}

func (s *steering) code(c *bitpack.Coder) {
	s.minor.code(c)
	s.major.code(c)
}
