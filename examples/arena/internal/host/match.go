// Package host is the arena's server. A [Match] has the rules and does no I/O;
// a [Lobby] runs one in real time, over WebSockets.
package host

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/arsenal"
	"github.com/salvo-sim/salvo/examples/arena/internal/game"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/netcode"
	"github.com/salvo-sim/salvo/spatial"
)

// The most fighters in a match.
const (
	MaxPlayers = 16
	MaxBots    = 100
)

// maxRewind covers the page's longest round trip. A real game would allow less.
const maxRewind = 800 * time.Millisecond

// A Config describes a match.
type Config struct {
	Level   *level.Level
	Bots    int
	Arsenal *arsenal.Watcher // may be nil
	Warn    func(string)     // told why a saved arsenal was refused
}

// A Match is a world with fighters in it. Its methods must not run concurrently.
type Match struct {
	config Config
	world  *salvo.World
	server *netcode.Server
	random *rand.Rand

	level  []byte // as it began, for clients to load
	spawns []game.Place
	births int // of players
	walls  walls
	doors  []door

	fighters map[uint16]*fighter
	lastID   uint16
	score    [2]uint16 // by team
	players  map[*netcode.Peer]*Player
	bots     []*bot
	crowd    crowd
	meter    meter
}

// NewMatch returns a match with its bots, and no players.
func NewMatch(c Config) (*Match, error) {
	if c.Bots < 0 || c.Bots > MaxBots {
		return nil, fmt.Errorf("%d bots are not from 0 to %d", c.Bots, MaxBots)
	}
	config := salvo.Config{Rate: game.Rate, Arsenal: game.Arsenal()}
	if c.Arsenal != nil {
		config.Arsenal = config.Arsenal.With(c.Arsenal.Arsenal())
	}
	world, err := salvo.New(config)
	if err != nil {
		return nil, err
	}
	m := &Match{
		config: c, world: world, random: rand.New(rand.NewPCG(1, 2)),
		walls:    walls{world: world, damage: map[spatial.Handle]float32{}},
		fighters: map[uint16]*fighter{}, players: map[*netcode.Peer]*Player{},
	}
	if m.spawns, err = lay(c.Level, world.Space(), m.random); err != nil {
		return nil, err
	}
	if m.doors, err = hangDoors(world.Space()); err != nil {
		return nil, err
	}
	if m.level, err = world.Space().MarshalBinary(); err != nil {
		return nil, err
	}
	m.server, err = netcode.NewServer(world, netcode.ServerConfig{
		MaxRewind: maxRewind,
		Interest:  netcode.Interest{Whizz: game.Whizz, Sight: game.Sight, Earshot: game.Earshot, Floors: layers.AllFloors},
	})
	if err != nil {
		return nil, err
	}
	for range c.Bots {
		m.bots = append(m.bots, &bot{fighter: m.enlist(nil)})
	}
	return m, nil
}

// Step plays one tick.
func (m *Match) Step() error {
	start := time.Now()
	if err := m.prepare(); err != nil {
		return err
	}
	for _, e := range m.server.Step() {
		if err := m.react(&e); err != nil {
			return err
		}
	}
	if m.world.Tick()%game.ReportEvery == 0 {
		m.reportRoster()
	}
	for _, n := range m.server.Notices() {
		if err := m.attend(m.players[n.Peer], &n); err != nil {
			return err
		}
	}
	for _, p := range m.players {
		p.credit = min(p.credit+1, maxCredit)
		p.peer.Flush(p.send)
	}
	m.meter.count(m.world.Discharges(), m.server.Notices(), time.Since(start))
	return nil
}

// prepare does all that comes before the flight.
func (m *Match) prepare() error {
	err := errors.Join(m.reloadArsenal(), m.walls.rebuild(), m.respawn(), m.thinCrowd())
	for _, b := range m.bots {
		err = errors.Join(err, m.drive(b))
	}
	living := m.living()
	for i := range m.doors {
		err = errors.Join(err, m.doors[i].swing(m.world.Space(), living))
	}
	return err
}

func (m *Match) react(e *salvo.Event) error {
	if e.Collider == 0 || e.Type != salvo.Hit && e.Type != salvo.Blast {
		return nil
	}
	shooter, damage := m.fighters[uint16(e.User)], max(e.Damage, 0)
	if shooter != nil && shooter.Bot {
		damage *= botDamage
	}
	victim := m.fighters[uint16(e.ColliderUser)]
	switch {
	case e.ColliderUser == 0:
		return m.walls.hurt(e.Collider, damage, e.User)
	case shooter == nil: // one of the crowd, or a player who has left
		return nil
	case victim == nil || victim.body != e.Collider: // a late shot has met a body that is gone
		return nil
	}
	return m.wound(victim, shooter, damage)
}

func (m *Match) reloadArsenal() error {
	if m.config.Arsenal == nil {
		return nil
	}
	changed, refusal := m.config.Arsenal.Poll()
	if refusal != nil {
		m.config.Warn(fmt.Sprintf("keeping the last good arsenal: %v", refusal))
	}
	if !changed {
		return nil
	}
	err := m.world.SetArsenal(game.Arsenal().With(m.config.Arsenal.Arsenal()))
	for _, p := range m.players {
		m.equip(p.fighter)
	}
	return err
}
