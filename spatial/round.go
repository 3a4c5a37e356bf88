package spatial

import "math"

// capsule returns where the centre of the path is within radius of the
// segment from a to b.
func (p *path) capsule(a, b Vec, radius float64) (piece, bool) {
	from, to := p.from.wide(), p.to.wide()
	enter, exit := capsuleInterval(from, p.delta(), a.wide(), b.wide(), radius)
	away := func(at vec64) vec64 { return at.sub(closestOnSegment(a.wide(), b.wide(), at)) }

	// The ends are judged as points, so that two paths agree about an end
	// that they share, and the interval yields to that judgement.
	start, end := away(from), away(to)
	c := piece{inside: start.dot(start) <= radius*radius, open: end.dot(end) <= radius*radius}
	if !c.inside && !c.open && !(enter <= exit && enter+exit >= 0 && enter+exit <= 2) {
		return piece{}, false
	}
	if !c.inside {
		enter = clamp01(enter)
		normal := away(from.lerp(to, enter)).unit()
		c.enter, c.normal = float32(enter), normal.narrow()
		c.lean = float32(math.Abs(normal.cross(p.delta().unit())))
	}
	c.exit = 1
	if !c.open {
		exit = max(clamp01(exit), float64(c.enter))
		c.exit, c.exitNormal = float32(exit), away(from.lerp(to, exit)).unit().narrow()
	}
	return c, true
}

// capsuleInterval returns the values of t for which from + t*d is in a
// capsule. If there are none, enter is above exit.
func capsuleInterval(from, d, a, b vec64, radius float64) (enter, exit float64) {
	enter, exit = math.Inf(1), math.Inf(-1)
	speed2 := d.dot(d)
	if speed2 == 0 {
		return enter, exit
	}
	disc := func(centre vec64) {
		w := centre.sub(from)
		miss := w.cross(d)
		if h2 := float64(radius*radius*speed2) - float64(miss*miss); h2 >= 0 {
			middle, h := w.dot(d), math.Sqrt(h2)
			enter, exit = min(enter, (middle-h)/speed2), max(exit, (middle+h)/speed2)
		}
	}
	disc(a)
	if a == b {
		return enter, exit
	}
	disc(b)

	e, w := b.sub(a), from.sub(a)
	across, width := e.cross(d), float64(radius*e.length())
	if across == 0 {
		return enter, exit
	}
	for _, side := range [...]float64{-width, width} {
		t := (side - e.cross(w)) / across
		if along := w.add(d.scale(t)).dot(e); along >= 0 && along <= e.dot(e) {
			enter, exit = min(enter, t), max(exit, t)
		}
	}
	return enter, exit
}

func closestOnSegment(a, b, p vec64) vec64 {
	e := b.sub(a)
	if e == (vec64{}) {
		return a
	}
	return a.lerp(b, clamp01(p.sub(a).dot(e)/e.dot(e)))
}
