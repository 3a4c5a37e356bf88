package quic

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	quicgo "github.com/quic-go/quic-go"
)

// MaxToken is the most bytes in a client's token.
const MaxToken = 4096

const (
	// At most maxWaiting clients wait to be admitted or accepted, each for admitTimeout.
	maxWaiting   = 64
	admitTimeout = 5 * time.Second
	welcome      = 1
)

// A ListenConfig describes a listener.
type ListenConfig struct {
	// TLS must have a certificate: a real one, or one from [SelfSigned].
	TLS *tls.Config
	// Admit, if not nil, decides whether a client may join, by its address
	// and its [DialConfig.Token]. The client is told the error. Calls may be concurrent.
	Admit func(from net.Addr, token string) error
}

// A Listener waits for clients.
type Listener struct {
	listener *quicgo.Listener
	admit    func(net.Addr, string) error
	admitted chan *Conn
	stop     context.CancelFunc
	running  sync.WaitGroup
}

// Listen listens on a UDP address, such as "127.0.0.1:0" or ":4433".
func Listen(address string, c ListenConfig) (*Listener, error) {
	if c.TLS == nil || len(c.TLS.Certificates) == 0 && c.TLS.GetCertificate == nil {
		return nil, errors.New("listen: TLS has no certificate")
	}
	secure := c.TLS.Clone()
	secure.NextProtos = []string{protocol}
	listener, err := quicgo.ListenAddr(address, secure, settings(1))
	if err != nil {
		return nil, fmt.Errorf("listen: %w", err)
	}
	ctx, stop := context.WithCancel(context.Background())
	l := &Listener{listener: listener, admit: c.Admit, admitted: make(chan *Conn), stop: stop}
	l.running.Go(func() { l.serve(ctx) })
	return l, nil
}

// Addr returns the address that it listens on.
func (l *Listener) Addr() net.Addr { return l.listener.Addr() }

// Admitted yields each client that has been admitted. One that is not taken
// within five seconds is turned away. The channel is never closed.
func (l *Listener) Admitted() <-chan *Conn { return l.admitted }

// Close stops listening. Close the connections too: the port is free once they have ended.
func (l *Listener) Close() error {
	l.stop()
	l.running.Wait()
	return l.listener.Close()
}

func (l *Listener) serve(ctx context.Context) {
	waiting := make(chan struct{}, maxWaiting)
	for {
		conn, err := l.listener.Accept(ctx)
		if err != nil {
			return
		}
		select {
		case waiting <- struct{}{}:
			l.running.Go(func() {
				if err := l.greet(ctx, conn); err != nil {
					_ = conn.CloseWithError(codeRefused, err.Error())
				}
				<-waiting
			})
		default:
			_ = conn.CloseWithError(codeRefused, errBusy.Error())
		}
	}
}

var errBusy = errors.New("the server is busy")

// greet reads a client's token from the one stream that it may open, and answers on that.
func (l *Listener) greet(ctx context.Context, conn *quicgo.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, admitTimeout)
	defer cancel()
	stream, err := conn.AcceptStream(ctx)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { stream.CancelRead(0) })()
	token, err := io.ReadAll(io.LimitReader(stream, MaxToken+1))
	switch {
	case err != nil:
	case len(token) > MaxToken:
		err = fmt.Errorf("the token is longer than %d bytes", MaxToken)
	case l.admit != nil:
		err = l.admit(conn.RemoteAddr(), string(token))
	}
	if err == nil {
		_, err = stream.Write([]byte{welcome})
	}
	if err != nil {
		return err
	}
	select {
	case l.admitted <- newConn(conn, string(token)):
		return nil
	case <-ctx.Done():
		return errBusy
	}
}
