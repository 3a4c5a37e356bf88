package spatial

import (
	"fmt"
	"math"
	"slices"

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
// the working memory for that, so each goroutine needs its own, from [NewCaster].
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

// confirm tests each nominee exactly. Where that does not settle a ray,
// because the box was met and not the shape, or two were met close together,
// the ray is cast on its own.
func (c *Caster) confirm(dst []RayHit, s *Space, rays *Rays, first, n int) ([]RayHit, error) {
	w, from, to := &c.wave, rays.From[first:first+n], rays.To[first:first+n]
	listed := c.set.Cross(w, s.index.digests, kernel.Pairs(from), kernel.Pairs(to))
	dst = slices.Grow(dst, listed)
	hits := dst[len(dst):][:listed]
	// The kernel has applied all of the filter but its rarer parts.
	filtered := rays.Filter == layers.Filter{All: rays.Filter.All & layers.AllLayers}
	thin := func(i int32) bool { return filtered && w.Radius[i] == 0 }
	if !filtered || rays.Radius != nil {
		for k, i := range w.Listed[:listed] {
			if !thin(i) {
				w.T[k] = 0
			}
		}
	}
	misses := c.doubts[:0]
	for _, k := range c.draft(hits, s.index.digests, first) {
		h, i := &hits[k], w.Listed[k]
		if d := &s.index.digests[w.Nominee[i]&^kernel.Unsure]; d.Box && thin(i) {
			var ok bool
			if h.T, h.Normal, ok = enterBox(from[i], to[i], d); ok && h.T < w.Bound[i] {
				continue
			}
		}
		var err error
		if h.Hit, err = s.settle(rays, h.Ray, w.Nominee[i], w.Bound[i]); err != nil {
			return dst, fmt.Errorf("ray %d: %w", h.Ray, err)
		}
		if h.Collider == 0 {
			misses = append(misses, k)
		}
	}
	return dst[:len(dst)+without(hits, misses)], nil
}

// draft writes the hit that each listed ray has if it crosses its nominee as a
// segment, and returns the places of those of which that is not sure. It makes
// no call and takes no branch, so that it stays in registers.
func (c *Caster) draft(hits []RayHit, digests []kernel.Segment, first int) (doubts []int32) {
	const last = kernel.Batch - 1
	w, n := &c.wave, 0
	for k := range hits {
		i, signed := w.Listed[k&last]&last, math.Float32bits(w.T[k&last])
		slot, t := w.Nominee[i], signed&^signBit
		c.doubts[n&last] = int32(k)
		n += oneIf(uint64(t-1)+1 >= uint64(math.Float32bits(w.Bound[i]))) // a t of zero becomes huge
		d, sign := &digests[slot&^kernel.Unsure], math.Float32frombits(signed&signBit^math.Float32bits(-1))
		h := &hits[k]
		h.Ray, h.Collider, h.T = first+int(i), newHandle(slot, d.Generation), math.Float32frombits(t)
		h.Normal, h.Material = Vec{d.NX, d.NY}.Scale(sign).Add(Vec{}), MaterialID(d.Material)
		h.Inside, h.Body, h.Moved, h.Link = false, false, false, false
	}
	return c.doubts[:n]
}

// without closes the gaps at some rising places, and returns how many hits are left.
func without(hits []RayHit, gaps []int32) int {
	for n, gap := range gaps {
		end := len(hits)
		if n+1 < len(gaps) {
			end = int(gaps[n+1])
		}
		copy(hits[int(gap)-n:], hits[gap+1:end])
	}
	return len(hits) - len(gaps)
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
