package geom

import "github.com/salvo-sim/salvo/internal/detmath"

// A Rotation turns vectors about the origin, from +x towards +y.
type Rotation struct{ sin, cos float64 }

// Degrees returns the rotation by an angle. Quarter turns are exact.
func Degrees(angle float64) Rotation {
	if angle == 0 {
		return Rotation{cos: 1}
	}
	sin, cos := detmath.Sincos(angle / 360)
	return Rotation{sin, cos}
}

// Apply returns p turned.
func (r Rotation) Apply(p Vec64) Vec64 {
	return Vec64{p.Dot(Vec64{r.cos, -r.sin}), p.Dot(Vec64{r.sin, r.cos})}
}

// Rotate returns v turned about the origin.
func (v Vec) Rotate(degrees float32) Vec { return Degrees(float64(degrees)).Apply(v.Wide()).Narrow() }

// Bearing stands in for the angle of p, without trigonometry. It rises from 0
// to 4 as p turns once from +x towards +y, by 1 for each quarter turn.
func (p Vec64) Bearing() float64 {
	size := p.Abs()
	share := p.X / (size.X + size.Y)
	if p.Y < 0 {
		return 3 + share
	}
	return 1 - share
}
