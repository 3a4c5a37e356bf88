package main

import (
	"errors"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/tools/scene"
	"github.com/salvo-sim/salvo/netcode"
	"github.com/salvo-sim/salvo/netcode/lag"
)

const tickTime = time.Second / rate

// A player is a client, its peer, and the bad line between them.
type player struct {
	shooter  *scene.Shooter
	client   *netcode.Client
	peer     *netcode.Peer
	up, down *lag.Line
}

func newPlayer(server *netcode.Server, s *scene.Scene, seat int, seed uint64) (*player, error) {
	world, err := salvo.New(salvo.Config{Rate: rate, Workers: 1})
	if err != nil {
		return nil, err
	}
	if _, err := world.Space().AddAll(s.Level.Colliders); err != nil {
		return nil, err
	}
	line := lag.Conditions{Latency: time.Duration(30+20*seat) * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05, Duplicate: 0.02}
	p := &player{shooter: &s.Shooters[seat]}
	var errs [4]error
	p.client, errs[0] = netcode.NewClient(world, netcode.ClientConfig{})
	p.peer, errs[1] = server.Accept()
	p.up, errs[2] = lag.NewLine(line, seed)
	p.down, errs[3] = lag.NewLine(line, seed+1)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	p.peer.SetBody(p.shooter.Owner)
	return p, p.peer.Arm(p.shooter.Weapon.Name)
}

func (p *player) blackout(ticks int) {
	p.up.Blackout(time.Duration(ticks) * tickTime)
	p.down.Blackout(time.Duration(ticks) * tickTime)
}

// play follows a step of the server: packets go down, the client fires, and packets come up.
func (p *player) play() (err error) {
	p.peer.Flush(p.down.Send)
	p.down.Advance(tickTime, func(packet []byte) { err = errors.Join(err, p.client.Receive(packet)) })

	aim := p.shooter.Aim
	aim.Owner = 0 // it names nothing in the client's world
	err = errors.Join(err, p.client.Aim(aim))
	p.client.SetTrigger(false)
	p.client.SetTrigger(true)
	p.client.Advance(tickTime)

	p.client.Flush(p.up.Send)
	p.up.Advance(tickTime, func(packet []byte) { err = errors.Join(err, p.peer.Receive(packet)) })
	return errors.Join(err, p.client.Err(), p.peer.Err())
}
