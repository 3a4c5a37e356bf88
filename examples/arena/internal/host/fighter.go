package host

import (
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/salvo-sim/salvo/examples/arena/internal/game"
	"github.com/salvo-sim/salvo/spatial"
)

const respawnTicks = 2 * game.Rate

// A bot appears at least botRoom metres from the players, if one of botTries places is that far.
const (
	botRoom  = 12
	botTries = 12
)

// A fighter is a player or a bot, alive or waiting to respawn.
type fighter struct {
	game.Fighter
	player *Player        // nil for a bot
	body   spatial.Handle // zero while dead
	due    uint64         // the tick of its respawn
	kills  uint16
}

// enlist adds a fighter, who appears in the next tick.
func (m *Match) enlist(player *Player) *fighter {
	// IDs count on, so that a newcomer is not credited with the rounds of one who has left.
	for m.lastID++; m.lastID == 0 || m.fighters[m.lastID] != nil; {
		m.lastID++
	}
	f := &fighter{player: player}
	f.ID, f.Bot = m.lastID, player == nil
	f.Team = m.smallerTeam(f.Bot)
	m.fighters[f.ID] = f
	return f
}

// smallerTeam returns the one that has fewer bots, or fewer players.
func (m *Match) smallerTeam(ofBots bool) game.Team {
	var members [2]int
	for _, f := range m.fighters {
		if f.Bot == ofBots {
			members[f.Team]++
		}
	}
	if members[game.Red] < members[game.Blue] {
		return game.Red
	}
	return game.Blue
}

// living returns the fighters who are alive, in order of ID.
func (m *Match) living() (all []game.Fighter) {
	for _, id := range slices.Sorted(maps.Keys(m.fighters)) {
		if f := m.fighters[id]; f.body != 0 {
			all = append(all, f.Fighter)
		}
	}
	return all
}

// respawn gives each fighter who is due a new body. Since it is new, no shot
// that is rewound to the last life can hurt this one.
func (m *Match) respawn() (err error) {
	for _, id := range slices.Sorted(maps.Keys(m.fighters)) {
		f := m.fighters[id]
		if f.body != 0 || m.world.Tick() < f.due {
			continue
		}
		f.Place, f.Health = m.spawnPoint(f), game.FullHealth
		if f.body, err = m.world.Space().Add(f.Hitbox()); err != nil {
			return err
		}
		if err := m.server.SetReplicated(f.body, true); err != nil {
			return err
		}
		m.equip(f)
	}
	return nil
}

// spawnPoint gives players the level's points in turn.
func (m *Match) spawnPoint(f *fighter) game.Place {
	if f.Bot {
		return m.placeForBot()
	}
	place := m.spawns[m.births%len(m.spawns)]
	m.births++
	if m.roomFromPlayers(place) < 2*game.Radius {
		return m.stray(place)
	}
	return place
}

// placeForBot wanders from a spawn point until it is away from the players, and from where the next will appear.
func (m *Match) placeForBot() (best game.Place) {
	place, next := m.spawns[m.random.IntN(len(m.spawns))], m.spawns[m.births%len(m.spawns)]
	bestRoom := float32(-1)
	for try := 0; try < botTries && bestRoom < botRoom; try++ {
		place = m.stray(place)
		if room := min(m.roomFromPlayers(place), distance(place, next)); room > bestRoom {
			best, bestRoom = place, room
		}
	}
	return best
}

func (m *Match) roomFromPlayers(place game.Place) float32 {
	room := float32(math.MaxFloat32)
	for _, p := range m.players {
		if p.body != 0 {
			room = min(room, distance(place, p.Place))
		}
	}
	return room
}

func distance(a, b game.Place) float32 {
	if a.Floor != b.Floor {
		return math.MaxFloat32
	}
	return a.At.Sub(b.At).Len()
}

// equip tells netcode of a player's body, and gives guns to the living.
func (m *Match) equip(f *fighter) {
	if f.player == nil {
		return
	}
	var weapons []string
	if f.body != 0 {
		weapons = game.Loadout(m.world)
	}
	f.player.peer.SetBody(f.body)
	f.player.fail(f.player.peer.Arm(weapons...))
}

func (m *Match) walk(f *fighter, dir spatial.Vec) error {
	space, floor := m.world.Space(), f.Floor
	f.Place = f.Walk(space, dir, f.Crouching)
	err := space.Move(f.body, f.At)
	if f.Floor != floor {
		err = errors.Join(err, space.SetFloor(f.body, f.Floor))
	}
	return err
}

// pose gives a fighter's body its heading and its stance.
func (m *Match) pose(f *fighter) error {
	space := m.world.Space()
	body, err := space.Collider(f.body)
	if body.Top != f.Top() {
		err = errors.Join(err, space.SetTop(f.body, f.Top()))
	}
	return errors.Join(err, space.Turn(f.body, float32(f.Heading)))
}

func (m *Match) wound(victim, shooter *fighter, damage float32) error {
	victim.Health -= uint8(min(math.Ceil(float64(damage)), float64(victim.Health)))
	if victim.Health > 0 {
		return nil
	}
	if shooter.Team != victim.Team { // one's own grenade and a barrel can hurt a friend
		shooter.kills++
		m.score[shooter.Team]++
	}
	corpse := victim.body
	victim.body, victim.due = 0, m.world.Tick()+respawnTicks
	m.equip(victim)
	return m.world.Space().Remove(corpse)
}
