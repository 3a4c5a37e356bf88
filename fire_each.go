package salvo

import (
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/systems"
)

// FireEach fires one projectile along each direction, all or none, and returns
// the ID of the first. It is like calling [World.Fire] with each as the shot's
// Dir, and several times as quick unless a hook calls it or the world has a
// [Relay]. The shot must have no Pellets or Spread.
func (w *World) FireEach(s Shot, dirs []Vec) (ID, error) {
	first := components.NewID(w.tick, w.fired)
	if s.Pellets > 1 || s.Spread != 0 {
		return ID{}, errors.New("fire: a shot with its own directions has no pellets or spread")
	}
	if i := firstBadDirection(dirs); i >= 0 {
		s.Dir = dirs[i]
		return ID{}, fmt.Errorf("fire direction %d: %w", i, s.validate())
	}
	var v volley
	s.Dir = V(1, 0)
	if err := w.prepare(&v, &s, len(dirs)); err != nil {
		return ID{}, err
	}
	if len(dirs) <= 1 || w.hooks.running || w.relay.Launch != nil {
		for _, s.Dir = range dirs {
			v, s := v, s
			if w.relay.Launch != nil {
				w.relayShot(&v, &s)
			}
			v.Velocity = v.velocity(&s, 0)
			w.launch(&v.Projectile)
		}
		return first, nil
	}

	row, columns := w.extend(len(dirs))
	copy(columns.Velocity[row:], dirs)
	v.ID = first
	w.unwritten.volleys = append(w.unwritten.volleys, systems.Volley{Row: row, Rows: len(dirs), First: v.Projectile, Speed: v.speed, Inherited: v.inherited})
	w.fired, w.live = w.fired+uint32(len(dirs)), w.live+len(dirs)
	return first, nil
}

// firstBadDirection returns the first that is zero or not finite, or -1.
func firstBadDirection(dirs []Vec) int {
	const infinite = 0xff << 24 // the largest exponent, once the sign is shifted out
	for i := range dirs {
		size := max(math.Float32bits(dirs[i].X)<<1, math.Float32bits(dirs[i].Y)<<1)
		if size-1 >= infinite-1 { // zero wraps round
			return i
		}
	}
	return -1
}

// unwritten holds the volleys of FireEach until their rows are looked at. Most
// wait for the step, whose workers write each chunk just before they fly it.
type unwritten struct {
	mu      sync.Mutex // since looking is reading, which many goroutines may do at once
	volleys []systems.Volley
}

func (u *unwritten) write(rows components.Columns) {
	u.mu.Lock()
	defer u.mu.Unlock()
	systems.Spawn(u.take(), rows)
}

// take hands the volleys over, until the next is added.
func (u *unwritten) take() []systems.Volley {
	volleys := u.volleys
	u.volleys = volleys[:0]
	return volleys
}
