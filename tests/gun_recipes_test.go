package tests

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/salvo-sim/salvo"
)

// The code between the markers is that of docs/recipes-guns.md, and
// TestGunRecipesAreThoseOfThePage keeps it so. After it come a player's input,
// and what must happen and when.

func gunRecipes() map[string]gunRecipe {
	return map[string]gunRecipe{
		"A pump shotgun with a shared reserve": pumpShotgun,
		"A burst rifle":                        burstRifle,
		"A machine gun that blooms":            machineGun,
		"A bow":                                bow,
		"A cooked grenade":                     cookedGrenade,
		"A scope":                              scope,
		"A pickup":                             pickup,
	}
}

func pumpShotgun(world *salvo.World, g *gunGame) error {
	// Recipe: A pump shotgun with a shared reserve
	const me salvo.Holder = 1
	var guns []salvo.Gun
	for seed, weapon := range []string{"pump", "sawn-off"} {
		gun, err := world.AddGun(weapon, uint64(seed))
		if err != nil {
			return err
		}
		guns = append(guns, gun)
		err = world.GiveGun(gun, me) // the first is drawn
		if err != nil {
			return err
		}
	}
	collectShells := func(found int) error {
		return world.SetReserve(me, "shells", min(world.Reserve(me, "shells")+found, 30))
	}
	// End of the recipe.

	g.guns = guns
	g.script = script{
		0:    g.all(func() error { return collectShells(5) }, g.press(0)),
		0.5:  g.release(0),
		1.25: g.click(0),
		2.25: g.click(0),
		2.5:  g.reload(0),
		3.25: g.show(0),
		3.75: g.click(0),
		4:    g.draw(1),
		4.25: g.press(1),
		4.75: g.release(1),
		5:    g.click(1),
		6.5:  g.all(g.show(1), g.draw(0)),
		7:    g.reload(0),
		7.25: g.draw(1),
		8:    g.show(0),
	}
	g.want = `
0.4000 pump fires
1.2500 pump fires
2.2500 pump fires
3.2500 pump has 2+4, reloading 40%
3.7500 pump fires
4.5500 sawn-off fires
5.0000 sawn-off fires
6.5000 sawn-off has 2+1
8.0000 pump has 2+1, stowed`
	return nil
}

func burstRifle(world *salvo.World, g *gunGame) error {
	// Recipe: A burst rifle
	gun, err := world.AddGun("burst rifle", 1)
	if err != nil {
		return err
	}
	selectFire := func(burst int) error { // 3, 1 for single shots, or 0 for automatic
		state, err := world.GunState(gun)
		if err != nil {
			return err
		}
		state.Weapon.Burst = burst
		return world.SetWeapon(gun, state.Weapon)
	}
	// End of the recipe.

	g.guns = []salvo.Gun{gun}
	g.script = script{
		0:    g.click(0),
		0.25: g.click(0),
		0.5:  g.click(0),
		0.75: g.click(0),
		1:    g.press(0),
		2.5:  g.all(g.release(0), func() error { return selectFire(0) }),
		2.75: g.press(0),
		3:    g.release(0),
		4:    g.show(0),
	}
	g.want = `
0.0000 burst rifle fires
0.0667 burst rifle fires
0.1333 burst rifle fires
0.7500 burst rifle fires
0.8167 burst rifle fires
0.8833 burst rifle fires
1.3333 burst rifle fires
1.4000 burst rifle fires
1.4667 burst rifle fires
2.7500 burst rifle fires
2.8167 burst rifle fires
2.8833 burst rifle fires
2.9500 burst rifle fires
4.0000 burst rifle has 11+0`
	return nil
}

func machineGun(world *salvo.World, g *gunGame) error {
	position, aim, floor, player := g.aim.From, g.aim.Dir, g.aim.Floor, g.aim.Owner
	// Recipe: A machine gun that blooms
	gun, err := world.AddGun("machine gun", 1)
	if err != nil {
		return err
	}
	// Each tick, with the player's velocity:
	crosshair := func(velocity salvo.Vec) (degrees float32, err error) {
		err = world.Aim(gun, salvo.Aim{From: position, Dir: aim, Velocity: velocity, Floor: floor, Owner: player})
		if err != nil {
			return 0, err
		}
		state, err := world.GunState(gun)
		return state.Spread, err
	}
	// End of the recipe.

	g.guns = []salvo.Gun{gun}
	g.detail = func(s salvo.Shot) string { return fmt.Sprintf(" in a cone of %.3f", s.Spread) }
	run := func(speed float32) func() error {
		return func() error {
			degrees, err := crosshair(salvo.V(0, speed))
			g.notef(0, "crosshair %.3f", degrees)
			return err
		}
	}
	g.script = script{0: g.press(0), 0.75: g.release(0), 1: run(0), 2: g.all(run(4), g.click(0)), 3: g.all(run(0), g.click(0))}
	g.want = `
0.0000 machine gun fires in a cone of 0.000
0.1000 machine gun fires in a cone of 1.000
0.2000 machine gun fires in a cone of 2.000
0.3000 machine gun fires in a cone of 3.000
0.4000 machine gun fires in a cone of 3.500
0.5000 machine gun fires in a cone of 3.500
0.6000 machine gun fires in a cone of 3.500
0.7000 machine gun fires in a cone of 3.500
1.0000 crosshair 2.500
2.0000 crosshair 2.000
2.0000 machine gun fires in a cone of 2.000
3.0000 crosshair 0.000
3.0000 machine gun fires in a cone of 0.000`
	return nil
}

func bow(world *salvo.World, g *gunGame) error {
	// Recipe: A bow
	const me salvo.Holder = 1
	bow, err := world.AddGun("bow", 1)
	if err == nil {
		err = world.GiveGun(bow, me)
	}
	if err == nil {
		err = world.SetReserve(me, "arrows", 3)
	}
	if err != nil {
		return err
	}
	walkingSpeed := func() (float32, error) { // a drawn bow slows its archer
		state, err := world.GunState(bow)
		return 4 - 2*state.Charge, err
	}
	// End of the recipe.

	g.guns = []salvo.Gun{bow}
	g.detail = func(s salvo.Shot) string { return fmt.Sprintf(" at %.3f for %.3f", s.Speed, s.Damage) }
	walk := func() error {
		speed, err := walkingSpeed()
		g.notef(0, "walks at %.3f", speed)
		return err
	}
	g.script = script{
		0: g.press(0), 0.25: walk, 0.5: g.release(0),
		0.75: g.press(0), 1.5: g.release(0),
		2.5: g.press(0), 4: g.all(walk, g.release(0)),
		5: g.press(0), 5.5: g.all(g.show(0), g.release(0)),
	}
	g.want = `
0.2500 walks at 3.500
0.5000 bow fires at 60.000 for 25.000
1.5000 bow fires at 54.000 for 22.000
4.0000 walks at 2.000
4.0000 bow fires at 90.000 for 40.000
5.5000 bow has 0+0`
	return nil
}

func cookedGrenade(world *salvo.World, g *gunGame) error {
	// Recipe: A cooked grenade
	const me salvo.Holder = 1
	hand, err := world.AddGun("frag", 1)
	if err == nil {
		err = world.GiveGun(hand, me)
	}
	if err == nil {
		err = world.SetReserve(me, "frags", 2)
	}
	if err != nil {
		return err
	}
	mustThrow := func() (bool, error) { // for a warning sound
		state, err := world.GunState(hand)
		return state.Holding && state.Fuse < 1, err
	}
	// End of the recipe.

	g.guns = []salvo.Gun{hand}
	g.detail = func(s salvo.Shot) string {
		return fmt.Sprintf(" from a height of %g, climbing at %g", s.Height, s.Climb)
	}
	warn := func() error {
		must, err := mustThrow()
		g.notef(0, "warning %v", must)
		return err
	}
	g.script = script{0: g.press(0), 1: g.release(0), 3.5: g.press(0), 5.25: warn, 5.75: warn, 7: g.release(0), 8: g.show(0)}
	g.want = `
1.0000 frag fires from a height of 1.5, climbing at 4
3.0000 frag explodes far away
5.2500 warning false
5.7500 warning true
6.5000 frag fires from a height of 1.5, climbing at 4
6.5000 frag explodes in the hand
8.0000 frag has 0+0`
	return nil
}

func scope(world *salvo.World, g *gunGame) error {
	// Recipe: A scope
	gun, err := world.AddGun("marksman", 1)
	if err != nil {
		return err
	}
	plain, err := world.GunState(gun)
	if err != nil {
		return err
	}
	setScope := func(fitted bool) error {
		weapon := plain.Weapon
		if fitted {
			weapon.RPM, weapon.Spread = weapon.RPM/2, weapon.Spread/4
			weapon.DamageBonus = 0.2
		}
		return world.SetWeapon(gun, weapon)
	}
	// End of the recipe.

	g.guns = []salvo.Gun{gun, must(world.AddGun("marksman", 2))}
	g.detail = func(s salvo.Shot) string {
		return fmt.Sprintf(" in a cone of %g for %.3f", s.Spread, cmp.Or(s.Damage, 35))
	}
	g.script = script{
		0:    g.press(0),
		0.5:  func() error { return setScope(true) },
		1:    g.click(1),
		1.25: func() error { return setScope(false) },
		2.25: g.release(0),
	}
	g.want = `
0.0000 marksman fires in a cone of 3 for 35.000
0.3000 marksman fires in a cone of 3 for 35.000
0.6000 marksman fires in a cone of 0.75 for 42.000
1.0000 marksman fires in a cone of 3 for 35.000
1.2000 marksman fires in a cone of 0.75 for 42.000
1.8000 marksman fires in a cone of 3 for 35.000
2.1000 marksman fires in a cone of 3 for 35.000`
	return nil
}

func pickup(world *salvo.World, g *gunGame) error {
	// Recipe: A pickup
	loot, err := world.AddGun("revolver", 1)
	if err == nil {
		err = world.SetAmmo(loot, 2)
	}
	if err != nil {
		return err
	}
	swap := func(holder salvo.Holder, inHand, onGround salvo.Gun) error {
		err := world.DropGun(inHand) // the game now shows it where the player stands
		if err != nil {
			return err
		}
		return world.GiveGun(onGround, holder) // it is drawn, since no other is
	}
	// End of the recipe.

	const first, second salvo.Holder = 1, 2
	pistol, smg, rifle := must(world.AddGun("pistol", 2)), must(world.AddGun("smg", 3)), must(world.AddGun("rifle", 4))
	check(errors.Join(world.GiveGun(pistol, first), world.GiveGun(smg, first), world.GiveGun(rifle, second)))
	check(errors.Join(world.SetAmmo(smg, 7), world.SetReserve(second, "rounds", 4)))
	g.guns = []salvo.Gun{loot, pistol, smg, rifle}
	g.script = script{
		0:    g.click(1),
		0.25: g.all(func() error { return swap(first, pistol, loot) }, g.press(0)),
		1:    g.all(g.release(0), func() error { return swap(first, loot, pistol) }),
		1.5:  g.all(func() error { return swap(second, rifle, loot) }, g.press(0)),
		4.25: g.all(g.show(0), g.show(1), g.show(2)),
	}
	g.want = `
0.0000 pistol fires
0.8500 revolver fires
2.1000 revolver fires
4.2500 revolver has 4+0
4.2500 pistol has 14+0
4.2500 smg has 7+0, stowed`
	return nil
}
