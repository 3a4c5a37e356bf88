package collision

import (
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
	unsettled int                      // how many of those crossLines has left
	spans     []narrowphase.Span
	fetched   int32 // see [Caster.fetchRecords]
}

// meet tests the pairs that wait in the wave.
func (c *Caster) meet(pairs int) {
	if c.cached {
		c.testWalls(c.dropRepeats(c.crossLines(pairs)))
	} else {
		c.testWholes(c.siftWholes(pairs))
	}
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

// sweep tests a pair against its outline. A plain miss comes near nothing, and so leaves the clearance as it is.
func (c *Caster) sweep(p *pair) {
	var motion narrowphase.Motion
	sweep := c.view.Sweep(&Ray{Path: c.path(p.ray), During: c.rays.During[p.ray]}, p.fixture, &motion)
	x := c.add()
	switch sweep.Plain(&x.Span) {
	case narrowphase.Touched:
		c.crossed(p, x)
	case narrowphase.Unsure:
		c.sweepIntricate(p, &sweep)
	}
}

// sweepIntricate keeps each passage of a sweep that is not plain.
func (c *Caster) sweepIntricate(p *pair, sweep *narrowphase.Sweep) {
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
	makeRoom(&c.details, 1)
	return &c.details[:n+1][n]
}

// crossed keeps the crossing that add returned, and cuts its ray short unless that wants them all.
func (c *Caster) crossed(p *pair, x *Crossing) {
	x.Fixture, x.Whole = p.fixture, p.whole
	x.Moved, x.Intricate = p.moved, p.intricate
	detail := len(c.details)
	c.details = c.details[:detail+1]
	n := len(c.finds)
	makeRoom(&c.finds, 1)
	c.finds = c.finds[:n+1]
	find, i := &c.finds[n], kernel.Row(p.ray)
	find.Fixture, find.detail = p.fixture, int32(detail)
	find.t, find.near = x.Enter, p.near
	c.keep(find, int32(n), i)
	c.Detailed.Add(i)
	c.batch.Wave.Shorten(i, p.walker, x.Enter)
}
