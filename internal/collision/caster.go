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
	// Deep asks for all of a ray's crossings. Any other ray gets only the first,
	// with those that come within [TieReach] of that.
	Deep []bool

	// These may be nil.
	Radius, Height []float32
	Ignore         []Handle
	Filters        []layers.Filter

	Filter layers.Filter // which every ray must match too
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
	view   View
	rays   *Rays
	cached bool // the index being walked is that of the shape cache

	// By ray.
	first, count [kernel.Batch]int32 // in found
	graze        [kernel.Batch]float32
	recent       [kernel.Batch][4]int32 // by their low bits, tags already met, which the next cells may hold too

	found   []Crossing
	several []int32 // the rays that have more than one
}

// NewCaster returns a caster that runs on a kernel.
func NewCaster(set *kernel.Set) *Caster {
	c := &Caster{found: make([]Crossing, 0, 4*kernel.Batch), several: make([]int32, 0, kernel.Batch)}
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
	c.found, c.several = c.found[:0], c.several[:0]
	clear(c.count[:n])
	clear(c.first[:n])
	clear(c.recent[:n])
	kernel.Fill(c.graze[:n], Clear)

	b.From, b.To, b.Floor = rays.From, rays.To[:n], rays.Floor[:n]
	b.All = rays.Filter.All & layers.AllLayers
	kernel.Fill(b.Wave.Limit[:n], 1)
	if copy(b.Wave.Radius[:n], rays.Radius) == 0 {
		clear(b.Wave.Radius[:n])
	}
	c.setIgnored(n)

	var classes Class
	for _, class := range rays.Classes[:n] {
		classes |= class
	}
	var indexes [homes]*broadphase.Index
	for _, x := range v.indexes(classes, &indexes) {
		c.cached = v.cached(x)
		x.Walk(b)
	}
	for _, i := range c.several {
		c.order(i)
	}
}

func (c *Caster) setIgnored(n int) {
	tags := c.batch.Wave.Ignore[:n]
	if c.rays.Ignore == nil {
		clear(tags)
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

// Counts returns the number of crossings of each ray.
func (c *Caster) Counts() *[kernel.Batch]int32 { return &c.count }

// Crossings returns those of a ray, in order. The caller may change them.
func (c *Caster) Crossings(ray int32) []Crossing {
	first := c.first[kernel.Row(ray)]
	last := first + c.count[kernel.Row(ray)]
	return c.found[first:last:last]
}

// Complete reports whether a ray's crossings are all that it has.
func (c *Caster) Complete(ray int32) bool { return c.batch.Wave.Limit[kernel.Row(ray)] == 1 }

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
	i, w := kernel.Row(p.ray), &c.batch.Wave
	if x.Enter > w.Limit[i] {
		c.missed(p)
		return
	}
	x.Fixture, x.Whole = p.fixture, p.whole
	x.Moved, x.Intricate = p.moved, false
	x.Near, x.next = p.near, c.first[i]
	c.first[i] = int32(len(c.found))
	c.found = c.found[:len(c.found)+1]
	c.count[i]++
	if c.count[i] == 2 {
		c.several = append(c.several, i)
	}
	if !c.rays.Deep[i] {
		if limit := x.Enter + TieReach(c.rays.From[i], c.rays.To[i]); limit < w.Limit[i] {
			w.Limit[i], w.Stop[kernel.Row(p.walker)] = limit, limit
		}
	}
}

// order puts a ray's crossings side by side, in order and each once.
func (c *Caster) order(i int32) {
	start, limit := len(c.found), c.batch.Wave.Limit[i]
	c.found = slices.Grow(c.found, int(c.count[i]))
	for at := c.first[i]; c.count[i] > 0; c.count[i]-- {
		x := &c.found[at]
		at = x.next
		if x.Enter <= limit {
			c.found = append(c.found, *x)
		} else if x.Seals() {
			c.graze[i] = min(c.graze[i], x.Near)
		}
	}
	own := c.found[start:]
	slices.Reverse(own) // they were found roughly in order
	own = SortCrossings(own)
	near := float32(Clear)
	for k := len(own) - 1; k >= 0; k-- {
		if own[k].Near < near && own[k].Seals() {
			near = own[k].Near
		}
		own[k].Near = near
	}
	c.found = c.found[:start+len(own)]
	c.first[i], c.count[i] = int32(start), int32(len(own))
}

// SortCrossings puts crossings in order, and drops repeats.
func SortCrossings(all []Crossing) []Crossing {
	rising := true
	for k := 1; k < len(all) && rising; k++ {
		rising = all[k-1].Enter < all[k].Enter
	}
	if rising {
		return all
	}
	slices.SortFunc(all, func(a, b Crossing) int { return a.Compare(&b) })
	return slices.CompactFunc(all, func(a, b Crossing) bool { return a.Handle == b.Handle && a.Enter == b.Enter })
}

func (c *Caster) path(i int32) narrowphase.Path {
	return narrowphase.Path{From: c.rays.From[i], To: c.rays.To[i], Radius: c.batch.Wave.Radius[kernel.Row(i)]}
}
