package host

import (
	"errors"
	"slices"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/examples/arena/internal/game"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

const (
	crowdSize  = 300
	salvoTicks = 10 * game.Rate // at the most, since a magazine may be endless
)

// A crowd is the bots of a salvo. They stand still, have no hitboxes, and go
// once the last of them has emptied its magazine.
type crowd struct {
	fighters []game.Fighter
	guns     []salvo.Gun // that are still firing
	until    uint64
}

// musterCrowd starts a salvo, unless one is under way.
func (m *Match) musterCrowd() error {
	c := &m.crowd
	if len(c.fighters) > 0 {
		return nil
	}
	weapons := []string{"smg", "rifle", "smg", "ricochet", "smg"}
	for i := range crowdSize {
		f := game.Fighter{Place: m.stray(m.spawns[i%len(m.spawns)]), Heading: game.Heading(m.random.IntN(360)), Vitals: game.Vitals{Bot: true}}
		gun, err := m.world.AddGun(weapons[i%len(weapons)], m.random.Uint64())
		if err != nil {
			return err
		}
		if err := errors.Join(m.world.Aim(gun, f.Aim(f.Heading.Vec())), m.world.SetTrigger(gun, true)); err != nil {
			return err
		}
		c.fighters, c.guns = append(c.fighters, f), append(c.guns, gun)
	}
	c.until = m.world.Tick() + salvoTicks
	m.reportCrowd()
	return nil
}

// stray returns a random place within a short walk of another.
func (m *Match) stray(p game.Place) game.Place {
	for range 6 {
		stride := spatial.Ray{
			From: p.At, To: p.At.Add(spatial.V(6*m.random.Float32(), 0).Rotate(360 * m.random.Float32())),
			Radius: game.Radius, Filter: layers.Filter{All: layers.On(p.Floor) | layers.Movement},
		}
		if at, err := m.world.Space().Slide(stride); err == nil {
			p.At = at
		}
	}
	return p
}

// thinCrowd takes away the guns that are empty.
func (m *Match) thinCrowd() (err error) {
	c := &m.crowd
	c.guns = slices.DeleteFunc(c.guns, func(gun salvo.Gun) bool {
		state, stateErr := m.world.GunState(gun)
		done := state.Reloading || m.world.Tick() >= c.until
		if done {
			stateErr = m.world.RemoveGun(gun)
		}
		err = errors.Join(err, stateErr)
		return done
	})
	if len(c.guns) == 0 && len(c.fighters) > 0 {
		c.fighters = nil
		m.reportCrowd()
	}
	return err
}

func (m *Match) reportCrowd() {
	for _, p := range m.players {
		m.report(p, game.Crowd, game.Report{Fighters: m.crowd.fighters})
	}
}
