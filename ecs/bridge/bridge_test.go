package bridge_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	arche "github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/ecs/bridge"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

type game struct {
	*bridge.Bridge
	t        *testing.T
	entities arche.World
	world    *salvo.World
	bodies   generic.Map2[bridge.Pose, bridge.Hitbox]
	guns     generic.Map1[bridge.Gun]

	leaders        [2]arche.Entity
	ball, dumbbell bridge.Hitbox // of one part and of two
}

func newGame(t *testing.T) *game {
	g := &game{t: t, entities: arche.NewWorld()}
	var err error
	g.world, err = salvo.New(salvo.Config{})
	g.check(err)
	g.Bridge, err = bridge.New(&g.entities, g.world)
	g.check(err)
	g.bodies = generic.NewMap2[bridge.Pose, bridge.Hitbox](&g.entities)
	g.guns = generic.NewMap1[bridge.Gun](&g.entities)
	g.ball, err = g.NewHitbox(circleAt(0))
	g.check(err)
	g.dumbbell, err = g.NewHitbox(circleAt(0), circleAt(2))
	g.check(err)
	return g
}

func circleAt(y float32) spatial.Collider {
	return spatial.Collider{Shape: spatial.Circle(salvo.V(0, y), 0.5)}
}

func (g *game) check(err error) {
	if err != nil {
		g.t.Helper()
		g.t.Fatal(err)
	}
}

func (g *game) spawn(shape bridge.Hitbox, x, y float32) arche.Entity {
	e := g.entities.NewEntity()
	g.embody(e, shape, x, y)
	return e
}

func (g *game) embody(e arche.Entity, shape bridge.Hitbox, x, y float32) {
	g.bodies.Add(e)
	pose, hitbox := g.bodies.Get(e)
	pose.Position, *hitbox = salvo.V(x, y), shape
}

func (g *game) pose(e arche.Entity) *bridge.Pose {
	pose, _ := g.bodies.Get(e)
	return pose
}

func TestABodyTurnsAsItComesToTheEdgeOfTheWorldAndAsItLeaves(t *testing.T) {
	g := newGame(t)
	e := g.spawn(g.dumbbell, 0, 0)
	for _, pose := range []bridge.Pose{{}, {Position: salvo.V(0, 32767), Angle: 180}, {}} {
		*g.pose(e) = pose
		g.step()
		if c, _ := g.world.Space().Collider(g.Body(e)); c.Position != pose.Position || c.Angle != pose.Angle {
			t.Errorf("it is at %v and %g°, and not %+v", c.Position, c.Angle, pose)
		}
	}
}

func (g *game) arm(e arche.Entity) salvo.Gun {
	id, err := g.world.AddGun("rifle", 1)
	g.check(err)
	g.guns.Add(e)
	*g.guns.Get(e) = bridge.Gun{ID: id, Trigger: true}
	return id
}

// shoot fires along +x at some y, and returns the collider that is hit in the next step.
func (g *game) shoot(y float32) spatial.Handle {
	_, err := g.world.Fire(salvo.Shot{Kind: "rifle", From: salvo.V(0, y), Dir: salvo.V(1, 0)})
	g.check(err)
	return g.step().Collider
}

// step returns the first hit of a tick.
func (g *game) step() salvo.Event {
	g.check(g.Sync())
	for _, e := range g.world.Step() {
		if e.Type == salvo.Hit {
			return e
		}
	}
	return salvo.Event{}
}

func (g *game) expectEntity(h spatial.Handle, want arche.Entity) {
	g.t.Helper()
	if got, ok := g.Entity(h); got != want || ok == want.IsZero() {
		g.t.Fatalf("%v is entity %v (%t), not %v", h, got, ok, want)
	}
}

func TestHitsComeBackByEntity(t *testing.T) {
	g := newGame(t)
	wall, err := g.world.Space().Add(circleAt(50))
	g.check(err)
	target := g.spawn(g.dumbbell, 5, 0)
	g.expectEntity(g.shoot(0), target)
	g.expectEntity(g.shoot(2), target)
	for _, h := range []spatial.Handle{0, wall, math.MaxUint64} {
		g.expectEntity(h, arche.Entity{})
	}
}

func TestMovesAndTurnsAreSwept(t *testing.T) {
	// The dumbbell is clear of the path in both poses, and crosses it between them.
	for name, poses := range map[string][2]bridge.Pose{
		"move": {{Position: salvo.V(6.5, 4)}, {Position: salvo.V(6.5, -4)}},
		"turn": {{Position: salvo.V(6.5, -2), Angle: -80}, {Position: salvo.V(6.5, -2), Angle: 80}},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t)
			target := g.spawn(g.dumbbell, 0, 0)
			*g.pose(target) = poses[0]
			g.expectEntity(g.shoot(0), arche.Entity{})
			*g.pose(target) = poses[1]
			g.expectEntity(g.shoot(0), target)
			g.expectEntity(g.shoot(0), arche.Entity{})
		})
	}
}

func TestTheDeadAndTheRecycledAreNotCredited(t *testing.T) {
	for name, kill := range map[string]func(*game, arche.Entity){
		"removed": func(g *game, e arche.Entity) { g.entities.RemoveEntity(e) },
		"reset":   func(g *game, _ arche.Entity) { g.entities.Reset() },
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t)
			victim := g.spawn(g.ball, 5, 0)
			hit := g.shoot(0)
			g.expectEntity(hit, victim)
			kill(g, victim)
			g.expectEntity(hit, arche.Entity{})
			heir := g.spawn(g.ball, 5, 0)
			if heir.ID() != victim.ID() {
				t.Fatal("arche has not recycled the entity")
			}
			g.expectEntity(hit, arche.Entity{})
			g.expectEntity(g.shoot(0), heir)
			g.expectEntity(hit, arche.Entity{})
		})
	}
}

func TestAnEntityThatHasLostItsBodyIsNotCredited(t *testing.T) {
	g := newGame(t)
	ghost := g.spawn(g.ball, 5, 0)
	hit := g.shoot(0)
	g.bodies.Remove(ghost)
	g.step()
	g.expectEntity(hit, arche.Entity{})
}

func TestBodiesReturnAfterTheWorldIsReset(t *testing.T) {
	g := newGame(t)
	still := g.spawn(g.ball, 5, 0)
	g.step()
	g.check(g.world.Reset())
	g.expectEntity(g.shoot(0), still)
}

type follower struct{ arche.Relation }

// meddle makes one random change to the entities, and returns those that are left.
func (g *game) meddle(rng *rand.Rand, all []arche.Entity) []arche.Entity {
	shapes := []bridge.Hitbox{{}, g.ball, g.dumbbell}
	if len(all) == 0 || rng.IntN(6) == 0 {
		return append(all, g.spawn(shapes[rng.IntN(3)], 20*rng.Float32(), 20*rng.Float32()))
	}
	i := rng.IntN(len(all))
	pose, hitbox := g.bodies.Get(all[i])
	switch choice := rng.IntN(10); {
	case choice == 0:
		g.entities.RemoveEntity(all[i])
		return slices.Delete(all, i, i+1)
	case pose == nil:
		g.bodies.Add(all[i])
	case choice == 1:
		g.bodies.Remove(all[i])
	case choice == 2:
		*hitbox = shapes[rng.IntN(3)]
	case choice == 3:
		pose.Angle = 360 * rng.Float32()
	case choice == 4:
		pose.Floor = layers.Floor(rng.IntN(3))
	case choice == 5 && g.guns.Get(all[i]) == nil: // this and the next spread the entities over many tables
		g.guns.Add(all[i])
	case choice == 6:
		follows := arche.ComponentID[follower](&g.entities)
		if !g.entities.Has(all[i], follows) {
			g.entities.Add(all[i], follows)
		}
		g.entities.Relations().Set(all[i], follows, g.leaders[rng.IntN(len(g.leaders))])
	default:
		pose.Position = pose.Position.Add(salvo.V(rng.Float32(), 0))
	}
	return all
}

func TestTheSpaceMirrorsTheEntities(t *testing.T) {
	g, rng := newGame(t), rand.New(rand.NewPCG(1, 2))
	parts := map[bridge.Hitbox]int{g.ball: 1, g.dumbbell: 2}
	g.leaders = [2]arche.Entity{g.entities.NewEntity(), g.entities.NewEntity()}
	var all []arche.Entity
	for range 300 {
		for range rng.IntN(10) {
			all = g.meddle(rng, all)
		}
		g.step()
		found := map[arche.Entity]int{}
		for h := range g.world.Space().All() {
			c, err := g.world.Space().Collider(h)
			g.check(err)
			e, ok := g.Entity(h)
			if !ok {
				t.Fatalf("%v has no entity", h)
			}
			found[e]++
			pose := g.pose(e)
			if c.Position != pose.Position || c.Angle != pose.Angle || c.Mask != layers.On(pose.Floor)|layers.Solid {
				t.Fatalf("%+v is not in the pose %+v", c, pose)
			}
			if body := g.Body(e); body != h && body != c.PartOf {
				t.Fatalf("%v is no part of %v", h, body)
			}
		}
		for _, e := range all {
			want := 0
			if _, hitbox := g.bodies.Get(e); hitbox != nil {
				want = parts[*hitbox]
			}
			if found[e] != want {
				t.Fatalf("entity %v has %d colliders, not %d", e, found[e], want)
			}
		}
	}
}

func TestABadPoseIsNamedAndHoldsUpNoOther(t *testing.T) {
	nan := float32(math.NaN())
	for cause, bad := range map[string]bridge.Pose{
		"position": {Position: salvo.V(nan, 0)},
		"extent":   {Position: salvo.V(0, 32767)},
		"angle":    {Angle: nan},
		"floor":    {Floor: 40},
	} {
		g := newGame(t)
		old, sound := g.spawn(g.dumbbell, 0, 0), g.spawn(g.ball, 5, 5)
		g.step()
		fresh := g.spawn(g.dumbbell, 0, 0)
		*g.pose(old), *g.pose(fresh) = bad, bad
		g.pose(sound).Position.X = 6
		for range 2 {
			err := g.Sync()
			if err == nil || !strings.Contains(err.Error(), "entity 1.0") || !strings.Contains(err.Error(), "entity 3.0") || !strings.Contains(err.Error(), cause) {
				t.Fatalf("%s: the error is %v", cause, err)
			}
		}
		if c, _ := g.world.Space().Collider(g.Body(sound)); c.Position.X != 6 || g.world.Space().Len() != 3 {
			t.Errorf("%s: the sound body is at %v, among %d colliders", cause, c.Position, g.world.Space().Len())
		}
		*g.pose(old), *g.pose(fresh) = bridge.Pose{}, bridge.Pose{}
		g.check(g.Sync())
		g.expectEntity(g.Body(fresh), fresh)
	}
}

func TestBadHitboxesAndSecondBridgesAreRefused(t *testing.T) {
	g := newGame(t)
	shape := circleAt(0).Shape
	for cause, parts := range map[string][]spatial.Collider{
		"0 parts":  nil,
		"part 2":   {{Shape: shape}, {}},
		"position": {{Shape: shape, Position: salvo.V(1, 0)}},
		"floor":    {{Shape: shape, Mask: layers.On(1)}},
		"Spin":     {{Shape: shape, Spin: 1}},
	} {
		if _, err := g.NewHitbox(parts...); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: the error is %v", cause, err)
		}
	}
	if _, err := bridge.New(&g.entities, g.world); err == nil {
		t.Error("an arche world got a second bridge")
	}
}

func TestAGunFiresFromItsEntityAndGoesWithIt(t *testing.T) {
	g := newGame(t)
	shooter, target := g.spawn(g.ball, 3, 0), g.spawn(g.ball, 3, 5)
	g.pose(shooter).Angle = 90
	gun := g.arm(shooter)
	hit := g.step()
	g.expectEntity(hit.Collider, target)
	g.expectEntity(hit.Owner, shooter)

	g.entities.RemoveEntity(shooter)
	g.guns.Add(target)
	g.guns.Get(target).ID = gun
	for range 20 {
		g.step()
	}
	if state, err := g.world.GunState(gun); err != nil || state.Shots != 1 {
		t.Errorf("a gun that changed hands and was released has fired %d times (%v)", state.Shots, err)
	}
	g.entities.RemoveEntity(target)
	g.step()
	if _, err := g.world.GunState(gun); !errors.Is(err, salvo.ErrStale) {
		t.Errorf("a gun that no entity has gives %v", err)
	}
}

func TestSwitchingGunsKeepsTheStowedOne(t *testing.T) {
	g := newGame(t)
	shooter := g.spawn(g.ball, 3, 0)
	first := g.arm(shooter)
	second, err := g.world.AddGun("rifle", 2)
	g.check(errors.Join(err, g.world.GiveGun(first, 1), g.world.GiveGun(second, 1)))

	for _, gun := range []salvo.Gun{first, second, first} {
		g.check(g.world.DrawGun(gun))
		g.guns.Get(shooter).ID = gun
		before, _ := g.world.GunState(gun)
		for range 10 {
			g.step()
		}
		if after, err := g.world.GunState(gun); err != nil || after.Shots == before.Shots {
			t.Fatalf("gun %#x did not fire once it was drawn (%v)", gun, err)
		}
	}
}

func TestRollbackBringsBackBodiesAndGuns(t *testing.T) {
	g := newGame(t)
	shooter, target := g.spawn(g.ball, 0, 0), g.spawn(g.dumbbell, 5, 0)
	gun := g.arm(shooter)
	g.check(g.Sync())
	var saved bridge.Checkpoint
	g.check(g.Save(&saved))
	entities := g.entities.DumpEntities()
	play := func() (salvo.Event, []byte) {
		g.pose(target).Position.Y = 0.1
		hit := g.step()
		g.expectEntity(hit.Collider, target)
		g.entities.RemoveEntity(target)
		g.entities.RemoveEntity(shooter)
		g.spawn(g.ball, 7, 7)
		g.step()
		snapshot, err := g.world.AppendSnapshot(nil)
		g.check(err)
		return hit, snapshot
	}
	wantHit, want := play()

	g.entities.Reset()
	g.entities.LoadEntities(&entities)
	g.embody(shooter, g.ball, 0, 0)
	g.embody(target, g.dumbbell, 5, 0)
	g.guns.Add(shooter)
	*g.guns.Get(shooter) = bridge.Gun{ID: gun, Trigger: true}
	g.check(g.Rollback(&saved))
	if hit, got := play(); hit != wantHit || !slices.Equal(got, want) {
		t.Errorf("the world has gone another way: its hit is %+v, and was %+v", hit, wantHit)
	}
	if other := newGame(t); other.Rollback(&saved) == nil || other.Save(&saved) == nil {
		t.Error("another bridge has taken the checkpoint")
	}
}

func TestASteadySyncAllocatesNothing(t *testing.T) {
	g := newGame(t)
	walker := g.spawn(g.dumbbell, 0, 0)
	g.arm(walker)
	passer := g.spawn(g.ball, 9, 9)
	tick := func() {
		pose := g.pose(walker)
		pose.Position.X = 1 - pose.Position.X
		pose.Angle++
		g.entities.RemoveEntity(passer)
		passer = g.spawn(g.ball, 9, 9)
		g.check(g.Sync())
		g.world.Space().EndTick()
	}
	for range 10 {
		tick()
	}
	if allocs := testing.AllocsPerRun(50, tick); allocs != 0 {
		t.Errorf("%g allocations", allocs)
	}
}
