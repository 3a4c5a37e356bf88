package collision

import (
	"math"

	"github.com/salvo-sim/salvo/internal/collision/broadphase"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/internal/detmath"
	"github.com/salvo-sim/salvo/internal/geom"
)

// loosen returns a proxy for a whole that moves, with room for its next few
// ticks, and gives its place the leeway that goes with that.
func (s *Space) loosen(root int32, m *narrowphase.Motion) broadphase.Proxy {
	const (
		margin   = 0.125 // of its size, all round: enough for one that shuffles on the spot
		ahead    = 16    // ticks at its present velocity
		furthest = 2     // of its sizes: a longer box would be met by too many rays
	)
	p, proxy := &s.places[root], broadphase.Proxy{Tag: root}
	extent, reach := geom.NoBounds(), 0.0
	for slot := root; slot != 0; slot = s.records[slot].next {
		r := &s.records[slot]
		proxy.Mask |= r.Mask
		reach = max(reach, r.shape.Reach())
		if !p.turns {
			turned := r.shape.At(narrowphase.Pose{Angle: m.End.Angle})
			extent = extent.Union(turned.Bounds())
		}
	}
	if p.turns {
		extent = geom.Bounds{}.Grow(float32(reach))
	}
	size := max(extent.Size().X, extent.Size().Y)
	lead := geom.Bounds{}.Grow(furthest * size).Clamp(m.Shift().Scale(ahead)).Scale(s.stagger(root))
	leeway := geom.Around(m.Start.Position, m.End.Position).With(m.End.Position.Add(lead)).Grow(float32(margin * size))
	if both := leeway.Union(p.leeway); max(both.Size().X, both.Size().Y) <= (furthest+2*margin)*size { // one that dodges comes back
		leeway = both
	}
	if m.Shift().Len() > size {
		s.proxies.stretched = append(s.proxies.stretched, root)
	}

	u := interval{float64(leeway.Lo.X) + float64(extent.Lo.X), float64(leeway.Hi.X) + float64(extent.Hi.X)}
	v := interval{float64(leeway.Lo.Y) + float64(extent.Lo.Y), float64(leeway.Hi.Y) + float64(extent.Hi.Y)}
	proxy.Box = paddedBox(geom.V(1, 0), u, v)
	p.reach = float32(reach + float64(2*padding(u, v)))

	world := geom.Bounds{}.Grow(geom.MaxCoordinate - 1) // a unit short of the edge, which covers all rounding
	p.leeway = leeway.Intersect(world).Intersect(geom.Bounds{Lo: world.Lo.Sub(extent.Lo), Hi: world.Hi.Sub(extent.Hi)})
	return proxy
}

// stagger returns a factor near 1 that differs by slot and by tick. Without it, a crowd
// that sets off together would outrun all its proxies in one tick, again and again.
func (s *Space) stagger(slot int32) float32 {
	const spread = 0.75 // scatters a crowd within two or three refits
	return 1 + float32(spread*float32(detmath.Uniform(uint64(slot), s.history.stamp())-0.5))
}

// tightBox returns a box that fits an outline closely: the best of those along its first few edges.
func tightBox(o *narrowphase.Outline) kernel.Box {
	const tried = 8
	best, least := geom.V(1, 0), math.Inf(1)
	for i := range min(o.Edges(), tried) {
		a, b := o.Edge(i)
		axis := b.Wide().Sub(a.Wide()).Unit().Narrow()
		if axis.IsZero() {
			continue
		}
		u, v := project(o, axis)
		if area := u.half() * v.half(); area < least {
			best, least = axis, area
		}
	}
	if best.X == 0 || best.Y == 0 { // the broad phase has a quicker way with these
		best = geom.V(1, 0)
	}
	u, v := project(o, best)
	return paddedBox(best, u, v)
}

// project returns an outline's extent along and across an axis.
func project(o *narrowphase.Outline, axis geom.Vec) (u, v interval) {
	u = interval{math.MaxFloat64, -math.MaxFloat64}
	v = u
	for i := range o.Points() {
		at := o.Point(i).Wide()
		u.include(at.Dot(axis.Wide()), float64(o.Radius))
		v.include(at.Dot(axis.Wide().Perp()), float64(o.Radius))
	}
	return u, v
}

// padding is twice the slack of a box, which also covers the skin of what moves.
func padding(u, v interval) float64 {
	return float64(2 * kernel.Slack * (u.magnitude() + v.magnitude() + kernel.NearOrigin))
}

func paddedBox(axis geom.Vec, u, v interval) kernel.Box {
	pad := padding(u, v)
	return kernel.Box{
		UX: axis.X, UY: axis.Y,
		CU: float32(u.middle()), CV: float32(v.middle()),
		HU: float32(u.half() + pad), HV: float32(v.half() + pad),
	}
}

// An interval is a range of numbers.
type interval struct{ lo, hi float64 }

func (i *interval) include(x, radius float64) {
	i.lo, i.hi = min(i.lo, x-radius), max(i.hi, x+radius)
}

func (i *interval) middle() float64    { return float64((i.lo + i.hi) / 2) }
func (i *interval) half() float64      { return float64((i.hi - i.lo) / 2) }
func (i *interval) magnitude() float64 { return math.Abs(i.middle()) + i.half() }
