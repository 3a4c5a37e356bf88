package oracle

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/salvo-sim/salvo"
)

// A passage is one span of a chord through a collider.
type passage struct {
	span
	*Collider
}

// walk meets everything on a chord in order, and reports whether the
// projectile gets to its end without turning.
func (f *flight) walk(c *chord) bool {
	near := f.near / max(c.length, f.near)
	if c.length < f.near { // what happens is then up to the colliders' motion
		near = 1e-6
	}
	ahead := f.ahead(c, near)
	for t := 0.0; ; {
		leaving, next := -1, 1.0
		for i := range f.inside {
			if f.inside[i].exit < next {
				leaving, next = i, f.inside[i].exit
			}
		}
		entering := len(ahead) > 0 && (leaving < 0 || ahead[0].enter <= next+near)
		if entering {
			next = ahead[0].enter
		}
		next = max(next, t)
		stale := f.owed > 0 || f.drag() != f.air.Drag || f.nextRehit() < c.finish
		if stale && (next > t+near || !entering && leaving < 0) {
			f.advance(c, min(t+near/4, 1)) // the rest needs a new chord
			return false
		}
		if !f.bore(c, t, next) {
			return false
		}
		switch t = next; {
		case entering:
			n := f.gather(c, ahead)
			if !f.meet(ahead[:n], t+near) {
				return false
			}
			ahead = ahead[n:]
		case leaving >= 0:
			f.leave(leaving)
		default:
			return true
		}
	}
}

// meets reports whether a collider exists for the projectile in flight.
func (f *flight) meets(c *Collider) bool {
	switch {
	case !c.on(f.floor) || c.Mask&f.ignore != 0:
		return false
	case f.resting && !c.wall():
		return false
	case c.Link || c.Sensor && !c.Body:
		return true
	case c.Body:
		return f.kind.Hits == salvo.HitsAll || f.kind.Hits == salvo.HitsBodies
	}
	return f.kind.Hits == salvo.HitsAll || f.kind.Hits == salvo.HitsWalls
}

// spares reports whether a collider is the owner, for as long as that matters.
func (f *flight) spares(c *Collider) bool {
	return c.Whole == f.owner && (!f.bounced || f.overOwner)
}

// touches reports whether the projectile is now within a margin of a collider.
func (f *flight) touches(c *Collider, margin float64) bool {
	return c.Within(c.Seen(f.position, f.now), float64(f.kind.Radius)+margin)
}

func (f *flight) passagesOf(c *chord) []passage {
	f.passages = f.passages[:0]
	height := c.arc.after((c.finish-c.start)*f.seconds/2, f.gravity()).height
	for _, collider := range f.colliders {
		if f.meets(collider) && collider.reaches(height) && (collider.Whole != f.owner || f.bounced) {
			f.passages = f.appendPassages(f.passages, collider, c)
		}
	}
	return f.passages
}

func (f *flight) appendPassages(passages []passage, collider *Collider, c *chord) []passage {
	way := c.sweep
	if collider.loose() {
		way.from, way.to = r2.Add(way.from, f.wobble), r2.Add(way.to, f.wobble)
	}
	// A segment can be grazed where no shift of the path would find it.
	if !collider.Solid() && f.wobble.Y > 0 {
		way.radius = max(way.radius, f.wobble.X)
	}
	if collider.moving() && collider.Radius == 0 {
		way.radius += f.skin
	}
	f.spans = collider.spansOf(f.spans, way)
	for _, s := range f.spans {
		if collider.loose() { // its points are rounded anew where it ends
			turn := 2 * collider.looseness() * f.noise()
			s.in, s.out = rotated(s.in, turn, r2.Vec{}), rotated(s.out, turn, r2.Vec{})
		}
		passages = append(passages, passage{s, collider})
	}
	return passages
}

// ahead returns what the projectile will enter on a chord, in order.
func (f *flight) ahead(c *chord, near float64) []passage {
	passages := f.resume(f.passagesOf(c), near)
	if f.overOwner {
		passages = f.clearOwner(c, passages, near)
	}
	kept := passages[:0]
	for _, p := range passages {
		if p.Link && (p.enter == 0 || p.ToFloor == f.floor || c.flown+p.enter*c.length <= f.linkedAt+f.near) {
			continue
		}
		// On a new floor, a wall that its rim is in may be taken for one that it starts in.
		if !p.wall() || f.flown == f.linkedAt && f.noise() >= 0 || f.confront(&p, c) {
			kept = append(kept, p)
		}
	}
	slices.SortStableFunc(kept, func(a, b passage) int {
		if math.Abs(a.enter-b.enter)*c.length < 1e-10 && c.length > 0 {
			return cmp.Compare(a.ID, b.ID)
		}
		return cmp.Compare(a.enter, b.enter)
	})
	return kept
}

// resume finds where each contact ends on a new chord, and returns the other passages.
func (f *flight) resume(passages []passage, near float64) []passage {
	for i := range f.inside {
		in := &f.inside[i]
		in.span = span{}
		if j := slices.IndexFunc(passages, func(p passage) bool { return p.Handle == in.Handle && p.enter <= near }); j >= 0 {
			was := in.single()
			in.span, in.Collider = passages[j].span, *passages[j].Collider
			if in.single() && !was && !in.Sensor {
				f.passed = append(f.passed, victim{whole: in.Whole, until: math.Inf(1)})
			}
			in.Moved = in.Moved || was // a wall that is met on the move is hit once, even if it halts
			in.solid = in.Solid() && !in.Sensor
			passages = slices.Delete(passages, j, j+1)
		}
	}
	return passages
}

// clearOwner drops the passages through the owner that follow each other
// without a break from the chord's start, and notes when they end.
func (f *flight) clearOwner(c *chord, passages []passage, near float64) []passage {
	others := func(p passage) bool { return p.Whole != f.owner }
	covered := unbroken(slices.DeleteFunc(slices.Clone(passages), others), near)
	if covered < 1 {
		f.clearAt = c.time(covered)
	}
	return slices.DeleteFunc(passages, func(p passage) bool { return !others(p) && p.exit <= covered })
}

// confront reports whether a passage through a wall counts. One that begins with only the
// projectile's rim in the wall does from when it meets an edge, or is closing in on one that it overlaps.
func (f *flight) confront(p *passage, c *chord) (counts bool) {
	if p.enter > 0 || p.in != (r2.Vec{}) || f.kind.Radius == 0 || p.closestAt(c.from, c.start) == c.from {
		return true
	}
	first, gap := span{enter: p.exit}, math.Inf(1)
	for a, b := range p.edges {
		edge := *p.Collider
		edge.Points = []r2.Vec{a, b}
		nearest := edge.closestAt(c.from, c.start)
		closing := r2.Sub(r2.Sub(c.to, c.from), r2.Scale(c.finish-c.start, p.Pace(c.from, c.start)))
		for _, s := range edge.spansOf(nil, c.sweep) {
			if s.in == (r2.Vec{}) {
				if s.in = unit(r2.Sub(c.from, nearest)); r2.Dot(closing, s.in) >= 0 {
					continue
				}
			}
			if s.enter < first.enter || s.enter == first.enter && distance(c.from, nearest) < gap {
				first, gap, counts = s, distance(c.from, nearest), true
			}
		}
	}
	p.enter, p.in = first.enter, first.in
	return counts
}

// gather moves to the front the passages that begin at the same point as the first, and counts them.
func (f *flight) gather(c *chord, ahead []passage) (n int) {
	for i, p := range ahead {
		beyond := (p.enter - ahead[0].enter) * c.length
		if i == 0 || p.enter == ahead[0].enter || beyond <= 32*f.near && f.touches(p.Collider, f.near) {
			copy(ahead[n+1:i+1], ahead[n:i])
			ahead[n] = p
			n++
		}
	}
	return n
}

// What lies at one point is met in this order.
const (
	rankFurtherPart = iota
	rankSensor
	rankObstacle
	rankMirror
	rankLink
)

func (f *flight) rank(p passage) (rank int, cost float32) {
	switch {
	case p.Link:
		return rankLink, 0
	case p.Sensor:
		return rankSensor, 0
	case f.inSurfaceOf(p.Collider):
		return rankFurtherPart, 0
	case f.bouncesOff(p):
		return rankMirror, 0
	}
	return rankObstacle, f.material(p.Collider).Cost
}

// meet meets all that lies at one point, and reports whether the flight goes
// straight on. Contacts that end by the given fraction of the chord end there too.
func (f *flight) meet(tie []passage, end float64) bool {
	if len(tie) > 1 && f.noise() > 0 { // rounding may have put them in any order
		f.random.Shuffle(len(tie), func(i, j int) { tie[i], tie[j] = tie[j], tie[i] })
	}
	slices.SortStableFunc(tie, func(a, b passage) int {
		rankA, costA := f.rank(a)
		rankB, costB := f.rank(b)
		return cmp.Or(cmp.Compare(rankA, rankB), cmp.Compare(costA, costB))
	})
	f.behind = end
	for _, p := range tie {
		if !f.enter(p) {
			return false
		}
	}
	return true
}
