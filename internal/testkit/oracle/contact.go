package oracle

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/spatial"
)

// A memory is what a flight hands on to the next, besides the projectile's row.
type memory struct {
	inside []contact
	passed []spatial.Handle // bodies, not to be hit again
}

func (m *memory) recall(to *memory) {
	m.inside, m.passed = append(m.inside[:0], to.inside...), append(m.passed[:0], to.passed...)
}

func (m *memory) blank() bool { return len(m.inside) == 0 && len(m.passed) == 0 }

// A passage is one span of a chord through a collider.
type passage struct {
	span
	*Collider
}

// A contact is a passage that has begun. Its collider is a copy, since it may
// be gone by the next tick; its points are then stale.
type contact struct {
	span
	Collider
	solid bool    // flying in it costs by the length
	thick bool    // it or an earlier part of its surface is solid, so there will be an exit
	spent float64 // penetration, for which the projectile slows down as it leaves
}

// single reports whether a collider is hit once, and is never part of a wall.
func (c *Collider) single() bool { return c.Body || c.Moved }

func sameSurface(a, b *Collider) bool {
	if a.single() || b.single() {
		return a.Whole == b.Whole
	}
	return strings.EqualFold(a.Material, b.Material)
}

func (s *setting) material(c *Collider) salvo.Material {
	for _, m := range s.materials {
		if strings.EqualFold(m.Name, c.Material) {
			return m
		}
	}
	return salvo.Material{Cost: 1, Bounce: true}
}

// walk meets everything on a chord in order, and reports whether the
// projectile gets to its end without turning.
func (f *flight) walk(c *chord) bool {
	near := f.near / max(c.length, f.near)
	ahead := f.resume(f.passagesOf(c), near)
	f.mark()
	for t := 0.0; ; {
		leaving, next := -1, 1.0
		for i := range f.inside {
			if f.inside[i].exit < next {
				leaving, next = i, f.inside[i].exit
			}
		}
		// The next part of a surface is entered before the last is left.
		entering := len(ahead) > 0 && (leaving < 0 || (next-ahead[0].enter)*c.length > f.tie)
		for i := 0; leaving >= 0 && i < len(ahead) && ahead[i].enter <= next+near; i++ {
			entering = entering || !ahead[i].Link && sameSurface(ahead[i].Collider, &f.inside[leaving].Collider)
		}
		if entering {
			next = ahead[0].enter
		}
		next = max(next, t)
		if f.owed > 0 && (next > t+near || !entering && leaving < 0) {
			f.advance(c, min(t+near/4, 1)) // a loss of speed starts a new chord
			return false
		}
		if !f.bore(c, t, next) {
			return false
		}
		if next > t+near/2 {
			f.mark()
		}
		switch t = next; {
		case entering:
			if !f.enter(ahead[0]) {
				return false
			}
			ahead = ahead[1:]
		case leaving >= 0:
			f.leave(leaving)
		default:
			return true
		}
	}
}

// mark notes the state on arriving at a new point.
func (f *flight) mark() {
	f.marked.recall(&f.memory)
	f.marked.tally, f.marked.records = f.tally, len(f.story)
}

// fallShort takes back all that has happened at this point, for a projectile
// that turns or lingers on the near side of it.
func (f *flight) fallShort() {
	f.recall(&f.marked.memory)
	f.tally, f.story = f.marked.tally, f.story[:f.marked.records]
}

func (f *flight) passagesOf(c *chord) []passage {
	f.passages = f.passages[:0]
	for _, collider := range f.colliders {
		if !f.sees(collider) || collider.Whole == f.owner && !f.bounced {
			continue
		}
		from, to, radius := c.from, c.to, float64(f.kind.Radius)
		if collider.Motion != (r2.Vec{}) {
			from, to = r2.Add(from, f.wobble), r2.Add(to, f.wobble)
		}
		// A segment can be grazed where no shift of the path would find it.
		if !collider.Solid() && f.wobble.Y > 0 {
			radius = max(radius, f.wobble.X)
		}
		f.spans = collider.spansDuring(f.spans, from, to, radius, 1-c.start, 1-c.finish)
		for _, s := range f.spans {
			if collider.Motion != (r2.Vec{}) { // its points are rounded anew where it ends
				turn := 2 * collider.looseness() * f.noise()
				s.in, s.out = r2.Rotate(s.in, turn, r2.Vec{}), r2.Rotate(s.out, turn, r2.Vec{})
			}
			if !collider.Link || s.enter > 0 && collider.ToFloor != f.floor && c.flown+s.enter*c.length > f.linkedAt+f.near {
				f.passages = append(f.passages, passage{s, collider})
			}
		}
	}
	slices.SortStableFunc(f.passages, func(a, b passage) int {
		if math.Abs(a.enter-b.enter)*c.length < f.tie {
			return cmp.Compare(a.ID, b.ID)
		}
		return cmp.Compare(a.enter, b.enter)
	})
	return f.passages
}

// resume finds where each contact ends on a new chord, and returns the other passages.
func (f *flight) resume(passages []passage, near float64) []passage {
	for i := range f.inside {
		in := &f.inside[i]
		in.span = span{}
		if j := slices.IndexFunc(passages, func(p passage) bool { return p.Handle == in.Handle && p.enter <= near }); j >= 0 {
			in.span, in.Collider, in.solid = passages[j].span, *passages[j].Collider, passages[j].Solid()
			passages = slices.Delete(passages, j, j+1)
		}
	}
	return passages
}

// bore flies between two fractions of a chord, and reports whether the solids
// that the projectile is in let it. A surface charges once however its parts overlap.
func (f *flight) bore(c *chord, from, to float64) bool {
	rate := 0.0
	for i := range f.inside {
		in := &f.inside[i]
		counted := slices.ContainsFunc(f.inside[:i], func(o contact) bool { return o.solid && sameSurface(&o.Collider, &in.Collider) })
		if in.solid && !counted {
			perMetre := float64(f.material(&in.Collider).CostPerMetre)
			in.spent += perMetre * (to - from) * c.length
			rate += perMetre
		}
	}
	cost := rate * (to - from) * c.length
	if cost > 0 && cost >= f.penetration {
		f.advance(c, from+(to-from)*f.penetration/cost)
		f.pay(f.penetration)
		f.stop()
		return false
	}
	f.advance(c, to)
	f.pay(cost)
	return true
}

func (f *flight) pay(cost float64) {
	f.penetration -= cost
	f.damage *= math.Pow(1-float64(f.kind.DamageLoss), cost)
}

// enter meets a collider, and reports whether the flight goes straight on.
func (f *flight) enter(p passage) bool {
	if p.Link {
		f.floor = p.ToFloor
		f.emit(components.FloorChange, p.Collider, p.in)
		f.position, f.linkedAt = along(f.position, p.in, math.Copysign(1e-9, f.noise()-0.1)), f.flown
		f.count()
		return false
	}
	joined := slices.ContainsFunc(f.inside, func(in contact) bool { return sameSurface(&in.Collider, p.Collider) })
	entered := contact{span: p.span, Collider: *p.Collider, solid: p.Solid(), thick: p.Solid()}
	material := f.material(p.Collider)
	cost := float64(material.Cost)
	switch {
	case joined && p.single():
		f.inside = append(f.inside, entered)
		return true
	case joined:
		cost = 0
	case slices.Contains(f.passed, p.Whole):
		return true
	case material.Bounce && f.bounce(p.Collider, p.in):
		f.count()
		return false
	case f.penetration-cost <= 4e-6*cost:
		f.stopAt(p)
		return false
	}
	f.hit(p.Collider, p.in, components.OutcomePierced)
	if entered.solid { // its thickness is rounded too
		entered.spent = float64(material.CostPerMetre) * f.shake * f.noise()
	}
	f.pay(cost + entered.spent)
	f.owe(cost)
	f.inside = append(f.inside, entered)
	f.count()
	return !f.ended
}

func (f *flight) stopAt(p passage) {
	if f.kind.Fuse == 0 && f.kind.BlastRadius == 0 {
		f.hit(p.Collider, p.in, components.OutcomeStopped).end, f.ended = components.EndStopped, true
		return
	}
	if p.in != (r2.Vec{}) {
		f.fallShort()
	}
	f.hit(p.Collider, p.in, components.OutcomeStopped)
	f.position = along(f.position, p.in, f.clearance())
	f.stop()
}

func (f *flight) hit(c *Collider, outwards r2.Vec, outcome components.Outcome) *record {
	r := f.emit(components.Hit, c, outwards)
	r.outcome, r.values[damage] = outcome, f.damage*falloff(f.kind, f.flown)
	return r
}

func (f *flight) owe(spent float64) {
	if f.kind.SpeedLoss > 0 {
		f.owed += max(spent, 0)
	}
}

// clearance is how far a turn takes the projectile from the surface that caused it.
func (f *flight) clearance() float64 { return 1e-9 + f.shake*math.Abs(f.noise()) }

func (f *flight) count() {
	if f.contacts++; f.contacts == maxContacts {
		f.end(components.EndCapped)
	}
}

// leave ends a contact. That is an exit, unless the surface carries on.
func (f *flight) leave(i int) {
	left := f.inside[i]
	f.inside = slices.Delete(f.inside, i, i+1)
	if j := slices.IndexFunc(f.inside, func(in contact) bool { return sameSurface(&in.Collider, &left.Collider) }); j >= 0 {
		heir := &f.inside[j]
		heir.spent, heir.thick = heir.spent+left.spent, heir.thick || left.thick
		return
	}
	if left.single() {
		f.passed = append(f.passed, left.Whole)
	}
	if left.thick {
		f.emit(components.Exit, &left.Collider, left.out)
		f.owe(left.spent)
	}
}

// bounce reflects the projectile if it is to be, and reports whether it was.
// The second wall of a corner reflects it even if the first took its last bounce.
func (f *flight) bounce(c *Collider, outwards r2.Vec) bool {
	own := r2.Scale(1/f.seconds, c.Motion)
	closing := r2.Sub(f.velocity, own)
	corner := f.cornered && f.flown-f.bouncedAt <= 16*f.near
	steep := -r2.Dot(unit(closing), outwards) > sine(f.kind.RicochetAngle)+1e-6
	if outwards == (r2.Vec{}) || steep || f.bounces == 0 && !corner {
		return false
	}
	f.fallShort()
	f.hit(c, outwards, components.OutcomeBounced)
	f.velocity = along(own, along(closing, outwards, -2*r2.Dot(closing, outwards)), float64(f.kind.Restitution))
	// Hops lower than the library's legs are accurate to could come at any time.
	rise, pull := r2.Dot(r2.Sub(f.velocity, own), outwards), -r2.Dot(Vec(f.kind.Acceleration), outwards)
	if rise*rise < 2*pull*4*millimetre {
		f.abandoned = true
	}
	f.cornered, f.bouncedAt = f.bounces > 0, f.flown
	f.bounces, f.bounced, f.passed = max(f.bounces-1, 0), true, f.passed[:0]
	f.position = along(along(f.position, outwards, f.clearance()), left(outwards), f.shake*f.noise())
	return true
}
