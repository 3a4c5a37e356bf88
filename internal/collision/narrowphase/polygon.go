package narrowphase

import (
	"math"

	"github.com/salvo-sim/salvo/internal/geom"
)

// Plain settles the usual cases of a path of no radius against a still polygon: those in which
// it has one span at most, and otherwise stays clear of every edge by more than rounding.
// The span is that of [Sweep.AppendSpans]. For any other sweep, the verdict is [Unsure].
func (s *Sweep) Plain(span *Span) Verdict {
	if s.motion != nil || s.path.Radius > 0 || s.outline.Form != Polygon {
		return Unsure
	}
	return s.outline.plain(&s.path, span)
}

// A cut is where the line of a path crosses an edge.
type cut struct {
	a, b   geom.Vec // the edge
	at     float64  // the fraction of the path, which may lie beyond its ends
	margin float64  // the fractions to each side of that in which the path is near the edge's line
}

func (p *Path) cut(a, b geom.Vec, near float64) cut {
	edge := b.Wide().Sub(a.Wide())
	closing := p.delta().Cross(edge)
	return cut{a, b, a.Wide().Sub(p.From.Wide()).Cross(edge) / closing, near * edge.Len() / math.Abs(closing)}
}

func (c *cut) clears(fraction float64) bool { return math.Abs(fraction-c.at) > c.margin }

func (o *Outline) plain(p *Path, s *Span) Verdict {
	const tolerances = 4 // well above the few float32 steps by which a point is lifted off an edge
	near := tolerances * float64(geom.Tolerance(p.From, p.To))
	from, way := p.From.Wide(), p.delta()
	nearLine := near * way.Len()
	side := func(v geom.Vec) float64 { return way.Cross(v.Wide().Sub(from)) }

	var cuts [2]cut // those on the path
	count, inside := 0, false
	a := o.Point(o.Edges() - 1)
	aOnLeft := side(a) > 0
	for i := range o.Edges() {
		b := o.Point(i)
		sideB := side(b)
		if math.Abs(sideB) <= nearLine {
			return Unsure
		}
		if aOnLeft != (sideB > 0) {
			switch c := p.cut(a, b, near); {
			case !c.clears(0) || !c.clears(1):
				return Unsure
			case c.at < 0:
				inside = !inside
			case c.at < 1 && count == len(cuts):
				return Unsure
			case c.at < 1:
				cuts[count] = c
				count++
			}
		}
		a, aOnLeft = b, sideB > 0
	}
	return p.between(cuts[:count], inside, s)
}

// between sets s to the span of a path that has some cuts, and starts inside or not.
func (p *Path) between(cuts []cut, inside bool, s *Span) Verdict {
	if len(cuts) == 2 {
		if inside || !cuts[0].clears(cuts[1].at) || !cuts[1].clears(cuts[0].at) {
			return Unsure
		}
		if cuts[1].at < cuts[0].at {
			cuts[0], cuts[1] = cuts[1], cuts[0]
		}
	}
	switch {
	case inside:
		*s = Span{Inside: true}
	case len(cuts) == 0:
		return Missed
	default:
		*s, _ = p.segment(cuts[0].a, cuts[0].b)
		cuts = cuts[1:]
	}
	if len(cuts) == 0 {
		s.Exit, s.Open = 1, true
		return Touched
	}
	exit, _ := p.segment(cuts[0].a, cuts[0].b)
	s.Exit, s.ExitNormal = exit.Exit, exit.ExitNormal
	return Touched
}
