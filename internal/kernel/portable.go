package kernel

import (
	"math"
	"math/bits"
)

// walkEach is the portable twin of a wave's passes. Without vectors there is
// nothing to gain from keeping rays in step, so it walks one to its end at a time.
func walkEach(w *Wave, from, to []float32, floors []uint8, first int) {
	g := &w.Grid
	for i := first; i < len(floors); i++ {
		x0, y0, x1, y1 := from[2*i], from[2*i+1], to[2*i], to[2*i+1]
		p, plane := NewProbe(x0, y0, x1, y1, w.Radius[i]), w.Planes[floors[i]]
		w.Lines[i], w.Extras[i].Pad = p.Line, p.Pad
		if plane >= 0 && inside(x0, y0) && inside(x1, y1) &&
			w.Radius[i] >= 0 && w.Radius[i] <= g.Reach && (abs(p.DX)+abs(p.DY))*g.PerUnit <= MaxCells {
			w.walk(int32(i), &p, plane)
		} else {
			w.Nominee[i], w.Key[i], w.Bound[i] = Unsure, 0, 0
		}
	}
}

func (w *Wave) walk(i int32, p *Probe, plane int32) {
	g := &w.Grid
	x, y := newAxis(p.OX, p.DX, g.PerUnit), newAxis(p.OY, p.DY, g.PerUnit)
	for entry := float32(0); ; {
		exitX, exitY := x.gap*x.rate, y.gap*y.rate
		exit := lesser(exitX, exitY)
		met := false
		for b := g.Cells[plane|x.cell&g.MaskX|(y.cell*g.Width)&g.MaskY]; b != 0; b = g.Next[b] {
			block, limit := &g.Blocks[b], lesser(exit, 1)
			for lanes := p.Candidates(block, entry, limit); lanes != 0; lanes &= lanes - 1 {
				lane := bits.TrailingZeros(lanes) % Lanes
				near, ok := p.Enter(block.Box(lane), limit)
				if ok && w.Layers&^block.Layers[lane] == 0 && block.Tag[lane] != w.Ignore[i] {
					w.merge(i, math.Float32bits(near), math.Float32bits(exit), block.Tag[lane])
					met = true
				}
			}
		}
		switch entry = exit; {
		case met || exit > 1:
			return
		case exitX < exitY:
			x.cell, x.gap = x.cell+x.step, x.gap+1
		default:
			y.cell, y.gap = y.cell+y.step, y.gap+1
		}
	}
}

// An axis is a walk's progress in one direction. Gap and rate are as in a [Wave], unsigned.
type axis struct {
	cell, step int32
	gap, rate  float32
}

func newAxis(origin, d, perUnit float32) axis {
	at := float32(origin * perUnit)
	floor := float32(math.Floor(float64(at)))
	backwards := int32(math.Float32bits(d) >> 31)
	return axis{
		cell: int32(floor), step: 1 - 2*backwards,
		gap: abs(floor + float32(1-backwards) - at), rate: 1 / (float32(abs(d)*perUnit) + Tiny),
	}
}

func nominated(w *Wave, rays int) (listed int) {
	for i, tag := range w.Nominee[:rays] {
		w.Listed[listed] = int32(i)
		if tag != 0 {
			listed++
		}
	}
	return listed
}

func inside(x, y float32) bool { return abs(x) <= Limit && abs(y) <= Limit }
