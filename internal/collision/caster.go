package collision

import (
	"math"
	"slices"

	"github.com/salvo-sim/salvo/internal/collision/broadphase"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/layers"
)

// Rays is a batch of valid rays, at most kernel.Batch of them, a field to a column.
type Rays struct {
	From, To []geom.Vec
	Floor    []layers.Floor
	During   []Window
	Classes  []Class
	Among    Class // holds each of those
	// Deep asks for all of a ray's crossings. Any other ray gets only the first,
	// with those that come within [TieReach] of that.
	Deep []bool

	// These may be nil.
	Radius, Height []float32
	Ignore         []Handle
	Filters        []layers.Filter

	Filter layers.Filter // which every ray must match too

	ignoredTags []int32 // in place of Ignore, for a caller that has them at hand
}

// TieReach returns the fraction of a ray within which crossings may be taken for one point.
func TieReach(from, to geom.Vec) float32 {
	const tolerances = 64 // flush walls may be two apart, and are met at angles down to two degrees
	d := to.Sub(from)
	longer := math.Float32frombits(max(math.Float32bits(d.X)<<1, math.Float32bits(d.Y)<<1) >> 1)
	return tolerances * geom.Tolerance(from, to) / longer
}

// A Caster finds the crossings of batches of rays. It holds the working memory
// for that, so each goroutine needs its own.
//
// The rays walk each index of the broad phase together. After every step the
// narrow phase tests the pairs that they have met, and a ray that has found what
// it wants goes no further. So each ray has one traversal, whatever it passes over.
type Caster struct {
	batch broadphase.Batch // first, so that its columns start on cache lines
	narrowPhase
	view    View
	rays    *Rays
	cached  bool // the index being walked is that of the shape cache
	uniform bool // one comparison of a mask does for the filter of every ray

	// By ray.
	Firsts
	near         [kernel.Column]float32 // of the crossing in Firsts, while that is in no list
	first, count [kernel.Batch]int32    // of its list in found
	graze        [kernel.Batch]float32
	recent       [kernel.Batch][4]int32 // by their low bits, tags already met, which the next cells may hold too

	forgetful bool // recent is that of an earlier batch

	found   []Crossing
	listing []int32 // the rays that have a list
}

// Firsts holds how each ray's first crossing begins. For most rays that is a still
// segment and all that there is, and it is kept only here until someone asks for more.
type Firsts struct {
	Enter   [kernel.Column]float32 // [Clear] if there is none
	Normal  [kernel.Column]geom.Vec
	Fixture [kernel.Column]*Fixture
}

// spareRow is that of no ray. It takes the writes that a branch would have skipped.
const spareRow = kernel.Batch

// NewCaster returns a caster that runs on a kernel.
func NewCaster(set *kernel.Set) *Caster {
	c := &Caster{found: make([]Crossing, 0, 4*kernel.Batch), listing: make([]int32, 0, kernel.Batch)}
	c.batch.Kernel, c.batch.Meet = set, c.meet
	c.reserve()
	return c
}

// Clear is beyond every fraction of a ray.
const Clear = 2

// Cast finds the crossings of the rays. They are valid until the next call.
func (c *Caster) Cast(v View, rays *Rays) {
	n, b := len(rays.From), &c.batch
	c.view, c.rays = v, rays
	c.found, c.listing = c.found[:0], c.listing[:0]
	clear(c.count[:n])
	c.forgetful = true
	kernel.Fill(c.graze[:n], Clear)
	kernel.Fill(c.Enter[:n], Clear)
	kernel.Fill(c.near[:n], Clear)

	b.From, b.To, b.Floor = rays.From, rays.To[:n], rays.Floor[:n]
	b.All = rays.Filter.All & layers.AllLayers
	kernel.Fill(b.Wave.Limit[:n], 1)
	if copy(b.Wave.Radius[:n], rays.Radius) == 0 {
		clear(b.Wave.Radius[:n])
	}
	c.setIgnored(n)
	b.Aim()
	c.uniform = rays.Filters == nil && rays.Height == nil && rays.Filter.Any == 0 && rays.Filter.All&rays.Filter.None == 0

	var indexes [homes]*broadphase.Index
	for _, x := range v.indexes(rays.Among, &indexes) {
		c.cached = v.cached(x)
		x.Walk(b)
	}
	for _, i := range c.listing {
		c.complete(kernel.Row(i))
	}
}

func (c *Caster) setIgnored(n int) {
	tags := c.batch.Wave.Ignore[:n]
	if c.rays.Ignore == nil {
		clear(tags[copy(tags, c.rays.ignoredTags):])
		return
	}
	last, tag := Handle(0), int32(0)
	for i, h := range c.rays.Ignore[:n] {
		if h != last {
			last, tag = h, c.view.tagOf(h)
		}
		tags[i] = tag
	}
}

// complete gives a ray's list the crossing that Firsts has, and then Firsts the first of the list.
func (c *Caster) complete(i int32) {
	if c.Enter[i] <= c.batch.Wave.Limit[i] {
		c.list(i)
	} else {
		c.graze[i] = lesser(c.graze[i], c.near[i])
	}
	if c.count[i] > 1 {
		c.order(i)
	}
	x := &c.found[c.first[i]]
	c.Enter[i], c.Normal[i] = x.Enter, x.Normal
	c.Fixture[i] = x.Fixture
}

// list adds the crossing that Firsts has to a ray's list.
func (c *Caster) list(i int32) {
	x := c.add()
	x.Fixture, x.Whole = c.Fixture[i], c.Fixture[i].Handle
	x.Cross(c.Enter[i], c.Normal[i])
	x.Near = c.near[i]
	x.Moved, x.Intricate = false, false
	c.link(i, x)
}

// Crossings returns those of a ray, in order. The caller may change them.
func (c *Caster) Crossings(ray int32) []Crossing {
	i := kernel.Row(ray)
	if c.Enter[i] == Clear {
		return nil
	}
	if c.count[i] == 0 {
		c.list(i)
	}
	end := c.first[i] + c.count[i]
	return c.found[c.first[i]:end:end]
}

// Listed returns the first of a ray's crossings and their number, or nil if Firsts says all that there
// is to say of it: it is the only one, is entered from outside, and has not moved.
func (c *Caster) Listed(ray int32) (first *Crossing, count int32) {
	if c.count[kernel.Row(ray)] == 0 {
		return nil, 0
	}
	return &c.found[c.first[kernel.Row(ray)]], c.count[kernel.Row(ray)]
}

// Complete reports whether a ray's crossings are all that it has.
func (c *Caster) Complete(ray int32) bool {
	return c.rays.Deep[ray] || c.Enter[kernel.Row(ray)] == Clear
}

// Graze returns a fraction before which a ray stays a few float32 steps clear of
// all that seals and is not among its crossings. It differs between kernels.
func (c *Caster) Graze(ray int32) float32 { return c.graze[kernel.Row(ray)] }

// missed notes that a pair has no crossing.
func (c *Caster) missed(p *pair) {
	if graze := &c.graze[kernel.Row(p.ray)]; p.near < *graze && p.fixture.Seals() {
		*graze = p.near
	}
}

// add returns room for a crossing. The caller sets its span, and then calls crossed.
func (c *Caster) add() *Crossing {
	n := len(c.found)
	if n == cap(c.found) {
		c.found = slices.Grow(c.found, n)
	}
	return &c.found[:n+1][n]
}

// crossed keeps the crossing that add returned, and cuts its ray short if that is enough.
func (c *Caster) crossed(p *pair, x *Crossing) {
	x.Fixture, x.Whole = p.fixture, p.whole
	x.Near, x.Moved = p.near, p.moved
	x.Intricate = p.intricate
	if x.Enter > c.batch.Wave.Limit[kernel.Row(p.ray)] {
		c.missed(p)
		return
	}
	c.link(kernel.Row(p.ray), x)
	c.cutShort(p.ray, p.walker, x.Enter)
}

// link makes the crossing that add returned one of a ray's.
func (c *Caster) link(i int32, x *Crossing) {
	x.next, c.first[i] = c.first[i], int32(len(c.found))
	c.found = c.found[:len(c.found)+1]
	c.count[i]++
	if c.count[i] == 1 {
		c.listing = append(c.listing, i)
	}
}

// cutShort ends a ray's walk a margin beyond a crossing, unless it wants them all.
func (c *Caster) cutShort(ray, walker int32, enter float32) {
	i, w := kernel.Row(ray), &c.batch.Wave
	if limit := enter + w.Margin[i]; limit < w.Limit[i] && !c.rays.Deep[i] {
		w.Limit[i], w.Stop[kernel.Row(walker)] = limit, limit
	}
}

// order puts a ray's crossings side by side, in order and each once.
func (c *Caster) order(i int32) {
	start, count := len(c.found), int(c.count[i])
	c.found = slices.Grow(c.found, count)[:start+count]
	own := c.found[start:]
	for k, at := count-1, c.first[i]; k >= 0; k-- { // they were found roughly in order
		own[k] = c.found[at]
		at = own[k].next
	}
	own = sortCrossings(own)
	near := float32(Clear)
	for k := len(own) - 1; k >= 0; k-- {
		if own[k].Near < near && own[k].Seals() {
			near = own[k].Near
		}
		own[k].Near = near
	}
	if !c.rays.Deep[i] { // what lies between this limit and the margin depends on the kernel
		limit := own[0].Enter + TieReach(c.rays.From[i], c.rays.To[i])
		for last := len(own) - 1; own[last].Enter > limit; last-- {
			c.graze[i] = min(c.graze[i], own[last].Near)
			own = own[:last]
		}
	}
	c.found = c.found[:start+len(own)]
	c.first[i], c.count[i] = int32(start), int32(len(own))
}

// sortCrossings puts crossings in order, and drops repeats.
func sortCrossings(all []Crossing) []Crossing {
	const few = 12 // for so many, of which most are in place, insertion beats a sort that calls a function
	if len(all) > few {
		slices.SortFunc(all, func(a, b Crossing) int { return a.Compare(&b) })
	}
	n := 1
	for k := 1; k < len(all); k++ {
		if n == k && all[k-1].Enter < all[k].Enter {
			n++
			continue
		}
		x, at := all[k], n
		for at > 0 && (x.Enter < all[at-1].Enter || x.Enter == all[at-1].Enter && x.Fixture.Compare(all[at-1].Fixture) < 0) {
			at--
		}
		if at == 0 || all[at-1].Handle != x.Handle || all[at-1].Enter != x.Enter {
			copy(all[at+1:], all[at:n])
			all[at] = x
			n++
		}
	}
	return all[:n]
}

func (c *Caster) path(i int32) narrowphase.Path {
	return narrowphase.Path{From: c.rays.From[i], To: c.rays.To[i], Radius: c.batch.Wave.Radius[kernel.Row(i)]}
}
