// Package match plays a scene over a network, with real netcode clients in the
// place of some shooters, and checks what they hold against the server.
package match

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/tools/scene"
	"github.com/salvo-sim/salvo/netcode"
	"github.com/salvo-sim/salvo/netcode/lag"
)

// A Config describes the network of a match.
type Config struct {
	Clients    int // the first shooters of the scene
	Conditions lag.Conditions
	QUIC       bool // on loopback, and so in real time
}

// A Match is a scene with its server and its players.
type Match struct {
	Scene  *scene.Scene
	Server *netcode.Server

	players  []*player
	byPeer   map[*netcode.Peer]*player
	network  network
	tick     time.Duration
	sight    float32
	truth    truth
	control  *control
	baseline *baseline
}

// New takes over the stepping of a scene that was made from setup and is at
// tick 0. Call [Match.Play] after each of the scene's ticks.
func New(ctx context.Context, s *scene.Scene, setup scene.Config, c Config) (*Match, error) {
	if c.Clients > len(s.Shooters) {
		return nil, fmt.Errorf("%d clients need as many shooters, and there are %d", c.Clients, len(s.Shooters))
	}
	m, err := connect(ctx, s, setup, c)
	if err != nil {
		return nil, err
	}
	setup.Level, setup.Live, setup.World.Profile, setup.World.Workers = s.Level, 0, nil, 1
	if m.control, err = newControl(setup, m.Server.Config()); err == nil {
		m.baseline, err = newBaseline(ctx, setup, c)
	}
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	s.Remote, s.Stepper = c.Clients, m.step
	return m, nil
}

// connect gives a scene its server and its players.
func connect(ctx context.Context, s *scene.Scene, setup scene.Config, c Config) (*Match, error) {
	config := serverConfig(setup)
	server, err := netcode.NewServer(s.World, config)
	if err != nil {
		return nil, err
	}
	m := &Match{
		Scene: s, Server: server, byPeer: map[*netcode.Peer]*player{}, truth: truth{rounds: map[salvo.ID]*life{}},
		tick: time.Duration(float64(time.Second) / s.World.Rate()), sight: config.Interest.Sight,
	}
	for i := range s.Shooters {
		if err := server.SetReplicated(s.Shooters[i].Owner, true); err != nil {
			return nil, err
		}
	}
	for i := range c.Clients {
		if err := m.join(&s.Shooters[i], setup.World); err != nil {
			return nil, err
		}
	}
	if c.QUIC {
		m.network, err = dial(ctx, m.players, c.Conditions, setup.Seed)
	} else {
		m.network, err = simulate(m.players, c.Conditions, setup.Seed)
	}
	return m, err
}

// serverConfig is the default one, in the level's units.
func serverConfig(setup scene.Config) netcode.ServerConfig {
	metre := setup.Metre
	if metre == 0 {
		metre = 1
	}
	_, exponent := math.Frexp(float64(metre))
	return netcode.ServerConfig{
		Interest:  netcode.Interest{Sight: 30 * metre, Whizz: 2 * metre, Earshot: 50 * metre},
		Precision: float32(math.Ldexp(1./64, exponent)), Reach: 2 * metre, MaxSpeed: 10 * metre, Seed: setup.Seed,
	}
}

func (m *Match) join(shooter *scene.Shooter, c salvo.Config) error {
	world, err := salvo.New(salvo.Config{Rate: c.Rate, Kernel: c.Kernel, Workers: 1})
	if err != nil {
		return err
	}
	p := &player{shooter: shooter, world: world, played: map[effect]int{}, predicted: map[uint64]float64{}}
	if _, err = world.Space().AddAll(m.Scene.Level.Colliders); err != nil {
		return err
	}
	if p.client, err = netcode.NewClient(world, netcode.ClientConfig{}); err != nil {
		return err
	}
	if p.peer, err = m.Server.Accept(); err != nil {
		return err
	}
	p.peer.SetBody(shooter.Owner)
	// The error of a malformed packet is counted, and the count is reported.
	p.toServer = func(packet []byte) { _ = p.peer.Receive(packet) }
	p.toClient = func(packet []byte) { _ = p.client.Receive(packet) }
	m.players, m.byPeer[p.peer] = append(m.players, p), p
	return p.peer.Arm(shooter.Weapon.Name)
}

// Close ends the match's connections.
func (m *Match) Close() error { return m.network.close() }

// Blackout cuts every connection for a time.
func (m *Match) Blackout(d time.Duration) {
	for _, p := range slices.Concat(m.players, m.baseline.players) {
		p.up.Blackout(d)
		p.down.Blackout(d)
	}
}

// step is the server's part of a tick. It also returns how many projectiles clients fired.
func (m *Match) step() (events []salvo.Event, fired int) {
	for _, p := range m.players {
		p.serverEnd.Receive(p.toServer)
	}
	events = m.Server.Step()
	for _, n := range m.Server.Notices() {
		if n.Type == netcode.NoticeShot && n.Refusal == 0 {
			fired += max(n.Shot.Pellets, 1)
		}
	}
	for _, p := range m.players {
		p.peer.Flush(p.serverEnd.Send)
	}
	return events, fired
}

// Play follows a tick of the scene, which had these events: the clients run
// for as long, and everything that they hold and play is checked.
func (m *Match) Play(events []salvo.Event) error {
	m.truth.record(m, events)
	if err := m.control.follow(m, events); err != nil {
		return err
	}
	if err := m.baseline.follow(); err != nil {
		return err
	}
	m.network.pass(m.tick)
	for i, p := range m.players {
		p.clientEnd.Receive(p.toClient)
		err := p.aim()
		played := p.client.Advance(m.tick)
		p.watch(played)
		m.truth.check(m, i, played)
		p.client.Flush(p.clientEnd.Send)
		if err := errors.Join(err, p.client.Err(), p.peer.Err()); err != nil {
			return fmt.Errorf("client %d: %w", i+1, err)
		}
	}
	m.network.pass(0)
	return nil
}
