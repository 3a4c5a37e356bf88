package systems

import (
	"slices"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/spatial"
)

// A Touch is a projectile's memory of a collider that it has entered. Few
// projectiles have any and some have many, so touches are a list of their own,
// in order of ID, and not a column.
type Touch struct {
	ID       components.ID
	Spent    float32        // penetration spent inside, for which it has yet to slow down
	Collider spatial.Handle // what it is in contact with; zero once it is through
	Whole    spatial.Handle // the body or moving collider, if it is one
	Material spatial.MaterialID
	Solid    bool // leaving it is an Exit

	Flags  uint8      // of no meaning outside this package
	Rehit  float32    // the ticks until it may hit Whole again; zero for never
	Anchor [2]float64 // the point of Collider at which it went in, or is stuck
}

// The flags of a touch. One with none of the first four is of something that was pierced.
const (
	inSensor     = 1 << iota
	passing      // the game has let it pass
	leavingOwner // it has bounced, and is not yet clear of its owner
	stuck
	free     // the game has let it pierce what it could not pay for
	anchored // Anchor is set
)

func (s *stay) pierced() bool { return s.Flags&(inSensor|passing|leavingOwner|stuck) == 0 }

// touches returns how many the flight has.
func (f *flight) touches() int { return len(f.stays) + len(f.passages) }

// recall gives the flight the touches that the last step left.
func (f *flight) recall(touches []Touch) {
	f.passages = f.w.passages.take(len(touches) + 1)
	for i := range touches {
		if t := &touches[i]; t.Collider == 0 {
			f.addPassage(t.Whole, t.Rehit)
		} else {
			f.newStay().Touch = *t
		}
	}
}

// remember hands the flight's touches on to the next step.
func (f *flight) remember() {
	f.status &^= hasTouches
	if f.touches() == 0 {
		return
	}
	if f.tuning.rehit > 0 {
		f.forgetLapsed()
	}
	if len(f.stays) > 0 {
		f.status |= components.Embedded
	}
	if len(f.passages) > 0 {
		f.status |= components.Remembers
	}
	kept := &f.w.kept[f.row]
	kept.stays, kept.passages = f.stays, f.passages
}

// A keepsake is the touches with which a flight has ended its tick.
type keepsake struct {
	stays    []stay
	passages []passage
}

// appendTo appends them as the next step takes them.
func (k *keepsake) appendTo(all []Touch, id components.ID) []Touch {
	first := len(all)
	all = slices.Grow(all, len(k.passages)+len(k.stays))[:first+len(k.passages)+len(k.stays)]
	own := all[first:]
	for i, p := range k.passages {
		t := &own[i]
		*t = Touch{}
		t.ID, t.Whole, t.Rehit = id, p.whole, aTickLater(p.rehit)
	}
	for i := range k.stays {
		t := &own[len(k.passages)+i]
		*t = k.stays[i].Touch
		t.ID, t.Rehit = id, aTickLater(k.stays[i].Rehit)
	}
	return all
}

// aTickLater returns a re-hit time as the next tick counts it.
func aTickLater(rehit float32) float32 {
	if rehit > 0 {
		return max(rehit-1, 0x1p-24) // at once, but not never
	}
	return rehit
}

// A memory is the touches with which a chunk's rows come.
type memory struct {
	touches []Touch
	next    int // where the last search ended, since most go in order

	found kernel.Rows
	spans [kernel.Batch]struct{ start, end int32 } // by row, once found
}

// begin takes those of some rows, of which there is at least one.
func (m *memory) begin(all []Touch, ids []components.ID) {
	start, _ := findTouches(all, ids[0])
	_, end := findTouches(all[start:], ids[len(ids)-1])
	m.touches, m.next = all[start:start+end], 0
	m.found = kernel.Rows{}
}

// of returns the touches of one row.
func (m *memory) of(row int32, id components.ID) []Touch {
	start, end := m.find(row, id)
	return m.touches[start:end]
}

// find returns where a row's touches are, or would be.
func (m *memory) find(row int32, id components.ID) (start, end int32) {
	span := &m.spans[kernel.Row(row)]
	if !m.found.Has(row) {
		if m.next > 0 && !precedes(m.touches[m.next-1].ID, id) {
			m.next = 0
		}
		start, end := findTouches(m.touches[m.next:], id)
		span.start, span.end = int32(m.next+start), int32(m.next+end)
		m.found.Add(row)
	}
	m.next = int(span.end)
	return span.start, span.end
}

// findTouches returns where a projectile's touches are, or would be. It is quickest near the front.
func findTouches(all []Touch, id components.ID) (start, end int) {
	const near = 8 // touches: about as many as lie between two rows that have a flight, in a crowd
	before := func(step int) bool { return start+step <= len(all) && precedes(all[start+step-1].ID, id) }
	step := near
	for ; before(step); step *= 2 {
		start += step
	}
	for step /= 2; step >= near; step /= 2 {
		if before(step) {
			start += step
		}
	}
	for start < len(all) && precedes(all[start].ID, id) {
		start++
	}
	for end = start; end < len(all) && all[end].ID == id; {
		end++
	}
	return start, end
}

func precedes(a, b components.ID) bool {
	return a.Tick() < b.Tick() || a.Tick() == b.Tick() && a.Index() < b.Index()
}

// An arena hands out short lists that last for one chunk, so that no flight allocates.
type arena[E stay | passage] struct{ memory []E }

func (a *arena[E]) reset() { a.memory = a.memory[:0] }

// take returns an empty list with room for n.
func (a *arena[E]) take(n int) []E {
	if len(a.memory)+n > cap(a.memory) { // the lists in use keep the old memory
		a.memory = make([]E, 0, 2*cap(a.memory)+n)
	}
	first := len(a.memory)
	a.memory = a.memory[:first+n]
	return a.memory[first : first : first+n]
}
