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
	f := &fighter{Fighter: game.Fighter{ID: m.lastID, Bot: player == nil}, player: player}
	m.fighters[f.ID] = f
	return f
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
		m.equip(f)
	}
	return nil
}

// spawnPoint gives players the level's points in turn, and bots any of them.
func (m *Match) spawnPoint(f *fighter) game.Place {
	if f.Bot {
		return m.stray(m.spawns[m.random.IntN(len(m.spawns))])
	}
	m.births++
	return m.spawns[(m.births-1)%len(m.spawns)]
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
	f.Place = f.Walk(space, dir)
	err := space.Move(f.body, f.At)
	if f.Floor != floor {
		err = errors.Join(err, space.SetFloor(f.body, f.Floor))
	}
	return err
}

func (m *Match) wound(victim, shooter *fighter, damage float32) error {
	victim.Health -= uint8(min(math.Ceil(float64(damage)), float64(victim.Health)))
	if victim.Health > 0 {
		return nil
	}
	if shooter != victim {
		shooter.kills++
	}
	corpse := victim.body
	victim.body, victim.due = 0, m.world.Tick()+respawnTicks
	m.equip(victim)
	return m.world.Space().Remove(corpse)
}
