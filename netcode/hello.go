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

// terms are what both ends must have in common. A hello holds the client's,
// and a refusal the server's.
type terms struct {
	newest, oldest bitpack.Version // that it speaks
	rate           float64
	level          uint64
}

func newTerms(rate float64, level uint64) terms {
	return terms{newest: bitpack.Newest, oldest: bitpack.Version1, rate: rate, level: level}
}

func (t *terms) code(c *bitpack.Coder) {
	bitpack.Fixed(c, &t.newest, 8)
	t.rate = math.Float64frombits(c.Bits(math.Float64bits(t.rate), 64))
	bitpack.Fixed(c, &t.level, 64)
	if t.newest > bitpack.Version1 {
		bitpack.Fixed(c, &t.oldest, 8)
	}
}

// readTerms reads a hello or a refusal. One of an unknown version may go on in
// any way, and unless it names an older version it speaks only its own.
func readTerms(c *bitpack.Coder) (terms, error) {
	var t terms
	t.code(c)
	if t.oldest == 0 {
		t.oldest = t.newest
	}
	if t.newest > bitpack.Newest {
		return t, nil
	}
	return t, c.Finish()
}

func (t terms) packet(c *bitpack.Coder, tag byte) []byte {
	c.Reset(t.newest)
	c.Bits(uint64(tag), 8)
	t.code(c)
	return reliable.Seal(c)
}

// agree returns the newest version that both ends speak, and an error unless they can play together.
func agree(server, client terms) (bitpack.Version, error) {
	version := min(server.newest, client.newest)
	switch {
	case version < max(server.oldest, client.oldest):
		return server.newest, fmt.Errorf("%w: the server has %d and the client %d", ErrProtocol, server.newest, client.newest)
	case server.rate != client.rate:
		return version, fmt.Errorf("%w: the server has %g and the client %g", ErrTickRate, server.rate, client.rate)
	case server.level != client.level:
		return version, fmt.Errorf("%w: the server began with %s and the client with %s", ErrLevel, describeLevel(server.level), describeLevel(client.level))
	}
	return version, nil
}

func describeLevel(digest uint64) string {
	if digest == 0 {
		return "no walls"
	}
	return fmt.Sprintf("walls of digest %016x", digest)
}
