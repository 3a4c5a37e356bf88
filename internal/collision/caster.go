package collision

import (
	"math"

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
	// Deep is the rays that want all their crossings. Any other gets only the first,
	// with those that come within [TieReach] of that.
	Deep kernel.Rows

	// These may be nil.
	Radius, Height []float32
	Ignore         []Handle
	Filters        []layers.Filter

	Filter layers.Filter // which every ray must match too
	// Clearances says that the caller will ask for them. Otherwise they mean nothing.
	Clearances bool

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
	first, count [kernel.Batch]int32 // of its finds
	tally        [kernel.Batch]uint8 // bit n says that it has found more than n
	classes      [kernel.Batch]Class // a copy, which needs no check of bounds
	clearances   [kernel.Batch]Clearance
	recent       [kernel.Batch][4]int32 // by their low bits, tags already met, which the next cells may hold too

	forgetful bool // recent is that of an earlier batch

	// Hit is the rays that have a crossing, and Lone some of those that have just one: a brief find of a wall.
	Hit, Lone kernel.Rows
	Detailed  kernel.Rows // the rays with a find that is not brief
	finds     []Find      // the first is none
	details   []Crossing  // the first is that of no find
	listed    []Crossing  // those that Crossings has returned
}

// NewCaster returns a caster that runs on a kernel.
func NewCaster(set *kernel.Set) *Caster {
	const room = 4 * kernel.Batch // for all but a rare batch
	c := &Caster{finds: make([]Find, 1, 2*room), details: make([]Crossing, 1, room), listed: make([]Crossing, 0, room)}
	c.batch.Kernel, c.batch.Meet = set, c.meet
	c.spans = make([]narrowphase.Span, 0, 256)
	return c
}

// beyond is beyond every fraction of a ray.
const beyond = 2

// Cast finds the crossings of the rays. They are valid until the next call.
func (c *Caster) Cast(v View, rays *Rays) {
	c.view, c.rays = v, rays
	c.reset(len(rays.From))
	c.aim(len(rays.From))
	for x := range v.indexes(rays.Among) {
		c.cached = v.cached(x)
		x.Walk(&c.batch)
	}

	c.Hit = kernel.MarkedRows(&c.tally, len(rays.From), 0)
	c.Lone = c.Hit
	c.Lone.RemoveAll(&c.Detailed)
	several := kernel.MarkedRows(&c.tally, len(rays.From), 1)
	for i := range several.All() {
		c.order(kernel.Row(i))
	}
}

// reset forgets the last batch's finds.
func (c *Caster) reset(n int) {
	c.finds, c.details = c.finds[:1], c.details[:1]
	c.listed = c.listed[:0]
	clear(c.first[:n])
	clear(c.count[:n])
	clear(c.tally[:])
	c.Detailed = kernel.Rows{}
	c.forgetful = true
	if c.rays.Clearances {
		kernel.Fill(c.clearances[:n], Clearance{To: beyond})
	}
}

// aim hands the rays to the broad phase.
func (c *Caster) aim(n int) {
	b, rays := &c.batch, c.rays
	copy(c.classes[:], rays.Classes[:n])
	b.From, b.To, b.Floor = rays.From, rays.To[:n], rays.Floor[:n]
	b.All = rays.Filter.All & layers.AllLayers
	kernel.Fill(b.Wave.Limit[:n], 1)
	if copy(b.Wave.Radius[:n], rays.Radius) == 0 {
		clear(b.Wave.Radius[:n])
	}
	c.setIgnored(n)
	b.Aim()
	for i := range rays.Deep.All() { // so that no crossing cuts them short
		b.Wave.Margin[kernel.Row(i)] = beyond
	}
	c.uniform = rays.Filters == nil && rays.Height == nil && rays.Filter.Any == 0 && rays.Filter.All&rays.Filter.None == 0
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

// Complete reports whether a ray's crossings are all that it has.
func (c *Caster) Complete(ray int32) bool {
	return c.rays.Deep.Has(ray) || c.count[kernel.Row(ray)] == 0
}

// A Clearance is the fractions of a ray at which any point within a few float32 steps can be reached
// from its start, past all that seals and is not among its crossings. It differs between kernels.
type Clearance struct{ From, To float32 }

// Holds reports whether a fraction is among them.
func (c Clearance) Holds(fraction float32) bool { return c.From <= fraction && fraction < c.To }

// Clearance returns that of a ray.
func (c *Caster) Clearance(ray int32) Clearance { return c.clearances[kernel.Row(ray)] }

func (c *Caster) path(i int32) narrowphase.Path {
	return narrowphase.Path{From: c.rays.From[i], To: c.rays.To[i], Radius: c.batch.Wave.Radius[kernel.Row(i)]}
}
