package spatial

import (
	"math"

	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/layers"
)

// A footprint is what the index knows of a collider, or of a whole body.
type footprint struct {
	box         kernel.Box  // around every hitbox, all through this tick's move
	mask        layers.Mask // of all the hitboxes together; zero if nothing is indexed
	swept, body bool
}

func (s *Space) footprintOf(slot int32) footprint {
	root := &s.records[slot]
	if !root.live || root.root != slot {
		return footprint{}
	}
	motion := s.motion(root).wide()
	axis := root.shape.axis()
	if motion != (vec64{}) && (root.next != 0 || root.shape.form == FormCircle) {
		axis = motion.unit().narrow()
	}
	f, u, v := footprint{swept: motion != vec64{}, body: root.body}, noInterval(), noInterval()
	for ; slot != 0; slot = s.records[slot].next {
		r := &s.records[slot]
		f.mask |= r.mask
		r.shape.project(r.position, axis.wide(), &u, &v)
	}
	u.sweepBack(motion.dot(axis.wide()))
	v.sweepBack(motion.dot(axis.wide().perp()))

	// Twice the slack also covers the thickness given to a moving segment.
	pad := float64(2 * kernel.Slack * (u.magnitude() + v.magnitude() + 0x1p-6))
	f.box = kernel.Box{
		UX: axis.X, UY: axis.Y,
		CU: float32(u.middle()), CV: float32(v.middle()),
		HU: float32(u.half() + pad), HV: float32(v.half() + pad),
	}
	return f
}

// axis returns the direction of a box that fits the shape closely: that of
// the best of its first few edges.
func (s *Shape) axis() Vec {
	best, least := Vec{1, 0}, math.Inf(1)
	if s.form == FormCircle {
		return best
	}
	o := outline{Shape: s}
	for i := range min(o.edges(), 8) {
		a, b := o.edge(i)
		along := b.wide().sub(a.wide()).unit()
		if along == (vec64{}) {
			continue
		}
		if o.edges() == 1 {
			return along.narrow()
		}
		u, v := noInterval(), noInterval()
		s.project(Vec{}, along, &u, &v)
		if area := u.half() * v.half(); area < least {
			best, least = along.narrow(), area
		}
	}
	return best
}

// project widens u and v to hold the shape's extent along and across axis.
func (s *Shape) project(offset Vec, axis vec64, u, v *interval) {
	for _, p := range s.points() {
		at := p.Add(offset).wide()
		u.include(at.dot(axis), float64(s.radius))
		v.include(at.dot(axis.perp()), float64(s.radius))
	}
}

type interval struct{ lo, hi float64 }

func noInterval() interval { return interval{math.MaxFloat64, -math.MaxFloat64} }

func (i *interval) include(x, radius float64) {
	if x-radius < i.lo {
		i.lo = x - radius
	}
	if x+radius > i.hi {
		i.hi = x + radius
	}
}

func (i *interval) sweepBack(by float64) {
	if by > 0 {
		i.lo -= by
	} else {
		i.hi -= by
	}
}

func (i *interval) middle() float64    { return float64((i.lo + i.hi) / 2) }
func (i *interval) half() float64      { return float64((i.hi - i.lo) / 2) }
func (i *interval) magnitude() float64 { return math.Abs(i.middle()) + i.half() }

// spine returns a band that holds the footprint's box, in units of length.
func (f *footprint) spine() band {
	long, short := vec64{float64(f.box.UX), float64(f.box.UY)}, vec64{float64(-f.box.UY), float64(f.box.UX)}
	centre := long.scale(float64(f.box.CU)).add(short.scale(float64(f.box.CV)))
	long, short = long.scale(float64(f.box.HU)), short.scale(float64(f.box.HV))
	if f.box.HV > f.box.HU {
		long, short = short, long
	}
	return band{centre.sub(long), centre.add(long), short.abs()}
}
