package netcode

import (
	"cmp"
	"maps"
	"slices"

	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
	"github.com/salvo-sim/salvo/spatial"
)

// serverWalls finds the edits of a server's walls. One that is added or removed
// is sent by its content. One that changes leaves that set, and becomes a mover.
type serverWalls struct {
	space   *spatial.Space
	movers  *serverMovers
	digests map[spatial.Handle]uint64 // of the walls that are not movers
	edits   []wallEdit                // since they were last cleared

	// How those walls differ from the level, for clients that join.
	level    []uint64 // its digests, in order
	feature  string   // something in it that version 1 cannot carry
	removed  []bool   // by place in level
	removals []byte   // that list as it is sent, or nil if it has changed since
	added    wallDiff

	handles []spatial.Handle
	scratch bitpack.Coder
}

// newServerWalls takes the walls of a space for the level.
func newServerWalls(space *spatial.Space, movers *serverMovers) *serverWalls {
	s := &serverWalls{space: space, movers: movers, digests: map[spatial.Handle]uint64{}}
	for h, digest := range wallsOf(space) {
		s.digests[h] = digest
		s.level = append(s.level, digest)
		wall, _ := space.Collider(h)
		s.feature = cmp.Or(s.feature, newerFeature(&wall))
	}
	slices.Sort(s.level)
	s.removed = make([]bool, len(s.level))
	return s
}

// scanEdited looks at what was edited in the last tick.
func (s *serverWalls) scanEdited() {
	s.handles = s.space.AppendEdits(s.handles[:0])
	s.scan()
}

// scanAll looks at everything, for when the space's own list cannot be trusted.
func (s *serverWalls) scanAll() {
	s.handles = slices.AppendSeq(s.handles[:0], maps.Keys(s.digests))
	s.handles = slices.AppendSeq(s.handles, maps.Keys(s.movers.byHandle))
	s.handles = slices.AppendSeq(s.handles, s.space.All())
	slices.Sort(s.handles)
	s.handles = slices.Compact(s.handles)
	s.scan()
}

func (s *serverWalls) scan() {
	for _, h := range s.handles {
		c, err := s.space.Collider(h)
		exists := err == nil
		if m := s.movers.byHandle[h]; m != nil {
			if exists && c.Body == m.collider.Body && c.PartOf == 0 {
				s.movers.update(m, &c)
				continue
			}
			s.movers.remove(m)
		}
		if exists && !c.Body {
			s.scanWall(h, &c)
		} else {
			s.remove(h)
		}
	}
}

func (s *serverWalls) scanWall(h spatial.Handle, wall *spatial.Collider) {
	digest := digestOf(&s.scratch, wall)
	switch old, known := s.digests[h]; {
	case !known:
		s.digests[h] = digest
		s.note(wallEdit{true, digest, *wall})
	case old != digest:
		s.remove(h)
		s.movers.add(h, wall)
	}
}

func (s *serverWalls) remove(h spatial.Handle) {
	if digest, known := s.digests[h]; known {
		delete(s.digests, h)
		s.note(wallEdit{digest: digest})
	}
}

// note counts an edit in. One that removes or restores a wall of the level only marks that.
func (s *serverWalls) note(e wallEdit) {
	s.edits = append(s.edits, e)
	if s.added.find(e.digest) == nil {
		i, _ := slices.BinarySearch(s.level, e.digest)
		for ; i < len(s.level) && s.level[i] == e.digest; i++ {
			if s.removed[i] == e.add {
				s.removed[i], s.removals = !e.add, nil
				return
			}
		}
	}
	s.added.note(&e)
}

// joinCost returns about how many records of walls and movers start a client.
func (s *serverWalls) joinCost(version bitpack.Version) int {
	records := len(s.added.all) + len(s.movers.byID)
	if version == bitpack.Version1 {
		records += max(len(s.level)-len(s.digests), 0)
	}
	return records
}

// describeWalls writes this tick's edits or, in a first frame, all that the level has had.
func (p *Peer) describeWalls() {
	walls := p.server.walls
	edits := walls.edits
	if p.fresh {
		p.describeRemovals()
		edits = walls.added.appendEdits(nil)
	}
	for i := range edits {
		p.describe(recordWall, edits[i].code)
	}
}

func (p *Peer) describeRemovals() {
	walls := p.server.walls
	if !p.frame.Extended() {
		for i, removed := range walls.removed {
			if removed {
				p.describe(recordWall, (&wallEdit{digest: walls.level[i]}).code)
			}
		}
		return
	}
	if walls.removals == nil {
		var c bitpack.Coder
		codeRemovals(&c, walls.removed)
		walls.removals = c.Data
	}
	p.frame.record(&record{typ: recordRemovals, data: walls.removals})
}
