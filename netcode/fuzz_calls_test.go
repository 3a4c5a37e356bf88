package netcode

import (
	"slices"
	"testing"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/testkit/fuzzing"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/netcode/lag"
	"github.com/salvo-sim/salvo/spatial"
)

// calls returns what a game might do between two ticks, each with one byte for its arguments.
func calls(r *rig) []func(p *player, n int) {
	space, saved := r.world.Space(), must(r.world.AppendSnapshot(nil))
	var checkpoint salvo.Checkpoint
	weapons := r.world.Arsenal().Weapons
	point := func(n int) salvo.Vec { return salvo.V(float32(n%16)-7.3, float32(n/16)-7.3) }
	collider := func(n int) spatial.Handle {
		all := append(slices.Collect(space.All()), 0)
		return all[n%len(all)]
	}
	// Errors are of stale handles, empty loadouts and the like, and change nothing.
	return []func(p *player, n int){
		func(_ *player, n int) { r.run(n % 16) },
		func(p *player, n int) { p.SetTrigger(n%4 != 0) },
		func(p *player, n int) { _ = p.SwitchGun(n % 3) },
		func(p *player, _ int) { p.Reload() },
		func(p *player, n int) { p.SetPrediction(n%2 == 0) },
		func(p *player, n int) {
			body, _ := space.Collider(p.body)
			check(p.Aim(salvo.Aim{From: body.Position, Dir: point(n), Muzzle: point(n).Scale(0.1), Velocity: point(255 - n)}))
		},
		func(p *player, n int) { _, _ = p.Send(make([]byte, n*n/4)), p.peer.Send(make([]byte, n*n/4)) },
		func(p *player, n int) {
			check(p.peer.Arm(weapons[n%len(weapons)].Name, weapons[n/16%len(weapons)].Name))
		},
		func(p *player, n int) {
			own := weapons[n%len(weapons)]
			own.Burst, own.ChargeTime, own.AmmoPool = 0, float32(n%3)/10, []string{"", "shells"}[n/128]
			_, _ = p.peer.SetWeapon(n%2, own), p.peer.SetReserve("shells", n%8)
		},
		func(p *player, n int) {
			_, _ = p.peer.RemoveGun(n % 4)
			slot, _ := p.peer.AddGun(weapons[n%len(weapons)].Name)
			_ = p.peer.SetAmmo(slot, n%3)
		},
		func(p *player, n int) {
			_ = p.peer.SetIgnore([]layers.Mask{0, layers.Movement, layers.Projectile}[n%3])
		},
		func(p *player, n int) {
			rule := func(s salvo.Shot, gun salvo.GunState) (salvo.Shot, bool) {
				s.Dir, s.Speed = s.Dir.Rotate(float32(n%8)), float32(n/64*20)
				return s, int(gun.Shots)%4 != n%8
			}
			[]func(ShotRule){p.SetShotRule, r.server.SetShotRule}[n/8%2]([]ShotRule{rule, rule, nil}[n%3])
		},
		func(p *player, n int) { _ = p.peer.Watch(point(n), layers.Floor(n/128)) },
		func(p *player, _ int) {
			p.peer.AppendRewound(nil)
			for _, gun := range p.AppendGuns(p.peer.AppendGuns(nil)) {
				if pool := gun.Weapon.AmmoPool; gun.Ammo < 0 || gun.Ammo > gun.Weapon.Magazine || min(p.Reserve(pool), p.peer.Reserve(pool)) < 0 {
					r.t.Fatalf("there is a gun %+v", gun)
				}
			}
			if slices.ContainsFunc(p.Bodies(), func(body spatial.Collider) bool { return !body.Body }) {
				r.t.Fatalf("a wall is among the bodies %+v", p.Bodies())
			}
		},
		func(p *player, n int) { p.peer.SetMaxRewind(time.Duration(n) * 2 * time.Millisecond) },
		func(p *player, n int) {
			check(p.peer.SetInterest(Interest{Sight: float32(n % 16), Floors: layers.On(layers.Floor(n / 128))}))
		},
		func(p *player, n int) {
			_ = space.Remove(p.body)
			p.body = r.addBody(point(n), 0.4, uint64(n))
			p.peer.SetBody(p.body)
		},
		func(p *player, n int) {
			p.peer.Close()
			p.Reconnect()
			r.connect(p, []lag.Conditions{{}, slow, rough}[n%3], "gauge", "thrown")
		},
		func(p *player, n int) {
			[]*lag.Line{p.up, p.down}[n%2].Blackout(time.Duration(n) * 10 * time.Millisecond)
		},
		func(_ *player, n int) {
			w := weapons[n%len(weapons)]
			_, _ = r.world.Fire(salvo.Shot{Kind: w.Projectile, From: point(n), Dir: point(n * 7 % 256), Pellets: w.Pellets, Spread: w.Spread, Delay: point(n).X})
		},
		func(_ *player, n int) {
			if ids := r.world.Projectiles().ID; len(ids) > 0 {
				_ = r.world.Remove(ids[n%len(ids)])
			}
		},
		func(_ *player, n int) {
			if rows := r.world.Projectiles(); rows.Len() > 0 {
				rows.Velocity[n%rows.Len()] = point(n)
			}
		},
		func(_ *player, n int) {
			a, b := point(n), point(n*7%256).Add(salvo.V(0.5, 0.5))
			shape := []spatial.Shape{spatial.Segment(a, b), spatial.Box(a, b), spatial.Circle(a, 1), spatial.Capsule(a, b, float32(n%2))}[n/2%4]
			_, _ = space.Add(spatial.Collider{Shape: shape, Material: []string{"wood", "Glass", "ice"}[n%3], Link: n%7 == 0, ToFloor: 1 - layers.Floor(min(n%14, 1))})
		},
		func(_ *player, n int) { _ = space.Remove(collider(n)) },
		func(_ *player, n int) { _ = space.Move(collider(n), point(n)) },
		func(_ *player, n int) { _ = space.Teleport(collider(n), point(n).Scale(8)) },
		func(_ *player, n int) { _ = space.Reshape(collider(n), spatial.Circle(point(n), 1)) },
		func(_ *player, n int) { _ = space.SetVelocity(collider(n), point(n)) },
		func(_ *player, n int) { _ = r.server.SetReplicated(collider(n), n < 200) },
		func(p *player, n int) {
			p.peer.SetFilter(func(s Subject) bool { return s.Position.Dot(point(n)) > 1 || int(s.Type) == n%8 })
		},
		func(_ *player, n int) { _ = space.Turn(collider(n), 40*point(n).X) },
		func(_ *player, n int) { _ = space.SetSpin(collider(n), float32(n%3*100)) },
		func(_ *player, n int) { _ = space.SetTop(collider(n), float32(n%3)) },
		func(_ *player, n int) {
			_, _ = space.Add(spatial.Collider{Shape: spatial.Circle(point(n), 2), Sensor: true, Top: float32(n % 2)})
		},
		func(_ *player, n int) {
			_, _ = r.world.Explode(salvo.Explosion{Position: point(n), Radius: 4, Delay: min(point(n).X, 1)})
		},
		func(_ *player, n int) {
			k := salvo.NewKind("bomb", 9)
			k.Gravity, k.Fuse, k.Sticky = 9, float32(n%3)/4, n%3 == 2
			k.Fragment, k.Fragments = "9mm", 1+n%4
			check(r.world.SetArsenal(testArsenal().With(salvo.Arsenal{Kinds: []salvo.Kind{k}})))
			_, _ = r.world.Fire(salvo.Shot{Kind: "bomb", From: point(n), Dir: point(n * 7 % 256), Height: float32(n % 4), Climb: point(n).Y, Delay: point(n).X})
		},
		func(_ *player, n int) { _ = space.SetFloor(collider(n), layers.Floor(n/128)) },
		func(_ *player, n int) {
			changed := testArsenal()
			changed.Kinds[0].Drag, changed.Weapons[0].Magazine = float32(n%4), n/64
			check(r.world.SetArsenal(changed))
		},
		func(_ *player, n int) {
			[]func(){
				func() { saved = must(r.world.AppendSnapshot(nil)) },
				func() { check(r.world.Restore(saved)) },
				func() { check(r.world.Reset()) },
				func() { r.world.Step() },
				space.Clear,
				func() { check(r.world.Save(&checkpoint)) },
				func() { _ = r.world.Rollback(&checkpoint) },
			}[n%7]()
		},
	}
}

// FuzzCalls makes any calls in any order. The rig checks the rounds in every
// frame, and once things have settled each client must have the server's walls.
func FuzzCalls(f *testing.F) {
	for seed := range 12 {
		f.Add(seed%3 == 0, fuzzing.Bytes(seed, 100))
	}
	fuzzing.Run(f, func(t *testing.T, sparing bool, script []byte) {
		var config ServerConfig
		if sparing {
			config.PacketRate = 20
		}
		r := newRigWith(t, config, wallAt(9, "concrete"), wallAt(-9, "metal"))
		r.join(salvo.V(0, 1), lag.Conditions{}, "smg", "bow")
		r.join(salvo.V(3, 0), rough, "ricochet", "explosive")
		all := calls(r)
		r.run(20)
		for script = script[:min(len(script), 200)]; len(script) >= 2; script = script[2:] {
			op := int(script[0])
			all[op/4%len(all)](r.players[op%2], int(script[1]))
			r.run(op / 2 % 2)
		}
		for h := range r.world.Space().All() { // or no client could catch up with it
			check(r.world.Space().SetSpin(h, 0))
		}
		for _, p := range r.players {
			p.SetTrigger(false)
			p.up.Blackout(0)
			p.down.Blackout(0)
		}
		for settled := 0; settled < 120; settled++ {
			r.run(1)
			if r.server.steps > 8000 {
				t.Fatal("the clients never catch up")
			}
			if slices.ContainsFunc(r.players, func(p *player) bool {
				return p.peer.phase != synced || p.Confirmed()+40 < r.world.Tick() || p.peer.Stats().Backlog > 4000
			}) {
				settled = 0
			}
		}
		for _, p := range r.players {
			sameWalls(t, r, p)
			equal(t, "malformed", p.peer.Stats().Malformed+p.Stats().Malformed, 0)
		}
	})
}
