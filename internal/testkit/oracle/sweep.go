package oracle

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/salvo-sim/salvo/spatial"
)

// Times in this file are in ticks from the tick's start. A collider's Points are those of time 1.

// sweepStray is how far a chord may be from the curve that a turning collider sees.
const sweepStray = 1e-8

func (c *Collider) moving() bool { return c.Motion != r2.Vec{} || c.Turn != 0 }

// loose reports whether the library has to round the collider's points in a way of its own.
func (c *Collider) loose() bool { return c.moving() || c.Angle != 0 }

// Seen returns where a point of some time would be at the tick's end, if the collider carried it.
func (c *Collider) Seen(p r2.Vec, time float64) r2.Vec {
	return rotated(along(p, c.Motion, 1-time), c.Turn*(1-time), c.Pivot)
}

// placed is the inverse of Seen.
func (c *Collider) placed(p r2.Vec, time float64) r2.Vec {
	return along(rotated(p, c.Turn*(time-1), c.Pivot), c.Motion, time-1)
}

// facing returns what a direction of the tick's end was at some time.
func (c *Collider) facing(v r2.Vec, time float64) r2.Vec {
	return rotated(v, c.Turn*(time-1), r2.Vec{})
}

// Pace returns the velocity, in units a tick, of the collider's point that is at p.
func (c *Collider) Pace(p r2.Vec, time float64) r2.Vec {
	return along(c.Motion, left(r2.Sub(p, along(c.Pivot, c.Motion, time-1))), c.Turn)
}

// arm returns how far the collider reaches from its pivot.
func (c *Collider) arm() (reach float64) {
	for _, p := range c.Points {
		reach = max(reach, distance(p, c.Pivot))
	}
	return reach + c.Radius
}

// travel returns the furthest that any of its points goes in the tick.
func (c *Collider) travel() float64 {
	if c.Turn == 0 {
		return length(c.Motion)
	}
	return length(c.Motion) + math.Abs(c.Turn)*c.arm()
}

func (c *Collider) closestAt(p r2.Vec, time float64) r2.Vec {
	seen := c.Seen(p, time)
	if nearest := c.Closest(seen); nearest != seen {
		return c.placed(nearest, time)
	}
	return p
}

// At returns the collider standing still where it is at some time.
func (c *Collider) At(time float64) Collider {
	still := *c
	still.Points = make([]r2.Vec, len(c.Points))
	for i, p := range c.Points {
		still.Points[i] = c.placed(p, time)
	}
	still.Pivot, still.Angle = c.placed(c.Pivot, time), c.Angle+c.Turn*(time-1)
	still.Motion, still.Turn = r2.Vec{}, 0
	return still
}

// An anchor is a point that is fixed to a collider, however that is moved.
type anchor struct {
	to     spatial.Handle // zero for no anchor
	offset r2.Vec         // in the collider's own frame
}

func (c *Collider) anchor(p r2.Vec, time float64) anchor {
	return anchor{c.Handle, rotated(r2.Sub(c.Seen(p, time), c.Pivot), -c.Angle, r2.Vec{})}
}

func (c *Collider) anchored(a anchor, time float64) r2.Vec {
	return c.placed(r2.Add(c.Pivot, rotated(a.offset, c.Angle, r2.Vec{})), time)
}

// A sweep is a circle that flies straight and steadily through a part of the tick.
type sweep struct {
	from, to      r2.Vec
	radius        float64
	start, finish float64
}

func (s *sweep) time(t float64) float64 { return s.start + t*(s.finish-s.start) }

// spansOf returns the spans of a sweep through the collider. It overwrites buffer.
func (c *Collider) spansOf(buffer []span, s sweep) []span {
	if c.Turn == 0 || s.start == s.finish {
		buffer = c.spans(buffer, c.Seen(s.from, s.start), c.Seen(s.to, s.finish), s.radius)
	} else {
		buffer = c.appendCurved(buffer[:0], &s, 0, 1)
	}
	for i := range buffer {
		part := &buffer[i]
		part.in, part.out = c.facing(part.in, s.time(part.enter)), c.facing(part.out, s.time(part.exit))
	}
	return buffer
}

// appendCurved halves a part of a sweep, which a turning collider sees as a
// curve, until it is straight or is nowhere near the outline.
func (c *Collider) appendCurved(spans []span, s *sweep, lo, hi float64) []span {
	from, to := c.Seen(lerp(s.from, s.to, lo), s.time(lo)), c.Seen(lerp(s.from, s.to, hi), s.time(hi))
	turn := math.Abs(c.Turn) * (s.finish - s.start) * (hi - lo)
	way := length(along(r2.Sub(s.to, s.from), c.Motion, s.start-s.finish)) * (hi - lo)
	stray := turn * (2*way + turn*(distance(from, c.Pivot)+way)) / 8
	if stray > sweepStray && c.skirts(from, to, s.radius, stray) {
		middle := (lo + hi) / 2
		return c.appendCurved(c.appendCurved(spans, s, lo, middle), s, middle, hi)
	}
	var few [8]span
	for _, part := range c.spans(few[:], from, to, s.radius) {
		part.enter, part.exit = lo+part.enter*(hi-lo), lo+part.exit*(hi-lo)
		if n := len(spans); n > 0 && spans[n-1].exit >= part.enter {
			spans[n-1].exit, spans[n-1].out = part.exit, part.out
		} else {
			spans = append(spans, part)
		}
	}
	return spans
}

// skirts reports whether a swept circle may come within a margin of entering or leaving the shape.
func (s Shape) skirts(from, to r2.Vec, radius, margin float64) (near bool) {
	radius += s.Radius
	for a, b := range s.edges {
		if max(distance(from, closestOnLine(a, b, from)), distance(to, closestOnLine(a, b, to))) < radius-margin {
			return false
		}
		near = near || lineGap(a, b, from, to) <= radius+margin
	}
	return near
}
