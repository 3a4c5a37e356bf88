package oracle

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/salvo-sim/salvo"
)

// The standard atmosphere, and the unit of a ballistic coefficient.
const (
	airDensity   = 1.225   // kg/m³
	speedOfSound = 340.294 // m/s
	poundPerInch = 703.07  // kg/m²
)

const chordStray = 20e-6

// dragRate returns the share of its speed that a projectile loses in a second.
func dragRate(k *salvo.Kind, speed float64) float64 {
	if len(k.DragCurve) == 0 {
		return float64(k.Drag)
	}
	mach, cd := speed/speedOfSound, float64(k.DragCurve[0].Cd)
	for i, hi := range k.DragCurve[1:] {
		if lo := k.DragCurve[i]; mach > float64(lo.Mach) {
			cd = float64(lo.Cd) + float64(hi.Cd-lo.Cd)*min(1, (mach-float64(lo.Mach))/float64(hi.Mach-lo.Mach))
		}
	}
	return float64(k.Drag) + airDensity*math.Pi*cd*speed/(8*float64(k.BC)*poundPerInch)
}

func acceleration(k *salvo.Kind, v r2.Vec) r2.Vec {
	return along(Vec(k.Acceleration), v, -dragRate(k, length(v)))
}

// glide takes one Runge-Kutta step, and returns the displacement and the new velocity.
func glide(k *salvo.Kind, v r2.Vec, seconds float64) (moved, after r2.Vec) {
	a1 := acceleration(k, v)
	a2 := acceleration(k, along(v, a1, seconds/2))
	a3 := acceleration(k, along(v, a2, seconds/2))
	a4 := acceleration(k, along(v, a3, seconds))
	moved = r2.Scale(seconds, along(v, r2.Add(a1, r2.Add(a2, a3)), seconds/6))
	return moved, along(v, along(r2.Add(a1, a4), r2.Add(a2, a3), 2), seconds/6)
}

// steadyFor returns how long a flight stays within chordStray of a straight and
// steady one, and loses no more than a fiftieth of its speed to drag.
func steadyFor(k *salvo.Kind, v r2.Vec) float64 {
	return min(math.Sqrt(8*chordStray/length(acceleration(k, v))), 0.02/dragRate(k, length(v)))
}

// falloff returns the share of its damage that is left after some distance.
func falloff(k *salvo.Kind, flown float64) float64 {
	if k.Falloff == 0 {
		return 1
	}
	return 1 - float64(k.Falloff)*min(max((flown-float64(k.FalloffStart))/float64(k.FalloffEnd-k.FalloffStart), 0), 1)
}
