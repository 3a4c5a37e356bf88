package tests

import (
	"errors"
	"fmt"
	"slices"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// The code between the markers is that of docs/recipes.md, and
// TestRecipesAreThoseOfThePage keeps it so. After it come the rest of the
// scene, who fires when, and what must happen.

func recipes() map[string]recipe {
	return map[string]recipe{
		"Friendly fire off":                         friendlyFireOff,
		"A team's shield":                           teamShield,
		"A field that stops shots from one side":    oneWayField,
		"Crouching behind a sandbag":                crouching,
		"A grenade lobbed over a wall":              lobbedGrenade,
		"A grenade that sticks to a running player": stickyGrenade,
		"A headshot":                                headshot,
		"An armour plate":                           armourPlate,
		"A pan that reflects bullets":               pan,
		"Shooting down a rocket":                    rocketDefence,
		"Firing from a moving truck":                truckPassenger,
		"Barrels that explode in a chain":           barrels,
		"A shell with shrapnel":                     shrapnel,
		"A laser, rewound":                          rewoundLaser,
		"A melee swing, rewound":                    rewoundSwing,
		"Water that slows rounds":                   water,
		"Smoke that hides":                          smokeScreen,
		"A graze":                                   graze,
		"An orbiting blade":                         orbitingBlade,
	}
}

func friendlyFireOff(world *salvo.World, player spatial.Handle, g *game) error {
	// Recipe: Friendly fire off
	var names layers.Names // or a level's Layers
	red, err := names.Define("red")
	if err != nil {
		return err
	}
	joinRed := func(body spatial.Handle) (err error) {
		for hitbox := range world.Space().Hitboxes(body) {
			err = errors.Join(err, world.Space().SetMask(hitbox, layers.On(0)|layers.Solid|red))
		}
		return err
	}
	shot := salvo.Shot{Kind: "explosive", Dir: salvo.V(1, 0), Owner: player, Ignore: red}
	// End of the recipe.

	friend := g.stand("friend", 2, 0)
	add(world, spatial.Collider{Shape: spatial.Circle(salvo.Vec{}, 0.2), PartOf: friend}) // in the line of fire too
	check(errors.Join(joinRed(player), joinRed(friend)))
	enemy := g.stand("enemy", 3.5, 0)
	g.fire(1, shot)
	g.fire(1.5, rifleShot(enemy, salvo.V(3.5, 0), salvo.V(-1, 0)))
	g.want = `
hit enemy stopped 30
blast
blast player 34
blast enemy 90
hit friend stopped 35`
	return nil
}

func teamShield(world *salvo.World, player spatial.Handle, g *game) error {
	// Recipe: A team's shield
	var names layers.Names
	redShield, err := names.Define("red shield")
	if err != nil {
		return err
	}
	shield, err := world.Space().Add(spatial.Collider{
		Shape: spatial.Segment(salvo.V(0.6, -2), salvo.V(0.6, 2)),
		Mask:  layers.On(0) | layers.Projectile | redShield, // with no Movement, so players walk through
	})
	if err != nil {
		return err
	}
	shot := salvo.Shot{Kind: "rifle", Dir: salvo.V(1, 0), Muzzle: salvo.V(0.8, 0), Owner: player, Ignore: redShield}
	// End of the recipe.

	g.names[shield] = "shield"
	enemy := g.stand("enemy", 10, 0)
	g.fire(1, shot)
	g.fire(1.5, rifleShot(enemy, salvo.V(10, 0), salvo.V(-1, 0)))
	g.want = `
hit enemy stopped 35
hit shield stopped 35`
	return nil
}

func oneWayField(world *salvo.World, player spatial.Handle, g *game) error {
	// Recipe: A field that stops shots from one side
	field, err := world.Space().Add(spatial.Collider{Shape: spatial.Segment(salvo.V(5, -2), salvo.V(5, 2))})
	if err != nil {
		return err
	}
	outwards := salvo.V(1, 0)
	err = world.Register(salvo.NewKind("bolt", 300), salvo.Factory{Contact: func(b salvo.Batch) {
		for _, e := range b.Events {
			if e.Collider == field && e.Velocity.Dot(outwards) > 0 {
				e.Outcome = salvo.OutcomePassed
			}
		}
	}})
	// End of the recipe.

	g.names[field] = "field"
	enemy := g.stand("enemy", 10, 0)
	g.fire(1, salvo.Shot{Kind: "bolt", Dir: outwards, Owner: player})
	g.fire(1.5, salvo.Shot{Kind: "bolt", From: salvo.V(10, 0), Dir: salvo.V(-1, 0), Owner: enemy})
	g.want = `
hit enemy stopped 1
hit field stopped 1`
	return err
}

func crouching(world *salvo.World, player spatial.Handle, g *game) error {
	// Recipe: Crouching behind a sandbag
	sandbag, err := world.Space().Add(spatial.Collider{Shape: spatial.Box(salvo.V(1, -2), salvo.V(1.5, 2)), Top: 1})
	if err != nil {
		return err
	}
	shot := salvo.Shot{Kind: "rifle", Dir: salvo.V(1, 0), Owner: player}
	crouch := func(down bool) error {
		top := float32(1.8)
		if down {
			top = 0.9
		}
		shot.Height = top - 0.3 // the shoulder
		return world.Space().SetTop(player, top)
	}
	// End of the recipe.

	g.names[sandbag] = "sandbag"
	incoming := rifleShot(g.stand("enemy", 10, 0), salvo.V(10, 0), salvo.V(-1, 0))
	incoming.Height = 1.5
	check(crouch(true))
	g.fire(2, shot)
	check(crouch(false))
	g.fire(1, shot)
	g.fire(1.5, incoming)
	g.at(1.6, func() { check(crouch(true)) }) // before a late shot reaches the server
	g.fire(2.5, incoming)
	g.want = `
hit enemy stopped 35
hit player stopped 35
hit sandbag stopped 35`
	return nil
}

func lobbedGrenade(world *salvo.World, player spatial.Handle, g *game) error {
	// Recipe: A grenade lobbed over a wall
	wall, err := world.Space().Add(spatial.Collider{Shape: spatial.Box(salvo.V(5, -4), salvo.V(5.5, 4)), Top: 2})
	if err != nil {
		return err
	}
	lobAt := func(target salvo.Vec) (salvo.Shot, error) {
		shot := salvo.Shot{Kind: "grenade", Dir: target, Height: 1.5, Owner: player}
		climb, err := world.Lob(shot, target.Len())
		shot.Climb = climb
		return shot, err // an error if that is too far to throw
	}
	// End of the recipe.

	g.names[wall] = "wall"
	g.stand("enemy", 13, 2)
	g.fire(1, must(lobAt(salvo.V(10, 0))))
	g.onEvent = func(e salvo.Event) error {
		if e.Type == salvo.Land {
			g.note("at %.1f", e.Position.X)
		}
		return nil
	}
	if _, err := lobAt(salvo.V(30, 0)); err == nil {
		return errors.New("it can be thrown 30 m")
	}
	g.want = `
land
at 10.0
blast
blast enemy 100`
	return nil
}

func stickyGrenade(world *salvo.World, player spatial.Handle, g *game) error {
	// Recipe: A grenade that sticks to a running player
	runner, err := world.Space().Add(spatial.Collider{
		Shape: spatial.Circle(salvo.Vec{}, 0.5), Position: salvo.V(10, -7.5), Velocity: salvo.V(0, 5), Material: "flesh",
	})
	if err != nil {
		return err
	}
	shot := salvo.Shot{Kind: "sticky", Dir: salvo.V(1, 0), Owner: player}
	// End of the recipe.

	g.names[runner] = "runner"
	g.stand("left behind", 9, -1)
	g.stand("friend of the runner", 9, 8)
	g.fire(1, shot)
	g.want = `
hit runner stopped 1
blast
blast runner 100
blast friend of the runner 100`
	return nil
}

func headshot(world *salvo.World, player spatial.Handle, g *game) error {
	// Recipe: A headshot
	var names layers.Names
	heads, err := names.Define("heads")
	if err != nil {
		return err
	}
	addHead := func(torso spatial.Handle) (spatial.Handle, error) {
		return world.Space().Add(spatial.Collider{Shape: spatial.Circle(salvo.Vec{}, 0.15), PartOf: torso, Mask: layers.On(0) | heads})
	}
	err = world.Register(salvo.NewKind("bullet", 800), salvo.Factory{Contact: func(b salvo.Batch) {
		for _, e := range b.Events {
			then, _ := world.Space().At(e.Time) // a contact's time is always valid
			onwards := e.Position.Add(e.Velocity.Unit())
			hit, _ := then.Cast(spatial.Ray{From: e.Position, To: onwards, Filter: layers.Filter{All: layers.On(e.Floor) | heads}})
			if head, err := then.Collider(hit.Collider); err == nil && head.PartOf == e.Collider {
				e.Damage *= 3
			}
		}
	}})
	// End of the recipe.

	// The runner crosses the line of fire as the first shot gets there, and is a shoulder's width off for the second.
	runner := g.run("runner", salvo.V(10, -5.06), salvo.V(0, 5))
	must(addHead(runner))
	g.fire(1, salvo.Shot{Kind: "bullet", Dir: salvo.V(1, 0), Owner: player})
	g.fire(1.5, salvo.Shot{Kind: "bullet", Dir: salvo.V(10, 2.15), Owner: player})
	g.want = `
hit runner stopped 3
hit runner stopped 1`
	return err
}

func armourPlate(world *salvo.World, player spatial.Handle, g *game) error {
	// Recipe: An armour plate
	var names layers.Names
	red, err := names.Define("red") // which the wearer's own shots ignore
	if err != nil {
		return err
	}
	plate, err := world.Space().Add(spatial.Collider{
		Shape: spatial.Segment(salvo.V(0.6, -0.5), salvo.V(0.6, 0.5)), Body: true,
		Mask: layers.On(0) | layers.Projectile | red, Material: "plate",
	})
	if err != nil {
		return err
	}
	walk := func(to salvo.Vec, facing float32) error {
		space := world.Space()
		return errors.Join(space.MoveAll([]spatial.Handle{player, plate}, []salvo.Vec{to, to}), space.Turn(plate, facing))
	}
	// End of the recipe.

	g.names[plate] = "plate"
	enemy := g.stand("enemy", 10, 0)
	incoming := rifleShot(enemy, salvo.V(10, 0), salvo.V(-1, 0))
	g.fire(0.75, salvo.Shot{Kind: "rifle", Dir: salvo.V(1, 0), Owner: player, Ignore: red})
	g.fire(1.25, incoming)
	incoming.Kind = "piercer"
	g.fire(1.75, incoming)
	g.at(1.9, func() { check(walk(salvo.V(-1, 0), 180)) })
	g.fire(2.5, rifleShot(enemy, salvo.V(10, 0), salvo.V(-1, 0))) // in the back
	g.want = `
hit enemy stopped 35
hit plate stopped 35
hit plate pierced 80
hit player stopped 20
hit player stopped 35`
	return nil
}

func pan(world *salvo.World, player spatial.Handle, g *game) error {
	// Recipe: A pan that reflects bullets
	pan, err := world.Space().Add(spatial.Collider{
		Shape: spatial.Segment(salvo.V(-0.6, -0.3), salvo.V(-0.6, 0.3)), PartOf: player, Material: "pan",
	})
	if err != nil {
		return err
	}
	face := func(degrees float32) error { return world.Space().Turn(player, degrees) }
	// End of the recipe.

	g.names[pan] = "pan"
	incoming := rifleShot(g.stand("enemy", 10, 0), salvo.V(10, 0), salvo.V(-1, 0))
	g.fire(1, incoming)
	g.at(1.1, func() { check(face(180)) })
	g.fire(1.5, incoming)
	g.want = `
hit player stopped 35
hit pan bounced 0
hit enemy stopped 35`
	return nil
}

func rocketDefence(world *salvo.World, player spatial.Handle, g *game) error {
	// Recipe: Shooting down a rocket
	space := world.Space()
	hulls, err := salvo.AddComponent[spatial.Handle](world, "hull")
	if err != nil {
		return err
	}
	follow := func(b salvo.Batch) {
		for _, row := range b.Rows {
			hull := &hulls.Column()[row]
			if *hull == 0 {
				mask := layers.On(b.Floor[row]) | layers.Projectile
				*hull, _ = space.Add(spatial.Collider{Shape: spatial.Circle(salvo.Vec{}, 0.3), Position: b.Position[row], Mask: mask, Body: true, Sensor: true})
			}
			_ = space.Move(*hull, b.Position[row].Add(b.Velocity[row].Scale(float32(1/world.Rate()))))
		}
	}
	scrap := func(b salvo.Batch) {
		for i, e := range b.Events {
			if e.End != 0 {
				_ = space.Remove(hulls.Column()[b.Rows[i]])
			}
		}
	}
	err = world.Register(salvo.NewKind("rocket", 10), salvo.Factory{Steer: follow, Impact: scrap})
	onEvent := func(e salvo.Event) error {
		if e.Type != salvo.Enter {
			return nil
		}
		rows := world.Projectiles()
		if row := slices.Index(hulls.Column(), e.Collider); row >= 0 && rows.ID[row] != e.ID {
			rows.Life[row].Left = 0 // so that it expires, and explodes
		}
		return nil
	}
	// End of the recipe.

	g.onEvent = onEvent
	enemy := g.stand("enemy", 20, 0)
	g.fire(1, salvo.Shot{Kind: "rocket", From: salvo.V(20, 0), Dir: salvo.V(-1, 0), Owner: enemy})
	g.fire(2, rifleShot(g.stand("gunner", 9.9, -10), salvo.V(9.9, -10), salvo.V(0, 1)))
	g.at(3.5, func() { g.note("%d colliders, with the player %v", space.Len(), space.Has(player)) })
	g.want = `
enter default
enter default
exit default
blast
3 colliders, with the player true`
	return err
}

func truckPassenger(world *salvo.World, player spatial.Handle, g *game) error {
	// Recipe: Firing from a moving truck
	var names layers.Names
	ownTruck, err := names.Define("truck 1")
	if err != nil {
		return err
	}
	velocity := salvo.V(0, 8)
	truck, err := world.Space().Add(spatial.Collider{
		Shape: spatial.Box(salvo.V(-1, -2), salvo.V(1, 2)), Velocity: velocity,
		Mask: layers.On(0) | layers.Solid | ownTruck, Material: "wood",
	})
	if err != nil {
		return err
	}
	err = world.Space().SetVelocity(player, velocity)
	shotFrom := func(seat, dir salvo.Vec) salvo.Shot {
		return salvo.Shot{Kind: "arrow", From: seat, Dir: dir, Velocity: velocity, Owner: player, Ignore: ownTruck}
	}
	// End of the recipe.

	g.names[truck] = "truck"
	enemy := g.stand("enemy", 10, 10)
	g.fire(1, shotFrom(salvo.V(0, 8), salvo.V(1, 0))) // which drifts 2 m with the truck
	g.fire(1.5, rifleShot(enemy, salvo.V(10, 10), salvo.V(-10, 2.1)))
	sniper := rifleShot(enemy, salvo.V(10, 10), salvo.V(-10, 6.1))
	sniper.Kind = "sniper"
	g.fire(2, sniper)
	g.outcomesOnly = true
	g.want = `
hit enemy stopped
hit truck stopped
hit truck pierced
hit player pierced`
	return err
}

func barrels(world *salvo.World, player spatial.Handle, g *game) error {
	// Recipe: Barrels that explode in a chain
	space := world.Space()
	addBarrel := func(at salvo.Vec) (spatial.Handle, error) {
		return space.Add(spatial.Collider{Shape: spatial.Circle(salvo.Vec{}, 0.5), Position: at, Body: true, Material: "barrel"})
	}
	onEvent := func(e salvo.Event) error {
		if e.Damage < 10 || space.MaterialName(e.Material) != "barrel" {
			return nil
		}
		barrel, err := space.Collider(e.Collider)
		if err != nil {
			return nil // it has gone up already
		}
		_, err = world.Explode(salvo.Explosion{Position: barrel.Position, Radius: 4, Inner: 2, Damage: 100, User: e.User})
		return errors.Join(err, space.Remove(e.Collider))
	}
	// End of the recipe.

	g.onEvent = onEvent
	for i, y := range []float32{0, 3.5, 7, 12} {
		g.names[must(addBarrel(salvo.V(10, y)))] = []string{"first", "second", "third", "far off"}[i]
	}
	g.stand("enemy", 12, 7)
	g.fire(1, rifleShot(player, salvo.Vec{}, salvo.V(1, 0)))
	g.want = `
hit first stopped 35
blast
blast second 50
blast
blast third 50
blast enemy 23
blast
blast enemy 100`
	return nil
}

func shrapnel(world *salvo.World, player spatial.Handle, g *game) error {
	// Recipe: A shell with shrapnel
	shell := salvo.Shot{Kind: "shell", Dir: salvo.V(1, 0), Owner: player}
	shell.Range = 20 // an airburst, unless it hits something first
	// End of the recipe.

	// Each of the 36 splinters has its own ten degrees, so a quarter of the circle gets nine.
	g.names[add(world, spatial.Collider{Shape: spatial.Segment(salvo.V(24, 0), salvo.V(20, 4))})] = "wall"
	g.stand("behind the wall", 23, 3)
	g.fire(1, shell)
	g.want = "\nblast"
	for range 9 {
		g.want += "\nhit wall stopped 15"
	}
	return nil
}

func rewoundLaser(world *salvo.World, player spatial.Handle, g *game) error {
	// Recipe: A laser, rewound
	laser := func(seen float64, from, dir salvo.Vec) (spatial.Hit, error) {
		space := world.Space()
		oldest := -float64(space.History())
		then, err := space.At(float32(min(max(seen-float64(world.Tick()), oldest), 0)))
		if err != nil {
			return spatial.Hit{}, err
		}
		to := from.Add(dir.Unit().Scale(100))
		return then.Cast(spatial.Ray{From: from, To: to, Filter: layers.Shots(0), Ignore: player})
	}
	// End of the recipe.

	g.run("runner", salvo.V(10, -8), salvo.V(0, 8))
	g.names[add(world, spatial.Collider{Shape: wall(20)})] = "wall"
	g.act(1, player, func(seen float64) {
		g.note("then %s", g.names[must(laser(seen, salvo.Vec{}, salvo.V(1, 0))).Collider])
		g.note("now %s", g.names[must(laser(1e9, salvo.Vec{}, salvo.V(1, 0))).Collider])
	})
	g.want = `
then runner
now wall`
	return nil
}

func rewoundSwing(world *salvo.World, player spatial.Handle, g *game) error {
	// Recipe: A melee swing, rewound
	swing := func(ticksAgo float32, from salvo.Vec, facing float32) ([]spatial.Handle, error) {
		then, err := world.Space().At(-ticksAgo)
		if err != nil {
			return nil, err
		}
		fan := spatial.Polygon(salvo.Vec{}, salvo.V(1.4, -1.4), salvo.V(2, 0), salvo.V(1.4, 1.4))
		touched, err := then.AppendOverlaps(nil, fan.Rotate(salvo.Vec{}, facing).Translate(from), layers.Shots(0))
		return slices.DeleteFunc(touched, func(h spatial.Handle) bool {
			hitbox, _ := then.Collider(h)
			nearest, _, _ := then.Closest(h, from)
			inTheOpen, _ := then.Visible(from, nearest, layers.Shots(0))
			return h == player || !hitbox.Body || !inTheOpen
		}), err
	}
	// End of the recipe.

	g.run("runner", salvo.V(8.8, 1.5), salvo.V(-10, 0))
	g.stand("behind the player", 0, -1.2)
	g.stand("behind the wall", 1.2, 1.5)
	add(world, spatial.Collider{Shape: spatial.Segment(salvo.V(0.1, 1.2), salvo.V(1.2, 0.1))})
	g.act(1, player, func(seen float64) {
		for _, h := range must(swing(float32(float64(world.Tick())-seen), salvo.Vec{}, 90)) {
			g.note("then %s", g.names[h])
		}
		g.note("now %d", len(must(swing(0, salvo.Vec{}, 90))))
	})
	g.want = `
then runner
now 0`
	return nil
}

func water(world *salvo.World, player spatial.Handle, g *game) error {
	// Recipe: Water that slows rounds
	pond, err := world.Space().Add(spatial.Collider{Shape: spatial.Box(salvo.V(2, -3), salvo.V(7, 3)), Sensor: true, Material: "water"})
	if err != nil {
		return err
	}
	var splashes []salvo.Vec
	onEvent := func(e salvo.Event) {
		if e.Collider == pond { // an Enter or an Exit
			splashes = append(splashes, e.Position)
		}
	}
	// End of the recipe.

	g.names[pond] = "pond"
	g.stand("enemy", 10, 0)
	g.fire(1, rifleShot(player, salvo.Vec{}, salvo.V(1, 0)))
	g.onEvent = func(e salvo.Event) error {
		if e.Type == salvo.Hit { // linear drag takes its own value from the speed in each metre
			g.note("at %.0f m/s, after splashes at %.0f and %.0f", e.Velocity.X, splashes[0].X, splashes[1].X)
		}
		onEvent(e)
		return nil
	}
	g.want = `
enter pond
exit pond
hit enemy stopped 35
at 290 m/s, after splashes at 2 and 7`
	return nil
}

func smokeScreen(world *salvo.World, player spatial.Handle, g *game) error {
	// Recipe: Smoke that hides
	var names layers.Names
	smoke, err := names.Define("smoke")
	if err != nil {
		return err
	}
	space := world.Space()
	cloud, err := space.Add(spatial.Collider{Shape: spatial.Circle(salvo.V(5, 0), 2), Mask: layers.On(0) | smoke, Sensor: true})
	if err != nil {
		return err
	}
	sees := func(from, to salvo.Vec) (bool, error) {
		open, wallErr := space.Visible(from, to, layers.Shots(0))
		haze, err := space.Cast(spatial.Ray{From: from, To: to, Sensors: true, Filter: layers.Filter{All: layers.On(0) | smoke}})
		return open && haze.Collider == 0, errors.Join(wallErr, err)
	}
	// End of the recipe.

	g.stand("enemy", 10, 0)
	look := func() {
		g.note("%v, %v", must(sees(salvo.Vec{}, salvo.V(10, 0))), must(sees(salvo.Vec{}, salvo.V(10, 8))))
	}
	g.at(0.5, look)
	g.fire(1, rifleShot(player, salvo.Vec{}, salvo.V(1, 0)))
	g.at(2, func() { check(space.Remove(cloud)); look() })
	g.want = `
false, true
hit enemy stopped 35
true, true`
	return nil
}

func graze(world *salvo.World, player spatial.Handle, g *game) error {
	// Recipe: A graze
	halo, err := world.Space().Add(spatial.Collider{Shape: spatial.Circle(salvo.Vec{}, 1.5), PartOf: player, Sensor: true})
	if err != nil {
		return err
	}
	score := 0
	onEvent := func(e salvo.Event) error {
		if e.Type == salvo.Exit && e.Collider == halo { // it came close, and has gone by
			score += 10
		}
		return nil
	}
	// End of the recipe.

	g.names[halo], g.onEvent = "halo", onEvent
	enemy := g.stand("enemy", 10, 0)
	for i, miss := range []float32{1, 3, 0} {
		g.fire(1+float64(i)/2, rifleShot(enemy, salvo.V(10, 0), salvo.V(-10, miss)))
	}
	g.at(3, func() { g.note("score %d", score) })
	g.want = `
enter halo
exit halo
enter halo
hit player stopped 35
score 10`
	return nil
}

func orbitingBlade(world *salvo.World, player spatial.Handle, g *game) error {
	// Recipe: An orbiting blade
	const radius, degreesASecond = 1.5, 360
	orbit := func(b salvo.Batch) {
		rate := float32(world.Rate())
		for _, row := range b.Rows {
			owner, err := world.Space().Collider(b.Owner[row])
			if err != nil {
				continue // it flies off when its owner is gone
			}
			spoke := b.Position[row].Sub(owner.Position).Unit().Scale(radius)
			next := owner.Position.Add(spoke.Rotate(degreesASecond / rate))
			b.Velocity[row] = next.Sub(b.Position[row]).Scale(rate)
		}
	}
	err := world.Register(salvo.NewKind("blade", 1), salvo.Factory{Steer: orbit, SteerLate: true})
	shot := salvo.Shot{Kind: "blade", From: salvo.V(radius, 0), Dir: salvo.V(0, 1), Owner: player}
	// End of the recipe.

	g.stand("enemy", 0, 1.5)
	g.fire(1, shot)
	g.outcomesOnly = true
	g.onEvent = func(e salvo.Event) error {
		if e.Type == salvo.Hit {
			g.note("in lap %.0f", (float64(world.Tick()-1)+float64(e.Time))/world.Rate())
		}
		return nil
	}
	for lap := range 3 {
		g.want += fmt.Sprintf("\nhit enemy pierced\nin lap %d", lap+1)
	}
	return err
}
