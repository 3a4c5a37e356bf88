package kernel

import "math"

// A Segment is a cache line that starts with a segment's ends. The rest is the caller's.
type Segment struct {
	AX, AY, BX, BY float32
	_              [48]byte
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

// Missed is the t of a pair that surely does not cross. It lies beyond every ray.
const Missed = 2

// Cross gives each of the wave's pairs the t of [Crossing] with the segment that has
// its tag, or else [Missed], or zero if neither is sure. The rays' ends are x, y pairs.
func (s *Set) Cross(w *Wave, segments []Segment, from, to []float32, pairs int) {
	// Lanes past the end must still read a ray and a segment.
	*(*[widest / 2]int32)(w.PairWalker[pairs:]) = [widest / 2]int32{}
	*(*[widest / 2]int32)(w.PairTag[pairs:]) = [widest / 2]int32{}
	s.cross(w, segments, from, to, pairs)
}

func crossAll(w *Wave, segments []Segment, from, to []float32, pairs int) {
	for k, tag := range w.PairTag[:pairs] { // only to fetch them all at once
		w.PairT[k] = segments[tag].AX
	}
	for k, tag := range w.PairTag[:pairs] {
		i, s := w.Ray[Row(w.PairWalker[k])], &segments[tag]
		t, _, misses := Crossing(from[2*i], from[2*i+1], to[2*i], to[2*i+1], s.AX, s.AY, s.BX, s.BY)
		if misses {
			t = Missed
		}
		w.PairT[k] = t
	}
}
