package collision

import (
	"slices"
	"unsafe"

	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/layers"
)

// A pair is a ray and a collider that it may touch.
type pair struct {
	fixture          *Fixture
	whole            Handle
	ray, walker      int32
	near             float32
	moved, intricate bool
}

// A pending is a pair that waits for its test.
type pending struct {
	pair
	trial
}

// narrowPhase holds one step's pairs, sorted by the test that they need. Each
// list is then taken in a loop of its own, whose branches the CPU can learn.
type narrowPhase struct {
	others [kernel.PairColumn]int32 // the wave's pairs that the vector kernel has not settled
	byKind [narrowphase.Kinds][]pending
	spans  []narrowphase.Span
}

// reserve makes room for all but a rare step. The lists would grow by themselves,
// but then each new record is an allocation in some otherwise steady tick.
func (n *narrowPhase) reserve() {
	for kind := range n.byKind {
		n.byKind[kind] = make([]pending, 0, kernel.Batch)
	}
	n.spans = make([]narrowphase.Span, 0, 256)
}

// meet tests the pairs that wait in the wave.
func (c *Caster) meet(pairs int) {
	if c.cached {
		c.sortWalls(c.dropRepeats(c.crossLines(pairs)))
	} else {
		for k := range pairs {
			c.others[k] = int32(k)
		}
		c.sortWholes(c.dropRepeats(c.others[:pairs]))
	}
	c.testPending()
}

// dropRepeats drops most of the pairs that earlier cells have given.
func (c *Caster) dropRepeats(pairs []int32) []int32 {
	if c.forgetful && len(pairs) > 0 {
		clear(c.recent[:len(c.rays.From)])
		c.forgetful = false
	}
	w, left := &c.batch.Wave, 0
	for _, k := range pairs {
		tag := w.PairTag[k]
		recent := &c.recent[kernel.Row(w.Ray[kernel.Row(w.PairWalker[k])])][tag&3]
		pairs[left] = k
		left += kernel.OneIf(*recent != tag)
		*recent = tag
	}
	return pairs[:left]
}

// meets applies a ray's filter.
func (c *Caster) meets(i int32, f *Fixture) bool {
	r := c.rays
	need := r.Filter.All | 1<<(r.Floor[i]%layers.Floors)
	return f.Class&^r.Classes[i] == 0 && f.Mask&need == need && f.Mask&r.Filter.None == 0 && (c.uniform || r.admits(i, f))
}

// admits applies the rarer parts of that.
func (r *Rays) admits(i int32, f *Fixture) bool {
	return r.Filter.Match(f.Mask) && (r.Filters == nil || r.Filters[i].Match(f.Mask)) && (r.Height == nil || !f.Below(r.Height[i]))
}

func (c *Caster) pair(k int32, f *Fixture) pair {
	w := &c.batch.Wave
	walker := w.PairWalker[k]
	return pair{fixture: f, whole: f.Handle, ray: w.Ray[kernel.Row(walker)], walker: walker, near: w.PairNear[k]}
}

// sortWalls sorts pairs from the shape cache.
func (c *Caster) sortWalls(pairs []int32) {
	for _, k := range pairs {
		f := &c.view.space.placed[c.batch.Wave.PairTag[k]]
		if p := c.pair(k, f); c.meets(p.ray, f) {
			next := c.queue(f.kind)
			next.pair, next.primitive = p, f.primitive
			next.path, next.skin = c.path(p.ray), 0
		}
	}
}

// sortWholes looks each whole up as the view has it, and sorts its hitboxes.
func (c *Caster) sortWholes(pairs []int32) {
	var w whole
	var t trial
	for _, k := range pairs {
		tag := c.batch.Wave.PairTag[k]
		if c.passes(k, tag) || !c.view.whole(tag, &w) {
			continue
		}
		p := c.pair(k, &w.first.Fixture)
		p.moved = w.moved
		path, during := c.path(p.ray), c.rays.During[p.ray]
		for part := w.first; part != nil; part = c.view.record(part.next) {
			p.fixture = &part.Fixture
			if c.meets(p.ray, p.fixture) {
				t.prepare(part, &w.motion, &path, during)
				*c.queue(t.kind) = pending{p, t}
			}
		}
	}
}

// passes reports whether a ray stays well clear of a whole. Its loose box may
// have been met; this asks only its place, and spares reading its hitboxes.
func (c *Caster) passes(k, tag int32) bool {
	p, w := &c.view.space.places[tag], &c.batch.Wave
	if c.view.past() {
		return false
	}
	i := kernel.Row(w.Ray[kernel.Row(w.PairWalker[k])])
	path := c.path(i)
	start := p.End.Position
	if p.editedAt == c.view.stamp {
		start = p.Start.Position
	}
	return path.Passes(start, p.End.Position, float64(p.reach)+float64(w.Extras[i].Pad))
}

// queue returns a new place in the list of a kind, for the caller to fill in.
func (c *Caster) queue(kind narrowphase.Kind) *pending {
	list := &c.byKind[kind]
	if len(*list) == cap(*list) {
		c.testPending()
	}
	*list = (*list)[:len(*list)+1]
	next := &(*list)[len(*list)-1]
	next.kind = kind
	return next
}

// crossLines settles, on the vector kernel, the pairs of a thin ray that plainly
// crosses or misses a still segment. It returns the others.
func (c *Caster) crossLines(pairs int) (others []int32) {
	w, placed := &c.batch.Wave, c.view.space.placed
	segments := unsafe.Slice((*kernel.Segment)(unsafe.Pointer(unsafe.SliceData(placed))), len(placed))
	c.batch.Kernel.Cross(w, segments, kernel.Pairs(c.rays.From), kernel.Pairs(c.rays.To), pairs)

	finds, n := slices.Grow(c.finds, pairs), len(c.finds)
	finds = finds[:cap(finds)]
	classes, deep := c.rays.Classes, &c.rays.Deep
	need, tested := c.rays.Filter.All, c.rays.Filter.All|c.rays.Filter.None
	unsettled := 0
	for k, t := range w.PairT[:pairs] {
		walker := kernel.Row(w.PairWalker[k])
		i, f := kernel.Row(w.Ray[walker]), &placed[w.PairTag[k]]
		if t == 0 || f.kind != narrowphase.Line || w.Radius[i] != 0 {
			c.others[unsettled] = int32(k)
			unsettled++
			continue
		}
		if f.Mask&tested != need || f.Class&^classes[i] != 0 || !c.uniform && !c.rays.admits(i, f) {
			continue
		}
		finds[n].set(f, i, t, w.PairNear[k], 0)
		n++
		if !deep.Has(i) {
			w.Shorten(i, walker, narrowphase.Fraction(t))
		}
	}
	c.finds = finds[:n]
	return c.others[:unsettled]
}

// A fixture must be as long as a kernel.Segment, or these would not compile.
const (
	_ = unsafe.Sizeof(Fixture{}) - unsafe.Sizeof(kernel.Segment{})
	_ = unsafe.Sizeof(kernel.Segment{}) - unsafe.Sizeof(Fixture{})
)

func (c *Caster) testPending() {
	for kind, list := range c.byKind {
		for k := range list {
			p, x := &list[k], c.add()
			switch p.test(&x.Span) {
			case narrowphase.Touched:
				c.crossed(&p.pair, x)
			case narrowphase.Missed:
				c.missed(&p.pair)
			default:
				c.sweep(&p.pair)
			}
		}
		c.byKind[kind] = list[:0]
	}
}

// sweep tests a pair in the general way.
func (c *Caster) sweep(p *pair) {
	var motion narrowphase.Motion
	sweep := c.view.Sweep(&Ray{Path: c.path(p.ray), During: c.rays.During[p.ray]}, p.fixture, &motion)
	c.spans = sweep.AppendSpans(c.spans[:0])
	p.intricate = true
	c.missed(p) // whatever it crosses, it may pass close to another part
	for _, span := range c.spans {
		x := c.add()
		x.Span = span
		c.crossed(p, x)
	}
}

// missed notes that a pair has no crossing.
func (c *Caster) missed(p *pair) {
	if graze := &c.graze[kernel.Row(p.ray)]; p.near < *graze && p.fixture.Seals() {
		*graze = p.near
	}
}

// add returns room for a crossing. The caller sets its span, and then calls crossed.
func (c *Caster) add() *Crossing {
	n := len(c.details)
	if n == cap(c.details) {
		c.details = slices.Grow(c.details, n)
	}
	return &c.details[:n+1][n]
}

// crossed keeps the crossing that add returned, and cuts its ray short unless that wants them all.
func (c *Caster) crossed(p *pair, x *Crossing) {
	x.Fixture, x.Whole = p.fixture, p.whole
	x.Moved, x.Intricate = p.moved, p.intricate
	detail := len(c.details)
	c.details = c.details[:detail+1]
	c.finds = slices.Grow(c.finds, 1)[:len(c.finds)+1]
	c.finds[len(c.finds)-1].set(p.fixture, p.ray, x.Enter, p.near, int32(detail))
	if !c.rays.Deep.Has(p.ray) {
		c.batch.Wave.Shorten(p.ray, p.walker, x.Enter)
	}
}
