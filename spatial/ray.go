package spatial

import (
	"fmt"
	"math"

	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/layers"
)

// A Ray is a point, or with a Radius a circle, swept from From to To.
// One of no length tests a single place.
type Ray struct {
	From, To Vec
	Radius   float32
	Height   float32 // it passes over each collider whose Top is lower
	Filter   layers.Filter
	Ignore   Handle // a collider, with the rest of its body, that the ray passes through
	During   Window
	Links    bool // whether the ray meets floor links too
	Sensors  bool // and sensors
	NoBodies bool // whether it passes through every body
}

// A Window is the part of the current tick in which a ray flies, measured
// back from the tick's end: {1, 0} is all of it. Colliders that are moving are
// swept against the ray. In the zero Window, they are where they were last put.
type Window struct{ Since, Until float32 }

func (w Window) valid() bool { return 0 <= w.Until && w.Until <= w.Since && w.Since <= 1 }

// At returns the ray's centre at the fraction t.
func (r Ray) At(t float32) Vec { return r.From.Lerp(r.To, t) }

// Validate reports why r cannot be cast, or nil if it can.
func (r Ray) Validate() error { return r.validate() }

func (r *Ray) validate() error {
	switch {
	case !r.From.InWorld():
		return fmt.Errorf("ray start %w", r.From.Validate())
	case !r.To.InWorld():
		return fmt.Errorf("ray end %w", r.To.Validate())
	case !validRadius(r.Radius):
		return fmt.Errorf("ray radius %g is not from 0 to %d", r.Radius, MaxCoordinate)
	case !validHeight(r.Height):
		return fmt.Errorf("ray height %g must be finite and not negative", r.Height)
	case !r.During.valid():
		return fmt.Errorf("ray window %v does not run forwards within one tick", r.During)
	}
	return nil
}

func validRadius(radius float32) bool { return radius >= 0 && radius <= MaxCoordinate }
func validHeight(height float32) bool { return height >= 0 && height <= math.MaxFloat32 }

// classes returns the sorts of collider that a ray asks for.
func classes(links, sensors, noBodies bool) collision.Class {
	c := collision.Wall
	if links {
		c |= collision.Link
	}
	if sensors {
		c |= collision.Sensor
	}
	if !noBodies {
		c |= collision.Body
	}
	return c
}

// A Hit is where a ray first touches a collider. The zero Hit is a miss.
type Hit struct {
	Collider Handle
	T        float32 // the fraction of the ray, from 0 to 1
	Normal   Vec     // of unit length, facing the ray; zero if Inside
	Material MaterialID
	Inside   bool // the ray starts in the collider, and T is 0
	Body     bool // the collider is a hitbox of a body
	Moved    bool // it has been moved, turned or teleported in this tick
	Link     bool // the collider is a floor link
	Sensor   bool // it is a sensor
}

func (h *Hit) set(c *collision.Crossing) {
	h.Collider, h.Material = Handle(c.Handle), MaterialID(c.Material)
	h.T, h.Normal = c.Enter, Vec(c.Normal)
	h.Inside, h.Moved = c.Inside, c.Moved
	h.Body = c.Class&collision.Body != 0
	h.Link = c.Class&collision.Link != 0
	h.Sensor = c.Class&collision.Sensor != 0
}
