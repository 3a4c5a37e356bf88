package siege

import (
	"errors"
	"math"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/testkit/dice"
	"github.com/salvo-sim/salvo/spatial"
)

// A Motion is how a room is made to move. One that moves also stops and starts.
type Motion string

// The motions.
const (
	Still    Motion = "still"
	Moved    Motion = "moved"    // by Move
	Driven   Motion = "driven"   // by a Velocity, and perhaps a Spin
	Turned   Motion = "turned"   // by Turn, and perhaps Move
	Spinning Motion = "spinning" // by a Spin
)

// Motions returns every motion.
func Motions() []Motion { return []Motion{Still, Moved, Driven, Turned, Spinning} }

// A pose is where all of a room's colliders are.
type pose struct {
	position salvo.Vec
	angle    float32
}

// A sweep is a room's motion in one tick.
type sweep struct {
	start, end pose
	turn       float64 // degrees
}

// A ride moves the colliders of a room as one, and keeps them near where they began.
type ride struct {
	dice    *dice.Dice
	motion  Motion
	world   *salvo.World
	handles []spatial.Handle

	home     salvo.Vec
	pose     pose
	velocity salvo.Vec
	spin     float32
	ticks    int // until it changes course
}

func newRide(d *dice.Dice, motion Motion, world *salvo.World) ride {
	r := ride{dice: d, motion: motion, world: world}
	if motion != Still && (motion != Moved || d.OneIn(2)) {
		r.home = d.Centre.Add(d.Offset(0.125)) // the pivot
	}
	r.pose.position = r.home
	return r
}

// board adds colliders, whose shapes are in the world's coordinates.
func (r *ride) board(colliders []spatial.Collider) (err error) {
	for i := range colliders {
		c := &colliders[i]
		c.Shape, c.Position = c.Shape.Translate(r.home.Scale(-1)), r.home
	}
	r.handles, err = r.world.Space().AddAll(colliders)
	return err
}

// changeCourse heads for another point, creeps, or stops.
func (r *ride) changeCourse() {
	d := r.dice
	r.ticks = 1 + d.IntN(12)
	// The odd factors keep a bounce from leaving a round exactly at rest.
	seconds := float32(r.ticks) / float32(r.world.Rate()) * dice.Pick[float32](d, 1.03, 4.1, 33, 1e4)
	r.velocity = r.home.Add(d.Offset(0.375)).Sub(r.pose.position).Scale(1 / seconds)
	r.spin = dice.Pick[float32](d, 0.01, 5, 90, 360, 1500) * dice.Pick[float32](d, -1, 1)
	if r.motion == Spinning || d.OneIn(4) {
		r.velocity = salvo.Vec{}
	}
	if r.motion == Moved || d.OneIn(4) {
		r.spin = 0
	}
}

// step moves the room and steps the world.
func (r *ride) step() ([]salvo.Event, sweep, error) {
	swept := sweep{start: r.pose, end: r.pose}
	if r.motion == Still {
		return r.world.Step(), swept, nil
	}
	if r.ticks == 0 {
		r.changeCourse()
	}
	r.ticks--
	for _, h := range r.handles {
		if err := r.steer(h); err != nil {
			return nil, swept, err
		}
	}
	events := r.world.Step()
	c, err := r.world.Space().Collider(r.handles[0])
	r.pose = pose{c.Position, c.Angle}
	swept.end, swept.turn = r.pose, math.Remainder(float64(c.Angle)-float64(swept.start.angle), 360)
	return events, swept, err
}

func (r *ride) steer(h spatial.Handle) error {
	space, seconds := r.world.Space(), float32(1/r.world.Rate())
	position := r.pose.position.Add(r.velocity.Scale(seconds))
	switch r.motion {
	case Moved:
		return space.Move(h, position)
	case Turned:
		return errors.Join(space.Move(h, position), space.Turn(h, r.pose.angle+r.spin*seconds))
	}
	return errors.Join(space.SetVelocity(h, r.velocity), space.SetSpin(h, r.spin))
}
