package host

import (
	"errors"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/examples/arena/internal/game"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A bot's habits, in ticks, metres and degrees.
const (
	thinkEvery = 12
	burstEvery = 48 // it holds the trigger for half of this
	botSight   = 18
	botError   = 12
)

// botDamage is the share of their damage that bots do, so that a visitor lives to look around.
const botDamage = 0.2

// A bot wanders, and fires one of the world's own guns at the farthest
// enemy in sight, which makes for long tracers.
type bot struct {
	*fighter
	gun      salvo.Gun // zero while dead
	course   game.Heading
	want     game.Heading // where it is turning its gun to
	distance float32      // to its target
	engaged  bool
	weapon   salvo.Weapon
}

// drive plays one tick for a bot.
func (m *Match) drive(b *bot) error {
	if err := m.armBot(b); err != nil || b.body == 0 {
		return err
	}
	beat := m.world.Tick() + 7*uint64(b.ID) // so that bots do not keep in step
	if beat%thinkEvery == 0 {
		m.think(b)
	}
	var err error
	if before := b.At; beat%3 != 0 { // it is slower than a player
		err = m.walk(b.fighter, b.course.Vec())
		if b.At.Sub(before).Len() < 0.5*game.WalkSpeed/game.Rate {
			b.course = game.Heading(m.random.IntN(360))
		}
	}
	turn := game.HeadingOf((b.want - b.Heading).Vec()) // the short way round
	b.Heading = (b.Heading + min(max(turn, -9), 9)) % 360

	aim := b.AimAt(m.world, &b.weapon, b.Heading.Vec().Scale(max(b.distance, 1)))
	aim.Owner = b.body
	pulled := b.engaged && max(turn, -turn) < 20 && beat%burstEvery < burstEvery/2
	return errors.Join(err, m.pose(b.fighter), m.world.Aim(b.gun, aim), m.world.SetTrigger(b.gun, pulled))
}

// armBot gives a bot another weapon for each life.
func (m *Match) armBot(b *bot) (err error) {
	switch {
	case b.body == 0 && b.gun != 0:
		err, b.gun = m.world.RemoveGun(b.gun), 0
	case b.body != 0 && b.gun == 0:
		weapons := append(game.Loadout(m.world), "smg", "smg", "rifle", "ricochet") // they favour automatics
		b.gun, err = m.world.AddGun(weapons[m.random.IntN(len(weapons))], m.random.Uint64())
		state, stateErr := m.world.GunState(b.gun)
		b.weapon, err = state.Weapon, errors.Join(err, stateErr)
	}
	return err
}

func (m *Match) think(b *bot) {
	b.course = (b.course + game.Heading(m.random.IntN(41)-20)) % 360
	b.want, b.engaged = b.course, false
	b.distance, b.Crouching = 0, false
	for _, other := range m.living() {
		towards := other.At.Sub(b.At)
		distance := towards.Len()
		if other.Team == b.Team || other.Floor != b.Floor || distance <= b.distance || distance >= botSight {
			continue
		}
		if m.sees(b.Place, other.At, other.GunHeight()) {
			b.distance, b.engaged = distance, true
			b.want = game.HeadingOf(towards) + game.Heading(m.random.IntN(2*botError+1)-botError)
			b.Crouching = other.Crouching && !other.Bot // to hit a player; among bots it would spread
		}
	}
}

// sees reports whether no wall stands between two places at a height.
func (m *Match) sees(from game.Place, to spatial.Vec, height float32) bool {
	hit, err := m.world.Space().Cast(spatial.Ray{From: from.At, To: to, Height: height, Filter: layers.Shots(from.Floor), NoBodies: true})
	return err == nil && hit.Collider == 0
}
