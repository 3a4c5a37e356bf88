package host

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/examples/arena/internal/game"
)

// What one connection may cost the server.
const (
	maxMessageBytes = 2048
	maxMessageRate  = 10 * game.Rate // a second; a client flushes at most four times a tick
	maxBurst        = 4 * maxMessageRate
	maxQueued       = 256
	maxSilence      = time.Minute
)

// A Lobby runs a match in real time, and lets players join it over WebSockets.
type Lobby struct {
	mu     sync.Mutex // held for each use of match, and never while waiting for the network
	match  *Match
	closed chan struct{}
}

// NewLobby returns a lobby that from now on owns the match.
func NewLobby(m *Match) *Lobby { return &Lobby{match: m, closed: make(chan struct{})} }

// Run steps the match until ctx is done or a step fails, and returns the cause.
func (l *Lobby) Run(ctx context.Context) error {
	defer close(l.closed)
	clock := salvo.Clock{Rate: game.Rate}
	ticker := time.NewTicker(game.Tick / 4) // often, so that no tick starts much too late
	defer ticker.Stop()
	for last := time.Now(); ctx.Err() == nil; {
		now := <-ticker.C
		for range clock.Advance(now.Sub(last)) {
			if err := l.locked(l.match.Step); err != nil {
				return err
			}
		}
		last = now
	}
	return context.Cause(ctx)
}

// ServeHTTP plays one connection to its end. Pages of other origins are refused.
func (l *Lobby) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered
	}
	conn.SetReadLimit(maxMessageBytes)
	reason := l.play(r.Context(), conn)
	conn.Close(websocket.StatusPolicyViolation, fmt.Sprintf("%.100s", reason))
}

// play returns why the player left.
func (l *Lobby) play(ctx context.Context, conn *websocket.Conn) error {
	outbox := make(chan []byte, maxQueued)
	send := func(packet []byte) {
		select {
		case outbox <- slices.Clone(packet):
		default: // to a stalled client this is packet loss, which it recovers from
		}
	}
	var player *Player
	if err := l.locked(func() (err error) { player, err = l.match.Join(send); return err }); err != nil {
		return err
	}
	go l.write(ctx, conn, outbox)
	return errors.Join(l.read(ctx, conn, player), l.locked(func() error { return l.match.Leave(player) }))
}

// write ends with the request, or when the connection fails, which read notices too.
func (l *Lobby) write(ctx context.Context, conn *websocket.Conn, outbox <-chan []byte) {
	for {
		select {
		case packet := <-outbox:
			if conn.Write(ctx, websocket.MessageBinary, packet) != nil {
				return
			}
		case <-l.closed:
			conn.Close(websocket.StatusGoingAway, "the server has stopped")
			return
		case <-ctx.Done():
			return
		}
	}
}

func (l *Lobby) read(ctx context.Context, conn *websocket.Conn, player *Player) error {
	allowance, last := float64(maxBurst), time.Now()
	for {
		wait, cancel := context.WithTimeout(ctx, maxSilence)
		_, packet, err := conn.Read(wait)
		cancel()
		if err != nil {
			return err
		}
		now := time.Now()
		allowance, last = min(allowance+now.Sub(last).Seconds()*maxMessageRate, maxBurst)-1, now
		if allowance < 0 {
			return errors.New("too many messages")
		}
		if err := l.locked(func() error { return l.match.Receive(player, packet) }); err != nil {
			return err
		}
	}
}

func (l *Lobby) locked(f func() error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return f()
}
