package kernel

// Row tells the compiler that an index is within a column.
func Row(i int32) int32 { return i & (Batch - 1) }

// aim measures the rays from first on.
func aim(w *Wave, from, to []float32, first int) {
	for n := first; n < len(from)/2; n++ {
		i := Row(int32(n))
		line, radius := &w.Lines[i], w.Radius[i]
		line.OX, line.OY = from[2*n], from[2*n+1]
		line.DX, line.DY = to[2*n]-line.OX, to[2*n+1]-line.OY
		length := line.length()
		rounding := line.rounding(length, radius)
		w.Extras[i].Pad, w.Extras[i].Ignore = radius+rounding, w.Ignore[i]
		w.Margin[i] = MarginPads * rounding / (length + Tiny)
	}
}

// launch starts the rays from first on, which fill no vector, and returns the new count of those skipped.
func launch(w *Wave, floors []uint8, first, skipped int) int {
	g := &w.Grid
	for n := first; n < len(floors); n++ {
		i := Row(int32(n))
		line := &w.Lines[i]
		w.Ray[i] = i
		w.Block[i] = 0
		w.Stop[i] = w.Limit[i]
		if !g.takes(line.length(), w.Radius[i]) {
			w.Skipped[skipped] = i
			skipped++
			w.Cell[i] = 0
			w.GapX[i], w.RateX[i] = Never, 1
			w.GapY[i], w.RateY[i] = Never, 1
			continue
		}
		x, gapX, rateX := startOnAxis(line.OX, line.DX, g.PerUnit)
		y, gapY, rateY := startOnAxis(line.OY, line.DY, g.PerUnit)
		w.GapX[i], w.RateX[i] = gapX, rateX*float32(direction(line.DX))
		w.GapY[i], w.RateY[i] = gapY, rateY*float32(direction(line.DY))
		w.Cell[i] = w.Planes[floors[n]] | x&g.MaskX | (y*g.Width)&g.MaskY
	}
	return skipped
}

// takes reports whether a ray is short and thin enough to walk with a wave.
func (g *Grid) takes(length, radius float32) bool {
	return length*g.PerUnit <= MaxCells && radius <= g.Reach
}

// startOnAxis returns, along one axis, a ray's first cell, its gap, and its rate with no sign.
func startOnAxis(origin, d, perUnit float32) (cell int32, gap, rate float32) {
	const shift = 1 << 20 // makes every cell positive, so that truncating rounds down
	at := float32(origin * perUnit)
	cell = int32(float64(at)+shift) - shift
	return cell, abs(float32(cell+1+order(d)>>31) - at), 1 / (float32(abs(d)*perUnit) + Tiny)
}

// direction returns the sign of a displacement, as -1 or 1.
func direction(d float32) int32 { return order(d)>>31 | 1 }
