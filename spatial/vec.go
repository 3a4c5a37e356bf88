package spatial

import (
	"fmt"
	"math"

	"github.com/salvo-sim/salvo/internal/detmath"
)

// MaxCoordinate bounds the world: every point lies within ±MaxCoordinate on both axes.
const MaxCoordinate = 32768

// A Vec is a point or a displacement. Its methods give the same bits on every machine.
type Vec struct{ X, Y float32 }

// V returns Vec{x, y}.
func V(x, y float32) Vec { return Vec{x, y} }

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y} }

// Sub returns v - w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y} }

// Scale returns v times k.
func (v Vec) Scale(k float32) Vec { return Vec{float32(v.X * k), float32(v.Y * k)} }

// Dot returns the dot product of v and w.
func (v Vec) Dot(w Vec) float32 { return float32(v.wide().dot(w.wide())) }

// Len returns the length of v.
func (v Vec) Len() float32 { return float32(v.wide().length()) }

// Unit returns v scaled to length 1, or zero if v is zero.
func (v Vec) Unit() Vec { return v.wide().unit().narrow() }

// Lerp returns the point a fraction t of the way from v to w.
func (v Vec) Lerp(w Vec, t float32) Vec {
	x, y, k := float64(v.X), float64(v.Y), float64(t)
	return Vec{float32(x + float64((float64(w.X)-x)*k)), float32(y + float64((float64(w.Y)-y)*k))}
}

// Rotate returns v turned about the origin, from +x towards +y.
func (v Vec) Rotate(degrees float32) Vec {
	sin, cos := detmath.Sincos(float64(degrees) / 360)
	p := v.wide()
	return vec64{p.dot(vec64{cos, -sin}), p.dot(vec64{sin, cos})}.narrow()
}

// InWorld reports whether v is within ±[MaxCoordinate]. NaN is not.
func (v Vec) InWorld() bool {
	const limit, magnitude = 0x47000000, 1<<31 - 1 // the bits of MaxCoordinate; all but the sign
	return max(math.Float32bits(v.X)&magnitude, math.Float32bits(v.Y)&magnitude) <= limit
}

// Validate reports why v is not a point in the world, or nil if it is.
func (v Vec) Validate() error {
	switch {
	case v.InWorld():
		return nil
	case !v.finite():
		return fmt.Errorf("%v is not finite", v)
	}
	return fmt.Errorf("%v is beyond ±%d", v, MaxCoordinate)
}

// String returns v as "(x, y)".
func (v Vec) String() string { return fmt.Sprintf("(%g, %g)", v.X, v.Y) }

func (v Vec) finite() bool { return v.wide().length() <= math.MaxFloat64 }

func (v Vec) wide() vec64 { return vec64{float64(v.X), float64(v.Y)} }

// A vec64 carries the intermediate results of geometry.
type vec64 struct{ x, y float64 }

func (p vec64) add(q vec64) vec64     { return vec64{p.x + q.x, p.y + q.y} }
func (p vec64) sub(q vec64) vec64     { return vec64{p.x - q.x, p.y - q.y} }
func (p vec64) scale(k float64) vec64 { return vec64{float64(p.x * k), float64(p.y * k)} }
func (p vec64) dot(q vec64) float64   { return float64(p.x*q.x) + float64(p.y*q.y) }
func (p vec64) cross(q vec64) float64 { return float64(p.x*q.y) - float64(p.y*q.x) }
func (p vec64) perp() vec64           { return vec64{0 - p.y, p.x} }
func (p vec64) length() float64       { return math.Sqrt(p.dot(p)) }
func (p vec64) narrow() Vec           { return Vec{float32(p.x), float32(p.y)} }

func (p vec64) lerp(q vec64, t float64) vec64 { return p.add(q.sub(p).scale(t)) }

func (p vec64) unit() vec64 {
	if n := p.length(); n > 0 {
		return p.scale(1 / n)
	}
	return vec64{}
}
