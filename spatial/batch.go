package spatial

import (
	"errors"
	"fmt"

	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/layers"
)

// Rays is a batch of rays, a field to a column. From, To and Floor have a row
// for each ray. The other columns have as many, or are nil.
type Rays struct {
	From, To []Vec
	Floor    []layers.Floor // joins Filter.All
	Radius   []float32
	Ignore   []Handle
	During   []Window

	Filter          layers.Filter
	Links, NoBodies bool
}

// Ray returns one of the rays.
func (b *Rays) Ray(i int) Ray {
	r := Ray{From: b.From[i], To: b.To[i], Filter: b.Filter, Links: b.Links, NoBodies: b.NoBodies}
	r.Filter.All |= layers.On(b.Floor[i])
	if b.Radius != nil {
		r.Radius = b.Radius[i]
	}
	if b.Ignore != nil {
		r.Ignore = b.Ignore[i]
	}
	if b.During != nil {
		r.During = b.During[i]
	}
	return r
}

func (b *Rays) validate() error {
	for _, c := range [...]struct {
		name   string
		rows   int
		absent bool
	}{
		{"To", len(b.To), false}, {"Floor", len(b.Floor), false}, {"Radius", len(b.Radius), b.Radius == nil},
		{"Ignore", len(b.Ignore), b.Ignore == nil}, {"During", len(b.During), b.During == nil},
	} {
		if c.rows != len(b.From) && !c.absent {
			return fmt.Errorf("a batch of %d rays has %d rows of %s", len(b.From), c.rows, c.name)
		}
	}
	return nil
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
	wave   kernel.Wave // first, so that its columns start on cache lines
	doubts [kernel.Batch]int32
	set    *kernel.Set
	empty  Space // stands in for a space that has no grid yet
}

// NewCaster returns a caster that runs on the given kernel.
func NewCaster(k Kernel) (*Caster, error) {
	k, err := k.Resolve()
	if err != nil {
		return nil, err
	}
	return &Caster{set: kernel.Named(k.String())}, nil
}

// AppendFirstHits appends what [Space.Cast] would return for each ray that
// hits something, in the order of the rays. If a ray is invalid, it appends nothing.
func (c *Caster) AppendFirstHits(dst []RayHit, s *Space, rays *Rays) ([]RayHit, error) {
	if s == nil || rays == nil {
		return dst, errors.New("the space or the batch of rays is nil")
	}
	if err := rays.validate(); err != nil {
		return dst, err
	}
	if c.set == nil {
		fastest, _ := Auto.Resolve() // there is always one
		c.set = kernel.Named(fastest.String())
	}
	if s.index.Cells == nil {
		if s = &c.empty; s.index.Cells == nil {
			s.rebuild()
		}
	}
	hits := dst
	for first := 0; first < len(rays.From); first += kernel.Batch {
		n := min(len(rays.From)-first, kernel.Batch)
		c.nominate(s, rays, first, n)
		var err error
		if hits, err = c.confirm(hits, s, rays, first, n); err != nil {
			return dst, err
		}
	}
	return hits, nil
}

// nominate has the kernel find, for some of the rays, the first box met.
func (c *Caster) nominate(s *Space, rays *Rays, first, n int) {
	w, x := &c.wave, &s.index
	w.Begin(n)
	clear(w.Radius[:n])
	if rays.Radius != nil {
		copy(w.Radius[:n], rays.Radius[first:])
	}
	clear(w.Ignore[:n])
	if rays.Ignore != nil {
		last, body := Handle(0), int32(0)
		for i, h := range rays.Ignore[first : first+n] {
			if h != last {
				last, body = h, s.bodyOf(h)
			}
			w.Ignore[i] = body
		}
	}

	from, to := kernel.Pairs(rays.From[first:first+n]), kernel.Pairs(rays.To[first:first+n])
	for class := range classesOf(rays.Filter) {
		c.set.Walk(w, &x.Grid, &x.planes[class], layerBits(rays.Filter.All, rays.NoBodies), from, to, kernel.Bytes(rays.Floor[first:first+n]))
	}
	for _, slot := range x.giants {
		e := &x.entries[slot]
		for i, floor := range rays.Floor[first : first+n] {
			if need := rays.Filter.All | layers.On(floor); e.mask&need == need {
				w.Offer(i, e.box, slot)
			}
		}
	}
	if rays.During != nil {
		for i, window := range rays.During[first : first+n] {
			if !window.whole() && !window.valid() {
				w.Nominee[i] = kernel.Unsure
			}
		}
	}
}
