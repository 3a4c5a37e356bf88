package netcode

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/detmath"
	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
	"github.com/salvo-sim/salvo/spatial"
)

// A ServerConfig describes a new server. The zero value suits a world in metres.
type ServerConfig struct {
	// Interest is that of each new peer.
	Interest Interest
	// MaxRewind caps lag compensation. Zero means 400 ms, or the 1,023 ticks that
	// it may be at most if those are shorter. A negative value turns it off.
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
	// PacketRate is how many times a second each peer's Flush sends, from 10 up,
	// rounded to a whole number of ticks. Zero means every time.
	PacketRate float64
}

// MaxPeers is the most clients that a server has at once.
const MaxPeers = 256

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

	stepping   bool
	replaced   bool   // the world is not as the last step left it
	next       uint64 // the tick that the last step left it at
	remembered int    // and the ticks of history
	history    int    // that it needs

	peers    []*Peer // in order of arrival
	slots    [MaxPeers]*Peer
	bodies   map[spatial.Handle]*Peer
	accepted uint64
	shooter  *Peer // whose shot is being fired

	registry   registry
	arsenal    []byte // encoded
	rearmed    bool
	materials  map[string]salvo.Material // in lower case
	rule       ShotRule
	walls      *serverWalls
	movers     serverMovers
	joinBudget int // what is left of it in this tick
	tracker    tracker

	notices  []Notice
	shots    []clientShot
	messages []byte
	hits     []spatial.Hit
	scratch  bitpack.Coder
}

// maxRewindTicks leaves the history one tick, to look back on a step that has ended.
const maxRewindTicks = spatial.MaxHistory - 1

// NewServer makes a server of a world. The walls that the world has now, which
// are its colliders other than bodies, are the level that clients must have.
//
// The server calls [salvo.World.SetServerRelay], and sets how much history the
// world's space keeps. From now on every shot is rounded to what the wire can carry.
func NewServer(world *salvo.World, c ServerConfig) (*Server, error) {
	if !usable(world) {
		return nil, fmt.Errorf("new server: %w", errNoWorld)
	}
	longest := time.Duration(maxRewindTicks / world.Rate() * float64(time.Second))
	c.MaxRewind = max(cmp.Or(c.MaxRewind, min(400*time.Millisecond, longest)), 0)
	c.Precision, c.Reach, c.MaxSpeed = cmp.Or(c.Precision, 1./32), cmp.Or(c.Reach, 2), cmp.Or(c.MaxSpeed, 10)
	fraction, exponent := math.Frexp(float64(c.Precision))
	var err error
	switch exponent--; {
	case fraction != 0.5 || max(exponent, -exponent) > maxExponent:
		err = fmt.Errorf("precision %g is not a power of two from 1/1024 to 1024", c.Precision)
	case c.MaxRewind > longest:
		err = fmt.Errorf("a rewind of %v is more than %d ticks", c.MaxRewind, maxRewindTicks)
	case !(c.Reach > 0 && c.MaxSpeed > 0):
		err = fmt.Errorf("reach %g and speed %g are not both above 0", c.Reach, c.MaxSpeed)
	default:
		c.Interest, err = c.Interest.resolve()
		err = errors.Join(err, checkPacketRate(c.PacketRate))
	}
	s := &Server{world: world, rate: world.Rate(), config: c, sync: syncItem{exponent: exponent}, bodies: map[spatial.Handle]*Peer{}}
	if err == nil {
		s.tracker.integrator, err = newIntegrator(world.Config().Kernel)
	}
	if err != nil {
		return nil, fmt.Errorf("new server: %w", err)
	}
	s.tracker.server, s.tracker.grid, s.tracker.departed, s.replaced = s, s.sync.grid(), map[spatial.Handle]spatial.Handle{}, true
	if c.PacketRate != 0 {
		s.sync.skipped = max(int(math.Round(s.rate/c.PacketRate))-1, 0)
	}
	s.tracker.radii = map[salvo.ID]float32{}
	s.movers.byHandle = map[spatial.Handle]*serverMover{}
	s.walls = newServerWalls(world.Space(), &s.movers)
	s.terms = newTerms(s.rate, levelDigest(s.walls.level))
	s.rearm()
	// With two ticks at least, it shows if the history is lost within a step.
	s.history = min(max(int(math.Ceil(c.MaxRewind.Seconds()*s.rate)), 1), maxRewindTicks) + 1
	s.keepHistory()
	world.SetServerRelay(salvo.Relay{
		Launch:   s.tracker.launch,
		Exploded: s.tracker.exploded,
		Rearmed:  s.rearm,
		Replaced: func() { s.replaced = true; s.rearm() },
	})
	return s, nil
}

func usable(world *salvo.World) bool { return world != nil && world.Rate() > 0 }

// Config returns the server's configuration, with the defaults filled in.
func (s *Server) Config() ServerConfig {
	c := s.config
	c.MaxRewind = cmp.Or(c.MaxRewind, -1) // since zero would ask for the default
	return c
}

// Accept returns the server's end of a new connection.
func (s *Server) Accept() (*Peer, error) {
	slot := slices.Index(s.slots[:], nil)
	if slot < 0 {
		return nil, fmt.Errorf("accept: a server has at most %d peers", MaxPeers)
	}
	s.accepted++
	p := &Peer{server: s, slot: slot, interest: s.config.Interest, rewind: s.config.MaxRewind}
	p.channel.In.Window, p.channel.Now = commandWindow, s.now()
	p.guns.Rate = s.rate
	p.guns.salt = detmath.Mix(detmath.Mix(s.config.Seed) + s.accepted)
	s.slots[slot], s.peers = p, append(s.peers, p)
	return p, nil
}

// Step takes the place of [salvo.World.Step], and returns the same events. It
// fires the shots that clients have sent, steps the world, and writes each
// client's frame. Read [Server.Notices] next, and then flush the peers.
//
// If the world has been reset, restored, rolled back or stepped since the last call,
// or its space cleared, every client starts afresh. Called from a hook, Step does nothing.
func (s *Server) Step() []salvo.Event {
	if s.stepping {
		return nil
	}
	if s.outOfStep() {
		s.startAfresh()
	}
	s.notices, s.shots, s.messages = s.notices[:0], s.shots[:0], s.messages[:0]
	tick := s.world.Tick()
	s.joinBudget = joinBudget
	for _, p := range s.peers {
		p.beginTick(tick)
	}
	s.fireShots()
	events := s.stepWorld()
	s.steps, s.next, s.remembered = s.steps+1, tick+1, min(s.remembered+1, s.history)

	s.walls.scanEdited()
	s.movers.findTeleports(s.world.Space())
	for _, p := range s.peers {
		p.describeWorld()
	}
	s.walls.edits, s.rearmed = s.walls.edits[:0], false
	s.tracker.replicate(tick, events)
	s.replicateMovers()
	for _, p := range s.peers {
		p.endTick()
	}
	return events
}

// Notices returns what clients did in the last step, valid until the next.
func (s *Server) Notices() []Notice { return s.notices }

func (s *Server) stepWorld() []salvo.Event {
	ended := false
	s.stepping = true
	defer func() { s.stepping, s.replaced = false, !ended }() // a hook's panic loses the frames
	events := s.world.Step()
	ended = true
	return events
}

// outOfStep reports whether the world has changed in a way that frames cannot
// follow. With its history, a space loses the list of its edits.
func (s *Server) outOfStep() bool {
	return s.replaced || s.world.Tick() != s.next || s.world.Space().History() < s.remembered
}

func (s *Server) keepHistory() {
	space := s.world.Space()
	space.KeepHistory(max(s.history, space.History()))
}

func (s *Server) startAfresh() {
	s.keepHistory()
	s.replaced, s.next, s.remembered = false, s.world.Tick(), s.world.Space().History()
	s.walls.scanAll()
	s.walls.edits = nil
	s.tracker.adopt()
	for _, p := range s.peers {
		p.trail, p.fired = p.trail[:0], false
		p.guns.turnBack(startOf(s.world.Tick()))
		if p.phase == synced {
			p.phase = joining
		}
	}
}

func (s *Server) rearm() {
	arsenal := s.world.Arsenal()
	s.registry.replace(arsenal, s.rate)
	s.arsenal, _ = arsenal.MarshalBinary() // a world's arsenal is valid
	s.materials = indexMaterials(arsenal.Materials)
	s.rearmed = true
	for _, p := range s.peers {
		p.refit()
	}
}

func (s *Server) now() time.Duration {
	return time.Duration(float64(s.steps) / s.rate * float64(time.Second))
}

// viewLag returns how far a player's view may lag, besides the round trip. Skipped
// ticks add to the wait for a packet, and to each packet of the client's delay.
func (s *Server) viewLag() time.Duration {
	skipped := float64((1+delayPackets)*s.sync.skipped) / s.rate
	return stretched(viewAllowance, s.rate) + time.Duration(skipped*float64(time.Second))
}

func (s *Server) moments(d time.Duration) moment { return momentOf(d.Seconds() * s.rate) }
