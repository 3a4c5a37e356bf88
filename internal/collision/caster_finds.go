package collision

import (
	"cmp"
	"math"
	"slices"

	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/internal/geom"
)

// A Find is a crossing in short, as a [Caster] collects and sorts them. Most are
// of a thin ray that passes cleanly through a still segment, and then it says all.
type Find struct {
	*Fixture
	t      float32 // where it begins; for such a segment, signed as kernel.Crossing has it
	near   float32 // as in a Crossing
	next   int32   // the one that its ray found before, or zero
	detail int32   // its place in the caster's details, or zero for such a segment

	// Crowded says that the ray's next crossing may tie with this, or come near the ray before it.
	Crowded bool
}

// keep makes f, which has the place k, the newest find of a ray. The caller sets the rest
// a field at a time: a literal is built on the stack, and the CPU stalls when that is copied.
func (c *Caster) keep(f *Find, k, ray int32) {
	f.next, f.Crowded = c.first[ray], false
	c.first[ray] = k
	c.count[ray]++
	c.tally[ray] = c.tally[ray]<<1 | 1
}

// Brief reports whether the find says all there is to know.
func (f *Find) Brief() bool { return f.detail == 0 }

// Enter returns the fraction of the ray at which the crossing begins.
func (f *Find) Enter() float32 { return narrowphase.Fraction(f.t) }

// Finds returns the crossings of a ray, in order.
func (c *Caster) Finds(ray int32) []Find {
	i := kernel.Row(ray)
	return c.finds[c.first[i]:][:c.count[i]]
}

// AllFinds returns the memory that holds them all, for a caller that keeps their places.
func (c *Caster) AllFinds() []Find { return c.finds }

// Place returns where in that memory a ray's first crossing is.
func (c *Caster) Place(ray int32) int32 { return c.first[kernel.Row(ray)] }

// First returns the first crossing of a ray that has one.
func (c *Caster) First(ray int32) *Find { return &c.finds[c.Place(ray)] }

// Detail returns the rest of what is known of a find that is not brief.
func (c *Caster) Detail(f *Find) *Crossing { return &c.details[f.detail] }

// CrossesMover reports whether any crossing of a ray is of a collider that has moved in this tick.
func (c *Caster) CrossesMover(ray int32) bool {
	return slices.ContainsFunc(c.Finds(ray), func(f Find) bool { return c.details[f.detail].Moved })
}

// Normal returns that of the surface at which a find begins.
func (c *Caster) Normal(f *Find) geom.Vec {
	if f.detail == 0 {
		return f.primitive.Facing(f.t)
	}
	return c.details[f.detail].Normal
}

// Crossings returns those of a ray in full, and in order. The caller may change them.
func (c *Caster) Crossings(ray int32) []Crossing {
	finds, start := c.Finds(ray), len(c.listed)
	end := start + len(finds)
	makeRoom(&c.listed, len(finds))
	c.listed = c.listed[:end]
	crossings := c.listed[start:end:end]
	for k := range crossings {
		f, x := &finds[k], &crossings[k]
		if f.detail != 0 {
			*x = c.details[f.detail]
		} else {
			x.Fixture, x.Whole = f.Fixture, f.Handle
			x.Cross(f.Enter(), f.primitive.Facing(f.t))
			x.Moved, x.Intricate = false, false
		}
		x.Near = f.near
	}
	return crossings
}

// ordinal returns an integer that compares as a fraction does, in fewer instructions.
func ordinal(fraction float32) uint32 { return math.Float32bits(fraction) }

// lesser is min for fractions.
func lesser(a, b float32) float32 { return math.Float32frombits(min(ordinal(a), ordinal(b))) }

// order puts the finds of a ray that has several side by side, in order and each once.
func (c *Caster) order(i int32) {
	if !c.rays.Deep.Has(i) { // a deep ray is never cut short
		c.dropBeyondLimit(i)
	}
	count := int(c.count[i])
	if count == 1 {
		return
	}
	c.Lone.Remove(i)
	start := len(c.finds)
	makeRoom(&c.finds, count)
	c.finds = c.finds[:start+count]
	own := c.finds[start:]
	for k, at := count-1, c.first[i]; k >= 0; k-- { // they were found roughly in order
		own[k] = c.finds[at]
		at = own[k].next
	}
	own = sortFinds(own)

	reach := TieReach(c.rays.From[i], c.rays.To[i])
	near, following := float32(beyond), float32(math.MaxFloat32)
	for k := len(own) - 1; k >= 0; k-- {
		f := &own[k]
		f.Crowded = near <= f.Enter() || following <= f.Enter()+reach
		if f.Seals() {
			near = lesser(near, f.near)
		}
		f.near, following = near, f.Enter()
	}
	if !c.rays.Deep.Has(i) { // what lies between this limit and the margin depends on the kernel
		limit := own[0].Enter() + reach
		for last := len(own) - 1; own[last].Enter() > limit; last-- {
			c.clearances[i].To = lesser(c.clearances[i].To, own[last].near)
			own = own[:last]
		}
	}
	c.finds = c.finds[:start+len(own)]
	c.first[i], c.count[i] = int32(start), int32(len(own))
}

// dropBeyondLimit unchains what a ray found before it was cut short of that.
func (c *Caster) dropBeyondLimit(i int32) {
	limit := c.batch.Wave.Limit[i]
	for link := &c.first[i]; *link != 0; {
		f := &c.finds[*link]
		if ordinal(f.Enter()) <= ordinal(limit) {
			link = &f.next
			continue
		}
		*link = f.next
		c.count[i]--
		if f.Seals() {
			c.clearances[i].To = lesser(c.clearances[i].To, f.near)
		}
	}
}

// sortFinds puts finds in order of where they begin and then of collider, and drops repeats.
func sortFinds(all []Find) []Find {
	const few = 12 // for so many, of which most are in place, insertion beats a sort that calls a function
	if len(all) > few {
		slices.SortFunc(all, func(a, b Find) int { return cmp.Or(cmp.Compare(a.Enter(), b.Enter()), a.Compare(b.Fixture)) })
	}
	n := 1
	for k := 1; k < len(all); k++ {
		enter, fixture, at := all[k].Enter(), all[k].Fixture, n
		for at > 0 && (enter < all[at-1].Enter() || enter == all[at-1].Enter() && fixture != all[at-1].Fixture && fixture.Compare(all[at-1].Fixture) < 0) {
			at--
		}
		if at > 0 && all[at-1].Enter() == enter && all[at-1].Handle == fixture.Handle {
			continue
		}
		f := all[k]
		for gap := n; gap > at; gap-- {
			all[gap] = all[gap-1]
		}
		all[at] = f
		n++
	}
	return all[:n]
}

// makeRoom is slices.Grow in place, but a list that is full at least doubles. Smaller steps
// leave four times its size in garbage when a batch of rays crosses a pile.
func makeRoom[T Find | Crossing](list *[]T, n int) {
	if n > cap(*list)-len(*list) {
		*list = append(make([]T, 0, 2*len(*list)+n), *list...)
	}
}
