package siege

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/salvo-sim/salvo"
)

// An interior is the space inside a room, through the last two ticks. It judges
// by side alone, with no margin: a point on a wall is not inside.
type interior struct {
	own       []r2.Vec // the corners, as the colliders have them
	ownCentre r2.Vec

	previous, present sweep

	// At the end of the present tick, rounded as the walls are.
	placed  []salvo.Vec
	outline []r2.Vec
	centre  salvo.Vec
}

func newInterior(corners []salvo.Vec, centre salvo.Vec, at pose) interior {
	in := interior{ownCentre: widen(centre.Sub(at.position)), present: sweep{start: at, end: at}}
	for _, corner := range corners {
		in.own = append(in.own, widen(corner.Sub(at.position)))
	}
	in.place()
	return in
}

func widen(v salvo.Vec) r2.Vec { return r2.Vec{X: float64(v.X), Y: float64(v.Y)} }

func rotate(v r2.Vec, degrees float64) r2.Vec {
	sine, cosine := math.Sincos(math.Remainder(degrees, 360) * math.Pi / 180)
	return r2.Vec{X: v.X*cosine - v.Y*sine, Y: v.X*sine + v.Y*cosine}
}

func (p pose) place(own r2.Vec) salvo.Vec {
	v := r2.Add(rotate(own, float64(p.angle)), widen(p.position))
	return salvo.V(float32(v.X), float32(v.Y))
}

func (s *sweep) still() bool { return s.start == s.end }

// follow takes the room through another tick.
func (in *interior) follow(s sweep) {
	in.previous, in.present = in.present, s
	if !s.still() {
		in.place()
	}
}

func (in *interior) place() {
	in.centre = in.present.end.place(in.ownCentre)
	in.placed, in.outline = in.placed[:0], in.outline[:0]
	for _, own := range in.own {
		corner := in.present.end.place(own)
		in.placed, in.outline = append(in.placed, corner), append(in.outline, widen(corner))
	}
}

// holds reports whether a point is in the room at a time in the present tick or, below 0, in the one before.
func (in *interior) holds(point salvo.Vec, time float32) bool {
	if time == 1 || in.present.still() && (time >= 0 || in.previous.still()) {
		return encloses(in.outline, widen(point))
	}
	s, share := &in.present, float64(time)
	if time < 0 {
		s, share = &in.previous, share+1
	}
	if s.still() || share == 0 {
		var outline []r2.Vec
		for _, own := range in.own {
			outline = append(outline, widen(s.start.place(own)))
		}
		return encloses(outline, widen(point))
	}
	start, end := widen(s.start.position), widen(s.end.position)
	pivot := r2.Add(start, r2.Scale(share, r2.Sub(end, start)))
	return encloses(in.own, rotate(r2.Sub(widen(point), pivot), -float64(s.start.angle)-share*s.turn))
}

// encloses reports whether p is inside a polygon, and not on its outline.
func encloses(corners []r2.Vec, p r2.Vec) (inside bool) {
	a := corners[len(corners)-1]
	for _, b := range corners {
		toA, toB := r2.Sub(a, p), r2.Sub(b, p)
		side := r2.Cross(toA, toB)
		if side == 0 && r2.Dot(toA, toB) <= 0 {
			return false
		}
		if (a.Y > p.Y) != (b.Y > p.Y) && (side > 0) == (b.Y > a.Y) {
			inside = !inside
		}
		a = b
	}
	return inside
}
