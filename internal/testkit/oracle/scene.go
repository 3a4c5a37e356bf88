package oracle

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A Collider is a shape where the tick's end finds it.
type Collider struct {
	Shape
	Motion r2.Vec // over the whole tick

	Handle   spatial.Handle
	Whole    spatial.Handle // its body's first hitbox, or Handle again
	Mask     layers.Mask
	Material string
	User     uint64
	ID       uint32
	Body     bool
	Moved    bool // in this tick
	Link     bool
	ToFloor  layers.Floor
}

// spansDuring returns the spans of a ray that flies in a part of the tick.
func (c *Collider) spansDuring(buffer []span, from, to r2.Vec, radius, since, until float64) []span {
	return c.spans(buffer, along(from, c.Motion, since), along(to, c.Motion, until), radius)
}

// A Scene is a list of colliders, all of which every question tries.
type Scene []Collider

// A Ray is a [spatial.Ray] in float64.
type Ray struct {
	From, To     r2.Vec
	Radius       float64
	Since, Until float64
	Filter       layers.Filter
	Ignore       spatial.Handle
	Links        bool
}

// NewRay widens a ray of the library's.
func NewRay(r spatial.Ray) Ray {
	return Ray{Vec(r.From), Vec(r.To), float64(r.Radius), float64(r.During.Since), float64(r.During.Until), r.Filter, r.Ignore, r.Links}
}

// A Hit is where a ray first touches a collider.
type Hit struct {
	*Collider
	T      float64
	Normal r2.Vec // zero if the ray starts in contact
}

// Hits returns the ray's first hit on each collider, in order of T and then of ID.
func (s Scene) Hits(r Ray) []Hit {
	var hits []Hit
	ignored := s.wholeOf(r.Ignore)
	for i := range s {
		c := &s[i]
		if !selects(r.Filter, c.Mask) || c.Whole == ignored || c.Link && !r.Links {
			continue
		}
		if spans := c.spansDuring(nil, r.From, r.To, r.Radius, r.Since, r.Until); len(spans) > 0 {
			hits = append(hits, Hit{c, spans[0].enter, spans[0].in})
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Or(cmp.Compare(a.T, b.T), cmp.Compare(a.ID, b.ID)) })
	return hits
}

// Overlaps returns the colliders that match the filter and come within a
// margin of the shape. Links are not among them.
func (s Scene) Overlaps(shape Shape, filter layers.Filter, margin float64) []spatial.Handle {
	var found []spatial.Handle
	for _, c := range s {
		if selects(filter, c.Mask) && !c.Link && c.Gap(shape) <= margin {
			found = append(found, c.Handle)
		}
	}
	return found
}

// Find returns the collider that has a handle, or nil.
func (s Scene) Find(h spatial.Handle) *Collider {
	for i := range s {
		if s[i].Handle == h {
			return &s[i]
		}
	}
	return nil
}

func (s Scene) wholeOf(h spatial.Handle) spatial.Handle {
	if c := s.Find(h); c != nil {
		return c.Whole
	}
	return 0
}

func selects(f layers.Filter, m layers.Mask) bool {
	return m&f.All == f.All && (f.Any == 0 || m&f.Any != 0) && m&f.None == 0
}
