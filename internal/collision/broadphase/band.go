package broadphase

import (
	"math"

	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/geom"
)

// A band is the area that an axis-aligned box, reaching half to each side of
// its centre, sweeps on its way from a to b.
type band struct{ a, b, half geom.Vec64 }

// inCells converts a band to cells, and widens it by margin cells.
func (b band) inCells(perUnit, margin float64) band {
	return band{b.a.Scale(perUnit), b.b.Scale(perUnit), b.half.Scale(perUnit).Add(geom.V64(margin, margin))}
}

// extent returns the width and height of the band's bounding box.
func (b band) extent() geom.Vec64 { return b.b.Sub(b.a).Abs().Add(b.half.Scale(2)) }

// cells estimates how many cells the band covers.
func (b band) cells() float64 {
	d, size := b.b.Sub(b.a).Abs(), b.half.Scale(2).Add(geom.V64(1, 1))
	return float64(size.X*size.Y) + d.Dot(geom.V64(size.Y, size.X))
}

// A rect is a block of cells, both corners included.
type rect struct{ x0, y0, x1, y1 int32 }

func (b band) rect() rect {
	middle, half := b.a.Add(b.b).Scale(0.5), b.extent().Scale(0.5)
	return rect{cellOf(middle.X - half.X), cellOf(middle.Y - half.Y), cellOf(middle.X + half.X), cellOf(middle.Y + half.Y)}
}

// strips yields the cells of the band, a row or a column at a time, from a
// towards b. With each comes the fraction of the way at which the box reaches it.
func (b band) strips(yield func(cells rect, from float64) bool) {
	d := b.b.Sub(b.a)
	steep := math.Abs(d.Y) > math.Abs(d.X)
	if steep {
		b, d = band{flip(b.a), flip(b.b), flip(b.half)}, flip(d)
	}
	if d.X == 0 {
		yield(b.rect(), 0)
		return
	}
	step, lead := int32(1), b.half.X
	if d.X < 0 {
		step, lead = -1, -lead
	}
	rate, reach := 1/d.X, float64(float64(step)/2)+lead
	for x, last := cellOf(b.a.X-lead), cellOf(b.b.X+lead); x != last+step; x += step {
		middle := float64(x) + 0.5 - b.a.X
		t0, t1 := atLeastZero((middle-reach)*rate), 1-atLeastZero(1-float64((middle+reach)*rate))
		y0, y1 := b.a.Y+float64(t0*d.Y), b.a.Y+float64(t1*d.Y)
		if d.Y < 0 {
			y0, y1 = y1, y0
		}
		strip := rect{x, cellOf(y0 - b.half.Y), x, cellOf(y1 + b.half.Y)}
		if steep {
			strip = rect{strip.y0, x, strip.y1, x}
		}
		if !yield(strip, t0) {
			return
		}
	}
}

func cellOf(x float64) int32 { return int32(math.Floor(x)) }

func atLeastZero(x float64) float64 {
	if x < 0 {
		return 0
	}
	return x
}

func flip(p geom.Vec64) geom.Vec64 { return geom.V64(p.Y, p.X) }

// bandOf returns a band that holds a box.
func bandOf(box kernel.Box) band {
	long := geom.V(box.UX, box.UY).Wide()
	short := long.Perp()
	centre := long.Scale(float64(box.CU)).Add(short.Scale(float64(box.CV)))
	long, short = long.Scale(float64(box.HU)), short.Scale(float64(box.HV))
	if upright(box) {
		return band{centre, centre, long.Abs().Add(short.Abs())}
	}
	if box.HV > box.HU {
		long, short = short, long
	}
	return band{centre.Sub(long), centre.Add(long), short.Abs()}
}
