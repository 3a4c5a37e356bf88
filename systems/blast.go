package systems

import (
	"slices"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// explode reports the blast, and then each collider on this floor that it
// reaches, in order of ID. A body is reported once, for its nearest hitbox.
func (t *tracer) explode() {
	space, spec := t.rules.Space, &t.tuning.spec
	t.emit(components.Blast)
	first := len(t.out.Events)
	t.victims = t.victims[:0]

	var err error
	t.crossings, err = space.AppendCrossings(t.crossings[:0], t.blastRay(t.Position, spec.BlastRadius))
	mustBeValid(err)
	for i := range t.crossings {
		c := &t.crossings[i]
		// Closest sees a collider at the end of its move; the blast comes before that.
		early := t.rules.motion(c).Scale(1 - t.now)
		point, err := space.Closest(c.Collider, t.Position.Add(early))
		if point = point.Sub(early); err != nil || !point.InWorld() {
			continue
		}
		towards := t.Position.Sub(point)
		damage := spec.BlastDamage * (1 - towards.Len()/spec.BlastRadius)
		if damage < 0 || t.shielded(c, point) {
			continue
		}
		e := *t.emitAt(components.Blast, c.Collider, c.Material, towards.Unit())
		e.Position, e.Damage = point, damage
		t.out.Events = t.out.Events[:len(t.out.Events)-1]
		twin := -1
		if c.Body {
			twin = slices.Index(t.victims, c.Whole)
		}
		switch {
		case twin < 0:
			t.out.Events, t.victims = append(t.out.Events, e), append(t.victims, c.Whole)
		case damage > t.out.Events[first+twin].Damage:
			t.out.Events[first+twin] = e
		}
	}
}

func (t *tracer) blastRay(to spatial.Vec, radius float32) spatial.Ray {
	return spatial.Ray{
		From: t.Position, To: to, Radius: radius, Filter: layers.Shots(t.Floor),
		During: t.rules.window(t.now, t.now),
	}
}

// shielded reports whether a wall stands between the blast and a point of its victim.
func (t *tracer) shielded(victim *spatial.Crossing, point spatial.Vec) bool {
	var err error
	t.shields, err = t.rules.Space.AppendCrossings(t.shields[:0], t.blastRay(point, 0))
	mustBeValid(err)
	// A wall is not shielded by a neighbour that shares the point. A body is.
	length, spare := point.Sub(t.Position).Len(), 4*spatial.Tolerance(t.Position, point)
	return slices.ContainsFunc(t.shields, func(c spatial.Crossing) bool {
		return !c.Body && c.Collider != victim.Collider && (victim.Body && length > 0 || float32((1-c.T)*length) > spare)
	})
}
