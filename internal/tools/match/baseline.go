package match

import (
	"context"
	"errors"

	"github.com/salvo-sim/salvo/internal/tools/scene"
)

// baselineClients is how many of a match's clients its baseline has, at most. Each needs a copy of the level.
const baselineClients = 16

// A baseline is the same match with nobody firing. What a real client is sent
// beyond its twin here is what shots add to the wire, with nothing left out.
type baseline struct{ *Match }

func newBaseline(ctx context.Context, setup scene.Config, c Config) (*baseline, error) {
	s, err := scene.New(setup)
	if err != nil {
		return nil, err
	}
	m, err := connect(ctx, s, setup, Config{Clients: min(c.Clients, baselineClients), Conditions: c.Conditions})
	return &baseline{m}, err
}

// follow runs one tick.
func (b *baseline) follow() error {
	err := b.Scene.Walk()
	b.step()
	b.network.pass(b.tick)
	for _, p := range b.players {
		p.clientEnd.Receive(p.toClient)
		p.client.Advance(b.tick)
		p.client.Flush(p.clientEnd.Send)
		err = errors.Join(err, p.client.Err())
	}
	b.network.pass(0)
	return err
}

// bytesPerShot returns the bytes that firing has added, for each projectile sent to fly.
func (b *baseline) bytesPerShot(firing []*player) float64 {
	var with, without, shots uint64
	for i, p := range b.players {
		stats := firing[i].peer.Stats()
		with += stats.BytesSent
		shots += stats.Rounds
		without += p.peer.Stats().BytesSent
	}
	return ratio(with-min(with, without), shots)
}
