package spatial

import (
	"fmt"
	"math"

	"github.com/salvo-sim/salvo/internal/kernel"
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
	n := len(b.From)
	fits := func(rows int, absent bool) bool { return rows == n || absent }
	if len(b.To) != n || len(b.Floor) != n ||
		!fits(len(b.Radius), b.Radius == nil) || !fits(len(b.Ignore), b.Ignore == nil) || !fits(len(b.During), b.During == nil) {
		return fmt.Errorf("a batch of %d rays has a column of another length", n)
	}
	return nil
}

// A RayHit is the first hit of one ray in a batch.
type RayHit struct {
	Ray int
	Hit
}

// A Caster casts batches of rays, many times faster than one by one. It holds
// the working memory for that, so each goroutine needs its own.
type Caster struct {
	wave  kernel.Wave // first, so that its columns start on cache lines
	set   *kernel.Set
	empty Space // stands in for a space that has no grid yet
}

// NewCaster returns a caster that runs on the given kernel.
func NewCaster(k Kernel) (*Caster, error) {
	k, err := k.Resolve()
	if err != nil {
		return nil, err
	}
	c := &Caster{set: kernel.Named(k.String())}
	c.empty.rebuild()
	return c, nil
}

// AppendFirstHits appends what [Space.Cast] would return for each ray that
// hits something, in the order of the rays. If a ray is invalid, it appends nothing.
func (c *Caster) AppendFirstHits(dst []RayHit, s *Space, rays *Rays) ([]RayHit, error) {
	if err := rays.validate(); err != nil {
		return dst, err
	}
	if s.index.Cells == nil {
		s = &c.empty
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
		c.set.Walk(w, &x.Grid, &x.planes[class], layerBits(rays.Filter.All), from, to, kernel.Bytes(rays.Floor[first:first+n]))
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
			if window != (Window{1, 0}) && !window.valid() {
				w.Nominee[i] = kernel.Unsure
			}
		}
	}
}

// confirm tests each nominee exactly. Where that does not settle a ray,
// because the box was met and not the shape, or two were met close together,
// the ray is cast on its own.
func (c *Caster) confirm(dst []RayHit, s *Space, rays *Rays, first, n int) ([]RayHit, error) {
	w := &c.wave
	// The kernel has applied all of the filter but its rarer parts.
	filtered := rays.Filter == layers.Filter{All: rays.Filter.All & layers.AllLayers}
	from, to := rays.From[first:first+n], rays.To[first:first+n]
	listed, crossings := c.set.Cross(w, s.index.digests, kernel.Pairs(from), kernel.Pairs(to))
	for k, i := range listed {
		slot, bound, signed := w.Nominee[i], w.Bound[i], math.Float32bits(crossings[k])
		d := &s.index.digests[slot&^kernel.Unsure]
		t, crosses := math.Float32frombits(signed&^signBit), signed != 0
		normal := Vec{d.NX, d.NY}.Scale(math.Float32frombits(^signed&signBit | math.Float32bits(1))).Add(Vec{})
		if d.Box {
			t, normal, crosses = enterBox(from[i], to[i], d)
		}
		if crosses && t < bound && filtered && w.Radius[i] == 0 {
			// Written field by field, since copying a fresh struct stalls.
			dst = append(dst, RayHit{})
			h := &dst[len(dst)-1]
			h.Ray, h.Collider, h.T, h.Normal, h.Material = first+int(i), newHandle(slot, d.Generation), t, normal, MaterialID(d.Material)
			continue
		}
		hit, err := s.settle(rays, first+int(i), slot, bound)
		if err != nil {
			return dst, fmt.Errorf("ray %d: %w", first+int(i), err)
		}
		if hit.Collider != 0 {
			dst = append(dst, RayHit{first + int(i), hit})
		}
	}
	return dst, nil
}

func (s *Space) settle(rays *Rays, i int, nominee int32, bound float32) (hit Hit, err error) {
	r := rays.Ray(i)
	if nominee == kernel.Unsure {
		if err := rays.Floor[i].Validate(); err != nil {
			return Hit{}, err
		}
		return s.Cast(r)
	}
	if s.castBody(&r, nominee, &hit); hit.limit() < bound {
		return hit, nil
	}
	return s.cast(&r), nil
}
