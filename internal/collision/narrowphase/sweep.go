package narrowphase

import (
	"math"

	"github.com/salvo-sim/salvo/internal/geom"
)

// A Sweep is a path against a shape that may be moving.
//
// The motion is taken out of the path, so that the shape stays where the tick
// began. That is where the path's own start was last judged, so a shape that
// sets off cannot change the side that the path is on. A turn bends the path,
// which is then followed in chords, ever shorter where it nears the outline.
type Sweep struct {
	outline       Outline
	bounds        geom.Bounds // of the outline, if there is a motion
	path          Path
	motion        *Motion // nil if there is nothing to take out
	start, finish float32 // the path's times
}

// NewSweep returns the sweep of a path that is flown between two times. If they
// are the same, the shape stands where it is then.
func NewSweep(shape *Shape, m *Motion, p Path, start, finish float32) Sweep {
	if m.Still() || start == finish {
		return Sweep{outline: shape.At(m.At(start)), path: p}
	}
	s := Sweep{outline: shape.At(m.Start), path: p, motion: m, start: start, finish: finish}
	s.bounds = s.outline.Bounds()
	if shape.Radius == 0 {
		s.outline.skin = m.Skin(s.bounds, p.From)
	}
	return s
}

// Skin returns how much the shape is thickened.
func (s *Sweep) Skin() float32 { return s.outline.skin }

// Shave takes off half of the skin.
func (s *Sweep) Shave() { s.outline.skin /= 2 }

// A chord is a straight part of the path, as the shape sees it.
type chord struct {
	Path
	lo, hi float64 // its fractions of the whole
}

// nears reports whether the chord sets out towards an edge, given the way to it from that.
func (c *chord) nears(away geom.Vec64) bool { return away.Dot(c.delta()) < 0 }

// bends reports whether the shape sees the path as a curve.
func (s *Sweep) bends() bool { return s.motion != nil && s.motion.Turn != 0 }

// chords calls visit with each chord in order, until it returns false. It may leave out one that touches nothing.
func (s *Sweep) chords(visit func(c chord) bool) {
	switch {
	case s.motion == nil:
		visit(chord{s.path, 0, 1})
	case s.motion.Turn == 0:
		visit(chord{s.motion.Shifted(&s.path, s.start, s.finish), 0, 1})
	default:
		const deepest = 12 // each level quarters the error, so this serves for a stray of 2^24 tolerances
		s.bisect(chord{Path{s.seen(0), s.seen(1), s.path.Radius}, 0, 1}, deepest, visit)
	}
}

func (s *Sweep) bisect(c chord, levels int, visit func(c chord) bool) bool {
	stray := s.stray(&c)
	if s.misses(&c, stray) {
		return true
	}
	if levels == 0 || stray <= float64(geom.Tolerance(c.From, c.To))/8 || !s.outline.skirts(&c.Path, stray) {
		return visit(c)
	}
	first, second := c, c
	first.hi = (c.lo + c.hi) / 2
	first.To = s.seen(first.hi)
	second.lo, second.From = first.hi, first.To
	return s.bisect(first, levels-1, visit) && s.bisect(second, levels-1, visit)
}

// misses reports whether a chord is plainly more than a margin from touching the
// outline. A wall that turns is offered every ray in its circle, and most are far off.
func (s *Sweep) misses(c *chord, margin float64) bool {
	rounding := geom.Tolerance(s.bounds.Lo, s.bounds.Hi) + geom.Tolerance(c.From, c.To)
	reach := float32(margin) + c.Radius + s.outline.skin + rounding
	return !s.bounds.Grow(reach).Overlaps(geom.Around(c.From, c.To))
}

func (s *Sweep) time(fraction float64) float64 {
	return float64(s.start) + float64(fraction*(float64(s.finish)-float64(s.start)))
}

// arm returns the way from the shape's origin to the path, at a fraction of that.
func (s *Sweep) arm(fraction float64) geom.Vec64 {
	origin := s.motion.Start.Position.Wide().Lerp(s.motion.End.Position.Wide(), s.time(fraction))
	return s.path.From.Wide().Lerp(s.path.To.Wide(), fraction).Sub(origin)
}

// seen returns a point of the path, as the shape sees it.
func (s *Sweep) seen(fraction float64) geom.Vec {
	if s.time(fraction) == 0 {
		return s.path.From
	}
	back := geom.Degrees(-float64(s.motion.Turn) * s.time(fraction))
	return back.Apply(s.arm(fraction)).Add(s.motion.Start.Position.Wide()).Narrow()
}

// heading is the derivative of seen.
func (s *Sweep) heading(fraction float64) geom.Vec64 {
	angle := float64(s.motion.Turn) * radiansPerDegree * (s.time(1) - s.time(0))
	way := s.arm(1).Sub(s.arm(0)).Sub(s.arm(fraction).Perp().Scale(angle))
	return geom.Degrees(-float64(s.motion.Turn) * s.time(fraction)).Apply(way)
}

// stray bounds how far the bent path is from a chord. An arm r that changes
// steadily by v while it turns through an angle a has an acceleration of at most
// a*a*|r| + 2*a*|v|, and a curve is within an eighth of that of its chord.
func (s *Sweep) stray(c *chord) float64 {
	angle := math.Abs(float64(s.motion.Turn) * radiansPerDegree * (s.time(c.hi) - s.time(c.lo)))
	first, last := s.arm(c.lo), s.arm(c.hi)
	return angle * (float64(angle*max(first.Len(), last.Len())) + float64(2*last.Sub(first).Len())) / 8
}

// skirts reports whether the path comes within a margin of going into or out of the outline.
func (o *Outline) skirts(p *Path, margin float64) bool {
	clearance := o.clearance(p)
	var unused Span
	for i := range o.Edges() {
		a, b := o.Edge(i)
		outer := rounded{a: a.Wide(), b: b.Wide(), radius: clearance + margin}
		inner := rounded{a: a.Wide(), b: b.Wide(), radius: clearance - margin}
		deep := inner.radius > 0 && inner.holds(p.From.Wide()) && inner.holds(p.To.Wide())
		if !deep && !p.Passes(a, b, outer.radius) && p.round(&outer, &unused) {
			return true
		}
	}
	return false
}

// restore returns a span of a chord as one of the whole path, in the world.
func (s *Sweep) restore(span Span, c *chord) Span {
	if !s.bends() {
		return span
	}
	whole := func(t float32, normal geom.Vec) (float32, geom.Vec) {
		fraction := c.lo + float64(float64(t)*(c.hi-c.lo))
		return float32(fraction), geom.Degrees(float64(s.motion.Turn) * s.time(fraction)).Apply(normal.Wide()).Narrow()
	}
	span.Enter, span.Normal = whole(span.Enter, span.Normal)
	span.Exit, span.ExitNormal = whole(span.Exit, span.ExitNormal)
	return span
}

// First is [Outline.First].
func (s *Sweep) First() (first Span, found bool) {
	return s.earliest(func(c chord) (Span, bool) { return s.outline.First(&c.Path) })
}

// Pressed is [Outline.Pressed].
func (s *Sweep) Pressed() (first Span, found bool) {
	if s.bends() && s.path.Radius > 0 {
		return s.pressedOnBend()
	}
	return s.earliest(func(c chord) (Span, bool) { return s.outline.Pressed(&c.Path, c.nears) })
}

// pressedOnBend is Pressed for a circle that may overlap a turning shape. The path itself must be closing
// in where a chord starts: a bounce at any other point would change nothing, and come again without end.
// So the circle may sink deeper until the next chord or the next path, though its centre never gets through.
func (s *Sweep) pressedOnBend() (first Span, found bool) {
	rounding := float64(geom.Tolerance(s.path.From, s.path.To))
	first, found = s.earliest(func(c chord) (Span, bool) {
		return s.outline.Pressed(&c.Path, func(away geom.Vec64) bool {
			return c.nears(away) && away.Unit().Dot(s.heading(c.lo)) < -rounding
		})
	})
	centre := *s
	centre.path.Radius = 0
	if span, touches := centre.Pressed(); touches && (!found || span.Enter < first.Enter) {
		return span, true
	}
	return first, found
}

// earliest returns what a test finds on the first chord on which it finds anything.
// The test takes its chord by value, since a pointer would escape to the heap.
func (s *Sweep) earliest(test func(chord) (Span, bool)) (first Span, found bool) {
	s.chords(func(c chord) bool {
		if first, found = test(c); found {
			first = s.restore(first, &c)
		}
		return !found
	})
	return first, found
}

// AppendSpans is [Outline.AppendSpans].
func (s *Sweep) AppendSpans(dst []Span) []Span {
	start := len(dst)
	s.chords(func(c chord) bool {
		n := len(dst)
		dst = s.outline.AppendSpans(dst, &c.Path)
		for _, span := range dst[n:] {
			span = s.restore(span, &c)
			if span.Inside && n > start { // it goes on from the last chord
				last := &dst[n-1]
				last.Exit, last.ExitNormal = span.Exit, span.ExitNormal
				last.Open = span.Open
				continue
			}
			dst[n] = span
			n++
		}
		dst = dst[:n]
		return true
	})
	return dst
}

// Lean is [Outline.Lean]. A skin rounds off the corners of what moves, so that
// the surface met first is in the open.
func (s *Sweep) Lean(enter float32) float32 {
	if s.motion != nil {
		return -enter
	}
	return s.outline.Lean(&s.path, enter)
}

// origin returns the start of the path, as the shape sees it.
func (s *Sweep) origin() geom.Vec {
	if s.motion == nil {
		return s.path.From
	}
	return s.seen(0)
}

// Gap returns how far the centre of the path starts from the shape, skin aside,
// and the normal there. That is zero if it starts inside.
func (s *Sweep) Gap() (gap float32, normal geom.Vec) {
	from := s.origin()
	if _, normal = s.outline.Closest(from); normal.IsZero() {
		return 0, normal
	}
	return float32(s.outline.away(from).Len() - float64(s.outline.Radius)), s.restore(Span{Normal: normal}, &chord{}).Normal
}

// EachGap is [Sweep.Gap] for each edge in turn. It visits none if the path starts inside.
func (s *Sweep) EachGap(visit func(gap float32, normal geom.Vec)) {
	from := s.origin()
	if _, normal := s.outline.Closest(from); normal.IsZero() {
		return
	}
	for i := range s.outline.Edges() {
		away := s.outline.awayFrom(i, from)
		visit(float32(away.Len()-float64(s.outline.Radius)), s.restore(Span{Normal: away.Unit().Narrow()}, &chord{}).Normal)
	}
}
