package systems

import (
	"math"
	"slices"
	"sync"

	"github.com/salvo-sim/salvo/internal/detmath"
)

// A glide is the effect of some time in flight. With velocity v and
// acceleration a, a projectile moves by v*travel + a*push, and its velocity
// becomes v*keep + a*travel.
type glide struct{ travel, keep, push float32 }

// A medium is a kind's flight through some linear drag: its own, and that of the sensors it is in.
type medium struct {
	*Tuning
	drag float32
}

// air returns the medium outside every sensor.
func (t *Tuning) air() medium { return medium{t, t.spec.Drag} }

// glide returns the effect of flying for part of a tick, from the given speed.
func (t medium) glide(speed, ticks float32) glide {
	prepared := ticks == 1 && t.drag == t.spec.Drag
	switch {
	case t.curve == nil && prepared:
		return t.whole
	case t.curve == nil:
		return t.glideLinearly(float64(ticks) * t.seconds)
	case prepared && speed < tableTop:
		return t.curve.wholeTick(speed)
	}
	return t.curve.integrate(float64(t.drag), float64(speed), float64(ticks)*t.seconds)
}

// glideLinearly solves dv/dt = a - drag*v exactly, so the tick rate does not matter.
func (t medium) glideLinearly(seconds float64) glide {
	drag := float64(t.drag)
	switch x := float64(drag * seconds); {
	case x == 0:
		return glide{float32(seconds), 1, float32(seconds * seconds / 2)}
	case x <= 1:
		second := detmath.Phi(2, -x)
		first := 1 - float64(x*second)
		return glide{float32(seconds * first), float32(1 - float64(x*first)), float32(seconds * seconds * second)}
	default:
		keep := detmath.Exp(-x)
		travel := (1 - keep) / drag
		return glide{float32(travel), float32(keep), float32((seconds - travel) / drag)}
	}
}

// reach returns when a flight of the given ticks, whose glide is g, has covered
// a fraction of its length, and the share of its speed that it has left then.
func (t medium) reach(speed, ticks float32, g glide, fraction float32) (after, keep float32) {
	if g.keep == 1 || fraction == 0 {
		return float32(ticks * fraction), 1
	}
	travel := float64(float64(fraction) * float64(g.travel))
	switch left := 1 - float64(float64(t.drag)*travel); {
	case fraction == 1 || left <= 0:
		return ticks, g.keep
	case t.curve == nil:
		return min(float32(-detmath.Log(left)/float64(t.drag)/t.seconds), ticks), float32(left)
	}
	// Newton's method. Travel is concave in time, so it closes in from below.
	seconds := travel
	for range 32 {
		g = t.curve.integrate(float64(t.drag), float64(speed), seconds)
		short := travel - float64(g.travel)
		if short <= 0x1p-20*travel || g.keep == 0 {
			break
		}
		seconds += short / float64(g.keep)
	}
	return min(float32(seconds/t.seconds), ticks), g.keep
}

// The standard atmosphere at sea level, and the unit of a ballistic coefficient.
const (
	airDensity   = 1.225   // kg/m³
	speedOfSound = 340.294 // m/s
	poundPerInch = 703.07  // kg/m² in a lb/in²
)

// A dragCurve slows a projectile by its Mach number, in flat fire.
type dragCurve struct {
	mach, cd []float32
	scale    float64        // deceleration over Cd*v*v
	table    func() []glide // a whole tick, by speed; made when first needed
}

// The speeds, in metres a second, of the table that spares most ticks the integration.
const (
	tableStep = 2
	tableTop  = 2048
)

func newDragCurve(spec *Spec, seconds float64) *dragCurve {
	c := &dragCurve{
		mach: spec.Mach, cd: spec.Cd,
		scale: airDensity * math.Pi / (8 * poundPerInch) / float64(spec.BC),
	}
	c.table = sync.OnceValue(func() []glide {
		table := make([]glide, tableTop/tableStep+1)
		for i := range table {
			table[i] = c.integrate(float64(spec.Drag), float64(i*tableStep), seconds)
		}
		return table
	})
	return c
}

func (c *dragCurve) wholeTick(speed float32) glide {
	at := float32(speed / tableStep)
	i, table := int(at), c.table()
	lo, hi, f := &table[i], &table[i+1], at-float32(i)
	return glide{lo.travel + float32(f*(hi.travel-lo.travel)), lo.keep + float32(f*(hi.keep-lo.keep)), lo.push}
}

// rate returns the share of its speed that the curve takes from a projectile in a second.
func (c *dragCurve) rate(speed float64) float64 {
	mach := float32(speed / speedOfSound)
	i, _ := slices.BinarySearch(c.mach, mach)
	cd := c.cd[min(i, len(c.cd)-1)]
	if i > 0 && i < len(c.cd) {
		cd += float32((c.cd[i-1] - cd) * ((c.mach[i] - mach) / (c.mach[i] - c.mach[i-1])))
	}
	return float64(c.scale * float64(cd) * speed)
}

// integrate takes Runge-Kutta steps that each lose at most a twentieth of the speed.
func (c *dragCurve) integrate(linear, speed, seconds float64) glide {
	slope := func(keep float64) float64 { return float64(-(linear + c.rate(speed*keep)) * keep) }
	travel, keep := 0.0, 1.0
	for left, steps := seconds, 0; left > 0 && keep > stillSpeed && steps < 1024; steps++ {
		k1 := slope(keep)
		h := min(left, 0.05*keep/math.Abs(k1))
		v2 := keep + float64(h/2*k1)
		k2 := slope(v2)
		v3 := max(keep+float64(h/2*k2), 0)
		k3 := slope(v3)
		v4 := max(keep+float64(h*k3), 0)
		travel += float64(h / 6 * (keep + v4 + float64(2*(v2+v3))))
		keep = min(max(keep+float64(h/6*(k1+slope(v4)+float64(2*(k2+k3)))), 0), keep)
		left -= h
	}
	return glide{float32(travel), float32(keep), float32(seconds * (travel + float64(seconds/2)) / 3)}
}
