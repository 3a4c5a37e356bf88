package netcode

import (
	"errors"
	"fmt"
	"slices"

	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
	"github.com/salvo-sim/salvo/spatial"
)

// clientWalls makes a server's edits to a client's walls.
type clientWalls struct {
	space    *spatial.Space
	level    []uint64                    // the digests of the walls that it began with, in order
	handles  map[uint64][]spatial.Handle // by digest
	diff     wallDiff
	pending  wallDiff // what is yet to be done, so that edits that cancel touch nothing
	starting bool     // the next frame is a first one, and may list removals

	edits   []wallEdit
	spare   [][]spatial.Handle // emptied lists, so that a door needs no new memory
	scratch bitpack.Coder
}

// newClientWalls takes the walls of a space for the level.
func newClientWalls(space *spatial.Space) *clientWalls {
	m := &clientWalls{space: space, handles: map[uint64][]spatial.Handle{}}
	for h, digest := range wallsOf(space) {
		m.handles[digest] = append(m.handles[digest], h)
		m.level = append(m.level, digest)
	}
	slices.Sort(m.level)
	return m
}

// queueUndo queues the edits that bring the level back, for the edits of a first frame to start from.
func (m *clientWalls) queueUndo() {
	m.starting = true
	m.pending.invert(&m.diff)
}

// queue takes an encoded edit.
func (m *clientWalls) queue(r bitpack.Coder) error {
	var e wallEdit
	e.code(&r)
	if err := r.Finish(); err != nil {
		return fmt.Errorf("wall: %w", err)
	}
	if e.add {
		m.queueAddition(&e.wall)
	} else {
		m.queueRemoval(e.digest)
	}
	return nil
}

func (m *clientWalls) queueAddition(wall *spatial.Collider) (digest uint64) {
	digest = digestOf(&m.scratch, wall)
	m.pending.note(&wallEdit{true, digest, *wall})
	return digest
}

func (m *clientWalls) queueRemoval(digest uint64) { m.pending.note(&wallEdit{digest: digest}) }

// queueRemovals takes an encoded list of the level's walls that are gone.
func (m *clientWalls) queueRemovals(r bitpack.Coder) error {
	if !m.starting {
		return errors.New("removals came other than once, in a first frame")
	}
	m.starting = false
	removed := make([]bool, len(m.level))
	codeRemovals(&r, removed)
	if err := r.Finish(); err != nil {
		return fmt.Errorf("removals: %w", err)
	}
	for i, digest := range m.level {
		if removed[i] {
			m.queueRemoval(digest)
		}
	}
	return nil
}

// manyEdits is more than the walls that move in a usual tick.
const manyEdits = 1024

// clearPending lets go of the memory of a great many edits, which would slow every later tick.
func (m *clientWalls) clearPending() {
	if len(m.edits) > manyEdits {
		m.pending, m.edits = wallDiff{}, nil
	}
	m.pending.clear()
}

// applyPending makes the queued edits, and appends an event for each.
func (m *clientWalls) applyPending(events []Event, time float64) ([]Event, error) {
	m.starting = false
	if len(m.pending.all) == 0 {
		return events, nil
	}
	defer m.clearPending()
	m.edits = m.pending.appendEdits(m.edits[:0])
	for i := range m.edits {
		e := &m.edits[i]
		event, apply := Event{Type: WallRemoved, Time: time}, m.remove
		if e.add {
			event.Type, apply = WallAdded, m.add
		}
		var err error
		if event.Wall, err = apply(e); err != nil {
			return events, err
		}
		m.diff.note(e)
		events = append(events, event)
	}
	return events, nil
}

func (m *clientWalls) add(e *wallEdit) (spatial.Handle, error) {
	h, err := m.space.Add(e.wall)
	if err != nil {
		return 0, err
	}
	twins := m.handles[e.digest]
	if last := len(m.spare) - 1; twins == nil && last >= 0 {
		twins, m.spare = m.spare[last], m.spare[:last]
	}
	m.handles[e.digest] = append(twins, h)
	return h, nil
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
		m.spare = append(m.spare[:min(len(m.spare), manyEdits)], twins[:0])
	}
	return twins[0], m.space.Remove(twins[0])
}
