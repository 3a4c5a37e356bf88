package netcode

import (
	"encoding/binary"
	"fmt"
	"slices"
)

// Each direction of a connection is one stream of bytes, which arrives once
// and in order. It is cut into items, each with a length and one of these types.
type itemType uint8

const (
	itemMessage itemType = iota // the game's
	itemFrame                   // from the server: one tick
	itemSync                    // from the server: forget everything
	itemCommand                 // from the client
)

// The most bytes of a stream that its receiver holds.
const (
	maxWindow     = 8 << 20
	commandWindow = 32 << 10
)

// An outbox holds what has been written to a stream until it has arrived.
type outbox struct {
	data    []byte
	base    uint64 // the offset of data
	sent    uint64
	acked   uint64
	restart uint64
}

func (o *outbox) end() uint64 { return o.base + uint64(len(o.data)) }

func (o *outbox) put(t itemType, body []byte) {
	o.data = append(binary.AppendUvarint(o.data, uint64(len(body))<<2|uint64(t)), body...)
}

func (o *outbox) piece(from, to uint64) piece { return piece{from, o.data[from-o.base : to-o.base]} }

func (o *outbox) ack(offset uint64) {
	if o.acked = max(o.acked, offset); offset > o.base {
		o.data, o.base = slices.Delete(o.data, 0, int(offset-o.base)), offset
	}
}

// abandon gives up on everything written so far.
func (o *outbox) abandon() {
	end := o.end()
	o.data, o.base, o.sent, o.restart = nil, end, end, end
}

// An inbox puts a stream together again.
type inbox struct {
	window uint64
	data   []byte
	base   uint64 // the offset of data
	taken  uint64 // items before this have been read
	whole  uint64 // everything before this has arrived
	known  uint64 // everything before this has been sent
	ahead  []span // what has arrived beyond whole, in order
}

// maxAhead bounds the work that scattered pieces can cause.
const maxAhead = 256

// put stores a piece. One that there is no room for will be asked for again.
func (in *inbox) put(p piece) {
	s := span{max(p.offset, in.whole), p.offset + uint64(len(p.data))}
	if s.to <= s.from || s.to-in.taken > in.window || s.from > in.whole && len(in.ahead) == maxAhead {
		return
	}
	in.data, in.base = slices.Delete(in.data, 0, int(in.taken-in.base)), in.taken
	if size := int(s.to - in.base); size > len(in.data) {
		in.data = slices.Grow(in.data, size-len(in.data))[:size]
	}
	copy(in.data[s.from-in.base:], p.data[s.from-p.offset:])

	first := 0
	for first < len(in.ahead) && in.ahead[first].to < s.from {
		first++
	}
	last := first
	for ; last < len(in.ahead) && in.ahead[last].from <= s.to; last++ {
		s = span{min(s.from, in.ahead[last].from), max(s.to, in.ahead[last].to)}
	}
	if s.from == in.whole {
		in.whole, in.ahead = s.to, slices.Delete(in.ahead, first, last)
	} else {
		in.ahead = slices.Replace(in.ahead, first, last, s)
	}
}

// skipTo drops what the sender has abandoned, unless all of that has arrived.
func (in *inbox) skipTo(offset uint64) {
	if offset > in.whole {
		in.data, in.ahead = in.data[:0], in.ahead[:0]
		in.base, in.taken, in.whole = offset, offset, offset
	}
}

// gaps lists the first spans that have been sent and have not arrived.
func (in *inbox) gaps(dst *[maxGaps]span) (n int) {
	from, limit := in.whole, min(in.known, in.taken+in.window)
	for _, s := range in.ahead[:min(len(in.ahead), maxGaps)] {
		dst[n], from = span{from, s.from}, s.to
		n++
	}
	if n < maxGaps && from < limit {
		dst[n] = span{from, limit}
		n++
	}
	return n
}

// take returns the next item if all of it is there. The body is valid until the next put.
func (in *inbox) take() (t itemType, body []byte, ok bool, err error) {
	rest := in.data[in.taken-in.base : in.whole-in.base]
	head, size := binary.Uvarint(rest)
	length := head >> 2
	switch {
	case size < 0 || length > in.window-binary.MaxVarintLen64:
		return 0, nil, false, fmt.Errorf("an item is longer than the limit of %d bytes", in.window)
	case size == 0 || length > uint64(len(rest)-size):
		return 0, nil, false, nil
	}
	in.taken += uint64(size) + length
	return itemType(head & 3), rest[size:][:length], true, nil
}
