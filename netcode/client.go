package netcode

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/salvo-sim/salvo"
)

// A ClientConfig describes a new client. The zero value is ready to use.
type ClientConfig struct {
	// Delay is how far the client's time stays behind the newest frame, to
	// ride out jitter and loss. Zero means two ticks. It counts towards the
	// rewind that a shot needs, and the server allows 200 ms for it.
	Delay time.Duration
	// Patience is how long a stand-in waits for the server's answer, or two
	// round trips if that is longer. Zero means half a second.
	Patience time.Duration
}

// A Client shows a server's rounds, and fires its player's. It decides no hits.
// Its methods must not run concurrently with each other or with its world's.
type Client struct {
	world  *salvo.World
	rate   float64
	config ClientConfig
	terms  terms
	err    error

	link    link
	greeted bool // the server has answered
	flushed time.Duration

	synced   bool
	frames   []byte // that have arrived and are not yet due, end to end
	sizes    []int  // of those
	clock    float64
	time     moment // clock, as it is shown and claimed
	replica  replica
	shooter  shooter
	upcoming []Event // confirmed, and waiting for their time

	events   []Event
	rounds   []Round
	corners  []salvo.Vec // their bounces
	drawn    float64     // the time at which they were last shown
	messages []byte
	scratch  coder
}

const (
	// maxExtrapolation is how far a client's time runs past what it knows.
	maxExtrapolation = 100 * time.Millisecond
	// A clock that is further behind than this jumps; otherwise it is steered,
	// by this share of its speed for each tick of error, up to a limit.
	maxSlip            = 250 * time.Millisecond
	steering, maxSteer = 0.02, 0.1
)

// NewClient makes a client that has the level in the given world, which must
// have the server's rate and the walls that the server began with.
//
// The client never steps the world. It keeps its walls and its arsenal as the
// server's are, so the game must edit neither. The game may add bodies, for
// stand-ins to stop at.
func NewClient(world *salvo.World, config ClientConfig) (*Client, error) {
	if config.Delay < 0 || config.Patience < 0 {
		return nil, fmt.Errorf("new client: delay %v or patience %v is negative", config.Delay, config.Patience)
	}
	config.Delay = cmp.Or(config.Delay, time.Duration(2*float64(time.Second)/world.Rate()))
	config.Patience = cmp.Or(config.Patience, stretched(time.Second/2, world.Rate()))
	c := &Client{world: world, rate: world.Rate(), config: config}
	var err error
	if c.replica.flier, err = newFlier(world.Config().Kernel); err != nil {
		return nil, fmt.Errorf("new client: %w", err)
	}
	c.terms = terms{version: protocolVersion, rate: c.rate}
	c.replica.walls, c.terms.level = newMason(world.Space())
	c.Reconnect()
	return c, nil
}

// Reconnect makes the client ready for a new connection, with a new [Peer].
// No packet of the old one may reach it afterwards.
func (c *Client) Reconnect() {
	c.link = link{in: inbox{window: maxWindow}, wary: math.MaxInt64}
	c.err, c.greeted, c.flushed = nil, false, -time.Hour
	c.forget()
	c.shooter.shots = 0
}

// forget drops what the server has said.
func (c *Client) forget() {
	c.synced, c.frames, c.sizes, c.upcoming = false, c.frames[:0], c.sizes[:0], c.upcoming[:0]
	c.replica.rounds, c.replica.bounces, c.replica.materials = c.replica.rounds[:0], c.replica.bounces[:0], nil
	c.shooter.holster, c.shooter.unanswered = holster{}, c.shooter.unanswered[:0]
}

// Err returns why the connection is of no more use, or nil: the server has
// refused the client, or has sent a frame that makes no sense.
func (c *Client) Err() error { return c.err }

// Stats returns the counts of this connection.
func (c *Client) Stats() Traffic { return c.link.traffic() }

// Receive takes in a packet from the server, and does not keep it. On an error,
// which is [ErrMalformed], it is dropped whole and the client carries on.
func (c *Client) Receive(packet []byte) error {
	c.link.BytesReceived += uint64(len(packet))
	tag, r, err := unseal(packet)
	switch {
	case err != nil:
	case tag == tagData:
		err = c.link.receive(&r, true)
		c.greeted = c.greeted || err == nil
	case tag == tagRefusal:
		var theirs terms
		theirs.code(&r)
		if err = r.finish(); err == nil && !c.greeted {
			c.err = agree(theirs, c.terms)
		}
	default:
		err = fmt.Errorf("a client takes no packet of type %#x", tag)
	}
	return c.link.reject(err)
}

// Flush calls send with each packet for the server. A packet is valid only
// during that call. Flush after each [Client.Advance]: however often that is,
// it sends about once a tick, and up to four times when there is news.
func (c *Client) Flush(send func(packet []byte)) {
	pause := 0.75
	if c.link.out.sent < c.link.out.end() {
		pause = 0.25
	}
	if c.err != nil || c.ticks(c.link.now-c.flushed) < pause {
		return
	}
	if c.flushed = c.link.now; c.greeted {
		c.link.flush(send)
	} else {
		c.link.emit(c.terms.packet(&c.link.packet, tagHello), send)
	}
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
	c.link.out.put(itemMessage, message)
	return nil
}

func (c *Client) hasRoom(bytes int) bool { return len(c.link.out.data)+bytes <= commandWindow }

// Time returns the moment that the client shows, in the server's ticks: time k
// is the world when its Tick was k. Draw other players as they were then, for
// that is where the server looks for them when this client fires.
//
// It runs at most 100 ms past [Client.Confirmed], and goes back only at a [Synced].
func (c *Client) Time() float64 { return c.time.ticks() }

// Confirmed returns the time up to which the client knows just what happened.
func (c *Client) Confirmed() uint64 { return c.replica.confirmed }

// Advance moves the client on by the time since the last call, and returns
// what there is to play. Call it once a frame, and then draw [Client.Rounds].
// The events are valid until the next call.
func (c *Client) Advance(elapsed time.Duration) []Event {
	elapsed = max(elapsed, 0)
	c.link.now += elapsed
	c.events, c.rounds, c.corners, c.messages = c.events[:0], c.rounds[:0], c.corners[:0], c.messages[:0]
	if c.err == nil {
		c.err = c.read()
	}
	if c.err == nil && c.synced {
		c.steer(elapsed)
		c.pullTrigger()
		c.err = c.applyDue()
	}
	if c.err != nil {
		c.forget()
		c.rounds = c.rounds[:0]
		return c.events
	}
	c.upcoming = slices.DeleteFunc(c.upcoming, func(e Event) bool {
		if e.Time <= c.Time() {
			c.events = append(c.events, e)
		}
		return e.Time <= c.Time()
	})
	c.draw()
	return c.events
}

// read takes the items that have arrived.
func (c *Client) read() error {
	for {
		typ, body, ok, err := c.link.in.take()
		switch {
		case !ok:
			return err
		case typ == itemSync:
			if err := c.sync(body); err != nil {
				return fmt.Errorf("sync: %w", err)
			}
		case !c.synced || typ == itemCommand:
			return errors.New("the server's stream is out of order")
		case typ == itemMessage:
			c.events = append(c.events, Event{Type: Message, Time: float64(c.newest()), Message: keep(&c.messages, body)})
		case len(c.frames) > maxWindow:
			return fmt.Errorf("more than %d bytes of frames are waiting", maxWindow)
		default:
			c.frames, c.sizes = append(c.frames, body...), append(c.sizes, len(body))
		}
	}
}

// newest returns the time at which the last frame that has arrived ends.
func (c *Client) newest() uint64 { return c.replica.confirmed + uint64(len(c.sizes)) }

func (c *Client) sync(body []byte) error {
	var item syncItem
	r := reader(body)
	item.code(&r)
	if err := r.finish(); err != nil {
		return err
	}
	c.forget()
	c.synced, c.replica.confirmed, c.replica.coder = true, item.tick, frameCoder{grid: item.grid()}
	c.clock, c.drawn, c.time = float64(item.tick), float64(item.tick), startOf(item.tick)
	c.events = append(c.events, Event{Type: Synced, Time: c.clock})
	c.replica.walls.rebuild()
	return nil
}

func (c *Client) ticks(d time.Duration) float64 { return float64(d.Seconds() * c.rate) }

// steer runs the clock, a little fast or slow so as to keep its delay.
func (c *Client) steer(elapsed time.Duration) {
	newest, passed := float64(c.newest()), c.ticks(elapsed)
	target := newest - c.ticks(c.config.Delay)
	next := c.clock + passed
	if behind := target - next; behind > c.ticks(stretched(maxSlip, c.rate)) {
		next = target
	} else {
		next += float64(passed * min(max(steering*behind, -maxSteer), maxSteer))
	}
	c.clock = min(next, newest+c.ticks(maxExtrapolation))
	c.time = momentOf(c.clock)
}

// applyDue applies the frames of the ticks that have begun.
func (c *Client) applyDue() error {
	n, bytes := 0, 0
	for ; n < len(c.sizes) && startOf(c.replica.confirmed) <= c.time; n++ {
		c.retire()
		if err := c.apply(c.frames[bytes:][:c.sizes[n]]); err != nil {
			return fmt.Errorf("the frame of tick %d: %w", c.replica.confirmed, err)
		}
		bytes += c.sizes[n]
	}
	c.frames, c.sizes = slices.Delete(c.frames, 0, bytes), slices.Delete(c.sizes, 0, n)
	return nil
}
