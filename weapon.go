package salvo

// A Weapon describes a gun. Start from [NewWeapon]. Times are in seconds and
// angles in degrees. Every field after Burst does nothing while it is zero.
type Weapon struct {
	Name       string  `table:"name,required"`
	Projectile string  `table:"projectile,required"` // the name of a Kind
	RPM        float32 `table:"rpm,required"`        // shots a minute
	Magazine   int     `table:"magazine"`            // 0 for endless
	Reload     float32 `table:"reload"`              // seconds
	Pellets    int     `table:"pellets"`             // projectiles a shot
	Spread     float32 `table:"spread"`              // the whole cone, in degrees
	Burst      int     `table:"burst"`               // shots for each pull of the trigger: 1 is single fire, 0 automatic

	// AmmoPool names the reserve that it reloads from, which all the guns of a
	// [Holder] that name it share. With no Magazine it fires straight from there.
	// If AmmoPool is empty the reserve is endless.
	AmmoPool string `table:"ammo_pool"`
	// ReloadRounds, if set, go in each time that Reload has passed, until the
	// magazine is full. Firing interrupts such a reload.
	ReloadRounds int `table:"reload_rounds"`
	// ReloadInHand makes putting the gun away cancel a reload, which otherwise goes on.
	ReloadInHand bool `table:"reload_in_hand"`

	DrawTime   float32 `table:"draw_time"`   // from being drawn until it can fire
	BurstPause float32 `table:"burst_pause"` // the least time from a burst's last shot to the next burst

	// Each shot widens the cone of those after it by Bloom, up to BloomMax in all
	// if that is set. The bloom shrinks by BloomDecay a second, between shots too.
	Bloom      float32 `table:"bloom"`
	BloomMax   float32 `table:"bloom_max"`
	BloomDecay float32 `table:"bloom_decay"`
	MoveSpread float32 `table:"move_spread"` // widens the cone for each unit a second of the aim's Velocity

	// The shares that it adds to its projectile's speed and damage: 0.25 is a
	// quarter more, and -0.25 a quarter less.
	SpeedBonus  float32 `table:"speed_bonus"`
	DamageBonus float32 `table:"damage_bonus"`

	// With a ChargeTime it charges while the trigger is held, and fires when that
	// is released. A full charge adds the shares ChargeSpeed and ChargeDamage to
	// the shot's speed and damage, and a part of one adds in proportion.
	ChargeTime   float32 `table:"charge_time"`
	ChargeSpeed  float32 `table:"charge_speed"`
	ChargeDamage float32 `table:"charge_damage"`
	// With Cook, pulling the trigger starts the projectile's Fuse, and releasing it
	// throws. If the fuse runs out first, the projectile goes off in the hand.
	Cook bool `table:"cook"`

	// These are added to the aim's Height and Climb.
	MuzzleHeight float32 `table:"muzzle_height"`
	MuzzleClimb  float32 `table:"muzzle_climb"`
}

// NewWeapon returns a weapon with the defaults of the weapons table.
func NewWeapon(name, projectile string, rpm float32) Weapon {
	return Weapon{Name: name, Projectile: projectile, RPM: rpm, Pellets: 1}
}
