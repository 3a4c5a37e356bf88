package lag

import (
	"errors"
	"time"
)

// A Transport is a connection that never blocks, such as a quic.Conn.
type Transport interface {
	// Send sends a packet, and does not keep it.
	Send(packet []byte)
	// Receive calls deliver with each packet that has arrived.
	Receive(deliver func(packet []byte))
}

// A Conn is a [Transport] with a line each way, in real time. It has no
// goroutine: packets move on when it is called, so call Receive every frame.
type Conn struct {
	// Out and In are its lines, to change or to black out.
	Out, In *Line

	inner Transport
	moved time.Time
	ready Line // holds what has come out of In until Receive
}

// Wrap puts the same conditions on each direction of a connection.
func Wrap(inner Transport, c Conditions, seed uint64) (*Conn, error) {
	if inner == nil {
		return nil, errors.New("the transport is nil")
	}
	out, err := NewLine(c, seed)
	if err != nil {
		return nil, err
	}
	in, _ := NewLine(c, ^seed)
	return &Conn{Out: out, In: in, inner: inner, moved: time.Now()}, nil
}

// Send puts a packet on the outward line.
func (c *Conn) Send(packet []byte) {
	c.move()
	c.Out.Send(packet)
	c.Out.Advance(0, c.inner.Send)
}

// Receive calls deliver with each packet that has come through the inward line.
func (c *Conn) Receive(deliver func(packet []byte)) {
	c.move()
	c.inner.Receive(c.In.Send)
	c.In.Advance(0, c.ready.Send)
	c.ready.Advance(0, deliver)
}

func (c *Conn) move() {
	elapsed := time.Since(c.moved)
	c.moved = c.moved.Add(elapsed)
	c.Out.Advance(elapsed, c.inner.Send)
	c.In.Advance(elapsed, c.ready.Send)
}
