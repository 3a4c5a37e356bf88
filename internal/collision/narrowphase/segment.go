package narrowphase

import (
	"math"

	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/geom"
)

// leftNormal returns the unit normal on the left of the segment from a to b.
func leftNormal(a, b geom.Vec) geom.Vec { return b.Wide().Sub(a.Wide()).Perp().Unit().Narrow() }

// facing turns a segment's left normal towards a ray that crosses it.
func facing(left geom.Vec, leftwards bool) geom.Vec {
	sign := float32(1 - 2*kernel.OneIf(leftwards))
	// Adding zero keeps a negative zero out of results.
	return left.Scale(sign).Add(geom.Vec{})
}

// segment returns where the centre of the path meets the segment from a to b.
func (p *Path) segment(a, b geom.Vec) (s Span, touched bool) {
	var line Primitive
	line.A, line.B = ordered(a, b)
	touched = p.line(&line, &s)
	return s, touched
}

// line is segment for ends that are in order. It finds their normal if Left is zero.
func (p *Path) line(m *Primitive, s *Span) (touched bool) {
	a, b := m.A, m.B
	t, crosses, misses := kernel.Crossing(p.From.X, p.From.Y, p.To.X, p.To.Y, a.X, a.Y, b.X, b.Y)
	if misses {
		return false
	}
	leftwards, open := t > 0, false
	t = Fraction(t)
	if endsOnVertex := p.To == a || p.To == b; !crosses && endsOnVertex { // as many a blast's line of sight does
		if start := geom.Orient(a, b, p.From); start != 0 {
			t, leftwards = 1, start < 0
			crosses, open = true, true
		}
	}
	if !crosses {
		sideA, sideB := geom.Orient(p.From, p.To, a), geom.Orient(p.From, p.To, b)
		start, end := geom.Orient(a, b, p.From), geom.Orient(a, b, p.To)
		switch {
		case sameSide(sideA, sideB) || sameSide(start, end):
			return false
		case sideA == 0 && sideB == 0:
			*s, touched = p.collinear(a, b)
			return touched
		case start == 0 || end == 0 || sideA != 0 && sideB != 0:
			t = float32(math.Abs(start / (start - end)))
		case sideA == 0: // every edge at a vertex must give the same t
			t = float32(clamp01(p.project(a)))
		default:
			t = float32(clamp01(p.project(b)))
		}
		leftwards, open = end > start, end == 0
	}
	left := m.Left
	if left.IsZero() {
		left = leftNormal(a, b)
	}
	s.Cross(t, facing(left, leftwards))
	s.Open = open
	return true
}

// Cross makes s the span of a path that crosses a segment at one point.
func (s *Span) Cross(t float32, normal geom.Vec) {
	s.Enter, s.Exit = t, t
	s.Normal, s.ExitNormal = normal, geom.Vec{X: 0 - normal.X, Y: 0 - normal.Y}
	s.crosses, s.toggles = true, false
	s.Inside, s.Open = false, false
}

// ordered puts a segment's ends in a fixed order, so that no bit of an answer
// depends on which was given first.
func ordered(a, b geom.Vec) (geom.Vec, geom.Vec) {
	if b.X < a.X || b.X == a.X && b.Y < a.Y {
		return b, a
	}
	return a, b
}

// collinear returns the overlap of the path and a segment on the same line.
func (p *Path) collinear(a, b geom.Vec) (Span, bool) {
	extent := geom.Around(a, b)
	if !extent.Overlaps(geom.Around(p.From, p.To)) {
		return Span{}, false
	}
	if p.From == p.To {
		return Span{Exit: 1, Inside: true, Open: true}, true
	}
	ta, tb := clamp01(p.project(a)), clamp01(p.project(b))
	ahead := p.delta().Unit().Narrow()
	return Span{
		Enter: float32(min(ta, tb)), Exit: float32(max(ta, tb)),
		Normal: facing(ahead, true), ExitNormal: ahead, lean: -1,
		Open: extent.Contains(p.To),
	}, true
}

// leanOf says how far the segment reaches back towards the path's start from
// where they meet, as a cosine. Of several edges that meet at a point, the
// one that leans most is sure to be in the open; the others may be buried.
func (p *Path) leanOf(a, b geom.Vec, t float32) float32 {
	at, back := p.From.Wide().Lerp(p.To.Wide(), float64(t)), p.delta().Unit().Scale(-1)
	lean, near := -1.0, float64(geom.Tolerance(p.From, p.To))
	for _, end := range [...]geom.Vec{a, b} {
		arm := end.Wide().Sub(at)
		if length := arm.Len(); length > near {
			lean = max(lean, arm.Dot(back)/length)
		}
	}
	return float32(lean)
}

func (p *Path) delta() geom.Vec64 { return p.To.Wide().Sub(p.From.Wide()) }

// project returns the fraction of the path that is nearest to v.
func (p *Path) project(v geom.Vec) float64 {
	d := p.delta()
	return v.Wide().Sub(p.From.Wide()).Dot(d) / d.Dot(d)
}

func sameSide(a, b float64) bool { return a > 0 && b > 0 || a < 0 && b < 0 }

func clamp01(t float64) float64 { return clamp(t, 0, 1) }

// clamp is quicker than min and max, which must look after NaN and the sign of zero.
func clamp(x, lo, hi float64) float64 {
	if x <= lo { // and so never a negative zero
		return lo
	}
	if x > hi {
		return hi
	}
	return x
}
