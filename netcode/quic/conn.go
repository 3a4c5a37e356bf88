// Package quic carries packets in QUIC datagrams, for a netcode server and its
// clients and for whatever a game sends beside them.
//
// A server calls [Listen] and a client [Dial]. Either gets a [Conn], whose
// methods never block, so they are safe to call from a tick.
package quic

import (
	"context"
	"sync"
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/salvo-sim/salvo/netcode"
)

const (
	protocol = "salvo/1"
	// mailboxSize is the most packets that wait in each direction.
	mailboxSize = 128
	// smallestPacket is what QUIC requires of every path. quic-go would start
	// with 1,280 bytes, which with their headers do not fit an MTU of 1,280.
	smallestPacket = 1200
	// idleTimeout outlasts a long blackout.
	idleTimeout = 30 * time.Second
)

// The application's error codes.
const (
	codeClosed quicgo.ApplicationErrorCode = iota
	codeRefused
)

func settings(streams int64) *quicgo.Config {
	return &quicgo.Config{
		EnableDatagrams: true, MaxIdleTimeout: idleTimeout, KeepAlivePeriod: idleTimeout / 6,
		InitialPacketSize:  smallestPacket,
		MaxIncomingStreams: streams, MaxIncomingUniStreams: -1,
		InitialStreamReceiveWindow: 2 * MaxToken, MaxStreamReceiveWindow: 2 * MaxToken,
	}
}

// A Conn is an encrypted connection that may lose packets. It is safe for concurrent use.
type Conn struct {
	conn    *quicgo.Conn
	token   string
	in, out chan []byte
	running sync.WaitGroup
}

func newConn(conn *quicgo.Conn, token string) *Conn {
	c := &Conn{conn: conn, token: token, in: make(chan []byte, mailboxSize), out: make(chan []byte, mailboxSize)}
	c.running.Go(c.read)
	c.running.Go(c.write)
	return c
}

// post adds a packet to a mailbox. If that is full the oldest gives way: in a game, it is worth least.
func post(mailbox chan []byte, packet []byte) {
	for {
		select {
		case mailbox <- packet:
			return
		default:
		}
		select {
		case <-mailbox:
		default:
		}
	}
}

func (c *Conn) read() {
	for {
		packet, err := c.conn.ReceiveDatagram(context.Background())
		if err != nil {
			return
		}
		post(c.in, packet)
	}
}

// write has a goroutine to itself because SendDatagram blocks on a congested path.
func (c *Conn) write() {
	for {
		select {
		case packet := <-c.out:
			_ = c.conn.SendDatagram(packet) // it is lost, and if the connection is too then Err says so
		case <-c.conn.Context().Done():
			return
		}
	}
}

// Send queues a copy of a packet. One of more than [netcode.MaxPacket] bytes is dropped.
func (c *Conn) Send(packet []byte) {
	if len(packet) <= netcode.MaxPacket {
		post(c.out, append([]byte(nil), packet...))
	}
}

// Receive calls deliver with each packet that has arrived.
func (c *Conn) Receive(deliver func(packet []byte)) {
	for range mailboxSize { // so that a flood cannot keep the caller here
		select {
		case packet := <-c.in:
			deliver(packet)
		default:
			return
		}
	}
}

// Token returns what the client gave to be admitted.
func (c *Conn) Token() string { return c.token }

// Err returns why the connection has ended, or nil while it has not.
func (c *Conn) Err() error { return context.Cause(c.conn.Context()) }

// Close ends the connection, and drops what has not been sent. It returns nil.
func (c *Conn) Close() error {
	c.CloseWithError(nil)
	return nil
}

// CloseWithError is like [Conn.Close], and the other end's [Conn.Err] includes
// the reason, unless that is nil.
func (c *Conn) CloseWithError(reason error) {
	text := ""
	if reason != nil {
		text = reason.Error()
	}
	_ = c.conn.CloseWithError(codeClosed, text) // it always returns nil
	c.running.Wait()
}
