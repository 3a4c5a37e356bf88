package spatial

import (
	"errors"
	"fmt"
	"slices"

	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/layers"
)

// Rays is a batch of rays, a field to a column. From, To and Floor have a row
// for each ray. The other columns have as many, or are nil.
type Rays struct {
	From, To []Vec
	Floor    []layers.Floor // joins the All of the ray's filter
	Radius   []float32
	Height   []float32
	Ignore   []Handle
	During   []Window
	Filters  []layers.Filter // each ray's own, in place of Filter

	Filter                   layers.Filter
	Links, Sensors, NoBodies bool
}

// Ray returns one of the rays.
func (b *Rays) Ray(i int) Ray {
	r := Ray{From: b.From[i], To: b.To[i], Filter: b.Filter, Links: b.Links, Sensors: b.Sensors, NoBodies: b.NoBodies}
	if b.Filters != nil {
		r.Filter = b.Filters[i]
	}
	r.Filter.All |= layers.On(b.Floor[i])
	if b.Radius != nil {
		r.Radius = b.Radius[i]
	}
	if b.Height != nil {
		r.Height = b.Height[i]
	}
	if b.Ignore != nil {
		r.Ignore = b.Ignore[i]
	}
	if b.During != nil {
		r.During = b.During[i]
	}
	return r
}

func (b *Rays) validateLengths() error {
	for _, c := range [...]struct {
		name   string
		rows   int
		absent bool
	}{
		{"To", len(b.To), false}, {"Floor", len(b.Floor), false},
		{"Radius", len(b.Radius), b.Radius == nil}, {"Height", len(b.Height), b.Height == nil},
		{"Ignore", len(b.Ignore), b.Ignore == nil}, {"During", len(b.During), b.During == nil},
		{"Filters", len(b.Filters), b.Filters == nil},
	} {
		if c.rows != len(b.From) && !c.absent {
			return fmt.Errorf("a batch of %d rays has %d rows of %s", len(b.From), c.rows, c.name)
		}
	}
	return nil
}

// validate checks the rays from lo up to hi: a column at a time, and only if that fails a ray at a time.
func (b *Rays) validate(lo, hi int) error {
	valid := geom.AllInWorld(geom.Vecs(b.From[lo:hi])) && geom.AllInWorld(geom.Vecs(b.To[lo:hi])) && allFloors(b.Floor[lo:hi])
	valid = valid && all(part(b.Radius, lo, hi), validRadius) && all(part(b.Height, lo, hi), validHeight)
	valid = valid && all(part(b.During, lo, hi), Window.valid)
	for i := lo; i < hi && !valid; i++ {
		if err := errors.Join(b.Floor[i].Validate(), b.Ray(i).Validate()); err != nil {
			return fmt.Errorf("ray %d: %w", i, err)
		}
	}
	return nil
}

func allFloors(floors []layers.Floor) bool {
	var together layers.Floor
	for _, floor := range floors {
		together |= floor
	}
	return together < layers.Floors // which is a power of two
}

func all[E float32 | Window](column []E, valid func(E) bool) bool {
	return !slices.ContainsFunc(column, func(e E) bool { return !valid(e) })
}

// part returns some rows of a column that may be nil.
func part[E float32 | Window | Handle | layers.Filter](column []E, lo, hi int) []E {
	if column == nil {
		return nil
	}
	return column[lo:hi]
}

// A RayHit is the first hit of one ray in a batch.
type RayHit struct {
	Ray int
	Hit
}

// A Caster casts batches of rays, many times faster than one by one. It holds
// the working memory for that, so each goroutine needs its own. The zero Caster
// runs on the [Auto] kernel.
type Caster struct {
	caster  *collision.Caster
	rays    collision.Rays
	during  [kernel.Batch]collision.Window
	classes [kernel.Batch]collision.Class
}

// NewCaster returns a caster that runs on the given kernel.
func NewCaster(k Kernel) (*Caster, error) {
	k, err := k.Resolve()
	if err != nil {
		return nil, err
	}
	return &Caster{caster: collision.NewCaster(kernel.Named(k.String()))}, nil
}

// AppendFirstHits appends what [Space.Cast] would return for each ray that
// hits something, in the order of the rays. If a ray is invalid, it appends nothing.
func (c *Caster) AppendFirstHits(dst []RayHit, s *Space, rays *Rays) ([]RayHit, error) {
	if s == nil {
		return dst, errors.New("the space is nil")
	}
	return s.now().AppendFirstHits(dst, c, rays)
}

// AppendFirstHits is [Caster.AppendFirstHits].
func (v View) AppendFirstHits(dst []RayHit, c *Caster, rays *Rays) ([]RayHit, error) {
	switch {
	case c == nil || rays == nil:
		return dst, errors.New("the caster or the batch of rays is nil")
	case !v.view.Valid():
		return dst, errForgotten
	}
	if err := rays.validateLengths(); err != nil {
		return dst, err
	}
	if c.caster == nil {
		fastest, _ := Auto.Resolve() // there is always one
		c.caster = collision.NewCaster(kernel.Named(fastest.String()))
	}
	longest := min(len(rays.From), kernel.Batch)
	kernel.Fill(c.classes[:longest], classes(rays.Links, rays.Sensors, rays.NoBodies))
	kernel.Fill(c.during[:longest], v.window(Window{}))
	hits := dst
	for lo := 0; lo < len(rays.From); lo += kernel.Batch {
		hi := min(lo+kernel.Batch, len(rays.From))
		if err := rays.validate(lo, hi); err != nil {
			return dst, err
		}
		c.load(v, rays, lo, hi)
		c.caster.Cast(v.view, &c.rays)
		hits = c.appendHits(hits, lo)
	}
	return hits, nil
}

// load completes the core's form of the rays from lo up to hi.
func (c *Caster) load(v View, rays *Rays, lo, hi int) {
	n := hi - lo
	for i, w := range part(rays.During, lo, hi) {
		c.during[i] = v.window(w)
	}
	c.rays = collision.Rays{
		From: geom.Vecs(rays.From[lo:hi]), To: geom.Vecs(rays.To[lo:hi]), Floor: rays.Floor[lo:hi],
		During: c.during[:n], Classes: c.classes[:n], Among: c.classes[0],
		Radius: part(rays.Radius, lo, hi), Height: part(rays.Height, lo, hi),
		Ignore: collision.Handles(part(rays.Ignore, lo, hi)), Filters: part(rays.Filters, lo, hi),
		Filter: rays.Filter,
	}
	if rays.Filters != nil { // what they all need spares the broad phase some planes and boxes
		c.rays.Filter = layers.Filter{All: layers.AllLayers}
		for _, f := range c.rays.Filters {
			c.rays.Filter.All &= f.All
		}
	}
}

// appendHits appends those of the batch that starts at ray lo.
func (c *Caster) appendHits(dst []RayHit, lo int) []RayHit {
	caster := c.caster
	next, count := len(dst), caster.Hit.Len()
	dst = slices.Grow(dst, count)[:next+count]
	for i := range caster.Hit.All() {
		first, h := caster.First(i), &dst[next]
		next++
		h.Ray = lo + int(i)
		if !first.Brief() {
			h.set(caster.Detail(first))
			continue
		}
		h.Hit = Hit{} // a still wall, met from outside
		h.Collider, h.Material = Handle(first.Handle), MaterialID(first.Material)
		h.T, h.Normal = first.Enter(), Vec(caster.Normal(first))
	}
	return dst
}
