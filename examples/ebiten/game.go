package main

import (
	"errors"
	"math/rand/v2"
	"time"

	arche "github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/ecs/bridge"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/spatial"
)

// Lengths are in metres, and speeds in metres a tick.
const (
	playerRadius, playerSpeed = 0.6, 0.13
	playerHealth, bite        = 100, 0.1 // each enemy that touches the player bites on every tick
	enemyRadius, enemyHealth  = 0.26, 10
	toughening                = 0.003 // the health that each kill adds to later enemies
	maxEnemies, spawnsATick   = 3000, 12
	jostleTicks               = 4 // looking for neighbours is dear, so enemies take turns
	droneOrbit                = 1.4
)

// An enemy is the game's own component, beside the bridge's Pose and Hitbox.
type enemy struct {
	health, speed float32
	heading, push salvo.Vec
	wounded       bool
}

// An input is what the player wants in one tick.
type input struct{ walk, target salvo.Vec }

type game struct {
	level    *level.Level
	world    *salvo.World
	entities arche.World
	bridge   *bridge.Bridge
	rng      *rand.Rand

	enemies    generic.Map3[bridge.Pose, bridge.Hitbox, enemy]
	allEnemies *generic.Filter2[bridge.Pose, enemy]
	drones     generic.Map2[bridge.Pose, bridge.Gun]
	allDrones  *generic.Filter2[bridge.Pose, bridge.Gun]
	enemyBody  bridge.Hitbox
	neighbours []spatial.Handle

	player            salvo.Vec
	health            float32
	kills, enemyCount int
	salvoTime         time.Duration // of the last Sync and Step
}

func newGame(l *level.Level, weapons salvo.Arsenal) (g *game, err error) {
	if len(l.Spawns) == 0 {
		return nil, errors.New("the map has no spawn point for enemies")
	}
	g = &game{level: l, entities: arche.NewWorld(), rng: rand.New(rand.NewPCG(1, 2))}
	if g.world, err = salvo.New(salvo.Config{Arsenal: weapons}); err != nil {
		return nil, err
	}
	if g.bridge, err = bridge.New(&g.entities, g.world); err != nil {
		return nil, err
	}
	// An enemy stops shots, but is no wall to those who walk.
	g.enemyBody, err = g.bridge.NewHitbox(spatial.Collider{Shape: spatial.Circle(salvo.Vec{}, enemyRadius), Mask: layers.Projectile, Material: "flesh"})
	if err != nil {
		return nil, err
	}
	g.enemies = generic.NewMap3[bridge.Pose, bridge.Hitbox, enemy](&g.entities)
	g.drones = generic.NewMap2[bridge.Pose, bridge.Gun](&g.entities)
	g.allEnemies = generic.NewFilter2[bridge.Pose, enemy]()
	g.allDrones = generic.NewFilter2[bridge.Pose, bridge.Gun]()
	return g, g.start()
}

// centre is that of the screen.
func centre() salvo.Vec { return salvo.V(screenWidth, screenHeight).Scale(0.5 / pixelsPerMetre) }

// start begins a round, with a drone for each weapon.
func (g *game) start() error {
	g.player, g.health = centre(), playerHealth
	g.kills, g.enemyCount = 0, 0
	g.entities.Reset()
	if err := g.world.Reset(); err != nil {
		return err
	}
	for _, weapon := range []string{"lance", "pinball", "scatter", "launcher"} {
		id, err := g.world.AddGun(weapon, g.rng.Uint64())
		if err != nil {
			return err
		}
		_, gun := g.drones.Get(g.drones.New())
		gun.ID = id
	}
	_, err := g.world.Space().AddAll(g.level.Colliders)
	return err
}

// tick plays a sixtieth of a second, and gives show what is worth seeing.
func (g *game) tick(in input, show func(e salvo.Event, killed bool)) error {
	g.spawnEnemies()
	if err := errors.Join(g.movePlayer(in), g.moveEnemies()); err != nil {
		return err
	}

	// The game has touched only its own entities. This makes them bodies and guns, and flies the shots.
	start := time.Now()
	if err := g.bridge.Sync(); err != nil {
		return err
	}
	events := g.world.Step()
	g.salvoTime = time.Since(start)

	for _, e := range events {
		show(e, g.hurt(e))
	}
	return nil
}

// hurt applies an event's damage, and reports whether that has killed an enemy.
func (g *game) hurt(e salvo.Event) bool {
	entity, ok := g.bridge.Entity(e.Collider) // not for a wall, or an enemy that is dead already
	if !ok || e.Type != salvo.Hit && e.Type != salvo.Blast {
		return false
	}
	_, _, victim := g.enemies.Get(entity)
	victim.health -= e.Damage
	victim.wounded = true
	if victim.health > 0 {
		return false
	}
	g.entities.RemoveEntity(entity)
	g.enemyCount--
	g.kills++
	return true
}

func (g *game) spawnEnemies() {
	for range min(spawnsATick, maxEnemies-g.enemyCount) {
		gate := g.level.Spawns[g.rng.IntN(len(g.level.Spawns))]
		pose, hitbox, born := g.enemies.Get(g.enemies.New())
		pose.Position = gate.Position.Add(salvo.V(1.5*g.rng.Float32(), 0).Rotate(360 * g.rng.Float32()))
		*hitbox = g.enemyBody
		*born = enemy{health: enemyHealth + toughening*float32(g.kills), speed: 0.015 + 0.035*g.rng.Float32()}
		g.enemyCount++
	}
}

// walk returns where a circle ends up, sliding along any wall in its way.
func (g *game) walk(from, stride salvo.Vec, radius float32) (salvo.Vec, error) {
	walls := layers.Filter{All: layers.On(0) | layers.Movement}
	return g.world.Space().Slide(spatial.Ray{From: from, To: from.Add(stride), Radius: radius, Filter: walls, NoBodies: true})
}

// movePlayer also takes the drones round the player, and points them.
func (g *game) movePlayer(in input) (err error) {
	alive := g.health > 0
	if alive {
		if g.player, err = g.walk(g.player, in.walk.Unit().Scale(playerSpeed), playerRadius); err != nil {
			return err
		}
	}
	query := g.allDrones.Query(&g.entities)
	for angle := float32(2 * g.world.Tick() % 360); query.Next(); angle += 90 {
		pose, gun := query.Get()
		pose.Position, err = g.walk(g.player, salvo.V(droneOrbit, 0).Rotate(angle), enemyRadius)
		if err != nil {
			query.Close()
			return err
		}
		gun.Aim.Dir, gun.Trigger = in.target.Sub(g.player), alive
	}
	return nil
}

func (g *game) moveEnemies() error {
	for query := g.allEnemies.Query(&g.entities); query.Next(); {
		pose, e := query.Get()
		toPlayer := g.player.Sub(pose.Position)
		if toPlayer.Len() < playerRadius+enemyRadius {
			g.health = max(g.health-bite, 0)
		}
		e.heading = toPlayer.Unit()
		var err error
		if (uint64(query.Entity().ID())+g.world.Tick())%jostleTicks == 0 {
			e.push, err = g.jostle(pose.Position)
		}
		if err == nil {
			pose.Position, err = g.walk(pose.Position, e.heading.Scale(e.speed).Add(e.push), enemyRadius)
		}
		if err != nil {
			query.Close()
			return err
		}
	}
	return nil
}

// jostle returns the push that an enemy gets from those that it touches, so that the horde does not heap up.
func (g *game) jostle(at salvo.Vec) (push salvo.Vec, err error) {
	const shove = 0.02
	g.neighbours, err = g.world.Space().AppendOverlaps(g.neighbours[:0], spatial.Circle(at, 1.5*enemyRadius), layers.Filter{})
	for _, h := range g.neighbours {
		if neighbour, ok := g.bridge.Entity(h); ok {
			pose, _, _ := g.enemies.Get(neighbour)
			push = push.Add(at.Sub(pose.Position).Unit().Scale(shove))
		}
	}
	return push, err
}

// autopilot circles the middle of the map, and aims at the nearest enemy.
func (g *game) autopilot() input {
	goal := centre().Add(salvo.V(3, 0).Rotate(float32(g.world.Tick() % 360)))
	in := input{walk: goal.Sub(g.player)}
	for query := g.allEnemies.Query(&g.entities); query.Next(); {
		if pose, _ := query.Get(); pose.Position.Sub(g.player).Len() < in.target.Sub(g.player).Len() {
			in.target = pose.Position
		}
	}
	return in
}
