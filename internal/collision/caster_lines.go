package collision

import (
	"unsafe"

	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
)

// crossLines settles, on the vector kernel, the pairs of a thin ray that plainly
// crosses or misses a still segment. It returns the others.
func (c *Caster) crossLines(pairs int) (others []int32) {
	c.batch.Kernel.Cross(&c.batch.Wave, c.view.space.segments(), kernel.Pairs(c.rays.From), kernel.Pairs(c.rays.To), pairs)
	if !c.uniform {
		c.dismissStrangers(pairs)
	}
	makeRoom(&c.finds, pairs)
	return c.keepCrossed(pairs)
}

// dismissStrangers makes a distant miss of each pair that fails the rarer parts of its ray's filter.
func (c *Caster) dismissStrangers(pairs int) {
	w, placed := &c.batch.Wave, c.view.space.placed
	for k, walker := range w.PairWalker[:pairs] {
		if !c.rays.admits(w.Ray[kernel.Row(walker)], &placed[w.PairTag[k]]) {
			w.PairT[k], w.PairNear[k] = kernel.Missed, beyond
		}
	}
}

// keepCrossed is the loop of crossLines. It makes no call, and compares fractions by their bits.
func (c *Caster) keepCrossed(pairs int) (others []int32) {
	w, placed := &c.batch.Wave, c.view.space.placed
	finds, n := c.finds[:cap(c.finds)], len(c.finds)
	need, tested := c.rays.Filter.All, c.rays.Filter.All|c.rays.Filter.None
	c.unsettled = 0
	for k := range min(pairs, kernel.PairColumn) {
		walker, f := w.PairWalker[k], &placed[w.PairTag[k]]
		i := kernel.Row(w.Ray[kernel.Row(walker)])
		enter := narrowphase.Fraction(w.PairT[k])
		if f.kind != narrowphase.Line || f.Class != Wall || f.Mask&tested != need || c.classes[i]&Wall == 0 || w.Radius[i] > 0 || ordinal(enter) == 0 {
			c.postpone(k)
			continue
		}
		if ordinal(enter) > ordinal(w.Limit[i]) {
			if ordinal(w.PairNear[k]) == 0 && c.rays.Clearances { // see [Caster.missed]
				c.postpone(k)
			} else {
				c.clearances[i].To = lesser(c.clearances[i].To, w.PairNear[k])
			}
			continue
		}
		w.Shorten(i, walker, enter)
		find := &finds[n]
		find.t, find.near = w.PairT[k], w.PairNear[k]
		c.keep(find, int32(n), i)
		find.Fixture, find.detail = f, 0
		n++
	}
	c.finds = finds[:n]
	return c.others[:c.unsettled]
}

func (c *Caster) postpone(pair int) {
	c.others[c.unsettled] = int32(pair)
	c.unsettled++
}

// segments returns the shape cache as the kernel reads it.
func (s *Space) segments() []kernel.Segment {
	return unsafe.Slice((*kernel.Segment)(unsafe.Pointer(unsafe.SliceData(s.placed))), len(s.placed))
}

// A fixture must be as long as a kernel.Segment, or these would not compile.
const (
	_ = unsafe.Sizeof(Fixture{}) - unsafe.Sizeof(kernel.Segment{})
	_ = unsafe.Sizeof(kernel.Segment{}) - unsafe.Sizeof(Fixture{})
)
