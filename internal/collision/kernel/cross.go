package kernel

import "math"

// A Segment is a wall as [Set.Cross] reads it, with what the caller needs to
// report a hit on it, in half a cache line. No ray crosses one of no length.
type Segment struct {
	AX, AY, BX, BY float32
	NX, NY         float32 // the unit normal on its left
	Generation     uint32
	Material       uint16
	Box            bool // it stands for the box from A to N, and has no length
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

// Cross fills [Wave.Listed] with those of the walked rays that have a nominee,
// in order. Beside each goes the t of [Crossing] with the segment that has the
// nominee's tag, zero unless they cross. All implementations give the same bits.
func (s *Set) Cross(w *Wave, segments []Segment, from, to []float32) (listed int) {
	listed = s.nominated(w, len(to)/2)
	clear(w.Listed[listed:][:s.width]) // lanes past the end must still read a ray
	s.cross(w, segments, from, to, listed)
	return listed
}

func crossAll(w *Wave, segments []Segment, from, to []float32, listed int) {
	for k, i := range w.Listed[:listed] {
		s := &segments[w.Nominee[i]&^Unsure]
		w.T[k], _, _ = Crossing(from[2*i], from[2*i+1], to[2*i], to[2*i+1], s.AX, s.AY, s.BX, s.BY)
	}
}
