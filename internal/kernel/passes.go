package kernel

import (
	"math"
	"math/bits"
)

// The portable twins of the passes of a Wave.

func launch(w *Wave, from, to []float32, floors []uint8, first int) {
	g := &w.Grid
	for i := first; i < len(floors); i++ {
		x0, y0, x1, y1 := from[2*i], from[2*i+1], to[2*i], to[2*i+1]
		p := NewProbe(x0, y0, x1, y1, w.Radius[i])
		w.Lines[i], w.Extras[i] = p.Line, Extra{p.Pad, w.Ignore[i]}
		w.Ray[i], w.Block[i] = int32(i), 0

		plane := w.Planes[floors[i]]
		sure := plane >= 0 && inside(x0, y0) && inside(x1, y1) &&
			w.Radius[i] >= 0 && w.Radius[i] <= g.Reach && (abs(p.DX)+abs(p.DY))*g.PerUnit <= MaxCells
		if !sure {
			w.Nominee[i], w.Key[i], w.Bound[i] = Unsure, 0, 0
			w.Cell[i], w.GapX[i], w.GapY[i], w.RateX[i], w.RateY[i] = 0, Never, Never, 1, 1
			continue
		}
		var cx, cy int32
		cx, w.GapX[i], w.RateX[i] = launchAxis(x0, p.DX, g.PerUnit)
		cy, w.GapY[i], w.RateY[i] = launchAxis(y0, p.DY, g.PerUnit)
		w.Cell[i] = plane | cx&g.MaskX | (cy*g.Width)&g.MaskY
	}
}

func launchAxis(origin, d, perUnit float32) (cell int32, gap, rate float32) {
	at := float32(origin * perUnit)
	floor := float32(math.Floor(float64(at)))
	rate = 1 / (float32(abs(d)*perUnit) + Tiny)
	if d < 0 {
		return int32(floor), at - floor, -rate
	}
	return int32(floor), floor + 1 - at, rate
}

func look(w *Wave, walkers int) (work int) {
	for a := range walkers {
		block := w.Block[a]
		if block == 0 {
			block = w.Grid.Cells[w.Cell[a]]
		}
		w.WorkWalker[work], w.WorkRay[work], w.WorkBlock[work] = int32(a), w.Ray[a], block
		w.WorkExit[work] = min(w.crossings(a))
		if block != 0 {
			work++
		}
	}
	return work
}

// crossings returns the fractions at which a walker meets the next grid lines.
func (w *Wave) crossings(a int) (x, y float32) {
	return w.GapX[a] * abs(w.RateX[a]), w.GapY[a] * abs(w.RateY[a])
}

func test(w *Wave, work int) {
	for j := range work {
		i, b := w.WorkRay[j], w.WorkBlock[j]
		w.Block[w.WorkWalker[j]] = w.Grid.Next[b]
		p, block, limit := w.probe(int(i)), &w.Grid.Blocks[b], min(w.WorkExit[j], 1)
		w.Keys[j], w.Tags[j] = [Lanes]uint32{NoKey, NoKey, NoKey, NoKey}, block.Tag
		for lanes := p.Candidates(block, limit); lanes != 0; lanes &= lanes - 1 {
			lane := bits.TrailingZeros(lanes) % Lanes
			if w.Layers&^block.Layers[lane] != 0 || block.Tag[lane] == w.Ignore[i] {
				continue
			}
			if near, ok := p.Enter(block.Box(lane), limit); ok {
				w.Keys[j][lane] = math.Float32bits(near)&^(Lanes-1) | uint32(lane)
			}
		}
	}
}

func rank(w *Wave, work int) (finds int) {
	for j := range work {
		k := &w.Keys[j]
		low, otherLow := min(k[0], k[1]), min(k[2], k[3])
		first, second := min(low, otherLow), min(max(low, otherLow), max(k[0], k[1]), max(k[2], k[3]))
		w.FindWork[finds], w.FindKey[finds] = int32(j), first
		w.FindBound[finds] = min(second&^(Lanes-1), math.Float32bits(w.WorkExit[j]))
		if first != NoKey {
			finds++
		}
	}
	return finds
}

func advance(w *Wave, walkers int) (left int) {
	g := &w.Grid
	for a := range walkers {
		cell, gapX, gapY := w.Cell[a], w.GapX[a], w.GapY[a]
		if w.Block[a] == 0 {
			switch x, y := w.crossings(a); {
			case min(x, y) > 1:
				continue
			case x < y:
				cell, gapX = step(cell, g.MaskX, 1, w.RateX[a]), gapX+1
			default:
				cell, gapY = step(cell, g.MaskY, g.Width, w.RateY[a]), gapY+1
			}
		}
		w.Ray[left], w.Cell[left], w.Block[left] = w.Ray[a], cell, w.Block[a]
		w.GapX[left], w.GapY[left], w.RateX[left], w.RateY[left] = gapX, gapY, w.RateX[a], w.RateY[a]
		left++
	}
	return left
}

// step moves a cell by one along the axis whose bits are mask, wrapping around.
func step(cell, mask, stride int32, rate float32) int32 {
	sign := int32(math.Float32bits(rate)) >> 31
	return cell&^mask | (cell+(stride^sign-sign))&mask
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
