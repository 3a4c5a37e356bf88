package netcode

import (
	"fmt"

	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
	"github.com/salvo-sim/salvo/spatial"
)

// clientWalls makes a server's edits to a client's walls.
type clientWalls struct {
	space   *spatial.Space
	handles map[uint64][]spatial.Handle // by digest
	diff    wallDiff
	pending wallDiff // what is yet to be done, so that edits that cancel touch nothing
	scratch bitpack.Coder
}

// newClientWalls is like newServerWalls.
func newClientWalls(space *spatial.Space) (*clientWalls, uint64) {
	s, level := newServerWalls(space)
	m := &clientWalls{space: space, handles: map[uint64][]spatial.Handle{}, diff: wallDiff{}, pending: wallDiff{}}
	for h := range space.All() {
		if digest, ok := s.digests[h]; ok {
			m.handles[digest] = append(m.handles[digest], h)
		}
	}
	return m, level
}

// queueUndo queues the edits that bring the level back, for the edits of a first frame to start from.
func (m *clientWalls) queueUndo() {
	clear(m.pending)
	for digest, s := range m.diff {
		m.pending[digest] = wallCount{-s.count, s.wall}
	}
}

// queue takes an encoded edit.
func (m *clientWalls) queue(r bitpack.Coder) error {
	var e wallEdit
	e.code(&r)
	if err := r.Finish(); err != nil {
		return fmt.Errorf("wall: %w", err)
	}
	if e.add {
		e.digest = digestOf(&m.scratch, &e.wall)
	}
	m.pending.note(&e)
	return nil
}

// applyPending makes the queued edits, and appends an event for each.
func (m *clientWalls) applyPending(events []Event, time float64) ([]Event, error) {
	if len(m.pending) == 0 {
		return events, nil
	}
	defer clear(m.pending)
	for _, e := range m.pending.edits() {
		event, apply := Event{Type: WallRemoved, Time: time}, m.remove
		if e.add {
			event.Type, apply = WallAdded, m.add
		}
		var err error
		if event.Wall, err = apply(&e); err != nil {
			return events, err
		}
		m.diff.note(&e)
		events = append(events, event)
	}
	return events, nil
}

func (m *clientWalls) add(e *wallEdit) (spatial.Handle, error) {
	h, err := m.space.Add(e.wall)
	if err == nil {
		m.handles[e.digest] = append(m.handles[e.digest], h)
	}
	return h, err
}

// remove fills in the edit's wall, so that it can be undone.
func (m *clientWalls) remove(e *wallEdit) (h spatial.Handle, err error) {
	twins := m.handles[e.digest]
	if len(twins) == 0 {
		return 0, fmt.Errorf("there is no wall %016x to remove", e.digest)
	}
	if e.wall, err = m.space.Collider(twins[0]); err != nil {
		return 0, fmt.Errorf("the game has removed a wall of the client's world: %w", err)
	}
	if m.handles[e.digest] = twins[1:]; len(twins) == 1 {
		delete(m.handles, e.digest)
	}
	return twins[0], m.space.Remove(twins[0])
}
