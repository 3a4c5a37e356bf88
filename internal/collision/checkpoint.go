package collision

import (
	"errors"
	"slices"
	"strings"
)

// MaxCheckpoints is the most checkpoints that a space can go back to.
const MaxCheckpoints = 256

var errForgotten = errors.New("the checkpoint is too old, or was saved in a future that has been rolled back")

// A Checkpoint is a state that a space can go back to. It copies only what is
// small. The rest is saved by the journal, just before it changes.
type Checkpoint struct {
	serial uint64 // rises from one save to the next

	slots, live, materials    int
	tick                      uint64
	kept                      int
	openSlots, openRecords    int // the lengths of the tick's page
	driven, moving, stretched []int32

	undo
}

// Save makes c the space's newest checkpoint, in place of whatever it was in this space.
func (s *Space) Save(c *Checkpoint) error {
	if s.readers > 0 {
		return errBeingRead
	}
	h, x := &s.history, &s.proxies
	open := h.page(0)
	s.journal.renew(c)
	c.slots, c.live = len(s.records), s.live
	c.materials = len(s.materials.names)
	c.tick, c.kept = h.tick, h.kept
	c.openSlots, c.openRecords = len(open.slots), len(open.records)
	c.driven = append(c.driven[:0], s.driven...)
	c.moving = append(c.moving[:0], x.moving...)
	c.stretched = append(c.stretched[:0], x.stretched...)
	c.begin(s)
	for _, slot := range open.slots { // these can move again without being noted
		s.savePlace(slot)
	}
	return nil
}

// Rollback puts the space back in the state of a checkpoint, and forgets those saved after it.
func (s *Space) Rollback(c *Checkpoint) error {
	if s.readers > 0 {
		return errBeingRead
	}
	if !s.journal.rewind(c) {
		return errForgotten
	}
	s.restoreSlots(c)
	s.restoreFormers(c)
	s.restoreHistory(c)
	s.free = s.free[:c.freeLeft]
	for _, slot := range slices.Backward(c.claimed) {
		s.free = append(s.free, slot)
	}
	s.materials.truncate(c.materials)
	s.live = c.live
	s.driven = append(s.driven[:0], c.driven...)
	s.proxies.moving = append(s.proxies.moving[:0], c.moving...)
	s.proxies.stretched = append(s.proxies.stretched[:0], c.stretched...)
	s.proxies.commit()
	return s.Save(c)
}

func (s *Space) restoreSlots(c *Checkpoint) {
	for i := range c.places {
		saved := &c.places[i]
		s.places[saved.slot] = saved.was
		s.journal.savedIn[saved.slot].place = saved.previous
	}
	keep := s.history.keep
	s.history.keep = 0 // a proxy of the abandoned future leaves no former
	for i := range c.contents {
		saved := &c.contents[i]
		s.records[saved.slot], s.placed[saved.slot] = saved.was.record, saved.was.placed
		s.rehouse(saved.slot, saved.was.home, saved.was.proxy)
		s.journal.savedIn[saved.slot].content = saved.previous
	}
	s.history.keep = keep
	s.resize(c.slots)
}

// restoreFormers drops the former proxies that have been left since c, and revives those that have expired.
func (s *Space) restoreFormers(c *Checkpoint) {
	x := &s.proxies
	alive := x.former[x.expired:]
	for _, f := range alive[c.formersLeft:] {
		x.index[f.home].Remove(f.id)
	}
	x.former = resize(x.former, max(len(x.former), len(c.expired)+c.formersLeft))
	copy(x.former[len(c.expired):], alive[:c.formersLeft])
	x.former = x.former[:len(c.expired)+c.formersLeft]
	x.expired = 0
	for i, f := range c.expired {
		x.former[i] = former{address{x.index[f.home].Add(f.proxy), f.home}, f.until}
	}
}

func (s *Space) restoreHistory(c *Checkpoint) {
	h := &s.history
	h.tick, h.kept = c.tick, c.kept
	for i := range c.pages {
		recycled := h.pageOf(h.stamp() + 1 + uint64(i))
		*recycled, c.pages[i] = c.pages[i], *recycled
	}
	open := h.page(0)
	open.slots = open.slots[:c.openSlots]
	open.edits = open.edits[:min(len(open.edits), c.openSlots)]
	open.records = open.records[:c.openRecords]
	for i := range open.edits {
		if int(open.edits[i].record) >= c.openRecords {
			open.edits[i].record = noRecord
		}
	}
	h.open = open
}

// truncate forgets all but the first n names.
func (m *materialNames) truncate(n int) {
	for _, name := range m.names[n:] {
		delete(m.ids, name)
		delete(m.ids, strings.ToLower(name))
	}
	m.names = m.names[:n]
}
