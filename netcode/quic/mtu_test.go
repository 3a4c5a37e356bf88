package quic_test

import (
	"context"
	"net"
	"testing"
	"time"

	"github.com/salvo-sim/salvo/netcode"
	"github.com/salvo-sim/salvo/netcode/quic"
)

// tunnel forwards one client's datagrams to a server and back, dropping those above a size.
func tunnel(t *testing.T, server net.Addr, largest int) net.Addr {
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	go func() {
		var client net.Addr
		datagram := make([]byte, 2048)
		for {
			n, from, err := conn.ReadFrom(datagram)
			if err != nil {
				return
			}
			to := client
			if from.String() != server.String() {
				client, to = from, server
			}
			if n <= largest {
				_, _ = conn.WriteTo(datagram[:n], to) // it is lost
			}
		}
	}()
	return conn.LocalAddr()
}

func TestLargestPacketCrossesAnMTUOf1280(t *testing.T) {
	const headers = 40 + 8 // of IPv6 and UDP
	l, pin := listen(t)
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	client, err := quic.Dial(ctx, tunnel(t, l.Addr(), 1280-headers).String(), quic.DialConfig{Token: "friend", TLS: quic.Pinned(pin)})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	server := <-l.Admitted()
	defer server.Close()
	for _, way := range [][2]*quic.Conn{{client, server}, {server, client}} {
		arrived := 0
		eventually(t, "the packet", func() bool {
			way[0].Send(make([]byte, netcode.MaxPacket))
			way[1].Receive(func(packet []byte) { arrived = len(packet) })
			return arrived == netcode.MaxPacket
		})
	}
}
