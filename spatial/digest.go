package spatial

import (
	"math"

	"github.com/salvo-sim/salvo/internal/collision/kernel"
)

// A record spans three cache lines, and most hits need only a few bytes of it.
// So the index keeps two short copies: a tag, and a digest of the commonest
// shapes. A hit found from a digest has the very bits that the record would give.

type tag struct {
	user       uint64
	generation uint32
	root       int32
}

// tag returns the zero tag for a stale handle.
func (x *index) tag(h Handle) tag {
	if slot := uint(uint32(h)); slot < uint(len(x.tags)) && x.tags[slot].generation == uint32(h>>32) {
		return x.tags[slot]
	}
	return tag{}
}

func (s *Space) summarise(slot int32) {
	r := &s.records[slot]
	s.index.tags[slot], s.index.digests[slot] = tag{}, kernel.Segment{}
	s.index.hasUser[slot] = r.live && r.user != 0
	if r.live {
		s.index.tags[slot] = tag{r.user, r.generation, r.root}
	}
	if !r.live || r.body || r.movedAt != 0 || r.link {
		return
	}
	o, d := outline{Shape: &r.shape, offset: r.position}, kernel.Segment{Generation: r.generation, Material: uint16(r.material)}
	switch {
	case o.form == FormSegment:
		a, b := ordered(o.edge(0))
		n := leftNormal(a, b)
		d.AX, d.AY, d.BX, d.BY, d.NX, d.NY = a.X, a.Y, b.X, b.Y, n.X, n.Y
	case r.shape.upright():
		b := r.shape.bounds().shift(r.position)
		d.AX, d.AY, d.BX, d.BY, d.NX, d.NY, d.Box = b.lo.X, b.lo.Y, b.lo.X, b.lo.Y, b.hi.X, b.hi.Y, true
	}
	s.index.digests[slot] = d
}

// upright reports whether the shape is an axis-aligned box.
func (s *Shape) upright() bool {
	p := s.points()
	if s.form != FormPolygon || len(p) != 4 {
		return false
	}
	one, other := Vec{p[2].X, p[0].Y}, Vec{p[0].X, p[2].Y}
	return p[1] == one && p[3] == other || p[1] == other && p[3] == one
}

// enterBox returns where a ray goes into a digest's box, if it plainly does so
// through one face, well clear of the corners.
func enterBox(from, to Vec, box *kernel.Segment) (t float32, normal Vec, ok bool) {
	d := to.Sub(from)
	xs, ys := [2]float32{box.AX, box.NX}, [2]float32{box.AY, box.NY}
	left, up := math.Float32bits(d.X)>>31, math.Float32bits(d.Y)>>31
	x, y, outwards := xs[left], ys[up], [2]float32{-1, 1}
	// Of the two faces turned towards the ray, it can only enter by the later.
	a, b, normal := Vec{x, ys[0]}, Vec{x, ys[1]}, Vec{X: outwards[left]}
	if (x-from.X)/d.X < (y-from.Y)/d.Y {
		a, b, normal = Vec{xs[0], y}, Vec{xs[1], y}, Vec{Y: outwards[up]}
	}
	t, ok, _ = kernel.Crossing(from.X, from.Y, to.X, to.Y, a.X, a.Y, b.X, b.Y)
	t = math.Float32frombits(math.Float32bits(t) &^ signBit)
	at, clearance := from.Add(d.Scale(t)), 4*Tolerance(from, to)
	clearOf := func(corner Vec) bool {
		gap := at.Sub(corner)
		return float32(gap.X*gap.X)+float32(gap.Y*gap.Y) > clearance*clearance
	}
	return t, normal, ok && clearOf(a) && clearOf(b)
}

const signBit = 1 << 31
