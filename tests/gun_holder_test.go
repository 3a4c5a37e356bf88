package tests

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/salvo-sim/salvo"
)

const holder salvo.Holder = 7

// carrying returns a world whose holder has a gun of each weapon, aimed east.
func carrying(t *testing.T, c salvo.Config, weapons ...salvo.Weapon) (*salvo.World, []salvo.Gun) {
	c.Arsenal.Weapons = weapons
	w := newWorld(t, c)
	var guns []salvo.Gun
	for _, weapon := range weapons {
		gun := must(w.AddGun(weapon.Name, 1))
		check(w.GiveGun(gun, holder))
		guns = append(guns, gun)
	}
	check(w.Aim(guns[0], salvo.Aim{Dir: salvo.V(1, 0)}))
	return w, guns
}

// pooled returns an automatic weapon that loads five rounds from the pool "rounds".
func pooled(name string, reload float32) salvo.Weapon {
	w := salvo.NewWeapon(name, "rifle", 600)
	w.Magazine, w.Reload, w.AmmoPool = 5, reload, "Rounds"
	return w
}

func TestStowedGunsReloadFromOnePoolInOrderOfTime(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		w, guns := carrying(t, c, pooled("slow", 1.002), pooled("quick", 1.001))
		check(w.SetReserve(holder, "rounds", 6))
		check(errors.Join(w.SetAmmo(guns[0], 0), w.SetAmmo(guns[1], 0), w.DrawGun(guns[1])))
		hold(w, guns[1], false, 1.25)
		slow, quick := must(w.GunState(guns[0])), must(w.GunState(guns[1]))
		if slow.Ammo != 1 || quick.Ammo != 5 || slow.Reloading || w.Reserve(holder, "ROUNDS") != 0 {
			t.Errorf("got %+v and %+v", slow, quick)
		}
	})
}

func TestEmptyGunReloadsWhenItsPoolIsFilled(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		w, guns := carrying(t, c, pooled("gun", 0.5))
		if got := hold(w, guns[0], true, 2); len(got) != 5 || must(w.GunState(guns[0])).Reloading {
			t.Errorf("with an empty pool, fired at %v", got)
		}
		check(w.SetReserve(holder, "rounds", 2))
		if got := hold(w, guns[0], true, 2); !sameTimes(got, 2.5, 2.6) {
			t.Errorf("fired at %v", got)
		}
	})
}

func TestCuttingABurstShortDoesNotSkipItsPause(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		burst := salvo.NewWeapon("burst", "rifle", 400)
		burst.Burst, burst.BurstPause = 3, 1
		w, guns := carrying(t, c, burst, salvo.NewWeapon("other", "rifle", 600))
		times := hold(w, guns[0], true, 0.25)
		check(errors.Join(w.DrawGun(guns[1]), w.DrawGun(guns[0]), w.SetTrigger(guns[0], false)))
		if times = append(times, hold(w, guns[0], true, 2)...); !sameTimes(times, 0, 0.15, 1.25, 1.4, 1.55) {
			t.Errorf("fired at %v", times)
		}
	})
}

func TestReleaseAndPullBetweenTwoStepsFiresAndChargesAgain(t *testing.T) {
	w, gun := armed(t, salvo.Config{}, func(w *salvo.Weapon) { w.RPM, w.ChargeTime = 600, 1 })
	hold(w, gun, true, 0.5)
	check(w.SetTrigger(gun, false))
	times := hold(w, gun, true, 0.5)
	if s := must(w.GunState(gun)); !sameTimes(times, 0.5) || !s.Holding || !near(s.Charge, 0.4, 1e-6) {
		t.Errorf("fired at %v, and now %+v", times, s)
	}
}

func TestHoldEndsWithNoShotIfTheGunIsPutAwayOrEmptied(t *testing.T) {
	bow := pooled("bow", 1)
	bow.ChargeTime = 1
	for name, interrupt := range map[string]func(*salvo.World, []salvo.Gun) error{
		"put away": func(w *salvo.World, guns []salvo.Gun) error {
			return errors.Join(w.DrawGun(guns[1]), w.DrawGun(guns[0]))
		},
		"emptied": func(w *salvo.World, guns []salvo.Gun) error { return w.SetAmmo(guns[0], 0) },
		"dropped": func(w *salvo.World, guns []salvo.Gun) error {
			return errors.Join(w.DropGun(guns[0]), w.GiveGun(guns[0], holder))
		},
	} {
		w, guns := carrying(t, salvo.Config{}, bow, pooled("other", 1))
		hold(w, guns[0], true, 0.5)
		check(interrupt(w, guns))
		if got := hold(w, guns[0], false, 0.5); len(got) != 0 {
			t.Errorf("%s: fired at %v", name, got)
		}
	}
}

func TestOwnValuesOutlastTheArsenalUntilTheyAreUndone(t *testing.T) {
	plain := pooled("gun", 1)
	w, guns := carrying(t, salvo.Config{}, plain)
	extended := plain
	extended.Magazine = 8
	check(errors.Join(w.SetWeapon(guns[0], extended), w.SetAmmo(guns[0], 8)))
	edit := func(rpm float32) salvo.GunState {
		plain.RPM = rpm
		check(w.SetArsenal(salvo.Arsenal{Weapons: []salvo.Weapon{plain}}))
		return must(w.GunState(guns[0]))
	}
	if s := edit(100); s.Weapon != extended || s.Ammo != 8 {
		t.Errorf("with its own values: %+v", s)
	}
	check(w.SetWeapon(guns[0], plain))
	if s := edit(200); s.Weapon != plain || s.Ammo != 5 || s.Reserve != 3 {
		t.Errorf("without: %+v", s)
	}
}

func TestRemovedHolderTakesOnlyItsOwnGuns(t *testing.T) {
	w, guns := carrying(t, salvo.Config{}, pooled("kept", 1), pooled("dropped", 1))
	check(errors.Join(w.SetReserve(holder, "rounds", 9), w.DropGun(guns[1])))
	w.RemoveHolder(holder)
	if _, err := w.GunState(guns[0]); !errors.Is(err, salvo.ErrStale) || w.Reserve(holder, "rounds") != 0 {
		t.Errorf("its gun gives %v, and its pool has %d", err, w.Reserve(holder, "rounds"))
	}
	if s := must(w.GunState(guns[1])); s.Ammo != 5 || s.Stowed {
		t.Errorf("the dropped gun: %+v", s)
	}
}

func TestDroppingAGunLetsGoOfTheTrigger(t *testing.T) {
	w, guns := carrying(t, salvo.Config{}, pooled("first", 1), pooled("second", 1))
	hold(w, guns[0], true, 0.25)
	check(errors.Join(w.DropGun(guns[0]), w.DrawGun(guns[1])))
	for range 30 {
		w.Step()
	}
	if first, second := must(w.GunState(guns[0])), must(w.GunState(guns[1])); first.Shots != 3 || second.Shots != 0 {
		t.Errorf("they fired %d and %d", first.Shots, second.Shots)
	}
}

func TestBadGunEditsAreNamedAndChangeNothing(t *testing.T) {
	w, guns := carrying(t, salvo.Config{}, pooled("gun", 1))
	for range 63 {
		check(w.GiveGun(must(w.AddGun("pistol", 0)), holder))
	}
	extra := must(w.AddGun("pistol", 0))
	changed := func(change func(*salvo.Weapon)) error {
		weapon := pooled("gun", 1)
		change(&weapon)
		return w.SetWeapon(guns[0], weapon)
	}
	before := save(w)
	wantError(t, w.GiveGun(extra, holder), "has 64 guns")
	wantError(t, w.SetAmmo(guns[0], 6), "the magazine's 5")
	wantError(t, w.SetReserve(8, "runds", 1), `unknown pool "runds": the nearest is "Rounds"`)
	wantError(t, w.SetReserve(holder, "rounds", -1), "-1 rounds")
	wantError(t, changed(func(w *salvo.Weapon) { w.DrawTime = float32(math.NaN()) }), "draw_time: NaN")
	wantError(t, changed(func(w *salvo.Weapon) { w.Projectile = "rifel" }), `the nearest is "rifle"`)
	wantError(t, changed(func(w *salvo.Weapon) { w.Cook = true }), "cook: needs a projectile with a fuse")
	if !bytes.Equal(save(w), before) {
		t.Error("the world changed")
	}
}

// armedSnapshot returns the body of a snapshot in which a holder is cooking a grenade.
func armedSnapshot(t testing.TB) []byte {
	w, _ := sampleHost(t)
	grenade := salvo.NewWeapon("grenade", "thrown", 60)
	grenade.Cook, grenade.AmmoPool = true, "grenades"
	for range 3 {
		check(w.GiveGun(must(w.AddGun("smg", 1)), holder))
	}
	first, second := salvo.Gun(1<<32), salvo.Gun(1<<32|1)
	check(errors.Join(w.SetWeapon(first, grenade), w.SetReserve(holder, "grenades", 2), w.RemoveGun(second)))
	check(errors.Join(w.Aim(first, salvo.Aim{Dir: salvo.V(1, 0)}), w.SetTrigger(first, true)))
	w.Step()
	return unsealed(save(w))
}

func TestDamagedHoldersAreRefusedOrHarmless(t *testing.T) {
	w, _ := sampleHost(t)
	whole := armedSnapshot(t)
	// The guns start a few bytes before the first of their weapons, and end soon after the pool.
	for i := bytes.Index(whole, []byte("grenade")) - 4; i < bytes.LastIndex(whole, []byte("grenades"))+50; i += 2 {
		useRestored(t, w, slices.Replace(slices.Clone(whole), i, i+1, whole[i]^1))
	}
}

func TestCarriedGunsAllocateNothingInASteadyTick(t *testing.T) {
	staged := pooled("staged", 0.02)
	staged.ReloadRounds, staged.Bloom, staged.BloomDecay = 1, 1, 1
	w, guns := carrying(t, salvo.Config{Workers: 1}, staged, pooled("other", 0.02))
	var failed error
	play := func() {
		for _, gun := range guns {
			failed = errors.Join(failed, w.SetReserve(holder, "rounds", 50), w.DrawGun(gun), w.SetTrigger(gun, true))
			for range 60 {
				w.Step()
			}
		}
	}
	play()
	play()
	if n := testing.AllocsPerRun(3, play); n != 0 || failed != nil || must(w.GunState(guns[0])).Shots < 50 {
		t.Errorf("%g allocations, %v, %+v", n, failed, must(w.GunState(guns[0])))
	}
}
