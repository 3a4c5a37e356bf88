package netcode

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/repro"
	"github.com/salvo-sim/salvo/spatial"
)

// A ServerConfig describes a new server. The zero value suits a world in metres.
type ServerConfig struct {
	// Interest is that of each new peer.
	Interest Interest
	// MaxRewind caps lag compensation. Zero means 400 ms, and a negative value none.
	MaxRewind time.Duration
	// Precision is the grid that shots start on and effects are reported on:
	// a power of two from 1/1024 to 1024. Zero means 1/32.
	Precision float32
	// Reach is how far from its body's Position a client may fire. Zero means 2.
	Reach float32
	// MaxSpeed caps the velocity that a client may claim for its shots to inherit. Zero means 10.
	MaxSpeed float32
	// Seed decides the spread of clients' shots.
	Seed uint64
}

// A Server is the authority: it steps a world, fires its clients' shots there,
// and tells each client what it needs to know. Its methods, and those of its
// peers, must not run concurrently with each other or with the world's.
type Server struct {
	world  *salvo.World
	rate   float64
	config ServerConfig
	terms  terms
	sync   syncItem
	steps  uint64 // its clock, which unlike the world's never goes back

	peers    []*Peer // in order of arrival
	slots    [MaxPeers]*Peer
	bodies   map[spatial.Handle]*Peer
	accepted uint64
	shooter  *Peer // whose shot is being fired

	catalogue catalogue
	arsenal   []byte // encoded
	rearmed   bool
	replaced  bool // the world is not as the last step left it
	next      uint64
	walls     *surveyor
	tracker   tracker

	notices   []Notice
	messages  []byte
	crossings []spatial.Crossing
	scratch   coder
}

// A Notice is something that a client did.
type Notice struct {
	Type    NoticeType
	Peer    *Peer
	Message []byte

	// The rest describe a [NoticeShot].
	Number  uint64  // among the client's shots, from 1
	Seen    float64 // the time that it claims to have seen, in ticks
	Refusal Refusal
	Shot    salvo.Shot // before rounding; its Delay is minus the rewind granted
	ID      salvo.ID   // of its first projectile, unless it was refused
}

// A NoticeType says what a [Notice] reports.
type NoticeType uint8

// The types of notice.
const (
	// NoticeSynced says that a client has joined, or has started afresh after
	// a stall. It has missed messages, so send it the game's whole state.
	NoticeSynced  NoticeType = iota + 1
	NoticeMessage            // it called [Client.Send]
	NoticeShot               // it fired, or tried to
)

// String returns the type's name in one lower-case word.
func (t NoticeType) String() string { return nameOf(t, "none", "synced", "message", "shot") }

// NewServer makes a server of a world. The walls that the world has now, which
// are its colliders other than bodies, are the level that clients must have.
//
// The server takes the world's [salvo.Relay] and sets how much history its
// space keeps. From now on every shot is rounded to what the wire can carry.
func NewServer(world *salvo.World, c ServerConfig) (*Server, error) {
	c.MaxRewind = max(cmp.Or(c.MaxRewind, 400*time.Millisecond), 0)
	c.Precision, c.Reach, c.MaxSpeed = cmp.Or(c.Precision, 1./32), cmp.Or(c.Reach, 2), cmp.Or(c.MaxSpeed, 10)
	fraction, exponent := math.Frexp(float64(c.Precision))
	history := math.Ceil(c.MaxRewind.Seconds() * world.Rate())
	var err error
	switch exponent--; {
	case fraction != 0.5 || max(exponent, -exponent) > maxExponent:
		err = fmt.Errorf("precision %g is not a power of two from 1/1024 to 1024", c.Precision)
	case history > spatial.MaxHistory:
		err = fmt.Errorf("a rewind of %v is more than %d ticks", c.MaxRewind, spatial.MaxHistory)
	case !(c.Reach > 0 && c.MaxSpeed > 0):
		err = fmt.Errorf("reach %g and speed %g are not both above 0", c.Reach, c.MaxSpeed)
	default:
		c.Interest, err = c.Interest.resolve()
	}
	s := &Server{world: world, rate: world.Rate(), config: c, sync: syncItem{exponent: exponent}, bodies: map[spatial.Handle]*Peer{}}
	if err == nil {
		s.tracker.flier, err = newFlier(world.Config().Kernel)
	}
	if err != nil {
		return nil, fmt.Errorf("new server: %w", err)
	}
	s.tracker.server, s.tracker.grid, s.replaced = s, s.sync.grid(), true
	s.terms = terms{version: protocolVersion, rate: s.rate}
	s.walls, s.terms.level = newSurveyor(world.Space())
	s.rearm()
	world.Space().KeepHistory(max(int(history), world.Space().History(), 1))
	world.SetRelay(salvo.Relay{Launch: s.tracker.launch, Rearmed: s.rearm, Replaced: func() { s.replaced = true; s.rearm() }})
	return s, nil
}

// Config returns the server's configuration, with the defaults filled in.
func (s *Server) Config() ServerConfig { return s.config }

// Accept returns the server's end of a new connection.
func (s *Server) Accept() (*Peer, error) {
	slot := slices.Index(s.slots[:], nil)
	if slot < 0 {
		return nil, fmt.Errorf("accept: a server has at most %d peers", MaxPeers)
	}
	s.accepted++
	p := &Peer{server: s, slot: slot, interest: s.config.Interest, rewind: s.config.MaxRewind}
	p.link.in.window, p.link.now = commandWindow, s.now()
	p.holster.salt = repro.Mix(repro.Mix(s.config.Seed) + s.accepted)
	s.slots[slot], s.peers = p, append(s.peers, p)
	return p, nil
}

// Step takes the place of [salvo.World.Step], and returns the same events. It
// fires the shots that clients have sent, steps the world, and writes each
// client's frame. Read [Server.Notices] next, and then flush the peers.
func (s *Server) Step() []salvo.Event {
	s.notices, s.messages = s.notices[:0], s.messages[:0]
	tick := s.world.Tick()
	if s.replaced || tick != s.next {
		s.startAfresh()
	}
	for _, p := range s.peers {
		p.beginTick(tick)
	}
	events := s.world.Step()
	s.steps, s.next = s.steps+1, tick+1

	s.walls.surveyTick()
	for _, p := range s.peers {
		p.describeWorld()
	}
	s.walls.edits, s.rearmed = s.walls.edits[:0], false
	s.tracker.replicate(tick, events)
	for _, p := range s.peers {
		p.endTick()
	}
	return events
}

// Notices returns what clients did in the last step, valid until the next.
func (s *Server) Notices() []Notice { return s.notices }

// startAfresh copes with a world that was reset, restored or stepped by someone else.
func (s *Server) startAfresh() {
	s.replaced = false
	s.walls.surveyAll()
	s.walls.edits = nil
	s.tracker.adopt()
	for _, p := range s.peers {
		p.trail, p.holster.now = p.trail[:0], min(p.holster.now, startOf(s.world.Tick()))
		if p.phase == synced {
			p.phase = joining
		}
	}
}

func (s *Server) rearm() {
	arsenal := s.world.Arsenal()
	s.catalogue.stock(arsenal, s.rate)
	s.arsenal, _ = arsenal.MarshalBinary() // a world's arsenal is valid
	s.rearmed = true
	for _, p := range s.peers {
		p.holster.refit(&s.catalogue)
		p.reissue()
	}
}

func (s *Server) now() time.Duration {
	return time.Duration(float64(s.steps) / s.rate * float64(time.Second))
}

func (s *Server) moments(d time.Duration) moment { return momentOf(d.Seconds() * s.rate) }
