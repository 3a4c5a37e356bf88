package main

import (
	"errors"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/netcode"
	"github.com/salvo-sim/salvo/netcode/lag"
	"github.com/salvo-sim/salvo/spatial"
)

const tickTime = time.Second / rate

// A link is a client, its peer, and the line between them.
type link struct {
	client   *netcode.Client
	peer     *netcode.Peer
	up, down *lag.Line
}

func connect(server *netcode.Server, level []spatial.Collider, c netcode.ClientConfig, line lag.Conditions, seed uint64) (*link, error) {
	world, err := salvo.New(salvo.Config{Rate: rate, Workers: 1})
	if err != nil {
		return nil, err
	}
	var l link
	var errs [5]error
	_, errs[0] = world.Space().AddAll(level)
	l.client, errs[1] = netcode.NewClient(world, c)
	l.peer, errs[2] = server.Accept()
	l.up, errs[3] = lag.NewLine(line, seed)
	l.down, errs[4] = lag.NewLine(line, seed+1)
	return &l, errors.Join(errs[:]...)
}

func (l *link) blackout(ticks int) {
	l.up.Blackout(time.Duration(ticks) * tickTime)
	l.down.Blackout(time.Duration(ticks) * tickTime)
}

// exchange follows a step of the server: packets go down, the client plays a frame, and packets come up.
func (l *link) exchange() (err error) {
	l.peer.Flush(l.down.Send)
	l.down.Advance(tickTime, func(packet []byte) { err = errors.Join(err, l.client.Receive(packet)) })
	l.client.Advance(tickTime)
	l.client.Flush(l.up.Send)
	l.up.Advance(tickTime, func(packet []byte) { err = errors.Join(err, l.peer.Receive(packet)) })
	return errors.Join(err, l.client.Err(), l.peer.Err())
}
