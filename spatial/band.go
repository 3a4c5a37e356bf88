package spatial

import "math"

// A band is the area that an axis-aligned box, reaching half to each side of
// its centre, sweeps on its way from a to b.
type band struct{ a, b, half vec64 }

// inCells converts a band to cells, and widens it by margin cells.
func (b band) inCells(perUnit, margin float64) band {
	return band{b.a.scale(perUnit), b.b.scale(perUnit), b.half.scale(perUnit).add(vec64{margin, margin})}
}

// extent returns the width and height of the band's bounding box.
func (b band) extent() vec64 { return b.b.sub(b.a).abs().add(b.half.scale(2)) }

// cells estimates how many cells the band covers.
func (b band) cells() float64 {
	d, size := b.b.sub(b.a).abs(), b.half.scale(2).add(vec64{1, 1})
	return float64(size.x*size.y) + d.dot(vec64{size.y, size.x})
}

// A rect is a block of cells, both corners included.
type rect struct{ x0, y0, x1, y1 int32 }

func (b band) rect() rect {
	middle, half := b.a.add(b.b).scale(0.5), b.extent().scale(0.5)
	return rect{cellOf(middle.x - half.x), cellOf(middle.y - half.y), cellOf(middle.x + half.x), cellOf(middle.y + half.y)}
}

// strips yields the cells of the band, a row or a column at a time, from a
// towards b. With each come the fractions of the way between which the box
// touches it.
func (b band) strips(yield func(cells rect, from, to float64) bool) {
	d := b.b.sub(b.a)
	steep := math.Abs(d.y) > math.Abs(d.x)
	if steep {
		b, d = band{b.a.flip(), b.b.flip(), b.half.flip()}, d.flip()
	}
	if d.x == 0 {
		yield(b.rect(), 0, 1)
		return
	}
	step, lead := int32(1), b.half.x
	if d.x < 0 {
		step, lead = -1, -lead
	}
	rate, reach := 1/d.x, float64(float64(step)/2)+lead
	for x, last := cellOf(b.a.x-lead), cellOf(b.b.x+lead); x != last+step; x += step {
		middle := float64(x) + 0.5 - b.a.x
		t0, t1 := atLeastZero((middle-reach)*rate), 1-atLeastZero(1-float64((middle+reach)*rate))
		y0, y1 := b.a.y+float64(t0*d.y), b.a.y+float64(t1*d.y)
		if d.y < 0 {
			y0, y1 = y1, y0
		}
		strip := rect{x, cellOf(y0 - b.half.y), x, cellOf(y1 + b.half.y)}
		if steep {
			strip = rect{strip.y0, x, strip.y1, x}
		}
		if !yield(strip, t0, t1) {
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

func (p vec64) abs() vec64  { return vec64{math.Abs(p.x), math.Abs(p.y)} }
func (p vec64) flip() vec64 { return vec64{p.y, p.x} }
