// Package oracle is a second opinion on the library: the same rules, worked
// out by brute force in float64, with none of its code.
//
// A [Scene] answers questions about rays and shapes. A [Checker] compares the
// flights in a running world with its own.
package oracle

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/salvo-sim/salvo/spatial"
)

// Vec widens a vector of the library's.
func Vec(v spatial.Vec) r2.Vec { return r2.Vec{X: float64(v.X), Y: float64(v.Y)} }

// A Shape is every point within Radius of a dot, a line or a filled polygon.
type Shape struct {
	Points []r2.Vec
	Radius float64
}

// NewShape widens a shape of the library's, placed at an offset.
func NewShape(s spatial.Shape, offset spatial.Vec) Shape {
	return Shape{appendPlaced(nil, s.AppendPoints(nil), offset, 0), float64(s.Radius())}
}

func appendPlaced(dst []r2.Vec, points []spatial.Vec, offset spatial.Vec, degrees float32) []r2.Vec {
	for _, p := range points {
		if math.Mod(float64(degrees), 90) == 0 { // exactly, which a sine of radians would not be
			for range int(degrees/90) & 3 {
				p = spatial.Vec{X: -p.Y, Y: p.X}
			}
			dst = append(dst, Vec(spatial.Vec{X: p.X + offset.X, Y: p.Y + offset.Y}))
		} else {
			dst = append(dst, r2.Add(rotated(Vec(p), Radians(degrees), r2.Vec{}), Vec(offset)))
		}
	}
	return dst
}

// Solid reports whether the shape has an inside.
func (s Shape) Solid() bool { return s.Radius > 0 || len(s.Points) > 2 }

func (s Shape) edges(yield func(a, b r2.Vec) bool) {
	n := len(s.Points)
	if n <= 2 {
		yield(s.Points[0], s.Points[n-1])
		return
	}
	for i, p := range s.Points {
		if !yield(p, s.Points[(i+1)%n]) {
			return
		}
	}
}

// encloses applies the even-odd rule, to a point that is not on the outline.
func (s Shape) encloses(p r2.Vec) (inside bool) {
	if len(s.Points) <= 2 {
		return false
	}
	for a, b := range s.edges {
		if (a.Y > p.Y) != (b.Y > p.Y) && (side(a, b, p) > 0) == (b.Y > a.Y) {
			inside = !inside
		}
	}
	return inside
}

// Closest returns the point of the shape that is nearest to p.
func (s Shape) Closest(p r2.Vec) r2.Vec {
	if s.encloses(p) {
		return p
	}
	best := s.Points[0]
	for a, b := range s.edges {
		if q := closestOnLine(a, b, p); distance(p, q) < distance(p, best) {
			best = q
		}
	}
	if d := distance(p, best); d > s.Radius {
		return lerp(best, p, s.Radius/d)
	}
	return p
}

// Within reports whether p is no further than reach from the shape. It is several times as quick as Closest.
func (s Shape) Within(p r2.Vec, reach float64) bool {
	reach += s.Radius
	for a, b := range s.edges {
		apart := p.X+reach < a.X && p.X+reach < b.X || p.X-reach > a.X && p.X-reach > b.X
		if !apart && r2.Norm2(r2.Sub(p, closestOnLine(a, b, p))) <= reach*reach {
			return true
		}
	}
	return s.encloses(p)
}

// Gap returns the distance between two shapes. It is zero or less if they touch.
func (s Shape) Gap(other Shape) float64 {
	gap := math.Inf(1)
	if s.encloses(other.Points[0]) || other.encloses(s.Points[0]) {
		gap = 0
	}
	for a, b := range s.edges {
		for c, d := range other.edges {
			gap = min(gap, lineGap(a, b, c, d))
		}
	}
	return gap - s.Radius - other.Radius
}

// looseness returns the angle by which rounding its points could turn an edge.
func (s Shape) looseness() (radians float64) {
	for a, b := range s.edges {
		if a != b {
			radians = max(radians, Spacing(a, b)/distance(a, b))
		}
	}
	return min(radians, 0.1)
}

func (s Shape) bounds() r2.Box {
	box := r2.Box{Min: s.Points[0], Max: s.Points[0]}
	for _, p := range s.Points[1:] {
		box = including(box, p)
	}
	return grown(box, s.Radius)
}

// A span is a stretch of a ray, in fractions of it, that touches a shape. The
// normals point out of the shape, and are zero where the ray itself ends.
type span struct {
	enter, exit float64
	in, out     r2.Vec
}

// spans returns those of a circle swept from one point to another, in order.
// It overwrites buffer.
func (s Shape) spans(buffer []span, from, to r2.Vec, radius float64) []span {
	parts := buffer[:0]
	keep := func(part span, ok bool) {
		if ok && part.enter <= 1 && part.exit >= 0 {
			parts = append(parts, part)
		}
	}
	for a, b := range s.edges {
		if r := radius + s.Radius; r > 0 {
			keep(discSpan(a, r, from, to))
			keep(discSpan(b, r, from, to))
			keep(stripSpan(a, b, r, from, to))
		} else {
			keep(lineSpan(a, b, from, to))
		}
	}
	slices.SortFunc(parts, func(a, b span) int { return cmp.Compare(a.enter, b.enter) })

	// Between the parts the ray is clear of the outline: all in, or all out.
	const same = 1e-9 // two edges that lie on each other are not rounded alike
	filled := func(t0, t1 float64) bool { return t1 <= t0+same || s.encloses(lerp(from, to, (t0+t1)/2)) }
	if len(parts) == 0 {
		keep(span{exit: 1}, filled(0, 1))
		return parts
	}
	whole := parts[:1]
	for _, part := range parts[1:] {
		if last := &whole[len(whole)-1]; !filled(last.exit, part.enter) {
			whole = append(whole, part)
		} else if part.exit > last.exit {
			last.exit, last.out = part.exit, part.out
		}
	}
	if first := &whole[0]; filled(0, first.enter) {
		first.enter, first.in = 0, r2.Vec{}
	}
	if last := &whole[len(whole)-1]; filled(last.exit, 1) {
		last.exit, last.out = 1, r2.Vec{}
	}
	return whole
}

// lineSpan meets the line from a to b, which has no width.
func lineSpan(a, b, from, to r2.Vec) (span, bool) {
	if from == to {
		return span{exit: 1}, side(a, b, from) == 0 && r2.Dot(r2.Sub(a, from), r2.Sub(b, from)) <= 0
	}
	d := r2.Sub(to, from)
	sideA, sideB := side(from, to, a), side(from, to, b)
	if sideA == 0 && sideB == 0 {
		ta, tb := r2.Dot(r2.Sub(a, from), d)/r2.Norm2(d), r2.Dot(r2.Sub(b, from), d)/r2.Norm2(d)
		s := span{min(ta, tb), max(ta, tb), r2.Scale(-1, unit(d)), unit(d)}
		return s, s.enter <= 1 && s.exit >= 0
	}
	before, after := side(a, b, from), side(a, b, to)
	if sideA*sideB > 0 || before*after > 0 || before == after {
		return span{}, false
	}
	t, ahead := before/(before-after), r2.Scale(math.Copysign(1, after-before), left(unit(r2.Sub(b, a))))
	return span{t, t, r2.Scale(-1, ahead), ahead}, true
}

func discSpan(centre r2.Vec, radius float64, from, to r2.Vec) (span, bool) {
	d, m := r2.Sub(to, from), r2.Sub(from, centre)
	if from == to {
		return span{exit: 1}, r2.Norm2(m) <= radius*radius
	}
	across := r2.Cross(d, m)
	room := radius*radius*r2.Norm2(d) - across*across
	if room < 0 {
		return span{}, false
	}
	enter, exit := (-r2.Dot(m, d)-math.Sqrt(room))/r2.Norm2(d), (-r2.Dot(m, d)+math.Sqrt(room))/r2.Norm2(d)
	if r2.Norm2(m) <= radius*radius { // a ray that starts on the rim touches it, however the root is rounded
		exit = max(exit, 0)
	}
	return span{enter, exit, unit(r2.Add(m, r2.Scale(enter, d))), unit(r2.Add(m, r2.Scale(exit, d)))}, true
}

// stripSpan meets the rectangle that lies between the end discs of a capsule.
func stripSpan(a, b r2.Vec, radius float64, from, to r2.Vec) (span, bool) {
	s := span{enter: math.Inf(-1), exit: math.Inf(1)}
	clip := func(axis r2.Vec, lo, hi float64) bool {
		at, rate := r2.Dot(r2.Sub(from, a), axis), r2.Dot(r2.Sub(to, from), axis)
		if rate == 0 {
			return at >= lo && at <= hi
		}
		if rate < 0 {
			lo, hi, axis = hi, lo, r2.Scale(-1, axis)
		}
		if t := (lo - at) / rate; t > s.enter {
			s.enter, s.in = t, r2.Scale(-1, axis)
		}
		if t := (hi - at) / rate; t < s.exit {
			s.exit, s.out = t, axis
		}
		return s.enter <= s.exit
	}
	along := unit(r2.Sub(b, a))
	ok := a != b && clip(left(along), -radius, radius) && clip(along, 0, distance(a, b))
	return s, ok
}
