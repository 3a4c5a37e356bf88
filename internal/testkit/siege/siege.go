// Package siege fires at the walls of closed rooms from within, and reports
// any round that gets out.
package siege

import (
	"fmt"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/testkit/dice"
	"github.com/salvo-sim/salvo/internal/testkit/oracle"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// Sizes returns those of the dice that rooms are built with.
func Sizes() []float32 { return []float32{1, 8, 64} }

// A Setting is what else is true of a room.
type Setting string

// The settings.
const (
	Still      Setting = "still"
	Moving     Setting = "moving"
	WithStairs Setting = "with stairs"
)

// Settings returns every setting.
func Settings() []Setting { return []Setting{Still, Moving, WithStairs} }

// A Siege is a world with one room, and one kind of round to fire in it.
type Siege struct {
	Kind          salvo.Kind
	Steps, Events int // so far; a step is one round's tick

	dice     *dice.Dice
	room     Room
	world    *salvo.World
	walls    []spatial.Handle
	velocity salvo.Vec
	inside   oracle.Shape
	margin   float64
}

// New chooses a kind, a tick rate and a kernel for a room.
func New(d *dice.Dice, r Room, setting Setting) (*Siege, error) {
	s := &Siege{Kind: trappedKind(d, setting), dice: d, room: r, inside: oracle.NewShape(spatial.Polygon(r.Corners...), salvo.Vec{})}
	s.margin = 16 * oracle.Spacing(s.inside.Points...)
	if setting == Moving {
		s.velocity = d.Offset(1)
	}
	var colliders []spatial.Collider
	both := layers.On(0, 1) | layers.Solid
	for i := 0; setting == WithStairs && i < len(r.Corners); i++ { // flush with the walls, and met first
		colliders = append(colliders, spatial.Collider{Shape: spatial.Segment(r.side(i)), Mask: both, Link: true, ToFloor: layers.Floor(i % 2)})
	}
	for _, shape := range r.Walls {
		colliders = append(colliders, spatial.Collider{Shape: shape, Mask: both, Velocity: s.velocity})
	}
	var err error
	s.world, err = salvo.New(salvo.Config{
		Rate: dice.Pick(d, 20.0, 30, 60, 64, 128), Kernel: dice.Pick(d, spatial.Kernels()...), Workers: 1,
		Arsenal: salvo.Arsenal{Kinds: []salvo.Kind{s.Kind}},
	})
	if err == nil {
		s.walls, err = s.world.Space().AddAll(colliders)
	}
	return s, err
}

// trappedKind returns a kind that cannot pierce a wall, and never lies still for a moving one to pass.
func trappedKind(d *dice.Dice, setting Setting) salvo.Kind {
	k := d.Kind("trapped")
	k.Penetration, k.Radius, k.Range, k.BlastRadius = 1, k.Radius/4, 0, min(k.BlastRadius, d.Size/100)
	k.Bounces, k.Restitution = dice.Pick(d, 0, 1, 1000, 1000), dice.Pick[float32](d, 1, 1, 0.9, 0.3, 0)
	if setting == Moving {
		k.RestSpeed, k.Fuse, k.Restitution = 0, 0, max(k.Restitution, 0.3)
	}
	return k
}

// shot aims at a corner or a wall, which a tick often ends on or next to.
func (s *Siege) shot() salvo.Shot {
	d := s.dice
	from, to := s.room.side(d.IntN(len(s.room.Corners)))
	target := from.Lerp(to, dice.Pick(d, 0, 0, 0.5, d.Float32(), 1e-6, 1e-4))
	shot := salvo.Shot{Kind: s.Kind.Name, From: d.Centre.Lerp(target, dice.Pick(d, 0, 0.25, 0.5, d.Float32()/2))}
	if d.OneIn(3) {
		shot.From = d.Centre.Add(d.Offset(1).Scale(1.0 / 16))
	}
	shot.Dir = target.Sub(shot.From)
	if !d.OneIn(3) {
		nudge := 1 + float32(d.IntN(9)-4)*0x1p-23
		shot.Speed = shot.Dir.Len() * float32(s.world.Rate()) / dice.Pick[float32](d, 1, 2, 3) * nudge
	}
	return shot
}

// Volley fires some shots and follows them to their ends. It returns an error
// if one gets out, or does not end.
func (s *Siege) Volley(shots int) error {
	if err := s.volley(shots); err != nil {
		return fmt.Errorf("%w\nat %g Hz on %v, in %v moving at %v\nof %+v", err, s.world.Rate(), s.world.Config().Kernel, s.room.Corners, s.velocity, s.Kind)
	}
	return nil
}

func (s *Siege) volley(shots int) error {
	for _, wall := range s.walls {
		if s.velocity == (salvo.Vec{}) {
			break
		}
		if err := s.world.Space().Teleport(wall, salvo.Vec{}); err != nil {
			return err
		}
	}
	for range shots {
		if _, err := s.world.Fire(s.shot()); err != nil {
			return err
		}
	}
	for ticks := 0; s.world.Len() > 0; ticks++ {
		if float64(ticks) > float64(max(s.Kind.Lifetime, s.Kind.Fuse))*s.world.Rate()+1 {
			return fmt.Errorf("%d rounds outlive their kind", s.world.Len())
		}
		if err := s.tick(); err != nil {
			return err
		}
	}
	return nil
}

func (s *Siege) tick() error {
	s.Steps += s.world.Len()
	events := s.world.Step()
	s.Events += len(events)
	wall, err := s.world.Space().Collider(s.walls[len(s.walls)-1])
	if err != nil {
		return err
	}
	// Within a tick, the rules place a round whose speed varies only roughly against a mover.
	move := s.velocity.Scale(1 / float32(s.world.Rate()))
	slack := float64(move.Len()) / 4
	for i := range events {
		e := &events[i]
		if e.Outcome == salvo.OutcomePierced || e.End == salvo.EndLeft ||
			e.End != 0 && !s.holds(e.Position, wall.Position.Sub(move.Scale(1-e.Time)), slack) {
			return fmt.Errorf("a round has leaked: %+v", *e)
		}
	}
	rows := s.world.Projectiles()
	for row, at := range rows.Position {
		if !s.holds(at, wall.Position, 0) {
			return fmt.Errorf("a round has leaked by tick %d: %+v", s.world.Tick(), rows.Get(row))
		}
	}
	return nil
}

// holds reports whether a point is in the room, once that has moved so far.
func (s *Siege) holds(at, moved salvo.Vec, slack float64) bool {
	return s.inside.Within(r2.Sub(oracle.Vec(at), oracle.Vec(moved)), s.margin+slack)
}
