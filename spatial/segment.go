package spatial

import (
	"math"

	"github.com/salvo-sim/salvo/internal/collision/kernel"
)

// A path is a ray as one collider sees it, with that collider's motion taken out.
type path struct {
	from, to Vec
	radius   float32
}

// A piece is a stretch of a path that touches part of a shape.
type piece struct {
	enter, exit        float32
	normal, exitNormal Vec
	lean               float32 // see leanOf; not yet known if it crosses
	edge               uint16
	crosses            bool // the path meets that edge at one point
	inside             bool // the path starts in it
	open               bool // the path ends in it
	toggles            bool // the path passes into or out of a polygon here
}

// leftNormal returns the unit normal on the left of the segment from a to b.
func leftNormal(a, b Vec) Vec { return b.wide().sub(a.wide()).perp().unit().narrow() }

// facing turns a segment's left normal towards a ray that crosses it.
func facing(left Vec, leftwards bool) Vec {
	sign := float32(1)
	if leftwards {
		sign = -1
	}
	// Adding zero keeps a negative zero out of results.
	return left.Scale(sign).Add(Vec{})
}

// segment returns where the centre of the path meets the segment from a to b.
func (p *path) segment(a, b Vec) (piece, bool) {
	a, b = ordered(a, b)
	t, crosses, misses := kernel.Crossing(p.from.X, p.from.Y, p.to.X, p.to.Y, a.X, a.Y, b.X, b.Y)
	if misses {
		return piece{}, false
	}
	t, leftwards, open := max(t, -t), t > 0, false
	if !crosses {
		sideA, sideB := orient(p.from, p.to, a), orient(p.from, p.to, b)
		start, end := orient(a, b, p.from), orient(a, b, p.to)
		switch {
		case sameSide(sideA, sideB) || sameSide(start, end):
			return piece{}, false
		case sideA == 0 && sideB == 0:
			return p.collinear(a, b)
		case start == 0 || end == 0 || sideA != 0 && sideB != 0:
			t = float32(math.Abs(start / (start - end)))
		case sideA == 0: // every edge at a vertex must give the same t
			t = float32(clamp01(p.project(a)))
		default:
			t = float32(clamp01(p.project(b)))
		}
		leftwards, open = end > start, end == 0
	}
	normal := facing(leftNormal(a, b), leftwards)
	return piece{enter: t, exit: t, normal: normal, exitNormal: facing(normal, true), crosses: true, open: open}, true
}

// ordered puts a segment's ends in a fixed order, so that no bit of an answer
// depends on which was given first.
func ordered(a, b Vec) (Vec, Vec) {
	if b.X < a.X || b.X == a.X && b.Y < a.Y {
		return b, a
	}
	return a, b
}

// collinear returns the overlap of the path and a segment on the same line.
func (p *path) collinear(a, b Vec) (piece, bool) {
	extent := bounds{a, a}.union(bounds{b, b})
	if !extent.overlaps(bounds{p.from, p.from}.union(bounds{p.to, p.to})) {
		return piece{}, false
	}
	if p.from == p.to {
		return piece{exit: 1, inside: true, open: true}, true
	}
	ta, tb := clamp01(p.project(a)), clamp01(p.project(b))
	ahead := p.delta().unit().narrow()
	return piece{
		enter: float32(min(ta, tb)), exit: float32(max(ta, tb)),
		normal: facing(ahead, true), exitNormal: ahead, lean: -1,
		open: extent.overlaps(bounds{p.to, p.to}),
	}, true
}

// leanOf says how far the segment reaches back towards the path's start from
// where they meet, as a cosine. Of several edges that meet at a point, the
// one that leans most is sure to be in the open; the others may be buried.
func (p *path) leanOf(a, b Vec, t float32) float32 {
	at, back := p.from.wide().lerp(p.to.wide(), float64(t)), p.delta().unit().scale(-1)
	lean, near := -1.0, float64(Tolerance(p.from, p.to))
	for _, end := range [...]Vec{a, b} {
		arm := end.wide().sub(at)
		if length := arm.length(); length > near {
			lean = max(lean, arm.dot(back)/length)
		}
	}
	return float32(lean)
}

func (p *path) delta() vec64 { return p.to.wide().sub(p.from.wide()) }

// project returns the fraction of the path that is nearest to v.
func (p *path) project(v Vec) float64 {
	d := p.delta()
	return v.wide().sub(p.from.wide()).dot(d) / d.dot(d)
}

func sameSide(a, b float64) bool { return a > 0 && b > 0 || a < 0 && b < 0 }

func clamp01(t float64) float64 { return min(max(t, 0), 1) }

// Tolerance returns the distance below which points near a and b cannot be
// told apart reliably: a few times the spacing of float32 values there.
func Tolerance(a, b Vec) float32 {
	size := func(x float32) uint32 { return math.Float32bits(x) &^ (1 << 31) }
	largest := math.Float32frombits(max(size(a.X), size(a.Y), size(b.X), size(b.Y), size(0x1p-6)))
	return float32(largest * 0x1p-21)
}
