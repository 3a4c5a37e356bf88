package tests

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/salvo-sim/salvo"
)

func armed(t *testing.T, c salvo.Config, change func(*salvo.Weapon)) (*salvo.World, salvo.Gun) {
	weapon := salvo.NewWeapon("test", "rifle", 700)
	change(&weapon)
	c.Arsenal.Weapons = []salvo.Weapon{weapon}
	w := newWorld(t, c)
	gun := must(w.AddGun("test", 1))
	check(w.Aim(gun, salvo.Aim{Dir: salvo.V(1, 0)}))
	return w, gun
}

// hold keeps the trigger as given for some seconds, and returns when shots were fired.
func hold(w *salvo.World, gun salvo.Gun, pulled bool, seconds float64) (times []float64) {
	check(w.SetTrigger(gun, pulled))
	for range int(math.Round(seconds * w.Rate())) {
		tick := w.Tick()
		w.Step()
		for _, d := range w.Discharges() {
			times = append(times, (float64(tick)+float64(d.Delay))/w.Rate())
		}
	}
	return times
}

func sameTimes(got []float64, want ...float64) bool {
	return slices.EqualFunc(got, want, func(a, b float64) bool { return near(a, b, 1e-6) })
}

func TestRateOfFire(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		w, gun := armed(t, c, func(*salvo.Weapon) {})
		hold(w, gun, false, 5) // idle time is not banked
		times := hold(w, gun, true, 60)
		if len(times) != 700 {
			t.Fatalf("%d shots in a minute", len(times))
		}
		for i, at := range times {
			if !near(at, 5+float64(i)*60/700, 1e-6) {
				t.Fatalf("shot %d at %g s", i, at)
			}
		}
	})
}

func TestBurstIsEvenlySpacedInFlight(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		w, gun := armed(t, c, func(w *salvo.Weapon) { w.RPM = 9000 })
		hold(w, gun, true, 0.25)
		positions := w.Projectiles().Position
		for i := 1; i < len(positions); i++ {
			if gap := positions[i-1].X - positions[i].X; !near(gap, 790./150, 1e-3) {
				t.Fatalf("rounds %d and %d are %g apart", i-1, i, gap)
			}
		}
		if len(positions) != 38 {
			t.Errorf("%d rounds in flight", len(positions))
		}
	})
}

func TestMagazineAndReload(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		w, gun := armed(t, c, func(w *salvo.Weapon) { w.RPM, w.Magazine, w.Reload = 600, 3, 1 })
		if got := hold(w, gun, true, 1.25); !sameTimes(got, 0, 0.1, 0.2, 1.2) {
			t.Errorf("fired at %v", got)
		}
		check(w.Reload(gun))
		if s := must(w.GunState(gun)); !s.Reloading || s.Ammo != 2 || s.Shots != 4 || !near(s.Wait, 1, 1e-6) {
			t.Errorf("state %+v", s)
		}
		if got := hold(w, gun, true, 2); !sameTimes(got, 2.25, 2.35, 2.45) {
			t.Errorf("after a reload by hand, fired at %v", got)
		}
	})
}

func TestSingleAndBurstFire(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		w, gun := armed(t, c, func(w *salvo.Weapon) { w.RPM, w.Burst = 600, 1 })
		if got := slices.Concat(hold(w, gun, true, 1), hold(w, gun, false, 1), hold(w, gun, true, 1)); !sameTimes(got, 0, 2) {
			t.Errorf("single fire at %v", got)
		}
		w, gun = armed(t, c, func(w *salvo.Weapon) { w.RPM, w.Burst = 600, 3 })
		check(w.SetTrigger(gun, true)) // a tap between two steps
		if got := slices.Concat(hold(w, gun, false, 1), hold(w, gun, true, 1)); !sameTimes(got, 0, 0.1, 0.2, 1, 1.1, 1.2) {
			t.Errorf("bursts at %v", got)
		}
	})
}

func TestPelletsDependOnTheSeedAlone(t *testing.T) {
	volley := salvo.Shot{Kind: "gauge", Dir: salvo.V(0, 1), Pellets: 14, Spread: 8, Seed: 42}
	client, server := newWorld(t, salvo.Config{}), newWorld(t, salvo.Config{})
	must(server.Fire(salvo.Shot{Kind: "9mm", Dir: salvo.V(1, 0), Spread: 3}))
	must(server.Fire(volley))
	must(client.Fire(volley))
	if got, want := client.Projectiles().Velocity, server.Projectiles().Velocity[1:]; len(got) != 14 || !slices.Equal(got, want) {
		t.Errorf("client %v\nserver %v", got, want)
	}
}

func TestSpreadIsUniformOverTheCone(t *testing.T) {
	const shots, cone = 2000, 8
	w := newWorld(t, salvo.Config{})
	var angles, even []float64
	for seed := range shots {
		must(w.Fire(salvo.Shot{Kind: "9mm", Dir: salvo.V(1, 0), Spread: cone, Seed: uint64(seed)}))
		v := w.Projectiles().Velocity[seed]
		angles = append(angles, math.Atan2(float64(v.Y), float64(v.X))*180/math.Pi)
		even = append(even, cone*((float64(seed)+0.5)/shots-0.5))
	}
	slices.Sort(angles)
	if d := stat.KolmogorovSmirnov(angles, nil, even, nil); d > 1.63/math.Sqrt(shots) || angles[0] < -cone/2 || angles[shots-1] > cone/2 {
		t.Errorf("angles from %g to %g, %g from uniform", angles[0], angles[shots-1], d)
	}
}

func TestRemovedGunIsStale(t *testing.T) {
	w, gun := armed(t, salvo.Config{}, func(*salvo.Weapon) {})
	check(w.RemoveGun(gun))
	other := must(w.AddGun("pistol", 0))
	for _, err := range []error{w.SetTrigger(gun, true), w.Aim(gun, salvo.Aim{}), w.Reload(gun), w.RemoveGun(gun), w.RemoveGun(0)} {
		if !errors.Is(err, salvo.ErrStale) {
			t.Errorf("got %v", err)
		}
	}
	if s := must(w.GunState(other)); s.Ammo != 15 {
		t.Errorf("the gun in its slot: %+v", s)
	}
}

func TestCorrectingTheRateUnjamsAGun(t *testing.T) {
	w, gun := armed(t, salvo.Config{}, func(w *salvo.Weapon) { w.RPM = 0.6 })
	hold(w, gun, true, 1)
	check(w.SetArsenal(salvo.Arsenal{Weapons: []salvo.Weapon{salvo.NewWeapon("test", "rifle", 600)}}))
	if got := hold(w, gun, true, 1); len(got) != 10 {
		t.Errorf("fired at %v", got)
	}
}

func TestAPullDuringABurstFiresTheNextIfItIsHeld(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		for held, want := range map[bool]int{true: 6, false: 3} {
			w := newWorld(t, c)
			gun := must(w.AddGun("carbine", 1))
			check(w.Aim(gun, salvo.Aim{Dir: salvo.V(1, 0)}))
			check(w.SetTrigger(gun, true))
			times := hold(w, gun, false, 0.1)
			check(w.SetTrigger(gun, true))
			times = append(times, hold(w, gun, held, 1)...)
			if len(times) != want || !near(times[want-1], float64(want-1)*60/800, 1e-6) {
				t.Errorf("held %v: fired at %v", held, times)
			}
		}
	})
}
