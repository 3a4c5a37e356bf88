package tests

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/spatial"
)

// nest returns a world with n solids like a model, which begin one after another and all end at 9 m.
func nest(t *testing.T, model spatial.Collider, n int, kinds ...salvo.Kind) *salvo.World {
	smoke := salvo.Material{Name: "smoke", Drag: 1}
	w := newWorld(t, salvo.Config{Arsenal: salvo.Arsenal{Kinds: kinds, Materials: []salvo.Material{smoke}}})
	for i := range n {
		model.Shape, model.Material = slab(1+float32(i)/256, 9), smoke.Name
		add(w, model)
	}
	return w
}

func countOf(events []timed, typ salvo.EventType) (n int) {
	for _, e := range events {
		if e.Type == typ {
			n++
		}
	}
	return n
}

func TestRoundInTooManyCollidersIsCapped(t *testing.T) {
	for _, c := range []struct {
		model spatial.Collider
		entry salvo.EventType
		limit int
	}{
		{spatial.Collider{Sensor: true}, salvo.Enter, 256},
		{spatial.Collider{}, salvo.Hit, 1024},
	} {
		for n, want := range map[int]components.Reason{c.limit: salvo.EndRange, c.limit + 1: salvo.EndCapped} {
			w := nest(t, c.model, n)
			must(w.Fire(salvo.Shot{Kind: "rifle", Dir: salvo.V(1, 0), Speed: 100, Range: 10}))
			events := finish(w)
			if entered, last := countOf(events, c.entry), events[len(events)-1]; entered != c.limit || last.End != want {
				t.Errorf("of %d, %d gave %v, and the last event is %+v", n, entered, c.entry, last)
			}
		}
	}
}

func TestFusedRoundInTooManySensorsWaitsForItsFuse(t *testing.T) {
	grenade := salvo.NewKind("grenade", 100)
	grenade.Fuse, grenade.BlastRadius = 0.5, 1
	w := nest(t, spatial.Collider{Sensor: true}, 300, grenade)
	must(w.Fire(east("grenade")))
	events := finish(w)
	if last := events[len(events)-1]; last.End != salvo.EndExpired || !near(last.seconds, 0.5, 1e-3) || !near(last.Position.X, 2, 1e-3) || countOf(events, salvo.Blast) != 1 {
		t.Errorf("it ends with %+v", last)
	}
}

func TestRoundForgetsTheBodiesThatItLeftLongestAgo(t *testing.T) {
	const bodies = 1030
	w := newWorld(t, salvo.Config{})
	for i := range bodies {
		add(w, spatial.Collider{Shape: wall(1 + float32(i)/64), Body: true, User: uint64(i)})
	}
	must(w.Fire(salvo.Shot{Kind: "rifle", Dir: salvo.V(1, 0), Speed: 1200, Penetration: 1e6, Range: 30}))
	if hits := countOf(step(w), salvo.Hit); hits != bodies {
		t.Fatalf("it hit %d on its way", hits)
	}
	all := slices.Collect(w.Space().All())
	check(w.Space().Teleport(all[7], salvo.V(21, 0)))
	check(w.Space().Teleport(all[6], salvo.V(22, 0)))
	if events := step(w); countOf(events, salvo.Hit) != 1 || events[0].Collider != all[6] {
		t.Errorf("of the last that it has forgotten and the first that it has not: %+v", events)
	}
}

func TestHoldersFireInOrderHoweverTheyComeAndGo(t *testing.T) {
	config := salvo.Config{Rate: 5, Arsenal: salvo.Arsenal{Weapons: []salvo.Weapon{salvo.NewWeapon("endless", "rifle", 600)}}}
	w, rng := newWorld(t, config), rand.New(rand.NewPCG(1, 1))
	var armed, savedArmed [40]bool
	var saved salvo.Checkpoint
	check(w.Save(&saved))
	for range 100 {
		for range rng.IntN(30) {
			h := salvo.Holder(rng.IntN(len(armed)))
			if armed[h] = !armed[h]; !armed[h] {
				w.RemoveHolder(h)
				continue
			}
			gun := must(w.AddGun("endless", 0))
			check(w.GiveGun(gun, h))
			check(w.Aim(gun, salvo.Aim{Dir: salvo.V(1, 0), User: uint64(h)}))
			check(w.SetTrigger(gun, true))
		}
		switch rng.IntN(6) {
		case 0:
			check(w.Save(&saved))
			savedArmed = armed
		case 1:
			check(w.Rollback(&saved))
			armed = savedArmed
		}
		restored := newWorld(t, config)
		check(restored.Restore(save(w)))
		w.Step()
		restored.Step()
		var got, want []uint64
		for _, d := range w.Discharges() {
			got = append(got, d.User)
		}
		for h := range armed {
			if armed[h] {
				want = append(want, uint64(h))
			}
		}
		if got = slices.Compact(got); !slices.Equal(got, want) || !bytes.Equal(save(restored), save(w)) {
			t.Fatalf("the holders %v fired in place of %v, or a restored world differs", got, want)
		}
		for _, id := range slices.Clone(w.Projectiles().ID) {
			check(w.Remove(id))
		}
	}
}
