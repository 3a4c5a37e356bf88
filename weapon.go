package salvo

// A Weapon describes a gun. Start from [NewWeapon].
type Weapon struct {
	Name       string  `table:"name,required"`
	Projectile string  `table:"projectile,required"` // the name of a Kind
	RPM        float32 `table:"rpm,required"`        // shots a minute
	Magazine   int     `table:"magazine"`            // 0 for endless
	Reload     float32 `table:"reload"`              // seconds
	Pellets    int     `table:"pellets"`             // projectiles a shot
	Spread     float32 `table:"spread"`              // the whole cone, in degrees
	Burst      int     `table:"burst"`               // shots for each pull of the trigger: 1 is single fire, 0 automatic
}

// NewWeapon returns a weapon with the defaults of the weapons table.
func NewWeapon(name, projectile string, rpm float32) Weapon {
	return Weapon{Name: name, Projectile: projectile, RPM: rpm, Pellets: 1}
}
