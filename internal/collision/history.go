package collision

// MaxHistory is the most ticks that a space remembers.
const MaxHistory = 1024

// history is a ring of pages, one for each recent tick, that say what changed.
// A slot's edits form a chain, from its place back through the pages, so the
// past of one collider is read without touching any other.
type history struct {
	tick  uint64
	keep  int    // ticks that a view may go back
	kept  int    // how many of those have been recorded
	pages []page // by tick, modulo their number
	open  *page  // the current tick's, or nil until it is needed
}

type page struct {
	slots   []int32
	edits   []edit // beside slots, if history is kept
	records []record
}

// An edit is what a slot held before a tick changed it.
type edit struct {
	before track
	record int32 // in the page's records, or noRecord if only the pose changed
}

const noRecord = -1

// stamp names the current tick by a number that is never zero.
func (h *history) stamp() uint64 { return h.tick + 1 }

func (h *history) page(ago int) *page {
	if h.pages == nil {
		h.pages = make([]page, h.keep+2)
	}
	return h.pageOf(h.stamp() + uint64(len(h.pages)-ago))
}

func (h *history) pageOf(stamp uint64) *page { return &h.pages[stamp%uint64(len(h.pages))] }

func (h *history) turn() {
	h.tick++
	h.kept = min(h.kept+1, h.keep)
	h.open = h.page(0)
	*h.open = page{h.open.slots[:0], h.open.edits[:0], h.open.records[:0]}
}

// note enters a slot in this tick's page, before its place changes.
func (s *Space) note(slot int32, p *place) {
	h := &s.history
	if p.editedAt == h.stamp() {
		return
	}
	if s.journal.newest != nil {
		s.savePlace(slot)
	}
	if h.open == nil {
		h.open = h.page(0)
	}
	if h.keep > 0 {
		h.open.edits = append(h.open.edits, edit{p.track, noRecord})
	}
	p.editedAt, p.edit = h.stamp(), int32(len(h.open.slots))
	h.open.slots = append(h.open.slots, slot)
	p.Start, p.Turn = p.End, 0
	p.moved = false
}

// edit returns a record for writing, after noting what it held.
func (s *Space) edit(slot int32) *record {
	h, r, p := &s.history, &s.records[slot], &s.places[slot]
	s.saveSlot(slot)
	s.note(slot, p)
	if h.keep > 0 && h.open.edits[p.edit].record == noRecord {
		h.open.edits[p.edit].record = int32(len(h.open.records))
		h.open.records = append(h.open.records, *r)
	}
	return r
}

// KeepHistory makes the space remember its last ticks, starting with the current one.
func (s *Space) KeepHistory(ticks int) {
	h := &s.history
	if ticks = min(max(ticks, 0), MaxHistory); ticks == h.keep || s.readers > 0 {
		return
	}
	edited := h.page(0).slots
	h.keep = ticks
	s.forget()
	h.open = h.page(0)
	h.open.slots = edited
	for i, slot := range edited {
		p := &s.places[slot]
		if ticks > 0 {
			h.open.edits = append(h.open.edits, edit{p.track, noRecord})
		}
		p.editedAt, p.edit = h.stamp(), int32(i)
	}
}

func (s *Space) forget() {
	h := &s.history
	s.journal = journal{}
	h.pages, h.open = nil, nil
	h.kept = 0
	for slot := range s.places {
		s.places[slot].editedAt = 0
	}
	s.proxies.expire(h.stamp()+1, 0)
	s.proxies.commit()
}

// History returns how many ticks a view can go back just now.
func (s *Space) History() int { return s.history.kept }

// EachEdit gives each handle that spatial.Space.AppendEdits lists.
func (s *Space) EachEdit(edited func(Handle)) {
	h := &s.history
	if h.pages == nil {
		return
	}
	p, ended := h.page(1), h.stamp()-1
	for i, slot := range p.slots {
		r, at := &s.records[slot], &s.places[slot]
		if i < len(p.edits) && p.edits[i].record != noRecord {
			if was := &p.records[p.edits[i].record]; was.live && (!r.live || r.Handle != was.Handle) {
				edited(was.Handle)
			}
		}
		if r.live {
			edited(r.Handle)
		}
		if r.root != slot || at.editedAt == ended && !at.moved {
			continue
		}
		for part := r.next; part != 0; part = s.records[part].next { // they moved with it
			if s.places[part].editedAt != ended {
				edited(s.records[part].Handle)
			}
		}
	}
}
