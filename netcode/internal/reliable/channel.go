// Package reliable carries two streams of items, each once and in order, over
// packets that may be lost, repeated and reordered.
package reliable

import (
	"errors"
	"fmt"
	"time"

	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
)

// Counts say what has passed through a Channel.
type Counts struct {
	RTT                      time.Duration
	BytesSent, BytesReceived uint64
	Malformed                uint64
	Backlog                  int
}

// A Channel is one end of a connection: it sends one stream and receives the other.
//
// It has no timers. New bytes go out in as many flushes running as the measured
// loss calls for, so most losses cost no time. Whatever the other end still
// misses goes out in every flush until it is no longer asked for.
type Channel struct {
	Counts
	Version   bitpack.Version // that the two ends have agreed on; zero takes that of the first packet
	MinCopies int             // of new bytes, however clean the line is

	Out Outbox
	In  Inbox

	Now            time.Duration // this end's clock
	Stamp, StampAt uint64        // the newest from the other end, and when it came

	recent    [maxCopies]uint64 // where the new bytes of the last flushes began, newest first
	packets   uint64            // sent so far
	loss      lossMeter
	asked     int // the copies that the other end has asked for
	waryUntil time.Duration
	gaps      [maxGaps]Span // that the other end last reported
	nGaps     int
	resent    uint64 // how far the last flush got through them

	Packet bitpack.Coder
}

const (
	// wariness is how long version 1, which cannot report its loss, is sent the most copies after a gap.
	wariness = 5 * time.Second

	// MaxBurst is the most packets of new bytes in one flush.
	MaxBurst = 8
)

// Stats returns the counts, with the present backlog.
func (ch *Channel) Stats() Counts {
	t := ch.Counts
	t.Backlog = len(ch.Out.Data)
	return t
}

// millis returns the clock as a stamp, which is never zero.
func (ch *Channel) millis() uint64 { return uint64(ch.Now/time.Millisecond) + 1 }

// Receive takes in a data packet, or returns an error and changes nothing.
func (ch *Channel) Receive(c *bitpack.Coder, mayRestart bool) error {
	var p DataPacket
	p.Code(c)
	switch err := c.Finish(); {
	case err != nil:
		return err
	case ch.Version != 0 && c.Version != ch.Version:
		return fmt.Errorf("it is of version %d, and the connection of %d", c.Version, ch.Version)
	case p.Acked > ch.Out.Sent:
		return errors.New("it acknowledges what has not been sent")
	case p.Restart != 0 && !mayRestart:
		return errors.New("only a server may abandon its stream")
	}
	ch.Version = c.Version
	ch.loss.note(p.Sequence)
	ch.Out.ack(p.Acked)
	if p.Stamp >= ch.Stamp {
		ch.Stamp, ch.StampAt, ch.gaps, ch.nGaps = p.Stamp, ch.millis(), p.Gaps, p.NumGaps
		ch.asked = p.Repeats + 1
		ch.measure(p.Echo)
		if p.NumGaps > 0 {
			ch.waryUntil = ch.Now + wariness
		}
	}
	ch.In.skipTo(p.Restart)
	ch.In.Known = max(ch.In.Known, p.Sent)
	for _, piece := range p.Pieces[:p.NumPieces] {
		ch.In.Put(piece)
	}
	return nil
}

func (ch *Channel) measure(echo uint64) {
	if echo == 0 {
		return
	}
	sample := time.Duration(ch.millis()-min(echo, ch.millis())) * time.Millisecond
	if ch.RTT == 0 {
		ch.RTT = sample
	}
	ch.RTT += (sample - ch.RTT) / 8
}

// copies returns in how many flushes running new bytes go out.
func (ch *Channel) copies() int {
	switch {
	case ch.Version >= bitpack.Version2 && ch.asked > 0:
		return max(ch.asked, ch.MinCopies)
	case ch.Now < ch.waryUntil:
		return maxCopies
	}
	return blindCopies
}

// Flush sends at least one packet, and at most MaxBurst+1.
func (ch *Channel) Flush(send func(packet []byte)) {
	o := &ch.Out
	copy(ch.recent[1:], ch.recent[:])
	ch.recent[0] = o.Sent
	// Repeats only use room that new bytes leave in the first packet.
	from := max(ch.recent[ch.copies()-1], o.Base, min(o.Sent, o.End()-min(o.End(), PieceRoom)))
	for range MaxBurst {
		var p DataPacket
		if o.Sent = min(from+PieceRoom, o.End()); o.Sent > from {
			p.Pieces[0], p.NumPieces = o.Piece(from, o.Sent), 1
		}
		ch.Send(&p, send)
		if from = o.Sent; from == o.End() {
			break
		}
	}
	ch.resend(send)
}

// resend sends one packet of what the other end misses. If that is more, each
// flush carries on from the last.
func (ch *Channel) resend(send func(packet []byte)) {
	var p DataPacket
	room, resume := PieceRoom, ch.resent
	ch.resent = 0
	for _, gap := range ch.gaps[:ch.nGaps] {
		from, to := max(gap.from, ch.Out.Base, resume), min(gap.to, ch.Out.Sent)
		if from >= to {
			continue
		}
		fits := min(to, from+uint64(max(room, 0)))
		if fits > from {
			p.Pieces[p.NumPieces] = ch.Out.Piece(from, fits)
			p.NumPieces++
			room -= int(fits-from) + pieceHeader
		}
		if fits < to {
			ch.resent = fits
			break
		}
	}
	if p.NumPieces > 0 {
		ch.Send(&p, send)
	}
}

// Send fills in the header of a packet that has its pieces, and sends it.
func (ch *Channel) Send(p *DataPacket, send func(packet []byte)) {
	p.Sequence = ch.packets % (1 << sequenceBits)
	p.Repeats = ch.loss.copies() - 1
	ch.packets++
	p.Stamp, p.Acked, p.NumGaps, p.Sent = ch.millis(), ch.In.Arrived, ch.In.gaps(&p.Gaps), ch.Out.Sent
	if ch.Stamp != 0 {
		p.Echo = min(ch.Stamp+ch.millis()-ch.StampAt, MaxOffset)
	}
	if ch.Out.Acked < ch.Out.restart {
		p.Restart = ch.Out.restart
	}
	ch.Packet.Reset(ch.Version)
	ch.Packet.Bits(uint64(DataTag(ch.Version)), 8)
	p.Code(&ch.Packet)
	ch.Emit(Seal(&ch.Packet), send)
}

// Emit sends any packet, and counts its bytes.
func (ch *Channel) Emit(packet []byte, send func(packet []byte)) {
	ch.BytesSent += uint64(len(packet))
	send(packet)
}
