package systems

import (
	"math"

	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/detmath"
	"github.com/salvo-sim/salvo/internal/geom"
)

// A Tuning is a [Spec] made ready for one tick rate. It is immutable.
type Tuning struct {
	whole   glide // a whole tick, if there is no drag curve
	spec    Spec
	seconds float64 // in a tick
	curve   *dragCurve

	legs        int     // how many straight legs follow an accelerated path through a tick
	restSquared float32 // of the speed below which it stops
	maxSine     float32 // of the angle to a surface, for a bounce
	damageDecay float64 // for each unit of penetration spent
	speedDecay  float64
	rehit       float32 // in ticks
	meets       collision.Class
	plain       bool // its whole tick is always the same glide, and nothing in it lapses
	steady      bool // it keeps its speed and its damage
	explodes    bool // or has fragments
	lingers     bool // a stop is not simply the end
}

// Below this speed drag would go on into subnormal numbers, which are slow. It is the root of kernel.StillSquared.
const stillSpeed = 1e-6

// NewTuning prepares a valid spec for ticks of the given length.
func NewTuning(spec Spec, seconds float64) *Tuning {
	t := &Tuning{spec: spec, seconds: seconds, explodes: spec.BlastRadius > 0 || spec.Fragments}
	t.lingers = spec.Fused || t.explodes
	t.meets = collision.Link | collision.Sensor
	if !spec.NoWalls {
		t.meets |= collision.Wall
	}
	if !spec.NoBodies {
		t.meets |= collision.Body
	}
	if spec.Rehit > 0 {
		t.rehit = max(float32(float64(spec.Rehit)/seconds), 1.0/maxTurns) // so that a tick has only so many
	}
	rest := max(spec.RestSpeed, stillSpeed)
	t.restSquared = rest * rest
	sine, _ := detmath.Sincos(float64(spec.RicochetAngle) / 360)
	t.maxSine = float32(sine) + 0x1p-20
	t.damageDecay, t.speedDecay = detmath.Log(1-float64(spec.DamageLoss)), detmath.Log(1-float64(spec.SpeedLoss))
	if pull := float64(spec.Acceleration.Len()); pull > 0 {
		// A chord of duration h strays from the parabola by pull*h*h/8.
		const stray, most = 1e-3, 64
		t.legs = int(min(math.Ceil(seconds*math.Sqrt(pull/(8*stray))), most))
	}
	t.whole = t.air().glideLinearly(seconds)
	if len(spec.Mach) > 0 {
		t.curve = newDragCurve(&t.spec, seconds)
	}
	t.plain = t.curve == nil && t.legs == 0 && spec.RestSpeed == 0 && spec.Rehit == 0
	t.steady = t.curve == nil && spec.Drag == 0 && spec.Falloff == 0
	return t
}

// damageAt returns the share of its damage that a projectile has left after
// flying some distance.
func (t *Tuning) damageAt(flown float32) float32 {
	switch s := &t.spec; {
	case s.Falloff == 0 || flown <= s.FalloffStart:
		return 1
	case flown >= s.FalloffEnd:
		return 1 - s.Falloff
	default:
		return 1 - float32(s.Falloff*((flown-s.FalloffStart)/(s.FalloffEnd-s.FalloffStart)))
	}
}

// rests reports whether a projectile is slow enough to come to rest.
func (t *Tuning) rests(v geom.Vec) bool {
	return float32(v.X*v.X)+float32(v.Y*v.Y) < t.restSquared && t.legs == 0
}

// spends reports whether a cost uses up what penetration is left. What only
// rounding would leave, as of 0.3 after three times 0.1, counts as nothing.
func spends(cost, penetration float32) bool { return !(penetration-cost > cost*0x1p-18) }
