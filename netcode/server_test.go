package netcode

import (
	"testing"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/netcode/lag"
	"github.com/salvo-sim/salvo/spatial"
)

func TestServerOutlivesTheLossOfItsHistory(t *testing.T) {
	level := []spatial.Collider{wallAt(-5, "wood"), wallAt(-6, "glass")}
	for name, upset := range map[string]func(r *rig){
		"cleared": func(r *rig) { r.world.Space().Clear() },
		"cleared in a hook": func(r *rig) {
			at := r.world.Tick()
			r.world.AddSystem(func(b salvo.Batch) {
				if b.World.Tick() == at {
					b.World.Space().Clear()
				}
			})
		},
		"turned off": func(r *rig) { r.world.Space().KeepHistory(0) },
		"replaced": func(r *rig) {
			other := (&rig{level: []spatial.Collider{wallAt(-7, "ice"), wallAt(-8, "wood")}}).load(salvo.Config{})
			check(r.world.Space().UnmarshalBinary(must(other.Space().MarshalBinary())))
		},
		"restored to before the server": func(r *rig) {
			check(r.world.Restore(must(r.load(salvo.Config{}).AppendSnapshot(nil))))
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, level...)
			p := r.join(salvo.Vec{}, slow, "rifle")
			r.run(40)
			upset(r)
			r.run(20)
			space := r.world.Space()
			_ = space.Remove(p.body) // if it is still there
			p.peer.SetBody(r.addBody(salvo.Vec{}, 0.4, 1))
			doomed := must(space.AddAll([]spatial.Collider{wallAt(3, "metal"), wallAt(9, "concrete")}))[0]
			r.run(20)
			check(space.Remove(doomed))
			r.run(60)
			sameWalls(t, r, p)
			p.tap()
			r.run(30)
			if hits := p.heard(Hit); len(hits) != 1 || hits[0].Material != "concrete" || r.shots[0].Shot.Delay > -17 {
				t.Errorf("the shot %+v gave %+v", r.shots, hits)
			}
		})
	}
}

func TestWorldThatIsSteppedWithoutItsServerIsNotTracked(t *testing.T) {
	r := newRig(t, wallAt(2, "concrete"))
	r.run(2)
	for range 100 {
		must(r.world.Fire(salvo.Shot{Kind: "rifle", Dir: east}))
		r.world.Step()
	}
	if n := len(r.server.tracker.tracks); n > 1 {
		t.Errorf("the server holds %d rounds that have ended", n)
	}
}

func TestStepFromAHookDoesNothing(t *testing.T) {
	r := newRig(t)
	p := r.join(salvo.V(0, 5), lag.Conditions{})
	r.world.AddSystem(func(salvo.Batch) { r.server.Step() })
	must(r.world.Fire(salvo.Shot{Kind: "bolt", Dir: east}))
	r.run(30)
	equal(t, "syncs", len(p.heard(Synced)), 1)
	equal(t, "rounds", len(p.Rounds()), 1)
}

func TestHookThatPanicsStartsClientsAfresh(t *testing.T) {
	r := newRig(t)
	p := r.join(salvo.V(0, 5), slow, "bow")
	r.run(60)
	broken := true
	r.world.AddSystem(func(b salvo.Batch) {
		if broken && b.Len() > 0 {
			broken = false
			panic("in the game")
		}
	})
	p.tap()
	func() {
		defer func() { equal(t, "panic", recover(), "in the game") }()
		r.run(30)
	}()
	r.run(30)
	if rounds := p.Rounds(); len(rounds) != 1 || rounds[0].Role != Own || len(p.heard(Muzzle)) != 1 {
		t.Errorf("it shows %+v after %+v", rounds, p.played)
	}
}

func TestColliderThatIsGoneIsReportedAsWhatItWas(t *testing.T) {
	for _, body := range []bool{false, true} {
		for _, user := range []uint64{0, 7} {
			r := newRig(t)
			target := must(r.world.Space().Add(spatial.Collider{Shape: spatial.Circle(salvo.V(5, 0), 1), Body: body, User: user}))
			p := r.join(salvo.Vec{}, slow, "rifle")
			r.run(60)
			p.tap()
			r.run(3)
			check(r.world.Space().Remove(target))
			r.run(30)
			if hits := p.heard(Hit); len(hits) != 1 || hits[0].Body != body {
				t.Errorf("body %t, user %d: %+v", body, user, hits)
			}
		}
	}
}

func TestVictimIsToldOfTheHitThatRemovesIt(t *testing.T) {
	r := newRig(t)
	p := r.join(salvo.V(20, 0), slow)
	check(p.peer.SetInterest(Interest{Sight: 0.01, Whizz: 0.01, Earshot: 0.01}))
	must(r.world.Space().Add(spatial.Collider{Shape: spatial.Circle(salvo.V(0, 2), 0.3), PartOf: p.body, User: 5}))
	check(r.world.Register(salvo.NewKind("lethal", 500), salvo.Factory{Impact: func(b salvo.Batch) { check(b.World.Space().Remove(p.body)) }}))
	r.run(30)
	must(r.world.Fire(salvo.Shot{Kind: "lethal", From: salvo.V(0, 2), Dir: east}))
	r.run(30)
	if hits := p.heard(Hit); len(hits) != 1 || hits[0].ColliderUser != 5 {
		t.Errorf("it heard %+v", hits)
	}
}

func TestDelayedShotIsHeardWhenItIsFired(t *testing.T) {
	r := newRig(t)
	p := r.join(salvo.V(-45, 0), slow)
	r.run(30)
	must(r.world.Fire(salvo.Shot{Kind: "gauge", Dir: east, Delay: 50.5, Pellets: 3}))
	late := r.join(salvo.V(-5, 0), slow)
	r.run(90)
	for p, want := range map[*player]float64{p: 80, late: 80.5} {
		if sounds := p.heard(Muzzle); len(sounds) != 1 || sounds[0].Time != want {
			t.Errorf("it heard %+v", sounds)
		}
	}
}

func TestDefaultsSuitEveryTickRate(t *testing.T) {
	for _, rate := range []float64{1, 4, 10, 20, 128, 4000} {
		config := salvo.Config{Rate: rate}
		r := &rig{level: []spatial.Collider{wallAt(5, "concrete")}}
		r.world = r.load(config)
		server, err := NewServer(r.world, ServerConfig{})
		if err != nil {
			t.Errorf("at %g Hz: %v", rate, err)
			continue
		}
		peer, client := must(server.Accept()), must(NewClient(r.load(config), ClientConfig{}))
		peer.SetBody(r.addBody(salvo.Vec{}, 0.4, 1))
		check(peer.Arm("rifle"))
		check(client.Aim(salvo.Aim{Dir: east}))
		for tick := range 60 {
			server.Step()
			peer.Flush(func(packet []byte) { check(client.Receive(packet)) })
			client.SetTrigger(tick == 50)
			client.Advance(time.Duration(1e9 / rate))
			client.Flush(func(packet []byte) { check(peer.Receive(packet)) })
		}
		if stats := peer.Stats(); stats.Refused > 0 || stats.Syncs != 1 || stats.Shots == 0 {
			t.Errorf("at %g Hz: %+v", rate, stats)
		}
	}
}

func TestConfigMakesAServerLikeItsOwn(t *testing.T) {
	for _, rewind := range []time.Duration{-time.Second, 0, time.Second} {
		first := must(NewServer(must(salvo.New(salvo.Config{})), ServerConfig{MaxRewind: rewind}))
		second := must(NewServer(must(salvo.New(salvo.Config{})), first.Config()))
		equal(t, "the copy's configuration", second.config, first.config)
	}
}

func TestGamesRelayRunsBeforeTheServers(t *testing.T) {
	r := newRig(t)
	p := r.join(salvo.V(0, 5), slow)
	rearmed := 0
	r.world.SetRelay(salvo.Relay{
		Launch: func(_ salvo.ID, s salvo.Shot) salvo.Shot {
			s.Dir = salvo.V(0, -1)
			return s
		},
		Rearmed: func() { rearmed++ },
	})
	r.run(30)
	check(r.world.SetArsenal(oddKinds()))
	must(r.world.Fire(salvo.Shot{Kind: "curved", Speed: 5, Dir: east}))
	r.run(30)
	if held := p.AppendConfirmed(nil); len(held) != 1 || held[0].Velocity.X != 0 || p.peer.Stats().Corrections != 0 {
		t.Errorf("it holds %+v, with %+v", held, p.peer.Stats())
	}
	equal(t, "changes of arsenal that the game heard of", rearmed, 1)
}
