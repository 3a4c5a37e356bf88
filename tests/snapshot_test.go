package tests

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"testing"

	"github.com/salvo-sim/salvo"
)

func smallBattle(c salvo.Config) *battle {
	b := newBattle(c)
	b.rounds = 60
	return b
}

// ownKinds returns a copy of the battle's kinds that are not built in.
func (b *battle) ownKinds() []salvo.Kind {
	return slices.Clone(b.kinds[len(salvo.Builtin().Kinds):])
}

func TestRestoredWorldContinuesBitForBit(t *testing.T) {
	b := smallBattle(salvo.Config{})
	b.run(9)
	slow := salvo.NewKind("rifle", 5)
	check(b.SetArsenal(salvo.Arsenal{Kinds: append(b.ownKinds(), slow)})) // rounds of the old rifle fly on
	check(b.Space().Move(b.bodies[0], salvo.V(1, 2)))
	must(b.Fire(salvo.Shot{Kind: "sniper", Dir: salvo.V(1, 1), Delay: -3.5}))
	saved := save(b.World)
	want := b.run(9)

	check(b.Space().Remove(b.bodies[3]))
	check(b.SetArsenal(salvo.Arsenal{}))
	other := smallBattle(salvo.Config{Workers: 1})
	check(other.Reset())
	for name, b := range map[string]*battle{"rolled back": b, "another world": other} {
		check(b.Restore(saved))
		if !bytes.Equal(save(b.World), saved) {
			t.Errorf("%s: saves differently", name)
		}
		if got := b.run(9); got != want {
			t.Errorf("%s: hash %#x, want %#x", name, got, want)
		}
	}
}

func TestBadSnapshotChangesNothing(t *testing.T) {
	source := smallBattle(salvo.Config{})
	source.run(3)
	saved := save(source.World)
	b := smallBattle(salvo.Config{})
	before := save(b.World)

	wantError(t, b.Restore(nil), "not a snapshot")
	wantError(t, b.Restore([]byte("<map></map>")), "not a snapshot")
	wantError(t, b.Restore(append([]byte("SVW\x07"), saved[4:]...)), "version 7")
	for n := 4; n < len(saved); n += 1 + n/16 {
		wantError(t, b.Restore(saved[:n]), "cut short")
		wantError(t, b.Restore(seal(saved[:n])), "byte ")
		damaged := bytes.Clone(saved)
		damaged[n] ^= 0x10
		wantError(t, b.Restore(damaged), "checksum")
	}
	if !bytes.Equal(save(b.World), before) {
		t.Error("the world changed")
	}

	wantError(t, smallBattle(salvo.Config{Rate: 30}).Restore(saved), "60 ticks a second and the world 30")
	wantError(t, smallBattle(salvo.Config{Capacity: 5}).Restore(saved), "capacity of 5")
	w := newWorld(t, salvo.Config{})
	wantError(t, w.Restore(saved), `component "heat" has not been added`)
	must(salvo.AddComponent[[2]float32](w, "heat"))
	wantError(t, w.Restore(saved), "other fields")
}

// seal gives any bytes a right checksum.
func seal(body []byte) []byte {
	return binary.LittleEndian.AppendUint32(bytes.Clone(body), crc32.ChecksumIEEE(body))
}

func TestRestoreMatchesFactories(t *testing.T) {
	w := newWorld(t, salvo.Config{})
	must(w.Fire(east("rifle")))
	before, steered := save(w), 0
	check(w.Register(salvo.NewKind("mod", 1), salvo.Factory{Steer: func(b salvo.Batch) { steered += len(b.Rows) }}))
	wantError(t, newWorld(t, salvo.Config{}).Restore(save(w)), `kind "mod" had a factory`)

	check(w.Restore(before))
	must(w.Fire(east("mod")))
	if w.Step(); steered != 1 || w.Projectiles().Velocity[0].X != 790 {
		t.Errorf("steered %d, and velocities are %v", steered, w.Projectiles().Velocity)
	}
}
