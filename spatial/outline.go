package spatial

import (
	"cmp"
	"slices"
)

// An outline is a shape in place.
type outline struct {
	*Shape
	offset Vec
	moving bool
}

func (o outline) point(i int) Vec { return o.points()[i].Add(o.offset) }

// edges returns the number of edges. That of a circle has no length.
func (o outline) edges() int {
	if o.form == FormPolygon {
		return len(o.points())
	}
	return 1
}

func (o outline) edge(i int) (a, b Vec) {
	if i+1 == len(o.points()) {
		return o.point(i), o.point(0)
	}
	return o.point(i), o.point(i + 1)
}

// contains reports whether p is in a polygon's interior. On its boundary the
// answer may go either way.
func (o outline) contains(p Vec) bool {
	if o.form != FormPolygon {
		return false
	}
	inside := false
	for i := range o.edges() {
		a, b := o.edge(i)
		if (a.Y > p.Y) != (b.Y > p.Y) && (orient(a, b, p) > 0) == (b.Y > a.Y) {
			inside = !inside
		}
	}
	return inside
}

// touch returns where the path touches one edge, thickened by both radii.
func (o outline) touch(p *path, edge int) (piece, bool) {
	a, b := o.edge(edge)
	radius := float64(o.radius) + float64(p.radius)
	if o.moving && o.form == FormSegment {
		// Taking out the motion rounds the path's ends. A little thickness
		// keeps a ray from stepping over the segment between two ticks.
		radius = max(radius, float64(Tolerance(a, b)))
	}
	if radius > 0 {
		return p.capsule(a, b, radius)
	}
	c, ok := p.segment(a, b)
	if c.edge = uint16(edge); o.form == FormPolygon && c.enter == 0 {
		c.inside, c.normal = true, Vec{}
	}
	return c, ok
}

// first returns the path's first contact with the outline. It may leave out
// one that comes after the fraction limit.
func (o outline) first(p *path, limit float32) (first piece, found bool) {
	if o.aside(p, limit) {
		return piece{}, false
	}
	if o.contains(p.from) {
		return piece{inside: true}, true
	}
	for i := range o.edges() {
		if c, ok := o.touch(p, i); ok && (!found || o.compare(p, &c, &first) < 0) {
			first, found = c, true
		}
	}
	return first, found
}

// aside reports whether the outline lies well to one side of the path's line,
// or beyond the fraction limit, as most of a body's hitboxes do when another is hit.
func (o outline) aside(p *path, limit float32) bool {
	const clearance = MaxCoordinate * 0x1p-20 // more than any rounding, or a moving segment's thickness
	d := p.delta()
	reach := float64((float64(o.radius+p.radius) + clearance) * d.length())
	end := reach + float64(float64(limit)*d.dot(d))
	left, right, beyond := 1, 1, 1
	for _, point := range o.points() {
		w := point.Add(o.offset).wide().sub(p.from.wide())
		side := d.cross(w)
		left, right, beyond = left&oneIf(side > reach), right&oneIf(side < -reach), beyond&oneIf(d.dot(w) > end)
	}
	return left|right|beyond != 0
}

// oneIf compiles to no branch.
func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (o outline) compare(p *path, a, b *piece) int {
	if a.enter != b.enter {
		return cmp.Compare(a.enter, b.enter)
	}
	if a.inside != b.inside {
		return oneIf(b.inside) - oneIf(a.inside)
	}
	return cmp.Compare(o.lean(p, b), o.lean(p, a))
}

// lean returns a piece's lean. Only a tie needs it, so that of a crossed edge
// is not worked out before.
func (o outline) lean(p *path, c *piece) float32 {
	if !c.crosses {
		return c.lean
	}
	a, b := o.edge(int(c.edge))
	return p.leanOf(a, b, c.enter)
}

// appendSpans appends a crossing, with only its piece set, for each separate
// stretch of the path in the outline.
func (o outline) appendSpans(dst []Crossing, p *path) []Crossing {
	start := len(dst)
	for i := range o.edges() {
		if c, ok := o.touch(p, i); ok {
			dst = append(dst, Crossing{piece: c})
		}
	}
	if o.form != FormPolygon {
		return dst
	}
	dst, inside := o.appendToggles(dst, p)
	if inside {
		dst = append(dst, Crossing{piece: piece{inside: true, toggles: true}})
	}
	slices.SortStableFunc(dst[start:], func(a, b Crossing) int { return o.compare(p, &a.piece, &b.piece) })
	return dst[:start+fuse(dst[start:])]
}

// appendToggles appends the points at which the path's centre passes between
// a polygon's inside and outside, and reports on which it starts. A vertex on
// the path counts as lying to its right, so each passage is seen once.
func (o outline) appendToggles(dst []Crossing, p *path) (_ []Crossing, inside bool) {
	if p.from == p.to {
		return dst, o.contains(p.from)
	}
	for i := range o.edges() {
		a, b := o.edge(i)
		leftA := orient(p.from, p.to, a) > 0
		if leftA == (orient(p.from, p.to, b) > 0) {
			continue
		}
		if c, ok := p.segment(a, b); ok {
			dst = append(dst, Crossing{piece: piece{enter: c.enter, exit: c.enter, lean: -2, toggles: true}})
		} else if leftA == (orient(a, b, p.from) > 0) {
			inside = !inside // the passage lies behind the start
		}
	}
	return dst, inside
}

// fuse joins, in place, sorted pieces that touch or that have the polygon's
// interior between them, and returns how many are left.
func fuse(pieces []Crossing) (n int) {
	inside := false
	for i := range pieces {
		c := pieces[i].piece
		if n == 0 || !inside && c.enter > pieces[n-1].piece.exit {
			pieces[n].piece = c
			n++
		} else if last := &pieces[n-1].piece; !c.toggles {
			if c.exit >= last.exit { // at a vertex, the edge that leans back least is left last
				last.exit, last.exitNormal = c.exit, c.exitNormal
			}
			last.open = last.open || c.open
		}
		inside = inside != c.toggles
	}
	if inside {
		pieces[n-1].piece.exit, pieces[n-1].piece.open = 1, true
	}
	return n
}

// closest returns the outline's nearest point to p and its normal, which is zero if p is inside.
func (o outline) closest(p Vec) (point, normal Vec) {
	if o.contains(p) {
		return p, Vec{}
	}
	var nearest, away vec64
	for i := range o.edges() {
		a, b := o.edge(i)
		on := closestOnSegment(a.wide(), b.wide(), p.wide())
		if w := p.wide().sub(on); i == 0 || w.dot(w) < away.dot(away) {
			nearest, away = on, w
		}
	}
	if away.length() <= float64(o.radius) {
		return p, Vec{}
	}
	return nearest.add(away.unit().scale(float64(o.radius))).narrow(), away.unit().narrow()
}
