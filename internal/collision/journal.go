package collision

import (
	"slices"

	"github.com/salvo-sim/salvo/internal/collision/broadphase"
)

// A journal is an undo log, cut into one stretch for each checkpoint. A stretch
// holds whatever was first changed between its checkpoint and the next, as it was before.
type journal struct {
	newest      *Checkpoint   // nil while there is none, and then nothing is saved
	checkpoints []*Checkpoint // oldest first
	serial      uint64
	savedIn     []serials // by slot
}

// serials are those of the last checkpoints that saved the two halves of a slot.
type serials struct{ place, content uint64 }

// An undo is one stretch of a journal.
type undo struct {
	places   []savedHalf[place]
	contents []savedHalf[content]

	// The free list is a stack, and former proxies and pages are queues. So of
	// what each held at the checkpoint, some is left there and the rest is here, in the order of its going.
	freeLeft, formersLeft, pagesLeft int
	claimed                          []int32
	expired                          []expiredProxy
	pages                            []page // spare ones lie beyond its length
}

// A savedHalf is half of a slot. Most changes are moves, which need only the place.
type savedHalf[T place | content] struct {
	was      T
	previous uint64 // the serial of the checkpoint that had saved it last
	slot     int32
}

// A content is all of a slot but its place.
type content struct {
	record record
	placed Fixture
	proxy  broadphase.Proxy // zero if it has none
	home   home
}

type expiredProxy struct {
	proxy broadphase.Proxy
	home  home
	until uint64
}

// renew makes c the newest checkpoint. The one before its old self takes over its stretch.
func (j *journal) renew(c *Checkpoint) {
	i := slices.Index(j.checkpoints, c)
	if i < 0 && len(j.checkpoints) == MaxCheckpoints {
		i = 0
	}
	if i > 0 {
		j.checkpoints[i-1].absorb(&c.undo)
	}
	if i >= 0 {
		j.checkpoints = slices.Delete(j.checkpoints, i, i+1)
	}
	j.checkpoints = append(j.checkpoints, c)
	j.serial++
	j.newest, c.serial = c, j.serial
}

// rewind takes c and all later checkpoints out of the journal, and leaves their
// stretches in c. It reports whether c was there.
func (j *journal) rewind(c *Checkpoint) bool {
	i := slices.Index(j.checkpoints, c)
	if i < 0 {
		return false
	}
	for _, later := range j.checkpoints[i+1:] {
		c.absorb(&later.undo)
	}
	j.checkpoints = slices.Delete(j.checkpoints, i, len(j.checkpoints))
	return true
}

// absorb joins the next stretch to c's own. It takes only what was still as c
// had it, so a stretch never outgrows the space.
func (c *Checkpoint) absorb(next *undo) {
	c.places = appendUnsaved(c.places, next.places, c.serial)
	c.contents = appendUnsaved(c.contents, next.contents, c.serial)
	height := next.freeLeft + len(next.claimed)
	for i, slot := range next.claimed {
		c.saveClaim(height-i, slot)
	}
	for _, f := range next.expired {
		c.saveExpired(f)
	}
	for i := range next.pages {
		c.savePage(&next.pages[i])
	}
}

func appendUnsaved[T place | content](own, next []savedHalf[T], serial uint64) []savedHalf[T] {
	for i := range next {
		if next[i].previous < serial {
			own = append(own, next[i])
		}
	}
	return own
}

// begin empties the stretch, and keeps its memory.
func (u *undo) begin(s *Space) {
	*u = undo{
		places: u.places[:0], contents: u.contents[:0],
		claimed: u.claimed[:0], expired: u.expired[:0], pages: u.pages[:0],
		freeLeft:    len(s.free),
		formersLeft: len(s.proxies.former) - s.proxies.expired,
		pagesLeft:   len(s.history.pages),
	}
}

// saveClaim saves the top of a free list of some height.
func (u *undo) saveClaim(height int, slot int32) {
	if height == u.freeLeft {
		u.freeLeft--
		u.claimed = append(u.claimed, slot)
	}
}

func (u *undo) saveExpired(f expiredProxy) {
	if u.formersLeft > 0 {
		u.formersLeft--
		u.expired = append(u.expired, f)
	}
}

// savePage takes a page, and leaves a spare one in its stead.
func (u *undo) savePage(p *page) {
	if u.pagesLeft > 0 {
		u.pagesLeft--
		last := len(u.pages)
		u.pages = slices.Grow(u.pages, 1)[:last+1]
		u.pages[last], *p = *p, u.pages[last]
	}
}

// savePlace saves a slot's place, which is about to change. There must be a checkpoint.
func (s *Space) savePlace(slot int32) {
	j := &s.journal
	if int(slot) >= len(j.savedIn) {
		j.savedIn = resize(j.savedIn, len(s.records))
	}
	if last := &j.savedIn[slot].place; *last < j.serial {
		j.newest.places = append(j.newest.places, savedHalf[place]{s.places[slot], *last, slot})
		*last = j.serial
	}
}

// saveSlot saves all of a slot that is about to change, if there is a checkpoint.
func (s *Space) saveSlot(slot int32) {
	if s.journal.newest != nil {
		s.saveContent(slot)
	}
}

func (s *Space) saveContent(slot int32) {
	s.savePlace(slot)
	j := &s.journal
	last := &j.savedIn[slot].content
	if *last >= j.serial {
		return
	}
	at := s.proxies.bySlot[slot]
	was := content{record: s.records[slot], placed: s.placed[slot], home: at.home}
	if at.id != 0 {
		was.proxy = *s.proxies.index[at.home].Proxy(at.id)
	}
	j.newest.contents = append(j.newest.contents, savedHalf[content]{was, *last, slot})
	*last = j.serial
}

// saveFree saves the top of the free list, which is about to be claimed.
func (s *Space) saveFree() {
	if c := s.journal.newest; c != nil {
		c.saveClaim(len(s.free), s.free[len(s.free)-1])
	}
}

// saveOldestTick saves the page and the former proxies that the next tick drops.
func (s *Space) saveOldestTick() {
	c, h, x := s.journal.newest, &s.history, &s.proxies
	if c == nil {
		return
	}
	next := h.stamp() + 1
	c.savePage(h.pageOf(next))
	for _, f := range x.former[x.expired:] {
		if !f.expiredBy(next, h.keep) {
			break
		}
		c.saveExpired(expiredProxy{*x.index[f.home].Proxy(f.id), f.home, f.until})
	}
}
