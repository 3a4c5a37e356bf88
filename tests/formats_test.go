package tests

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/testkit/fuzzing"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// The files in testdata are what a release wrote. They must never be written
// again: a new version of a format gets a sample of its own.

func sample(name string) []byte { return must(os.ReadFile("../testdata/" + name)) }

// sampleArsenal has a different value in every field.
func sampleArsenal() salvo.Arsenal {
	return salvo.Arsenal{
		Kinds: []salvo.Kind{{
			Name: "Dart", Speed: 80, Damage: 7, Penetration: 9, Lifetime: 11, Range: 400, Radius: 0.05,
			Drag: 0.2, DragCurve: []salvo.DragPoint{{Mach: 0.15, Cd: 0.35}, {Mach: 1.5, Cd: 0.45}}, BC: 0.3,
			Acceleration: salvo.V(0.6, -0.7), Inherit: 0.4, RestSpeed: 1.25, Falloff: 0.55, FalloffStart: 3, FalloffEnd: 60,
			DamageLoss: 0.02, SpeedLoss: 0.03, Bounces: 2, Restitution: 0.9, RicochetAngle: 35, Fuse: 0.5, BlastRadius: 2.5, BlastDamage: 44,
		}},
		Materials: []salvo.Material{{Name: "cork", Cost: 0.75, CostPerMetre: 0.125, Bounce: true}},
		Weapons:   []salvo.Weapon{{Name: "pipe", Projectile: "Dart", RPM: 900, Magazine: 5, Reload: 1.75, Pellets: 2, Spread: 6, Burst: 3}},
	}
}

func TestStoredArsenalOpens(t *testing.T) {
	var a salvo.Arsenal
	if err := a.UnmarshalBinary(sample("arsenal-v1.bin")); err != nil || !reflect.DeepEqual(a, sampleArsenal()) {
		t.Errorf("got %+v, %v", a, err)
	}
}

func TestStoredArsenalIsWrittenAsItWas(t *testing.T) {
	if got := must(sampleArsenal().MarshalBinary()); !bytes.Equal(got, sample("arsenal-v1.bin")) {
		t.Errorf("got %q", got)
	}
}

// sampleHost has the code that the stored world needs.
func sampleHost(t testing.TB) (*salvo.World, salvo.Component[heat]) {
	w := newWorld(t, salvo.Config{Rate: 50, Workers: 1, Capacity: 4096})
	heats := must(salvo.AddComponent[heat](w, "heat"))
	check(w.Register(salvo.NewKind("mod", 40), salvo.Factory{Spawn: func(b salvo.Batch) {
		for _, row := range b.Rows {
			b.Damage[row] += 100
		}
	}}))
	return w, heats
}

// chronicle describes a world, and plays it to the end.
func chronicle(w *salvo.World, heats salvo.Component[heat]) string {
	var out strings.Builder
	fmt.Fprintf(&out, "tick %d, %d live, %d colliders, %d ticks of history, arsenal %x\n", w.Tick(), w.Len(), w.Space().Len(), w.Space().History(), w.Arsenal().Hash())
	rows := w.Projectiles()
	for row := range rows.Len() {
		p := rows.Get(row)
		fmt.Fprintf(&out, "%v %s at %v going %v on %d, penetration %g, damage %g, life %v, bounces %d, of %v, user %d, heat %v\n",
			p.ID, w.KindName(p.Kind), p.Position, p.Velocity, p.Floor, p.Penetration, p.Damage,
			[]float32{p.Life.Wait, p.Life.Left, p.Life.Flown, p.Life.Range}, p.Flight.Bounces, p.Owner, p.User, heats.Column()[row])
	}
	for slot := range salvo.Gun(3) {
		if g, err := w.GunState(1<<32 | slot); err == nil {
			fmt.Fprintf(&out, "gun %d: %s, ammo %d, reloading %v, wait %.3f, shots %d\n", slot, g.Weapon.Name, g.Ammo, g.Reloading, g.Wait, g.Shots)
		}
	}
	fmt.Fprintf(&out, "next gun %#x\n", uint64(must(w.AddGun("pipe", 0))))
	for _, e := range finish(w) {
		fmt.Fprintf(&out, "%.3f s: %v %v at (%.2f, %.2f) on %d, %v, damage %.1f, user %d, end %v\n",
			e.seconds, e.ID, e.Type, e.Position.X, e.Position.Y, e.Floor, e.Collider, e.Damage, e.User, e.End)
	}
	return out.String()
}

func TestStoredWorldOpensAndGoesOn(t *testing.T) {
	w, heats := sampleHost(t)
	check(w.Restore(sample("world-v1.bin")))
	if got, want := chronicle(w, heats), sampleText("world-v1.txt"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestStoredWorldSurvivesTheNewestVersion(t *testing.T) {
	old, _ := sampleHost(t)
	check(old.Restore(sample("world-v1.bin")))
	saved := save(old)
	if !bytes.HasPrefix(saved, []byte("SVW\x02")) {
		t.Errorf("it starts with %q", saved[:4])
	}
	w, heats := sampleHost(t)
	check(w.Restore(saved))
	if got, want := chronicle(w, heats), sampleText("world-v1.txt"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestSnapshotKeepsFragmentsAndAims(t *testing.T) {
	shell := salvo.NewKind("shell", 30)
	shell.Fragment, shell.Fragments = "9mm", 8
	host := func() *salvo.World {
		w := newWorld(t, salvo.Config{})
		check(w.Register(shell, salvo.Factory{}))
		return w
	}
	first, second := host(), host()
	gun := must(first.AddGun("rifle", 1))
	aim := salvo.Aim{Dir: salvo.V(1, 0), Ignore: layers.Movement, Height: 1.5, Climb: -2}
	check(first.Aim(gun, aim))
	check(first.SetTrigger(gun, true))
	check(second.Restore(save(first)))
	second.Step()
	if s := second.Discharges()[0].Shot; s.Ignore != aim.Ignore || s.Height != aim.Height || s.Climb != aim.Climb {
		t.Errorf("it fired %+v", s)
	}
	if got, want := second.Arsenal(), first.Arsenal(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}

	nan := float32(math.NaN())
	wantError(t, first.Aim(gun, salvo.Aim{Dir: aim.Dir, Ignore: layers.On(1)}), "ignore")
	wantError(t, first.Aim(gun, salvo.Aim{Dir: aim.Dir, Ignore: layers.Projectile}), "ignore")
	wantError(t, first.Aim(gun, salvo.Aim{Dir: aim.Dir, Height: -1}), "height -1")
	wantError(t, first.Aim(gun, salvo.Aim{Dir: aim.Dir, Climb: nan}), "climb NaN")
	shell.Name, shell.Fragment = "dud", "9nm"
	wantError(t, first.Register(shell, salvo.Factory{}), `fragment: unknown projectile "9nm"`)
}

func unsealed(snapshot []byte) []byte { return snapshot[:len(snapshot)-crc32.Size] }

func TestHugeCountsTakeNoMemory(t *testing.T) {
	w, _ := sampleHost(t)
	for name, c := range map[string]struct {
		data []byte
		read func([]byte) error
	}{
		"arsenal": {sample("arsenal-v1.bin"), new(salvo.Arsenal).UnmarshalBinary},
		"space":   {sample("../spatial/testdata/space-v1.bin"), new(spatial.Space).UnmarshalBinary},
		"world":   {unsealed(sample("world-v1.bin")), func(body []byte) error { return w.Restore(seal(body)) }},
	} {
		for _, count := range []uint64{4096, 1 << 20, math.MaxInt32} {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			for n := range c.data { // one of them is where each count is
				if c.read(binary.AppendUvarint(slices.Clip(c.data[:n]), count)) == nil && n < len(c.data)-binary.MaxVarintLen32 {
					t.Fatalf("%s: its first %d bytes were accepted", name, n)
				}
			}
			// Reading what is really there takes some tens of times its size.
			runtime.ReadMemStats(&after)
			if took, fair := int(after.TotalAlloc-before.TotalAlloc), len(c.data)*(1000+20*len(c.data)); took > fair {
				t.Errorf("%s: counts of %d took %d bytes, and %d would be fair", name, count, took, fair)
			}
		}
	}
}

// useRestored gives w a snapshot that has a right checksum, and if it is accepted makes all manner of calls.
func useRestored(t *testing.T, w *salvo.World, body []byte) {
	before := save(w)
	if err := w.Restore(seal(body)); err != nil {
		if !bytes.Equal(save(w), before) {
			t.Fatalf("the world changed, though: %v", err)
		}
		return
	}
	c := &caller{World: w, t: t, tape: randomTape(uint32(len(body)%8), 150), expected: expectNothing(), stranger: true, caster: must(spatial.NewCaster(spatial.Auto))}
	c.calls = slices.Concat(flightCalls(), gunCalls(), editCalls(), queryCalls(), checkpointCalls())
	c.handles, c.guns = slices.Collect(w.Space().All()), []salvo.Gun{1 << 32, 1<<32 | 2}
	rows := w.Projectiles()
	for row, id := range rows.ID {
		if rows.Flight[row].Status&components.Ended == 0 { // or its end has been reported already
			c.expected.aloft[id] = true
		}
	}
	for range 3 {
		check(c.step())
	}
	c.play()
	// No real world counts to the last tick, but a fuzzer can start one there.
	if err := w.Restore(save(w)); err != nil && !strings.Contains(err.Error(), fmt.Sprint("limit of ", int64(math.MaxInt64))) {
		t.Fatalf("it cannot restore its own snapshot: %v", err)
	}
	check(w.Restore(before))
}

func TestDamagedSnapshotIsRefusedOrHarmless(t *testing.T) {
	w, _ := sampleHost(t)
	whole := unsealed(sample("world-v1.bin"))
	for i := 0; i < len(whole); i += 11 {
		for _, b := range []byte{0, whole[i] ^ 1} {
			useRestored(t, w, slices.Replace(slices.Clone(whole), i, i+1, b))
		}
	}
}

// The round remembers a material by a number that the new space has not reached.
func TestRoundFliesOnWhenTheSpaceThatItIsInIsReplaced(t *testing.T) {
	for _, sensor := range []bool{false, true} {
		other := newWorld(t, salvo.Config{})
		add(other, spatial.Collider{Shape: slab(0.5, 9), Sensor: sensor})
		w := newWorld(t, salvo.Config{})
		add(w, spatial.Collider{Shape: slab(0.5, 9), Sensor: sensor, Material: "jelly"})
		must(w.Fire(salvo.Shot{Kind: "rifle", Dir: salvo.V(1, 0), Speed: 60, Penetration: 50, Range: 12}))
		w.Step()
		check(w.Space().UnmarshalBinary(must(other.Space().MarshalBinary())))
		check(w.Restore(save(w)))
		if events := finish(w); countOf(events, salvo.Exit) != 1 || events[len(events)-1].End != salvo.EndRange {
			t.Errorf("sensor %t: it goes on with %+v", sensor, events)
		}
	}
}

// busyWorld is in the middle of all that version 2 of a snapshot added.
func busyWorld(t testing.TB) *salvo.World {
	mine, blade := salvo.NewKind("mine", 60), salvo.NewKind("blade", 60)
	mine.Sticky, mine.Fuse, mine.Gravity, mine.Fragment, mine.Fragments = true, 0.2, 10, "9mm", 3
	blade.Rehit, blade.Penetration = 0.05, 50
	w := newWorld(t, salvo.Config{Arsenal: salvo.Arsenal{Kinds: []salvo.Kind{mine, blade}}})
	w.Space().KeepHistory(3)
	add(w, spatial.Collider{Shape: slab(0.5, 9), Sensor: true})
	add(w, spatial.Collider{Shape: slab(1, 8), Body: true, Top: 2, Spin: 30})
	must(w.Fire(salvo.Shot{Kind: "mine", Dir: salvo.V(1, 0), Height: 1, Climb: 1, Ignore: team}))
	must(w.Fire(east("blade")))
	w.Step()
	w.Step()
	must(w.Explode(salvo.Explosion{Radius: 3, Inner: 1, Damage: 5, Delay: -1.5}))
	return w
}

func TestBusyWorldContinuesFromASnapshotOfEveryTick(t *testing.T) {
	w := busyWorld(t)
	seen := map[salvo.EventType]bool{}
	for range 20 {
		restored := newWorld(t, salvo.Config{})
		check(restored.Restore(save(w)))
		events := w.Step()
		if got := restored.Step(); !slices.Equal(got, events) || !bytes.Equal(save(restored), save(w)) {
			t.Fatalf("in tick %d the copy has\n%+v\nin place of\n%+v", w.Tick()-1, got, events)
		}
		for _, e := range events {
			seen[e.Type] = true
		}
	}
	if !seen[salvo.Blast] || !seen[salvo.Hit] || !seen[salvo.Enter] || !seen[salvo.Exit] {
		t.Errorf("only %v happened", seen)
	}
}

func FuzzRestore(f *testing.F) {
	w, _ := sampleHost(f)
	f.Add(unsealed(save(w)))
	f.Add(unsealed(sample("world-v1.bin")))
	f.Add(armedSnapshot(f))
	f.Add(unsealed(save(busyWorld(f))))
	check(w.Restore(sample("world-v1.bin")))
	fuzzing.Run(f, func(t *testing.T, body []byte) { useRestored(t, w, body) })
}
