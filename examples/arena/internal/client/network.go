package client

import (
	"errors"
	"time"

	"github.com/salvo-sim/salvo/netcode"
	"github.com/salvo-sim/salvo/netcode/lag"
)

// maxSilence is how long the server may go unheard before the player is told.
const maxSilence = 2 * time.Second

// A network is the simulated lag between the client and its real connection.
type network struct {
	up, down lag.Line
	send     func(packet []byte)
	now      time.Duration
	heard    time.Duration

	counted   netcode.Traffic
	countedAt time.Duration
	meters    Meters
}

func (n *network) set(c Controls) error {
	each := lag.Conditions{Latency: time.Duration(c.Latency / 2 * float64(time.Millisecond)), Loss: c.Loss}
	return errors.Join(n.up.Set(each), n.down.Set(each))
}

// advance delivers the packets that are due, both ways.
func (n *network) advance(now time.Duration, to *netcode.Client) (err error) {
	n.up.Advance(now-n.now, n.send)
	n.down.Advance(now-n.now, func(packet []byte) {
		n.heard, err = now, errors.Join(err, to.Receive(packet))
	})
	n.now = now
	return err
}

func (n *network) silent() bool { return n.now-n.heard > maxSilence }

func (n *network) measure(t netcode.Traffic) Meters {
	if seconds := (n.now - n.countedAt).Seconds(); seconds >= 1 {
		n.meters.Down = float64(t.BytesReceived-n.counted.BytesReceived) / seconds
		n.meters.Up = float64(t.BytesSent-n.counted.BytesSent) / seconds
		n.meters.RoundMs = t.RTT.Milliseconds()
		n.counted, n.countedAt = t, n.now
	}
	return n.meters
}
