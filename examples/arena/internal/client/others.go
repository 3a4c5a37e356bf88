package client

import (
	"errors"
	"slices"

	"github.com/salvo-sim/salvo/examples/arena/internal/game"
	"github.com/salvo-sim/salvo/spatial"
)

// others are the other fighters, shown between the server's reports.
type others struct {
	reports []report // oldest first
	space   *spatial.Space
	bodies  map[uint16]spatial.Handle
}

type report struct {
	tick     float64
	fighters []game.Fighter
}

func (o *others) known() bool { return len(o.reports) > 0 }

// at returns the fighters at a time, and forgets the reports that it has passed.
func (o *others) at(tick float64) []game.Fighter {
	for len(o.reports) > 1 && o.reports[1].tick <= tick {
		o.reports = o.reports[1:]
	}
	before := o.reports[0]
	if len(o.reports) == 1 || tick < before.tick {
		return before.fighters
	}
	after, fighters := o.reports[1], slices.Clone(before.fighters)
	share := float32((tick - before.tick) / (after.tick - before.tick))
	for i := range fighters {
		if next, ok := find(after.fighters, fighters[i].ID); ok {
			fighters[i].At = fighters[i].At.Lerp(next.At, share)
		}
	}
	return fighters
}

// embody keeps a hitbox for each fighter, for the player's predicted rounds to stop at.
func (o *others) embody(fighters []game.Fighter) (err error) {
	for id, body := range o.bodies {
		if _, alive := find(fighters, id); !alive {
			delete(o.bodies, id)
			err = errors.Join(err, o.space.Remove(body))
		}
	}
	for _, f := range fighters {
		if body, ok := o.bodies[f.ID]; ok {
			err = errors.Join(err, o.space.Teleport(body, f.At), o.space.SetFloor(body, f.Floor))
		} else if err == nil {
			o.bodies[f.ID], err = o.space.Add(f.Hitbox())
		}
	}
	return err
}

func find(fighters []game.Fighter, id uint16) (game.Fighter, bool) {
	if i := slices.IndexFunc(fighters, func(f game.Fighter) bool { return f.ID == id }); i >= 0 {
		return fighters[i], true
	}
	return game.Fighter{}, false
}
