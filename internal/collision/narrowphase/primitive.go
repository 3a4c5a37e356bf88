package narrowphase

import (
	"math"

	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/geom"
)

// A Kind says how to read a [Primitive].
type Kind uint8

// The kinds of primitive. A path touches any but the last in one span at most.
const (
	Line    Kind = iota // a segment
	Box                 // an upright box
	Round               // a circle or a capsule
	Complex             // any other polygon, which only an [Outline] can test
	Kinds
)

// A Primitive is a shape in a few bytes. Its ends come first, for kernel.Segment.
type Primitive struct {
	A, B   geom.Vec // the ends, or a box's low and high corners
	Left   geom.Vec // a line's unit normal
	Radius float32
}

// Primitive returns the outline's quick form.
func (o *Outline) Primitive() (Primitive, Kind) {
	switch o.Form {
	case Segment:
		a, b := ordered(o.Edge(0))
		return Primitive{A: a, B: b, Left: leftNormal(a, b)}, Line
	case Circle, Capsule:
		a, b := o.Edge(0)
		return Primitive{A: a, B: b, Radius: o.Radius}, Round
	}
	if len(o.Points()) != 4 {
		return Primitive{}, Complex
	}
	a, c := o.Point(0), o.Point(2)
	one, other := geom.V(c.X, a.Y), geom.V(a.X, c.Y)
	if b, d := o.Point(1), o.Point(3); b == one && d == other || b == other && d == one {
		box := geom.Around(a, c)
		return Primitive{A: box.Lo, B: box.Hi}, Box
	}
	return Primitive{}, Complex
}

// A Verdict is the result of a primitive's test.
type Verdict uint8

// The verdicts.
const (
	Missed Verdict = iota
	Touched
	Unsure // it is too close to call: ask the outline
)

const signBit = 1 << 31

// Fraction returns where a path crosses a line, from the signed t that kernel.Crossing gave.
func Fraction(t float32) float32 { return math.Float32frombits(math.Float32bits(t) &^ signBit) }

// Facing returns the normal of a line that faces the path, from the same t.
func (m *Primitive) Facing(t float32) geom.Vec {
	const minusOne = 0xbf800000
	sign := math.Float32frombits(math.Float32bits(t)&signBit ^ minusOne)
	return geom.Vec{X: float32(m.Left.X*sign) + 0, Y: float32(m.Left.Y*sign) + 0} // with no negative zero
}

// TestPlaced is [Primitive.Test] for one that is as [Outline.Primitive] made it, and has no skin.
func (m *Primitive) TestPlaced(kind Kind, p *Path, s *Span) Verdict {
	switch thin := p.Radius == 0; {
	case thin && kind == Line:
		return Verdict(kernel.OneIf(p.line(m, s)))
	case thin && kind == Box:
		return p.box(m.A.Wide(), m.B.Wide(), s)
	}
	return m.Test(kind, p, 0, s)
}

// Test sets s to where a path touches a primitive with a skin on it.
func (m *Primitive) Test(kind Kind, p *Path, skin float32, s *Span) Verdict {
	radius := float64(m.Radius) + float64(p.Radius) + float64(skin)
	switch {
	case kind == Complex:
		return Unsure
	case radius > 0:
		if kind != Box && m.A != m.B && p.Passes(m.A, m.B, radius) {
			return Missed
		}
		return Verdict(kernel.OneIf(p.round(&rounded{m.A.Wide(), m.B.Wide(), radius, kind == Box}, s)))
	case kind == Box:
		return p.box(m.A.Wide(), m.B.Wide(), s)
	}
	var touched bool
	*s, touched = p.segment(m.A, m.B)
	return Verdict(kernel.OneIf(touched))
}

// Recedes reports whether a path starts to one side of a line and heads away from it,
// and gives a fraction after which its centre is more than a distance from that.
func (m *Primitive) Recedes(p *Path, distance float32) (after float32, recedes bool) {
	along := m.B.Wide().Sub(m.A.Wide())
	gain := along.Cross(p.delta())
	if !sameSide(geom.Orient(m.A, m.B, p.From), gain) {
		return 0, false
	}
	return float32(float64(distance) * along.Len() / math.Abs(gain)), true
}

// Hides reports whether a line surely lies between a point and all of an area.
func (m *Primitive) Hides(area geom.Bounds, from geom.Vec) bool {
	for _, corner := range area.Corners() { // its shadow is convex
		if _, crosses, _ := kernel.Crossing(from.X, from.Y, corner.X, corner.Y, m.A.X, m.A.Y, m.B.X, m.B.Y); !crosses {
			return false
		}
	}
	return true
}

// Passes reports whether the segment from a to b is plainly more than a radius
// from the path: to one side of it, behind it or beyond it. That takes no root
// and no division, and settles most pairs.
func (p *Path) Passes(a, b geom.Vec, radius float64) bool {
	const rounding = 1 + 0x1p-20
	from, d := p.From.Wide(), p.delta()
	toA, toB := a.Wide().Sub(from), b.Wide().Sub(from)
	speed2 := d.Dot(d)
	reach2 := radius * radius * speed2 * rounding
	outside := func(x, y float64) int {
		return kernel.OneIf(x*y > 0) & kernel.OneIf(x*x > reach2) & kernel.OneIf(y*y > reach2)
	}
	alongA, alongB := d.Dot(toA), d.Dot(toB)
	aside := outside(d.Cross(toA), d.Cross(toB))
	behind := outside(alongA, alongB) & kernel.OneIf(alongA < 0)
	beyond := outside(alongA-speed2, alongB-speed2) & kernel.OneIf(alongA > speed2)
	return aside|behind|beyond != 0
}

// box settles the usual cases of a path of no radius against an upright box:
// those in which it is nowhere near a corner, and neither of its ends near a face.
func (p *Path) box(lo, hi geom.Vec64, s *Span) Verdict {
	const near = 0x1p-20 // of the path; well above the rounding of a float32 fraction
	from, d := p.From.Wide(), p.delta()
	xs, ys := [2]float64{lo.X, hi.X}, [2]float64{lo.Y, hi.Y}
	left, up := math.Float64bits(d.X)>>63, math.Float64bits(d.Y)>>63
	// Along a face these are NaN, which fails every comparison below.
	enters := [2]float64{(xs[left] - from.X) / d.X, (ys[up] - from.Y) / d.Y}
	exits := [2]float64{(xs[1-left] - from.X) / d.X, (ys[1-up] - from.Y) / d.Y}
	in, out := kernel.OneIf(enters[1] > enters[0]), kernel.OneIf(exits[1] < exits[0])
	enter, exit := enters[in], exits[out]

	if enter > exit+near || enter > 1+near || exit < -near {
		return Missed
	}
	clearOfCorners := enter > enters[1-in]+near && exit < exits[1-out]-near && enter < exit-near
	clearOfEnds := math.Abs(enter) > near && enter < 1-near && exit > near && math.Abs(exit-1) > near
	if !clearOfCorners || !clearOfEnds {
		return Unsure
	}
	signX, signY := 1-2*int(left), 1-2*int(up)
	*s = Span{}
	s.Exit, s.Inside, s.Open = 1, enter < 0, exit > 1
	if !s.Inside {
		s.Enter, s.Normal = float32(enter), geom.V(float32(signX*(in-1)), float32(-signY*in))
	}
	if !s.Open {
		s.Exit, s.ExitNormal = float32(exit), geom.V(float32(signX*(1-out)), float32(signY*out))
	}
	return Touched
}

// Closest is [Outline.Closest], for any primitive that is not complex.
func (m *Primitive) Closest(kind Kind, p geom.Vec) (point, normal geom.Vec) {
	return surface(p, awayFromCore(m.A.Wide(), m.B.Wide(), kind == Box, p.Wide()), m.Radius)
}

// surface returns the point that is nearest to p of a shape with a radius,
// given the way to p from its core, and the normal there.
func surface(p geom.Vec, away geom.Vec64, radius float32) (point, normal geom.Vec) {
	distance := away.Len()
	if distance <= float64(radius) {
		return p, geom.Vec{}
	}
	outwards := away.Scale(1 / distance)
	return p.Wide().Sub(away).Add(outwards.Scale(float64(radius))).Narrow(), outwards.Narrow()
}
