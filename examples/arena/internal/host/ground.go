package host

import (
	"errors"
	"math/rand/v2"

	"github.com/salvo-sim/salvo/examples/arena/internal/game"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/spatial"
)

// lay puts a level in a space, with a wall around it, and returns its spawn points.
func lay(l *level.Level, space *spatial.Space, random *rand.Rand) ([]game.Place, error) {
	var spawns []game.Place
	area := area{lo: spatial.V(spatial.MaxCoordinate, spatial.MaxCoordinate), hi: spatial.V(-spatial.MaxCoordinate, -spatial.MaxCoordinate)}
	for _, s := range l.Spawns {
		spawns = append(spawns, game.Place{At: s.Position, Floor: s.Floor})
		area.include(spatial.Circle(s.Position, 2*game.Radius), layers.On(s.Floor))
	}
	for _, c := range l.Colliders {
		c.Velocity, c.Body = spatial.Vec{}, false // the only bodies that clients are told of are fighters
		c.Mask &^= game.Blue.Layer() | game.Red.Layer()
		area.include(game.Placed(&c), c.Mask)
		if _, err := space.Add(c); err != nil {
			return nil, err
		}
	}
	if area.floors == 0 {
		return nil, errors.New("the level is empty")
	}
	if _, err := space.AddAll(area.fence()); err != nil {
		return nil, err
	}
	if len(spawns) == 0 {
		spawns = area.clearings(space, random)
	}
	if len(spawns) == 0 {
		return nil, errors.New("the level has no spawn points, and no room to stand")
	}
	return spawns, nil
}

// An area is the bounds of a level.
type area struct {
	lo, hi spatial.Vec
	floors layers.Mask
}

func (a *area) include(shape spatial.Shape, mask layers.Mask) {
	lo, hi := shape.Bounds()
	a.lo = spatial.V(min(a.lo.X, lo.X), min(a.lo.Y, lo.Y))
	a.hi = spatial.V(max(a.hi.X, hi.X), max(a.hi.Y, hi.Y))
	a.floors |= mask & layers.AllFloors
}

func (a *area) fence() (sides []spatial.Collider) {
	const thickness = 0.6
	lo, hi := a.lo.Sub(spatial.V(thickness, thickness)), a.hi.Add(spatial.V(thickness, thickness))
	for _, side := range []spatial.Shape{
		spatial.Box(lo, spatial.V(hi.X, a.lo.Y)),
		spatial.Box(hi, spatial.V(lo.X, a.hi.Y)),
		spatial.Box(a.lo, spatial.V(lo.X, a.hi.Y)),
		spatial.Box(a.hi, spatial.V(hi.X, a.lo.Y)),
	} {
		sides = append(sides, spatial.Collider{Shape: side, Material: "concrete", Mask: a.floors | layers.Solid})
	}
	return sides
}

// clearings returns places where a fighter fits.
func (a *area) clearings(space *spatial.Space, random *rand.Rand) (places []game.Place) {
	size := a.hi.Sub(a.lo)
	for range 256 {
		at := a.lo.Add(spatial.V(size.X*random.Float32(), size.Y*random.Float32()))
		for floor := range a.floors.Floors() {
			there, err := space.AppendOverlaps(nil, spatial.Circle(at, game.Radius), layers.Filter{All: layers.On(floor)})
			if err == nil && len(there) == 0 {
				places = append(places, game.Place{At: at, Floor: floor})
			}
		}
	}
	return places
}
