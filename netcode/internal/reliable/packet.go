package reliable

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
)

// MaxPacket is the most bytes in a packet. It fits in a QUIC datagram.
const MaxPacket = 1100

// The first byte of a data packet tells its version.
const (
	tagData1 = 0xfa
	tagData2 = 0xfb
)

// DataTag returns the first byte of a data packet of a version.
func DataTag(v bitpack.Version) byte {
	if v < bitpack.Version2 {
		return tagData1
	}
	return tagData2
}

// IsData reports whether a tag is that of a data packet.
func IsData(tag byte) bool { return tag == tagData1 || tag == tagData2 }

// Seal returns a packet that has been written, with its checksum.
func Seal(c *bitpack.Coder) []byte {
	c.Data = binary.BigEndian.AppendUint32(c.Data, crc32.ChecksumIEEE(c.Data))
	return c.Data
}

// Unseal checks a packet, and returns its tag and a reader of what follows that.
func Unseal(packet []byte) (tag byte, c bitpack.Coder, err error) {
	n := len(packet) - crc32.Size
	switch {
	case n < 1 || len(packet) > MaxPacket:
		return 0, c, fmt.Errorf("%d bytes are not from %d to %d", len(packet), 1+crc32.Size, MaxPacket)
	case crc32.ChecksumIEEE(packet[:n]) != binary.BigEndian.Uint32(packet[n:]):
		return 0, c, errors.New("the checksum is wrong")
	}
	version := bitpack.Version1
	if packet[0] == tagData2 {
		version = bitpack.Version2
	}
	return packet[0], bitpack.Reader(packet[1:n], version), nil
}

const (
	maxGaps = 8
	// MaxPieces lets one packet fill every gap.
	MaxPieces = maxGaps
	// MaxOffset bounds a place in a stream, and a clock in milliseconds.
	MaxOffset = 1 << 48

	// PieceRoom is what the longest header, and one piece's, leave of a packet.
	PieceRoom   = MaxPacket - 160
	pieceHeader = 10
)

// A Span is the bytes of a stream from one offset up to another.
type Span struct{ from, to uint64 }

// A Piece is some bytes of a stream.
type Piece struct {
	Offset uint64
	Data   []byte
}

// A DataPacket carries pieces of the sender's stream, and says what has
// arrived of the receiver's.
type DataPacket struct {
	Stamp uint64 // the sender's clock
	Echo  uint64 // the newest stamp that it has had, plus the time since; 0 if none

	Acked   uint64 // everything before this has arrived
	Gaps    [maxGaps]Span
	NumGaps int

	Sent      uint64 // how far the sender has got
	Restart   uint64 // it has abandoned everything before this; 0 if that is no news
	Pieces    [MaxPieces]Piece
	NumPieces int

	// Version 2 measures loss.
	Sequence uint64 // the low bits of the number of packets sent before
	Repeats  int    // of new bytes, that the sender asks for
}

// Code codes what lies between the tag and the checksum.
func (p *DataPacket) Code(c *bitpack.Coder) {
	if c.Extended() {
		bitpack.Fixed(c, &p.Sequence, sequenceBits)
		bitpack.Number(c, &p.Repeats, 0, maxCopies-1)
	}
	bitpack.Number(c, &p.Stamp, 16, MaxOffset)
	bitpack.Number(c, &p.Echo, 16, MaxOffset)
	bitpack.Number(c, &p.Acked, 16, MaxOffset)
	bitpack.Number(c, &p.NumGaps, 0, maxGaps)
	at := p.Acked
	for i := range p.Gaps[:p.NumGaps] {
		g := &p.Gaps[i]
		g.from = at + c.Golomb(g.from-at, 6, MaxWindow)
		g.to = g.from + c.Golomb(g.to-g.from, 6, MaxWindow)
		at = g.to
	}
	bitpack.Number(c, &p.Sent, 16, MaxOffset)
	if c.Flag(p.Restart != 0) {
		p.Restart = p.Sent - c.Golomb(p.Sent-p.Restart, 6, p.Sent)
	}
	bitpack.Number(c, &p.NumPieces, 0, MaxPieces)
	for i := range p.Pieces[:p.NumPieces] {
		piece := &p.Pieces[i]
		back := c.Golomb(p.Sent-piece.Offset, 6, p.Sent)
		piece.Offset, piece.Data = p.Sent-back, c.Bytes(piece.Data, MaxPacket)
		c.Require(uint64(len(piece.Data)) <= back, "a piece goes beyond what has been sent")
	}
}
