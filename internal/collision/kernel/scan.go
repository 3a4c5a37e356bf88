package kernel

import "math/bits"

// ScanBlocks is how many blocks a [Scan] takes at once.
const ScanBlocks = 4

// A Scan is one ray on its way through a grid. It is given the blocks of several
// cells at once, so that the CPU waits for all their cache misses together.
type Scan struct {
	Probe
	Limit  float32 // the fraction of the ray that is of interest
	Ignore int32   // a tag to pass over
	// Shapes, if not nil, has a line for each tag. Those of the blocks are fetched while their boxes are tested.
	Shapes []Segment

	Words [ScanBlocks + 2]int32 // of the blocks to test, with room to fill a vector

	// The boxes that the ray enters, with room for a vector to be stored at the last.
	Tags  [(ScanBlocks + 2) * Lanes]int32
	Nears [(ScanBlocks + 2) * Lanes]float32
}

// Test lists the boxes that the ray enters in the blocks of the first Words, and
// replaces each of those with that of the block's successor.
func (s *Scan) Test(blocks []Block, n int) (found int) {
	s.Words[n] = 0
	return scanFastest(s, blocks, n)
}

func scan(s *Scan, blocks []Block, n int) (found int) {
	whole := s.stretch(0, s.Limit)
	for j, word := range s.Words[:n] {
		b := &blocks[uint32(word)/BlockWords]
		s.Words[j] = b.Next * BlockWords
		lanes := whole.near(b, 0) | whole.near(b, 1)<<1 | whole.near(b, 2)<<2 | whole.near(b, 3)<<3
		for ; lanes != 0; lanes &= lanes - 1 {
			lane := bits.TrailingZeros(uint(lanes)) % Lanes
			near, enters := s.Enter(b, lane, s.Limit)
			s.Tags[found], s.Nears[found] = b.Tag[lane], near
			found += OneIf(enters) & OneIf(b.Tag[lane] != s.Ignore)
		}
	}
	return found
}
