package netcode

import (
	"maps"
	"slices"

	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
	"github.com/salvo-sim/salvo/spatial"
)

// serverWalls finds the edits of a server's walls.
type serverWalls struct {
	space   *spatial.Space
	digests map[spatial.Handle]uint64
	diff    wallDiff
	edits   []wallEdit // since they were last cleared
	handles []spatial.Handle
	scratch bitpack.Coder
}

// newServerWalls takes the walls of a space for the level, and returns their hash too.
func newServerWalls(space *spatial.Space) (s *serverWalls, level uint64) {
	s = &serverWalls{space: space, digests: map[spatial.Handle]uint64{}, diff: wallDiff{}}
	for h := range space.All() {
		if wall, _ := space.Collider(h); !wall.Body {
			s.digests[h] = digestOf(&s.scratch, &wall)
			level += s.digests[h]
		}
	}
	return s, level
}

// scanEdited looks at what was edited in the last tick.
func (s *serverWalls) scanEdited() {
	s.handles = s.space.AppendEdits(s.handles[:0])
	s.scan()
}

// scanAll looks at everything, for when the space's own list cannot be trusted.
func (s *serverWalls) scanAll() {
	s.handles = slices.AppendSeq(slices.Sorted(maps.Keys(s.digests)), s.space.All())
	s.scan()
}

func (s *serverWalls) scan() {
	for _, h := range s.handles {
		old, was := s.digests[h]
		wall, err := s.space.Collider(h)
		is, digest := err == nil && !wall.Body, uint64(0)
		if is {
			digest = digestOf(&s.scratch, &wall)
		}
		if was && is && old == digest {
			continue
		}
		if was {
			delete(s.digests, h)
			s.note(wallEdit{digest: old})
		}
		if is {
			s.digests[h] = digest
			s.note(wallEdit{true, digest, wall})
		}
	}
}

func (s *serverWalls) note(e wallEdit) {
	s.diff.note(&e)
	s.edits = append(s.edits, e)
}
