//go:build !js

package host

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/examples/arena/internal/game"
	"github.com/salvo-sim/salvo/netcode"
)

// A visitor is a connection to a lobby, with a bare netcode client.
type visitor struct {
	*testing.T
	ctx  context.Context
	conn *websocket.Conn
	net  *netcode.Client
}

func openLobby(t *testing.T) (url string) {
	match, err := NewMatch(Config{Level: Building()})
	check(t, err)
	lobby := NewLobby(match)
	go func() { _ = lobby.Run(t.Context()) }() // a failure closes every connection
	server := httptest.NewServer(lobby)
	t.Cleanup(server.Close)
	return server.URL
}

func dial(t *testing.T, url string) *visitor {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	conn, _, err := websocket.Dial(ctx, url, nil)
	check(t, err)
	t.Cleanup(func() { _ = conn.CloseNow() })
	conn.SetReadLimit(1 << 20)
	return &visitor{T: t, ctx: ctx, conn: conn}
}

func visit(t *testing.T, url string) *visitor {
	v := dial(t, url)
	_, level, err := v.conn.Read(v.ctx)
	check(t, err)
	world, err := salvo.New(salvo.Config{Rate: game.Rate})
	check(t, err)
	check(t, world.Space().UnmarshalBinary(level))
	v.net, err = netcode.NewClient(world, netcode.ClientConfig{})
	check(t, err)
	return v
}

func (v *visitor) write(packet []byte) {
	_ = v.conn.Write(v.ctx, websocket.MessageBinary, packet) // the next read says what went wrong
}

// playUntil plays until the visitor hears of so many others, or the connection ends.
func (v *visitor) playUntil(others int) error {
	for {
		for _, e := range v.net.Advance(game.Tick) {
			var r game.Report
			if e.Type == netcode.Message && r.UnmarshalBinary(e.Message) == nil && r.Topic == game.Roster && len(r.Roster)-1 == others {
				return nil
			}
		}
		v.net.Flush(v.write)
		_, packet, err := v.conn.Read(v.ctx)
		if err != nil {
			return err
		}
		check(v.T, v.net.Receive(packet))
	}
}

func TestABadPlayerAffectsNobodyElse(t *testing.T) {
	for reason, misbehave := range map[string]func(*visitor){
		"malformed packet": func(v *visitor) { v.write([]byte("nonsense")) },
		"an input has":     func(v *visitor) { check(v.T, v.net.Send([]byte{1})) },
		"MessageTooBig":    func(v *visitor) { v.write(make([]byte, maxMessageBytes+1)) },
		"closed":           func(v *visitor) { check(v.T, v.conn.CloseNow()) },
		"too many messages": func(v *visitor) {
			v.net.Advance(game.Tick)
			v.net.Flush(func(packet []byte) {
				for range 4 * maxBurst {
					v.write(packet)
				}
			})
		},
	} {
		t.Run(reason, func(t *testing.T) {
			url := openLobby(t)
			good, bad := visit(t, url), visit(t, url)
			check(t, bad.playUntil(1))
			check(t, good.playUntil(1))
			misbehave(bad)
			if err := bad.playUntil(MaxPlayers); !strings.Contains(err.Error(), reason) {
				t.Errorf("the connection ended with: %v", err)
			}
			check(t, good.playUntil(0))
		})
	}
}

func TestTheLobbyTurnsAwayOtherOriginsAndLatecomers(t *testing.T) {
	url := openLobby(t)
	_, response, _ := websocket.Dial(t.Context(), url, &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {"http://127.0.0.1:1"}}})
	if response == nil || response.StatusCode != http.StatusForbidden {
		t.Errorf("another origin got %v", response)
	}
	for range MaxPlayers {
		visit(t, url)
	}
	late := dial(t, url)
	if _, _, err := late.conn.Read(late.ctx); err == nil || !strings.Contains(err.Error(), "full") {
		t.Errorf("one player too many got %v", err)
	}
}
