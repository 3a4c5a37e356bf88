package netcode

import (
	"math"
	"time"

	"github.com/salvo-sim/salvo"
)

// A moment is a time, or a span of it, in 64ths of a tick.
type moment int64

const (
	momentBits        = 6
	wholeTick  moment = 1 << momentBits
)

func momentOf(ticks float64) moment { return moment(math.Floor(ticks * float64(wholeTick))) }

func startOf(tick uint64) moment { return moment(tick) * wholeTick }

func (m moment) ticks() float64 { return float64(m) / float64(wholeTick) }

// stretched returns an allowance of time. Below 20 ticks a second it stays the
// same number of ticks, since the waits that it covers are counted in those.
func stretched(d time.Duration, rate float64) time.Duration {
	return time.Duration(float64(d) * max(20/rate, 1))
}

// A bearing is a direction as a place on the outline of a square, which takes
// no trigonometry and keeps the axes and diagonals exact. Its top two bits
// choose the side: +x, +y, -x or -y.
type bearing uint16

const (
	aimBits    = 16
	normalBits = 8
)

// bearingOf takes a direction that is finite and not zero.
func bearingOf(dir salvo.Vec, bits int) bearing {
	x, y, side := float64(dir.X), float64(dir.Y), 0
	for ; side < 3 && x < math.Abs(y); side++ {
		x, y = y, -x
	}
	half := 1 << (bits - 3)
	return bearing((2*half*side + half + int(math.Round(y/x*float64(half)))) & (1<<bits - 1))
}

func (b bearing) dir(bits int) salvo.Vec {
	half := 1 << (bits - 3)
	dir := salvo.V(1, float32(int(b)%(2*half)-half)/float32(half))
	for range int(b) / (2 * half) {
		dir = salvo.V(0-dir.Y, dir.X)
	}
	return dir
}

// A grid is the points that are cheap to send: multiples of a power of two.
type grid float32

// snap returns the nearest such point. Adding zero clears the sign of a -0.
func (g grid) snap(p salvo.Vec) salvo.Vec {
	round := func(x float32) float32 { return float32(float32(math.Round(float64(x/float32(g))))*float32(g)) + 0 }
	return salvo.V(round(p.X), round(p.Y))
}

func finite(x float32) bool { return x >= -math.MaxFloat32 && x <= math.MaxFloat32 }
