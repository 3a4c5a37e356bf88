package broadphase

import "github.com/salvo-sim/salvo/internal/collision/kernel"

// A lone ray walks the grid in fixed point. That takes no division, and chooses
// each next cell by masks and not by a branch.
const (
	fractionBits = 20 // of a cell: far finer than blur, and a product of two lengths still fits
	oneCell      = 1 << fractionBits
)

// An axis is a ray's way along one axis of the grid, mirrored if need be so that it runs forwards.
type axis struct {
	cell, direction int64
	into, length    int64 // how far into its cell it starts, and how far it goes
}

func newAxis(from, to float32, scale float64) axis {
	start := int64(float64(from) * scale)
	way := int64(float64(to)*scale) - start
	mirror := way >> 63
	return axis{
		cell: start >> fractionBits, direction: mirror | 1,
		into: (start ^ mirror) & (oneCell - 1), length: (way ^ mirror) - mirror,
	}
}

// lines returns how many grid lines the ray crosses up to a fraction.
func (a axis) lines(fraction float32) int {
	return int(a.into+int64(float64(a.length)*float64(fraction))) >> fractionBits
}

// A cursor is where a ray is in a plane. Its place has the column in the low half and the
// row's offset in the high half, so that one addition takes a step and one mask wraps it.
type cursor struct {
	place, mask  int64
	lead         int64 // the gap to the next column less that to the next row, each times the other axis's length: negative if the column is first
	stepY, leadY int64 // what a step along y adds to place and to lead
	stepX, leadX int64 // and how much more one along x adds
}

func (c *cursor) start(g *grid, x, y axis) {
	const guard = 1 << 30 // above any column (MaxCoordinate/smallestCell is 2^19), so that a negative one borrows nothing from the row
	width := int64(g.Width) << 32
	c.mask = int64(g.MaskY)<<32 | int64(g.MaskX)
	c.place = y.cell*width + x.cell + guard
	c.stepX, c.stepY = x.direction-y.direction*width, y.direction*width
	c.lead = (oneCell-x.into)*y.length - (oneCell-y.into)*x.length
	c.leadX, c.leadY = oneCell*(x.length+y.length), -oneCell*x.length
}

// walk adds to an empty scan the blocks of the next cells, of which there are at most kernel.ScanBlocks.
func (c *cursor) walk(s *kernel.Scan, plane []int32, cells int) {
	place, lead, waiting := c.place, c.lead, 0
	for range cells {
		wrapped := place & c.mask
		block := plane[uint32(wrapped|wrapped>>32)]
		s.Queue[waiting&(kernel.ScanBlocks-1)] = block
		waiting += kernel.OneIf(block != 0)
		alongX := lead >> 63
		place += c.stepY + c.stepX&alongX
		lead += c.leadY + c.leadX&alongX
	}
	c.place, c.lead, s.Waiting = place, lead, waiting
}

// line walks the cells under the ray's centre, as a wave does.
func (v *visit) line(g *grid, plane int32, r *Ray, meet Visitor) {
	const atOnce = 5 // cells: more would mostly lie behind the first hit
	scale := float64(g.PerUnit) * oneCell
	x, y := newAxis(r.From.X, r.To.X, scale), newAxis(r.From.Y, r.To.Y, scale)
	var c cursor
	c.start(g, x, y)
	for walked := 0; v.Limit >= 0; {
		cells := min(1+x.lines(v.Limit)+y.lines(v.Limit)-walked, atOnce)
		if cells <= 0 {
			return
		}
		c.walk(&v.Scan, g.Cells[plane:], cells)
		v.flush(g, meet)
		walked += cells
	}
}
