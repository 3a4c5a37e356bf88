package netcode

import (
	"cmp"
	"fmt"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
	"github.com/salvo-sim/salvo/netcode/internal/reliable"
	"github.com/salvo-sim/salvo/spatial"
)

// A ClientConfig describes a new client. The zero value is ready to use.
type ClientConfig struct {
	// Delay is how far the client's time stays behind the newest frame, to
	// ride out jitter and loss. Zero means the time of two of the server's
	// packets. It counts towards the rewind that a shot needs, and the server
	// allows 200 ms for it, or more if it sends fewer packets than ticks.
	Delay time.Duration
	// Patience is how long a stand-in waits for the server's answer, or two
	// round trips if that is longer. Zero means half a second.
	Patience time.Duration
	// PacketRate is the most packets a second that the client sends, from 10
	// up. Shots wait for the next one. Zero means about one a tick.
	PacketRate float64
}

// A Client shows a server's rounds, and fires its player's. It decides no hits.
// Its methods must not run concurrently with each other or with its world's.
type Client struct {
	world  *salvo.World
	rate   float64
	config ClientConfig
	terms  terms
	err    error

	channel reliable.Channel
	greeted bool // the server has answered
	flushed time.Duration

	synced   bool
	frames   []byte  // that have arrived and are not yet due, end to end
	sizes    []int   // of those
	delay    float64 // in ticks
	clock    float64
	time     moment // clock, as it is shown and claimed
	replica  replica
	guns     clientGuns
	upcoming []Event // confirmed, and waiting for their time

	events   []Event
	rounds   []Round
	bodies   []spatial.Collider
	corners  []salvo.Vec // their bounces
	drawn    float64     // the time at which they were last shown
	messages []byte
	scratch  bitpack.Coder
}

// NewClient makes a client that has the level in the given world, which must
// have the server's rate and the walls that the server began with. The world
// must be the client's own, even if the server is in the same process.
//
// The client never steps the world. It keeps its walls and its arsenal as the
// server's are, so the game must edit neither. The game may add bodies, for
// stand-ins to stop at.
func NewClient(world *salvo.World, config ClientConfig) (*Client, error) {
	if !usable(world) {
		return nil, fmt.Errorf("new client: %w", errNoWorld)
	}
	if config.Delay < 0 || config.Patience < 0 {
		return nil, fmt.Errorf("new client: delay %v or patience %v is negative", config.Delay, config.Patience)
	}
	if err := checkPacketRate(config.PacketRate); err != nil {
		return nil, fmt.Errorf("new client: %w", err)
	}
	config.Patience = cmp.Or(config.Patience, stretched(time.Second/2, world.Rate()))
	c := &Client{world: world, rate: world.Rate(), config: config}
	var err error
	if c.replica.integrator, err = newIntegrator(world.Config().Kernel); err != nil {
		return nil, fmt.Errorf("new client: %w", err)
	}
	c.replica.walls = newClientWalls(world.Space())
	c.terms = newTerms(c.rate, levelDigest(c.replica.walls.level))
	c.Reconnect()
	return c, nil
}

// clientCopies is the fewest times that a client sends its bytes. It has few, and a shot that comes late may miss.
const clientCopies = 3

// Reconnect makes the client ready for a new connection, with a new [Peer].
// No packet of the old one may reach it afterwards.
func (c *Client) Reconnect() {
	c.channel = reliable.Channel{In: reliable.Inbox{Window: reliable.MaxWindow}, MinCopies: clientCopies}
	c.err, c.greeted, c.flushed = nil, false, -time.Hour
	c.forget()
	c.guns.shots, c.guns.commands = 0, 0
}

// forget drops what the server has said.
func (c *Client) forget() {
	c.synced, c.frames, c.sizes, c.upcoming = false, c.frames[:0], c.sizes[:0], c.upcoming[:0]
	c.replica.movers.clear()
	c.replica.rounds, c.replica.bounces, c.replica.materials = c.replica.rounds[:0], c.replica.bounces[:0], nil
	c.guns.forget(c.rate)
}

// Err returns why the connection is of no more use, or nil: the server has
// refused the client, or has sent a frame that makes no sense.
func (c *Client) Err() error { return c.err }

// ClientStats are counts since a client was made, or last reconnected.
type ClientStats struct{ Traffic }

// Stats returns the client's counts.
func (c *Client) Stats() ClientStats { return ClientStats{Traffic(c.channel.Stats())} }

// Receive takes in a packet from the server, and does not keep it. On an error,
// which is [ErrMalformed], it is dropped whole and the client carries on.
func (c *Client) Receive(packet []byte) error {
	c.channel.BytesReceived += uint64(len(packet))
	tag, r, err := reliable.Unseal(packet)
	switch {
	case err != nil:
	case reliable.IsData(tag):
		err = c.channel.Receive(&r, true)
		c.greeted = c.greeted || err == nil
	case tag == tagRefusal:
		var theirs terms
		theirs, err = readTerms(&r)
		if err == nil && !c.greeted {
			_, c.err = agree(theirs, c.terms)
		}
	default:
		err = fmt.Errorf("a client takes no packet of type %#x", tag)
	}
	return reject(&c.channel, err)
}

// Flush calls send with each packet for the server. A packet is valid only
// during that call. Flush after each [Client.Advance]: however often that is,
// it sends about once a tick, and up to four times when there is something new,
// unless it has a [ClientConfig.PacketRate].
func (c *Client) Flush(send func(packet []byte)) {
	if c.err != nil || !c.packetIsDue() {
		return
	}
	if c.flushed = c.channel.Now; c.greeted {
		c.channel.Flush(send)
	} else {
		c.channel.Emit(c.terms.packet(&c.channel.Packet, tagHello), send)
	}
}

func (c *Client) packetIsDue() bool {
	waited := c.channel.Now - c.flushed
	switch {
	case c.config.PacketRate != 0:
		// The slack is for frames that add up to the interval but for rounding.
		return (waited + time.Microsecond).Seconds() >= 1/c.config.PacketRate
	case c.channel.Out.Unsent() > 0:
		return c.ticks(waited) >= 0.25
	}
	return c.ticks(waited) >= 0.75
}

// Send sends the server a message of the game's own. Messages arrive once, in
// order with each other and with shots. If too many wait, it returns [ErrBacklog].
func (c *Client) Send(message []byte) error {
	switch {
	case c.err != nil:
		return c.err
	case len(message) > MaxMessage:
		return fmt.Errorf("send: %d bytes are more than %d", len(message), MaxMessage)
	case !c.hasRoom(len(message)):
		return fmt.Errorf("send: %w", ErrBacklog)
	}
	c.channel.Out.Put(itemMessage, message)
	return nil
}

func (c *Client) hasRoom(bytes int) bool { return len(c.channel.Out.Data)+bytes <= commandWindow }

// reader reads what the server has sent, in the version of the connection.
func (c *Client) reader(data []byte) bitpack.Coder { return bitpack.Reader(data, c.channel.Version) }
