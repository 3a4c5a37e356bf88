package kernel

import "math"

// A stroll is the portable twin of a wave's passes. It too keeps its rays in
// step, so that hardly a branch depends on them. Without vectors it pays to
// leave each ray's state in place and list only their numbers, and to sift the
// boxes by a cheap test before the full one.
type stroll struct {
	walkers [Batch]walker // by ray

	leaving    list                  // rays that are done with their cell
	testing    list                  // rays that have a block to test
	candidates [Batch * Lanes]uint32 // a ray times Lanes, plus a lane of its block
	keys       [Batch * Lanes]uint32 // of the candidates that are met
	fetched    int32                 // keeps the loads of fetch from being dropped
}

// A walker is one ray's progress. Gap and rate are as in a [Wave], unsigned.
type walker struct {
	probe             Probe
	gap, rate         [2]float32 // by axis
	crossing          [2]int32   // the fraction at the next grid line, in [order]
	stride            [2]int32
	cell, block, next int32
	entry, exit       int32 // the fractions between which it is in the cell, in order
	met               int32
}

// A list holds rays. A pass writes each to the end, and then counts it or not.
type list struct {
	rays [Batch]int32
	n    int32
}

func oneIf(b bool) int32 {
	if b {
		return 1
	}
	return 0
}

// walk takes the rays from first on through the grid.
func (s *stroll) walk(w *Wave, from, to []float32, floors []uint8, first int) {
	s.launch(w, from, to, floors, first)
	for s.leaving.n+s.testing.n > 0 {
		for s.leaving.n > 0 {
			s.advance(&w.Grid)
		}
		s.fetch(&w.Grid)
		s.nominate(w, s.test(w.Grid.Blocks, s.sift(w.Grid.Blocks)))
		s.follow()
	}
}

func (s *stroll) launch(w *Wave, from, to []float32, floors []uint8, first int) {
	g := &w.Grid
	var leaving, testing int32
	for n := first; n < len(floors); n++ {
		i := row(int32(n))
		x0, y0, x1, y1 := from[2*n], from[2*n+1], to[2*n], to[2*n+1]
		p, plane, radius := NewProbe(x0, y0, x1, y1, w.Radius[i]), w.Planes[floors[n]], w.Radius[i]
		w.Lines[i], w.Extras[i].Pad = p.Line, p.Pad
		if plane < 0 || !inside(x0, y0) || !inside(x1, y1) ||
			!(radius >= 0 && radius <= g.Reach) || (abs(p.DX)+abs(p.DY))*g.PerUnit > MaxCells {
			w.Nominee[i], w.Key[i], w.Bound[i] = Unsure, 0, 0
			continue
		}
		a := &s.walkers[i]
		a.probe = p
		x, y := a.start(0, x0, p.DX, g.PerUnit), a.start(1, y0, p.DY, g.PerUnit)
		a.stride[1] *= g.Width
		a.cell, a.entry, a.exit, a.met = plane|x&g.MaskX|(y*g.Width)&g.MaskY, 0, min(a.crossing[0], a.crossing[1]), 0
		a.block = g.Cells[a.cell]
		s.leaving.rays[row(leaving)], s.testing.rays[row(testing)] = i, i
		occupied := oneIf(a.block != 0)
		leaving, testing = leaving+(1-occupied)&oneIf(a.exit <= whole), testing+occupied
	}
	s.leaving.n, s.testing.n = leaving, testing
}

// start sets up one axis, and returns the ray's first cell along it.
func (a *walker) start(axis int, origin, d, perUnit float32) int32 {
	const shift = 1 << 20 // makes every cell positive, so that truncating rounds down
	at := float32(origin * perUnit)
	cell, backwards := int32(float64(at)+shift)-shift, order(d)>>31
	a.gap[axis], a.rate[axis] = abs(float32(cell+1+backwards)-at), 1/(float32(abs(d)*perUnit)+Tiny)
	a.crossing[axis], a.stride[axis] = order(a.gap[axis]*a.rate[axis]), backwards|1
	return cell
}

// advance moves each leaving ray to its next cell.
func (s *stroll) advance(g *Grid) {
	cells, masks := g.Cells, [2]int32{g.MaskX, g.MaskY}
	leaving, testing := int32(0), s.testing.n
	for _, i := range s.leaving.rays[:s.leaving.n] {
		a := &s.walkers[row(i)]
		axis := oneIf(a.crossing[1] <= a.crossing[0]) & 1
		entry, other, gap := a.crossing[axis], a.crossing[axis^1], a.gap[axis]+1
		crossing, cell := order(gap*a.rate[axis]), a.cell^(a.cell^(a.cell+a.stride[axis]))&masks[axis]
		block, exit := cells[cell], min(crossing, other)
		a.gap[axis], a.crossing[axis], a.cell, a.block, a.entry, a.exit = gap, crossing, cell, block, entry, exit
		s.leaving.rays[row(leaving)], s.testing.rays[row(testing)] = i, i
		occupied := oneIf(block != 0)
		leaving, testing = leaving+(1-occupied)&oneIf(exit <= whole), testing+occupied
	}
	s.leaving.n, s.testing.n = leaving, testing
}

// fetch reads both lines of each block to test. Go has no prefetch, but in a
// loop this short the CPU waits for many cache misses at once.
func (s *stroll) fetch(g *Grid) {
	blocks, next, sum := g.Blocks, g.Next, int32(0)
	for _, i := range s.testing.rays[:s.testing.n] {
		a := &s.walkers[row(i)]
		b := &blocks[a.block]
		a.next, sum = next[a.block], sum+order(b.UX[0])+b.Tag[0]
	}
	s.fetched = sum
}

// sift lists the lanes that a ray may touch within its cell.
func (s *stroll) sift(blocks []Block) (candidates uint) {
	for _, i := range s.testing.rays[:s.testing.n] {
		a := &s.walkers[row(i)]
		p, b, from, to := &a.probe, &blocks[a.block], number(a.entry), number(min(a.exit, whole))
		part := stretch{p.at(from), p.at(to), p.Pad, float32(p.length * (to - from))}
		put := func(lane int) {
			s.candidates[candidates%(Batch*Lanes)] = uint32(i)*Lanes + uint32(lane)
			candidates += part.near(b, lane)
		}
		put(0)
		put(1)
		put(2)
		put(3)
	}
	return candidates
}

// test keeps the candidates that their ray enters.
func (s *stroll) test(blocks []Block, candidates uint) (finds uint) {
	for _, c := range s.candidates[:candidates] {
		a, lane := &s.walkers[c/Lanes%Batch], c%Lanes
		b := &blocks[a.block]
		// This is Probe.Enter, which is too long to be inlined.
		nearU, farU := slab(a.probe.along(b.UX[lane], b.UY[lane], b.CU[lane], b.HU[lane]))
		nearV, farV := slab(a.probe.along(-b.UY[lane], b.UX[lane], b.CV[lane], b.HV[lane]))
		near := max(nearU, nearV, 0)
		s.candidates[finds%(Batch*Lanes)], s.keys[finds%(Batch*Lanes)] = c, uint32(near)
		finds += uint(oneIf(near <= min(farU, farV, a.exit, whole)))
	}
	return finds
}

func (s *stroll) nominate(w *Wave, finds uint) {
	for k, c := range s.candidates[:finds] {
		i, lane := int32(c/Lanes%Batch), c%Lanes
		a := &s.walkers[i]
		if b := &w.Grid.Blocks[a.block]; w.Layers&^b.Layers[lane] == 0 && b.Tag[lane] != w.Ignore[i] {
			w.merge(i, s.keys[k], uint32(a.exit), b.Tag[lane])
			a.met = 1
		}
	}
}

// follow sends each tested ray on to its cell's next block or, unless it has
// met a box, out of the cell.
func (s *stroll) follow() {
	var leaving, testing int32
	for _, i := range s.testing.rays[:s.testing.n] {
		a := &s.walkers[row(i)]
		a.block = a.next
		s.leaving.rays[row(leaving)], s.testing.rays[row(testing)] = i, i
		more := oneIf(a.block != 0)
		leaving, testing = leaving+oneIf(a.exit <= whole)&^(more|a.met), testing+more
	}
	s.leaving.n, s.testing.n = leaving, testing
}

func nominated(w *Wave, rays int) (listed int) {
	for i, tag := range w.Nominee[:rays] {
		w.Listed[listed] = int32(i)
		listed += int(oneIf(tag != 0))
	}
	return listed
}

func inside(x, y float32) bool {
	return max(math.Float32bits(x)<<1, math.Float32bits(y)<<1) <= math.Float32bits(Limit)<<1
}
