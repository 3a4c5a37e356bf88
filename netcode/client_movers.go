package netcode

import (
	"fmt"
	"math"

	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
	"github.com/salvo-sim/salvo/spatial"
)

// A clientMover is a client's copy of a mover. A wall is also in its world.
type clientMover struct {
	id       int
	collider spatial.Collider
	history  poseHistory
	digest   uint64 // of a wall
	sweptTo  uint64 // the time at which its last move ended, or 0
}

func (m clientMover) key() int { return m.id }

type clientMovers = keyedList[int, clientMover]

// Bodies returns the first hitboxes of the replicated bodies in sight, as they
// were at [Client.Time]: draw them there, for that is where this client's shots
// are judged. Velocity and Spin are those of the move that each is making. They are not in
// the client's world, and are valid until the next [Client.Advance].
func (c *Client) Bodies() []spatial.Collider { return c.bodies }

func (c *Client) drawBodies() {
	w := &c.replica
	ahead := float32((c.time - startOf(w.confirmed)).ticks()) // from -1; above 0 it is a guess
	for i := range w.movers.all {
		m := &w.movers.all[i]
		if !m.collider.Body {
			continue
		}
		body := m.collider
		body.Spin = 0
		if m.sweptTo == w.confirmed {
			moved := body.Position.Sub(m.history[1].position())
			body.Position = body.Position.Add(moved.Scale(ahead))
			body.Velocity = moved.Scale(float32(c.rate))
			turned := float32(math.Remainder(float64(body.Angle-m.history[1].angle()), 360)) // the shorter way
			body.Angle += float32(turned * ahead)
			body.Spin = turned * float32(c.rate)
		}
		c.bodies = append(c.bodies, body)
	}
}

// takeStride moves a mover that the client follows.
func (w *replica) takeStride(id int, s stride) error {
	m := w.movers.find(id)
	if m == nil {
		return fmt.Errorf("there is no mover %d", id)
	}
	w.lift(m)
	m.history.push(s.from(m.history.predict()))
	m.sweptTo = w.confirmed + 1
	return w.put(m)
}

// updateMover takes an encoded moverUpdate.
func (w *replica) updateMover(r bitpack.Coder) error {
	var u moverUpdate
	u.code(&r)
	if err := r.Finish(); err != nil {
		return fmt.Errorf("mover: %w", err)
	}
	m := w.movers.find(u.id)
	switch {
	case m != nil:
		w.lift(m)
	case u.defined:
		m = w.movers.add(clientMover{id: u.id})
	default:
		return fmt.Errorf("there is no mover %d", u.id)
	}
	if u.gone {
		w.movers.remove(u.id)
		return nil
	}
	if u.defined {
		m.collider = u.collider
	}
	now := poseOf(&m.collider)
	for axis, sent := range u.sent {
		if sent {
			now[axis] = u.pose[axis]
		}
	}
	m.history[0] = now
	for i, s := range u.earlier {
		m.history[i+1] = s.from(m.history[i])
	}
	m.sweptTo = 0
	if u.swept {
		m.sweptTo = w.confirmed + 1
	}
	return w.put(m)
}

// lift takes a mover that is a wall out of the world.
func (w *replica) lift(m *clientMover) {
	if !m.collider.Body {
		w.walls.queueRemoval(m.digest)
	}
}

// put gives a mover its newest pose, and if it is a wall adds it to the world.
func (w *replica) put(m *clientMover) error {
	for _, p := range m.history[:2] {
		if !finite(p.position().Len()) || !finite(p.angle()) {
			return fmt.Errorf("mover %d has the pose %v", m.id, p)
		}
	}
	m.history[0].applyTo(&m.collider)
	if m.collider.Body {
		return m.collider.Validate()
	}
	m.digest = w.walls.queueAddition(&m.collider)
	return nil
}
