package netcode

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
)

// MaxPacket is the most bytes in a packet. It fits in a QUIC datagram.
const MaxPacket = 1100

// The first byte of a packet.
const (
	tagHello = 0xf8 + iota
	tagRefusal
	tagData
)

// IsPacket reports whether a datagram is for this package: its first byte is
// 0xF8 or above. A game's own can share the transport by starting with any other.
func IsPacket(datagram []byte) bool { return len(datagram) > 0 && datagram[0] >= tagHello }

// seal returns a packet that has been written, with its checksum.
func seal(c *coder) []byte {
	c.data = binary.BigEndian.AppendUint32(c.data, crc32.ChecksumIEEE(c.data))
	return c.data
}

// unseal checks a packet, and returns its tag and a reader of what follows that.
func unseal(packet []byte) (tag byte, c coder, err error) {
	n := len(packet) - crc32.Size
	switch {
	case n < 1 || len(packet) > MaxPacket:
		return 0, c, fmt.Errorf("%d bytes are not from %d to %d", len(packet), 1+crc32.Size, MaxPacket)
	case crc32.ChecksumIEEE(packet[:n]) != binary.BigEndian.Uint32(packet[n:]):
		return 0, c, errors.New("the checksum is wrong")
	}
	return packet[0], reader(packet[1:n]), nil
}

const protocolVersion = 1

// terms are what both ends must have in common. A hello holds the client's,
// and a refusal the server's.
type terms struct {
	version uint8
	rate    float64
	level   uint64
}

func (t *terms) code(c *coder) {
	if fixed(c, &t.version, 8); c.reading && t.version != protocolVersion {
		c.at = 8 * len(c.data) // another version may go on in any way
		return
	}
	t.rate = math.Float64frombits(c.bits(math.Float64bits(t.rate), 64))
	fixed(c, &t.level, 64)
}

func (t terms) packet(c *coder, tag byte) []byte {
	c.reset()
	c.bits(uint64(tag), 8)
	t.code(c)
	return seal(c)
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

const (
	maxGaps   = 8
	maxPieces = maxGaps
	maxOffset = 1 << 48 // in a stream, and of a clock in milliseconds

	// pieceRoom is what the longest header, and one piece's, leave of a packet.
	pieceRoom   = MaxPacket - 160
	pieceHeader = 10
)

// A span is the bytes of a stream from one offset up to another.
type span struct{ from, to uint64 }

// A piece is some bytes of a stream.
type piece struct {
	offset uint64
	data   []byte
}

// A dataPacket carries pieces of the sender's stream, and says what has
// arrived of the receiver's.
type dataPacket struct {
	stamp uint64 // the sender's clock
	echo  uint64 // the newest stamp that it has had, plus the time since; 0 if none

	acked uint64 // everything before this has arrived
	gaps  [maxGaps]span
	nGaps int

	sent    uint64 // how far the sender has got
	restart uint64 // it has abandoned everything before this; 0 if that is no news
	pieces  [maxPieces]piece
	nPieces int
}

func (p *dataPacket) code(c *coder) {
	number(c, &p.stamp, 16, maxOffset)
	number(c, &p.echo, 16, maxOffset)
	number(c, &p.acked, 16, maxOffset)
	number(c, &p.nGaps, 0, maxGaps)
	at := p.acked
	for i := range p.gaps[:p.nGaps] {
		g := &p.gaps[i]
		g.from = at + c.golomb(g.from-at, 6, maxWindow)
		g.to = g.from + c.golomb(g.to-g.from, 6, maxWindow)
		at = g.to
	}
	number(c, &p.sent, 16, maxOffset)
	if c.flag(p.restart != 0) {
		p.restart = p.sent - c.golomb(p.sent-p.restart, 6, p.sent)
	}
	number(c, &p.nPieces, 0, maxPieces)
	for i := range p.pieces[:p.nPieces] {
		piece := &p.pieces[i]
		back := c.golomb(p.sent-piece.offset, 6, p.sent)
		piece.offset, piece.data = p.sent-back, c.bytes(piece.data, MaxPacket)
		c.require(uint64(len(piece.data)) <= back, "a piece goes beyond what has been sent")
	}
}
