package salvo

import (
	"encoding/hex"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo/internal/testkit/fuzzing"
)

// tinyArsenal has one of everything.
func tinyArsenal() Arsenal {
	k := NewKind("Dart", 50)
	k.DragCurve, k.BC = []DragPoint{{0, 0.25}, {1, 0.5}}, 0.5
	return Arsenal{[]Kind{k}, []Material{NewMaterial("cork")}, []Weapon{NewWeapon("pipe", "dart", 30)}}
}

func entryNames[E arsenalEntry](entries []E) string {
	var names []string
	for _, e := range entries {
		names = append(names, e.entryName())
	}
	return strings.Join(names, " ")
}

func TestBuiltinArsenal(t *testing.T) {
	a := Builtin()
	if err := a.Validate(); err != nil {
		t.Fatal(err)
	}
	for got, want := range map[string]string{
		entryNames(a.Kinds):     "9mm gauge sniper thrown rifle ricochet explosive",
		entryNames(a.Materials): "default concrete wood metal flesh glass",
		entryNames(a.Weapons):   "pistol smg gauge sniper thrown rifle carbine ricochet explosive",
	} {
		if got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
	rifle := NewKind("rifle", 790)
	rifle.Damage, rifle.Lifetime = 35, 2
	if !reflect.DeepEqual(a.Kinds[4], rifle) || a.Weapons[5].RPM != 700 || a.Materials[0] != NewMaterial("default") {
		t.Errorf("got %+v, %+v and %+v", a.Kinds[4], a.Weapons[5], a.Materials[0])
	}
	if a.Kinds[0].Speed = 1; Builtin().Kinds[0].Speed == 1 {
		t.Error("copies share memory")
	}
}

func TestArsenalWith(t *testing.T) {
	base := tinyArsenal()
	got := base.With(Arsenal{Materials: []Material{{Name: "ice"}, {Name: "CORK", Cost: 7}}})
	want := tinyArsenal()
	want.Materials = []Material{{Name: "ice"}, {Name: "CORK", Cost: 7}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	got.Kinds[0].DragCurve[0].Cd, got.Weapons[0].RPM = 9, 9
	if !reflect.DeepEqual(base, tinyArsenal()) {
		t.Error("the result shares memory with the original")
	}
}

// fragmenting returns a chain of kinds, each with that many fragments of the next.
func fragmenting(counts ...int) []Kind {
	var kinds []Kind
	for i, count := range counts {
		k := NewKind(fmt.Sprint("shard", i), 10)
		k.Fragment, k.Fragments = fmt.Sprint("shard", i+1), count
		kinds = append(kinds, k)
	}
	return append(kinds, NewKind(fmt.Sprint("shard", len(counts)), 10))
}

func TestFragmentChainsUpToTheLimitsAreValid(t *testing.T) {
	for _, counts := range [][]int{{1, 1, 1, 1, 1, 1, 1, 1}, {256, 255}} {
		if err := (Arsenal{Kinds: fragmenting(counts...)}).Validate(); err != nil {
			t.Error(err)
		}
	}
}

func TestTargetsAsText(t *testing.T) {
	for want, name := range []string{"all", "walls", "bodies", "none"} {
		var got Targets
		err := got.UnmarshalText([]byte(strings.ToUpper(name)))
		if text, _ := got.MarshalText(); err != nil || got != Targets(want) || string(text) != name {
			t.Errorf("%s: got %d, written as %q, %v", name, got, text, err)
		}
	}
	if _, err := Targets(4).MarshalText(); err == nil || new(Targets).UnmarshalText([]byte("wall")) == nil {
		t.Error("a value with no name, or a name with no value, was accepted")
	}
}

func TestArsenalRules(t *testing.T) {
	for want, spoil := range map[string]func(*Arsenal){
		`projectiles[0] "Dart", speed: 0 must be above 0 and at most 100000`: func(a *Arsenal) { a.Kinds[0].Speed = 0 },

		`duplicate name "DART"`:        func(a *Arsenal) { a.Kinds = append(a.Kinds, NewKind("DART", 1)) },
		`"drat"; did you mean "Dart"?`: func(a *Arsenal) { a.Weapons[0].Projectile = "drat" },
		"name: is empty":               func(a *Arsenal) { a.Materials[0].Name = "" },
		"longer than 128":              func(a *Arsenal) { a.Materials[0].Name = strings.Repeat("x", 129) },
		"control character":            func(a *Arsenal) { a.Weapons[0].Name = "a\nb" },
		"lifetime: 0":                  func(a *Arsenal) { a.Kinds[0].Lifetime = 0 },
		"fuse: 3601":                   func(a *Arsenal) { a.Kinds[0].Fuse = 3601 },
		"radius: 1025":                 func(a *Arsenal) { a.Kinds[0].Radius = 1025 },
		"speed_loss: 1":                func(a *Arsenal) { a.Kinds[0].SpeedLoss = 1 },
		"restitution: 1.5":             func(a *Arsenal) { a.Kinds[0].Restitution = 1.5 },
		"bounces: 65536":               func(a *Arsenal) { a.Kinds[0].Bounces = 65536 },
		"falloff_end: 0":               func(a *Arsenal) { a.Kinds[0].Falloff = 0.5 },
		"accel_y":                      func(a *Arsenal) { a.Kinds[0].Acceleration.Y = -1e6 },
		"bc: a drag curve":             func(a *Arsenal) { a.Kinds[0].BC = 0 },
		"point 2, mach":                func(a *Arsenal) { a.Kinds[0].DragCurve[1].Mach = 0 },
		"1024 points":                  func(a *Arsenal) { a.Kinds[0].DragCurve = make([]DragPoint, 1025) },
		"hits: 4 is not all":           func(a *Arsenal) { a.Kinds[0].Hits = HitsNone + 1 },
		"blast_inner: 2 must be at most blast_radius, 1": func(a *Arsenal) { a.Kinds[0].BlastInner, a.Kinds[0].BlastRadius = 2, 1 },
		"fragment: is empty":                             func(a *Arsenal) { a.Kinds[0].Fragments = 3 },
		`fragment: unknown projectile "drat"`:            func(a *Arsenal) { a.Kinds[0].Fragment = "drat" },
		`a loop: ["Dart" "Dart"]`:                        func(a *Arsenal) { a.Kinds[0].Fragment = "DART" },
		"more than 8 generations":                        func(a *Arsenal) { a.Kinds = append(a.Kinds, fragmenting(1, 1, 1, 1, 1, 1, 1, 1, 1)...) },
		"makes 65792 projectiles":                        func(a *Arsenal) { a.Kinds = append(a.Kinds, fragmenting(256, 256)...) },
		"bloom_decay: must be above 0":                   func(a *Arsenal) { a.Weapons[0].Bloom = 1 },
		"charge_time: must be above 0":                   func(a *Arsenal) { a.Weapons[0].ChargeDamage = 1 },
		"burst: 3 must be 0 or 1":                        func(a *Arsenal) { a.Weapons[0].ChargeTime, a.Weapons[0].Burst = 1, 3 },
		`cook: needs a projectile with`:                  func(a *Arsenal) { a.Weapons[0].Cook = true },
		"reload_rounds: 1 needs a":                       func(a *Arsenal) { a.Weapons[0].ReloadRounds = 1 },
		"more than 1000 steps":                           func(a *Arsenal) { a.Weapons[0].ReloadRounds, a.Weapons[0].Magazine = 2, 2001 },
		"speed_bonus: -1":                                func(a *Arsenal) { a.Weapons[0].SpeedBonus = -1 },
		`ammo_pool: "9mm "`:                              func(a *Arsenal) { a.Weapons[0].AmmoPool = "9mm " },
		"pellets: 0":                                     func(a *Arsenal) { a.Weapons[0].Pellets = 0 },
		"at most 4096 materials": func(a *Arsenal) {
			for i := range 5000 {
				a.Materials = append(a.Materials, NewMaterial(fmt.Sprint(i)))
			}
		},
	} {
		a := tinyArsenal()
		spoil(&a)
		if err := a.Validate(); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want only %s", err, want)
		}
	}
}

// eachValue calls f with every string, number and bool in v, and its path.
func eachValue(path string, v reflect.Value, f func(string, reflect.Value)) {
	switch v.Kind() {
	case reflect.Struct:
		for info, field := range v.Fields() {
			eachValue(path+"."+info.Name, field, f)
		}
	case reflect.Slice:
		eachValue(path, v.Index(0), f)
	default:
		f(path, v)
	}
}

// A field that is added to a struct must be added to the rules too.
func TestArsenalChecksEveryNumber(t *testing.T) {
	a := tinyArsenal()
	eachValue("", reflect.ValueOf(&a).Elem(), func(path string, v reflect.Value) {
		if !v.CanFloat() && !v.CanInt() {
			return
		}
		old := reflect.ValueOf(v.Interface())
		for _, bad := range []float64{-1e6, math.NaN(), math.Inf(1)} {
			if v.CanFloat() {
				v.SetFloat(bad)
			} else {
				v.SetInt(-1)
			}
			if a.Validate() == nil {
				t.Errorf("%s may be %v", path, v)
			}
		}
		v.Set(old)
	})
	if err := a.Validate(); err != nil {
		t.Fatal(err)
	}
}

// And to the encoding, which the hash shares.
func TestArsenalHashesEveryField(t *testing.T) {
	a := tinyArsenal()
	eachValue("", reflect.ValueOf(&a).Elem(), func(path string, v reflect.Value) {
		before := a.Hash()
		switch {
		case v.CanFloat():
			v.SetFloat(v.Float() + 2)
		case v.CanUint():
			v.SetUint(v.Uint() + 1)
		case v.CanInt():
			v.SetInt(v.Int() + 1)
		case v.Kind() == reflect.Bool:
			v.SetBool(!v.Bool())
		default:
			v.SetString(v.String() + "x")
		}
		if a.Hash() == before {
			t.Errorf("the hash ignores %s", path)
		}
	})
}

func TestArsenalHashIgnoresOrderAndCase(t *testing.T) {
	a := Builtin()
	slices.Reverse(a.Kinds)
	slices.Reverse(a.Materials)
	a.Kinds[0].Name, a.Weapons[0].Projectile = strings.ToUpper(a.Kinds[0].Name), "9MM"
	a.Kinds[0].Drag = float32(math.Copysign(0, -1))
	if a.Hash() != Builtin().Hash() {
		t.Error("the hash changed")
	}
}

func TestArsenalVersion1(t *testing.T) {
	const (
		stored = "53564101010444617274c29001bf8002bf8002c1400000003f000000000000000000bf8002c2e8020000000002" +
			"00be8002bf80023f0104636f726bbf800200010104706970650464617274c1e0030000000100"
		hash uint64 = 0xfd3072e5e42392a4
	)
	data, err := tinyArsenal().MarshalBinary()
	if got := hex.EncodeToString(data); err != nil || got != stored {
		t.Errorf("encoded as %s, %v", got, err)
	}
	var a Arsenal
	if err := a.UnmarshalBinary(data); err != nil || !reflect.DeepEqual(a, tinyArsenal()) {
		t.Errorf("decoded as %+v, %v", a, err)
	}
	if a.Hash() != hash {
		t.Errorf("hash is %#x", a.Hash())
	}
}

// extendedArsenal has a different value in every field that version 2 added.
func extendedArsenal() Arsenal {
	a := tinyArsenal()
	k, m := &a.Kinds[0], &a.Materials[0]
	k.Hits = HitsBodies
	k.Fuse, k.Sticky = 2, true
	k.Gravity, k.Rehit = 9.8, 0.25
	k.BlastRadius, k.BlastInner = 4, 1.5
	k.Fragment, k.Fragments = "shard", 12
	m.Drag, m.DamageScale = 3, 2.5
	m.Reflect = true
	a.Kinds = append(a.Kinds, NewKind("shard", 20))
	a.Weapons[0] = Weapon{
		Name: "pipe", Projectile: "dart", RPM: 30, Pellets: 1, Magazine: 6, AmmoPool: "Darts", ReloadRounds: 2, ReloadInHand: true,
		DrawTime: 0.1, BurstPause: 0.2, Bloom: 0.3, BloomMax: 0.4, BloomDecay: 0.5, MoveSpread: 0.6, SpeedBonus: 0.7, DamageBonus: 0.8,
		ChargeTime: 0.9, ChargeSpeed: 1.1, ChargeDamage: 1.2, Cook: true, MuzzleHeight: 1.3, MuzzleClimb: -1.4,
	}
	return a
}

func TestArsenalVersion2(t *testing.T) {
	data, err := extendedArsenal().MarshalBinary()
	if err != nil || !strings.HasPrefix(string(data), "SVA\x02") {
		t.Fatalf("encoded as %q, %v", data, err)
	}
	var a Arsenal
	if err := a.UnmarshalBinary(data); err != nil || !reflect.DeepEqual(a, extendedArsenal()) {
		t.Errorf("decoded as %+v, %v", a, err)
	}
}

func TestDefaultsSpeltOutAreStillVersion1(t *testing.T) {
	a := tinyArsenal()
	a.Materials[0].DamageScale = 1
	a.Kinds[0].Gravity = float32(math.Copysign(0, -1))
	got, err := a.MarshalBinary()
	want, _ := tinyArsenal().MarshalBinary()
	if err != nil || !slices.Equal(got, want) || a.Hash() != tinyArsenal().Hash() {
		t.Errorf("encoded as %q with the hash %#x, %v", got, a.Hash(), err)
	}
}

func TestDamagedArsenalChangesNothing(t *testing.T) {
	data, err := Builtin().With(tinyArsenal()).With(extendedArsenal()).MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	damaged := []string{
		string(data) + "\x00",
		"SVA\x03\x00\x00\x00",
		"SVA\x01\xff\xff\xff\xff\x0f",
		strings.Replace(string(data), "Dart", "Dirt", 1),
	}
	for n := range data {
		damaged = append(damaged, string(data[:n]))
	}
	for _, data := range damaged {
		a := tinyArsenal()
		if err := a.UnmarshalBinary([]byte(data)); err == nil || !reflect.DeepEqual(a, tinyArsenal()) {
			t.Fatalf("%q: got %+v, %v", data, a, err)
		}
	}
}

func FuzzArsenalBinary(f *testing.F) {
	for _, a := range []Arsenal{{}, tinyArsenal(), extendedArsenal(), Builtin()} {
		data, err := a.MarshalBinary()
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	fuzzing.Run(f, func(t *testing.T, data []byte) {
		var a, again Arsenal
		if a.UnmarshalBinary(data) != nil {
			return
		}
		data, err := a.MarshalBinary()
		if err != nil {
			t.Fatal(err)
		}
		if err := again.UnmarshalBinary(data); err != nil || !reflect.DeepEqual(a, again) {
			t.Fatalf("%+v came back as %+v, %v", a, again, err)
		}
	})
}
