package quic

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"

	quicgo "github.com/quic-go/quic-go"
)

// A DialConfig describes a client's connection. The zero value verifies the
// server's certificate against the system's roots.
type DialConfig struct {
	// TLS, if not nil, says how else to verify it: see [Pinned].
	TLS *tls.Config
	// Token is for the server's [ListenConfig.Admit].
	Token string
}

// ErrRefused is the error when a server does not admit a client.
var ErrRefused = errors.New("refused by the server")

// Dial connects to a server, and waits to be admitted.
func Dial(ctx context.Context, address string, c DialConfig) (*Conn, error) {
	if len(c.Token) > MaxToken {
		return nil, fmt.Errorf("dial %s: the token is longer than %d bytes", address, MaxToken)
	}
	secure := &tls.Config{}
	if c.TLS != nil {
		secure = c.TLS.Clone()
	}
	secure.NextProtos = []string{protocol}
	conn, err := quicgo.DialAddr(ctx, address, secure, settings(-1))
	if err != nil {
		return nil, fmt.Errorf("dial %s: %w", address, err)
	}
	if err := knock(ctx, conn, c.Token); err != nil {
		_ = conn.CloseWithError(codeClosed, "")
		if refusal, ok := errors.AsType[*quicgo.ApplicationError](err); ok && refusal.ErrorCode == codeRefused {
			err = fmt.Errorf("%w: %s", ErrRefused, refusal.ErrorMessage)
		}
		return nil, fmt.Errorf("dial %s: %w", address, errors.Join(err, ctx.Err()))
	}
	return newConn(conn, c.Token), nil
}

func knock(ctx context.Context, conn *quicgo.Conn, token string) error {
	stream, err := conn.OpenStreamSync(ctx)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { stream.CancelRead(0) })()
	if _, err := io.WriteString(stream, token); err != nil {
		return err
	}
	if err := stream.Close(); err != nil {
		return err
	}
	_, err = io.ReadFull(stream, make([]byte, 1))
	return err
}
