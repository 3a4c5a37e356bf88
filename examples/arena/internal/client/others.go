package client

import (
	"errors"
	"slices"

	"github.com/salvo-sim/salvo/examples/arena/internal/game"
	"github.com/salvo-sim/salvo/spatial"
)

// others are the other fighters in sight, whose bodies netcode replicates.
type others struct {
	roster []game.Vitals // nil until the server has reported
	space  *spatial.Space
	bodies map[uint64]spatial.Handle // by User
}

func (o *others) known() bool { return o.roster != nil }

// describe returns the fighters that some hitboxes belong to.
func (o *others) describe(hitboxes []spatial.Collider) (fighters []game.Fighter) {
	for i := range hitboxes {
		f := game.FighterOf(&hitboxes[i])
		if row := slices.IndexFunc(o.roster, func(v game.Vitals) bool { return v.ID == f.ID }); row >= 0 {
			f.Vitals = o.roster[row]
			fighters = append(fighters, f)
		}
	}
	return fighters
}

// embody keeps a copy of each hitbox in the client's world, for the player's predicted rounds to stop at.
func (o *others) embody(hitboxes []spatial.Collider) (err error) {
	for user, body := range o.bodies {
		if !slices.ContainsFunc(hitboxes, func(c spatial.Collider) bool { return c.User == user }) {
			delete(o.bodies, user)
			err = errors.Join(err, o.space.Remove(body))
		}
	}
	for _, c := range hitboxes {
		if body, ok := o.bodies[c.User]; ok {
			err = errors.Join(err, o.space.Teleport(body, c.Position), o.space.SetMask(body, c.Mask), o.space.SetTop(body, c.Top))
		} else if err == nil {
			o.bodies[c.User], err = o.space.Add(c)
		}
	}
	return err
}
