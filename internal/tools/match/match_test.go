package match

import (
	"os"
	"slices"
	"testing"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/tools/scene"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/netcode"
	"github.com/salvo-sim/salvo/netcode/lag"
)

var (
	slow  = lag.Conditions{Latency: 150 * time.Millisecond, Loss: 0.05}
	awful = lag.Conditions{Latency: 500 * time.Millisecond, Jitter: 100 * time.Millisecond, Loss: 0.25, Duplicate: 0.25}
)

func building() scene.Config {
	return scene.Config{Level: scene.Plan{Floors: 4, Width: 60, Depth: 40}.Build(1), Shooters: 64, Seed: 1, World: salvo.Config{Workers: 1}}
}

func start(t *testing.T, setup scene.Config, c Config) *Match {
	s, err := scene.New(setup)
	if err != nil {
		t.Fatal(err)
	}
	m, err := New(t.Context(), s, setup, c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := m.Close(); err != nil {
			t.Error(err)
		}
	})
	return m
}

func play(t *testing.T, m *Match, ticks int) Figures {
	for range ticks {
		events, err := m.Scene.Tick()
		if err == nil {
			err = m.Play(events)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return m.Figures()
}

func wantZeros(t *testing.T, f Figures) {
	t.Helper()
	if f.Check() != nil || f.Missed != 0 || f.Malformed != 0 || f.RoundsChecked < 100 || f.Accepted == 0 {
		t.Errorf("%+v", f)
	}
}

func eachLevel(t *testing.T, test func(*testing.T, scene.Config)) {
	t.Run("building", func(t *testing.T) { test(t, building()) })
	t.Run("tower", func(t *testing.T) {
		const tower = "../../../../shared/scenes/tower/"
		spawns, err := os.Open(tower + "spawns.csv")
		if err != nil {
			t.Skip("the tower is not beside the checkout: ", err)
		}
		defer spawns.Close()
		setup := building()
		if setup.Level, err = level.Load(tower+"level.csv", level.Options{}); err == nil {
			setup.Level.Spawns, err = level.ReadSpawns("spawns.csv", spawns, level.Options{})
		}
		if err != nil {
			t.Fatal(err)
		}
		test(t, setup)
	})
}

func TestSlowLink(t *testing.T) {
	eachLevel(t, func(t *testing.T, setup scene.Config) {
		f := play(t, start(t, setup, Config{Clients: 16, Conditions: slow}), 400)
		wantZeros(t, f)
		if f.OnBodies < 20 || *f.RewindAgreement != 1 || f.BytesPerShot > 16 || f.CulledShare <= 0.5 || f.Refused != 0 || f.BeyondCap > f.Accepted/20 {
			t.Errorf("agreement %v in %+v", *f.RewindAgreement, f)
		}
	})
}

func TestBytesOfARifleShot(t *testing.T) {
	eachLevel(t, func(t *testing.T, setup scene.Config) {
		setup.Weapon = "rifle"
		if f := play(t, start(t, setup, Config{Clients: 4, Conditions: slow}), 120); f.ShotsSent < 100 || f.BytesPerShot > 16 || f.Corrections > f.ShotsSent/10 {
			t.Errorf("%+v", f)
		}
	})
}

func TestWholePacketBytesFollowTheLoss(t *testing.T) {
	setup := building()
	setup.Weapon = "rifle"
	clean := play(t, start(t, setup, Config{Clients: 4}), 600)
	lossy := play(t, start(t, setup, Config{Clients: 4, Conditions: slow}), 200)
	if clean.WireBytesPerShot < clean.BytesPerShot || clean.WireBytesPerShot > 25 || lossy.WireBytesPerShot < 2*clean.BytesPerShot {
		t.Errorf("on a clean link\n%+v\nand on a lossy one\n%+v", clean, lossy)
	}
}

func TestAwfulLinkAndBlackout(t *testing.T) {
	eachLevel(t, func(t *testing.T, setup scene.Config) {
		m := start(t, setup, Config{Clients: 16, Conditions: awful})
		before := play(t, m, 240)
		wantZeros(t, before)
		m.Blackout(8 * time.Second)
		during := play(t, m, 480)
		after := play(t, m, 240)
		wantZeros(t, after)
		if before.Syncs != 16 || after.Syncs != 32 || after.RoundsChecked < during.RoundsChecked+100 || after.Accepted == during.Accepted {
			t.Errorf("from\n%+v\nthe clients came back to\n%+v", during, after)
		}
	})
}

func TestOverQUIC(t *testing.T) {
	wantZeros(t, play(t, start(t, building(), Config{Clients: 4, Conditions: slow, QUIC: true}), 120))
}

func TestRewindOutByOneTickDisagrees(t *testing.T) {
	for _, skew := range []float64{-1, 1} {
		m := start(t, building(), Config{Clients: 16, Conditions: slow})
		m.control.skew = skew
		if f := play(t, m, 200); *f.RewindAgreement == 1 {
			t.Errorf("a skew of %g goes unnoticed in %+v", skew, f)
		}
	}
}

func TestChecksCanFail(t *testing.T) {
	id := func(n uint32) salvo.ID { return components.NewID(1, n) }
	then := moment{rounds: []place{{id: id(1)}, {id: id(3)}}, players: make([]place, 1)}
	right := []netcode.Round{{ID: id(1)}, {ID: id(3)}}
	hit := netcode.Event{Type: netcode.Hit, Role: netcode.Proxy, ID: id(1)}
	for name, c := range map[string]struct {
		held, shown []netcode.Round
		played      []netcode.Event
		want        truth
	}{
		"nothing wrong":  {held: right, played: []netcode.Event{hit}},
		"drift":          {held: []netcode.Round{{ID: id(1), Position: salvo.V(0x1p-30, 0)}, right[1]}, want: truth{drift: 0x1p-30}},
		"ghosts":         {held: []netcode.Round{right[0], {ID: id(2)}, right[1], {ID: id(4)}}, want: truth{ghosts: 2}},
		"a missed round": {held: right[1:], want: truth{missed: 1}},
		"a twin":         {held: right, shown: []netcode.Round{{Role: netcode.Own, ShotNumber: 1}, {Role: netcode.Predicted, ShotNumber: 1}}, want: truth{ghosts: 1}},
		"flying on":      {held: right, shown: []netcode.Round{{Role: netcode.Proxy, ID: id(1)}}, want: truth{ghosts: 1}},
		"a repeated hit": {held: right, played: slices.Repeat([]netcode.Event{hit}, 2), want: truth{repeated: 1}},
	} {
		got := truth{rounds: map[salvo.ID]*life{id(1): {ended: 5}}}
		got.rounds[id(1)].events[netcode.Hit] = 1
		got.checkHeld(c.held, &then, 0, 30)
		got.checkShown(c.shown, 9)
		got.checkEffects(&player{played: map[effect]int{}}, c.played)
		if got.drift != c.want.drift || got.ghosts != c.want.ghosts || got.missed != c.want.missed || got.repeated != c.want.repeated {
			t.Errorf("%s: %+v", name, got)
		}
	}
}
