package spatial

import (
	"iter"
	"slices"
)

// history is a ring of pages, one for each recent tick, that say what changed.
type history struct {
	tick     uint64
	keep     int      // ticks that Past may go back
	kept     int      // how many of those have been recorded
	pages    []page   // by tick, modulo their number
	editedAt []uint64 // by slot: the stamp of the last page that lists it
}

type page struct {
	slots  []int32
	others []record // what each slot held before; during Past, what it will hold
}

// stamp names the current tick by a number that is never zero.
func (h *history) stamp() uint64 { return h.tick + 1 }

func (h *history) page(ago int) *page {
	if h.pages == nil {
		h.pages = make([]page, h.keep+2)
	}
	n := uint64(len(h.pages))
	return &h.pages[(h.tick+n-uint64(ago))%n]
}

func (h *history) turn() {
	h.tick++
	h.kept = min(h.kept+1, h.keep)
	p := h.page(0)
	p.slots, p.others = p.slots[:0], p.others[:0]
}

func (h *history) forget() {
	h.pages, h.kept = nil, 0
	clear(h.editedAt)
}

// edit returns a record for writing, after noting what it held.
func (s *Space) edit(slot int32) *record {
	h, r := &s.history, &s.records[slot]
	if h.editedAt[slot] != h.stamp() {
		h.editedAt[slot] = h.stamp()
		p := h.page(0)
		p.slots = append(p.slots, slot)
		if h.keep > 0 {
			p.others = append(p.others, *r)
		}
	}
	return r
}

// MaxHistory is the most ticks that a space remembers.
const MaxHistory = 1024

// KeepHistory makes the space remember its last ticks, up to [MaxHistory],
// starting with the current one. It costs memory for each collider that
// changes in a tick, and none for the others.
func (s *Space) KeepHistory(ticks int) {
	h := &s.history
	if ticks = min(max(ticks, 0), MaxHistory); ticks == h.keep {
		return
	}
	edited := h.page(0).slots
	h.keep = ticks
	h.forget()
	for _, slot := range edited {
		s.edit(slot)
	}
}

// History returns how many ticks [Space.Past] can go back just now.
func (s *Space) History() int { return s.history.kept }

// Past replays the given number of ticks before the current one, or as many
// as [Space.History] allows. It yields how many ticks ago each was, oldest
// first. Meanwhile queries see the space as that tick's projectiles did: every
// wall and body where it was, and moving as it moved. The loop must not edit.
func (s *Space) Past(ticks int) iter.Seq[int] {
	return func(yield func(ago int) bool) {
		oldest := min(ticks, s.history.kept)
		if oldest <= 0 {
			return
		}
		s.undo(oldest)
		ago := oldest
		defer func() { // even if the loop breaks or panics
			for ; ago > 0; ago-- {
				s.redo()
			}
		}()
		for ; ago > 0 && yield(ago); ago-- {
			s.redo()
		}
	}
}

// undo goes back by some ticks, to just after the edits of that tick.
func (s *Space) undo(ticks int) {
	h := &s.history
	for ago := range ticks {
		s.swap(h.page(ago))
	}
	// Refit each slot once, however often it changed.
	for ago := range ticks + 1 {
		for _, slot := range h.page(ago).slots {
			s.index.entries[slot].stale = true
		}
	}
	now := h.tick
	for ago := range ticks + 1 {
		h.tick = now
		slots := h.page(ago).slots
		h.tick = now - uint64(ticks)
		for _, slot := range slots {
			if s.index.entries[slot].stale {
				s.refit(slot)
			}
		}
	}
}

// redo goes forward by one tick.
func (s *Space) redo() {
	s.history.tick++
	p := s.history.page(0)
	s.swap(p)
	for _, slot := range p.slots {
		s.refit(slot)
	}
}

func (s *Space) swap(p *page) {
	for i, slot := range p.slots {
		s.records[slot], p.others[i] = p.others[i], s.records[slot]
	}
}

// AppendEdits appends the handle of each collider that was added, changed or
// moved in the tick that ended last, and the now stale handle of each that
// was removed. It needs [Space.KeepHistory] to know the latter.
func (s *Space) AppendEdits(dst []Handle) []Handle {
	if s.history.pages == nil {
		return dst
	}
	p := s.history.page(1)
	dst = slices.Grow(dst, len(p.slots))
	for i, slot := range p.slots {
		if i < len(p.others) && p.others[i].live {
			if was := newHandle(slot, p.others[i].generation); !s.Has(was) {
				dst = append(dst, was)
			}
		}
		if s.records[slot].live {
			dst = append(dst, s.handle(slot))
		}
	}
	return dst
}
