package systems

import (
	"math"

	"github.com/salvo-sim/salvo/internal/detmath"
	"github.com/salvo-sim/salvo/spatial"
)

// Rules is everything that a tick reads besides the projectiles themselves.
type Rules struct {
	Space    *spatial.Space
	Tunings  []*Tuning // by components.Flight.Tuning
	Surfaces []Surface // by spatial.MaterialID, for every material of Space
	Frozen   bool      // colliders stay where they were last put, as for a preview
}

// window returns the part of the tick between two times in it.
func (r *Rules) window(start, finish float32) spatial.Window {
	if r.Frozen {
		return spatial.Window{}
	}
	return spatial.Window{Since: 1 - start, Until: 1 - finish}
}

// motion returns how far a collider moves in the tick.
func (r *Rules) motion(c *spatial.Crossing) spatial.Vec {
	if r.Frozen {
		return spatial.Vec{}
	}
	return c.Motion
}

// A Surface is what a material does to a projectile.
type Surface struct {
	Cost, CostPerMetre float32
	Bounce             bool
}

// A Spec is how a kind flies and hits. The fields are those of salvo.Kind.
type Spec struct {
	Radius       float32
	Drag         float32
	Mach, Cd     []float32 // a drag curve, by rising Mach number
	BC           float32
	Acceleration spatial.Vec
	RestSpeed    float32

	Falloff, FalloffStart, FalloffEnd float32
	DamageLoss, SpeedLoss             float32
	Restitution, RicochetAngle        float32

	Fused                    bool
	BlastRadius, BlastDamage float32
}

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
	plain       bool // a point whose whole tick is always the same glide
	bare        bool // and it keeps its speed and damage, and a stop is simply its end
	lingers     bool // a stop is not simply the end
}

// Below this speed drag would go on into subnormal numbers, which are slow.
const stillSpeed = 1e-6

// NewTuning prepares a valid spec for ticks of the given length.
func NewTuning(spec Spec, seconds float64) *Tuning {
	t := &Tuning{spec: spec, seconds: seconds, lingers: spec.Fused || spec.BlastRadius > 0}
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
	t.whole = t.glideLinearly(seconds)
	if len(spec.Mach) > 0 {
		t.curve = newDragCurve(&t.spec, seconds)
	}
	t.plain = t.curve == nil && t.legs == 0 && spec.Radius == 0 && spec.RestSpeed == 0
	t.bare = t.plain && spec.Drag == 0 && spec.Falloff == 0 && !t.lingers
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
func (t *Tuning) rests(v spatial.Vec) bool {
	return float32(v.X*v.X)+float32(v.Y*v.Y) < t.restSquared && t.legs == 0
}

// spends reports whether a cost uses up what penetration is left. What only
// rounding would leave, as of 0.3 after three times 0.1, counts as nothing.
func spends(cost, penetration float32) bool { return !(penetration-cost > cost*0x1p-18) }
