package kernel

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
	Tag                    [Lanes]int32 // the caller's name for the box, above zero
	Next                   int32        // its successor in the cell, or 0
	_                      [Lanes - 1]int32
}

// BlockWords is the size of a block, in words of 8 bytes.
const BlockWords = 16

// Box returns the box in a lane.
func (b *Block) Box(lane int) Box {
	return Box{b.UX[lane], b.UY[lane], b.CU[lane], b.CV[lane], b.HU[lane], b.HV[lane]}
}

// Set fills a lane.
func (b *Block) Set(lane int, box Box, tag int32) {
	b.UX[lane], b.UY[lane] = box.UX, box.UY
	b.CU[lane], b.CV[lane] = box.CU, box.CV
	b.HU[lane], b.HV[lane] = box.HU, box.HV
	b.Tag[lane] = tag
}

// Clear empties a lane, by putting its box where no ray reaches.
func (b *Block) Clear(lane int) { b.Set(lane, Box{UX: 1, CU: 1e12, CV: 1e12}, 0) }

// Slack is the padding of a box test, relative to the magnitudes involved. Its
// rounding takes up to a third. The rest makes a ray meet the box of whatever it
// misses by a few float32 steps. A box's maker adds it for the box, and
// [Probe.Aim] for the ray.
const Slack = 0x1p-19
