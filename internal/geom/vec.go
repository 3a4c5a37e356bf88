// Package geom is the plane geometry that collision and flight share: vectors,
// bounds, rotations and an exact orientation test. All of it gives the same
// bits on every machine.
package geom

import (
	"encoding/binary"
	"fmt"
	"math"
	"unsafe"
)

// MaxCoordinate bounds the world on both axes.
const MaxCoordinate = 32768

// A Vec is a point or a displacement. It converts to and from spatial.Vec.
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
func (v Vec) Dot(w Vec) float32 { return float32(v.Wide().Dot(w.Wide())) }

// Len returns the length of v.
func (v Vec) Len() float32 { return float32(v.Wide().Len()) }

// Taxicab returns the sum of the magnitudes of v's parts, which is no less than its length.
func (v Vec) Taxicab() float32 {
	return math.Float32frombits(magnitude(v.X)) + math.Float32frombits(magnitude(v.Y))
}

// Unit returns v scaled to length 1, or zero if v is zero.
func (v Vec) Unit() Vec { return v.Wide().Unit().Narrow() }

// Lerp returns the point a fraction t of the way from v to w.
func (v Vec) Lerp(w Vec, t float32) Vec {
	x, y, k := float64(v.X), float64(v.Y), float64(t)
	return Vec{float32(x + float64((float64(w.X)-x)*k)), float32(y + float64((float64(w.Y)-y)*k))}
}

// IsZero reports whether both parts of v are zero.
func (v Vec) IsZero() bool { return (math.Float32bits(v.X)|math.Float32bits(v.Y))<<1 == 0 }

// InWorld reports whether v is within ±[MaxCoordinate]. NaN is not.
func (v Vec) InWorld() bool { return max(magnitude(v.X), magnitude(v.Y)) <= worldBits }

// worldBits is the bits of MaxCoordinate.
const worldBits = 0x47000000

// AllInWorld reports whether every point is in the world. It takes both parts
// of a point in one word, where a magnitude that is too large carries into its sign.
func AllInWorld(points []Vec) bool {
	const (
		both  = 1<<32 | 1
		signs = both << 31
		room  = both * (1<<31 - 1 - worldBits)
	)
	words := unsafe.Slice((*[8]byte)(unsafe.Pointer(unsafe.SliceData(points))), len(points))
	var carries uint64
	for i := range words {
		carries |= binary.NativeEndian.Uint64(words[i][:])&^signs + room
	}
	return carries&signs == 0
}

// magnitude returns the bits of |x|, which compare as the numbers do, with NaN above all.
func magnitude(x float32) uint32 { return math.Float32bits(x) &^ (1 << 31) }

// Finite reports whether neither part of v is infinite or NaN.
func (v Vec) Finite() bool { return v.Wide().Len() <= math.MaxFloat64 }

// Validate reports why v is not a point in the world, or nil if it is.
func (v Vec) Validate() error {
	switch {
	case v.InWorld():
		return nil
	case !v.Finite():
		return fmt.Errorf("%v is not finite", v)
	}
	return fmt.Errorf("%v is beyond ±%d", v, MaxCoordinate)
}

// String returns v as "(x, y)".
func (v Vec) String() string { return fmt.Sprintf("(%g, %g)", v.X, v.Y) }

// Wide returns v in float64.
func (v Vec) Wide() Vec64 { return Vec64{float64(v.X), float64(v.Y)} }

// Tolerance returns the distance below which points near a and b cannot be
// told apart reliably: four to eight times the spacing of float32 values there.
func Tolerance(a, b Vec) float32 {
	const nearOrigin = 0x1p-6 // within this the tolerance stops shrinking, and so is never zero
	largest := max(magnitude(a.X), magnitude(a.Y), magnitude(b.X), magnitude(b.Y), magnitude(nearOrigin))
	return float32(math.Float32frombits(largest) * 0x1p-21)
}

// A Vec64 carries the intermediate results of geometry.
type Vec64 struct{ X, Y float64 }

// V64 returns Vec64{x, y}.
func V64(x, y float64) Vec64 { return Vec64{x, y} }

// Add returns p + q.
func (p Vec64) Add(q Vec64) Vec64 { return Vec64{p.X + q.X, p.Y + q.Y} }

// Sub returns p - q.
func (p Vec64) Sub(q Vec64) Vec64 { return Vec64{p.X - q.X, p.Y - q.Y} }

// Scale returns p times k.
func (p Vec64) Scale(k float64) Vec64 { return Vec64{float64(p.X * k), float64(p.Y * k)} }

// Dot returns the dot product of p and q.
func (p Vec64) Dot(q Vec64) float64 { return float64(p.X*q.X) + float64(p.Y*q.Y) }

// Cross returns the signed area of the parallelogram on p and q.
func (p Vec64) Cross(q Vec64) float64 { return float64(p.X*q.Y) - float64(p.Y*q.X) }

// Perp returns p turned a quarter turn, from +x towards +y.
func (p Vec64) Perp() Vec64 { return Vec64{0 - p.Y, p.X} }

// Abs returns the magnitude of each part.
func (p Vec64) Abs() Vec64 { return Vec64{math.Abs(p.X), math.Abs(p.Y)} }

// Len returns the length of p.
func (p Vec64) Len() float64 { return math.Sqrt(p.Dot(p)) }

// Lerp returns the point a fraction t of the way from p to q.
func (p Vec64) Lerp(q Vec64, t float64) Vec64 { return p.Add(q.Sub(p).Scale(t)) }

// Unit returns p scaled to length 1, or zero if p is zero.
func (p Vec64) Unit() Vec64 {
	if n := p.Len(); n > 0 {
		return p.Scale(1 / n)
	}
	return Vec64{}
}

// Narrow rounds p to float32.
func (p Vec64) Narrow() Vec { return Vec{float32(p.X), float32(p.Y)} }

// Vecs views a slice of spatial.Vec as one of Vec.
func Vecs[V ~struct{ X, Y float32 }](points []V) []Vec {
	return unsafe.Slice((*Vec)(unsafe.Pointer(unsafe.SliceData(points))), len(points))
}
