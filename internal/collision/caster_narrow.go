package collision

import (
	"math"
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
	lines  [kernel.PairColumn]int32 // and those that it has, whose crossings go in lists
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
// crosses a still segment. It returns the others.
func (c *Caster) crossLines(pairs int) (others []int32) {
	w, placed := &c.batch.Wave, c.view.space.placed
	segments := unsafe.Slice((*kernel.Segment)(unsafe.Pointer(unsafe.SliceData(placed))), len(placed))
	c.batch.Kernel.Cross(w, segments, kernel.Pairs(c.rays.From), kernel.Pairs(c.rays.To), pairs)

	classes, deep := c.rays.Classes, c.rays.Deep[:len(c.rays.Classes)]
	need, tested := c.rays.Filter.All, c.rays.Filter.All|c.rays.Filter.None
	n, listed := 0, 0
	for k, t := range w.PairT[:pairs] {
		walker := kernel.Row(w.PairWalker[k])
		i, f := kernel.Row(w.Ray[walker]), &placed[w.PairTag[k]]
		if t == 0 || f.kind != narrowphase.Line || w.Radius[i] != 0 {
			c.others[n] = int32(k)
			n++
			continue
		}
		if f.Mask&tested != need || f.Class&^classes[i] != 0 || !c.uniform && !c.rays.admits(i, f) {
			continue
		}
		enter := narrowphase.Fraction(t)
		limit := enter + w.Margin[i]
		wins := kernel.OneIf(limit < c.Enter[i]) & kernel.OneIf(enter <= w.Limit[i])
		if deep[i] || wins|kernel.OneIf(enter > w.Limit[i]) == 0 {
			c.lines[listed] = int32(k)
			listed++
			continue
		}
		// Whether it comes before the ray's first so far is a toss of a coin, so
		// both cases take the same path. The loser is then of no interest.
		to, nears := spareRow+wins*(int(i)-spareRow), [2]float32{w.PairNear[k], c.near[i]}
		c.graze[i] = lesser(c.graze[i], nears[wins])
		c.Enter[to], c.near[to] = enter, nears[0]
		c.Fixture[to], c.Normal[to] = f, f.primitive.Facing(t)
		limit = lesser(limit, w.Limit[i])
		w.Limit[i], w.Stop[walker] = limit, limit
	}
	for _, k := range c.lines[:listed] {
		f, t, x := &placed[w.PairTag[k]], w.PairT[k], c.add()
		p := c.pair(k, f)
		x.Cross(narrowphase.Fraction(t), f.primitive.Facing(t))
		c.crossed(&p, x)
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
