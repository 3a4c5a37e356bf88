package netcode

import (
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"math"
	"slices"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/repro"
	"github.com/salvo-sim/salvo/spatial"
)

// A wall is any collider that is not a body. It is known by its content alone,
// so the two ends need not share handles, nor add their walls in one order.
// To change one is to remove it and add another.
type wallEdit struct {
	add    bool
	digest uint64           // of one that is removed
	wall   spatial.Collider // that is added
}

func (e *wallEdit) code(c *coder) {
	if e.add = c.flag(e.add); e.add {
		codeWall(c, &e.wall)
	} else {
		fixed(c, &e.digest, 64)
	}
}

func codeWall(c *coder, w *spatial.Collider) {
	var few [4]salvo.Vec
	form, radius, points := w.Shape.Form(), w.Shape.Radius(), w.Shape.AppendPoints(few[:0])
	fixed(c, &form, 3)
	c.optional(&radius)
	n := len(points)
	if number(c, &n, 1, spatial.MaxPolygonPoints); c.reading {
		points = make([]salvo.Vec, min(n, 4*len(c.data)))
	}
	for i := range points {
		c.vec(&points[i])
	}
	c.vec(&w.Position)
	fixed(c, &w.Mask, 64)
	number(c, &w.ID, 4, math.MaxUint32)
	number(c, &w.User, 4, math.MaxUint64)
	if w.Link = c.flag(w.Link); w.Link {
		fixed(c, &w.ToFloor, floorBits)
	}
	c.name(&w.Material)
	switch {
	case !c.reading || c.err != nil:
	case form == spatial.FormSegment && n == 2:
		w.Shape = spatial.Segment(points[0], points[1])
	case form == spatial.FormCircle && n == 1:
		w.Shape = spatial.Circle(points[0], radius)
	case form == spatial.FormCapsule && n == 2:
		w.Shape = spatial.Capsule(points[0], points[1], radius)
	case form == spatial.FormPolygon:
		w.Shape = spatial.Polygon(slices.Clone(points)...)
	default:
		c.require(false, "a wall has no known shape")
	}
}

// digestOf hashes a wall's encoding, using c as working memory.
func digestOf(c *coder, wall *spatial.Collider) uint64 {
	c.reset()
	codeWall(c, wall)
	h := fnv.New64a()
	h.Write(c.data)
	return repro.Mix(h.Sum64())
}

// A ledger says how the walls differ from the level that both ends began with.
type ledger map[uint64]surplus

type surplus struct {
	count int
	wall  spatial.Collider
}

func (l ledger) note(digest uint64, count int, wall spatial.Collider) {
	if count += l[digest].count; count == 0 {
		delete(l, digest)
	} else {
		l[digest] = surplus{count, wall}
	}
}

// edits returns those that make the level into the walls, or with a sign of -1 the reverse.
func (l ledger) edits(sign int) (edits []wallEdit) {
	for _, digest := range slices.Sorted(maps.Keys(l)) {
		s := l[digest]
		for range max(s.count, -s.count) {
			edits = append(edits, wallEdit{sign*s.count > 0, digest, s.wall})
		}
	}
	return edits
}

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
			s.ledger.note(old, -1, s.ledger[old].wall)
			s.edits = append(s.edits, wallEdit{digest: old})
		}
		if is {
			s.digests[h] = digest
			s.ledger.note(digest, 1, wall)
			s.edits = append(s.edits, wallEdit{add: true, wall: wall})
		}
	}
}

// A mason makes those edits to a client's walls.
type mason struct {
	space   *spatial.Space
	handles map[uint64][]spatial.Handle // by digest
	ledger  ledger
	scratch coder
}

// newMason is like newSurveyor.
func newMason(space *spatial.Space) (*mason, uint64) {
	s, level := newSurveyor(space)
	m := &mason{space: space, handles: map[uint64][]spatial.Handle{}, ledger: ledger{}}
	for h := range space.All() {
		if digest, ok := s.digests[h]; ok {
			m.handles[digest] = append(m.handles[digest], h)
		}
	}
	return m, level
}

func (m *mason) apply(e *wallEdit) error {
	if e.add {
		h, err := m.space.Add(e.wall)
		if err == nil {
			digest := digestOf(&m.scratch, &e.wall)
			m.handles[digest] = append(m.handles[digest], h)
			m.ledger.note(digest, 1, e.wall)
		}
		return err
	}
	twins := m.handles[e.digest]
	if len(twins) == 0 {
		return fmt.Errorf("there is no wall %016x to remove", e.digest)
	}
	wall, err := m.space.Collider(twins[0])
	if err != nil {
		return errors.Join(errors.New("the game has removed a wall of the client's world"), err)
	}
	if m.handles[e.digest] = twins[1:]; len(twins) == 1 {
		delete(m.handles, e.digest)
	}
	m.ledger.note(e.digest, -1, wall)
	return m.space.Remove(twins[0])
}

// undo brings the level back.
func (m *mason) undo() error {
	for _, e := range m.ledger.edits(-1) {
		if err := m.apply(&e); err != nil {
			return err
		}
	}
	return nil
}
