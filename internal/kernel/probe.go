package kernel

import "math"

// A Probe is a ray prepared for testing against boxes.
type Probe struct {
	Line
	Pad    float32
	length float32 // no less than its own
}

// NewProbe returns the probe of a circle swept from (x0, y0) to (x1, y1).
func NewProbe(x0, y0, x1, y1, radius float32) Probe {
	dx, dy := x1-x0, y1-y0
	length := abs(dx) + abs(dy)
	size := abs(x0) + abs(y0) + length + radius + Slack
	return Probe{Line{x0, y0, dx, dy}, radius + float32(size*Slack), length}
}

// Enter reports whether p may touch box within the fraction limit of its
// length, and gives a fraction before which it does not.
func (p *Probe) Enter(box Box, limit float32) (float32, bool) {
	near, ok := p.enter(box.UX, box.UY, box.CU, box.CV, box.HU, box.HV, order(limit))
	return number(near), ok
}

// enter takes the box apart, since a struct that large is passed through memory.
func (p *Probe) enter(ux, uy, cu, cv, hu, hv float32, limit int32) (int32, bool) {
	nearU, farU := slab(cu-float32(p.OX*ux)-float32(p.OY*uy), hu+p.Pad, float32(p.DX*ux)+float32(p.DY*uy))
	nearV, farV := slab(cv-float32(p.OY*ux)+float32(p.OX*uy), hv+p.Pad, float32(p.DY*ux)-float32(p.DX*uy))
	near := max(nearU, nearV, 0)
	return near, near <= min(farU, farV, limit)
}

// slab returns the fractions of a displacement between which it is within half of centre.
func slab(centre, half, displacement float32) (near, far int32) {
	r := 1 / (displacement + Tiny)
	a, b := order((centre-half)*r), order((centre+half)*r)
	return min(a, b), max(a, b)
}

// Candidates returns a bit for each lane of b that p may touch between two
// fractions. It checks one axis only; [Probe.Enter] has the last word.
func (p *Probe) Candidates(b *Block, from, to float32) uint {
	x0, y0, x1, y1 := p.OX+float32(p.DX*from), p.OY+float32(p.DY*from), p.OX+float32(p.DX*to), p.OY+float32(p.DY*to)
	pad, length := p.Pad, float32(p.length*(to-from))
	near := func(lane int) uint {
		x, y, centre, half := b.UX[lane], b.UY[lane], b.CV[lane], b.HV[lane]+pad
		// With both ends on one side, the nearer must be within half, and the other at most length further.
		start, end := centre-float32(y0*x)+float32(x0*y), centre-float32(y1*x)+float32(x1*y)
		return uint(oneIf(start*end <= half*(half+length))) << lane
	}
	return near(0) | near(1) | near(2) | near(3)
}

// order maps numbers to integers that compare as they do, unless both are
// negative. The min and max of integers take one instruction and no branch.
func order(x float32) int32 { return int32(math.Float32bits(x)) }

// number is the inverse of [order].
func number(x int32) float32 { return math.Float32frombits(uint32(x)) }

const whole = 0x3f800000 // order(1)

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
