// Package lag makes a good network bad, on purpose and repeatably: it delays,
// drops, repeats and reorders packets of any protocol.
//
// A [Line] is one direction on a clock that the caller keeps. A [Conn] puts a
// line each way around a real connection.
package lag

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"time"
)

// Conditions are those of one direction. The zero value is a perfect line.
type Conditions struct {
	Latency time.Duration // one way: half of a round trip
	// Jitter adds to each packet's latency evenly within ±Jitter, which reorders them.
	Jitter    time.Duration
	Loss      float64 // the share of packets that never arrive
	Duplicate float64 // the share of the others that arrive twice
	Reorder   float64 // the share that are held back until another has overtaken them
}

const (
	maxDelay = time.Hour
	// maxHeld is the most bytes on a line. Like a router's queue, a full one drops what comes.
	maxHeld        = 16 << 20
	packetOverhead = 64
	// maxHoldBack is how long a packet waits to be overtaken.
	maxHoldBack = 100 * time.Millisecond
)

// Validate reports why c cannot be simulated, or nil if it can.
func (c Conditions) Validate() error {
	if min(c.Latency, c.Jitter) < 0 || max(c.Latency, c.Jitter) > maxDelay {
		return fmt.Errorf("latency %v and jitter %v are not both from 0 to %v", c.Latency, c.Jitter, maxDelay)
	}
	if !(min(c.Loss, c.Duplicate, c.Reorder) >= 0 && max(c.Loss, c.Duplicate, c.Reorder) <= 1) {
		return fmt.Errorf("loss %g, duplicate %g and reorder %g are not all from 0 to 1", c.Loss, c.Duplicate, c.Reorder)
	}
	return nil
}

// A Line carries packets one way. The same seed and calls give the same
// arrivals. The zero Line is perfect, and its clock is at zero.
type Line struct {
	conditions Conditions
	random     rand.PCG
	now        time.Duration
	darkUntil  time.Duration
	queue      []parcel // in order of arrival
	delivered  int      // of those, during an Advance
	held       int
	spare      [][]byte
}

type parcel struct {
	due      time.Duration
	heldBack bool
	data     []byte
}

// NewLine returns a line, or an error if the conditions are invalid.
func NewLine(c Conditions, seed uint64) (*Line, error) {
	l := new(Line)
	l.random.Seed(seed, 0x5a1f0)
	if err := l.Set(c); err != nil {
		return nil, err
	}
	return l, nil
}

// Set changes the conditions for packets sent from now on.
func (l *Line) Set(c Conditions) error {
	err := c.Validate()
	if err == nil {
		l.conditions = c
	}
	return err
}

// Blackout drops every packet that is sent within d from now.
func (l *Line) Blackout(d time.Duration) { l.darkUntil = l.now + min(d, math.MaxInt64-l.now) }

// Send puts a copy of a packet on the line.
func (l *Line) Send(packet []byte) {
	if l.now < l.darkUntil || l.uniform() < l.conditions.Loss {
		return
	}
	l.post(packet)
	if l.uniform() < l.conditions.Duplicate {
		l.post(packet)
	}
}

func (l *Line) uniform() float64 { return float64(l.random.Uint64()>>11) / (1 << 53) }

func (l *Line) post(packet []byte) {
	if l.held+len(packet)+packetOverhead > maxHeld {
		return
	}
	l.held += len(packet) + packetOverhead
	c := &l.conditions
	jitter := time.Duration(l.uniform()*float64(2*c.Jitter)) - c.Jitter
	p := parcel{due: l.now + max(c.Latency+jitter, 0), heldBack: l.uniform() < c.Reorder}
	if n := len(l.spare) - 1; n >= 0 {
		p.data, l.spare = l.spare[n], l.spare[:n]
	}
	p.data = append(p.data[:0], packet...)
	if p.heldBack {
		p.due += maxHoldBack
	}
	at := sort.Search(len(l.queue), func(i int) bool { return l.queue[i].due > p.due })
	l.queue = slices.Insert(l.queue, at, p)
	if !p.heldBack {
		l.release(at)
	}
}

// release lets the packets that one has overtaken arrive just behind it.
func (l *Line) release(at int) {
	due := l.queue[at].due
	for i := at + 1; i < len(l.queue); i++ {
		if p := l.queue[i]; p.heldBack && p.due-maxHoldBack <= due {
			at++
			copy(l.queue[at+1:i+1], l.queue[at:i])
			l.queue[at] = parcel{due: due, data: p.data}
		}
	}
}

// Advance moves the line's clock on, and calls deliver with each packet that
// has arrived. A packet is valid only during that call.
func (l *Line) Advance(elapsed time.Duration, deliver func(packet []byte)) {
	l.now += max(elapsed, 0)
	for l.delivered < len(l.queue) && l.queue[l.delivered].due <= l.now {
		data := l.queue[l.delivered].data
		l.delivered, l.held = l.delivered+1, l.held-len(data)-packetOverhead
		deliver(data)
		l.spare = append(l.spare, data)
	}
	l.queue, l.delivered = slices.Delete(l.queue, 0, l.delivered), 0
}
