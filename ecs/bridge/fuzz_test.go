package bridge_test

import (
	"bytes"
	"math"
	"slices"
	"testing"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/ecs/bridge"
	"github.com/salvo-sim/salvo/internal/testkit/fuzzing"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// An actor is an entity, with the components that a game would save of it.
type actor struct {
	entity arche.Entity
	pose   bridge.Pose
	hitbox bridge.Hitbox
	gun    bridge.Gun
}

// A troupe is a game that keeps its own copy of its entities, and so can go back.
type troupe struct {
	*game
	actors []actor
	parts  map[bridge.Hitbox]int

	checkpoint    bridge.Checkpoint
	savedActors   []actor
	savedEntities arche.EntityDump
	savedWorld    []byte
}

func (g *troupe) snapshot() []byte {
	data, err := g.world.AppendSnapshot(nil)
	g.check(err)
	return data
}

func (g *troupe) save() {
	g.check(g.Save(&g.checkpoint))
	g.savedActors, g.savedEntities, g.savedWorld = slices.Clone(g.actors), g.entities.DumpEntities(), g.snapshot()
}

func (g *troupe) rollBack() {
	if g.savedWorld == nil {
		if g.Rollback(&g.checkpoint) == nil {
			g.t.Fatal("it has gone back to a checkpoint that is empty or too old")
		}
		return
	}
	g.entities.Reset()
	g.entities.LoadEntities(&g.savedEntities)
	g.actors = slices.Clone(g.savedActors)
	for _, a := range g.actors {
		g.bodies.Add(a.entity)
		g.guns.Add(a.entity)
	}
	if g.check(g.Rollback(&g.checkpoint)); !bytes.Equal(g.snapshot(), g.savedWorld) {
		g.t.Fatal("the world is not as it was saved")
	}
}

// changes returns what a game might do to one of its actors, each with one byte for its arguments.
func (g *troupe) changes() []func(a *actor, n int) {
	return []func(a *actor, n int){
		func(a *actor, n int) { a.pose.Position = salvo.V(float32(n%16), float32(n/16)) },
		func(a *actor, n int) { a.pose.Position.X = []float32{0, 1e6, float32(math.NaN()), 32768}[n%4] },
		func(a *actor, n int) { a.pose.Angle = []float32{float32(n), float32(math.Inf(1))}[n/240] },
		func(a *actor, n int) { a.pose.Floor = layers.Floor(n / 7) },
		func(a *actor, n int) { a.hitbox = []bridge.Hitbox{{}, g.ball, g.dumbbell}[n%3] },
		func(a *actor, n int) {
			if hitbox, err := g.NewHitbox(slices.Repeat([]spatial.Collider{circleAt(float32(n))}, n%4)...); err == nil {
				a.hitbox, g.parts[hitbox] = hitbox, n%4
			}
		},
		func(a *actor, n int) {
			id, err := g.world.AddGun("rifle", 1)
			g.check(err)
			a.gun = bridge.Gun{ID: id, Trigger: n%2 == 0}
		},
		func(a *actor, _ int) { a.gun = bridge.Gun{} },
		func(a *actor, _ int) {
			g.entities.RemoveEntity(a.entity)
			gone := a.entity
			g.actors = slices.DeleteFunc(g.actors, func(other actor) bool { return other.entity == gone })
		},
	}
}

// do makes one call.
func (g *troupe) do(op, n int) {
	switch changes := g.changes(); {
	case op < 140 && len(g.actors) > 0:
		changes[op%len(changes)](&g.actors[op/len(changes)%len(g.actors)], n)
	case op < 180:
		a := actor{entity: g.bodies.New(), pose: bridge.Pose{Position: salvo.V(float32(n%16), 0)}, hitbox: g.ball}
		g.guns.Add(a.entity)
		g.actors = append(g.actors, a)
	case op < 230:
		g.tick()
	case op < 240:
		g.save()
	case op < 250:
		g.rollBack()
	case op < 253:
		g.entities.Reset()
		g.actors = nil
	default:
		g.check(g.world.Reset())
		g.savedWorld = nil
	}
}

// tick checks that every actor whose pose is good has just its body, in that pose, and that there are no others.
func (g *troupe) tick() {
	for _, a := range g.actors {
		pose, hitbox := g.bodies.Get(a.entity)
		*pose, *hitbox, *g.guns.Get(a.entity) = a.pose, a.hitbox, a.gun
	}
	refusals, space := g.Sync(), g.world.Space()
	found := map[arche.Entity]int{}
	for h := range space.All() {
		entity, ok := g.Entity(h)
		if !ok {
			g.t.Fatalf("%v has no entity", h)
		}
		found[entity]++
	}
	for _, a := range g.actors {
		c, _ := space.Collider(g.Body(a.entity))
		posed := c.Position == a.pose.Position && c.Angle == a.pose.Angle && c.Mask&layers.AllFloors == layers.On(a.pose.Floor)
		mirrored := found[a.entity] == g.parts[a.hitbox] && (posed || g.parts[a.hitbox] == 0)
		good := a.pose.Position.X < 100 && a.pose.Angle < 360 && a.pose.Floor < layers.Floors
		if !mirrored && (good || refusals == nil) {
			g.t.Fatalf("%+v has %d colliders, of which the first is %+v: %v", a, found[a.entity], c, refusals)
		}
	}
	g.world.Step()
}

// FuzzCalls changes the entities of a bridge in any order, resets either world, and goes back.
func FuzzCalls(f *testing.F) {
	for seed := range 8 {
		f.Add(fuzzing.Bytes(seed, 200))
	}
	fuzzing.Run(f, func(t *testing.T, script []byte) {
		g := &troupe{game: newGame(t)}
		g.parts = map[bridge.Hitbox]int{g.ball: 1, g.dumbbell: 2}
		for script = script[:min(len(script), 400)]; len(script) >= 2; script = script[2:] {
			g.do(int(script[0]), int(script[1]))
		}
		g.tick()
	})
}
