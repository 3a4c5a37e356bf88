package netcode

import (
	"fmt"
	"math"

	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
	"github.com/salvo-sim/salvo/netcode/internal/reliable"
)

// MaxPacket is the most bytes in a packet. It fits in a QUIC datagram.
const MaxPacket = reliable.MaxPacket

// The first byte of a packet that is not data.
const (
	tagHello = 0xf8 + iota
	tagRefusal
)

// IsPacket reports whether a datagram is for this package: its first byte is
// 0xF8 or above. A game's own can share the transport by starting with any other.
func IsPacket(datagram []byte) bool { return len(datagram) > 0 && datagram[0] >= tagHello }

const protocolVersion = 1

// terms are what both ends must have in common. A hello holds the client's,
// and a refusal the server's.
type terms struct {
	version uint8
	rate    float64
	level   uint64
}

func (t *terms) code(c *bitpack.Coder) {
	if bitpack.Fixed(c, &t.version, 8); c.Reading && t.version != protocolVersion {
		c.At = 8 * len(c.Data) // another version may go on in any way
		return
	}
	t.rate = math.Float64frombits(c.Bits(math.Float64bits(t.rate), 64))
	bitpack.Fixed(c, &t.level, 64)
}

func (t terms) packet(c *bitpack.Coder, tag byte) []byte {
	c.Reset()
	c.Bits(uint64(tag), 8)
	t.code(c)
	return reliable.Seal(c)
}

func agree(server, client terms) error {
	switch {
	case server.version != client.version:
		return fmt.Errorf("%w: the server has %d and the client %d", ErrProtocol, server.version, client.version)
	case server.rate != client.rate:
		return fmt.Errorf("%w: the server has %g and the client %g", ErrTickRate, server.rate, client.rate)
	case server.level != client.level:
		return fmt.Errorf("%w: the server began with %s and the client with %s", ErrLevel, describeLevel(server.level), describeLevel(client.level))
	}
	return nil
}

func describeLevel(digest uint64) string {
	if digest == 0 {
		return "no walls"
	}
	return fmt.Sprintf("walls of digest %016x", digest)
}
