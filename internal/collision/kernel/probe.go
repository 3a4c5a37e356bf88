package kernel

import "math"

// A Probe is a ray prepared for testing against boxes.
type Probe struct {
	Line
	Pad    float32
	Length float32 // no less than its own
}

// Aim makes p the probe of a circle swept from (x0, y0) to (x1, y1).
func (p *Probe) Aim(x0, y0, x1, y1, radius float32) {
	p.OX, p.OY = x0, y0
	p.DX, p.DY = x1-x0, y1-y0
	p.Length = p.length()
	p.Pad = radius + p.rounding(p.Length, radius)
}

// length returns no less than the line's.
func (l *Line) length() float32 { return abs(l.DX) + abs(l.DY) }

// Within reports whether the line comes within a distance of a point. It rounds by up
// to a third of the line's padding, and of [Slack] times the distance.
func (l *Line) Within(x, y, distance float32) bool {
	x, y = x-l.OX, y-l.OY
	t := (float32(x*l.DX) + float32(y*l.DY)) / (float32(l.DX*l.DX) + float32(l.DY*l.DY) + Tiny)
	t = number(min(max(order(t), 0), order(1)))
	x, y = x-float32(t*l.DX), y-float32(t*l.DY)
	return float32(x*x)+float32(y*y) <= distance*distance
}

// NearOrigin is a size that every ray is taken to have, since tolerances stop shrinking there.
const NearOrigin = 0x1p-6

// rounding returns the padding that a ray needs besides its radius.
func (l *Line) rounding(length, radius float32) float32 {
	return float32((abs(l.OX) + abs(l.OY) + (length + (radius + NearOrigin))) * Slack)
}

// Enter reports whether p may touch the box in a lane within the fraction limit
// of its length, and gives a fraction before which it does not.
func (p *Probe) Enter(b *Block, lane int, limit float32) (float32, bool) {
	lane &= Lanes - 1
	nearU, farU := slab(p.along(b.UX[lane], b.UY[lane], b.CU[lane], b.HU[lane]+p.Pad))
	nearV, farV := slab(p.along(-b.UY[lane], b.UX[lane], b.CV[lane], b.HV[lane]+p.Pad))
	near := max(nearU, nearV, 0)
	return number(near), near <= min(farU, farV, order(limit))
}

// along returns, for one axis of a box, the arguments of [slab].
func (l *Line) along(x, y, centre, half float32) (_, _, _ float32) {
	return centre - float32(l.OX*x) - float32(l.OY*y), half, float32(l.DX*x) + float32(l.DY*y)
}

// slab returns the fractions of a displacement between which it is within half of centre.
func slab(centre, half, displacement float32) (near, far int32) {
	r := 1 / (displacement + Tiny)
	a, b := order((centre-half)*r), order((centre+half)*r)
	return min(a, b), max(a, b)
}

func (p *Probe) stretch(from, to float32) stretch {
	return stretch{p.at(from), p.at(to), p.Pad, float32(p.Length * (to - from))}
}

// A stretch is part of a probe. It is passed by value, which keeps it in registers: on the
// stack, each read of it would wait for the stores of the loop that lists what it is near.
type stretch struct {
	start, end  point
	pad, length float32
}

type point struct{ x, y float32 }

func (l *Line) at(t float32) point { return point{l.OX + float32(l.DX*t), l.OY + float32(l.DY*t)} }

// near returns 1 if the stretch may touch the box in a lane. With both ends on
// one side of it, the nearer must be within half, and the other at most length further.
func (s stretch) near(b *Block, lane int) (one int) {
	x, y, centre, half := b.UX[lane], b.UY[lane], b.CV[lane], b.HV[lane]+s.pad
	if (centre-float32(s.start.y*x)+float32(s.start.x*y))*(centre-float32(s.end.y*x)+float32(s.end.x*y)) <= half*(half+s.length) {
		one = 1
	}
	return
}

// order maps numbers to integers that compare as they do, unless both are
// negative. The min and max of integers take one instruction and no branch.
func order(x float32) int32 { return int32(math.Float32bits(x)) }

// number is the inverse of [order].
func number(x int32) float32 { return math.Float32frombits(uint32(x)) }

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
