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
	pv, dv := box.CV-p.across(box.UX, box.UY), float32(p.DY*box.UX)-float32(p.DX*box.UY)
	near, far := clip(0, limit, pv, dv, box.HV+p.Pad)
	if near > far {
		return 0, false
	}
	pu, du := box.CU-p.across(box.UY, -box.UX), float32(p.DX*box.UX)+float32(p.DY*box.UY)
	near, far = clip(near, far, pu, du, box.HU+p.Pad)
	return near, near <= far
}

// Candidates returns a bit for each lane of b that p may touch within limit.
// It checks one axis only, without branching; [Probe.Enter] has the last word.
func (p *Probe) Candidates(b *Block, limit float32) uint {
	half := limit / 2
	dx, dy := float32(p.DX*half), float32(p.DY*half)
	x, y, pad := p.OX+dx, p.OY+dy, p.Pad
	var misses uint32
	for lane := Lanes - 1; lane >= 0; lane-- {
		ux, uy := b.UX[lane], b.UY[lane]
		gap := abs(b.CV[lane] - float32(y*ux) + float32(x*uy))
		reach := abs(float32(dy*ux)-float32(dx*uy)) + b.HV[lane] + pad
		misses = misses<<1 | math.Float32bits(reach-gap)>>31
	}
	return uint(^misses & (1<<Lanes - 1))
}

func (p *Probe) across(ux, uy float32) float32 { return float32(p.OY*ux) - float32(p.OX*uy) }

// clip narrows [near, far] to where t*d is within half of centre.
// The comparisons pass over the NaN that a parallel ray can make.
func clip(near, far, centre, d, half float32) (float32, float32) {
	r := 1 / d
	t0, t1 := (centre-half)*r, (centre+half)*r
	if r < 0 {
		t0, t1 = t1, t0
	}
	if t0 > near {
		near = t0
	}
	if t1 < far {
		far = t1
	}
	return near, far
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
