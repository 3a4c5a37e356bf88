package kernel

import "math"

// Row tells the compiler that an index is within a column.
func Row(i int32) int32 { return i & (Batch - 1) }

// aim measures the rays from first on.
func aim(w *Wave, from, to []float32, first int) {
	for n := first; n < len(from)/2; n++ {
		i := Row(int32(n))
		p := NewProbe(from[2*n], from[2*n+1], to[2*n], to[2*n+1], w.Radius[i])
		w.Lines[i] = p.Line
		w.Extras[i] = Extra{p.Pad, w.Ignore[i]}
		w.Margin[i] = MarginPads * rounding(p.Line, w.Radius[i]) / (p.length + Tiny)
	}
}

// launch starts the rays from first on, and returns the new count of those skipped.
func launch(w *Wave, from, to []float32, floors []uint8, first, skipped int) int {
	g := &w.Grid
	for n := first; n < len(floors); n++ {
		i := Row(int32(n))
		origin := point{from[2*n], from[2*n+1]}
		dx, dy := to[2*n]-origin.x, to[2*n+1]-origin.y
		w.Ray[i] = i
		w.Block[i] = 0
		w.Stop[i] = w.Limit[i]
		if (abs(dx)+abs(dy))*g.PerUnit > MaxCells || w.Radius[i] > g.Reach {
			w.Skipped[skipped] = i
			skipped++
			w.Cell[i] = 0
			w.GapX[i], w.RateX[i] = Never, 1
			w.GapY[i], w.RateY[i] = Never, 1
			continue
		}
		var x, y int32
		x, w.GapX[i], w.RateX[i] = Start(origin.x, dx, g.PerUnit)
		y, w.GapY[i], w.RateY[i] = Start(origin.y, dy, g.PerUnit)
		w.Cell[i] = w.Planes[floors[n]] | x&g.MaskX | (y*g.Width)&g.MaskY
	}
	return skipped
}

// Start returns, along one axis, a ray's first cell and its gap and rate.
func Start(origin, d, perUnit float32) (cell int32, gap, rate float32) {
	at := float32(origin * perUnit)
	cell = int32(math.Floor(float64(at)))
	backwards := int32(OneIf(d < 0))
	return cell, abs(float32(cell+1-backwards) - at), float32(1-2*backwards) / (float32(abs(d)*perUnit) + Tiny)
}

// crossings returns the fractions at which a walker reaches the next grid lines, in [order].
func (w *Wave) crossings(a int32) (x, y int32) {
	return order(abs(w.RateX[a]) * w.GapX[a]), order(abs(w.RateY[a]) * w.GapY[a])
}

func look(w *Wave, walkers int) (work int) {
	cells := w.Grid.Cells
	for a := range int32(walkers) {
		a, j := Row(a), Row(int32(work))
		block, first := w.Block[a], cells[w.Cell[a]]
		if block == 0 {
			block = first
		}
		x, y := w.crossings(a)
		w.WorkWalker[j] = a
		w.WorkRay[j] = w.Ray[a]
		w.WorkWord[j] = block * BlockWords
		w.WorkExit[j] = number(min(x, y, order(w.Stop[a])))
		work += OneIf(block != 0)
	}
	return work
}

// test also moves each walker on to the next block of its cell. Without vectors
// it pays to sift the boxes by one axis, into the list of pairs, before the full test.
func test(w *Wave, work int) (pairs int) {
	blocks, candidates := w.Grid.Blocks, 0
	for j := range int32(work) {
		j := Row(j)
		ray, block := Row(w.WorkRay[j]), uint32(w.WorkWord[j])/BlockWords
		w.Block[Row(w.WorkWalker[j])] = blocks[block].Next
		p := w.probe(ray)
		part, b := p.stretch(0, w.WorkExit[j]), &blocks[block]
		sift := func(lane int) {
			w.PairTag[candidates] = j*Lanes + int32(lane)
			candidates += part.near(b, lane)
		}
		sift(0)
		sift(1)
		sift(2)
		sift(3)
	}
	for _, candidate := range w.PairTag[:candidates] {
		j, lane := Row(candidate/Lanes), int(uint32(candidate)%Lanes)
		ray, b := Row(w.WorkRay[j]), &blocks[uint32(w.WorkWord[j])/BlockWords]
		p := w.probe(ray)
		near, enters := p.Enter(b, lane, w.WorkExit[j])
		w.PairWalker[pairs] = w.WorkWalker[j]
		w.PairTag[pairs] = b.Tag[lane]
		w.PairNear[pairs] = near
		pairs += OneIf(enters) & OneIf(b.Tag[lane] != w.Extras[ray].Ignore)
	}
	return pairs
}

func (w *Wave) probe(ray int32) Probe {
	line := w.Lines[ray]
	return Probe{line, w.Extras[ray].Pad, abs(line.DX) + abs(line.DY)}
}

func advance(w *Wave, walkers int) (left int) {
	g := &w.Grid
	for a := range int32(walkers) {
		a, to := Row(a), Row(int32(left))
		x, y := w.crossings(a)
		leaves := OneIf(w.Block[a] == 0)
		alongX, alongY := int32(leaves&OneIf(x < y)), int32(leaves&OneIf(x >= y))
		left += 1 - leaves&OneIf(min(x, y) > order(w.Stop[a]))

		cell := g.Step(w.Cell[a], alongX*Direction(w.RateX[a]), alongY*Direction(w.RateY[a]))
		w.Ray[to], w.Stop[to] = w.Ray[a], w.Stop[a]
		w.Cell[to], w.Block[to] = cell, w.Block[a]
		w.GapX[to], w.RateX[to] = w.GapX[a]+float32(alongX), w.RateX[a]
		w.GapY[to], w.RateY[to] = w.GapY[a]+float32(alongY), w.RateY[a]
	}
	return left
}

// Direction returns the sign of a rate, as -1 or 1.
func Direction(rate float32) int32 { return order(rate)>>31 | 1 }

// Step returns the cell that is some columns and rows from another, in the same plane.
func (g *Grid) Step(cell, columns, rows int32) int32 {
	return cell&^(g.MaskX|g.MaskY) | (cell+columns)&g.MaskX | (cell+rows*g.Width)&g.MaskY
}
