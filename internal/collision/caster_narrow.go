package collision

import (
	"unsafe"

	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
)

// A pair is a ray and a collider that it may touch.
type pair struct {
	fixture     *Fixture
	whole       Handle
	ray, walker int32
	near        float32
	moved       bool
}

// A pending is a pair that waits for its test.
type pending struct {
	pair
	trial
}

// narrowPhase holds one step's pairs, sorted by the test that they need. Each
// list is then taken in a loop of its own, whose branches the CPU can learn.
type narrowPhase struct {
	lines  kernel.Crossings         // thin rays against still segments, for the vector kernel
	places [kernel.PairColumn]int32 // where each of those is in the wave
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
	pairs = c.dropRepeats(pairs)
	if c.cached {
		c.crossLines(c.sortWalls(pairs))
	} else {
		c.sortWholes(pairs)
	}
	c.testPending()
}

// dropRepeats drops most of the pairs that earlier cells have given.
func (c *Caster) dropRepeats(pairs int) (left int) {
	w := &c.batch.Wave
	for k, tag := range w.PairTag[:pairs] {
		walker := w.PairWalker[k]
		recent := &c.recent[kernel.Row(w.Ray[kernel.Row(walker)])][tag&3]
		w.PairWalker[left], w.PairTag[left] = walker, tag
		w.PairNear[left] = w.PairNear[k]
		left += kernel.OneIf(*recent != tag)
		*recent = tag
	}
	return left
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

// sortWalls sorts pairs from the shape cache, and returns the number of lines.
func (c *Caster) sortWalls(pairs int) (lines int) {
	w, placed := &c.batch.Wave, c.view.space.placed
	for k, tag := range w.PairTag[:pairs] {
		f, i := &placed[tag], kernel.Row(w.Ray[kernel.Row(w.PairWalker[k])])
		switch {
		case !c.meets(i, f):
		case f.kind == narrowphase.Line && w.Radius[i] == 0:
			c.lines.Ray[lines], c.lines.Segment[lines] = i, tag
			c.places[lines] = int32(k)
			lines++
		default:
			c.queue(c.pair(int32(k), f), &trial{primitive: f.primitive, path: c.path(i), kind: f.kind})
		}
	}
	return lines
}

// sortWholes looks each whole up as the view has it, and sorts its hitboxes.
func (c *Caster) sortWholes(pairs int) {
	var w whole
	var t trial
	for k, tag := range c.batch.Wave.PairTag[:pairs] {
		if !c.view.whole(tag, &w) {
			continue
		}
		p := c.pair(int32(k), &w.first.Fixture)
		p.moved = w.moved
		path, during := c.path(p.ray), c.rays.During[p.ray]
		for part := w.first; part != nil; part = c.view.record(part.next) {
			if p.fixture = &part.Fixture; c.meets(p.ray, p.fixture) {
				t.prepare(part, &w.motion, &path, during)
				c.queue(p, &t)
			}
		}
	}
}

func (c *Caster) queue(p pair, t *trial) {
	list := &c.byKind[t.kind]
	if len(*list) == cap(*list) {
		c.testPending()
	}
	*list = append(*list, pending{p, *t})
}

func (c *Caster) crossLines(lines int) {
	placed := c.view.space.placed
	segments := unsafe.Slice((*kernel.Segment)(unsafe.Pointer(unsafe.SliceData(placed))), len(placed))
	c.batch.Kernel.Cross(&c.lines, segments, kernel.Pairs(c.rays.From), kernel.Pairs(c.rays.To), lines)
	for k, t := range c.lines.T[:lines] {
		f := &placed[c.lines.Segment[k]]
		p := c.pair(c.places[k], f)
		if t == 0 {
			c.queue(p, &trial{primitive: f.primitive, path: c.path(p.ray), kind: f.kind})
			continue
		}
		x := c.add()
		f.primitive.Crossed(t, &x.Span)
		c.crossed(&p, x)
	}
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
	c.missed(p) // whatever it crosses, it may pass close to another part
	for _, span := range c.spans {
		x := c.add()
		x.Span = span
		c.crossed(p, x)
		x.Intricate = true
	}
}
