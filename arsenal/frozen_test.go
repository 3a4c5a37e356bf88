package arsenal

import (
	"reflect"
	"testing"

	"github.com/salvo-sim/salvo"
)

// The files in testdata/frozen and frozen-v2 stand for those that users keep. Never edit
// them: give a new column a new file.

// frozen is what they hold. The plain rows pin the defaults.
func frozen() salvo.Arsenal {
	return salvo.Builtin().With(salvo.Arsenal{
		Kinds: []salvo.Kind{
			{
				Name: "shell", Speed: 820.5, Damage: 45, Penetration: 3.5, Lifetime: 6, Range: 1200, Radius: 0.02,
				Drag: 0.1, DragCurve: []salvo.DragPoint{{Cd: 0.26}, {Mach: 1.05, Cd: 0.54}, {Mach: 3, Cd: 0.51}}, BC: 0.365,
				Acceleration: salvo.V(-1.5, 9.8), Inherit: 0.75, RestSpeed: 2,
				Falloff: 0.6, FalloffStart: 50, FalloffEnd: 400, DamageLoss: 0.2, SpeedLoss: 0.3,
				Bounces: 4, Restitution: 0.55, RicochetAngle: 25, Fuse: 2.5, BlastRadius: 7, BlastDamage: 120,
			},
			{Name: "plain", Speed: 100, Damage: 1, Penetration: 1, Lifetime: 10, Restitution: 1, RicochetAngle: 90},
		},
		Materials: []salvo.Material{{Name: "sandbag", Cost: 0.5, CostPerMetre: 12.25}, {Name: "plain", Cost: 1, Bounce: true}},
		Weapons: []salvo.Weapon{
			{Name: "cannon", Projectile: "shell", RPM: 90.5, Magazine: 24, Reload: 3.25, Pellets: 6, Spread: 4.5, Burst: 2},
			{Name: "pistol shell", Projectile: "shell", RPM: 30, Pellets: 1, Burst: 1},
			{Name: "plain", Projectile: "plain", RPM: 600, Pellets: 1},
		},
	})
}

func TestFrozenFiles(t *testing.T) {
	for _, path := range []string{"testdata/frozen", "testdata/frozen/arsenal.xlsx"} {
		if got, err := Load(path, noWarnings(t)); err != nil || !reflect.DeepEqual(got, frozen()) {
			t.Errorf("%s: got %+v, %v", path, got, err)
		}
	}
}

func TestFrozenFilesOfRelease2(t *testing.T) {
	mine, shard, flare := salvo.NewKind("mine", 20), salvo.NewKind("shard", 300), salvo.NewKind("flare", 5)
	mine.Fuse, mine.Sticky, mine.Gravity, mine.Rehit = 2, true, 9.8, 0.25
	mine.BlastRadius, mine.BlastInner, mine.Fragment, mine.Fragments = 4, 1.5, "shard", 12
	mine.Hits, shard.Hits, flare.Hits = salvo.HitsWalls, salvo.HitsBodies, salvo.HitsNone
	want := salvo.Builtin().With(salvo.Arsenal{
		Kinds: []salvo.Kind{mine, shard, flare, salvo.NewKind("plain", 100)},
		Materials: []salvo.Material{
			{Name: "jelly", Cost: 1, Bounce: true, Drag: 3.5, DamageScale: 2.25},
			{Name: "pan", Cost: 1, Bounce: true, Reflect: true, DamageScale: salvo.NoDamage},
			{Name: "plain", Cost: 1, Bounce: true},
		},
		Weapons: []salvo.Weapon{
			{
				Name: "sling", Projectile: "mine", RPM: 60, Magazine: 6, Pellets: 1,
				AmmoPool: "stones", ReloadRounds: 2, ReloadInHand: true, DrawTime: 0.1, BurstPause: 0.2,
				Bloom: 0.3, BloomMax: 0.4, BloomDecay: 0.5, MoveSpread: 0.6, SpeedBonus: 0.7, DamageBonus: -0.8,
				ChargeTime: 0.9, ChargeSpeed: 1.1, ChargeDamage: 1.2, Cook: true, MuzzleHeight: 1.3, MuzzleClimb: -1.4,
			},
			{Name: "plain", Projectile: "plain", RPM: 600, Pellets: 1},
		},
	})
	got, err := LoadCatalog("testdata/frozen-v2", expecting(t, "price"))
	if err != nil || !reflect.DeepEqual(got.Arsenal, want) || got.Weapons.Text("sling", "price") != "250" {
		t.Errorf("got %+v, %v", got, err)
	}
}
