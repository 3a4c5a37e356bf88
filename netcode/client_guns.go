package netcode

import (
	"fmt"
	"slices"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/gunnery"
	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
)

// clientGuns are those of a client's own player.
type clientGuns struct {
	loadout
	aim        salvo.Aim
	rule       ShotRule
	shots      uint64
	sent       []sentCommand // that the server may have yet to apply, oldest first
	blind      bool          // prediction is off
	unanswered []prediction  // in order of number
	path       salvo.Path
}

type sentCommand struct {
	command
	number uint64 // among all commands, from 1
	shots  uint64 // fired up to and with it
}

// commandRoom is more than any command takes in a stream.
const commandRoom = 64

// Aim points the player's gun, until the next call. Owner, a body in the
// client's own world, and User serve only the stand-ins: the server takes both
// from [Peer.SetBody]. Ignore is replaced by that of [Peer.SetIgnore].
func (c *Client) Aim(aim salvo.Aim) error {
	if err := aim.Validate(); err != nil {
		return fmt.Errorf("aim: %w", err)
	}
	c.guns.aim = aim
	return nil
}

// SetTrigger pulls or releases the trigger, as [salvo.World.SetTrigger] does.
// The next [Client.Advance] fires, from the [Client.Time] that the player saw.
func (c *Client) SetTrigger(pulled bool) { c.guns.SetTrigger(pulled) }

// Reload starts to refill the drawn gun, if it is not full and has rounds to load.
func (c *Client) Reload() {
	if c.guns.CanReload() && c.hasRoom(commandRoom) {
		c.perform(command{typ: commandReload})
	}
}

// SwitchGun draws another of the player's guns, as [salvo.World.DrawGun] does.
func (c *Client) SwitchGun(slot int) error {
	g := &c.guns
	switch {
	case slot < 0 || slot >= len(g.Guns):
		return fmt.Errorf("switch gun: slot %d is not one of the player's %d", slot, len(g.Guns))
	case g.Guns[slot] == nil:
		return fmt.Errorf("switch gun: slot %d is empty", slot)
	case slot == g.Drawn:
		return nil
	case !c.hasRoom(commandRoom):
		return fmt.Errorf("switch gun: %w", ErrBacklog)
	}
	c.perform(command{typ: commandDraw, slot: slot})
	return nil
}

// Gun returns the slot and state of the drawn gun, as predicted. With none drawn
// the state is zero.
func (c *Client) Gun() (slot int, state salvo.GunState) {
	return c.guns.Drawn, c.guns.state(c.guns.Drawn, c.guns.aim.Velocity)
}

// AppendGuns appends the predicted state of each of the player's slots, which is
// zero for an empty one.
func (c *Client) AppendGuns(dst []salvo.GunState) []salvo.GunState {
	return c.guns.appendStates(dst, c.guns.aim.Velocity)
}

// Reserve returns the predicted rounds in one of the player's pools.
func (c *Client) Reserve(pool string) int { return c.guns.Reserve(pool) }

// SetPrediction says whether later shots are shown at once, as they are by
// default, or only when the server has fired them.
func (c *Client) SetPrediction(on bool) { c.guns.blind = !on }

// SetShotRule sets the rule by which the player's shots are predicted, which
// should be the server's. A shot that it vetoes is still sent, but not shown.
func (c *Client) SetShotRule(rule ShotRule) { c.guns.rule = rule }

// pullTrigger performs the acts that fall between the last frame and this one.
func (c *Client) pullTrigger() {
	g := &c.guns
	start := g.now
	g.passTo(c.time - momentOf(c.ticks(stretched(maxSlip, c.rate)))) // a jump of the clock is not a burst of fire
	for g.aim.Dir != (salvo.Vec{}) && c.hasRoom(commandRoom) {
		act := g.await((*gunnery.Loadout).Await, c.time)
		if act == gunnery.Idle {
			break
		}
		if act == gunnery.Hold {
			c.perform(command{typ: commandHold})
		} else {
			c.fire()
		}
	}
	g.passTo(c.time)
	if g.now > start {
		g.ForgetTap()
	}
}

func (c *Client) fire() {
	g := &c.guns
	g.shots++
	fired := c.perform(command{typ: commandFire, aim: g.aim})
	if g.blind {
		return
	}
	fired.shot.Seed = g.seed(g.shots)
	if shot, allowed := g.rule.apply(fired.shot, &fired.gun); allowed {
		c.predict(shot, g.now)
	}
}

// perform applies a command that the guns are ready for, and sends it.
func (c *Client) perform(m command) firing {
	g := &c.guns
	m.seen = g.now
	fired, _ := g.apply(&m, &c.replica.registry)
	c.command(m)
	return fired
}

func (c *Client) command(m command) {
	g := &c.guns
	m.edition = g.edition
	if c.channel.Version < bitpack.Version2 { // such a server knows nothing of height
		m.aim.Height, m.aim.Climb = 0, 0
	}
	c.scratch.Reset(c.channel.Version)
	m.code(&c.scratch)
	c.channel.Out.Put(itemCommand, c.scratch.Data)

	g.commands++
	if len(g.sent) == maxUnanswered {
		g.sent = slices.Delete(g.sent, 0, 1)
	}
	g.sent = append(g.sent, sentCommand{m, g.commands, g.shots})
}

// acknowledge forgets the commands that came before a shot that has been answered.
func (g *clientGuns) acknowledge(shot uint64) {
	g.sent = slices.DeleteFunc(g.sent, func(m sentCommand) bool { return m.shots < shot })
}

// rearm takes the server's word for the player's guns, and applies to them the
// commands that it had yet to get.
func (c *Client) rearm(data []byte) error {
	g, arsenal := &c.guns, &c.replica.registry
	theirs := loadout{Loadout: gunnery.Loadout{Rate: c.rate}}
	r := c.reader(data)
	theirs.code(&r, arsenal)
	if err := r.Finish(); err != nil {
		return fmt.Errorf("loadout: %w", err)
	}
	for i := range g.sent {
		if m := &g.sent[i]; m.number > theirs.commands && m.edition == theirs.edition {
			theirs.apply(&m.command, arsenal)
		}
	}
	theirs.passTo(c.time)
	theirs.commands, theirs.Trigger = g.commands, g.Trigger
	g.loadout = theirs
	return nil
}

// forget drops the guns, and keeps the player's input and the counts of commands.
func (g *clientGuns) forget(rate float64) {
	g.loadout = loadout{Loadout: gunnery.Loadout{Rate: rate, Trigger: g.Trigger}, commands: g.commands}
	g.sent, g.unanswered = g.sent[:0], g.unanswered[:0]
}
