package kernel

import "math"

// Lanes is the number of boxes in a [Block].
const Lanes = 4

// A Box is an oriented box: the points p with |p·u - CU| <= HU and
// |p·v - CV| <= HV, where u is the unit vector (UX, UY) and v is (-UY, UX).
// It fits a segment or a box exactly and other shapes closely.
type Box struct{ UX, UY, CU, CV, HU, HV float32 }

// A Block holds some of one cell's boxes, a field to 128 bits. Most
// cells need only one, and it takes two cache lines.
type Block struct {
	UX, UY, CU, CV, HU, HV [Lanes]float32
	Layers                 [Lanes]uint32
	Tag                    [Lanes]int32 // the caller's name for the box, above zero
}

// Box returns the box in a lane.
func (b *Block) Box(lane int) Box {
	return Box{b.UX[lane], b.UY[lane], b.CU[lane], b.CV[lane], b.HU[lane], b.HV[lane]}
}

// Set fills a lane.
func (b *Block) Set(lane int, box Box, layers uint32, tag int32) {
	b.UX[lane], b.UY[lane] = box.UX, box.UY
	b.CU[lane], b.CV[lane] = box.CU, box.CV
	b.HU[lane], b.HV[lane] = box.HU, box.HV
	b.Layers[lane], b.Tag[lane] = layers, tag
}

// Clear empties a lane, by putting its box where no ray reaches.
func (b *Block) Clear(lane int) { b.Set(lane, Box{UX: 1, CU: 1e12, CV: 1e12}, 0, 0) }

// Slack is the padding, relative to the magnitudes involved, that covers the
// rounding of a box test: at most ten half-ulps of each. A box's maker adds
// it for the box, and [NewProbe] for the ray.
const Slack = 0x1p-20

// A Probe is a ray prepared for testing against boxes.
type Probe struct {
	Line
	Pad float32
}

// NewProbe returns the probe of a circle swept from (x0, y0) to (x1, y1).
func NewProbe(x0, y0, x1, y1, radius float32) Probe {
	dx, dy := x1-x0, y1-y0
	size := abs(x0) + abs(y0) + abs(dx) + abs(dy) + radius + Slack
	return Probe{Line{x0, y0, dx, dy}, radius + float32(size*Slack)}
}

// Enter reports whether p may touch box within the fraction limit of its
// length, and gives a fraction before which it does not.
func (p *Probe) Enter(box Box, limit float32) (float32, bool) {
	nearU, farU := p.slab(box.UX, box.UY, box.CU, box.HU)
	nearV, farV := p.slab(-box.UY, box.UX, box.CV, box.HV)
	near := max(nearU, nearV, 0)
	return math.Float32frombits(uint32(near)), near <= min(farU, farV, order(limit))
}

// slab returns the fractions between which p is within half of centre, along (x, y).
func (p *Probe) slab(x, y, centre, half float32) (near, far int32) {
	d := float32(p.DX*x) + float32(p.DY*y)
	if abs(d) < Tiny {
		d = Tiny
	}
	r := 1 / d
	middle, reach := float32((centre-float32(p.OX*x)-float32(p.OY*y))*r), float32((half+p.Pad)*abs(r))
	return order(middle - reach), order(middle + reach)
}

// Candidates returns a bit for each lane of b that p may touch between two
// fractions. It checks one axis only; [Probe.Enter] has the last word.
func (p *Probe) Candidates(b *Block, from, to float32) uint {
	middle, half := (from+to)/2, (to-from)/2
	x, y := p.OX+float32(p.DX*middle), p.OY+float32(p.DY*middle)
	dx, dy, pad := float32(p.DX*half), float32(p.DY*half), p.Pad
	miss := func(lane int) uint32 {
		ux, uy := b.UX[lane], b.UY[lane]
		gap := abs(b.CV[lane] - float32(y*ux) + float32(x*uy))
		reach := abs(float32(dy*ux)-float32(dx*uy)) + b.HV[lane] + pad
		return math.Float32bits(reach-gap) >> 31 << lane
	}
	return uint(miss(0)|miss(1)|miss(2)|miss(3)) ^ (1<<Lanes - 1)
}

// order maps numbers to integers that compare as they do, unless both are
// negative. The min and max of integers take one instruction and no branch.
func order(x float32) int32 { return int32(math.Float32bits(x)) }

func lesser(a, b float32) float32 { return math.Float32frombits(uint32(min(order(a), order(b)))) }

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
