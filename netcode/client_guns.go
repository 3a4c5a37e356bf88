package netcode

import (
	"errors"
	"fmt"

	"github.com/salvo-sim/salvo"
)

// clientGuns are those of a client's own player.
type clientGuns struct {
	loadout    loadout
	aim        salvo.Aim
	pulled     bool
	owed       bool // the pull found no gun, and is for the next
	shots      uint64
	blind      bool         // prediction is off
	unanswered []prediction // in order of number
	path       salvo.Path
}

// commandRoom is more than any command takes in a stream.
const commandRoom = 64

// Aim points the player's gun, until the next call. Owner, a body in the
// client's own world, and User serve only the stand-ins: the server takes both
// from [Peer.SetBody].
func (c *Client) Aim(aim salvo.Aim) error {
	err := errors.Join(aim.From.Validate(), aim.From.Add(aim.Muzzle).Validate(), aim.Floor.Validate())
	switch {
	case err != nil:
	case aim.Dir == salvo.Vec{} || !finite(aim.Dir.X) || !finite(aim.Dir.Y):
		err = fmt.Errorf("direction %v is zero or not finite", aim.Dir)
	case !(aim.Velocity.Len() <= maxSpeed):
		err = fmt.Errorf("velocity %v is above %d", aim.Velocity, maxSpeed)
	default:
		c.guns.aim = aim
		return nil
	}
	return fmt.Errorf("aim: %w", err)
}

// SetTrigger pulls or releases the trigger, as [salvo.World.SetTrigger] does.
// The next [Client.Advance] fires, from the [Client.Time] that the player saw.
func (c *Client) SetTrigger(pulled bool) {
	s := &c.guns
	g := s.loadout.gun()
	if s.pulled, s.owed = pulled, pulled && g == nil && (s.owed || !s.pulled); g != nil {
		g.SetTrigger(pulled)
	}
}

// Reload starts to refill the drawn gun, if there is one and it is not full.
func (c *Client) Reload() {
	g := c.guns.loadout.gun()
	if g != nil && !g.Reloading && g.Ammo < g.Spec.Magazine && c.hasRoom(commandRoom) {
		g.Reload(0, c.rate)
		c.command(command{typ: commandReload, seen: c.guns.loadout.now})
	}
}

// SwitchGun changes at once to another of the guns given by [Peer.Arm]. It cannot
// fire until the last one could have fired again, reloading aside.
func (c *Client) SwitchGun(slot int) error {
	h := &c.guns.loadout
	switch {
	case slot < 0 || slot >= len(h.guns):
		return fmt.Errorf("switch gun: slot %d is not one of the player's %d", slot, len(h.guns))
	case slot == h.drawn:
		return nil
	case !c.hasRoom(commandRoom):
		return fmt.Errorf("switch gun: %w", ErrBacklog)
	}
	h.draw(slot)
	h.gun().Held = c.guns.pulled // held, which is not a new pull
	c.command(command{typ: commandDraw, seen: h.now, slot: slot})
	return nil
}

// Gun returns the slot and state of the drawn gun, as predicted. With no guns
// the state is zero.
func (c *Client) Gun() (slot int, state salvo.GunState) {
	return c.guns.loadout.drawn, c.guns.loadout.state(c.rate)
}

// SetPrediction says whether later shots are shown at once, as they are by
// default, or only when the server has fired them.
func (c *Client) SetPrediction(on bool) { c.guns.blind = !on }

func (c *Client) command(m command) {
	m.edition = c.guns.loadout.edition
	c.scratch.Reset(c.channel.Version)
	m.code(&c.scratch)
	c.channel.Out.Put(itemCommand, c.scratch.Data)
}

// rearm takes the server's word for the player's guns.
func (c *Client) rearm(data []byte) error {
	var h loadout
	r := c.reader(data)
	h.code(&r, &c.replica.registry)
	if err := r.Finish(); err != nil {
		return fmt.Errorf("loadout: %w", err)
	}
	h.passTo(c.time)
	c.guns.loadout = h
	if g := h.gun(); g != nil {
		g.Held = c.guns.pulled && !c.guns.owed // which is not a new pull
		c.SetTrigger(c.guns.pulled)
	}
	return nil
}

// pullTrigger fires the shots that fall between the last frame and this one.
func (c *Client) pullTrigger() {
	s, h := &c.guns, &c.guns.loadout
	if g := h.gun(); g != nil { // a jump of the clock is not a burst of fire, and loses no pull
		owed := g.Owed
		h.passTo(c.time - momentOf(c.ticks(stretched(maxSlip, c.rate))))
		g.Owed = owed
	}
	for g := h.gun(); g != nil && s.aim.Dir != (salvo.Vec{}) && c.hasRoom(commandRoom) && g.Due((c.time - h.now).span()); {
		seen := h.now + moment(g.Wait/actionMoment)
		s.shots++
		shot := h.fire(&s.aim, s.shots, c.rate)
		c.command(command{typ: commandFire, seen: seen, aim: s.aim})
		if !s.blind {
			c.predict(shot, seen)
		}
	}
	h.passTo(c.time)
}
