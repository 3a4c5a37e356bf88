package match

import (
	"errors"
	"runtime"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/tools/scene"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/netcode/lag"
	"github.com/salvo-sim/salvo/spatial"
)

const wholeClients = 100

// wholeMatch has two teams, low cover and 20 doors that swing. Like any match, it replicates its bodies.
func wholeMatch(t *testing.T, c lag.Conditions) *Match {
	setup := building()
	setup.Shooters = wholeClients + 10
	for i := range 20 {
		at := salvo.V(float32(i/4*11-22), float32(i%3*10-10))
		mask := layers.On(layers.Floor(i%4)) | layers.Projectile
		setup.Level.Colliders = append(setup.Level.Colliders,
			spatial.Collider{Shape: spatial.Box(salvo.Vec{}, salvo.V(2, 0.1)), Position: at, Spin: 90, Mask: mask, Material: "wood"},
			spatial.Collider{Shape: spatial.Box(salvo.V(3, 3), salvo.V(6, 3.5)), Position: at, Top: 1, Mask: mask, Material: "concrete"},
		)
	}
	m := start(t, setup, Config{Clients: wholeClients, Conditions: c})
	teamOf := func(user uint64) layers.Mask { return layers.Movement << (1 + user/4%2) } // the four floors are dealt in turn
	for _, s := range []*scene.Scene{m.Scene, m.control.scene} {
		space := s.World.Space()
		for h := range space.All() {
			if hitbox, _ := space.Collider(h); hitbox.Body {
				if err := space.SetMask(h, hitbox.Mask|teamOf(hitbox.User)); err != nil {
					t.Fatal(err)
				}
			}
		}
		for i := range s.Shooters {
			shooter := &s.Shooters[i]
			shooter.Ignore, shooter.Height = teamOf(shooter.User), 0.5+float32(i%3)/2
		}
	}
	for _, p := range m.players {
		if err := p.peer.SetIgnore(teamOf(p.shooter.User)); err != nil {
			t.Fatal(err)
		}
	}
	return m
}

func TestWholeMatchOnASlowLink(t *testing.T) {
	f := play(t, wholeMatch(t, slow), 200)
	wantZeros(t, f)
	if f.Syncs != wholeClients || f.OnBodies < 100 || *f.RewindAgreement != 1 {
		t.Errorf("agreement %v in %+v", *f.RewindAgreement, f)
	}
}

func TestWholeMatchOnAnAwfulLink(t *testing.T) {
	f := play(t, wholeMatch(t, awful), 240)
	wantZeros(t, f)
	if f.Syncs != wholeClients {
		t.Errorf("%+v", f)
	}
}

func TestServerTickOfAWholeMatchAllocatesNothing(t *testing.T) {
	const ticks = 60
	m := wholeMatch(t, lag.Conditions{})
	play(t, m, 180)
	var before, after runtime.MemStats
	var allocations uint64
	for range ticks {
		runtime.ReadMemStats(&before)
		events, err := m.Scene.Tick()
		runtime.ReadMemStats(&after)
		allocations += after.Mallocs - before.Mallocs
		if err = errors.Join(err, m.Play(events)); err != nil {
			t.Fatal(err)
		}
	}
	if allocations/ticks > 0 { // rounded down as by testing.AllocsPerRun, since a buffer may still grow
		t.Errorf("%d allocations in %d ticks", allocations, ticks)
	}
}
