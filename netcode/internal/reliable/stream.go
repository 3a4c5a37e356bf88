package reliable

import (
	"encoding/binary"
	"fmt"
	"slices"
)

// An ItemType says what an item of a stream holds. It has two bits.
type ItemType uint8

// MaxWindow is the most bytes of a stream that any receiver holds.
const MaxWindow = 8 << 20

// An Outbox holds what has been written to a stream until it has arrived.
type Outbox struct {
	Data    []byte
	Base    uint64 // the offset of Data
	Sent    uint64
	Acked   uint64
	restart uint64
}

// End returns the offset after the last byte written.
func (o *Outbox) End() uint64 { return o.Base + uint64(len(o.Data)) }

// Unsent returns how many bytes have been written and never sent.
func (o *Outbox) Unsent() int { return int(o.End() - o.Sent) }

// Put writes an item.
func (o *Outbox) Put(t ItemType, body []byte) {
	o.Data = append(binary.AppendUvarint(o.Data, uint64(len(body))<<2|uint64(t)), body...)
}

// Piece returns bytes that have yet to be acknowledged, without copying them.
func (o *Outbox) Piece(from, to uint64) Piece { return Piece{from, o.Data[from-o.Base : to-o.Base]} }

func (o *Outbox) ack(offset uint64) {
	if o.Acked = max(o.Acked, offset); offset > o.Base {
		o.Data, o.Base = slices.Delete(o.Data, 0, int(offset-o.Base)), offset
	}
}

// Abandon gives up on everything written so far.
func (o *Outbox) Abandon() {
	end := o.End()
	o.Data, o.Base, o.Sent, o.restart = nil, end, end, end
}

// An Inbox puts a stream together again.
type Inbox struct {
	Window  uint64
	Data    []byte
	base    uint64 // the offset of Data
	taken   uint64 // items before this have been read
	Arrived uint64 // everything before this has arrived
	Known   uint64 // everything before this has been sent
	Ahead   []Span // what has arrived beyond Arrived, in order
}

// maxAhead bounds the work that scattered pieces can cause.
const maxAhead = 256

// Put stores a piece. One that there is no room for will be asked for again.
func (in *Inbox) Put(p Piece) {
	s := Span{max(p.Offset, in.Arrived), p.Offset + uint64(len(p.Data))}
	if s.to <= s.from || s.to-in.taken > in.Window || s.from > in.Arrived && len(in.Ahead) == maxAhead {
		return
	}
	in.Data, in.base = slices.Delete(in.Data, 0, int(in.taken-in.base)), in.taken
	if size := int(s.to - in.base); size > len(in.Data) {
		in.Data = slices.Grow(in.Data, size-len(in.Data))[:size]
	}
	copy(in.Data[s.from-in.base:], p.Data[s.from-p.Offset:])

	first := 0
	for first < len(in.Ahead) && in.Ahead[first].to < s.from {
		first++
	}
	last := first
	for ; last < len(in.Ahead) && in.Ahead[last].from <= s.to; last++ {
		s = Span{min(s.from, in.Ahead[last].from), max(s.to, in.Ahead[last].to)}
	}
	if s.from == in.Arrived {
		in.Arrived, in.Ahead = s.to, slices.Delete(in.Ahead, first, last)
	} else {
		in.Ahead = slices.Replace(in.Ahead, first, last, s)
	}
}

// skipTo drops what the sender has abandoned, unless all of that has arrived.
func (in *Inbox) skipTo(offset uint64) {
	if offset > in.Arrived {
		in.Data, in.Ahead = in.Data[:0], in.Ahead[:0]
		in.base, in.taken, in.Arrived = offset, offset, offset
	}
}

// gaps lists the first spans that have been sent and have not arrived.
func (in *Inbox) gaps(dst *[maxGaps]Span) (n int) {
	from, limit := in.Arrived, min(in.Known, in.taken+in.Window)
	for _, s := range in.Ahead[:min(len(in.Ahead), maxGaps)] {
		dst[n], from = Span{from, s.from}, s.to
		n++
	}
	if n < maxGaps && from < limit {
		dst[n] = Span{from, limit}
		n++
	}
	return n
}

// Take returns the next item if all of it is there. The body is valid until the next put.
func (in *Inbox) Take() (t ItemType, body []byte, ok bool, err error) {
	rest := in.Data[in.taken-in.base : in.Arrived-in.base]
	head, size := binary.Uvarint(rest)
	length := head >> 2
	switch {
	case size < 0 || length > in.Window-binary.MaxVarintLen64:
		return 0, nil, false, fmt.Errorf("an item is longer than the limit of %d bytes", in.Window)
	case size == 0 || length > uint64(len(rest)-size):
		return 0, nil, false, nil
	}
	in.taken += uint64(size) + length
	return ItemType(head & 3), rest[size:][:length], true, nil
}
