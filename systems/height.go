package systems

import (
	"math"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/geom"
)

// An altitude is a projectile's flight up and down. That does not affect its legs:
// it only decides which of their crossings count, and where it lands.
type altitude struct {
	height, climb float32 // at the time since
	since         float32
	gravity       float32 // zero while something holds it up
	arcing        bool    // its height may change, so that the cast cannot apply it
	change        change
}

// A change is the first landing or fall on a leg.
type change struct {
	at    float32
	falls bool
	on    *collision.Fixture // nil for the ground
}

func (a *altitude) sane() bool {
	return a.height >= 0 && a.height <= math.MaxFloat32 && math.Abs(float64(a.climb)) <= math.MaxFloat32
}

// arcs reports whether the height may change in this tick.
func (a *altitude) arcs(t *Tuning, status components.Status) bool {
	onTheGround := status&components.Landed != 0 && a.height == 0
	return a.climb != 0 || t.spec.Gravity > 0 && !onTheGround
}

// takeOff starts the tick's flight up or down.
func (f *flight) takeOff() {
	if f.w.rows.Height == nil {
		return
	}
	if f.climb != 0 { // the game may have thrown it up again
		f.status &^= components.Landed
	}
	f.setHeight(f.height, f.climb)
}

// setHeight starts a new arc at the time now.
func (f *flight) setHeight(height, climb float32) {
	f.height, f.climb = height, climb
	f.since, f.gravity = f.now, f.tuning.spec.Gravity
	if f.status&components.Landed != 0 {
		f.gravity = 0
	}
	f.arcing = f.arcs(f.tuning, f.status)
}

// level returns the height at which the leg is cast.
func (f *flight) level() float32 {
	if f.arcing {
		return 0
	}
	return f.height
}

func (f *flight) heightAt(time float32) float32 {
	if !f.arcing {
		return f.height
	}
	return f.arcAt(time)
}

func (f *flight) arcAt(time float32) float32 {
	seconds := float64(time-f.since) * f.tuning.seconds
	rise := float64(seconds * (float64(f.climb) - float64(float64(f.gravity)*seconds/2)))
	return float32(min(max(float64(f.height)+rise, 0), math.MaxFloat32))
}

func (f *flight) climbAt(time float32) float32 {
	if !f.arcing {
		return f.climb
	}
	seconds := float64(time-f.since) * f.tuning.seconds
	return float32(max(float64(f.climb)-float64(float64(f.gravity)*seconds), -math.MaxFloat32))
}

// crosses returns the fractions of the leg at which the arc goes up through a height
// and comes down through it. They solve height + climb*s - gravity*s*s/2 = level.
func (f *flight) crosses(level float32) (up, down float32) {
	climb, gravity, drop := float64(f.climb), float64(f.gravity), float64(f.height)-float64(level)
	square := float64(climb*climb) + float64(2*gravity*drop)
	if square < 0 {
		return beyond, beyond
	}
	speed := math.Sqrt(square) // with which it passes that height
	after := func(seconds float64) float32 { return f.fractionAt(f.since + float32(seconds/f.tuning.seconds)) }
	up, down = beyond, beyond
	if climb > 0 && drop <= 0 {
		up = after(-2 * drop / (climb + speed))
	}
	if climb < 0 {
		down = after(2 * drop / (speed - climb))
	} else if gravity > 0 {
		down = after((climb + speed) / gravity)
	}
	return up, down
}

// risesAbove returns where a projectile that is in a collider comes out through its top.
func (f *flight) risesAbove(top float32) float32 {
	up, down := f.crosses(top)
	switch {
	case down <= f.at: // it has come down, so any rise is behind it
		return beyond
	case f.heightAt(f.timeAt(f.at)) > top:
		return f.at
	}
	return max(up, f.at)
}

// clears reports whether the projectile is above a crossing at a time, or is
// just then rising through its top. Else it could go in and out there for ever.
func (f *flight) clears(c *collision.Crossing, time float32) bool {
	const instant = 0x1p-20 // ticks: a few roundings of a time
	height := f.heightAt(time)
	if climb := f.climbAt(time); climb > 0 {
		height = justAbove(height + float32(climb*float32(instant*f.tuning.seconds)))
	}
	return c.Below(height)
}

// clipToHeight puts behind the projectile the crossings that it passes over, and
// finds where on the leg it lands or falls.
func (f *flight) clipToHeight() {
	_, ground := f.crosses(0)
	f.change = change{at: max(ground, f.at)}
	supported, reordered := f.at, false
	for k := f.next; k < len(f.crossings); k++ {
		c := &f.crossings[k]
		start := max(c.Enter, f.at)
		if c.Exit < f.at || !f.clears(c, f.timeAt(start)) {
			continue
		}
		_, down := f.crosses(c.Top)
		down = max(down, start)
		obstacle := c.Class&(collision.Sensor|collision.Link) == 0
		switch {
		case obstacle && f.height == justAbove(c.Top) && f.status&components.Landed != 0:
			if f.ties(supported, c) && c.Open {
				supported = beyond
			} else if f.ties(supported, c) {
				supported = max(supported, c.Exit)
			}
		case down > c.Exit:
		case !obstacle: // it comes in from above
			c.Enter, c.Normal = down, geom.Vec{}
			c.Inside, reordered = false, true
			continue
		case down < f.change.at || down == f.change.at && f.change.on != nil && c.Fixture.Compare(f.change.on) < 0:
			f.change = change{at: down, on: c.Fixture}
		}
		f.putBehind(k)
	}
	if f.status&components.Landed != 0 {
		f.change = change{at: supported, falls: true}
	}
	if reordered {
		f.reorder()
	}
}

// justAbove returns the height of what slides on a top, and so passes over that and others like it.
func justAbove(top float32) float32 { return math.Nextafter32(top, math.MaxFloat32) }

// changeHeight lands the projectile, or lets it fall off an edge.
func (f *flight) changeHeight() {
	if !f.tryCarryTo(f.at) {
		f.goTo(f.at, geom.Vec{})
	}
	f.passed = max(f.passed, math.Nextafter32(f.at, -1), 0)
	if f.change.falls {
		f.status &^= components.Landed
		f.setHeight(math.Nextafter32(f.height, 0), 0)
		f.recast()
		return
	}
	f.status |= components.Landed
	on, height := f.change.on, float32(0)
	if on != nil {
		height = justAbove(on.Top)
	}
	f.setHeight(height, 0)
	e := f.emit(components.Land)
	if on != nil {
		involve(e, on, geom.Vec{})
		e.Height = on.Top
		e.Damage = f.w.rules.Surfaces[on.Material].scale(f.damage * f.tuning.damageAt(f.flown))
	}
	switch {
	case !f.tuning.spec.Fused:
		f.end(components.EndStopped)
	case on == nil && f.at == 0: // what the leg starts in is yet to be met
		f.proceed()
	default:
		f.recast()
	}
}
