package collision

import (
	"slices"

	"github.com/salvo-sim/salvo/internal/collision/broadphase"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/layers"
)

// A Blast is a disc on one floor, at one instant.
type Blast struct {
	Centre geom.Vec
	Radius float32
	Height float32
	Time   float32 // in the tick
	Floor  layers.Floor
	Ignore layers.Mask
	Owner  Handle // whose body is reached whatever its layers
}

// A Victim is a wall that a blast reaches, or the nearest hitbox of a body.
type Victim struct {
	*Fixture
	Point, Normal geom.Vec // its nearest
	Distance      float32

	cover   *Fixture // a still segment that hides its nearest point, if one is known
	whole   int32
	reached bool
}

// A Blaster finds what blasts reach. It holds the working memory for that.
//
// It lists the colliders in each disc, leaving out what lies in the shadow of
// nearer walls, and then casts the lines of sight of many blasts in one batch.
type Blaster struct {
	caster *Caster
	view   View
	blasts []Blast

	victims []Victim
	ends    []int // of each blast's victims
	tags    []int32
	recent  [256]int32 // by their low bits, tags that the present blast has listed
	shadow  shadow
	skips   func(geom.Bounds) bool // the shadow's, bound once, since binding allocates
	cuts    []float64
	sights  sights
}

// sights is a batch of lines of sight, each from a blast to a victim.
type sights struct {
	rays     Rays
	n        int
	victim   [kernel.Batch]int32
	from, to [kernel.Batch]geom.Vec
	floor    [kernel.Batch]layers.Floor
	during   [kernel.Batch]Window
	height   [kernel.Batch]float32
	ignore   [kernel.Batch]int32
	filter   [kernel.Batch]layers.Filter
	classes  [kernel.Batch]Class
	choosy   bool // some have a height, or layers to ignore
}

// NewBlaster returns a blaster that borrows a caster.
func NewBlaster(c *Caster) *Blaster {
	b := &Blaster{
		caster: c, victims: make([]Victim, 0, 2*kernel.Batch), ends: make([]int, 0, kernel.Batch),
		tags: make([]int32, 0, kernel.Batch), cuts: make([]float64, 0, kernel.Batch),
	}
	b.shadow.arcs = make([]interval, 0, kernel.Batch)
	b.skips = b.shadow.skips
	kernel.Fill(b.sights.classes[:], Wall)
	return b
}

// Reach calls report for each blast in turn, with its victims in order of ID.
func (b *Blaster) Reach(v View, blasts []Blast, report func(blast int, victims []Victim)) {
	b.view = v
	for done := 0; done < len(blasts); done += len(b.ends) {
		b.blasts = blasts[done:]
		b.victims, b.ends = b.victims[:0], b.ends[:0]
		for len(b.ends) < len(b.blasts) && len(b.victims) < kernel.Batch {
			b.list(&b.blasts[len(b.ends)])
			b.ends = append(b.ends, len(b.victims))
		}
		b.eachVictim(b.lookAtNearest)
		b.eachVictim(b.lookRoundCover)
		start := 0
		for i, end := range b.ends {
			report(done+i, sortReached(b.victims[start:end]))
			start = end
		}
	}
}

// sortReached returns the victims that are reached, in order of ID and each once.
func sortReached(victims []Victim) []Victim {
	n := 0
	for k := range victims {
		victims[n] = victims[k]
		n += kernel.OneIf(victims[k].reached)
	}
	slices.SortFunc(victims[:n], func(a, b Victim) int { return a.Compare(b.Fixture) })
	return slices.CompactFunc(victims[:n], func(a, b Victim) bool { return a.Handle == b.Handle })
}

// eachVictim calls look with each victim that has not been reached, and then casts its lines of sight.
func (b *Blaster) eachVictim(look func(blast *Blast, victim int)) {
	victim := 0
	for i, end := range b.ends {
		for ; victim < end; victim++ {
			if !b.victims[victim].reached {
				look(&b.blasts[i], victim)
			}
		}
	}
	b.cast()
}

// list appends the victims that a blast would have if nothing shielded them.
func (b *Blaster) list(blast *Blast) {
	b.tags = b.tags[:0]
	b.shadow.reset(blast.Centre)
	for x := range b.view.indexes(Wall | Body) {
		if x == &b.view.space.proxies.index[stillWalls] {
			b.gatherWalls(x, blast)
		} else {
			b.tags = x.AppendTags(b.tags, &broadphase.Disc{Centre: blast.Centre, Radius: blast.Radius, Floor: blast.Floor})
		}
	}
	tags, owner := b.dropRepeats(b.tags), b.view.tagOf(blast.Owner)
	placed, n := b.view.space.placed, len(b.victims)
	b.victims = slices.Grow(b.victims, len(tags))[:n+len(tags)]
	for _, tag := range tags {
		v, f := &b.victims[n], &placed[tag]
		v.whole, v.reached = tag, false
		v.cover = nil
		if b.view.past() || f.Class == 0 || f.kind == narrowphase.Complex {
			n += kernel.OneIf(b.nearest(v, blast, tag == owner))
		} else if blast.hurts(f, tag == owner) {
			v.Fixture = f
			v.Point, v.Normal = f.primitive.Closest(f.kind, blast.Centre)
			v.Distance = v.Point.Sub(blast.Centre).Len()
			n += kernel.OneIf(v.Distance <= blast.Radius)
		}
	}
	b.victims = b.victims[:n]
}

// dropRepeats drops nearly all the tags that have come before.
func (b *Blaster) dropRepeats(tags []int32) []int32 {
	clear(b.recent[:])
	left := 0
	for _, tag := range tags {
		recent := &b.recent[uint32(tag)%uint32(len(b.recent))]
		tags[left] = tag
		left += kernel.OneIf(*recent != tag)
		*recent = tag
	}
	return tags[:left]
}

// gatherWalls appends the tags of a blast's walls. A large blast is taken in
// ever wider rings, each of which casts its shadow on the rest.
func (b *Blaster) gatherWalls(x *broadphase.Index, blast *Blast) {
	const (
		innermost = 4    // cells: for fewer, shadows cost more than they save
		growth    = 1.25 // so that a ring reaches little way into solid rock
	)
	disc := broadphase.Disc{Centre: blast.Centre, Floor: blast.Floor}
	for disc.Radius = innermost * x.CellSize(); disc.Radius*growth < blast.Radius; disc.Radius *= growth {
		start := len(b.tags)
		b.tags = x.AppendTags(b.tags, &disc)
		slices.Sort(b.tags[start:])
		b.tags = b.tags[:start+len(slices.Compact(b.tags[start:]))]
		var w whole
		for _, tag := range b.tags[start:] {
			if b.view.whole(tag, &w) && blast.shieldedBy(&w.first.Fixture) {
				outline := w.first.shape.At(w.motion.At(blast.Time))
				b.shadow.add(&outline, disc.Radius)
			}
		}
		b.shadow.close(disc.Radius)
		if b.shadow.holds(0, fullTurn) {
			return
		}
		disc.Skip = b.skips
	}
	disc.Radius = blast.Radius
	b.tags = x.AppendTags(b.tags, &disc)
}

func (blast *Blast) filter() layers.Filter {
	return layers.Filter{All: layers.Shots(blast.Floor).All, None: blast.Ignore}
}

func (blast *Blast) shieldedBy(f *Fixture) bool {
	return f.Class == Wall && blast.filter().Match(f.Mask) && !f.Below(blast.Height)
}

func (blast *Blast) hurts(f *Fixture, owned bool) bool {
	filter := blast.filter()
	if owned {
		filter.None = 0
	}
	return f.Class&(Link|Sensor) == 0 && filter.Match(f.Mask)
}

// nearest makes v the nearest part of its whole, and reports whether that is within the blast and not all in shadow.
func (b *Blaster) nearest(v *Victim, blast *Blast, owned bool) bool {
	var w whole
	if !b.view.whole(v.whole, &w) {
		return false
	}
	v.Fixture = nil
	hidden := true
	for part := w.first; part != nil; part = b.view.record(part.next) {
		if !blast.hurts(&part.Fixture, owned) {
			continue
		}
		outline := part.shape.At(w.motion.At(blast.Time))
		var point, normal geom.Vec
		if primitive, kind := outline.Primitive(); kind != narrowphase.Complex {
			point, normal = primitive.Closest(kind, blast.Centre)
		} else {
			point, normal = outline.Closest(blast.Centre)
		}
		distance := point.Sub(blast.Centre).Len()
		if v.Fixture == nil || distance < v.Distance || distance == v.Distance && part.Compare(v.Fixture) < 0 {
			v.Fixture, v.Distance = &part.Fixture, distance
			v.Point, v.Normal = point, normal
		}
		hidden = hidden && len(b.shadow.arcs) > 0 && b.shadow.hides(outline.Bounds())
	}
	return !hidden && v.Distance <= blast.Radius
}

func (b *Blaster) lookAtNearest(blast *Blast, victim int) {
	v := &b.victims[victim]
	if v.Distance == 0 {
		v.reached = true
		return
	}
	b.look(blast, victim, v.Point)
}

// look adds a line of sight to the batch.
func (b *Blaster) look(blast *Blast, victim int, to geom.Vec) {
	s := &b.sights
	if s.n == kernel.Batch {
		b.cast()
	}
	s.victim[s.n] = int32(victim)
	s.from[s.n], s.to[s.n] = blast.Centre, to
	s.floor[s.n] = blast.Floor
	s.during[s.n] = Instant(blast.Time)
	s.height[s.n] = blast.Height
	s.ignore[s.n] = b.victims[victim].whole
	s.filter[s.n].None = blast.Ignore
	s.choosy = s.choosy || blast.Height != 0 || blast.Ignore != 0
	s.n++
}

// cast marks the victims that have a clear line of sight in the batch.
func (b *Blaster) cast() {
	s, n := &b.sights, b.sights.n
	if n == 0 {
		return
	}
	s.n = 0
	s.rays = Rays{
		From: s.from[:n], To: s.to[:n], Floor: s.floor[:n], During: s.during[:n], Classes: s.classes[:n], Among: Wall,
		ignoredTags: s.ignore[:n], Filter: layers.Filter{All: layers.Projectile},
	}
	if s.choosy {
		s.rays.Height, s.rays.Filters = s.height[:n], s.filter[:n]
		s.choosy = false
	}
	b.caster.Cast(b.view, &s.rays)
	for i, victim := range s.victim[:n] {
		v, walls := &b.victims[victim], b.caster.Finds(int32(i))
		// A wall is not shielded by a neighbour that shares the point. A body is.
		if len(walls) == 0 || v.Class == Wall && float32((1-walls[0].Enter())*v.Distance) <= sharedPoint*geom.Tolerance(s.from[i], s.to[i]) {
			v.reached = true
		} else if v.Class == Body && walls[0].Brief() {
			v.cover = walls[0].Fixture
		}
	}
}

// sharedPoint is how many tolerances short of a wall's point a neighbour may be met.
const sharedPoint = 4
