package salvo

import "github.com/salvo-sim/salvo/spatial"

// A Kind describes a projectile. Start from [NewKind], which fills in the
// defaults. Times are in seconds and angles in degrees. The tags name the
// columns of an arsenal's tables.
type Kind struct {
	Name        string  `table:"name,required"`
	Speed       float32 `table:"speed,required"`
	Damage      float32 `table:"damage"`
	Penetration float32 `table:"penetration"` // spent on materials; at zero the projectile stops
	Lifetime    float32 `table:"lifetime"`
	Range       float32 `table:"range"` // the length of its path; 0 for no limit
	Radius      float32 `table:"radius"`
	Hits        Targets `table:"hits"`  // what it meets in flight
	Rehit       float32 `table:"rehit"` // the time after which it may hit the same body again; 0 for never

	Drag         float32     `table:"drag"` // linear, per second
	DragCurve    []DragPoint // by rising Mach number; takes units to be metres
	BC           float32     `table:"bc"`              // the ballistic coefficient for DragCurve, in lb/in²
	Acceleration spatial.Vec `table:"accel_x accel_y"` // constant, along the world's axes
	Gravity      float32     `table:"gravity"`         // lowers a shot's Climb by this much a second
	Inherit      float32     `table:"inherit"`         // the share of the shooter's velocity added at the muzzle
	RestSpeed    float32     `table:"rest_speed"`      // below this it comes to rest, and only a moving wall touches it

	// Damage falls in a straight line from FalloffStart to FalloffEnd along
	// the path, by when the share Falloff of it is lost.
	Falloff      float32 `table:"falloff"`
	FalloffStart float32 `table:"falloff_start"`
	FalloffEnd   float32 `table:"falloff_end"`

	// The shares of damage and speed lost for each unit of penetration spent.
	DamageLoss float32 `table:"damage_loss"`
	SpeedLoss  float32 `table:"speed_loss"`

	Bounces       int     `table:"bounces"`
	Restitution   float32 `table:"restitution"`    // the share of its speed that a bounce leaves
	RicochetAngle float32 `table:"ricochet_angle"` // the steepest angle to a surface at which it bounces

	// Fuse, if set, replaces Lifetime, and a projectile that is stopped lies
	// where it is until the fuse has run.
	Fuse float32 `table:"fuse"`
	// A Sticky projectile with a Fuse stays on what stops it, and moves with that.
	Sticky bool `table:"sticky"`
	// A projectile with a BlastRadius explodes when it stops, expires, reaches its
	// range or is capped. Damage is BlastDamage as far as BlastInner, and falls
	// in a straight line from there to zero at the radius.
	BlastRadius float32 `table:"blast_radius"`
	BlastDamage float32 `table:"blast_damage"`
	BlastInner  float32 `table:"blast_inner"`

	// Wherever it would explode, it fires Fragments projectiles of the kind
	// named Fragment, in a full circle. Those may have fragments too, for at
	// most 8 generations and 65,536 projectiles in all. Their directions are the
	// same in every burst, so that neither lag nor the tick rate changes what they hit.
	Fragment  string `table:"fragment"`
	Fragments int    `table:"fragments"`
}

// NewKind returns a kind with the defaults of the projectiles table.
func NewKind(name string, speed float32) Kind {
	return Kind{Name: name, Speed: speed, Damage: 1, Penetration: 1, Lifetime: 10, Restitution: 1, RicochetAngle: 90}
}

// A DragPoint is one point of a drag curve.
type DragPoint struct {
	Mach float32 `table:"mach,required"`
	Cd   float32 `table:"cd,required"`
}

// A Material says what a collider costs a projectile. Start from [NewMaterial].
type Material struct {
	Name         string  `table:"name,required"`
	Cost         float32 `table:"cost"`           // penetration taken on entering a surface
	CostPerMetre float32 `table:"cost_per_metre"` // and for each unit of length flown inside a solid
	Bounce       bool    `table:"bounce"`         // whether projectiles may bounce off it
	Reflect      bool    `table:"reflect"`        // it bounces every projectile, at any angle, and uses up no bounce
	Drag         float32 `table:"drag"`           // added to that of a projectile inside a sensor; linear, per second

	// DamageScale multiplies the damage of a hit. Zero means 1, so that a
	// literal may leave it out. For no damage at all, use [NoDamage].
	DamageScale float32 `table:"damage_scale"`
}

// NoDamage is the [Material.DamageScale] with which a hit does no damage. A table spells it 0.
const NoDamage = -1

// NewMaterial returns a material with the defaults of the materials table.
func NewMaterial(name string) Material { return Material{Name: name, Cost: 1, Bounce: true} }
