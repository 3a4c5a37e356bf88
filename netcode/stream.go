package netcode

import (
	"fmt"
	"time"

	"github.com/salvo-sim/salvo/netcode/internal/reliable"
)

// Each direction of a connection is one stream of bytes, which arrives once
// and in order. It is cut into items, each with a length and one of these types.
const (
	itemMessage reliable.ItemType = iota // the game's
	itemFrame                            // from the server: one tick
	itemSync                             // from the server: forget everything
	itemCommand                          // from the client
)

// commandWindow is the most bytes of a client's stream that a server holds.
const commandWindow = 32 << 10

// Traffic counts what has passed through one end of a connection.
type Traffic struct {
	RTT                      time.Duration // the round trip, smoothed
	BytesSent, BytesReceived uint64        // in whole packets
	Malformed                uint64        // packets and commands that were dropped as such
	Backlog                  int           // bytes of the stream that the other end has yet to acknowledge
}

// reject counts a packet as malformed, if there is a cause.
func reject(channel *reliable.Channel, cause error) error {
	if cause == nil {
		return nil
	}
	channel.Malformed++
	return fmt.Errorf("%w: %w", ErrMalformed, cause)
}

const (
	// minPacketRate keeps the wait for a packet within what a client extrapolates.
	minPacketRate = 10
	// delayPackets is a client's default delay, in the server's packets: enough to lose one.
	delayPackets = 2
)

func checkPacketRate(rate float64) error {
	if rate != 0 && !(rate >= minPacketRate) {
		return fmt.Errorf("a packet rate of %g is not %d or more", rate, minPacketRate)
	}
	return nil
}
