// Package siege fires at the walls of closed rooms from within, and reports
// any round that gets out. It knows nothing of the rules but that.
package siege

import (
	"fmt"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/testkit/dice"
	"github.com/salvo-sim/salvo/spatial"
)

// Sizes returns those of the dice that rooms are built with.
func Sizes() []float32 { return []float32{1, 8, 64} }

// A Siege is a world with one room, and one kind of round to fire in it.
type Siege struct {
	Kind salvo.Kind
	// So far. Shots includes those fired from events, but not fragments. A step is one round's tick.
	Shots, Steps, Events int

	dice   *dice.Dice
	world  *salvo.World
	lining Lining
	ride   ride
	inside interior

	fromMiddle bool // no shot starts near a wall
}

// New chooses a kind, a tick rate and a kernel for a room.
func New(d *dice.Dice, r Room, motion Motion, lining Lining) (*Siege, error) {
	return newSiege(d, r, motion, lining, trappedArsenal(d, motion))
}

func newSiege(d *dice.Dice, r Room, motion Motion, lining Lining, arsenal salvo.Arsenal) (*Siege, error) {
	world, err := salvo.New(salvo.Config{
		Rate: dice.Pick(d, 20.0, 30, 60, 64, 128), Kernel: dice.Pick(d, spatial.Kernels()...), Workers: 1, Arsenal: arsenal,
	})
	if err != nil {
		return nil, err
	}
	s := &Siege{Kind: arsenal.Kinds[0], dice: d, world: world, lining: lining, ride: newRide(d, motion, world)}
	world.Space().KeepHistory(1) // for shots from the last step's events

	colliders := lining.colliders(d, r)
	d.Shuffle(len(colliders), func(i, j int) { colliders[i], colliders[j] = colliders[j], colliders[i] })
	if err := s.ride.board(colliders); err != nil {
		return nil, err
	}
	s.inside = newInterior(r.Corners, d.Centre, s.ride.pose)
	return s, nil
}

// Volley fires some shots, and one more from each of their events, and follows
// all to their ends. It returns an error if one gets out, or does not end.
func (s *Siege) Volley(shots int) error {
	if err := s.volley(shots); err != nil {
		return fmt.Errorf("%w\nin tick %d at %g Hz on %v, in %v\nmoving by %+v\nof %+v",
			err, s.world.Tick()-1, s.world.Rate(), s.world.Config().Kernel, s.inside.placed, s.inside.present, s.Kind)
	}
	return nil
}

func (s *Siege) volley(shots int) error {
	for range shots {
		if err := s.fire(s.shot()); err != nil {
			return err
		}
	}
	const generations = 3 // a round, its fragments, and shots from their events
	longest := generations * (float64(max(s.Kind.Lifetime, s.Kind.Fuse, echoLifetime))*s.world.Rate() + 1)
	for ticks := 0.0; s.world.Len() > 0; ticks++ {
		if ticks > longest {
			return fmt.Errorf("%d rounds outlive their kind", s.world.Len())
		}
		if err := s.tick(); err != nil {
			return err
		}
	}
	return nil
}

func (s *Siege) fire(shot salvo.Shot) error {
	s.Shots++
	_, err := s.world.Fire(shot)
	return err
}

func (s *Siege) tick() error {
	s.Steps += s.world.Len()
	events, swept, err := s.ride.step()
	if err != nil {
		return err
	}
	s.Events += len(events)
	s.inside.follow(swept)

	for i := range events {
		e := &events[i]
		if e.Type == salvo.Blast && e.Collider != 0 { // a point of the victim, and not of the round
			continue
		}
		if s.leaks(e) {
			return fmt.Errorf("a round has leaked: %+v", *e)
		}
		if e.User == echoUser {
			continue
		}
		if err := s.fire(s.echo(e)); err != nil {
			return err
		}
	}
	rows := s.world.Projectiles()
	for row, at := range rows.Position {
		waits := rows.ID[row].Tick() == s.world.Tick() // it is where its event was
		if !waits && !s.inside.holds(at, 1) {
			return fmt.Errorf("a round has leaked: %+v", rows.Get(row))
		}
	}
	return nil
}

func (s *Siege) leaks(e *salvo.Event) bool {
	switch {
	case e.Outcome == salvo.OutcomePierced && e.ColliderUser == wallUser:
		return true
	case e.Floor != 0 && s.lining == LinksOutside:
		return true
	}
	return e.End == salvo.EndLeft || !s.inside.holds(e.Position, e.Time)
}
