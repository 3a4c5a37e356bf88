// Package client is the arena's player: packets, controls and time go in, and
// frames to draw come out. It knows nothing of browsers.
package client

import (
	"errors"
	"fmt"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/examples/arena/internal/game"
	"github.com/salvo-sim/salvo/netcode"
	"github.com/salvo-sim/salvo/spatial"
)

// rewoundFor is how long the hitboxes of a shot stay on screen.
const rewoundFor = 1500 * time.Millisecond

// A Client plays one connection. Its methods must not run concurrently.
type Client struct {
	network network
	world   *salvo.World    // nil until the level has come
	net     *netcode.Client // likewise
	err     error
	last    time.Duration

	status    game.Status
	self      self
	others    others
	walls     map[spatial.Handle]Wall
	surveyed  bool // the page has been given the level
	crowd     []game.Fighter
	rewound   []game.Fighter
	rewoundAt time.Duration
}

// New returns a client that sends its packets with send.
func New(send func(packet []byte)) *Client {
	return &Client{network: network{send: send}, walls: map[spatial.Handle]Wall{}}
}

// Receive takes a message from the server. The first is the level.
func (c *Client) Receive(now time.Duration, message []byte) {
	switch {
	case c.err != nil:
	case c.net == nil:
		c.err = c.load(now, message)
	default:
		c.err = c.network.advance(now, c.net)
		c.network.down.Send(message)
	}
}

func (c *Client) load(now time.Duration, level []byte) (err error) {
	if c.world, err = salvo.New(salvo.Config{Rate: game.Rate}); err != nil {
		return err
	}
	if err := c.world.Space().UnmarshalBinary(level); err != nil {
		return fmt.Errorf("load the level: %w", err)
	}
	c.last, c.network.now = now, now
	c.self.clock.Rate = game.Rate
	c.others = others{space: c.world.Space(), bodies: map[uint64]spatial.Handle{}}
	// A browser's frames and a WebSocket's packets both come unevenly, so this is more than the default.
	c.net, err = netcode.NewClient(c.world, netcode.ClientConfig{Delay: 4 * game.Tick})
	return err
}

// Frame moves the client on to now. After an error it is of no more use.
func (c *Client) Frame(now time.Duration, controls Controls) (Frame, error) {
	frame := Frame{Notice: "Joining…"}
	if c.err == nil && c.net != nil {
		c.err = c.play(now, controls, &frame)
	}
	return frame, c.err
}

func (c *Client) play(now time.Duration, controls Controls, frame *Frame) error {
	elapsed := now - c.last
	c.last = now
	if err := errors.Join(c.network.set(controls), c.network.advance(now, c.net)); err != nil {
		return err
	}
	if c.others.known() {
		c.self.walk(c.net, c.world.Space(), elapsed, controls)
		c.shoot(controls)
	}
	events := c.net.Advance(elapsed)
	frame.Rounds = stretches(c.net.Rounds())
	for _, e := range events {
		switch e.Type {
		case netcode.Message:
			if err := c.read(&e); err != nil {
				return err
			}
		case netcode.WallAdded:
			if c.surveyed {
				c.build(frame, e.Wall)
			}
		case netcode.WallRemoved:
			c.demolish(frame, e.Wall)
		default:
			frame.Cues = c.appendCues(frame.Cues, &e)
		}
	}
	c.net.Flush(c.network.up.Send)
	if err := errors.Join(c.net.Err(), c.network.advance(now, c.net)); err != nil || !c.others.known() {
		return err
	}
	if !c.surveyed {
		c.surveyed = true
		for h := range c.world.Space().All() {
			c.build(frame, h)
		}
	}
	return c.describe(controls, frame)
}

// shoot works the gun. A dead player has none, so there is then nothing to do.
func (c *Client) shoot(controls Controls) {
	me := c.self.shown(controls)
	switched := c.net.SwitchGun(controls.Weapon) == nil
	_, gun := c.net.Gun()
	aim := me.AimAt(c.world, &gun.Weapon, controls.Target.Sub(me.At))
	aim.Velocity = spatial.V(float32(controls.Right), float32(controls.Down)).Unit().Scale(game.WalkSpeed)
	c.net.SetPrediction(controls.Prediction)
	ready := c.net.Aim(aim) == nil && switched
	c.net.SetTrigger(ready && controls.Trigger)
	if controls.Reload {
		c.net.Reload()
	}
}

func (c *Client) read(e *netcode.Event) error {
	var r game.Report
	if err := r.UnmarshalBinary(e.Message); err != nil {
		return err
	}
	switch r.Topic {
	case game.Roster:
		c.status = r.Status
		c.self.correct(c.world.Space(), r.Status)
		c.others.roster = r.Roster
	case game.Crowd:
		c.crowd = r.Fighters
	case game.Rewound:
		c.rewound, c.rewoundAt = r.Fighters, c.last
	}
	return nil
}

func (c *Client) describe(controls Controls, f *Frame) error {
	others := c.others.describe(c.net.Bodies())
	f.Ready, f.Me, f.Notice = true, c.self.shown(controls), ""
	f.Fighters = append(append(f.Fighters, c.crowd...), others...)
	if f.Me.Health > 0 {
		f.Fighters = append(f.Fighters, f.Me)
	} else {
		f.Notice = "You are down. Back in a moment…"
	}
	if c.network.silent() {
		f.Notice = "Connection lost: waiting for the server…"
	}
	if c.last-c.rewoundAt < rewoundFor {
		f.Rewound = c.rewound
	}

	_, gun := c.net.Gun()
	f.Gun = Gun{Weapon: controls.Weapon, Ammo: gun.Ammo, Magazine: gun.Weapon.Magazine, Reloading: gun.Reloading}
	f.Weapons, f.Kills, f.Salvo = game.Loadout(c.world), c.status.Kills, len(c.crowd) > 0
	f.Score = c.status.Score
	f.Meters = c.network.measure(c.net.Stats().Traffic)
	f.Meters.TickMs, f.Meters.Fired = c.status.TickMs, c.status.Fired
	f.Sizes = Sizes{Body: game.Radius, Eye: f.Me.GunHeight(), Cell: c.world.Space().CellSize(), Whizz: game.Whizz, Sight: game.Sight, Earshot: game.Earshot}
	return c.others.embody(c.net.Bodies())
}
