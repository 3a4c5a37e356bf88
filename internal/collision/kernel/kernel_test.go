package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// eachVectorSet runs a test of each vector kernel that this CPU has, on many seeds.
// Every test starts a pass and its twin from the same state, and compares what they leave.
func eachVectorSet(t *testing.T, test func(t *testing.T, set *Set, random *rand.Rand)) {
	for _, name := range []string{"avx2", "avx512"} {
		t.Run(name, func(t *testing.T) {
			if Named(name) == nil {
				t.Skip("this CPU or build lacks it")
			}
			for seed := range uint64(40) {
				test(t, Named(name), rand.New(rand.NewPCG(seed, 0)))
			}
		})
	}
}

const side = 32 // of the test grid, whose cells are one unit

// numbers returns n numbers within a size. Some are whole, so that rays lie along grid lines and end on segments.
func numbers(random *rand.Rand, n int, size float32) []float32 {
	all := make([]float32, n)
	for i := range all {
		all[i] = (2*random.Float32() - 1) * size
		if random.IntN(4) == 0 {
			all[i] = float32(math.Round(float64(all[i])))
		}
	}
	return all
}

// sameBits fails unless two columns agree in every bit.
func sameBits(t *testing.T, name string, got, want []float32) {
	t.Helper()
	for i := range want {
		if math.Float32bits(got[i]) != math.Float32bits(want[i]) {
			t.Fatalf("%s[%d] is %g, and the twin's %g", name, i, got[i], want[i])
		}
	}
}

func equal[E int32 | Line | Extra](t *testing.T, name string, got, want []E) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("%s is\n%v\nand the twin's\n%v", name, got, want)
	}
}

// randomGrid has two planes, in which a cell has up to three blocks of boxes. Those lie
// so far within it that no ray of the grid's reach touches them from another cell.
func randomGrid(random *rand.Rand) (g Grid, planes Planes) {
	g = Grid{Cells: make([]int32, 3*side*side), PerUnit: 1, Reach: 0.125, MaskX: side - 1, MaskY: (side - 1) * side, Width: side}
	g.Slanted = random.IntN(2) == 0
	planes[0], planes[31] = side*side, 2*side*side
	var empty Block
	for lane := range Lanes {
		empty.Clear(lane)
	}
	g.Blocks = append(g.Blocks, empty)
	for cell := side * side; cell < len(g.Cells); cell++ {
		for range random.IntN(6) - 2 {
			b := empty
			for lane := range 1 + random.IntN(Lanes) {
				sin, cos := math.Sincos(random.Float64() * 7 * float64(OneIf(g.Slanted)))
				x, y := float64(cell%side)+0.45+random.Float64()/10, float64(cell/side%side)+0.45+random.Float64()/10
				box := Box{float32(cos), float32(sin), float32(x*cos + y*sin), float32(y*cos - x*sin), random.Float32() / 5, random.Float32() / 20}
				b.Set(lane, box, int32(len(g.Blocks)*Lanes+lane))
			}
			b.Next, g.Cells[cell] = g.Cells[cell], int32(len(g.Blocks))
			g.Blocks = append(g.Blocks, b)
		}
	}
	return g, planes
}

type testRays struct {
	from, to []float32
	floors   []uint8
}

// randomWave returns a wave that has its inputs.
func randomWave(random *rand.Rand) (*Wave, testRays) {
	n, w := 1+random.IntN(Batch), new(Wave)
	grid, planes := randomGrid(random)
	w.Grid, w.Planes = grid, &planes
	rays := testRays{numbers(random, 2*n, side), numbers(random, 2*n, side), make([]uint8, n)}
	for i := range n {
		rays.floors[i] = []uint8{0, 0, 31, 5}[random.IntN(4)]
		w.Radius[i] = []float32{0, 0, 0.125, 0.5}[random.IntN(4)]
		w.Limit[i] = min(2*random.Float32(), 1)
		w.Ignore[i] = random.Int32N(int32(len(grid.Blocks) * Lanes))
		if random.IntN(20) == 0 {
			rays.to[2*i] *= MaxCells
		}
	}
	return w, rays
}

func clone(w *Wave) *Wave {
	twin := *w
	return &twin
}

func TestAimIsItsTwin(t *testing.T) {
	eachVectorSet(t, func(t *testing.T, set *Set, random *rand.Rand) {
		w, rays := randomWave(random)
		twin, n := clone(w), len(rays.floors)
		set.Aim(w, rays.from, rays.to)
		aim(twin, rays.from, rays.to, 0)
		equal(t, "Lines", w.Lines[:n], twin.Lines[:n])
		equal(t, "Extras", w.Extras[:n], twin.Extras[:n])
		sameBits(t, "Margin", w.Margin[:n], twin.Margin[:n])
	})
}

// Each walk is held to a test of every box in the ray's plane, and so to its twin.
func TestAWalkFindsTheBoxesThatEachRayEnters(t *testing.T) {
	eachVectorSet(t, func(t *testing.T, vectors *Set, random *rand.Rand) {
		start, rays := randomWave(random)
		const graze = 1e-4 // within this of a box, a ray may go either way
		sure, wantSkipped := everyPair(start, rays, -graze)
		possible, _ := everyPair(start, rays, graze)
		for _, set := range []*Set{vectors, Portable()} {
			w, got := clone(start), map[rayAndTag]float32{}
			set.Aim(w, rays.from, rays.to)
			skipped := set.Walk(w, &start.Grid, start.Planes, rays.from, rays.to, rays.floors, func(pairs int) {
				for k, walker := range w.PairWalker[:pairs] {
					got[rayAndTag{w.Ray[walker], w.PairTag[k]}] = w.PairNear[k]
				}
			})
			equal(t, "Skipped", skipped, wantSkipped)
			for pair, near := range sure {
				if own, found := got[pair]; !found || own > near+graze {
					t.Fatalf("%+v is found (%t) at %g, and is entered at %g", pair, found, own, near)
				}
			}
			for pair, own := range got {
				if near, enters := possible[pair]; !enters || own < near-graze {
					t.Fatalf("%+v is found at %g, and is entered (%t) at %g", pair, own, enters, near)
				}
			}
		}
		if len(sure) == 0 && len(rays.floors) > 100 {
			t.Fatal("no ray met a box")
		}
	})
}

func everyPair(w *Wave, rays testRays, pad float32) (pairs map[rayAndTag]float32, skipped []int32) {
	g := &w.Grid
	pairs = map[rayAndTag]float32{}
	for i, floor := range rays.floors {
		var p Probe
		p.Aim(rays.from[2*i], rays.from[2*i+1], rays.to[2*i], rays.to[2*i+1], w.Radius[i])
		if !g.takes(p.Length, w.Radius[i]) {
			skipped = append(skipped, int32(i))
			continue
		}
		p.Pad += pad
		for _, block := range g.Cells[w.Planes[floor]:][:side*side] {
			for ; block != 0; block = g.Blocks[block].Next {
				for lane, tag := range g.Blocks[block].Tag {
					if near, enters := p.Enter(&g.Blocks[block], lane, w.Limit[i]); enters && tag != w.Ignore[i] {
						pairs[rayAndTag{int32(i), tag}] = near
					}
				}
			}
		}
	}
	return pairs, skipped
}

type rayAndTag struct{ ray, tag int32 }

// sameBoxes compares the boxes that rays enter, and where. A graze may go either
// way, since padding covers that, but these seeds have none.
func sameBoxes(t *testing.T, got, want map[rayAndTag]float32) {
	t.Helper()
	for pair, near := range want {
		if own, found := got[pair]; !found || math.Abs(float64(own-near)) > 1e-3 {
			t.Fatalf("%+v is entered at %g (%t), and by the twin at %g", pair, own, found, near)
		}
	}
	if len(got) != len(want) {
		t.Fatalf("%d boxes are entered, and by the twin %d", len(got), len(want))
	}
}

// boxesOfChains tests, one by one, each box of the blocks that wait and of their successors.
func boxesOfChains(s Scan, blocks []Block) map[rayAndTag]float32 {
	all := map[rayAndTag]float32{}
	for _, first := range s.Queue[:s.Waiting] {
		for at := first; at != 0; at = blocks[at].Next {
			for lane, tag := range blocks[at].Tag {
				if near, enters := s.Enter(&blocks[at], lane, s.Limit); enters && tag != s.Ignore {
					all[rayAndTag{tag: tag}] = near
				}
			}
		}
	}
	return all
}

// drain runs an implementation of scan until no block waits.
func drain(t *testing.T, s Scan, blocks []Block, pass func(*Scan, []Block) (uint32, int)) map[rayAndTag]float32 {
	all := map[rayAndTag]float32{}
	for s.Waiting > 0 {
		entered, tested := pass(&s, blocks)
		s.Waiting = copy(s.Queue[:], s.Queue[tested:s.Waiting])
		if s.Waiting > ScanBlocks {
			t.Fatalf("%d blocks wait", s.Waiting)
		}
		for lane, tag := range s.Tags {
			if entered>>lane&1 != 0 {
				all[rayAndTag{tag: tag}] = s.Nears[lane]
			}
		}
	}
	return all
}

func TestScanIsItsTwin(t *testing.T) {
	eachVectorSet(t, func(t *testing.T, _ *Set, random *rand.Rand) {
		grid, _ := randomGrid(random)
		met := 0
		for range 500 {
			ends := numbers(random, 4, side)
			s := Scan{Limit: min(2*random.Float32(), 1)}
			s.Aim(ends[0], ends[1], ends[2], ends[3], 4*random.Float32())
			for range 1 + random.IntN(ScanBlocks) {
				s.Add(1 + random.Int32N(int32(len(grid.Blocks)-1)))
			}
			s.Ignore = grid.Blocks[s.Queue[0]].Tag[0]
			want := boxesOfChains(s, grid.Blocks)
			met += len(want)
			sameBoxes(t, drain(t, s, grid.Blocks, scanFastest), want)
			sameBoxes(t, drain(t, s, grid.Blocks, scan), want)
		}
		if met == 0 {
			t.Fatal("no ray met a box")
		}
	})
}

func TestCrossIsItsTwin(t *testing.T) {
	eachVectorSet(t, func(t *testing.T, set *Set, random *rand.Rand) {
		w, segments := new(Wave), make([]Segment, 100)
		from, to := numbers(random, 2*Batch, 4), numbers(random, 2*Batch, 4)
		for i := range segments {
			ends := numbers(random, 4, 4)
			segments[i] = Segment{AX: ends[0], AY: ends[1], BX: ends[2], BY: ends[3]}
		}
		pairs := 100 + random.IntN(Batch*Lanes-100)
		for k := range pairs {
			w.Ray[k%Batch] = random.Int32N(Batch)
			w.PairWalker[k], w.PairTag[k] = int32(k%Batch), random.Int32N(int32(len(segments)))
		}
		twin := clone(w)
		set.Cross(w, segments, from, to, pairs)
		Portable().Cross(twin, segments, from, to, pairs)
		sameBits(t, "PairT", w.PairT[:pairs], twin.PairT[:pairs])
		if !slices.ContainsFunc(w.PairT[:pairs], func(t float32) bool { return t != 0 }) {
			t.Fatal("no ray crossed a segment")
		}
	})
}

// randomMotion returns a motion that has its inputs, with rows of every sort.
func randomMotion(random *rand.Rand) *Motion {
	n := 1 + random.IntN(Batch)
	m := &Motion{
		Position: numbers(random, 2*n, 1000), Velocity: numbers(random, 2*n, 900), Penetration: numbers(random, n, 3),
		Lives: make([]Life, n), Flights: make([]Flight, n), Floors: make([]uint8, n), OddStatus: 0b1001, MarkedStatus: 0b100,
	}
	copy(m.Travel[:], numbers(random, n, 1))
	copy(m.Keep[:], numbers(random, n, 1))
	rarely := func(usual float32, others ...float32) float32 {
		if k := random.IntN(8 * len(others)); k < len(others) {
			return others[k]
		}
		return usual
	}
	nan, infinity := float32(math.NaN()), float32(math.Inf(1))
	for i := range n {
		carry := numbers(random, 2, 1e-4)
		m.Flights[i] = Flight{carry[0], carry[1], uint16(rarely(7, 0, 65535)), uint16(rarely(0, 1, 65535)), uint8(rarely(0, 1, 2, 4, 255))}
		m.Lives[i] = Life{rarely(0, 0.25, 3), rarely(600, 1, 0.5, infinity), 100 * random.Float32(), rarely(infinity, 0, 300, nan)}
		m.Floors[i] = uint8(rarely(3, 31, 32, 255))
		m.Position[2*i+i%2] = rarely(m.Position[2*i+i%2], Inland+1, -Inland)
	}
	return m
}

func TestThePassesOfAMotionAreTheirTwins(t *testing.T) {
	eachVectorSet(t, func(t *testing.T, set *Set, random *rand.Rand) {
		m := randomMotion(random)
		twin, n := *m, len(m.Flights)
		twin.Position, twin.Velocity = slices.Clone(m.Position), slices.Clone(m.Velocity)
		twin.Lives, twin.Flights = slices.Clone(m.Lives), slices.Clone(m.Flights)
		var landing Rows
		for i := range int32(n) {
			landing.AddIf(i, random.Int32N(2))
		}
		for m, set := range map[*Motion]*Set{m: set, &twin: Portable()} {
			set.Survey(m)
			set.Move(m)
			set.Land(m, &landing)
		}
		sets := func(m *Motion) [6]Rows { return [...]Rows{m.Retuned, m.Odd, m.Marked, m.Piercing, m.Bouncing, m.Cut} }
		if sets(m) != sets(&twin) {
			t.Fatalf("the sets of rows are\n%x\nand the twin's\n%x", sets(m), sets(&twin))
		}
		sameBits(t, "To", m.To[:2*n], twin.To[:2*n])
		sameBits(t, "Arrival", m.Arrival[:2*n], twin.Arrival[:2*n])
		sameBits(t, "Carry", m.Carry[:2*n], twin.Carry[:2*n])
		sameBits(t, "Distance", m.Distance[:n], twin.Distance[:n])
		sameBits(t, "Position", m.Position, twin.Position)
		sameBits(t, "Velocity", m.Velocity, twin.Velocity)
		if got, want := fmt.Sprint(m.Lives, m.Flights), fmt.Sprint(twin.Lives, twin.Flights); got != want { // == is false for NaN
			t.Fatalf("the lives and flights are\n%s\nand the twin's\n%s", got, want)
		}
	})
}

func TestListIsItsTwin(t *testing.T) {
	eachVectorSet(t, func(t *testing.T, set *Set, random *rand.Rand) {
		var rows Rows
		for word := range rows {
			rows[word] = []uint64{0, math.MaxUint64, random.Uint64()}[random.IntN(3)]
		}
		before := []int32{7}
		equal(t, "the list", set.AppendRows(before, &rows, 5000), Portable().AppendRows(before, &rows, 5000))
	})
}

func TestHeadingsAreTheirTwin(t *testing.T) {
	eachVectorSet(t, func(t *testing.T, set *Set, random *rand.Rand) {
		got := numbers(random, 2*(1+random.IntN(100)), 1e6)
		want, terms := slices.Clone(got), numbers(random, 3, 900)
		set.Headings(got, terms[0], terms[1], terms[2])
		Portable().Headings(want, terms[0], terms[1], terms[2])
		sameBits(t, "directions", got, want)
	})
}

func TestLiftsAreTheirTwin(t *testing.T) {
	eachVectorSet(t, func(t *testing.T, set *Set, random *rand.Rand) {
		for _, size := range []float32{1e-3, 10, 30_000} {
			n := 1 + random.IntN(100)
			got, to := numbers(random, 2*n, size), numbers(random, 2*n, size)
			want, fractions, normals := slices.Clone(got), numbers(random, n, 1), numbers(random, 2*n, 1)
			set.Lifts(got, to, fractions, normals)
			Portable().Lifts(want, to, fractions, normals)
			sameBits(t, fmt.Sprint("points within ", size), got, want)
		}
	})
}
