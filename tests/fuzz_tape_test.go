package tests

import (
	"math"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/testkit/fuzzing"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A tape turns a fuzzer's bytes into arguments. Most are valid, and lie on a
// small lattice so that things meet. Past its end it reads zeros.
type tape []byte

func randomTape(seed uint32, length int) tape { return fuzzing.Bytes(int(seed), length) }

func (t *tape) byte() (b byte) {
	if len(*t) > 0 {
		b, *t = (*t)[0], (*t)[1:]
	}
	return b
}

func (t *tape) oneIn(n int) bool { return int(t.byte())%n == n-1 }

func choose[T any](t *tape, choices ...T) (choice T) {
	if len(choices) > 0 {
		choice = choices[int(t.byte())%len(choices)]
	}
	return choice
}

// rarely returns one of the odd values now and then, and otherwise the usual one.
func rarely[T any](t *tape, usual T, odd ...T) T {
	if t.oneIn(24) {
		return choose(t, odd...)
	}
	return usual
}

func (t *tape) extreme() float32 {
	return choose(t, float32(math.NaN()), float32(math.Inf(1)), float32(math.Inf(-1)), math.MaxFloat32, -math.MaxFloat32,
		math.SmallestNonzeroFloat32, 1e-20, -1, -0.5, 0, 1000, 32760, 32768, -32768, 32769, 100_000)
}

// amount returns one of the usual values, or rarely an extreme.
func (t *tape) amount(usual ...float32) float32 {
	if b := int(t.byte()); b < 250 {
		return usual[b%len(usual)]
	}
	return t.extreme()
}

func (t *tape) coordinate() float32 {
	switch b := t.byte(); {
	case b < 192:
		return float32(int(b%24)-12) / 2
	case b < 253:
		return float32(int(b)-222) * 0.213
	}
	return t.extreme()
}

func (t *tape) vec() salvo.Vec { return salvo.V(t.coordinate(), t.coordinate()) }

// offset is most often zero.
func (t *tape) offset(scale float32) salvo.Vec {
	if t.oneIn(3) {
		return t.vec().Scale(scale)
	}
	return salvo.Vec{}
}

func (t *tape) floor() layers.Floor {
	return rarely(t, choose[layers.Floor](t, 0, 0, 0, 1), 31, 32, 255)
}

func (t *tape) mask() layers.Mask {
	return choose(t, on(0), on(0), on(0), on(0)|on(1), on(1), 0, math.MaxUint64, layers.On(0)|layers.Movement, layers.Solid, on(0)|team)
}

// team is a game layer, for shots to ignore.
const team = layers.Movement << 5

func (t *tape) ignore() layers.Mask {
	return rarely(t, choose(t, 0, 0, team), layers.Movement, layers.Projectile, layers.On(0))
}

func (t *tape) angle() float32 { return t.amount(0, 10, -45, 90, 180, 725) }

func (t *tape) spin() float32 { return t.amount(0, 30, -400, 36_000) }

func (t *tape) top() float32 { return t.amount(0, 0.05, 1, 2) }

func (t *tape) filter() layers.Filter {
	return choose(t, layers.Shots(0), layers.Filter{}, layers.Filter{All: t.mask()}, layers.Filter{Any: on(1), None: layers.On(31)})
}

func (t *tape) shape() spatial.Shape {
	switch t.byte() % 8 {
	case 0, 1:
		return spatial.Segment(t.vec(), t.vec())
	case 2, 3:
		return spatial.Circle(t.vec(), t.amount(0.5, 1, 3))
	case 4:
		return spatial.Capsule(t.vec(), t.vec(), t.amount(0.25, 1))
	case 5:
		return spatial.Box(t.vec(), t.vec()).Rotate(salvo.Vec{}, t.amount(0, 0, 45, 17))
	case 6:
		corners := make([]salvo.Vec, t.byte()%8)
		for i := range corners {
			corners[i] = t.vec()
		}
		return spatial.Polygon(corners...)
	}
	return choose(t, spatial.Shape{}, spatial.Point(t.vec()), spatial.Box(salvo.V(-32768, -32768), salvo.V(32768, 32768)), wall(1))
}

func (t *tape) material() string {
	return choose(t, "", "wood", "WOOD", "glass", "flesh", "cork", "\xff")
}

func (t *tape) kindName() string {
	return rarely(t, choose(t, "tuned", "tuned", "mod", "Mod2", "rifle", "sniper", "thrown", "ricochet", "explosive", "9mm"), "", "none")
}

func (t *tape) weaponName() string {
	return choose(t, "tuned", "smg", "gauge", "carbine", "thrown", "none")
}

func (t *tape) kind(name string) salvo.Kind {
	k := salvo.NewKind(name, t.amount(30, 60, 240, 900))
	k.Lifetime, k.Penetration, k.Bounces = t.amount(0.05, 0.3, 1), t.amount(1, 3, 50), rarely(t, choose(t, 0, 2, 1000), -1, 1<<16)
	for range t.byte() % 5 {
		*choose(t, &k.Radius, &k.Drag, &k.Range, &k.Inherit, &k.RestSpeed, &k.DamageLoss, &k.SpeedLoss, &k.Restitution,
			&k.RicochetAngle, &k.Fuse, &k.BlastRadius, &k.BlastDamage, &k.Acceleration.X, &k.BlastInner, &k.Rehit) = t.amount(0.1, 0.5, 0.9)
	}
	switch t.byte() % 8 {
	case 1:
		k.Hits = rarely(t, salvo.Targets(t.byte()%4), 4, 255)
	case 2, 3:
		k.Gravity = t.amount(10, 300)
	case 4:
		k.Sticky, k.Fuse, k.Gravity = true, t.amount(0.2, 1), t.amount(0, 10)
	case 5:
		k.Fragment, k.Fragments = rarely(t, choose(t, "9mm", "mod2"), "", name, "none"), rarely(t, 3, 0, -1, 1025)
	}
	if t.oneIn(8) {
		k.BC, k.DragCurve = t.amount(0.2), []salvo.DragPoint{{Mach: t.amount(0.5), Cd: t.amount(0.2)}, {Mach: 2, Cd: 0.5}}
	}
	return k
}

func (t *tape) weapon(projectile string) salvo.Weapon {
	w := salvo.Weapon{
		Name: choose(t, "tuned", "smg"), Projectile: projectile, RPM: t.amount(600, 9000), Reload: t.amount(0, 0.05),
		Magazine: choose(t, 0, 1, 3), Pellets: rarely(t, 2, 0, 1025), Spread: t.amount(0, 30), Burst: choose(t, 0, 1, 3),
		AmmoPool: choose(t, "", "shells"), ReloadInHand: t.oneIn(2), Cook: t.oneIn(8), BloomDecay: t.amount(5),
	}
	w.ReloadRounds = min(choose(t, 0, 1, 2), w.Magazine)
	if w.Burst <= 1 && t.oneIn(3) {
		w.ChargeTime, w.ChargeSpeed, w.ChargeDamage = t.amount(0.05), t.amount(0, 2), t.amount(0, -0.5)
	}
	for range t.byte() % 4 {
		*choose(t, &w.DrawTime, &w.BurstPause, &w.Bloom, &w.BloomMax, &w.MoveSpread, &w.SpeedBonus, &w.DamageBonus,
			&w.MuzzleHeight, &w.MuzzleClimb) = t.amount(0.02, 0.5)
	}
	return w
}

func (t *tape) arsenal() (a salvo.Arsenal) {
	if t.oneIn(6) {
		return a
	}
	a.Kinds = []salvo.Kind{t.kind(choose(t, "tuned", "tuned", "TUNED", "mod", "rifle"))}
	a.Materials = []salvo.Material{{
		Name: choose(t, "cork", "wood", "default"), Cost: t.amount(0, 1), CostPerMetre: t.amount(0, 2), Bounce: t.oneIn(2),
		Reflect: t.oneIn(5), Drag: t.amount(0, 8), DamageScale: t.amount(0, 0, 2, salvo.NoDamage),
	}}
	a.Weapons = []salvo.Weapon{t.weapon(a.Kinds[0].Name)}
	return a
}
