package systems

import (
	"cmp"
	"math"
	"slices"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision"
)

// decide is the rule of every contact with a wall or a body. A projectile has some
// penetration, is already in the same surface or not, and could bounce here or not.
func (s *Surface) decide(penetration float32, within, canBounce bool) (_ components.Outcome, cost float32) {
	switch {
	case within: // the next part of a surface that is paid for
		return components.OutcomePierced, 0
	case canBounce:
		return components.OutcomeBounced, s.Cost
	case spends(s.Cost, penetration):
		return components.OutcomeStopped, s.Cost
	}
	return components.OutcomePierced, s.Cost
}

// stops reports whether that rule stops a projectile that comes from the open and has no bounce left.
func (s *Surface) stops(penetration float32) bool { return !s.Reflect && spends(s.Cost, penetration) }

// mayBounce reports whether there is any need to look at the angle.
func (s *Surface) mayBounce(hasBounce bool) bool { return s.Reflect || s.Bounce && hasBounce }

// decide returns what the rules make of a contact, and the penetration that
// piercing it takes. It changes nothing.
func (f *flight) decide(c *collision.Crossing) (_ components.Outcome, cost float32) {
	surface := &f.w.rules.Surfaces[c.Material]
	within := len(f.stays) > 0 && f.within(c) != nil
	return surface.decide(f.penetration, within, surface.mayBounce(f.bounces > 0 || f.cornered) && f.canBounce(c, surface))
}

// A question is a contact that waits for the game's word.
type question struct {
	event    components.Event // which the game may change
	crossing *collision.Crossing
	outcome  components.Outcome
	cost     float32
	damage   float32

	extra collision.Crossing // room for a contact that is not among the leg's crossings
}

// contact decides a contact, and applies that unless the game is to be asked.
func (f *flight) contact(c *collision.Crossing) {
	outcome, cost := f.decide(c)
	rules := f.w.rules
	damage := rules.Surfaces[c.Material].scale(f.damage * f.tuning.damageAt(f.flown))
	if !rules.asks(f.w.rows.Kind[f.row]) {
		f.apply(c, outcome, cost, damage)
		return
	}
	q := &f.question
	q.crossing, q.outcome = c, outcome
	q.cost, q.damage = cost, damage
	f.describeHit(&q.event, c, outcome, damage)
	f.state = needsWord
}

// obey applies the game's word. Where that makes no sense, the rules' stands.
func (f *flight) obey() {
	q := &f.question
	outcome, damage := q.event.Outcome, q.event.Damage
	switch {
	case outcome < components.OutcomeStopped || outcome > components.OutcomePassed:
		outcome = q.outcome
	case outcome == components.OutcomeBounced && !f.hasSide(q.crossing):
		outcome = components.OutcomeStopped
	}
	if !(math.Abs(float64(damage)) <= math.MaxFloat32) {
		damage = q.damage
	}
	f.state = walking
	f.apply(q.crossing, outcome, q.cost, damage)
}

// apply makes a contact happen.
func (f *flight) apply(c *collision.Crossing, outcome components.Outcome, cost, damage float32) {
	if outcome == components.OutcomePassed {
		f.addStay(c).Flags = passing
		return
	}
	// What turns back or lingers here is still in the solids that end here.
	wayIn := f.position
	if len(f.stays) > 0 {
		wayIn = f.inTheOpen()
		goesThrough := outcome == components.OutcomePierced || outcome == components.OutcomeStopped && !f.tuning.lingers
		if goesThrough && f.within(c) == nil {
			f.leaveEnding()
		}
	}
	hit := f.w.out.next()
	f.describeHit(hit, c, outcome, damage)
	switch {
	case outcome == components.OutcomePierced:
		f.pierce(c, cost, wayIn)
	case outcome == components.OutcomeBounced:
		f.bounce(c)
	case f.tuning.lingers:
		f.stop(c.Handle)
	default:
		f.endWith(hit, components.EndStopped)
	}
}

func (f *flight) describeHit(e *components.Event, c *collision.Crossing, outcome components.Outcome, damage float32) {
	normal := c.Normal
	if outcome == components.OutcomeBounced {
		normal = f.faceOf(c)
	}
	f.describe(e, components.Hit)
	involve(e, c.Fixture, normal)
	e.Outcome, e.Damage = outcome, damage
}

// The order in which the members of a tie are met. So a pane that lies on a wall
// is always pierced before the bounce, and a wall always guards a link that is flush with it.
const (
	rankSameSurface = iota
	rankSensor
	rankObstacle // the cheapest first
	rankBounce
	rankLink
)

// rank sorts a tie.
func (f *flight) rank(tie []collision.Crossing) {
	f.face = f.commonFace(tie)
	rankOf := func(c *collision.Crossing) (rank int, cost float32) {
		switch {
		case c.Class&collision.Link != 0:
			return rankLink, 0
		case c.Class&collision.Sensor != 0:
			return rankSensor, 0
		case f.within(c) != nil:
			return rankSameSurface, 0
		}
		outcome, cost := f.decide(c)
		if outcome == components.OutcomeBounced {
			return rankBounce, cost
		}
		return rankObstacle, cost
	}
	slices.SortFunc(tie, func(a, b collision.Crossing) int {
		rankA, costA := rankOf(&a)
		rankB, costB := rankOf(&b)
		return cmp.Or(cmp.Compare(rankA, rankB), cmp.Compare(costA, costB), a.Compare(&b))
	})
}
