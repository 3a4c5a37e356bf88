package spatial

import "github.com/salvo-sim/salvo/internal/geom"

// MaxCoordinate bounds the world: every point lies within ±MaxCoordinate on both axes.
const MaxCoordinate = geom.MaxCoordinate

// A Vec is a point or a displacement. Its methods give the same bits on every machine.
type Vec struct{ X, Y float32 }

// V returns Vec{x, y}.
func V(x, y float32) Vec { return Vec{x, y} }

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec(geom.Vec(v).Add(geom.Vec(w))) }

// Sub returns v - w.
func (v Vec) Sub(w Vec) Vec { return Vec(geom.Vec(v).Sub(geom.Vec(w))) }

// Scale returns v times k.
func (v Vec) Scale(k float32) Vec { return Vec(geom.Vec(v).Scale(k)) }

// Dot returns the dot product of v and w.
func (v Vec) Dot(w Vec) float32 { return geom.Vec(v).Dot(geom.Vec(w)) }

// Len returns the length of v.
func (v Vec) Len() float32 { return geom.Vec(v).Len() }

// Unit returns v scaled to length 1, or zero if v is zero.
func (v Vec) Unit() Vec { return Vec(geom.Vec(v).Unit()) }

// Lerp returns the point a fraction t of the way from v to w.
func (v Vec) Lerp(w Vec, t float32) Vec { return Vec(geom.Vec(v).Lerp(geom.Vec(w), t)) }

// Rotate returns v turned about the origin, from +x towards +y.
func (v Vec) Rotate(degrees float32) Vec { return Vec(geom.Vec(v).Rotate(degrees)) }

// InWorld reports whether v is within ±[MaxCoordinate]. NaN is not.
func (v Vec) InWorld() bool { return geom.Vec(v).InWorld() }

// Validate reports why v is not a point in the world, or nil if it is.
func (v Vec) Validate() error { return geom.Vec(v).Validate() }

// String returns v as "(x, y)".
func (v Vec) String() string { return geom.Vec(v).String() }

// Tolerance returns the distance below which points near a and b cannot be
// told apart reliably: a few times the spacing of float32 values there.
func Tolerance(a, b Vec) float32 { return geom.Tolerance(geom.Vec(a), geom.Vec(b)) }
