package netcode

import (
	"fmt"

	"github.com/salvo-sim/salvo/spatial"
)

// A mason makes a server's edits to a client's walls.
type mason struct {
	space   *spatial.Space
	handles map[uint64][]spatial.Handle // by digest
	ledger  ledger
	orders  ledger // what is yet to be done, so that edits that cancel touch nothing
	scratch coder
}

// newMason is like newSurveyor.
func newMason(space *spatial.Space) (*mason, uint64) {
	s, level := newSurveyor(space)
	m := &mason{space: space, handles: map[uint64][]spatial.Handle{}, ledger: ledger{}, orders: ledger{}}
	for h := range space.All() {
		if digest, ok := s.digests[h]; ok {
			m.handles[digest] = append(m.handles[digest], h)
		}
	}
	return m, level
}

// rebuild orders the level back, for the edits of a first frame to start from.
func (m *mason) rebuild() {
	clear(m.orders)
	for digest, s := range m.ledger {
		m.orders[digest] = surplus{-s.count, s.wall}
	}
}

// order takes an encoded edit.
func (m *mason) order(data []byte) error {
	var e wallEdit
	r := reader(data)
	e.code(&r)
	if err := r.finish(); err != nil {
		return fmt.Errorf("wall: %w", err)
	}
	if e.add {
		e.digest = digestOf(&m.scratch, &e.wall)
	}
	m.orders.note(&e)
	return nil
}

// work carries out the orders, and appends an event for each.
func (m *mason) work(events []Event, time float64) ([]Event, error) {
	if len(m.orders) == 0 {
		return events, nil
	}
	defer clear(m.orders)
	for _, e := range m.orders.edits() {
		event, apply := Event{Type: WallRemoved, Time: time}, m.remove
		if e.add {
			event.Type, apply = WallAdded, m.add
		}
		var err error
		if event.Wall, err = apply(&e); err != nil {
			return events, err
		}
		m.ledger.note(&e)
		events = append(events, event)
	}
	return events, nil
}

func (m *mason) add(e *wallEdit) (spatial.Handle, error) {
	h, err := m.space.Add(e.wall)
	if err == nil {
		m.handles[e.digest] = append(m.handles[e.digest], h)
	}
	return h, err
}

// remove fills in the edit's wall, so that it can be undone.
func (m *mason) remove(e *wallEdit) (h spatial.Handle, err error) {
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
