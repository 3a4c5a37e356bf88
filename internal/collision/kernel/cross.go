package kernel

import "math"

// A Segment is a cache line that starts with a segment's ends. The rest is the caller's.
type Segment struct {
	AX, AY, BX, BY float32
	_              [48]byte
}

// Crossings holds the inputs and results of [Set.Cross], by pair.
type Crossings struct {
	Ray, Segment [PairColumn]int32
	T            [PairColumn]float32
}

// Margin times the square of the sizes involved is a product of two areas
// that rounding cannot have given the wrong sign.
const Margin = 0x1p-40

// Crossing settles the usual cases of the ray from p to q against the segment
// from a to b: those in which no end lies near the other's line. If they cross,
// t is the fraction of the ray, negated if the ray goes from left to right.
// If they neither surely cross nor surely miss, exact arithmetic must decide.
func Crossing(px, py, qx, qy, ax, ay, bx, by float32) (t float32, crosses, misses bool) {
	ex, ey := float64(bx)-float64(ax), float64(by)-float64(ay)
	dx, dy := float64(qx)-float64(px), float64(qy)-float64(py)
	wx, wy := float64(px)-float64(ax), float64(py)-float64(ay)
	side, across, along := cross(wx, wy, ex, ey), cross(ex, ey, dx, dy), cross(wx, wy, dx, dy)
	size := square(ex, ey) + square(dx, dy) + square(wx, wy)
	// Each product is positive if one pair of ends straddles the other's line.
	ours, theirs := float64(side*(across-side)), float64(along*(across-along))
	margin := size * size * Margin
	if ours > margin && theirs > margin {
		return float32(side / math.Abs(across)), true, false
	}
	return 0, false, ours < -margin || theirs < -margin
}

func cross(ux, uy, vx, vy float64) float64 { return float64(ux*vy) - float64(uy*vx) }
func square(x, y float64) float64          { return float64(x*x) + float64(y*y) }

// Cross gives each of the first pairs of c the t of [Crossing], which is zero
// unless they surely cross. The rays' ends are x, y pairs.
func (s *Set) Cross(c *Crossings, segments []Segment, from, to []float32, pairs int) {
	if pairs == 0 {
		return
	}
	// Lanes past the end must still read a ray and a segment.
	*(*[widest]int32)(c.Ray[pairs:]) = [widest]int32{}
	*(*[widest]int32)(c.Segment[pairs:]) = [widest]int32{}
	s.cross(c, segments, from, to, pairs)
}

func crossAll(c *Crossings, segments []Segment, from, to []float32, pairs int) {
	for k, i := range c.Ray[:pairs] {
		s := &segments[c.Segment[k]]
		c.T[k], _, _ = Crossing(from[2*i], from[2*i+1], to[2*i], to[2*i+1], s.AX, s.AY, s.BX, s.BY)
	}
}
