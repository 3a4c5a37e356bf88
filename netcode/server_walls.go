package netcode

import (
	"maps"
	"slices"

	"github.com/salvo-sim/salvo/spatial"
)

// A surveyor finds the edits of a server's walls.
type surveyor struct {
	space   *spatial.Space
	digests map[spatial.Handle]uint64
	ledger  ledger
	edits   []wallEdit // since they were last cleared
	handles []spatial.Handle
	scratch coder
}

// newSurveyor takes the walls of a space for the level, and returns their hash too.
func newSurveyor(space *spatial.Space) (s *surveyor, level uint64) {
	s = &surveyor{space: space, digests: map[spatial.Handle]uint64{}, ledger: ledger{}}
	for h := range space.All() {
		if wall, _ := space.Collider(h); !wall.Body {
			s.digests[h] = digestOf(&s.scratch, &wall)
			level += s.digests[h]
		}
	}
	return s, level
}

// surveyTick looks at what was edited in the last tick.
func (s *surveyor) surveyTick() {
	s.handles = s.space.AppendEdits(s.handles[:0])
	s.survey()
}

// surveyAll looks at everything, for when the space's own list cannot be trusted.
func (s *surveyor) surveyAll() {
	s.handles = slices.AppendSeq(slices.Sorted(maps.Keys(s.digests)), s.space.All())
	s.survey()
}

func (s *surveyor) survey() {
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

func (s *surveyor) note(e wallEdit) {
	s.ledger.note(&e)
	s.edits = append(s.edits, e)
}
