package tests

import (
	"bytes"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/testkit/dump"
)

// sampleArsenal2 adds a different value in every field that version 2 added.
func sampleArsenal2() salvo.Arsenal {
	a := sampleArsenal()
	k := &a.Kinds[0]
	k.Hits, k.Rehit, k.Gravity, k.Sticky = salvo.HitsBodies, 0.375, 9.8, true
	k.BlastInner, k.Fragment, k.Fragments = 1.5, "shard", 12
	a.Kinds = append(a.Kinds, salvo.Kind{Name: "shard", Speed: 20, Lifetime: 1, Hits: salvo.HitsWalls})
	a.Materials[0].Drag, a.Materials[0].DamageScale = 3.5, 2.25
	a.Materials = append(a.Materials, salvo.Material{Name: "pan", Reflect: true, DamageScale: salvo.NoDamage})
	w := &a.Weapons[0]
	w.AmmoPool, w.ReloadRounds, w.ReloadInHand = "Darts", 4, true
	w.DrawTime, w.BurstPause = 0.1, 0.2
	w.Bloom, w.BloomMax, w.BloomDecay, w.MoveSpread = 0.3, 0.4, 0.5, 0.6
	w.SpeedBonus, w.DamageBonus = 0.7, -0.8
	w.MuzzleHeight, w.MuzzleClimb = 1.3, -1.4
	a.Weapons = append(a.Weapons, salvo.Weapon{
		Name: "sling", Projectile: "Dart", RPM: 60, Pellets: 1, Cook: true, ChargeTime: 0.9, ChargeSpeed: 1.1, ChargeDamage: 1.2,
	})
	return a
}

func TestStoredArsenal2OpensAndIsWrittenAsItWas(t *testing.T) {
	const hash = 0xdece81b2bab3fd78
	var a salvo.Arsenal
	if err := a.UnmarshalBinary(sample("arsenal-v2.bin")); err != nil || !reflect.DeepEqual(a, sampleArsenal2()) {
		t.Errorf("got %+v, %v", a, err)
	}
	if got := must(a.MarshalBinary()); !bytes.Equal(got, sample("arsenal-v2.bin")) || a.Hash() != hash {
		t.Errorf("it is written as %q, with the hash %#x", got, a.Hash())
	}
}

// The stored world of version 2 has rounds that are stuck, sliding, in the air, in water, in a wall
// that a hook let them into, and leaving their owner. Guns are charging, cooking, reloading and in
// a burst. Colliders spin, have tops and have a past, and a late shot and an explosion wait.

// sampleHost2 has the code that it needs.
func sampleHost2(t testing.TB) (*salvo.World, salvo.Component[heat]) {
	w, heats := sampleHost(t)
	for _, ruling := range []salvo.Outcome{salvo.OutcomePassed, salvo.OutcomePierced} {
		check(w.Register(salvo.NewKind(ruling.String(), 10), salvo.Factory{Contact: func(b salvo.Batch) {
			for _, e := range b.Events {
				e.Outcome = ruling
			}
		}}))
	}
	return w, heats
}

// stateOf2 adds to stateOf what version 2 can say of guns and their holders.
func stateOf2(w *salvo.World, heats salvo.Component[heat]) string {
	out := stateOf(w, heats)
	for slot := range salvo.Gun(storedGuns) {
		if g, err := w.GunState(1<<32 | slot); err == nil {
			out += fmt.Sprintln("handling of gun", slot, dump.Fields(salvo.GunState{
				Reserve: g.Reserve, Stowed: g.Stowed, Spread: g.Spread, ReloadProgress: g.ReloadProgress,
				Holding: g.Holding, Charge: g.Charge, Fuse: g.Fuse,
			}))
		}
	}
	for _, holder := range []salvo.Holder{7, 1 << 40} {
		out += fmt.Sprintln("holder", holder, "has", w.Reserve(holder, "arrows"), "arrows and", w.Reserve(holder, "shells"), "shells")
	}
	return out
}

// sequelOf lets go of every trigger, and tells the story of each projectile. That
// shows what no call reads: aims, waiting explosions, and what each round remembers.
func sequelOf(w *salvo.World) string {
	for slot := range salvo.Gun(storedGuns) {
		_ = w.SetTrigger(1<<32|slot, false) // some slots are empty
	}
	events := finish(w)
	slices.SortStableFunc(events, func(a, b timed) int { return a.ID.Compare(b.ID) })
	var out strings.Builder
	for _, e := range events {
		fmt.Fprintf(&out, "%.3f s: %q of user %d, %v %v on user %d at (%.3f, %.3f), height %.3f, damage %.3f, end %v\n",
			e.seconds, w.KindName(e.Kind), e.User, e.Type, e.Outcome, e.ColliderUser, e.Position.X, e.Position.Y, e.Height, e.Damage, e.End)
	}
	return out.String()
}

// nearlyTheSame reports whether two texts differ only in their numbers, and those by at most a hundredth.
func nearlyTheSame(a, b string) bool {
	number := regexp.MustCompile(`-?\d+(\.\d+)?`)
	return number.ReplaceAllString(a, "") == number.ReplaceAllString(b, "") &&
		slices.EqualFunc(number.FindAllString(a, -1), number.FindAllString(b, -1), func(x, y string) bool {
			return near(must(strconv.ParseFloat(x, 64)), must(strconv.ParseFloat(y, 64)), 0.01)
		})
}

func TestStoredWorld2OpensWholeAndGoesOn(t *testing.T) {
	w, heats := sampleHost2(t)
	check(w.Restore(sample("world-v2.bin")))
	if got, want := stateOf2(w, heats), sampleText("world-v2-state.txt"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	// This holds for as long as version 2 is the newest.
	if !bytes.Equal(save(w), sample("world-v2.bin")) {
		t.Error("it is not written again as it was, so something was lost")
	}
	if got, want := sequelOf(w), sampleText("world-v2-sequel.txt"); !nearlyTheSame(got, want) {
		t.Errorf("it goes on as\n%s\nwant\n%s", got, want)
	}
}
