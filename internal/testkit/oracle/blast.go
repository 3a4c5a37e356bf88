package oracle

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

const (
	// A body must be reached if a tenth of it is in the open. That is measured with so many rays,
	// which may be out by a ray at each edge of a shadow.
	shareRays = 256
	sureShare = 0.1 + 4.0/shareRays
	// And it must not be if none is. So many rays look for a chink.
	chinkRays = 1 << 14
)

// A blast is judged from where the library says that it went off: the flight's story vouches for that.
type blast struct {
	centre                r2.Vec
	outwards              r2.Vec // from the surface on which it went off, if known
	time, height          float64
	radius, inner, damage float64
	floor                 layers.Floor
	ignore                layers.Mask
	owner                 spatial.Handle // a first hitbox

	margin  float64 // for rounding
	shields []shield
}

// A shield is a wall as the blast finds it.
type shield struct {
	Collider
	rounded bool // the library's may be off by the margin
}

// A target is a wall, or the hitboxes of a body.
type target []Collider

// judge returns an error unless the events are those of the blast's victims.
func (b *blast) judge(near []*Collider, victims []salvo.Event) error {
	targets := b.survey(near)
	lastID := uint32(0)
	for i := range victims {
		e := &victims[i]
		j := slices.IndexFunc(targets, func(t target) bool { return Scene(t).Find(e.Collider) != nil })
		if j < 0 {
			return fmt.Errorf("%v is no victim, or is one twice", e.Collider)
		}
		if err := b.judgeVictim(targets[j], e); err != nil {
			return fmt.Errorf("victim %v %w", e.Collider, err)
		}
		id := Scene(targets[j]).Find(e.Collider).ID
		if id < lastID {
			return fmt.Errorf("victim %v is out of order", e.Collider)
		}
		lastID, targets = id, slices.Delete(targets, j, j+1)
	}
	for _, t := range targets {
		if b.mustReach(t) {
			return fmt.Errorf("%v is in the open at %.8g, but is no victim", t[0].Handle, t.closest(b.centre))
		}
	}
	return nil
}

// survey notes the shields, and returns all that the blast could reach if there were none.
func (b *blast) survey(near []*Collider) (targets []target) {
	b.margin = shakeSpacings * Spacing(b.centre, r2.Vec{X: b.radius})
	for _, c := range near {
		ignored := c.Mask&b.ignore != 0
		if !c.on(b.floor) || c.Link || c.Sensor || ignored && c.Whole != b.owner {
			continue
		}
		if c.loose() {
			b.margin = max(b.margin, shakeSpacings*Spacing(c.Pivot, r2.Vec{X: c.arm() + c.travel()}))
		}
		still := c.At(b.time)
		if !c.Body && !ignored && c.reaches(b.height) {
			b.shields = append(b.shields, shield{still, c.loose()})
		}
		if i := slices.IndexFunc(targets, func(t target) bool { return t[0].Whole == c.Whole }); i >= 0 {
			targets[i] = append(targets[i], still)
		} else {
			targets = append(targets, target{still})
		}
	}
	return targets
}

func (b *blast) judgeVictim(t target, e *salvo.Event) error {
	slack := max(millimetre, b.margin)
	hitbox, point := Scene(t).Find(e.Collider), Vec(e.Position)
	far := distance(b.centre, t.closest(b.centre))
	switch {
	case far > b.radius+b.margin:
		return fmt.Errorf("is %g away", far)
	case !hitbox.Within(point, slack) || distance(point, b.centre) > far+slack:
		return fmt.Errorf("has its nearest point at %.8g, not at %v", t.closest(b.centre), e.Position)
	case float64(e.Damage) > b.damageAt(far-slack)*(1+1e-4) || float64(e.Damage) < b.damageAt(far+slack)*(1-1e-4):
		return fmt.Errorf("takes %g, not %g", b.damageAt(far), e.Damage)
	case distance(r2.Scale(far, Vec(e.Normal)), r2.Sub(b.centre, point)) > 2*slack:
		return fmt.Errorf("has the normal %v", e.Normal)
	case e.ColliderUser != hitbox.User || e.Floor != b.floor || math.Abs(float64(e.Time)-b.time) > 1e-4:
		return fmt.Errorf("is described as %+v", *e)
	case b.views(t, point) == 0 && (!hitbox.Body || !b.chink(t)):
		return fmt.Errorf("is shielded at %v", e.Position)
	}
	return nil
}

func (b *blast) damageAt(far float64) float64 {
	switch {
	case far <= b.inner:
		return b.damage
	case far >= b.radius:
		return 0
	}
	return b.damage * (b.radius - far) / (b.radius - b.inner)
}

func (b *blast) mustReach(t target) bool {
	point := t.closest(b.centre)
	switch {
	case distance(point, b.centre) > b.radius-b.margin:
		return false
	case t[0].Body && distance(point, b.centre) <= b.margin:
		return !slices.ContainsFunc(b.shields, func(wall shield) bool { return wall.Within(b.centre, b.margin) })
	case !t[0].Body:
		return b.views(t, point) == len(nudges) && !t.ambiguous(b.centre, b.margin)
	}
	open, all := 0.0, 0.0
	for p := range t.outline(b.centre, shareRays) {
		if all++; distance(p, b.centre) < b.radius && b.open(t, p, r2.Vec{}) && b.views(t, p) == len(nudges) {
			open++
		}
	}
	return open > sureShare*all
}

// chink reports whether any of a body is in the open.
func (b *blast) chink(t target) bool {
	for _, rays := range [...]int{16, shareRays, chinkRays} {
		for i := range t {
			for p := range t[i:i+1].outline(b.centre, rays) {
				if b.views(t, p) > 0 {
					return true
				}
			}
		}
	}
	return false
}

// nudges are the ways in which rounding may move a point, in margins.
var nudges = [...]r2.Vec{{}, {X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {X: 1, Y: 1}, {X: 1, Y: -1}, {X: -1, Y: 1}, {X: -1, Y: -1}}

// views counts the nudges with which a point of the target is in the open.
func (b *blast) views(t target, p r2.Vec) (n int) {
	for _, nudge := range nudges {
		if b.open(t, p, r2.Scale(b.margin, nudge)) {
			n++
		}
	}
	return n
}

// open reports whether no wall stands between the blast and a point of its
// target. A wall is not shielded by a neighbour that shares the point.
func (b *blast) open(t target, p, nudge r2.Vec) bool {
	var few [8]span
	to, far := r2.Add(p, nudge), distance(b.centre, p)
	for i := range b.shields {
		wall, from := &b.shields[i], b.centre
		if wall.rounded && nudge != (r2.Vec{}) { // from further out it may see round a corner, so one view is from the very centre
			from = along(r2.Add(from, nudge), b.outwards, 2*b.margin)
		}
		spans := wall.spans(few[:], from, to, 0)
		if nudge.X > 0 && wall.edgeOn(b.centre, p, b.margin) { // no shift of the line would find it
			spans = wall.spans(few[:], b.centre, p, b.margin)
		}
		if wall.Whole == t[0].Whole || len(spans) == 0 {
			continue
		}
		short := (1 - spans[0].enter) * far
		if t[0].Body && far > b.margin || short > b.margin*(0.25+2*math.Abs(nudge.X/b.margin)) {
			return false
		}
	}
	return true
}

// edgeOn reports whether a wall has no width, within a margin, as it is seen along a line.
func (wall *shield) edgeOn(from, to r2.Vec, margin float64) bool {
	reach := margin * distance(from, to)
	return wall.Radius == 0 && !slices.ContainsFunc(wall.Points, func(p r2.Vec) bool { return math.Abs(side(from, to, p)) >= reach })
}

func (t target) closest(p r2.Vec) r2.Vec {
	best := t[0].Closest(p)
	for i := range t {
		if q := t[i].Closest(p); distance(p, q) < distance(p, best) {
			best = q
		}
	}
	return best
}

// ambiguous reports whether rounding could make quite another point the nearest.
func (t target) ambiguous(p r2.Vec, margin float64) bool {
	return slices.ContainsFunc(nudges[:], func(nudge r2.Vec) bool {
		return distance(t.closest(along(p, nudge, margin)), t.closest(p)) > 4*margin
	})
}

// outline yields where the target is first met by some rays from the eye, spread evenly over its width.
func (t target) outline(eye r2.Vec, rays int) func(yield func(r2.Vec) bool) {
	ahead := unit(r2.Sub(t.closest(eye), eye))
	var lo, hi, reach float64
	for i := range t {
		for _, p := range t[i].Points {
			v := r2.Sub(p, eye)
			bearing, half := math.Atan2(r2.Cross(ahead, v), r2.Dot(ahead, v)), math.Asin(min(t[i].Radius/length(v), 1))
			lo, hi = min(lo, bearing-half), max(hi, bearing+half)
			reach = max(reach, 2*(length(v)+t[i].Radius))
		}
	}
	if hi-lo > math.Pi { // it may curl round behind the eye
		lo, hi = -math.Pi, math.Pi
	}
	return func(yield func(r2.Vec) bool) {
		var few [8]span
		for ray := range rays {
			end := along(eye, rotated(ahead, lo+(hi-lo)*(float64(ray)+0.5)/float64(rays), r2.Vec{}), reach)
			first := math.Inf(1)
			for i := range t {
				if spans := t[i].spans(few[:], eye, end, 0); len(spans) > 0 {
					first = min(first, spans[0].enter)
				}
			}
			if first <= 1 && !yield(lerp(eye, end, first)) {
				return
			}
		}
	}
}
