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
	Pivot  r2.Vec  // its Position
	Angle  float64 // in radians
	Motion r2.Vec  // of the pivot, over the whole tick
	Turn   float64 // and about it
	Top    float64 // zero for none

	Handle   spatial.Handle
	Whole    spatial.Handle // its body's first hitbox, or Handle again
	Mask     layers.Mask
	Material string
	User     uint64
	ID       uint32
	Body     bool
	Moved    bool // in this tick
	Sensor   bool
	Link     bool
	ToFloor  layers.Floor
}

// NewCollider widens a collider of the library's, standing still.
func NewCollider(h spatial.Handle, c *spatial.Collider) Collider {
	return widen(h, c, appendPlaced(nil, c.Shape.AppendPoints(nil), c.Position, c.Angle))
}

func widen(h spatial.Handle, c *spatial.Collider, points []r2.Vec) Collider {
	return Collider{
		Shape: Shape{points, float64(c.Shape.Radius())}, Pivot: Vec(c.Position), Angle: Radians(c.Angle), Top: float64(c.Top),
		Handle: h, Whole: cmp.Or(c.PartOf, h), Mask: c.Mask, Material: c.Material, User: c.User, ID: c.ID,
		Body: c.Body, Sensor: c.Sensor, Link: c.Link, ToFloor: c.ToFloor,
	}
}

// on reports whether the projectiles of a floor can meet the collider.
func (c *Collider) on(floor layers.Floor) bool {
	return c.Mask&(1<<floor) != 0 && c.Mask&layers.Projectile != 0
}

func (c *Collider) reaches(height float64) bool { return c.Top == 0 || c.Top >= height }
func (c *Collider) wall() bool                  { return !c.Body && !c.Sensor && !c.Link }

// A Scene is a list of colliders, all of which every question tries.
type Scene []Collider

// A Ray is a [spatial.Ray] in float64.
type Ray struct {
	From, To                 r2.Vec
	Radius, Height           float64
	Since, Until             float64
	Filter                   layers.Filter
	Ignore                   spatial.Handle
	Links, Sensors, NoBodies bool
}

// NewRay widens a ray of the library's.
func NewRay(r spatial.Ray) Ray {
	return Ray{
		From: Vec(r.From), To: Vec(r.To), Radius: float64(r.Radius), Height: float64(r.Height),
		Since: float64(r.During.Since), Until: float64(r.During.Until),
		Filter: r.Filter, Ignore: r.Ignore, Links: r.Links, Sensors: r.Sensors, NoBodies: r.NoBodies,
	}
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
		if !selects(r.Filter, c.Mask) || c.Whole == ignored || !c.reaches(r.Height) {
			continue
		}
		if c.Link && !r.Links || c.Sensor && !r.Sensors || c.Body && !c.Link && r.NoBodies {
			continue
		}
		if spans := c.spansOf(nil, sweep{r.From, r.To, r.Radius, 1 - r.Since, 1 - r.Until}); len(spans) > 0 {
			hits = append(hits, Hit{c, spans[0].enter, spans[0].in})
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Or(cmp.Compare(a.T, b.T), cmp.Compare(a.ID, b.ID)) })
	return hits
}

// Overlaps returns the colliders that match the filter and come within a
// margin of the shape. Links and sensors are not among them.
func (s Scene) Overlaps(shape Shape, filter layers.Filter, margin float64) []spatial.Handle {
	var found []spatial.Handle
	for _, c := range s {
		if selects(filter, c.Mask) && !c.Link && !c.Sensor && c.Gap(shape) <= margin {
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
