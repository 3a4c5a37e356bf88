package netcode

import (
	"fmt"
	"slices"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/spatial"
)

const (
	// farInterval is the least time between a wall's updates for the clients that cannot see it.
	farInterval = time.Second
	// farewell is how far beyond its sight, as a share of that, a client still
	// follows a mover. Without it, one at the edge would be sent afresh over and over.
	farewell = 1.25
	// maxBodies is the most that a server replicates: a horde, several times over.
	maxBodies = 1 << 16
	// maxBodiesSeen is the most that one client has. Walking, they take over half of its link;
	// twice as many would stall it, and again each time that it had started afresh.
	maxBodiesSeen = 2048
)

// serverMovers follows the colliders that are sent by number, and who has been told what of them.
type serverMovers struct {
	byID     []*serverMover // nil where an ID is free
	free     []int
	byHandle map[spatial.Handle]*serverMover
	bodies   int // how many of those are

	points [2][]salvo.Vec // working memory
}

type serverMover struct {
	id       int
	handle   spatial.Handle
	collider spatial.Collider
	history  poseHistory
	varies   [len(pose{})]bool // the axes along which it has ever moved
	extent   extent            // of a body; for a wall, of all the copies that clients may have
	farDue   time.Duration     // when those that cannot see it may next be told

	// What became of it in this tick.
	before spatial.Collider
	stride stride
	swept  bool
	gone   bool

	holders   peerSet // they have some copy of it
	defined   peerSet // theirs is right, except perhaps for its pose
	posed     peerSet // theirs is right
	following peerSet // they have its history, so strides are enough
}

// SetReplicated says whether clients are sent a body, which is named by its
// first hitbox. Those that have it in their [Interest.Sight] then find that
// hitbox in [Client.Bodies], except for the one whose own body it is.
// It is replicated until it is removed.
//
// A server replicates up to 65,536 bodies. A client has up to 2,048 of them at
// once: any more in its sight wait for room, and count in [PeerStats.Shed].
func (s *Server) SetReplicated(body spatial.Handle, on bool) error {
	c, err := s.world.Space().Collider(body)
	switch {
	case err != nil:
		return fmt.Errorf("set replicated: %w", err)
	case !c.Body || c.PartOf != 0:
		return fmt.Errorf("set replicated: %v is not the first hitbox of a body", body)
	}
	m := s.movers.byHandle[body]
	switch {
	case on && m != nil && m.collider.Body:
		return nil
	case on && s.movers.bodies == maxBodies:
		return fmt.Errorf("set replicated: %w of %d replicated bodies", salvo.ErrFull, maxBodies)
	case m != nil:
		s.movers.remove(m)
	}
	if on {
		s.walls.remove(body) // it may have been a wall until this tick
		s.movers.add(body, &c)
	}
	return nil
}

func (ms *serverMovers) add(h spatial.Handle, c *spatial.Collider) {
	m := &serverMover{id: len(ms.byID), handle: h, collider: *c, history: restingAt(poseOf(c)), extent: extentOf(c)}
	if last := len(ms.free) - 1; last >= 0 {
		m.id, ms.free = ms.free[last], ms.free[:last]
		ms.byID[m.id] = m
	} else {
		ms.byID = append(ms.byID, m)
	}
	ms.byHandle[h] = m
	if c.Body {
		ms.bodies++
	}
}

func (ms *serverMovers) remove(m *serverMover) {
	m.gone = true
	delete(ms.byHandle, m.handle)
	if m.collider.Body {
		ms.bodies--
	}
	if m.holders == (peerSet{}) { // there is nobody to tell first
		ms.release(m)
	}
}

// release frees a mover's ID.
func (ms *serverMovers) release(m *serverMover) {
	ms.byID[m.id], ms.free = nil, append(ms.free, m.id)
}

// update takes what a mover is now.
func (ms *serverMovers) update(m *serverMover, c *spatial.Collider) {
	if !ms.alike(&m.collider, c) {
		m.defined, m.posed = peerSet{}, peerSet{}
	}
	m.collider = *c
	if c.Body {
		m.extent = extentOf(c)
	} else {
		m.extent = m.extent.union(extentOf(c))
	}
	now := poseOf(c)
	moved := strideBetween(m.history[0], now)
	if moved == (stride{}) {
		return
	}
	for axis := range moved {
		m.varies[axis] = m.varies[axis] || moved[axis] != 0
	}
	if m.swept { // twice in one tick, which a single stride cannot say
		m.following = peerSet{}
	}
	m.stride = strideBetween(m.history.predict(), now)
	m.history.push(now)
	m.swept = true
	m.posed = peerSet{}
}

// alike reports whether two colliders differ in nothing that is sent but their poses.
func (ms *serverMovers) alike(a, b *spatial.Collider) bool {
	ms.points[0] = a.Shape.AppendPoints(ms.points[0][:0])
	ms.points[1] = b.Shape.AppendPoints(ms.points[1][:0])
	sameBits := func(p, q salvo.Vec) bool { return ordinal(p.X) == ordinal(q.X) && ordinal(p.Y) == ordinal(q.Y) }
	return slices.EqualFunc(ms.points[0], ms.points[1], sameBits) &&
		a.Shape.Form() == b.Shape.Form() && a.Shape.Radius() == b.Shape.Radius() &&
		a.Mask == b.Mask && a.Material == b.Material && a.ID == b.ID && a.User == b.User &&
		a.Link == b.Link && a.ToFloor == b.ToFloor &&
		a.Spin == b.Spin && a.Top == b.Top && a.Sensor == b.Sensor
}

// findTeleports starts anew the history of each body that did not come the
// whole way from its last pose, so that no client shows it in between.
func (ms *serverMovers) findTeleports(space *spatial.Space) {
	start, err := space.At(-1)
	if err != nil { // the history has been lost, so the next step starts every client afresh
		return
	}
	for _, m := range ms.byID {
		if m == nil || !m.swept || !m.collider.Body {
			continue
		}
		last := m.history[1].position()
		c, err := start.Collider(m.handle)
		if err != nil || c.Position.Sub(last).Len() > spatial.Tolerance(last, m.collider.Position) {
			m.history = restingAt(m.history[0])
			m.swept = false
			m.following = peerSet{}
		}
	}
}

// forget notes that a peer holds no movers.
func (ms *serverMovers) forget(p *Peer) {
	p.bodies = 0
	for _, m := range ms.byID {
		if m != nil {
			m.forget(p.slot)
		}
	}
}

func (m *serverMover) forget(slot int) {
	m.holders.remove(slot)
	m.defined.remove(slot)
	m.posed.remove(slot)
	m.following.remove(slot)
}

// replicateMovers writes into each peer's frame what it needs to know of the movers.
func (s *Server) replicateMovers() {
	ms := &s.movers
	var current, version1 peerSet
	for _, p := range s.peers {
		switch {
		case p.phase != synced:
		case p.frame.Extended():
			current.add(p.slot)
		default:
			version1.add(p.slot)
		}
	}
	for _, m := range ms.byID {
		if m == nil {
			continue
		}
		for slot := range version1.slots() {
			s.slots[slot].replaceWall(m)
		}
		switch {
		case m.gone:
			for slot := range m.holders.and(current).slots() {
				s.slots[slot].dropMover(m)
			}
			ms.release(m)
		case m.collider.Body:
			s.replicateBody(m, current)
		default:
			s.replicateWall(m, current)
		}
		m.before, m.swept = m.collider, false
	}
}

func (s *Server) replicateBody(m *serverMover, peers peerSet) {
	for slot := range s.tracker.interests.around(m.extent).or(m.holders).and(peers).slots() {
		switch p := s.slots[slot]; {
		case m.handle != p.body && p.hasInSight(m) && p.allowsBody(&m.collider):
			p.followBody(m)
		case m.holders.has(slot):
			p.dropMover(m)
		}
	}
}

// replicateWall keeps a wall exact for those that can see it, and tells the others now and then.
func (s *Server) replicateWall(m *serverMover, peers peerSet) {
	behind := peers.but(m.posed)
	if behind == (peerSet{}) {
		return
	}
	for slot := range s.tracker.interests.around(m.extent).or(m.following).and(behind).slots() {
		if p := s.slots[slot]; p.hasInSight(m) {
			p.followMover(m)
		}
	}
	far := peers.but(m.posed)
	m.following = m.following.but(far)
	if s.now() < m.farDue {
		far = far.but(m.holders)
	} else if far != (peerSet{}) {
		m.farDue = s.now() + farInterval
	}
	for slot := range far.slots() {
		s.slots[slot].placeMover(m, false)
	}
	if peers.but(m.posed) == (peerSet{}) {
		m.extent = extentOf(&m.collider)
	}
}

func (p *Peer) hasInSight(m *serverMover) bool {
	sight := p.interest.Sight
	if m.following.has(p.slot) {
		sight *= farewell
	}
	return p.placed && m.extent.floors&p.floorsSeen() != 0 && m.extent.distanceTo(p.position) <= sight
}

// followBody follows a body that the client has, or has room for.
func (p *Peer) followBody(m *serverMover) {
	switch {
	case m.holders.has(p.slot):
	case p.bodies == maxBodiesSeen:
		p.stats.Shed++
		return
	default:
		p.bodies++
	}
	p.followMover(m)
}

// followMover brings the client's copy of a mover up to date, in the way that makes its next move cheap.
func (p *Peer) followMover(m *serverMover) {
	switch {
	case m.posed.has(p.slot):
	case m.following.has(p.slot) && m.defined.has(p.slot):
		p.frame.record(&record{typ: recordStride, mover: m.id, stride: m.stride})
		m.posed.add(p.slot)
	default:
		p.placeMover(m, true)
		m.following.add(p.slot)
	}
}

func (p *Peer) placeMover(m *serverMover, followed bool) {
	u := moverUpdate{id: m.id, pose: m.history[0], followed: followed, swept: m.swept}
	if m.defined.has(p.slot) {
		u.sent = m.varies
	} else {
		u.defined, u.collider = true, m.collider
	}
	for i := range u.earlier {
		u.earlier[i] = strideBetween(m.history[i], m.history[i+1])
	}
	p.describe(recordMover, u.code)
	m.holders.add(p.slot)
	m.defined.add(p.slot)
	m.posed.add(p.slot)
}

func (p *Peer) dropMover(m *serverMover) {
	u := moverUpdate{id: m.id, gone: true}
	p.describe(recordMover, u.code)
	m.forget(p.slot)
	if m.collider.Body {
		p.bodies--
	}
}

// replaceWall is for version 1, which has no movers: a wall that changes is removed and added.
func (p *Peer) replaceWall(m *serverMover) {
	if m.collider.Body {
		p.frame.Need("replicated bodies")
		return
	}
	if m.posed.has(p.slot) && !m.gone {
		return
	}
	if m.holders.has(p.slot) {
		removal := wallEdit{digest: digestOf(&p.server.scratch, &m.before)}
		p.describe(recordWall, removal.code)
	}
	if !m.gone {
		addition := wallEdit{add: true, wall: m.collider}
		p.describe(recordWall, addition.code)
		m.holders.add(p.slot)
		m.posed.add(p.slot)
	}
}
