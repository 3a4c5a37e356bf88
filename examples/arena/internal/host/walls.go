package host

import (
	"fmt"
	"slices"
	"strings"

	"github.com/salvo-sim/salvo/examples/arena/internal/game"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

const rebuildTicks = 25 * game.Rate

// strength returns the damage that breaks a wall of a material, or 0 if none does.
func strength(material string) float32 {
	switch strings.ToLower(material) {
	case "glass":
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
	space  *spatial.Space
	damage map[spatial.Handle]float32
	rubble []rubble // oldest first
}

type rubble struct {
	collider spatial.Collider
	since    uint64
}

func (w *walls) hurt(h spatial.Handle, damage float32, tick uint64) error {
	if !w.space.Has(h) {
		return nil // an earlier round broke it
	}
	wall, err := w.space.Collider(h)
	limit := strength(wall.Material)
	if err != nil || limit == 0 {
		return err
	}
	if w.damage[h] += damage; w.damage[h] < limit {
		return nil
	}
	delete(w.damage, h)
	w.rubble = append(w.rubble, rubble{wall, tick})
	return w.space.Remove(h)
}

// rebuild puts back the oldest broken wall, if it is due and nobody is standing there.
func (w *walls) rebuild(tick uint64) error {
	if len(w.rubble) == 0 || tick < w.rubble[0].since+rebuildTicks {
		return nil
	}
	wall := w.rubble[0].collider
	w.rubble = w.rubble[1:]
	there, err := w.space.AppendOverlaps(nil, wall.Shape, layers.Filter{Any: wall.Mask & layers.AllFloors})
	if err != nil {
		return fmt.Errorf("rebuild a wall: %w", err)
	}
	if slices.ContainsFunc(there, func(h spatial.Handle) bool { return w.space.User(h) != 0 }) {
		w.rubble = append(w.rubble, rubble{wall, tick})
		return nil
	}
	_, err = w.space.Add(wall)
	return err
}
