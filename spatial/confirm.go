package spatial

import (
	"fmt"
	"math"
	"slices"

	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/layers"
)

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
// It copies whole runs, where [slices.DeleteFunc] would look at every hit.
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
	return s.castBeside(&r, nominee, hit), nil
}
