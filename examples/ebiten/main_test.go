package main

import (
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/arsenal"
	"github.com/salvo-sim/salvo/level"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheGamePlaysItselfInAWindow(t *testing.T) {
	if _, err := exec.LookPath("xvfb-run"); err != nil {
		t.Skip("there is no xvfb-run to open a window in: install Debian's xvfb, xauth and libgl1-mesa-dri")
	}
	screenshot := filepath.Join(t.TempDir(), "horde.png")
	out, err := exec.CommandContext(t.Context(), "xvfb-run", "-a", "go", "run", ".", "-debug", "-frames", "40", "-screenshot", screenshot).CombinedOutput()
	if err != nil || !strings.Contains(string(out), "kills") {
		t.Fatalf("%v\n%s", err, out)
	}
	file, err := os.Open(screenshot)
	check(t, err)
	defer file.Close()
	picture, err := png.Decode(file)
	check(t, err)

	green := 0 // only enemies are
	for y := range screenHeight {
		for x := range screenWidth {
			if r, g, b, _ := picture.At(x, y).RGBA(); g > r+0x2000 && g > b+0x2000 {
				green++
			}
		}
	}
	if green < 1000 {
		t.Errorf("only %d pixels show enemies", green)
	}
}

func TestShotsPierceBounceAndKillInEveryRound(t *testing.T) {
	warn := func(warning string) { t.Error(warning) }
	courtyard, err := level.Load("data/courtyard.tmx", level.Options{Scale: 1.0 / pixelsPerMetre, Warn: warn})
	check(t, err)
	weapons, err := arsenal.Load("data/arsenal", arsenal.Options{Extras: []string{"colour"}, Warn: warn})
	check(t, err)
	g, err := newGame(courtyard, weapons)
	check(t, err)
	for round := range 2 {
		var outcomes []salvo.Outcome
		for range 200 {
			check(t, g.tick(g.autopilot(), func(e salvo.Event, _ bool) { outcomes = append(outcomes, e.Outcome) }))
		}
		if g.kills == 0 || g.enemyCount < 1000 || !slices.Contains(outcomes, salvo.OutcomePierced) || !slices.Contains(outcomes, salvo.OutcomeBounced) {
			t.Errorf("round %d: %d kills and %d enemies, or no shot has pierced, or none has bounced", round, g.kills, g.enemyCount)
		}
		check(t, g.bridge.Sync())
		if bodies := g.world.Space().Len() - len(courtyard.Colliders); bodies != g.enemyCount {
			t.Errorf("round %d: %d enemies have %d bodies", round, g.enemyCount, bodies)
		}
		check(t, g.start())
	}
}

func TestASavedTableChangesTheWeaponsUnlessItIsBad(t *testing.T) {
	folder := t.TempDir()
	check(t, os.CopyFS(folder, os.DirFS("data/arsenal")))
	weapons, err := arsenal.Watch(folder, arsenal.Options{})
	check(t, err)
	defer weapons.Close()
	g, err := newGame(&level.Level{Spawns: []level.Spawn{{}}}, weapons.Arsenal())
	check(t, err)
	a := app{game: g, view: &view{game: g}, weapons: weapons}
	saveAndAwait := func(row string, seen func() bool) {
		check(t, os.WriteFile(filepath.Join(folder, "weapons.csv"), []byte("name,projectile,rpm\n"+row), 0o666))
		for deadline := time.Now().Add(time.Minute); !seen(); a.reloadWeapons() {
			if time.Now().After(deadline) {
				t.Fatalf("nothing came of the row %q; the notice is %q", row, a.view.notice)
			}
			time.Sleep(10 * time.Millisecond)
		}
	}
	saveAndAwait("lance,bolt,quick", func() bool { return strings.Contains(a.view.notice, "quick") })
	saveAndAwait("lance,bolt,77", func() bool {
		return a.view.notice == "" && slices.Contains(g.world.Arsenal().Weapons, salvo.NewWeapon("lance", "bolt", 77))
	})
}
