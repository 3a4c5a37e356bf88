package host

import (
	"slices"
	"testing"

	"github.com/salvo-sim/salvo/examples/arena/internal/game"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/spatial"
)

// click fires once, and waits for the outcome.
func (tb *table) click(s *seat, target spatial.Vec) {
	s.Target = target
	tb.play(20)
	s.Trigger = true
	tb.play(2)
	s.Trigger = false
	tb.play(100)
}

func TestSandbagsHideWhoeverCrouches(t *testing.T) {
	tb := newTable(t, Config{Level: yard(func(p plan) { p.sandbags(11, 0, 0, 4) })}, 2)
	shooter, target := tb.seats[0], tb.seats[1]
	shooter.Latency = 150
	for _, c := range []struct {
		shooterCrouches, targetCrouches bool
		health                          uint8
	}{{false, true, 100}, {true, true, 100}, {true, false, 100}, {false, false, 80}} {
		shooter.Crouch, target.Crouch = c.shooterCrouches, c.targetCrouches
		tb.play(30)
		tb.click(shooter, spatial.V(12, 2))
		if seen := shooter.frame.Fighters[0]; seen.Health != c.health || seen.Crouching != c.targetCrouches || seen.Team != game.Red {
			t.Errorf("%+v: the target is seen as %+v", c, seen)
		}
	}
}

func TestAGrenadeClearsAWallThatStopsBullets(t *testing.T) {
	tb := newTable(t, Config{Level: yard(func(p plan) { p.brickWall(7, 0, 0, 4) })}, 2)
	shooter, target := tb.seats[0], tb.seats[1]
	tb.click(shooter, spatial.V(12, 2))
	shooter.draw("thrown")
	tb.click(shooter, spatial.V(11, 2))
	if got := target.frame.Me.Health; got != 10 {
		t.Errorf("the target has health %d, want what one grenade leaves", got)
	}
}

func TestBarrelsExplodeInAChainAndTheShooterScores(t *testing.T) {
	tb := newTable(t, Config{Level: yard(func(p plan) { p.barrels(6, 6, 9, 5, 11, 3) })}, 2)
	shooter := tb.seats[0]
	tb.click(shooter, spatial.V(6, 6))
	if shooter.cues["blast"] != 3 || shooter.frame.Kills != 1 || shooter.frame.Score != [2]uint16{1, 0} {
		t.Errorf("the shooter saw %v, and the score is %v", shooter.cues, shooter.frame.Score)
	}
}

func TestDoorsStopShotsUntilSomeoneComes(t *testing.T) {
	tb := newTable(t, Config{Level: yard(func(p plan) { p.doors(6, 0.6, 0, 3) })}, 2)
	shooter, target := tb.seats[0], tb.seats[1]
	tb.click(shooter, spatial.V(12, 2))
	if got := target.frame.Me.Health; got != game.FullHealth {
		t.Errorf("behind shut doors the target has health %d", got)
	}
	shooter.Right = 1
	tb.play(25)
	shooter.Right = 0
	reach := float32(0)
	for range 30 {
		tb.play(1)
		for _, leaf := range target.frame.Built {
			reach = max(reach, leaf.Hi.X)
		}
	}
	tb.click(shooter, spatial.V(12, 2))
	if got := target.frame.Me.Health; got != 80 || reach < 7.5 || target.cues["break"] > 0 {
		t.Errorf("the target has health %d, saw a leaf swing as far as x = %g, and had the cues %v", got, reach, target.cues)
	}
}

func TestBotsKeepAwayFromTheOnlySpawnPoint(t *testing.T) {
	l := yard(func(plan) {})
	l.Spawns = []level.Spawn{{Position: spatial.V(2, 2)}}
	match, err := NewMatch(Config{Level: l, Bots: 24})
	check(t, err)
	for range 2 {
		_, err = match.Join(func([]byte) {})
		check(t, err)
	}
	check(t, match.Step())
	fighters := match.living()
	first := fighters[slices.IndexFunc(fighters, func(f game.Fighter) bool { return !f.Bot })]
	for _, f := range fighters {
		if room := distance(f.Place, first.Place); f.Bot && room < 6 || f.ID != first.ID && room < 2*game.Radius {
			t.Errorf("%+v is %g m from the first player", f, room)
		}
	}
}
