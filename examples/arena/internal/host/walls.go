package host

import (
	"fmt"
	"slices"
	"strings"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/examples/arena/internal/game"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

const rebuildTicks = 25 * game.Rate

// strength returns the damage that breaks a wall of a material, or 0 if none does.
func strength(material string) float32 {
	switch strings.ToLower(material) {
	case "glass", game.Drum:
		return 15
	case "wood":
		return 140
	case "metal":
		return 700
	}
	return 0
}

// walls breaks the level's colliders, and later puts them back.
type walls struct {
	world  *salvo.World
	damage map[spatial.Handle]float32
	rubble []rubble // oldest first
}

type rubble struct {
	collider spatial.Collider
	since    uint64
}

// hurt damages a wall. If that is a barrel and it breaks, the explosion is the shooter's.
func (w *walls) hurt(h spatial.Handle, damage float32, shooter uint64) error {
	space := w.world.Space()
	if !space.Has(h) {
		return nil // an earlier round broke it
	}
	wall, err := space.Collider(h)
	limit := strength(wall.Material)
	if err != nil || limit == 0 {
		return err
	}
	if w.damage[h] += damage; w.damage[h] < limit {
		return nil
	}
	delete(w.damage, h)
	w.rubble = append(w.rubble, rubble{wall, w.world.Tick()})
	if strings.EqualFold(wall.Material, game.Drum) {
		lo, hi := game.Placed(&wall).Bounds()
		for floor := range wall.Mask.Floors() {
			_, err = w.world.Explode(salvo.Explosion{Position: lo.Lerp(hi, 0.5), Floor: floor, Radius: 4.5, Inner: 1.5, Damage: 100, User: shooter})
			if err != nil {
				return err
			}
		}
	}
	return space.Remove(h)
}

// rebuild puts back the oldest broken wall, if it is due and nobody is standing there.
func (w *walls) rebuild() error {
	space, tick := w.world.Space(), w.world.Tick()
	if len(w.rubble) == 0 || tick < w.rubble[0].since+rebuildTicks {
		return nil
	}
	wall := w.rubble[0].collider
	w.rubble = w.rubble[1:]
	there, err := space.AppendOverlaps(nil, game.Placed(&wall), layers.Filter{Any: wall.Mask & layers.AllFloors})
	if err != nil {
		return fmt.Errorf("rebuild a wall: %w", err)
	}
	if slices.ContainsFunc(there, func(h spatial.Handle) bool { return space.User(h) != 0 }) {
		w.rubble = append(w.rubble, rubble{wall, tick})
		return nil
	}
	_, err = space.Add(wall)
	return err
}
