package collision

import (
	"math"
	"slices"
	"unsafe"

	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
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
	return f.Class&^r.Classes[i] == 0 && f.Mask>>(r.Floor[i]&63)&1 != 0 && r.Filter.Match(f.Mask) &&
		(r.Filters == nil || r.Filters[i].Match(f.Mask)) && (r.Height == nil || !f.Below(r.Height[i]))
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
		if !c.view.whole(c.batch.Wave.PairTag[k], &w) {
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
// crosses a still segment. It returns the others.
func (c *Caster) crossLines(pairs int) (others []int32) {
	w, placed := &c.batch.Wave, c.view.space.placed
	segments := unsafe.Slice((*kernel.Segment)(unsafe.Pointer(unsafe.SliceData(placed))), len(placed))
	c.batch.Kernel.Cross(w, segments, kernel.Pairs(c.rays.From), kernel.Pairs(c.rays.To), pairs)
	c.found = slices.Grow(c.found, pairs)

	need, tested := c.rays.Filter.All, c.rays.Filter.All|c.rays.Filter.None
	n := 0
	for k, t := range w.PairT[:pairs] {
		walker := w.PairWalker[k]
		i, f := kernel.Row(w.Ray[kernel.Row(walker)]), &placed[w.PairTag[k]]
		if t == 0 || f.kind != narrowphase.Line || w.Radius[i] != 0 {
			c.others[n] = int32(k)
			n++
			continue
		}
		if c.uniform && (f.Mask&tested != need || f.Class&^c.rays.Classes[i] != 0) || !c.uniform && !c.meets(i, f) {
			continue
		}
		enter, near := narrowphase.Fraction(t), w.PairNear[k]
		if enter > w.Limit[i] {
			c.graze[i] = lesser(c.graze[i], near)
			continue
		}
		x := &c.found[:len(c.found)+1][len(c.found)]
		if c.count[i] == 1 && enter+w.Margin[i] < c.found[c.first[i]].Enter && !c.rays.Deep[i] {
			x = &c.found[c.first[i]] // which is now of no interest
			c.graze[i] = lesser(c.graze[i], x.Near)
		} else {
			c.link(i, x)
		}
		x.Fixture, x.Whole = f, f.Handle
		x.Cross(enter, f.primitive.Facing(t))
		x.Near = near
		x.Moved, x.Intricate = false, false
		c.cutShort(i, walker, enter)
	}
	return c.others[:n]
}

// lesser is min for fractions, whose bits compare as they do, in one instruction.
func lesser(a, b float32) float32 {
	return math.Float32frombits(min(math.Float32bits(a), math.Float32bits(b)))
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
