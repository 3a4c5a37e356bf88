package netcode

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/netcode/internal/reliable"
	"github.com/salvo-sim/salvo/spatial"
)

// MaxMessage is the most bytes in one of a game's messages.
const MaxMessage = 16 << 10

// maxArrivals is how many packets a peer takes in one tick.
const maxArrivals = 64

// A Peer is a server's end of the connection to one client.
type Peer struct {
	server  *Server
	slot    int
	phase   phase
	err     error
	channel reliable.Channel
	stats   PeerStats

	arrivals int           // packets in this tick
	flushAt  uint64        // the step at which it next sends
	progress time.Duration // when the client last acknowledged something new
	refusal  terms         // to answer its hello with, if those are why it failed
	owed     bool          // it has failed, and has yet to be told so
	frame    frameCoder
	fresh    bool // the frame is the first after a sync
	backlog  int  // the bytes that it may leave unacknowledged
	named    int  // materials that it has been told of
	rounds   int  // that it is flying
	bodies   int  // that it has been sent, and still has

	interest Interest
	filter   func(Subject) bool
	body     spatial.Handle
	placed   bool
	position salvo.Vec
	floor    layers.Floor
	trail    []footprint // oldest first

	rewind  time.Duration
	guns    peerGuns
	fired   bool
	firedAt moment // in the world's time, of its latest shot
}

type phase uint8

const (
	greeting phase = iota // no hello yet
	joining               // a step will start it afresh, normally the next
	synced
	stalled // it gets no frames until it is heard from
	failed
)

// PeerStats are counts since a peer was accepted.
type PeerStats struct {
	Traffic
	Offered     uint64 // shots fired in the world while it was in step; a volley is one
	Shots       uint64 // of those, the ones that it was sent to fly
	Rounds      uint64 // the projectiles in those
	ShotBits    uint64 // in the first copy of the records that began and ended them
	Sounds      uint64 // shots of which it was sent the sound
	Corrections uint64 // states sent for rounds that did not simply fly on
	Shed        uint64 // times that a sound, a round or a body was held back for lack of room
	Refused     uint64 // of its own shots
	Syncs       uint64 // times that it has joined or started afresh
}

// Stats returns the peer's counts.
func (p *Peer) Stats() PeerStats {
	stats := p.stats
	stats.Traffic = Traffic(p.channel.Stats())
	return stats
}

// Err returns why the peer is of no more use, or nil. Flush it once more, so
// that a client that is refused learns why, and then close it.
func (p *Peer) Err() error { return p.err }

// Close removes the peer from its server. Its body and its rounds stay.
func (p *Peer) Close() {
	if s := p.server; s.slots[p.slot] == p {
		p.SetBody(0)
		p.fail(errClosed)
		s.tracker.leave(p)
		s.slots[p.slot], s.peers = nil, slices.DeleteFunc(s.peers, func(q *Peer) bool { return q == p })
	}
}

// Receive takes in a packet from the client, and does not keep it. On an error,
// which is [ErrMalformed] or [ErrFlood], it is dropped whole and the peer carries on.
func (p *Peer) Receive(packet []byte) error {
	p.channel.BytesReceived += uint64(len(packet))
	if p.arrivals++; p.arrivals > maxArrivals {
		return ErrFlood
	}
	tag, c, err := reliable.Unseal(packet)
	switch {
	case err != nil:
	case tag == tagHello:
		err = p.receiveHello(&c)
	case !reliable.IsData(tag):
		err = fmt.Errorf("a server takes no packet of type %#x", tag)
	case p.phase == greeting:
		err = errors.New("data came before a hello")
	case p.phase == failed:
		p.owed = true
	default:
		acked := p.channel.Out.Acked
		if err = p.channel.Receive(&c, false); err == nil && p.phase == stalled {
			p.phase = joining
		}
		if p.channel.Out.Acked > acked {
			p.progress = p.channel.Now
		}
	}
	return reject(&p.channel, err)
}

// Flush calls send with each packet for the client, at most nine. A packet is
// valid only during that call. Flush once after each step. To send less often,
// set [ServerConfig.PacketRate].
func (p *Peer) Flush(send func(packet []byte)) {
	switch {
	case p.owed:
		p.owed = false
		p.explainFailure(send)
	case p.phase == failed || p.stats.Syncs == 0: // until it has joined it may yet be refused
	case p.server.steps >= p.flushAt || p.channel.Out.Unsent() >= reliable.PieceRoom: // waiting cannot fill a full packet
		p.flushAt = p.server.steps
		if skipped := p.server.sync.skipped; skipped > 0 {
			p.flushAt += uint64(skipped) + 1
		}
		p.channel.Flush(send)
	}
}

// Send sends the client a message of the game's own. Messages arrive once and
// in order, but those sent before the peer's latest [NoticeSynced] may be lost.
func (p *Peer) Send(message []byte) error {
	if len(message) > MaxMessage {
		return fmt.Errorf("send: %d bytes are more than %d", len(message), MaxMessage)
	}
	if p.phase == synced {
		p.put(itemMessage, message)
	}
	return p.err
}

// SetBody names the first hitbox of the client's player. The client sees and
// hears from its Position and lowest floor, and fires from near there, with it
// as the Owner and its User as the shot's. With no body it cannot fire.
func (p *Peer) SetBody(body spatial.Handle) {
	bodies := p.server.bodies
	if body == p.body || p.err != nil && body != 0 {
		return
	}
	if bodies[p.body] == p {
		delete(bodies, p.body)
	}
	if p.body, p.trail = body, p.trail[:0]; body != 0 {
		bodies[body] = p
	}
}

// Watch sets where a client sees and hears from while it has no body.
func (p *Peer) Watch(position salvo.Vec, floor layers.Floor) error {
	if err := errors.Join(position.Validate(), floor.Validate()); err != nil {
		return fmt.Errorf("watch: %w", err)
	}
	p.position, p.floor, p.placed = position, floor, true
	return nil
}

// SetInterest changes which shots the client is told of.
func (p *Peer) SetInterest(in Interest) error {
	in, err := in.resolve()
	if err != nil {
		return fmt.Errorf("set interest: %w", err)
	}
	p.interest = in
	return nil
}

// SetMaxRewind caps lag compensation for this client, within the server's own
// cap. Zero turns it off.
func (p *Peer) SetMaxRewind(d time.Duration) { p.rewind = min(max(d, 0), p.server.config.MaxRewind) }
