package match

import (
	"context"
	"errors"
	"time"

	"github.com/salvo-sim/salvo/netcode/lag"
	"github.com/salvo-sim/salvo/netcode/quic"
)

// A network has given each player its two ends and its two lines.
type network interface {
	pass(d time.Duration)
	close() error
}

// simulated is a network on a virtual clock.
type simulated []*end

// An end sends on one line and receives from another.
type end struct {
	out, in *lag.Line
	arrived lag.Line
}

func (e *end) Send(packet []byte) { e.out.Send(packet) }

func (e *end) Receive(deliver func([]byte)) { e.arrived.Advance(0, deliver) }

func simulate(players []*player, c lag.Conditions, seed uint64) (network, error) {
	var ends simulated
	for i, p := range players {
		var err error
		if p.up, err = lag.NewLine(c, seed<<16+uint64(2*i)); err != nil {
			return nil, err
		}
		p.down, _ = lag.NewLine(c, seed<<16+uint64(2*i+1))
		server, client := &end{out: p.down, in: p.up}, &end{out: p.up, in: p.down}
		p.serverEnd, p.clientEnd, ends = server, client, append(ends, server, client)
	}
	return ends, nil
}

func (s simulated) pass(d time.Duration) {
	for _, e := range s {
		e.in.Advance(d, e.arrived.Send)
	}
}

func (simulated) close() error { return nil }

// loopback is a network of real connections, on the real clock.
type loopback struct {
	listener *quic.Listener
	conns    []*quic.Conn
	due      time.Time
}

func dial(ctx context.Context, players []*player, c lag.Conditions, seed uint64) (_ network, err error) {
	secure, pin, err := quic.SelfSigned()
	if err != nil {
		return nil, err
	}
	l := new(loopback)
	if l.listener, err = quic.Listen("127.0.0.1:0", quic.ListenConfig{TLS: secure}); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	for i, p := range players {
		if err := l.connect(ctx, p, pin, c, seed<<16+uint64(i)); err != nil {
			return nil, errors.Join(err, l.close())
		}
	}
	return l, nil
}

func (l *loopback) connect(ctx context.Context, p *player, pin string, c lag.Conditions, seed uint64) error {
	conn, err := quic.Dial(ctx, l.listener.Addr().String(), quic.DialConfig{TLS: quic.Pinned(pin)})
	if err != nil {
		return err
	}
	l.conns = append(l.conns, conn)
	select {
	case accepted := <-l.listener.Admitted():
		p.serverEnd, l.conns = accepted, append(l.conns, accepted)
	case <-ctx.Done():
		return ctx.Err()
	}
	slow, err := lag.Wrap(conn, c, seed)
	if err == nil {
		p.clientEnd, p.up, p.down = slow, slow.Out, slow.In
	}
	return err
}

// pass waits. It does not hurry to make up for a slow tick, which would shorten the lag.
func (l *loopback) pass(d time.Duration) {
	if l.due = l.due.Add(d); time.Since(l.due) > d && d > 0 {
		l.due = time.Now()
	}
	time.Sleep(time.Until(l.due))
}

func (l *loopback) close() (err error) {
	for _, conn := range l.conns {
		err = errors.Join(err, conn.Err())
	}
	for _, conn := range l.conns {
		conn.Close()
	}
	return errors.Join(err, l.listener.Close())
}
