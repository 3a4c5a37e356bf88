package oracle

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

// side is positive if p is to the left of the line from a to b. The products
// are rounded apart, so that equal ones cancel on machines that fuse.
func side(a, b, p r2.Vec) float64 {
	return float64((b.X-a.X)*(p.Y-a.Y)) - float64((b.Y-a.Y)*(p.X-a.X))
}

func length(v r2.Vec) float64      { return math.Sqrt(r2.Norm2(v)) }
func distance(a, b r2.Vec) float64 { return length(r2.Sub(a, b)) }
func left(v r2.Vec) r2.Vec         { return r2.Vec{X: -v.Y, Y: v.X} }

// along returns p + k*v.
func along(p, v r2.Vec, k float64) r2.Vec { return r2.Add(p, r2.Scale(k, v)) }
func lerp(a, b r2.Vec, t float64) r2.Vec  { return along(a, r2.Sub(b, a), t) }

// rotated returns p turned about a centre, and p itself for no turn.
func rotated(p r2.Vec, radians float64, about r2.Vec) r2.Vec {
	if radians == 0 {
		return p
	}
	sin, cos := math.Sincos(radians)
	arm := r2.Sub(p, about)
	return along(along(about, arm, cos), left(arm), sin)
}

// Radians widens an angle of the library's.
func Radians(degrees float32) float64 { return float64(degrees) * math.Pi / 180 }

func unit(v r2.Vec) r2.Vec {
	if l := length(v); l > 0 {
		return r2.Vec{X: v.X / l, Y: v.Y / l}
	}
	return r2.Vec{}
}

func closestOnLine(a, b, p r2.Vec) r2.Vec {
	d := r2.Sub(b, a)
	switch t := r2.Dot(r2.Sub(p, a), d); {
	case t <= 0:
		return a
	case t >= r2.Norm2(d):
		return b
	default:
		return lerp(a, b, t/r2.Norm2(d))
	}
}

// lineGap returns the distance between the line from a to b and that from c to d.
func lineGap(a, b, c, d r2.Vec) float64 {
	if _, crosses := lineSpan(a, b, c, d); crosses {
		return 0
	}
	return min(distance(c, closestOnLine(a, b, c)), distance(d, closestOnLine(a, b, d)),
		distance(a, closestOnLine(c, d, a)), distance(b, closestOnLine(c, d, b)))
}

// The methods of r2.Box take a box with no area for no box, and a wall often has none.

func around(p r2.Vec, reach float64) r2.Box { return grown(r2.Box{Min: p, Max: p}, reach) }

func grown(b r2.Box, by float64) r2.Box {
	return r2.Box{Min: r2.Vec{X: b.Min.X - by, Y: b.Min.Y - by}, Max: r2.Vec{X: b.Max.X + by, Y: b.Max.Y + by}}
}

func including(b r2.Box, p r2.Vec) r2.Box {
	return r2.Box{Min: r2.Vec{X: min(b.Min.X, p.X), Y: min(b.Min.Y, p.Y)}, Max: r2.Vec{X: max(b.Max.X, p.X), Y: max(b.Max.Y, p.Y)}}
}

func meet(a, b *r2.Box) bool {
	return a.Min.X <= b.Max.X && b.Min.X <= a.Max.X && a.Min.Y <= b.Max.Y && b.Min.Y <= a.Max.Y
}

// Spacing returns the distance between float32 values around the given points,
// taking none to be nearer to the origin than 1.
func Spacing(points ...r2.Vec) float64 {
	far := 1.0
	for _, p := range points {
		far = max(far, math.Abs(p.X), math.Abs(p.Y))
	}
	return far * 0x1p-23
}
