package netcode

import (
	"errors"
	"fmt"
	"time"
)

// Traffic counts what has passed through one end of a connection.
type Traffic struct {
	RTT                      time.Duration // the round trip, smoothed
	BytesSent, BytesReceived uint64        // in whole packets
	Malformed                uint64        // packets and commands that were dropped as such
	Backlog                  int           // bytes of the stream that the other end has yet to acknowledge
}

// A link is one end of a connection: it moves two streams over packets that
// may be lost, repeated and reordered.
//
// It has no timers. New bytes go out in several flushes running, so most losses
// cost no time, and whatever the other end still misses goes out in every
// flush until it is no longer asked for.
type link struct {
	Traffic
	out outbox
	in  inbox

	now            time.Duration // this end's clock
	stamp, stampAt uint64        // the newest from the other end, and when it came

	recent [manyCopies - 1]uint64 // where the new bytes of the last flushes began, newest first
	wary   time.Duration          // until when it sends many copies
	gaps   [maxGaps]span          // that the other end last reported
	nGaps  int
	mended uint64 // how far the last flush got through them

	packet coder
}

const (
	// A server sends few copies until they have proved too few. A client has
	// little to send, and a shot that comes late is refused, so it sends many.
	fewCopies, manyCopies = 3, 6
	wariness              = 5 * time.Second

	maxBurst = 8 // packets of new bytes in one flush
)

func (l *link) traffic() Traffic {
	t := l.Traffic
	t.Backlog = len(l.out.data)
	return t
}

// reject counts a packet as malformed, if there is a cause.
func (l *link) reject(cause error) error {
	if cause == nil {
		return nil
	}
	l.Malformed++
	return fmt.Errorf("%w: %w", ErrMalformed, cause)
}

// millis returns the clock as a stamp, which is never zero.
func (l *link) millis() uint64 { return uint64(l.now/time.Millisecond) + 1 }

// receive takes in a data packet, or returns an error and changes nothing.
func (l *link) receive(c *coder, mayRestart bool) error {
	var p dataPacket
	p.code(c)
	switch err := c.finish(); {
	case err != nil:
		return err
	case p.acked > l.out.sent:
		return errors.New("it acknowledges what has not been sent")
	case p.restart != 0 && !mayRestart:
		return errors.New("only a server may abandon its stream")
	}
	l.out.ack(p.acked)
	if p.stamp >= l.stamp {
		l.stamp, l.stampAt, l.gaps, l.nGaps = p.stamp, l.millis(), p.gaps, p.nGaps
		l.measure(p.echo)
		if p.nGaps > 0 {
			l.wary = max(l.wary, l.now+wariness)
		}
	}
	l.in.skipTo(p.restart)
	l.in.known = max(l.in.known, p.sent)
	for _, piece := range p.pieces[:p.nPieces] {
		l.in.put(piece)
	}
	return nil
}

func (l *link) measure(echo uint64) {
	if echo == 0 {
		return
	}
	sample := time.Duration(l.millis()-min(echo, l.millis())) * time.Millisecond
	if l.RTT == 0 {
		l.RTT = sample
	}
	l.RTT += (sample - l.RTT) / 8
}

// flush sends at least one packet, and at most maxBurst+1.
func (l *link) flush(send func(packet []byte)) {
	o := &l.out
	copies := fewCopies
	if l.now < l.wary {
		copies = manyCopies
	}
	// Repeats only use room that new bytes leave in the first packet.
	from := max(l.recent[copies-2], o.base, min(o.sent, o.end()-min(o.end(), pieceRoom)))
	copy(l.recent[1:], l.recent[:])
	l.recent[0] = o.sent
	for range maxBurst {
		var p dataPacket
		if o.sent = min(from+pieceRoom, o.end()); o.sent > from {
			p.pieces[0], p.nPieces = o.piece(from, o.sent), 1
		}
		l.send(&p, send)
		if from = o.sent; from == o.end() {
			break
		}
	}
	l.mend(send)
}

// mend sends one packet of what the other end misses. If that is more, each
// flush carries on from the last.
func (l *link) mend(send func(packet []byte)) {
	var p dataPacket
	room, resume := pieceRoom, l.mended
	l.mended = 0
	for _, gap := range l.gaps[:l.nGaps] {
		from, to := max(gap.from, l.out.base, resume), min(gap.to, l.out.sent)
		if from >= to {
			continue
		}
		fits := min(to, from+uint64(max(room, 0)))
		if fits > from {
			p.pieces[p.nPieces] = l.out.piece(from, fits)
			p.nPieces++
			room -= int(fits-from) + pieceHeader
		}
		if fits < to {
			l.mended = fits
			break
		}
	}
	if p.nPieces > 0 {
		l.send(&p, send)
	}
}

func (l *link) send(p *dataPacket, send func(packet []byte)) {
	p.stamp, p.acked, p.nGaps, p.sent = l.millis(), l.in.whole, l.in.gaps(&p.gaps), l.out.sent
	if l.stamp != 0 {
		p.echo = min(l.stamp+l.millis()-l.stampAt, maxOffset)
	}
	if l.out.acked < l.out.restart {
		p.restart = l.out.restart
	}
	l.packet.reset()
	l.packet.bits(tagData, 8)
	p.code(&l.packet)
	l.emit(seal(&l.packet), send)
}

func (l *link) emit(packet []byte, send func(packet []byte)) {
	l.BytesSent += uint64(len(packet))
	send(packet)
}
