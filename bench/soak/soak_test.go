package main

import (
	"errors"
	"io"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/testkit/dice"
	"github.com/salvo-sim/salvo/internal/testkit/siege"
	"github.com/salvo-sim/salvo/internal/tools/cli"
)

func TestCommandLine(t *testing.T) {
	for _, c := range []struct {
		args, says string
		status     int
	}{
		{"rooms -shots 20000", "shots leaked", 0},
		{"rooms -seed 101 -first 78 -shots 3000", "shots leaked", 0}, // a round skims a wall through a link
		{"rooms -shots 0", "-shots 0 is not from 1", 2},
		{"hour -length 1s", "under a minute", 2},
		{"limits -only hitboxes", "at most 256 hitboxes", 0},
		{"limits -only sky", "names no limit", 2},
		{"day", `unknown command "day"`, 2},
		{"", "Usage", 2},
	} {
		var out strings.Builder
		if status := run(strings.Fields(c.args), &out, &out); status != c.status || !strings.Contains(out.String(), c.says) {
			t.Errorf("soak %s: status %d, and it says\n%s", c.args, status, &out)
		}
	}
}

func TestRoomThatLacksAWallLeaks(t *testing.T) {
	for _, sort := range siege.Sorts() {
		open := siege.Sort{Name: sort.Name, Build: func(d *dice.Dice) siege.Room {
			r := sort.Build(d)
			r.Walls = r.Walls[1:]
			return r
		}}
		if err := besiegeRooms(cli.New("", "", io.Discard, io.Discard), []siege.Sort{open}, 1, 0, 2000); !errors.Is(err, cli.ErrFailed) {
			t.Errorf("%s: %v", sort.Name, err)
		}
	}
}

func TestGameDoesEverythingAndLeavesNoGoroutine(t *testing.T) {
	idle := runtime.NumGoroutine()
	g, err := newGame(1)
	for tick := 0; tick < 20*rate && err == nil; tick++ {
		err = g.tick()
	}
	if err != nil {
		t.Fatal(err)
	}
	if c := g.counts; c.Joins <= seats || c.Syncs <= c.Joins || c.WallEdits <= maxRubble {
		t.Errorf("too little happened: %+v", c)
	}
	for field, count := range reflect.ValueOf(g.counts).Fields() {
		if count.Int() < 2 {
			t.Errorf("%s is %d", field.Name, count.Int())
		}
	}
	if awaitGoroutines(idle+1, 0) == nil { // one is the watcher
		t.Error("the workers are not running")
	}
	if err := errors.Join(g.close(), awaitGoroutines(idle, time.Minute)); err != nil {
		t.Error(err)
	}
}

func TestReadingsShowALeak(t *testing.T) {
	var kept [][]byte
	release := make(chan struct{})
	defer close(release)
	for _, c := range []struct {
		leak string
		tick func()
	}{
		{"", func() { kept = [][]byte{make([]byte, 4<<20)} }},
		{"heap", func() { kept = append(kept, make([]byte, 32<<10)) }},
		{"goroutines", func() { go func() { <-release }() }},
	} {
		r, err := watch(io.Discard, readingsInARun, func() error { c.tick(); return nil }, func() error { return nil })
		if err = errors.Join(err, r.checkHeap(io.Discard), r.checkGoroutines()); (err == nil) != (c.leak == "") || err != nil && !strings.Contains(err.Error(), c.leak) {
			t.Errorf("leaking %q: %v", c.leak, err)
		}
	}
	runtime.KeepAlive(kept)
}

func TestLimitsAreRefused(t *testing.T) {
	for _, p := range probes() {
		switch p.name {
		case "points", "materials", "pellets", "guns", "colliders", "sensors", "solids", "bodies-seen": // too large for a quick test
		default:
			if err := p.try(io.Discard, salvo.Config{Capacity: 5000}); err != nil {
				t.Error(err)
			}
		}
	}
	for _, push := range []func(*salvo.World) error{
		func(*salvo.World) error { return nil },
		func(w *salvo.World) error {
			return repeat(2000, func(i int) error { return fire(w, salvo.Shot{Kind: "rifle", Pellets: i}) })
		},
	} {
		if err := (probe{"false", "1024", push}).try(io.Discard, salvo.Config{Capacity: 5000}); !errors.Is(err, cli.ErrFailed) {
			t.Errorf("a limit that is not where it should be gives %v", err)
		}
	}
}
