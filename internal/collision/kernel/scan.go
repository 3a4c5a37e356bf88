package kernel

import "math/bits"

// ScanBlocks is how many blocks a [Scan] takes at once. Their lanes have a bit each in a uint32.
const ScanBlocks = 8

// A Scan is one ray on its way through a grid. It is given the blocks of several
// cells at once, so that the CPU waits for all their cache misses together.
type Scan struct {
	Probe
	Limit  float32 // the fraction of the ray that is of interest
	Ignore int32   // a tag to pass over
	// Shapes, if not nil, has a line for each tag. Those of the blocks are fetched while their boxes are tested.
	Shapes []Segment

	// Queue starts with the blocks that wait, of which there are at most ScanBlocks.
	// It has room for a successor of each, and for a zero after those.
	Queue   [2*ScanBlocks + 1]int32
	Waiting int

	// By lane of the blocks that have been tested.
	Tags  [ScanBlocks * Lanes]int32
	Nears [ScanBlocks * Lanes]float32
}

// Add queues a block, unless it is none.
func (s *Scan) Add(block int32) {
	s.Queue[s.Waiting] = block
	s.Waiting += OneIf(block != 0)
}

// Test takes some blocks from the queue, which is not empty, and adds their successors.
// It returns a bit for each of their lanes whose box the ray enters.
func (s *Scan) Test(blocks []Block) (entered uint32) {
	entered, tested := scanFastest(s, blocks)
	if s.Waiting -= tested; s.Waiting > 0 {
		copy(s.Queue[:s.Waiting], s.Queue[tested:])
	}
	return entered
}

func scan(s *Scan, blocks []Block) (entered uint32, tested int) {
	whole := s.stretch(0, s.Limit)
	for ; tested < min(s.Waiting, ScanBlocks); tested++ {
		b := &blocks[s.Queue[tested]]
		s.Add(b.Next)
		lanes := whole.near(b, 0) | whole.near(b, 1)<<1 | whole.near(b, 2)<<2 | whole.near(b, 3)<<3
		for ; lanes != 0; lanes &= lanes - 1 {
			lane := bits.TrailingZeros(uint(lanes)) % Lanes
			near, enters := s.Enter(b, lane, s.Limit)
			k := tested*Lanes + lane
			s.Tags[k], s.Nears[k] = b.Tag[lane], near
			entered |= uint32(OneIf(enters)&OneIf(b.Tag[lane] != s.Ignore)) << k
		}
	}
	return entered, tested
}
