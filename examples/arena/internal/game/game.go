// Package game holds what the arena's server and client must agree on: the
// sizes, how a fighter walks, and the game's own messages.
package game

import (
	"math"
	"time"

	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// The fixed step.
const (
	Rate = 60
	Tick = time.Second / Rate
)

// A fighter, in metres and seconds.
const (
	Radius     = 0.45
	Barrel     = 0.9
	WalkSpeed  = 6
	CrawlSpeed = 2.5
	FullHealth = 100
)

// Heights, in metres. A fighter who stands fires over sandbags and over anyone who crouches.
const (
	StandingTop  = 1.8
	CrouchingTop = 1.0
	SandbagTop   = 1.1
	gunBelowTop  = 0.4
)

// How near, in metres, a round or a fighter must come for a client to be told of it.
const (
	Whizz   = 2
	Sight   = 24
	Earshot = 36
)

// A Place is where a fighter stands.
type Place struct {
	At    spatial.Vec  `json:"at"`
	Floor layers.Floor `json:"floor"`
}

// Walk returns the place after one tick's step towards dir: along any wall in
// the way, and up or down any stairs. The server decides with it, and the
// client predicts with it.
func (p Place) Walk(space *spatial.Space, dir spatial.Vec, crouching bool) Place {
	speed := float32(WalkSpeed)
	if crouching {
		speed = CrawlSpeed
	}
	step := spatial.Ray{
		From: p.At, To: p.At.Add(dir.Unit().Scale(speed / Rate)),
		Radius: Radius, Filter: layers.Filter{All: layers.On(p.Floor) | layers.Movement},
	}
	to, err := space.Slide(step)
	if err != nil {
		return p // the edge of the world
	}
	step.To, step.Radius, step.Links = to, 0, true
	if hit, err := space.Cast(step); err == nil && hit.Link && !hit.Inside {
		if stairs, err := space.Collider(hit.Collider); err == nil {
			return Place{to, stairs.ToFloor}
		}
	}
	return Place{to, p.Floor}
}

// Placed returns a collider's shape where it now is.
func Placed(c *spatial.Collider) spatial.Shape {
	return c.Shape.Rotate(spatial.Vec{}, c.Angle).Translate(c.Position)
}

// A Heading is a direction, in whole degrees from +x towards +y.
type Heading int16

// HeadingOf returns the heading nearest to that of v.
func HeadingOf(v spatial.Vec) Heading {
	return Heading(math.Round(math.Atan2(float64(v.Y), float64(v.X)) * 180 / math.Pi))
}

// Vec returns the heading as a vector of length 1.
func (h Heading) Vec() spatial.Vec { return spatial.V(1, 0).Rotate(float32(h)) }
