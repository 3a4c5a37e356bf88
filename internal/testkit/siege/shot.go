package siege

import (
	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/testkit/dice"
)

const (
	echoKind     = "echo" // of fragments, and of shots from events
	echoLifetime = 0.06   // seconds: more than a tick at the lowest rate
	echoUser     = 1      // marks a shot from an event, whose own events fire no more
)

// trappedArsenal returns kinds that cannot pierce a wall. The first is the one to fire.
func trappedArsenal(d *dice.Dice, motion Motion) salvo.Arsenal {
	k := d.Kind("trapped")
	k.Penetration, k.Radius = 1, k.Radius/4
	k.Range, k.BlastRadius = d.Size*d.Sometimes(8, 0.7), min(k.BlastRadius, d.Size/100)
	k.Bounces, k.Restitution = dice.Pick(d, 0, 1, 1000, 1000), dice.Pick[float32](d, 1, 1, 0.9, 0.3, 0)
	k.Fuse = d.Sometimes(3, 0.13, 0.31, 1)
	k.Sticky = k.Fuse > 0 && d.OneIn(4)
	k.Gravity = d.Sometimes(8, 10, 200)
	if d.OneIn(6) {
		k.Fragment, k.Fragments = echoKind, 4
	}
	if motion == Driven { // its walls are bodies, which pass over a round at rest
		k.RestSpeed, k.Restitution = 0, max(k.Restitution, 0.3)
		k.Fuse, k.Sticky = 0, false
	}

	echo := salvo.NewKind(echoKind, d.Size*dice.Pick[float32](d, 0.01, 2, 60))
	echo.Lifetime, echo.Bounces = echoLifetime, int(d.Sometimes(4, 2))
	echo.Radius = dice.Pick(d, 0, 0, 0, k.Radius, d.Size/64)
	return salvo.Arsenal{Kinds: []salvo.Kind{k, echo}, Materials: liningMaterials()}
}

// target returns a corner, or a point of a wall.
func (s *Siege) target() salvo.Vec {
	d, corners := s.dice, s.inside.placed
	i := d.IntN(len(corners))
	return corners[i].Lerp(corners[(i+1)%len(corners)], dice.Pick(d, 0, 0, 0.5, d.Float32(), 1e-6, 1e-4))
}

// shot aims at a target, which a tick often ends on or next to.
func (s *Siege) shot() salvo.Shot {
	d, target, centre := s.dice, s.target(), s.inside.centre
	shot := salvo.Shot{Kind: s.Kind.Name, From: centre.Lerp(target, dice.Pick(d, 0, 0.25, 0.5, d.Float32()/2, 0.95))}
	if d.OneIn(3) {
		shot.From = centre.Add(d.Offset(1).Scale(1.0 / 16))
	}
	if s.fromMiddle || shot.From == target || !s.inside.holds(shot.From, 1) { // the last by rounding, in a narrow spike
		shot.From = centre
	}
	shot.Dir = target.Sub(shot.From)
	if s.Kind.Gravity > 0 {
		shot.Height = d.Float32()
	}
	if !d.OneIn(3) {
		nudge := 1 + float32(d.IntN(9)-4)*0x1p-23
		shot.Speed = shot.Dir.Len() * float32(s.world.Rate()) / dice.Pick[float32](d, 1, 2, 3) * nudge
	}
	return shot
}

// echo returns a shot from the place and time of an event of the last step: into
// its surface, along that, at a target or anywhere.
func (s *Siege) echo(e *salvo.Event) salvo.Shot {
	d := s.dice
	shot := salvo.Shot{Kind: echoKind, From: e.Position, Floor: e.Floor, Delay: e.Time - 1, User: echoUser}
	if s.ride.motion == Still && !d.OneIn(8) { // then the time makes no difference
		shot.Delay = 0
	}
	switch d.IntN(4) {
	case 0:
		shot.Dir = e.Normal.Scale(-1)
	case 1:
		shot.Dir = salvo.V(-e.Normal.Y, e.Normal.X).Scale(dice.Pick[float32](d, -1, 1))
	case 2:
		shot.Dir = s.target().Sub(e.Position)
	}
	for shot.Dir == (salvo.Vec{}) {
		shot.Dir = d.Offset(1)
	}
	return shot
}
