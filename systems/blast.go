package systems

import (
	"cmp"
	"slices"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A blaster is the working memory of an explosion.
type blaster struct {
	caster  *spatial.Caster
	victims []victim
	sights  spatial.Rays // from the blast to each victim
	blocks  []spatial.RayHit
	bodies  []reported // in order of handle
}

// A victim is a collider within a blast's radius.
type victim struct {
	*spatial.Crossing
	point, normal spatial.Vec // its nearest
	damage        float32
}

// reported says which event is that of a body.
type reported struct {
	body  spatial.Handle
	event int
}

// explode reports the blast, and then each collider on this floor that it
// reaches, in order of ID. A body is reported once, for its nearest hitbox.
func (t *tracer) explode() {
	t.emit(components.Blast)
	t.findVictims()
	var err error
	t.blocks, err = t.caster.AppendFirstHits(t.blocks[:0], t.rules.Space, &t.sights)
	mustBeValid(err)
	for _, block := range t.blocks {
		if t.shields(block) {
			t.victims[block.Ray].Crossing = nil
		}
	}
	t.bodies = t.bodies[:0]
	for _, v := range t.victims {
		if v.Crossing != nil {
			t.report(v)
		}
	}
}

func (t *tracer) findVictims() {
	space, spec, now := t.rules.Space, &t.tuning.spec, t.rules.window(t.now, t.now)
	var err error
	t.crossings, err = space.AppendCrossings(t.crossings[:0], spatial.Ray{
		From: t.Position, To: t.Position, Radius: spec.BlastRadius, Filter: layers.Shots(t.Floor), During: now,
	})
	mustBeValid(err)

	s := &t.sights
	*s = spatial.Rays{From: s.From[:0], To: s.To[:0], Floor: s.Floor[:0], Ignore: s.Ignore[:0], During: s.During[:0]}
	s.Filter.All, s.NoBodies, t.victims = layers.Projectile, true, t.victims[:0]
	for i := range t.crossings {
		c := &t.crossings[i]
		// Closest sees a collider at the end of its move; the blast comes before that.
		early := t.rules.motion(c).Scale(1 - t.now)
		point, normal, err := space.Closest(c.Collider, t.Position.Add(early))
		point = point.Sub(early)
		distance := point.Sub(t.Position).Len()
		if err != nil || !point.InWorld() || distance > spec.BlastRadius {
			continue
		}
		t.victims = append(t.victims, victim{c, point, normal, spec.BlastDamage * (1 - distance/spec.BlastRadius)})
		s.From, s.To, s.Floor = append(s.From, t.Position), append(s.To, point), append(s.Floor, t.Floor)
		s.Ignore, s.During = append(s.Ignore, c.Collider), append(s.During, now)
	}
}

// shields reports whether the first wall on a line of sight shields its victim.
func (t *tracer) shields(wall spatial.RayHit) bool {
	from, to := t.sights.From[wall.Ray], t.sights.To[wall.Ray]
	// A wall is not shielded by a neighbour that shares the point. A body is.
	length := to.Sub(from).Len()
	return t.victims[wall.Ray].Body && length > 0 || float32((1-wall.T)*length) > 4*spatial.Tolerance(from, to)
}

func (t *tracer) report(v victim) {
	e := t.emitAt(components.Blast, v.Collider, v.Material, v.normal)
	e.Position, e.Damage = v.point, v.damage
	if !v.Body {
		return
	}
	last := len(t.out.Events) - 1
	i, found := slices.BinarySearchFunc(t.bodies, v.Whole, func(r reported, body spatial.Handle) int { return cmp.Compare(r.body, body) })
	if !found {
		t.bodies = slices.Insert(t.bodies, i, reported{v.Whole, last})
		return
	}
	if earlier := &t.out.Events[t.bodies[i].event]; e.Damage > earlier.Damage {
		*earlier = *e
	}
	t.out.Events = t.out.Events[:last]
}
