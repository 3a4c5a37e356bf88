package quic_test

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log"
	"net"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/salvo-sim/salvo/netcode"
	"github.com/salvo-sim/salvo/netcode/quic"
)

func listen(t *testing.T) (listener *quic.Listener, pin string) {
	secure, pin, err := quic.SelfSigned()
	if err == nil {
		listener, err = quic.Listen("127.0.0.1:0", quic.ListenConfig{TLS: secure, Admit: func(_ net.Addr, token string) error {
			if token != "friend" {
				return errors.New("you are not on the list")
			}
			return nil
		}})
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	return listener, pin
}

func dial(t *testing.T, l *quic.Listener, c quic.DialConfig) (*quic.Conn, error) {
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	return quic.Dial(ctx, l.Addr().String(), c)
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(10 * time.Second); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}

func TestOnlyTheRightServerAndClientConnect(t *testing.T) {
	l, pin := listen(t)
	_, otherPin, _ := quic.SelfSigned()
	for want, c := range map[string]quic.DialConfig{
		"x509":             {Token: "friend"},
		"not have the pin": {Token: "friend", TLS: quic.Pinned(otherPin)},
		"not on the list":  {Token: "stranger", TLS: quic.Pinned(pin)},
		"longer than":      {Token: strings.Repeat("x", quic.MaxToken+1), TLS: quic.Pinned(pin)},
	} {
		_, err := dial(t, l, c)
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, quic.ErrRefused) != (c.Token == "stranger") {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	select {
	case <-l.Admitted():
		t.Error("a client was admitted")
	default:
	}
	if _, err := quic.Listen("127.0.0.1:0", quic.ListenConfig{TLS: new(tls.Config)}); err == nil {
		t.Error("it listens with no certificate")
	}
}

func TestPacketsPassBothWaysAndAReasonAtTheEnd(t *testing.T) {
	l, pin := listen(t)
	client, err := dial(t, l, quic.DialConfig{Token: "friend", TLS: quic.Pinned(pin)})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	server := <-l.Admitted()

	// Nobody reads these, and still no call waits.
	for range 2000 {
		client.Send([]byte("unread"))
	}
	longest, echoed := bytes.Repeat([]byte{7}, netcode.MaxPacket), false
	eventually(t, "an echo", func() bool {
		client.Send(longest)
		server.Receive(server.Send)
		client.Receive(func(packet []byte) { echoed = echoed || bytes.Equal(packet, longest) })
		return echoed
	})
	if client.Err() != nil || server.Token() != "friend" {
		t.Errorf("the client has the error %v, and the token %q", client.Err(), server.Token())
	}
	server.CloseWithError(errors.New("the match is over"))
	eventually(t, "the close", func() bool { return client.Err() != nil })
	if !strings.Contains(client.Err().Error(), "the match is over") {
		t.Errorf("the client was told %v", client.Err())
	}
}

func TestClosingLeavesNoGoroutine(t *testing.T) {
	before := runtime.NumGoroutine()
	l, pin := listen(t)
	var conns []*quic.Conn
	for _, token := range []string{"friend", "stranger", "friend"} {
		if conn, err := dial(t, l, quic.DialConfig{Token: token, TLS: quic.Pinned(pin)}); err == nil {
			conns = append(conns, conn)
		}
	}
	taken := <-l.Admitted() // and the other friend is left waiting
	if err := l.Close(); err != nil || len(conns) != 2 {
		t.Fatalf("%d clients joined, and closing gave %v", len(conns), err)
	}
	for _, conn := range append(conns, taken) {
		conn.Close()
	}
	eventually(t, "the goroutines to end", func() bool { return runtime.NumGoroutine() <= before })
}

func Example() {
	secure, pin, err := quic.SelfSigned()
	if err != nil {
		log.Fatal(err)
	}
	listener, err := quic.Listen("127.0.0.1:0", quic.ListenConfig{TLS: secure})
	if err != nil {
		log.Fatal(err)
	}
	client, err := quic.Dial(context.Background(), listener.Addr().String(), quic.DialConfig{TLS: quic.Pinned(pin), Token: "Ada"})
	if err != nil {
		log.Fatal(err)
	}
	server := <-listener.Admitted()
	fmt.Println(server.Token(), "has joined")
	client.Close()
	server.Close()
	listener.Close()
	// Output: Ada has joined
}
