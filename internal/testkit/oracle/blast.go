package oracle

import (
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/salvo-sim/salvo/components"
)

type victim struct {
	*Collider
	point r2.Vec
}

// explode reports the blast, and then what it reaches, in order of ID.
func (f *flight) explode() {
	radius, full := float64(f.kind.BlastRadius), float64(f.kind.BlastDamage)
	f.emit(components.Blast, nil, r2.Vec{})

	var victims []victim
	for _, c := range f.colliders {
		if !f.sees(c) || c.Link {
			continue
		}
		point := along(c.Closest(along(f.position, c.Motion, 1-f.now)), c.Motion, f.now-1)
		if distance(point, f.position) > radius || f.shielded(c, point) {
			continue
		}
		if i := slices.IndexFunc(victims, func(v victim) bool { return v.Whole == c.Whole }); i < 0 {
			victims = append(victims, victim{c, point})
		} else if distance(point, f.position) < distance(victims[i].point, f.position) {
			victims[i] = victim{c, point}
		}
	}
	for _, v := range victims {
		r := f.emit(components.Blast, v.Collider, unit(r2.Sub(f.position, v.point)))
		r.setVec(position, v.point)
		r.values[damage] = full * (1 - distance(v.point, f.position)/radius)
	}
}

// shielded reports whether a wall stands between the blast and a point of its
// victim. A wall is not shielded by a neighbour that shares the point.
func (f *flight) shielded(victim *Collider, point r2.Vec) bool {
	for _, wall := range f.colliders {
		if wall == victim || wall.Body || wall.Link || !f.sees(wall) {
			continue
		}
		f.spans = wall.spansDuring(f.spans, f.position, point, 0, 1-f.now, 1-f.now)
		if len(f.spans) > 0 && (victim.Body && point != f.position || (1-f.spans[0].enter)*distance(f.position, point) > f.near) {
			return true
		}
	}
	return false
}
