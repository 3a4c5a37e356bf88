package tests

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/testkit/dump"
	"github.com/salvo-sim/salvo/spatial"
)

// What a sample holds is compared exactly. What is simulated from there on is
// compared loosely, so that a corrected rounding needs no new sample.

func sampleText(name string) string { return strings.ReplaceAll(string(sample(name)), "\r", "") }

// storedGuns is more than any sample has.
const storedGuns = 8

// stateOf describes all that release 1 could read of a world.
func stateOf(w *salvo.World, heats salvo.Component[heat]) string {
	var out strings.Builder
	say := func(what string, v any) { fmt.Fprintln(&out, what, dump.Fields(v)) }
	say("tick", w.Tick())
	arsenal := w.Arsenal()
	for _, k := range arsenal.Kinds {
		say(fmt.Sprint("kind ", must(w.KindID(k.Name))), k)
	}
	for _, m := range arsenal.Materials {
		say("material", m)
	}
	for _, weapon := range arsenal.Weapons {
		say("weapon", weapon)
	}
	rows := w.Projectiles()
	for row := range rows.Len() {
		say("projectile "+w.KindName(rows.Kind[row]), rows.Get(row))
		say("its heat", heats.Column()[row])
	}
	for slot := range salvo.Gun(storedGuns) {
		if g, err := w.GunState(1<<32 | slot); err == nil {
			say(fmt.Sprint("gun ", slot), salvo.GunState{Weapon: g.Weapon, Ammo: g.Ammo, Reloading: g.Reloading, Wait: g.Wait, Shots: g.Shots})
		}
	}

	space, present := w.Space(), map[spatial.Handle]spatial.Collider{}
	for h := range space.All() {
		present[h] = must(space.Collider(h))
		say(h.String(), present[h])
	}
	for ago := range space.Past(spatial.MaxHistory) {
		say(fmt.Sprint(ago, " ticks ago"), slices.Collect(space.All()))
		for h := range space.All() {
			if c := must(space.Collider(h)); !reflect.DeepEqual(c, present[h]) {
				say(h.String(), c)
			}
		}
	}
	return out.String()
}

func TestStoredWorldOpensWhole(t *testing.T) {
	w, heats := sampleHost(t)
	check(w.Restore(sample("world-v1.bin")))
	if got, want := stateOf(w, heats), sampleText("world-v1-state.txt"); got != want {
		t.Errorf("got\n%s\nwant what release 1 read\n%s", got, want)
	}
}
