package oracle

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/salvo-sim/salvo/components"
)

// An arc is a height and its rate of change.
type arc struct{ height, climb float64 }

func (a arc) after(seconds, gravity float64) arc {
	return arc{a.height + seconds*(a.climb-gravity*seconds/2), a.climb - gravity*seconds}
}

// until returns the seconds after which the arc next passes a level, or infinity.
func (a arc) until(level, gravity float64) float64 {
	times := [2]float64{(level - a.height) / a.climb}
	if gravity != 0 {
		speed := math.Sqrt(a.climb*a.climb + 2*gravity*(a.height-level))
		if a.height == level {
			speed = math.Abs(a.climb)
		}
		times = [2]float64{(a.climb - speed) / gravity, (a.climb + speed) / gravity}
	}
	for _, t := range times {
		if t > 0 {
			return t
		}
	}
	return math.Inf(1)
}

func (f *flight) gravity() float64 {
	if f.landed {
		return 0
	}
	return float64(f.kind.Gravity)
}

// nextLevel returns when the projectile next passes the height of the ground or of any top, and that height.
func (f *flight) nextLevel() (time, level float64) {
	if f.climb == 0 && f.gravity() == 0 {
		return math.Inf(1), 0
	}
	if f.height <= 0 && f.climb <= 0 {
		return f.now, 0
	}
	seconds := f.until(0, f.gravity())
	for _, c := range f.colliders {
		if s := f.until(c.Top, f.gravity()); s < seconds {
			seconds, level = s, c.Top
		}
	}
	return f.now + seconds/f.seconds, level
}

// comeDown meets whatever is under a projectile that has sunk to a level.
func (f *flight) comeDown(level float64) {
	if level == 0 {
		f.land(nil)
		return
	}
	var link *Collider
	for _, c := range f.colliders {
		if c.Top != level || c.Sensor || !f.meets(c) || f.spares(c) || !f.touches(c, 0) {
			continue
		}
		if !c.Link {
			f.land(c)
			return
		}
		if link == nil && c.ToFloor != f.floor && !f.resting {
			link = c
		}
	}
	if link != nil {
		f.changeFloor(passage{Collider: link})
	}
}

// land puts the projectile on a collider's top, or on the ground for nil.
func (f *flight) land(on *Collider) {
	r := f.emit(components.Land, on, r2.Vec{})
	if on != nil {
		r.values[damage] = f.damageTo(on)
	}
	if f.kind.Fuse == 0 {
		f.finish(components.EndStopped)
		return
	}
	if f.landed, f.climb = true, 0; on != nil {
		f.height = justAbove(on.Top)
	}
}

func justAbove(top float64) float64 {
	return float64(math.Nextafter32(float32(top), math.MaxFloat32))
}

// borne returns the fraction of a chord for which a landed projectile has something under it.
func (f *flight) borne(c *chord) float64 {
	if f.height == 0 {
		return 1
	}
	var under []passage
	for _, top := range f.colliders {
		if top.Top > 0 && justAbove(top.Top) == f.height && !top.Link && !top.Sensor && f.meets(top) && !f.spares(top) {
			under = f.appendPassages(under, top, c)
		}
	}
	return unbroken(under, f.near/max(c.length, f.near))
}

// unbroken returns how far from a chord's start some passages cover it, but for gaps of up to near.
func unbroken(passages []passage, near float64) (covered float64) {
	extends := func(p passage) bool { return p.enter <= covered+near && p.exit > covered }
	for i := slices.IndexFunc(passages, extends); i >= 0; i = slices.IndexFunc(passages, extends) {
		covered = passages[i].exit
	}
	return covered
}
