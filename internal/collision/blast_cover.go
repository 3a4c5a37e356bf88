package collision

import (
	"math"
	"slices"

	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/internal/geom"
)

// lookRoundCover looks at the rest of a body whose nearest point is hidden.
func (b *Blaster) lookRoundCover(blast *Blast, victim int) {
	v := &b.victims[victim]
	if v.Class != Body {
		return
	}
	var w whole
	b.view.whole(v.whole, &w)
	owned := v.whole == b.view.tagOf(blast.Owner)
	eye := eye{blast.Centre.Wide(), v.Point.Wide().Sub(blast.Centre.Wide()).Unit()}
	for part := w.first; part != nil; part = b.view.record(part.next) {
		if blast.hurts(&part.Fixture, owned) {
			outline := part.shape.At(w.motion.At(blast.Time))
			if v.cover == nil || !v.cover.primitive.Hides(outline.Bounds(), blast.Centre) {
				b.lookAcross(blast, victim, &outline, &eye)
			}
		}
	}
}

// lookAcross cuts a hitbox's width wherever a wall's outline begins or ends, and
// looks once through each piece: within one, all is hidden or all is open. Only
// a wall that cuts into the hitbox could change that, so some even cuts are added.
func (b *Blaster) lookAcross(blast *Blast, victim int, hitbox *narrowphase.Outline, eye *eye) {
	const (
		evenPieces = 11         // so that each is under a tenth of the width
		sliver     = 1.0 / 4096 // of the width: a piece no wider is not looked through
	)
	bounds := hitbox.Bounds()
	width := interval{math.MaxFloat64, -math.MaxFloat64}
	eye.eachLimb(hitbox, func(bearing float64) { width.include(bearing, 0) })
	b.cuts = b.cuts[:0]
	for i := range evenPieces + 1 {
		b.cuts = append(b.cuts, width.lo+float64((width.hi-width.lo)*float64(i)/evenPieces))
	}

	middle, size := bounds.Lo.Lerp(bounds.Hi, 0.5), float32(bounds.Size().Len()/2)
	between := Ray{Path: narrowphase.Path{From: blast.Centre, To: middle, Radius: size}, During: Instant(blast.Time)}
	between.Height, between.Classes, between.Filter = blast.Height, Wall, blast.filter()
	b.view.eachCandidate(&between, func(wall *record, w whole) float32 {
		var c Crossing
		if b.view.enter(&between, wall, &w, &c) {
			outline := wall.shape.At(w.motion.At(blast.Time))
			eye.eachLimb(&outline, func(bearing float64) {
				if width.lo < bearing && bearing < width.hi {
					b.cuts = append(b.cuts, bearing)
				}
			})
		}
		return 1
	})
	slices.Sort(b.cuts)

	reach := float64(middle.Sub(blast.Centre).Len() + size)
	for i, hi := range b.cuts[1:] {
		lo := b.cuts[i]
		if hi-lo <= float64(sliver*(width.hi-width.lo)) {
			continue
		}
		line := narrowphase.Path{From: blast.Centre, To: eye.at.Add(eye.direction((lo + hi) / 2).Scale(reach)).Narrow()}
		if span, found := hitbox.First(&line); found {
			b.look(blast, victim, bounds.Clamp(line.From.Lerp(line.To, span.Enter)))
		}
	}
}

// An eye measures bearings from a point. They are those of geom, less 2, with 0 straight ahead.
type eye struct{ at, ahead geom.Vec64 }

func (e *eye) bearing(way geom.Vec64) float64 {
	return geom.V64(-way.Dot(e.ahead), -e.ahead.Cross(way)).Bearing() - 2
}

// direction is the inverse of bearing.
func (e *eye) direction(bearing float64) geom.Vec64 {
	forwards := 1 - math.Abs(bearing)
	sideways := math.Copysign(1-math.Abs(forwards), bearing)
	return e.ahead.Scale(forwards).Add(e.ahead.Perp().Scale(sideways)).Unit()
}

// eachLimb gives each bearing at which an outline may begin or end: those of its
// points or, if it is round, of the tangents to the discs about them.
func (e *eye) eachLimb(o *narrowphase.Outline, limb func(bearing float64)) {
	radius := float64(o.Radius)
	for i := range o.Points() {
		way := o.Point(i).Wide().Sub(e.at)
		tangent2 := way.Dot(way) - float64(radius*radius)
		if tangent2 <= 0 {
			continue
		}
		along, across := way.Scale(math.Sqrt(tangent2)), way.Perp().Scale(radius)
		limb(e.bearing(along.Add(across)))
		limb(e.bearing(along.Sub(across)))
	}
}
