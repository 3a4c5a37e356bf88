package systems

import (
	"math"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/spatial"
)

// Rules is everything that a tick reads besides the projectiles themselves.
type Rules struct {
	Space    *spatial.Space
	Tunings  []*Tuning // by components.Flight.Tuning
	Surfaces []Surface // by spatial.MaterialID, for every material of Space
	Frozen   bool      // colliders stay where they were last put, as for a preview
	Ago      int       // how many ticks back the step lies; Space must remember that one

	// Decide gets the contacts of each kind that Asks, with their rows, and may
	// change their Outcome and Damage. With it a step runs on the caller's goroutine.
	Decide func(rows []int, contacts []*components.Event)
	Asks   []bool // by components.KindID; may be short
}

func (r *Rules) asks(kind components.KindID) bool { return int(kind) < len(r.Asks) && r.Asks[kind] }

// recalled returns the cost per metre and the drag of a material that a projectile remembers. If the
// space has been replaced since by one that lacks it, it has no drag and costs nothing.
func (r *Rules) recalled(material spatial.MaterialID) (costPerMetre, drag float32) {
	if int(material) >= len(r.Surfaces) {
		return 0, 0
	}
	s := &r.Surfaces[material]
	return s.CostPerMetre, s.Drag
}

func (r *Rules) view() collision.View {
	space := (*collision.Space)(r.Space)
	if r.Ago == 0 {
		return space.Now()
	}
	return space.Ago(r.Ago)
}

// A Surface is what a material does to a projectile.
type Surface struct {
	Cost, CostPerMetre float32
	Bounce, Reflect    bool
	Drag               float32
	DamageScale        float32 // zero means 1, and a negative one 0
}

// A Spec is how a kind flies and hits. The fields are those of salvo.Kind.
type Spec struct {
	Radius       float32
	Penetration  float32
	Drag         float32
	Mach, Cd     []float32 // a drag curve, by rising Mach number
	BC           float32
	Acceleration spatial.Vec
	RestSpeed    float32
	Gravity      float32

	NoWalls, NoBodies bool // what it does not hit
	Rehit             float32

	Falloff, FalloffStart, FalloffEnd float32
	DamageLoss, SpeedLoss             float32
	Restitution, RicochetAngle        float32

	Fused, Sticky, Fragments             bool
	BlastRadius, BlastInner, BlastDamage float32
}

func (s Surface) scales() bool { return s.DamageScale != 0 }

// scale returns the damage that a hit does to the surface.
func (s *Surface) scale(damage float32) float32 {
	switch {
	case s.DamageScale < 0:
		return 0
	case s.DamageScale == 0:
		return damage
	}
	return min(damage*s.DamageScale, math.MaxFloat32)
}
