package main

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	arche "github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/arsenal"
	"github.com/salvo-sim/salvo/ecs/bridge"
	"github.com/salvo-sim/salvo/internal/detmath"
	"github.com/salvo-sim/salvo/internal/tools/scene"
	"github.com/salvo-sim/salvo/netcode"
	"github.com/salvo-sim/salvo/spatial"
)

// BenchmarkGrowth does a job with as many things as a busy game has, and with ten
// times as many, in turn. It reports the median time for each thing.
func BenchmarkGrowth(b *testing.B) {
	for _, c := range []struct {
		things  string
		usual   int
		prepare func(b *testing.B, n int) (job func())
	}{
		{"fragments", 100, burstAShell},
		{"explosions", 100, explodeBarrels},
		{"sensors at once", 4, crossClouds},
		{"bodies at once", 4, pierceAPile},
		{"bodies remembered", 20, pierceARow},
		{"sticky rounds", 1000, carryLimpets},
		{"spinning walls", 100, spinFans},
		{"checkpoints", 8, saveAndGoBack},
		{"holders", 10_000, armHolders},
		{"pools", 8, fillPools},
		{"entities", 1000, mirrorEntities},
		{"replicated bodies", 100, replicateACrowd},
		{"extra columns", 20, readExtras},
	} {
		b.Run(c.things, func(b *testing.B) {
			small, large := c.prepare(b, c.usual), c.prepare(b, 10*c.usual)
			var usual, tenfold []time.Duration
			for b.Loop() {
				usual, tenfold = append(usual, timeWarm(small)), append(tenfold, timeWarm(large))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(usual)/float64(c.usual), "1x-ns/each")
			b.ReportMetric(median(tenfold)/float64(10*c.usual), "10x-ns/each")
		})
	}
}

// timeWarm times a job's second run, so that the other size has not emptied the caches.
func timeWarm(job func()) time.Duration {
	job()
	start := time.Now()
	job()
	return time.Since(start)
}

func armedWorld(b *testing.B, a salvo.Arsenal, colliders []spatial.Collider) *salvo.World {
	w, err := salvo.New(salvo.Config{Workers: 1, Arsenal: a})
	check(b, err)
	_, err = w.Space().AddAll(colliders)
	check(b, err)
	return w
}

func withKind(k salvo.Kind) salvo.Arsenal { return salvo.Arsenal{Kinds: []salvo.Kind{k}} }

// flyOut returns a job that fires a shot and steps until all is over. It must have so many events of one type.
func flyOut(b *testing.B, w *salvo.World, s salvo.Shot, typ salvo.EventType, atLeast int) func() {
	return func() {
		_, err := w.Fire(s)
		check(b, err)
		seen := 0
		for w.Len() > 0 {
			events := w.Step()
			for i := range events {
				if events[i].Type == typ {
					seen++
				}
			}
		}
		if seen < atLeast {
			b.Fatalf("%d events of the type %v, and not %d", seen, typ, atLeast)
		}
	}
}

func burstAShell(b *testing.B, n int) func() {
	shell := salvo.NewKind("shell", 1)
	shell.Lifetime, shell.Fragment, shell.Fragments = 0.001, "rifle", n
	l := scene.Building(1)
	from, dir := sortie(l, 0)
	shot := salvo.Shot{Kind: shell.Name, From: from.Position, Floor: from.Floor, Dir: dir}
	return flyOut(b, armedWorld(b, withKind(shell), l.Colliders), shot, salvo.Hit, n/2)
}

func explodeBarrels(b *testing.B, n int) func() {
	l := scene.Building(1)
	w := worldOf(b, l)
	return func() {
		for i := range uint64(n) {
			at, _ := sortie(l, i)
			_, err := w.Explode(salvo.Explosion{Position: at.Position, Floor: at.Floor, Radius: 5, Damage: 100})
			check(b, err)
		}
		w.Step()
	}
}

// discs returns n like a model along the x axis, from 10 m on.
func discs(model spatial.Collider, n int, radius, spacing float32) (all []spatial.Collider) {
	model.Shape = spatial.Circle(salvo.Vec{}, radius)
	for i := range n {
		model.Position = salvo.V(10+spacing*float32(i), 0)
		all = append(all, model)
	}
	return all
}

// crossClouds has a round go into smoke that slows it, cloud by cloud, until it is in all, and out again.
func crossClouds(b *testing.B, n int) func() {
	smoke := salvo.NewMaterial("smoke")
	smoke.Drag = 0.5
	clouds := discs(spatial.Collider{Sensor: true, Material: smoke.Name}, n, 4, 2/float32(n))
	w := armedWorld(b, salvo.Arsenal{Materials: []salvo.Material{smoke}}, clouds)
	return flyOut(b, w, salvo.Shot{Kind: "rifle", Dir: salvo.V(1, 0), Speed: 120, Range: 20}, salvo.Exit, n)
}

// pierce has a blade go through bodies, at 2 m a tick. It would hit them again after a minute.
func pierce(b *testing.B, n int, radius, spacing float32) func() {
	blade := salvo.NewKind("blade", 120)
	blade.Penetration, blade.Rehit, blade.Range = 1e6, 60, 12+spacing*float32(n)
	bodies := discs(spatial.Collider{Body: true, Material: "flesh"}, n, radius, spacing)
	return flyOut(b, armedWorld(b, withKind(blade), bodies), salvo.Shot{Kind: blade.Name, Dir: salvo.V(1, 0)}, salvo.Exit, n)
}

func pierceAPile(b *testing.B, n int) func() { return pierce(b, n, 1, 1/float32(n)) }

func pierceARow(b *testing.B, n int) func() { return pierce(b, n, 0.4, 1) }

// carryLimpets steps rounds that are stuck to a drum that turns.
func carryLimpets(b *testing.B, n int) func() {
	limpet := salvo.NewKind("limpet", 60)
	limpet.Sticky, limpet.Fuse = true, 3600
	w := armedWorld(b, withKind(limpet), []spatial.Collider{{Shape: spatial.Circle(salvo.Vec{}, 5), Spin: 30}})
	for i := range n {
		from := salvo.V(5.5, 0).Rotate(360 * float32(i) / float32(n))
		_, err := w.Fire(salvo.Shot{Kind: limpet.Name, From: from, Dir: from.Scale(-1)})
		check(b, err)
	}
	return func() {
		if w.Step(); w.Len() != n {
			b.Fatalf("%d of %d are left", w.Len(), n)
		}
	}
}

// spinFans fires a round at each of some walls that spin.
func spinFans(b *testing.B, n int) func() {
	fans := make([]spatial.Collider, n)
	for i := range fans {
		fans[i] = spatial.Collider{Shape: spatial.Segment(salvo.V(-1, 0), salvo.V(1, 0)), Position: salvo.V(float32(i%32), float32(i/32)).Scale(5), Spin: 200}
	}
	w := armedWorld(b, salvo.Arsenal{}, fans)
	return func() {
		for i := range fans {
			_, err := w.Fire(salvo.Shot{Kind: "rifle", From: fans[i].Position.Add(salvo.V(0.3, -2)), Dir: salvo.V(0, 1), Range: 4})
			check(b, err)
		}
		w.Step()
	}
}

// saveAndGoBack saves and plays n ticks of 16 players, and goes back to the first.
func saveAndGoBack(b *testing.B, n int) func() {
	s := newScene(b, scene.Config{World: salvo.Config{Workers: 1}, Shooters: 16, Seed: 1}, 120)
	ring, shooters := make([]salvo.Checkpoint, n), append([]scene.Shooter(nil), s.Shooters...)
	return func() {
		for i := range ring {
			check(b, s.World.Save(&ring[i]))
			play(b, s, 1)
		}
		check(b, s.World.Rollback(&ring[0]))
		copy(s.Shooters, shooters)
	}
}

// armHolders gives a gun to each of some holders in no order, steps, and removes them.
func armHolders(b *testing.B, n int) func() {
	w := armedWorld(b, salvo.Arsenal{}, nil)
	return func() {
		for i := range uint64(n) {
			gun, err := w.AddGun("rifle", i)
			check(b, err)
			check(b, w.GiveGun(gun, salvo.Holder(detmath.Mix(i))))
		}
		w.Step()
		for i := range uint64(n) {
			w.RemoveHolder(salvo.Holder(detmath.Mix(i)))
		}
	}
}

// fillPools sets every pool of a new holder.
func fillPools(b *testing.B, n int) func() {
	weapons := make([]salvo.Weapon, n)
	for i := range weapons {
		weapons[i] = salvo.NewWeapon(fmt.Sprint("gun ", i), "rifle", 600)
		weapons[i].AmmoPool = fmt.Sprint(i, " mm")
	}
	w := armedWorld(b, salvo.Arsenal{Weapons: weapons}, nil)
	return func() {
		for i := range weapons {
			check(b, w.SetReserve(1, weapons[i].AmmoPool, 90))
		}
		w.RemoveHolder(1)
	}
}

// mirrorEntities has a bridge add the bodies of new entities, move them and remove them.
func mirrorEntities(b *testing.B, n int) func() {
	w, entities := armedWorld(b, salvo.Arsenal{}, nil), arche.NewWorld()
	link, err := bridge.New(&entities, w)
	check(b, err)
	round, err := link.NewHitbox(spatial.Collider{Shape: spatial.Circle(salvo.Vec{}, 0.4)})
	check(b, err)
	components, all := generic.NewMap2[bridge.Pose, bridge.Hitbox](&entities), make([]arche.Entity, n)
	return func() {
		for i := range all {
			all[i] = components.New()
		}
		for tick := range 2 {
			for i, entity := range all {
				pose, hitbox := components.Get(entity)
				pose.Position, *hitbox = salvo.V(float32(i%100), float32(i/100+tick)).Scale(2), round
			}
			check(b, link.Sync())
			w.Step()
		}
		for _, entity := range all {
			entities.RemoveEntity(entity)
		}
		check(b, link.Sync())
	}
}

// replicateACrowd has bodies come into a client's view, move for some ticks, and vanish. It times both ends.
func replicateACrowd(b *testing.B, n int) func() {
	const ticks = 10
	w := armedWorld(b, salvo.Arsenal{}, discs(spatial.Collider{Body: true, Velocity: salvo.V(0, 1e-3)}, n, 0.004, 0.01))
	server, err := netcode.NewServer(w, netcode.ServerConfig{})
	check(b, err)
	for body := range w.Space().All() {
		check(b, server.SetReplicated(body, true))
	}
	client, err := netcode.NewClient(armedWorld(b, salvo.Arsenal{}, nil), netcode.ClientConfig{})
	check(b, err)
	peer, err := server.Accept()
	check(b, err)
	showUntil := func(visible bool, bodies int) {
		peer.SetFilter(func(netcode.Subject) bool { return visible })
		for tick := 0; tick < ticks || len(client.Bodies()) != bodies; tick++ {
			server.Step()
			peer.Flush(func(packet []byte) { check(b, client.Receive(packet)) })
			client.Advance(time.Second / 60)
			client.Flush(func(packet []byte) { check(b, peer.Receive(packet)) })
			if tick > 100*ticks {
				b.Fatalf("the client has %d bodies, and not %d", len(client.Bodies()), bodies)
			}
		}
	}
	check(b, peer.Watch(salvo.Vec{}, 0))
	return func() {
		showUntil(true, n)
		showUntil(false, 0)
	}
}

// readExtras reads a table of 50 kinds that has n columns of the game's.
func readExtras(b *testing.B, n int) func() {
	var o arsenal.Options
	for i := range n {
		o.Extras = append(o.Extras, fmt.Sprint("stat ", i))
	}
	text := "name,speed," + strings.Join(o.Extras, ",")
	for row := range 50 {
		text += fmt.Sprint("\nkind ", row, ",100", strings.Repeat(",12.5", n))
	}
	files := fstest.MapFS{"projectiles.csv": {Data: []byte(text)}}
	return func() {
		_, err := arsenal.LoadCatalogFS(files, ".", o)
		check(b, err)
	}
}
