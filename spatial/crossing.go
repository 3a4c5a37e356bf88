package spatial

import (
	"slices"

	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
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
	Motion Vec     // of the collider's Position, over the whole tick
	Turn   float32 // and of its Angle

	// Whole is the body's first hitbox, or else the collider itself.
	Whole   Handle
	Open    bool // the ray ends while still touching the collider
	Solid   bool // the collider has an inside: it is not a segment
	ToFloor layers.Floor
}

// AppendCrossings is [Space.AppendCrossings].
func (v View) AppendCrossings(dst []Crossing, r Ray) ([]Crossing, error) {
	var inner collision.Ray
	if err := v.ray(&inner, &r); err != nil {
		return dst, err
	}
	start := len(dst)
	var spans [32]narrowphase.Span // enough for a ray that meets sixteen edges of one polygon
	v.view.EachCrossing(&inner, spans[:0], func(c collision.Crossing) { dst = append(dst, v.crossing(&c)) })
	slices.SortFunc(dst[start:], func(a, b Crossing) int { return v.compareHits(a.Hit, b.Hit) })
	dst = dst[:start+len(slices.CompactFunc(dst[start:], func(a, b Crossing) bool { return a.Hit == b.Hit }))]
	v.shareFaces(&inner, dst[start:])
	return dst, nil
}

func (v View) crossing(c *collision.Crossing) Crossing {
	motion := v.view.Motion(c.Handle)
	x := Crossing{
		Exit: c.Exit, Face: Vec(c.Normal), Motion: Vec(motion.Shift()), Turn: motion.Turn,
		Whole: Handle(c.Whole), Open: c.Open, Solid: c.Solid(), ToFloor: v.view.ToFloor(c.Handle),
	}
	x.set(c)
	if !c.Open {
		x.ExitNormal = Vec(c.ExitNormal)
	}
	return x
}

// shareFaces gives walls that are entered at the same point the normal of the one that is most exposed.
func (v View) shareFaces(r *collision.Ray, crossings []Crossing) {
	near, length := Tolerance(Vec(r.From), Vec(r.To)), r.To.Sub(r.From).Len()
	wall := func(c *Crossing) bool { return !c.Body && !c.Link && !c.Sensor && !c.Inside }
	exposure := func(c *Crossing) float32 { return v.view.Exposure(r, v.fixture(c.Collider), c.T) }
	for len(crossings) > 0 {
		var best *Crossing
		n := 0
		for ; n < len(crossings) && (crossings[n].T-crossings[0].T)*length <= near; n++ {
			if c := &crossings[n]; wall(c) && (best == nil || exposure(c) > exposure(best)) {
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
