package host

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salvo-sim/salvo/arsenal"
	"github.com/salvo-sim/salvo/examples/arena/internal/client"
	"github.com/salvo-sim/salvo/examples/arena/internal/game"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/spatial"
)

// A table is a match and real clients, on a virtual clock.
type table struct {
	*testing.T
	match *Match
	seats []*seat
	now   time.Duration
}

type seat struct {
	client.Controls
	client *client.Client
	player *Player
	frame  client.Frame
	cues   map[string]int
	err    error // from the match
}

func newTable(t *testing.T, c Config, players int) *table {
	match, err := NewMatch(c)
	check(t, err)
	tb := &table{T: t, match: match}
	for range players {
		s := &seat{Controls: client.Controls{Prediction: true, Compensation: true}, cues: map[string]int{}}
		s.client = client.New(func(packet []byte) { s.err = match.Receive(s.player, packet) })
		s.player, err = match.Join(func(packet []byte) { s.client.Receive(tb.now, packet) })
		check(t, err)
		tb.seats = append(tb.seats, s)
	}
	tb.play(30)
	return tb
}

func (tb *table) play(ticks int) {
	tb.Helper()
	for range ticks {
		tb.now += game.Tick
		check(tb.T, tb.match.Step())
		for _, s := range tb.seats {
			var err error
			s.frame, err = s.client.Frame(tb.now, s.Controls)
			check(tb.T, err)
			check(tb.T, s.err)
			for _, cue := range s.frame.Cues {
				s.cues[cue.Type]++
			}
			s.Salvo = false
		}
	}
}

func (s *seat) draw(weapon string) { s.Weapon = slices.Index(s.frame.Weapons, weapon) }

// yard returns a level with spawn points at (2, 2) and (12, 2), and whatever is drawn.
func yard(draw func(plan)) *level.Level {
	l := &level.Level{Spawns: []level.Spawn{{Position: spatial.V(2, 2)}, {Position: spatial.V(12, 2)}}}
	plan{l, 0}.pillar("concrete", 30, 30, 1)
	draw(plan{l, 0})
	return l
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyCompensationHitsARunnerAt300ms(t *testing.T) {
	for compensation, want := range map[bool]uint8{true: 80, false: 100} {
		tb := newTable(t, Config{Level: yard(func(plan) {})}, 2)
		shooter, runner := tb.seats[0], tb.seats[1]
		shooter.Latency, shooter.Compensation, shooter.Rewound = 300, compensation, true
		tb.play(180)
		runner.Down = 1
		tb.play(40)
		shooter.Target, shooter.Trigger = shooter.frame.Fighters[0].At, true
		tb.play(40)
		if got := runner.frame.Me.Health; got != want {
			t.Errorf("with compensation %t the runner's health is %d, want %d", compensation, got, want)
		}
		if then := shooter.frame.Rewound; len(then) != 1 || (then[0].At.Sub(shooter.Target).Len() < 0.15) != compensation {
			t.Errorf("with compensation %t a shot at %v met the hitboxes %v", compensation, shooter.Target, then)
		}
	}
}

func TestStepsArePredictedUpAndDownStairs(t *testing.T) {
	tb := newTable(t, Config{Level: yard(func(p plan) { p.stairs(3, 2) })}, 1)
	s := tb.seats[0]
	s.Latency, s.Loss = 300, 0.2
	for _, leg := range []struct{ right, floor int8 }{{1, 1}, {-1, 0}} {
		s.Right = leg.right
		tb.play(60)
		s.Right = 0
		tb.play(2)
		predicted := s.frame.Me.Place
		if predicted == s.player.Place {
			t.Error("the client is not ahead of the server")
		}
		tb.play(60)
		if predicted != s.player.Place || int8(predicted.Floor) != leg.floor {
			t.Errorf("the client predicted %v and the server has %v, want floor %d", predicted, s.player.Place, leg.floor)
		}
	}
}

func TestWallsBreakAndComeBack(t *testing.T) {
	tb := newTable(t, Config{Level: yard(func(p plan) { p.crate("wood", 6, 2, 0) })}, 2)
	shooter, target := tb.seats[0], tb.seats[1]
	shooter.draw("rifle")
	shooter.Target, shooter.Trigger = spatial.V(12, 2), true
	tb.play(50) // four rounds for the crate, and three for the target
	shooter.Trigger = false
	if target.cues["break"] != 1 || target.frame.Me.Health != 0 || shooter.frame.Kills != 1 {
		t.Errorf("the target saw %v and has health %d; the shooter has %d kills", target.cues, target.frame.Me.Health, shooter.frame.Kills)
	}
	tb.play(rebuildTicks)
	if tb.match.sees(game.Place{At: spatial.V(4, 2)}, spatial.V(8, 2), 0) || target.frame.Me.Health != game.FullHealth {
		t.Error("the crate and the target are not both back")
	}
}

func TestASalvoEmptiesEveryMagazine(t *testing.T) {
	tb := newTable(t, Config{Level: Building()}, 1)
	s := tb.seats[0]
	s.Latency, s.Loss, s.Salvo = 300, 0.1, true
	fired, seen := 0, 0
	for range 5 * game.Rate {
		tb.play(1)
		fired, seen = fired+len(tb.match.world.Discharges()), max(seen, len(s.frame.Fighters))
	}
	if want := crowdSize / 5 * (3*32 + 30 + 12); fired != want {
		t.Errorf("the crowd fired %d rounds, want %d", fired, want)
	}
	if seen != crowdSize+1 || s.frame.Salvo || s.frame.Me.Health != game.FullHealth {
		t.Errorf("the player saw %d fighters, and is left with %+v", seen, s.frame)
	}
	for _, cue := range []string{"muzzle", "impact", "whizz", "sound", "break"} {
		if s.cues[cue] == 0 {
			t.Errorf("there was no %s cue", cue)
		}
	}
}

func TestBotsFightAndEveryWeaponFires(t *testing.T) {
	tb := newTable(t, Config{Level: Building(), Bots: 24}, 1)
	s := tb.seats[0]
	for slot, weapon := range s.frame.Weapons {
		s.Weapon = slot
		fired := false
		for tick := 0; tick < 10*game.Rate && !fired; tick++ {
			s.Trigger = tick%2 == 0
			tb.play(1)
			_, gun := s.player.peer.Gun()
			fired = gun.Weapon.Name == weapon && gun.Shots > 0
		}
		if !fired {
			t.Errorf("the %s did not fire", weapon)
		}
	}
	s.Trigger = false
	tb.play(20 * game.Rate)
	if !slices.ContainsFunc(tb.match.bots, func(b *bot) bool { return b.kills > 0 }) {
		t.Error("no bot has a kill")
	}
}

func TestASavedArsenalReachesThePlayer(t *testing.T) {
	dir := t.TempDir()
	save := func(weapon string) {
		check(t, os.WriteFile(filepath.Join(dir, "weapons.csv"), []byte("name,projectile,rpm\n"+weapon+"\n"), 0o600))
	}
	save("musket,9mm,3")
	watcher, err := arsenal.Watch(dir, arsenal.Options{})
	check(t, err)
	defer watcher.Close()
	warning := ""
	tb := newTable(t, Config{Level: Building(), Arsenal: watcher, Warn: func(w string) { warning = w }}, 1)
	playUntil := func(done func() bool) {
		for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(time.Millisecond) {
			if tb.play(1); time.Now().After(deadline) {
				t.Fatalf("the player has %v, and the warning is %q", tb.seats[0].frame.Weapons, warning)
			}
		}
	}
	save("minigun,plasma,3000")
	playUntil(func() bool { return strings.Contains(warning, "plasma") })
	save("minigun,9mm,3000")
	playUntil(func() bool { return slices.Contains(tb.seats[0].frame.Weapons, "minigun") })
	tb.seats[0].draw("minigun")
	tb.seats[0].Trigger = true
	playUntil(func() bool { return tb.seats[0].frame.Meters.Fired >= 45 })
}

func TestALevelNeedsRoomButNoSpawnPoints(t *testing.T) {
	l := Building()
	l.Spawns = nil
	if me := newTable(t, Config{Level: l}, 1).seats[0].frame.Me; me.Health == 0 {
		t.Errorf("the player is %+v", me)
	}
	l = new(level.Level)
	plan{l, 0}.crate("wood", 0, 0, 0)
	if _, err := NewMatch(Config{Level: l}); err == nil || !strings.Contains(err.Error(), "no room") {
		t.Errorf("a solid level gives %v", err)
	}
}
