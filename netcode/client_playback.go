package netcode

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/salvo-sim/salvo/netcode/internal/reliable"
)

const (
	// maxExtrapolation is how far a client's time runs past what it knows.
	maxExtrapolation = 100 * time.Millisecond
	// A clock that is further behind than this jumps; otherwise it is steered,
	// by this share of its speed for each tick of error, up to a limit.
	maxSlip             = 250 * time.Millisecond
	clockGain, maxSteer = 0.02, 0.1
)

// Time returns the moment that the client shows, in the server's ticks: time k
// is the world when its Tick was k. Draw other players as they were then, for
// that is where the server looks for them when this client fires.
//
// It runs at most 100 ms past [Client.Confirmed], and goes back only at a [Synced].
func (c *Client) Time() float64 { return c.time.ticks() }

// Confirmed returns the tick up to which the client has applied the server's account of events.
func (c *Client) Confirmed() uint64 { return c.replica.confirmed }

// Advance moves the client on by the time since the last call, and returns
// what there is to play. Call it once a frame, and then draw [Client.Rounds].
// The events are valid until the next call.
func (c *Client) Advance(elapsed time.Duration) []Event {
	elapsed = max(elapsed, 0)
	c.channel.Now += elapsed
	c.events, c.rounds, c.corners, c.messages = c.events[:0], c.rounds[:0], c.corners[:0], c.messages[:0]
	c.bodies = c.bodies[:0]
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
		typ, body, ok, err := c.channel.In.Take()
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
		case len(c.frames) > reliable.MaxWindow:
			return fmt.Errorf("more than %d bytes of frames are waiting", reliable.MaxWindow)
		default:
			c.frames, c.sizes = append(c.frames, body...), append(c.sizes, len(body))
		}
	}
}

// newest returns the time at which the last frame that has arrived ends.
func (c *Client) newest() uint64 { return c.replica.confirmed + uint64(len(c.sizes)) }

func (c *Client) sync(body []byte) error {
	var item syncItem
	r := c.reader(body)
	item.code(&r)
	if err := r.Finish(); err != nil {
		return err
	}
	c.forget()
	c.synced, c.replica.confirmed, c.replica.coder = true, item.tick, frameCoder{grid: item.grid()}
	c.clock, c.drawn, c.time = float64(item.tick), float64(item.tick), startOf(item.tick)
	c.delay = cmp.Or(c.ticks(c.config.Delay), float64(delayPackets*(item.skipped+1)))
	c.events = append(c.events, Event{Type: Synced, Time: c.clock})
	c.replica.walls.queueUndo()
	return nil
}

func (c *Client) ticks(d time.Duration) float64 { return float64(d.Seconds() * c.rate) }

// steer runs the clock, a little fast or slow so as to keep its delay.
func (c *Client) steer(elapsed time.Duration) {
	newest, passed := float64(c.newest()), c.ticks(elapsed)
	target := newest - c.delay
	next := c.clock + passed
	if behind := target - next; behind > c.ticks(stretched(maxSlip, c.rate)) {
		next = target
	} else {
		next += float64(passed * min(max(clockGain*behind, -maxSteer), maxSteer))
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
