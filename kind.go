package salvo

import "github.com/salvo-sim/salvo/spatial"

// An Arsenal is everything that a designer tunes. Names are unique within
// each list, and are compared without regard to letter case.
type Arsenal struct {
	Kinds     []Kind
	Materials []Material
	Weapons   []Weapon
}

// A Kind describes a projectile. Start from [NewKind], which fills in the
// defaults. Times are in seconds and angles in degrees.
type Kind struct {
	Name        string
	Speed       float32
	Damage      float32
	Penetration float32 // spent on materials; at zero the projectile stops
	Lifetime    float32
	Range       float32 // the length of its path; 0 for no limit
	Radius      float32

	Drag         float32     // linear, per second
	DragCurve    []DragPoint // by rising Mach number; takes units to be metres
	BC           float32     // the ballistic coefficient for DragCurve, in lb/in²
	Acceleration spatial.Vec // constant, along the world's axes
	Inherit      float32     // the share of the shooter's velocity added at the muzzle
	RestSpeed    float32     // below this it comes to rest, and touches nothing more

	// Damage falls in a straight line from FalloffStart to FalloffEnd along
	// the path, by when the share Falloff of it is lost.
	Falloff, FalloffStart, FalloffEnd float32

	// The shares of damage and speed lost for each unit of penetration spent.
	DamageLoss, SpeedLoss float32

	Bounces       int
	Restitution   float32 // the share of its speed that a bounce leaves
	RicochetAngle float32 // the steepest angle to a surface at which it bounces

	// Fuse, if set, replaces Lifetime, and a projectile that is stopped lies
	// where it is until the fuse has run.
	Fuse float32
	// A projectile with a BlastRadius explodes when it stops, expires or
	// reaches its range. Damage falls from BlastDamage to zero at the radius.
	BlastRadius, BlastDamage float32
}

// NewKind returns a kind with the defaults of the projectiles table.
func NewKind(name string, speed float32) Kind {
	return Kind{Name: name, Speed: speed, Damage: 1, Penetration: 1, Lifetime: 10, Restitution: 1, RicochetAngle: 90}
}

// A DragPoint is one point of a drag curve.
type DragPoint struct{ Mach, Cd float32 }

// A Material says what a collider costs a projectile. Start from [NewMaterial].
type Material struct {
	Name         string
	Cost         float32 // penetration taken on entering a surface
	CostPerMetre float32 // and for each unit of length flown inside a solid
	Bounce       bool    // whether projectiles may bounce off it
}

// NewMaterial returns a material with the defaults of the materials table.
func NewMaterial(name string) Material { return Material{Name: name, Cost: 1, Bounce: true} }

// A Weapon describes a gun. Start from [NewWeapon].
type Weapon struct {
	Name       string
	Projectile string  // the name of a Kind
	RPM        float32 // shots a minute
	Magazine   int     // 0 for endless
	Reload     float32 // seconds
	Pellets    int     // projectiles a shot
	Spread     float32 // the whole cone, in degrees
	Burst      int     // shots for each pull of the trigger: 1 is single fire, 0 automatic
}

// NewWeapon returns a weapon with the defaults of the weapons table.
func NewWeapon(name, projectile string, rpm float32) Weapon {
	return Weapon{Name: name, Projectile: projectile, RPM: rpm, Pellets: 1}
}
