package scene

import (
	arche "github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/ecs/bridge"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/spatial"
)

// A Shooter is a body that paces to and fro, turns, and fires without pause.
type Shooter struct {
	// Aim is where it is and points. Its Owner is the shooter's body, and
	// its User, like that of each hitbox, the shooter's number from 1.
	salvo.Aim
	Gun    salvo.Gun
	Weapon salvo.Weapon

	entity     arche.Entity
	lobs       bool      // its projectiles fall
	kind       string    // of its projectiles, as the arsenal spells it
	home, away salvo.Vec // the ends of its beat
	progress   float32   // from 0 at home through 1, away, to 2 at home again
	stride     float32   // progress a tick
	turn       salvo.Vec // the cosine and sine of a tick's turn
}

// newShooter chooses a shooter's beat and pace.
func newShooter(g *ground, place level.Spawn, rate float32) Shooter {
	s := Shooter{home: place.Position, away: g.walk(place)}
	s.From, s.Floor, s.Dir = place.Position, place.Floor, Direction(g.rng.Uint64()).Unit()
	if length := s.away.Sub(s.home).Len(); length > 0 {
		speed := float32(15+g.rng.IntN(30)) / 10 * g.metre
		s.stride = min(speed/rate/length, 1)
	}
	degreesASecond := float32((20 + g.rng.IntN(70)) * (2*g.rng.IntN(2) - 1))
	s.turn = salvo.V(1, 0).Rotate(degreesASecond / rate)
	return s
}

// A cast keeps the shooters' bodies as a game would: as entities of its own arche world.
type cast struct {
	entities arche.World
	bodies   generic.Map2[bridge.Pose, bridge.Hitbox]
	bridge   *bridge.Bridge
}

func newCast(w *salvo.World) (c *cast, err error) {
	c = &cast{entities: arche.NewWorld()}
	c.bodies = generic.NewMap2[bridge.Pose, bridge.Hitbox](&c.entities)
	c.bridge, err = bridge.New(&c.entities, w)
	return c, err
}

// embody makes the shooter's entity, with shoulders, a head and a pack. They stop
// shots only, so shooters walk through each other.
func (s *Shooter) embody(c *cast, metre float32, id uint32) error {
	at := func(x, y float32) salvo.Vec { return salvo.V(x, y).Scale(metre) }
	flesh := func(shape spatial.Shape) spatial.Collider {
		return spatial.Collider{Shape: shape, Mask: layers.Projectile | s.Ignore, Material: "flesh", ID: id, User: s.User}
	}
	parts, err := c.bridge.NewHitbox(
		flesh(spatial.Capsule(at(0, -0.18), at(0, 0.18), 0.14*metre)),
		flesh(spatial.Circle(at(0.1, 0), 0.12*metre)),
		flesh(spatial.Box(at(-0.28, -0.15), at(-0.1, 0.15))),
	)
	if err != nil {
		return err
	}
	s.entity = c.bodies.New()
	pose, hitbox := c.bodies.Get(s.entity)
	*pose, *hitbox = bridge.Pose{Position: s.From, Floor: s.Floor}, parts
	return nil
}

// enter puts the bodies of shooters who have their entities in the space.
func (c *cast) enter(shooters []Shooter) error {
	err := c.bridge.Sync()
	for i := range shooters {
		shooters[i].Owner = c.bridge.Body(shooters[i].entity)
	}
	return err
}

// walk takes the shooters through one tick.
func (c *cast) walk(shooters []Shooter, rate float32) error {
	for i := range shooters {
		pose, _ := c.bodies.Get(shooters[i].entity)
		pose.Position = shooters[i].pace(rate)
	}
	return c.bridge.Sync()
}

// pace moves the shooter and turns its aim by one tick. It fires from where
// the tick finds it, and its body is swept to the position that pace returns.
func (s *Shooter) pace(rate float32) salvo.Vec {
	s.From = s.position()
	if s.progress += s.stride; s.progress >= 2 {
		s.progress -= 2
	}
	next := s.position()
	s.Velocity = next.Sub(s.From).Scale(rate)
	s.Dir = product(s.Dir, s.turn).Unit()
	return next
}

func (s *Shooter) position() salvo.Vec {
	return s.home.Lerp(s.away, min(s.progress, 2-s.progress))
}

// shoot points the gun and keeps it firing. A trigger that is merely held
// would fire a pistol once, so it is pulled anew for such weapons.
func (s *Shooter) shoot(w *salvo.World) error {
	if err := w.Aim(s.Gun, s.Aim); err != nil {
		return err
	}
	if s.Weapon.Burst > 0 {
		if err := w.SetTrigger(s.Gun, false); err != nil {
			return err
		}
	}
	return w.SetTrigger(s.Gun, true)
}
