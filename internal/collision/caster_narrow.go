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

// narrowPhase is the working memory of the exact tests.
type narrowPhase struct {
	others    [kernel.PairColumn]int32 // the wave's pairs that are not yet settled
	unsettled int
	spans     []narrowphase.Span
	fetched   int32 // see [Caster.fetchRecords]
}

// meet tests the pairs that wait in the wave.
func (c *Caster) meet(pairs int) {
	if c.cached {
		c.testWalls(c.dropRepeats(c.crossLines(pairs)))
		return
	}
	all := c.others[:pairs]
	for k := range all {
		all[k] = int32(k)
	}
	all = c.dropRepeats(all)
	if !c.view.past() {
		c.fetchPlaces(all)
		all = c.dropDistant(all)
		c.fetchRecords(all)
	}
	c.testWholes(all)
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
	return f.Class&^c.classes[kernel.Row(i)] == 0 && f.Mask&need == need && f.Mask&r.Filter.None == 0 && (c.uniform || r.admits(i, f))
}

// admits applies the rarer parts of that.
func (r *Rays) admits(i int32, f *Fixture) bool {
	return r.Filter.Match(f.Mask) && (r.Filters == nil || r.Filters[i].Match(f.Mask)) && (r.Height == nil || !f.Below(r.Height[i]))
}

func (c *Caster) setPair(p *pair, k int32, f *Fixture) {
	w := &c.batch.Wave
	p.fixture, p.whole = f, f.Handle
	p.walker, p.near = w.PairWalker[k], w.PairNear[k]
	p.ray = w.Ray[kernel.Row(p.walker)]
}

// testWalls tests pairs from the shape cache.
func (c *Caster) testWalls(pairs []int32) {
	var p pair
	for _, k := range pairs {
		f := &c.view.space.placed[c.batch.Wave.PairTag[k]]
		if c.setPair(&p, k, f); c.meets(p.ray, f) {
			path, x := c.path(p.ray), c.add()
			c.settle(&p, x, f.primitive.TestPlaced(f.kind, &path, &x.Span))
		}
	}
}

// testWholes looks each whole up as the view has it, and tests its hitboxes.
func (c *Caster) testWholes(pairs []int32) {
	var w whole
	var p pair
	var t trial
	for _, k := range pairs {
		if !c.view.whole(c.batch.Wave.PairTag[k], &w) {
			continue
		}
		c.setPair(&p, k, &w.first.Fixture)
		p.moved = w.moved
		path, during := c.path(p.ray), c.rays.During[p.ray]
		for part := w.first; part != nil; part = c.view.record(part.next) {
			if p.fixture = &part.Fixture; c.meets(p.ray, p.fixture) {
				t.prepare(part, &w.motion, &path, during)
				x := c.add()
				c.settle(&p, x, t.test(&x.Span))
			}
		}
	}
}

// fetchPlaces is [Caster.fetchRecords] for places.
func (c *Caster) fetchPlaces(pairs []int32) {
	places, tags, sum := c.view.space.places, &c.batch.Wave.PairTag, int32(0)
	for _, k := range pairs {
		p := &places[tags[k]]
		sum += int32(math.Float32bits(p.Start.Position.X)) + p.root
	}
	c.fetched = sum
}

// fetchRecords reads a word of each cache line that the tests of some wholes will need. In a loop this
// short the CPU waits for all the misses together. The sum is kept only so that the reads are.
func (c *Caster) fetchRecords(pairs []int32) {
	records, tags, sum := c.view.space.records, &c.batch.Wave.PairTag, int32(0)
	for _, k := range pairs {
		r := &records[tags[k]]
		sum += int32(r.ID) + r.next
	}
	c.fetched = sum
}

// dropDistant drops the pairs whose ray stays well clear of the whole. Its loose
// box has been met; this asks only its place, and spares reading its hitboxes.
func (c *Caster) dropDistant(pairs []int32) []int32 {
	w, places, left := &c.batch.Wave, c.view.space.places, 0
	for _, k := range pairs {
		p, i := &places[w.PairTag[k]], kernel.Row(w.Ray[kernel.Row(w.PairWalker[k])])
		// Start is that of its last move, which may be an old one: the disc is then larger than it need be.
		shift := p.End.Position.Sub(p.Start.Position)
		middle := p.Start.Position.Add(shift.Scale(0.5))
		reach := p.reach + w.Extras[i].Pad + float32(shift.Taxicab()*0.5)
		pairs[left] = k
		left += kernel.OneIf(w.Lines[i].Within(middle.X, middle.Y, reach))
	}
	return pairs[:left]
}

// crossLines settles, on the vector kernel, the pairs of a thin ray that plainly
// crosses or misses a still segment. It returns the others.
func (c *Caster) crossLines(pairs int) (others []int32) {
	c.batch.Kernel.Cross(&c.batch.Wave, c.view.space.segments(), kernel.Pairs(c.rays.From), kernel.Pairs(c.rays.To), pairs)
	if !c.uniform {
		c.dismissStrangers(pairs)
	}
	c.finds = withRoom(c.finds, pairs)
	return c.keepCrossed(pairs)
}

// dismissStrangers makes a distant miss of each pair that fails the rarer parts of its ray's filter.
func (c *Caster) dismissStrangers(pairs int) {
	w, placed := &c.batch.Wave, c.view.space.placed
	for k, walker := range w.PairWalker[:pairs] {
		if !c.rays.admits(w.Ray[kernel.Row(walker)], &placed[w.PairTag[k]]) {
			w.PairT[k], w.PairNear[k] = kernel.Missed, Clear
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
		if f.kind != narrowphase.Line || f.Class != Wall || f.Mask&tested != need || c.classes[i]&Wall == 0 || w.Radius[i] > 0 || bits(enter) == 0 {
			c.postpone(k)
			continue
		}
		if bits(enter) > bits(w.Limit[i]) {
			if bits(w.PairNear[k]) == 0 && c.rays.Clearances { // see [Caster.missed]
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

// settle takes the verdict of a pair's quick test, which has set the span of the crossing that add returned.
func (c *Caster) settle(p *pair, x *Crossing, verdict narrowphase.Verdict) {
	switch verdict {
	case narrowphase.Touched:
		c.crossed(p, x)
	case narrowphase.Missed:
		c.missed(p)
	default:
		c.sweep(p)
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
	p.intricate = false
}

// missed notes that a pair has no crossing, though its ray comes close.
func (c *Caster) missed(p *pair) {
	clearance := &c.clearances[kernel.Row(p.ray)]
	if p.near >= clearance.To || !p.fixture.Seals() {
		return
	}
	if p.near == 0 && c.cached && p.fixture.kind == narrowphase.Line { // as after every bounce
		path := c.path(p.ray)
		if from, recedes := p.fixture.primitive.Recedes(&path, c.batch.Wave.Extras[kernel.Row(p.ray)].Pad); recedes {
			clearance.From = max(clearance.From, from)
			return
		}
	}
	clearance.To = p.near
}

// add returns room for a crossing. The caller sets its span, and then calls crossed.
func (c *Caster) add() *Crossing {
	n := len(c.details)
	if n == cap(c.details) {
		c.details = withRoom(c.details, 1)
	}
	return &c.details[:n+1][n]
}

// crossed keeps the crossing that add returned, and cuts its ray short unless that wants them all.
func (c *Caster) crossed(p *pair, x *Crossing) {
	x.Fixture, x.Whole = p.fixture, p.whole
	x.Moved, x.Intricate = p.moved, p.intricate
	detail := len(c.details)
	c.details = c.details[:detail+1]
	c.finds = withRoom(c.finds, 1)[:len(c.finds)+1]
	find, i := &c.finds[len(c.finds)-1], kernel.Row(p.ray)
	find.Fixture, find.detail = p.fixture, int32(detail)
	find.t, find.near = x.Enter, p.near
	c.keep(find, int32(len(c.finds)-1), i)
	c.detailed.Add(i)
	c.batch.Wave.Shorten(i, p.walker, x.Enter)
}
