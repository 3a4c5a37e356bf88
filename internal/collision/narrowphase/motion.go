package narrowphase

import (
	"math"

	"github.com/salvo-sim/salvo/internal/geom"
)

// A Motion is how a shape goes from one pose to another in a tick: steadily,
// along a straight line and through Turn degrees. Times run from 0 to 1.
type Motion struct {
	Start, End Pose
	Turn       float32
}

// Still reports whether the shape stays where it is.
func (m *Motion) Still() bool { return m.Start.Position == m.End.Position && m.Turn == 0 }

// Shift returns how far the shape's origin goes.
func (m *Motion) Shift() geom.Vec { return m.End.Position.Sub(m.Start.Position) }

// At returns the pose at a time.
func (m *Motion) At(time float32) Pose {
	if time == 1 || m.Still() {
		return m.End
	}
	if time == 0 || m.Turn == 0 {
		return Pose{m.Start.Position.Lerp(m.End.Position, time), m.Start.Angle}
	}
	origin, degrees := m.frame(time)
	return Pose{origin.Narrow(), float32(math.Remainder(degrees, 360))} // whole turns would cost it precision
}

// frame is [Motion.At] without the rounding.
func (m *Motion) frame(time float32) (origin geom.Vec64, degrees float64) {
	if time == 1 || m.Still() {
		return m.End.Position.Wide(), float64(m.End.Angle)
	}
	t := float64(time)
	return m.Start.Position.Wide().Lerp(m.End.Position.Wide(), t), float64(m.Start.Angle) + float64(float64(m.Turn)*t)
}

// Local returns where a point of the world is on the shape, at a time.
func (m *Motion) Local(p geom.Vec, time float32) geom.Vec64 {
	origin, degrees := m.frame(time)
	return geom.Degrees(-degrees).Apply(p.Wide().Sub(origin))
}

// World is the inverse of [Motion.Local].
func (m *Motion) World(local geom.Vec64, time float32) geom.Vec {
	origin, degrees := m.frame(time)
	return geom.Degrees(degrees).Apply(local).Add(origin).Narrow()
}

const radiansPerDegree = math.Pi / 180

// Velocity returns how fast the part of the shape that is at p moves at a time, in units a tick.
func (m *Motion) Velocity(p geom.Vec, time float32) geom.Vec {
	if m.Turn == 0 {
		return m.Shift()
	}
	origin, _ := m.frame(time)
	return p.Wide().Sub(origin).Perp().Scale(float64(m.Turn) * radiansPerDegree).Add(m.Shift().Wide()).Narrow()
}

// Shifted returns a path, flown between two times, as it is seen from the
// start of a motion that does not turn.
func (m *Motion) Shifted(p *Path, start, finish float32) Path {
	shift := m.End.Position.Wide().Sub(m.Start.Position.Wide())
	return Path{
		From:   p.From.Wide().Sub(shift.Scale(float64(start))).Narrow(),
		To:     p.To.Wide().Sub(shift.Scale(float64(finish))).Narrow(),
		Radius: p.Radius,
	}
}

// Skin returns how much a shape that has no radius is thickened while it moves,
// against a path from a point. Taking out the motion rounds the path, and each tick
// rounds the shape's points anew: all that comes to half of this at most.
func (m *Motion) Skin(bounds geom.Bounds, from geom.Vec) float32 {
	// Near the origin, what rounds most may be where the shape goes, or an angle about a distant pivot.
	tolerance := max(geom.Tolerance(bounds.Lo, bounds.Hi), geom.Tolerance(from, m.Shift()))
	if m.Turn != 0 {
		tolerance = max(tolerance, geom.Tolerance(m.Start.Position, m.End.Position))
	}
	return 1.5 * tolerance
}
