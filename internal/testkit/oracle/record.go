package oracle

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A record is an event, or the state in which a projectile ends a tick, in a
// form that the library's and the oracle's can both take.
type record struct {
	facts
	values values
	// At a sharp vertex, the normal of any edge that meets there will do.
	atVertex bool
	// Where and when the oracle has it, before allowing for being early or late.
	point r2.Vec
	time  float64
}

// facts are the parts of a record that are either right or wrong.
type facts struct {
	what     components.EventType // zero for a state
	outcome  components.Outcome
	end      components.Reason
	floor    layers.Floor
	collider spatial.Handle
	material string
	bounces  int
	bounced  bool
	landed   bool
}

// values are the parts of a record that are rounded.
type values [quantities]float64

const (
	position = iota
	_
	velocity
	_
	normal
	_
	height
	climb
	moment
	damage
	penetration
	flown
	lifeLeft
	waitLeft
	quantities
)

func (r *record) setVec(at int, v r2.Vec) { r.values[at], r.values[at+1] = v.X, v.Y }
func (r *record) vec(at int) r2.Vec       { return r2.Vec{X: r.values[at], Y: r.values[at+1]} }

// emit appends an event of the projectile as it is now, for the caller to complete.
func (f *flight) emit(what components.EventType, c *Collider, outwards r2.Vec) *record {
	r := record{facts: facts{what: what, floor: f.floor}, point: f.position, time: f.now}
	if c != nil {
		r.collider, r.material = c.Handle, c.Material
	}
	if outwards != (r2.Vec{}) && f.kind.Radius == 0 && (len(c.Points) > 2 || c.moving() && c.Radius == 0) {
		seen, near := c.Seen(f.position, f.now), f.near
		if c.moving() { // its skin rounds its corners
			near += shakeSpacings * Spacing(seen)
		}
		r.atVertex = slices.ContainsFunc(c.Points, func(p r2.Vec) bool { return distance(p, seen) <= near })
	}
	// Being off along the path is being early or late.
	late := 0.0
	if speed := length(f.velocity); speed > 0 {
		late = min(f.shake/speed, f.seconds) * f.noise()
	}
	r.setVec(position, along(f.position, f.velocity, late))
	r.setVec(velocity, along(f.velocity, acceleration(&f.air, f.velocity), late))
	r.setVec(normal, outwards)
	r.values[height] = f.height + f.climb*late
	r.values[moment] = f.now + late/f.seconds
	f.story = append(f.story, r)
	return &f.story[len(f.story)-1]
}

func (f *flight) survival(wait, life float64) record {
	r := record{facts: facts{floor: f.floor, bounces: f.bounces, bounced: f.bounced, landed: f.landed}}
	r.values = values{damage: f.damage, penetration: f.penetration, flown: f.flown, lifeLeft: life, waitLeft: wait, height: f.height, climb: f.climb}
	r.setVec(position, f.position)
	r.setVec(velocity, f.velocity)
	return r
}

func eventRecord(e *components.Event, space *spatial.Space) record {
	r := record{facts: facts{what: e.Type, outcome: e.Outcome, end: e.End, floor: e.Floor, collider: e.Collider}}
	if e.Collider != 0 {
		r.material = space.MaterialName(e.Material)
	}
	r.values = values{moment: float64(e.Time), damage: float64(e.Damage), height: float64(e.Height)}
	r.setVec(position, Vec(e.Position))
	r.setVec(velocity, Vec(e.Velocity))
	r.setVec(normal, Vec(e.Normal))
	return r
}

func rowRecord(p components.Projectile) record {
	r := record{facts: facts{floor: p.Floor, bounces: int(p.Flight.Bounces), bounced: p.Flight.Status&components.Bounced != 0}}
	r.landed = p.Flight.Status&components.Landed != 0
	r.values = values{
		height: float64(p.Height), climb: float64(p.Climb),
		damage: float64(p.Damage), penetration: float64(p.Penetration),
		flown: float64(p.Life.Flown), lifeLeft: float64(p.Life.Left), waitLeft: float64(p.Life.Wait),
	}
	r.setVec(position, Vec(p.Position))
	r.setVec(velocity, Vec(p.Velocity))
	return r
}

func (r record) String() string {
	where := fmt.Sprintf("at %.8g on floor %d, height %.7g, velocity %.7g, damage %.6g", r.vec(position), r.floor, r.values[height], r.vec(velocity), r.values[damage])
	if r.what == 0 {
		return fmt.Sprintf("lives on %s, penetration %.6g, %d bounces left, flown %.7g, life %.7g, wait %g, climb %g, landed %t",
			where, r.values[penetration], r.bounces, r.values[flown], r.values[lifeLeft], r.values[waitLeft], r.values[climb], r.landed)
	}
	text := fmt.Sprintf("%v at time %.6f %s", r.what, r.values[moment], where)
	if r.collider != 0 {
		text += fmt.Sprintf(", %v (%s), normal %.4f", r.collider, r.material, r.vec(normal))
	}
	if r.outcome != 0 {
		text += ", " + r.outcome.String()
	}
	if r.end != 0 {
		text += ", end: " + r.end.String()
	}
	return text
}

// excerpt formats the records around one of a story's.
func excerpt(story []record, at int) string {
	var text strings.Builder
	for i := max(at-2, 0); i < min(at+3, len(story)); i++ {
		fmt.Fprintf(&text, "\n\t\t%d. %v", i+1, story[i])
		if i == at {
			text.WriteString(" <-")
		}
	}
	return text.String()
}
