package kernel

// A stroll is a wave's walk in plain Go. It too keeps its rays in step, so that
// hardly a branch depends on them. Without vectors it pays to leave each walker
// in its ray's row and list only their numbers, and to sift the boxes by one axis
// before the full test.
type stroll struct {
	walkers [Batch]walker
	leaving queue // the rays that are done with their cell
	testing queue // and those that have a block to test
	fetched int32 // see [Wave.fetch]
}

// A walker is one ray's progress. Gap and rate are as in a [Wave], but unsigned.
type walker struct {
	gap, rate         [2]float32 // by axis
	crossing          [2]int32   // the fraction at the next grid line, in [order]
	stride            [2]int32   // in Cells
	cell, block, next int32
	entry, exit       int32 // the fractions between which it is in the cell, in order
	length            float32
	_                 [2]int32 // to fill a cache line
}

// A queue holds rays. A pass writes each to the end, and then counts it or not.
type queue struct {
	rays [Batch]int32
	n    int32
}

func (w *Wave) strollThrough(floors []uint8, meet func(pairs int)) (skipped int) {
	s := &w.stroll
	skipped = w.setOut(floors)
	for s.leaving.n+s.testing.n > 0 {
		for s.leaving.n > 0 {
			w.nextCells()
		}
		w.fetch()
		if pairs := w.enter(w.sift()); pairs > 0 {
			meet(pairs)
		}
		w.nextBlocks()
	}
	return skipped
}

// setOut puts each ray in its first cell.
func (w *Wave) setOut(floors []uint8) (skipped int) {
	s, g := &w.stroll, &w.Grid
	started := int32(0)
	for n, floor := range floors {
		i := Row(int32(n))
		a, line := &s.walkers[i], &w.Lines[i]
		w.Ray[i], a.length = i, line.length()
		if !g.takes(a.length, w.Radius[i]) {
			w.Skipped[skipped] = i
			skipped++
			continue
		}
		x, gapX, rateX := startOnAxis(line.OX, line.DX, g.PerUnit)
		y, gapY, rateY := startOnAxis(line.OY, line.DY, g.PerUnit)
		a.gap[0], a.gap[1] = gapX, gapY
		a.rate[0], a.rate[1] = rateX, rateY
		a.crossing[0], a.crossing[1] = order(gapX*rateX), order(gapY*rateY)
		a.stride[0], a.stride[1] = direction(line.DX), direction(line.DY)*g.Width
		a.cell = w.Planes[floor] | x&g.MaskX | (y*g.Width)&g.MaskY
		a.block = g.Cells[a.cell]
		a.entry, a.exit = 0, min(a.crossing[0], a.crossing[1])
		s.leaving.rays[Row(started)] = i
		started++
	}
	s.leaving.n = started
	w.file(0)
	return skipped
}

// nextCells moves each leaving ray on by one cell.
func (w *Wave) nextCells() {
	s := &w.stroll
	cells, masks := w.Grid.Cells, [2]int32{w.Grid.MaskX, w.Grid.MaskY}
	for _, i := range s.leaving.rays[:s.leaving.n] {
		a := &s.walkers[Row(i)]
		axis := OneIf(a.crossing[1] <= a.crossing[0]) & 1
		gap, cell := a.gap[axis]+1, a.cell^(a.cell^(a.cell+a.stride[axis]))&masks[axis]
		crossing := order(gap * a.rate[axis])
		a.entry, a.exit = a.exit, min(crossing, a.crossing[axis^1])
		a.gap[axis], a.crossing[axis] = gap, crossing
		a.cell, a.block = cell, cells[cell]
	}
	w.file(s.testing.n)
}

// file sends the rays that have just entered a cell to be tested or, if that is empty, on to the next.
func (w *Wave) file(testing int32) {
	s, leaving := &w.stroll, int32(0)
	for _, i := range s.leaving.rays[:s.leaving.n] {
		a := &s.walkers[Row(i)]
		s.leaving.rays[Row(leaving)], s.testing.rays[Row(testing)] = i, i
		occupied := int32(OneIf(a.block != 0))
		leaving += int32(OneIf(a.exit <= order(w.Limit[Row(i)]))) &^ occupied
		testing += occupied
	}
	s.leaving.n, s.testing.n = leaving, testing
}

// fetch reads both lines of each block to test. Go has no prefetch, but in a loop this
// short the CPU waits for many cache misses at once. The sum is kept only so that the reads are.
func (w *Wave) fetch() {
	s, blocks, sum := &w.stroll, w.Grid.Blocks, int32(0)
	for _, i := range s.testing.rays[:s.testing.n] {
		a := &s.walkers[Row(i)]
		b := &blocks[a.block]
		a.next = b.Next
		sum += order(b.UX[0])
	}
	s.fetched = sum
}

// sift lists in PairTag the lanes that a ray may touch within its cell, each as the ray times Lanes plus the lane.
func (w *Wave) sift() (candidates uint) {
	s, blocks := &w.stroll, w.Grid.Blocks
	for _, i := range s.testing.rays[:s.testing.n] {
		i := Row(i)
		a := &s.walkers[i]
		b, from, to := &blocks[a.block], number(a.entry), number(min(a.exit, order(w.Limit[i])))
		part := stretch{w.Lines[i].at(from), w.Lines[i].at(to), w.Extras[i].Pad, float32(a.length * (to - from))}
		put := func(lane int) {
			w.PairTag[candidates%(Batch*Lanes)] = i*Lanes + int32(lane)
			candidates += uint(part.near(b, lane))
		}
		put(0)
		put(1)
		put(2)
		put(3)
	}
	return candidates
}

// enter makes a pair of each candidate whose box the ray enters.
func (w *Wave) enter(candidates uint) (pairs int) {
	blocks := w.Grid.Blocks
	for _, candidate := range w.PairTag[:candidates] {
		i, lane := uint32(candidate)/Lanes%Batch, uint32(candidate)%Lanes
		a, line, extra := &w.stroll.walkers[i], &w.Lines[i], &w.Extras[i]
		b := &blocks[a.block]
		// This is Probe.Enter, which is too long to be inlined.
		nearU, farU := slab(line.along(b.UX[lane], b.UY[lane], b.CU[lane], b.HU[lane]+extra.Pad))
		nearV, farV := slab(line.along(-b.UY[lane], b.UX[lane], b.CV[lane], b.HV[lane]+extra.Pad))
		near := max(nearU, nearV, 0)
		k, tag := uint(pairs)%(Batch*Lanes), b.Tag[lane]
		w.PairWalker[k], w.PairTag[k] = int32(i), tag
		w.PairNear[k] = number(near)
		pairs += OneIf(near <= min(farU, farV, a.exit, order(w.Limit[i]))) & OneIf(tag != extra.Ignore)
	}
	return pairs
}

// nextBlocks sends each tested ray on to its cell's next block, or out of the cell.
func (w *Wave) nextBlocks() {
	s := &w.stroll
	var leaving, testing int32
	for _, i := range s.testing.rays[:s.testing.n] {
		a, limit := &s.walkers[Row(i)], order(w.Limit[Row(i)])
		a.block = a.next
		s.leaving.rays[Row(leaving)], s.testing.rays[Row(testing)] = i, i
		more := int32(OneIf(a.block != 0) & OneIf(a.entry <= limit))
		leaving += int32(OneIf(a.exit <= limit)) &^ more
		testing += more
	}
	s.leaving.n, s.testing.n = leaving, testing
}
