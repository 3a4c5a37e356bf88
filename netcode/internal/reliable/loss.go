package reliable

import "math/bits"

const (
	// maxCopies is the most flushes running that carry the same new bytes.
	maxCopies = 6
	// blindCopies are sent while the loss is not known: always in version 1,
	// and otherwise until minSample packets have been seen.
	blindCopies = 3
	minSample   = 64
	// unseenLosses are added to those counted, if there are any, since a few say little of the rate.
	unseenLosses = 2
	// tolerableLoss is the share of new bytes that may be lost in every copy,
	// and so wait a round trip to be asked for.
	tolerableLoss = 0.0005

	sequenceBits = 10
	// lossWindow is how many packets are remembered: 8 s at 60 a second. It is
	// half of the sequence numbers, so that a late packet is told from a new one.
	lossWindow = 1 << (sequenceBits - 1)
)

// A lossMeter knows which of the other end's latest packets are missing.
type lossMeter struct {
	next    uint64 // the packets that the other end is known to have sent
	missing [lossWindow / 64]uint64
}

// note takes the low bits of the number of a packet that has arrived.
func (m *lossMeter) note(sequence uint64) {
	if ahead := (sequence - m.next) % (1 << sequenceBits); ahead < lossWindow {
		for range ahead + 1 {
			m.missing[m.next%lossWindow/64] |= 1 << (m.next % 64)
			m.next++
		}
	}
	m.missing[sequence%lossWindow/64] &^= 1 << (sequence % 64)
}

// copies returns how many it takes to bring the measured loss down to a tolerable one.
func (m *lossMeter) copies() int {
	lost := 0
	for _, word := range m.missing {
		lost += bits.OnesCount64(word)
	}
	if lost > 0 {
		lost += unseenLosses
	}
	loss := float64(lost) / float64(min(max(m.next, 1), lossWindow))
	copies := 1
	for left := loss; left > tolerableLoss && copies < maxCopies; left *= loss {
		copies++
	}
	if m.next < minSample {
		return max(copies, blindCopies)
	}
	return copies
}
