package spatial

import (
	"slices"

	"github.com/salvo-sim/salvo/layers"
)

// A Crossing is one passage of a ray through a collider, with what
// penetration and bouncing need to know of it.
type Crossing struct {
	Hit
	Exit       float32 // the fraction at which the ray leaves, or 1
	ExitNormal Vec     // outwards, unless Open
	// Face is the normal of the surface that this collider forms with those
	// entered at the same point. At a seam it is that of the flat wall.
	Face   Vec
	Motion Vec // the collider's, over the whole tick

	// Whole is the body's first hitbox, or else the collider itself.
	Whole   Handle
	Open    bool // the ray ends while still touching the collider
	Solid   bool // the collider has an inside: it is not a segment
	ToFloor layers.Floor

	piece piece
}

// AppendCrossings appends every passage of the ray through a collider, in
// order of T and then of ID. A concave polygon may have several.
func (s *Space) AppendCrossings(dst []Crossing, r Ray) ([]Crossing, error) {
	if err := r.Validate(); err != nil {
		return dst, err
	}
	start := len(dst)
	s.eachCollider(&r, func(slot int32) {
		o, p := s.frame(&r, slot)
		first := len(dst)
		dst = o.appendSpans(dst, &p)
		for i := first; i < len(dst); i++ {
			s.describe(&dst[i], slot)
		}
	})
	if len(dst)-start > 1 {
		slices.SortFunc(dst[start:], func(a, b Crossing) int { return s.compareHits(a.Hit, b.Hit) })
		dst = dst[:start+len(slices.CompactFunc(dst[start:], func(a, b Crossing) bool { return a.Hit == b.Hit }))]
		s.shareFaces(&r, dst[start:])
	}
	return dst, nil
}

func (s *Space) describe(c *Crossing, slot int32) {
	r := &s.records[slot]
	c.Hit, c.Face = s.hit(slot, c.piece), c.piece.normal
	c.Exit, c.Open = c.piece.exit, c.piece.open
	if !c.Open {
		c.ExitNormal = c.piece.exitNormal
	}
	c.Whole, c.Motion, c.ToFloor = s.handle(r.root), s.motion(r), r.toFloor
	c.Solid = r.shape.form != FormSegment
}

// shareFaces gives walls that are entered at the same point the normal of the
// one that leans most.
func (s *Space) shareFaces(r *Ray, crossings []Crossing) {
	near, length := Tolerance(r.From, r.To), r.To.Sub(r.From).Len()
	wall := func(c *Crossing) bool { return !c.Body && !c.Link && !c.Inside }
	lean := func(c *Crossing) float32 {
		o, p := s.frame(r, c.Collider.slot())
		return o.lean(&p, &c.piece)
	}
	for len(crossings) > 0 {
		n, best := 0, (*Crossing)(nil)
		for ; n < len(crossings) && (crossings[n].T-crossings[0].T)*length <= near; n++ {
			if c := &crossings[n]; wall(c) && (best == nil || lean(c) > lean(best)) {
				best = c
			}
		}
		for i := range n {
			if wall(&crossings[i]) {
				crossings[i].Face = best.Normal
			}
		}
		crossings = crossings[n:]
	}
}
