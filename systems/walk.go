package systems

import (
	"math"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/layers"
)

// A walk is how far a flight has come along its leg. All fractions are of the leg.
//
// Crossings that lie at one point form a tie, whose members are all met there,
// in the order of their rank and not of their rounding.
type walk struct {
	crossings []collision.Crossing
	tie       int // where the present tie starts; those before it are behind the projectile
	next      int // the first that has not been met
	tieEnd    int

	at       float32 // the fraction reached
	passed   float32 // all that begins up to this has been met; negative at the start
	linkedAt float32 // where it last changed floor; negative if it has not

	clearance collision.Clearance
	tieReach  float32 // see [collision.TieReach]

	face    geom.Vec         // the normal that the walls of the tie form together
	onwards geom.Vec         // the way out of the surface last entered or left, on its far side
	beside  collision.Handle // and whose surface that is

	arrivedAt geom.Vec     // the point that linkedAt stands for
	oldFloor  layers.Floor // which it has just left, if relinked
	relinked  bool
	tooLong   bool // for a mover that was only found on the way
	deep      bool // the cast must find all its crossings
	complete  bool // and it has
}

func (f *flight) beginLeg() {
	f.at, f.passed = 0, -1
	f.tieReach = collision.TieReach(f.leg.from, f.leg.to)
	f.linkedAt, f.relinked = -1, false
	f.tooLong = false
	f.deep = kernel.MayPierce(f.penetration, f.bounces) || len(f.stays) > 0 || f.leg.resting || f.arcing
	f.state = needsCast
}

// recast has the same leg cast again, to go on along it from here.
func (f *flight) recast() { f.deep, f.state = true, needsCast }

// classes returns the sorts of collider that the leg meets.
func (f *flight) classes() collision.Class {
	if f.leg.resting {
		return f.tuning.meets & collision.Wall
	}
	return f.tuning.meets
}

// ignored returns the body that the projectile passes through.
func (f *flight) ignored() collision.Handle {
	if f.status&components.Bounced != 0 {
		return 0
	}
	return collision.Handle(f.w.rows.Owner[f.row])
}

// ray returns the leg as it is cast.
func (f *flight) ray() collision.Ray {
	return collision.Ray{
		Path:   narrowphase.Path{From: f.leg.from, To: f.leg.to, Radius: f.tuning.spec.Radius},
		During: f.w.window(f.leg.start, f.leg.finish), Height: f.level(),
		Classes: f.classes(), Ignore: f.ignored(),
		Filter: layers.Filter{All: layers.Shots(f.floor).All, None: f.ignore},
	}
}

// follow meets what lies on the leg, in order, until the flight is done or must wait.
func (f *flight) follow() {
	for f.state == walking {
		if f.next < f.tieEnd {
			f.meet(&f.crossings[f.next])
		} else {
			f.advance()
		}
	}
}

// advance goes on to whatever comes first: a tie, the end of a stay, a change of
// height, or the end of the leg.
func (f *flight) advance() {
	f.tie = f.next
	if f.outdated() && f.restart() {
		return
	}
	if !f.complete && f.passed >= 0 {
		f.recast()
		return
	}
	var ahead *collision.Crossing
	enter := float32(beyond)
	if f.next < len(f.crossings) {
		ahead = &f.crossings[f.next]
		enter = ahead.Enter
	}
	if len(f.stays) > 0 || f.arcing {
		if f.attend(ahead, enter) {
			return
		}
		if !f.bore(min(enter, 1)) {
			return
		}
	}
	if ahead == nil {
		f.arrive()
		return
	}
	f.beginTie(ahead)
}

// attend takes the first thing that comes of the stays or of the height before a
// crossing, which may be nil, and reports whether there was any.
func (f *flight) attend(ahead *collision.Crossing, enter float32) bool {
	leaving, exit := f.nextExit()
	if leaving >= 0 && ahead != nil && (exit >= enter || f.ties(exit, ahead)) {
		exit = beyond // it is left as part of the tie
	}
	lapsing, lapse := -1, float32(beyond)
	if f.tuning.rehit > 0 {
		lapsing, lapse = f.nextRehit()
	}
	change := float32(beyond)
	if f.arcing {
		change = f.change.at
	}
	first := min(exit, lapse, change)
	switch {
	case first > enter || first > 1:
		return false
	case !f.bore(first):
	case first == exit:
		f.leaveAt(leaving)
	case first == change:
		f.changeHeight()
	default:
		f.hitAgain(lapsing)
	}
	return true
}

// ties reports whether a crossing begins at the same point as an earlier fraction:
// its surface is within two tolerances of that, as a flush one may be.
func (f *flight) ties(fraction float32, c *collision.Crossing) bool {
	gap := c.Enter - fraction
	if gap <= 0 {
		return true
	}
	return gap <= f.tieReach && gap*f.closing(c) <= 2*f.leg.tolerance()
}

// closing returns how far the whole leg goes towards a crossing's surface.
func (f *flight) closing(c *collision.Crossing) float32 {
	if c.Moved {
		return across(f.wayPast(c.Handle, c.Enter), c.Normal)
	}
	return across(f.leg.to.Sub(f.leg.from), c.Normal)
}

// wayPast returns the whole leg as the part of a collider that is at a fraction of it sees it.
func (f *flight) wayPast(collider collision.Handle, fraction float32) geom.Vec {
	l := &f.leg
	own := f.velocityOf(collider, l.from.Lerp(l.to, fraction), f.now)
	return l.to.Sub(l.from).Sub(own.Scale(l.finish - l.start))
}

// across returns how far a way goes along a normal, or against it.
func across(way, normal geom.Vec) float32 { return float32(math.Abs(way.Wide().Dot(normal.Wide()))) }

// beginTie brings the projectile to a crossing, and ranks all that lies there.
func (f *flight) beginTie(first *collision.Crossing) {
	f.tieEnd = f.next + 1
	if f.tieEnd < len(f.crossings) {
		reach := first.Enter + f.tieReach
		for k := f.tieEnd; k < len(f.crossings) && f.crossings[k].Enter <= reach; k++ {
			// One that begins with the last member is a member too, or it would count as passed.
			if c := &f.crossings[k]; f.ties(first.Enter, c) || c.Enter == f.crossings[f.tieEnd-1].Enter {
				f.tieEnd = k + 1
			}
		}
	}
	f.at, f.passed = first.Enter, f.crossings[f.tieEnd-1].Enter
	f.face, f.onwards = first.Normal, geom.Vec{}.Sub(first.Normal)
	f.beside = first.Handle
	f.approach(first)
	if len(f.stays) > 0 {
		f.markEndingStays()
	}
	if f.tieEnd > f.next+1 {
		f.rank(f.crossings[f.next:f.tieEnd])
	}
}

// meet meets one member of a tie.
func (f *flight) meet(c *collision.Crossing) {
	switch {
	case f.leg.resting:
		f.pushedBy(c)
	case c.Class&collision.Link != 0:
		f.meetLink(c)
	case f.touchCount() >= maxSensors && !f.makeRoom(c):
		f.cap()
	case c.Class&collision.Sensor != 0:
		f.next++
		f.enterSensor(c)
	default:
		f.next++
		if f.touchCount() == 0 || !f.slipsThrough(c) {
			f.contact(c)
		}
	}
}
