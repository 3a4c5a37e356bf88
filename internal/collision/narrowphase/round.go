package narrowphase

import (
	"math"

	"github.com/salvo-sim/salvo/internal/geom"
)

// A rounded is every point within a radius of its core, which is the segment
// from a to b or the upright box with those corners.
type rounded struct {
	a, b   geom.Vec64
	radius float64
	box    bool
}

// away returns the way to p from the nearest point of the core.
func (r *rounded) away(p geom.Vec64) geom.Vec64 { return awayFromCore(r.a, r.b, r.box, p) }

func awayFromCore(a, b geom.Vec64, box bool, p geom.Vec64) geom.Vec64 {
	switch {
	case box:
		return p.Sub(geom.V64(clamp(p.X, a.X, b.X), clamp(p.Y, a.Y, b.Y)))
	case a == b: // a circle, which needs no call
		return p.Sub(a)
	}
	return p.Sub(closestOnSegment(a, b, p))
}

func (r *rounded) holds(p geom.Vec64) bool {
	away := r.away(p)
	return away.Dot(away) <= r.radius*r.radius
}

// round sets s to where the centre of the path is in r, and reports whether it ever is.
func (p *Path) round(r *rounded, s *Span) bool {
	from, to, d := p.From.Wide(), p.To.Wide(), p.delta()
	var in interval
	if r.box {
		in = r.boxInterval(from, d)
	} else {
		in = r.capsuleInterval(from, d)
	}

	// The ends are judged as points, so that two paths agree about an end
	// that they share, and the interval yields to that judgement.
	inside, open := r.holds(from), r.holds(to)
	if !inside && !open && !(in.enter <= in.exit && in.enter+in.exit >= 0 && in.enter+in.exit <= 2) {
		return false
	}
	*s = Span{Exit: 1, Inside: inside, Open: open}
	if !inside {
		enter := clamp01(in.enter)
		s.Enter, s.Normal = float32(enter), r.away(from.Lerp(to, enter)).Unit().Narrow()
	}
	if !open {
		exit := clamp(in.exit, float64(s.Enter), 1)
		s.Exit, s.ExitNormal = float32(exit), r.away(from.Lerp(to, exit)).Unit().Narrow()
	}
	return true
}

// An interval holds the values of t for which from + t*d is in a shape. If
// there are none, enter is above exit.
type interval struct{ enter, exit float64 }

func noInterval() interval { return interval{math.MaxFloat64, -math.MaxFloat64} }

func (i *interval) include(enter, exit float64) {
	if enter < i.enter {
		i.enter = enter
	}
	if exit > i.exit {
		i.exit = exit
	}
}

// includeDisc solves |from + t*d - centre| = radius.
func (i *interval) includeDisc(from, d, centre geom.Vec64, radius float64) {
	w, speed2 := centre.Sub(from), d.Dot(d)
	miss := w.Cross(d)
	if h2 := float64(radius*radius*speed2) - float64(miss*miss); h2 >= 0 && speed2 > 0 {
		middle, h := w.Dot(d), math.Sqrt(h2)
		i.include((middle-h)/speed2, (middle+h)/speed2)
	}
}

func (r *rounded) capsuleInterval(from, d geom.Vec64) interval {
	in := noInterval()
	in.includeDisc(from, d, r.a, r.radius)
	if r.a == r.b {
		return in
	}
	in.includeDisc(from, d, r.b, r.radius)

	e, w := r.b.Sub(r.a), from.Sub(r.a)
	across, width := e.Cross(d), float64(r.radius*e.Len())
	if across == 0 {
		return in
	}
	for _, side := range [...]float64{-width, width} {
		t := (side - e.Cross(w)) / across
		if along := w.Add(d.Scale(t)).Dot(e); along >= 0 && along <= e.Dot(e) {
			in.include(t, t)
		}
	}
	return in
}

// boxInterval clips the line to the box grown by the radius. An end that falls
// beyond a corner of the core is then moved to that corner's disc.
func (r *rounded) boxInterval(from, d geom.Vec64) interval {
	x := slab(from.X, d.X, r.a.X-r.radius, r.b.X+r.radius)
	y := slab(from.Y, d.Y, r.a.Y-r.radius, r.b.Y+r.radius)
	in := x.intersect(y)
	if in.enter > in.exit || d == (geom.Vec64{}) {
		return noInterval()
	}
	corner := func(t float64) interval {
		at := from.Add(d.Scale(t))
		away := r.away(at)
		if away.X == 0 || away.Y == 0 {
			return in
		}
		disc := noInterval()
		disc.includeDisc(from, d, at.Sub(away), r.radius)
		return disc
	}
	return interval{corner(in.enter).enter, corner(in.exit).exit}
}

// slab returns where from + t*d is between lo and hi.
func slab(from, d, lo, hi float64) interval {
	switch {
	case d > 0:
		return interval{(lo - from) / d, (hi - from) / d}
	case d < 0:
		return interval{(hi - from) / d, (lo - from) / d}
	case from < lo || from > hi:
		return noInterval()
	}
	return interval{-math.MaxFloat64, math.MaxFloat64}
}

func (i interval) intersect(j interval) interval {
	if j.enter > i.enter {
		i.enter = j.enter
	}
	if j.exit < i.exit {
		i.exit = j.exit
	}
	return i
}

func closestOnSegment(a, b, p geom.Vec64) geom.Vec64 {
	e := b.Sub(a)
	if e == (geom.Vec64{}) {
		return a
	}
	// Which end is nearer is a toss of a coin. Numbers that are not negative compare as their bits do, with no branch.
	const one = 0x3ff << 52
	t := int64(math.Float64bits(p.Sub(a).Dot(e) / e.Dot(e)))
	return a.Lerp(b, math.Float64frombits(uint64(min(max(t, 0), one))))
}
