//go:build !js

package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/salvo-sim/salvo/level"
)

// serve runs the arena on loopback until stop is called or the test ends.
func serve(t *testing.T, o options) (url string, stop func()) {
	_, err := os.ReadDir("internal/client") // only another process compiles it, so the test cache would miss its changes
	check(t, err)
	o.addr = "127.0.0.1:0"
	ctx, cancel := context.WithCancel(t.Context())
	ready, ended := make(chan string, 1), make(chan error, 1)
	go func() { ended <- run(ctx, o, func(url string) { ready <- url }) }()
	select {
	case url = <-ready:
	case err := <-ended:
		t.Fatal(err)
	}
	stop = sync.OnceFunc(func() {
		cancel()
		check(t, <-ended)
	})
	t.Cleanup(stop)
	return url, stop
}

// In the range, player 1 stands at (4, 5) and player 2 at (10, 5). Player 3 is
// right between them, but a floor up.
func TestPlayersInChromium(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the client and starts a browser")
	}
	browser := startChromium(t)
	url, stop := serve(t, options{level: "testdata/range.tmx", tiled: level.Options{Scale: 0.1}})
	shooter := openTab(t, browser, url, 800, 500)
	target := openTab(t, browser, url, 800, 500)
	upstairs := openTab(t, browser, url, 800, 500)
	_, err := shooter.Activate()
	check(t, err)
	shooter.eval(`document.getElementById("latency").value = 300`)
	shooter.await("frame.meters.roundMs >= 280 && frame.fighters.length === 3")

	roles, damage := shoot(shooter, target)
	if roles != `["predicted"]` {
		t.Errorf("the frame after the click has the rounds %s, want a predicted one", roles)
	}
	if damage != 20 {
		t.Errorf("the target took %d damage, want the 20 of one pistol round", damage)
	}
	if got := upstairs.eval("[frame.me.floor, frame.me.health]"); got != "[1,100]" {
		t.Errorf("the floor and health of the player upstairs are %s", got)
	}

	shooter.eval(`document.getElementById("prediction").click()`)
	if roles, damage := shoot(shooter, target); roles != "[]" || damage != 20 {
		t.Errorf("without prediction, the next frame has the rounds %s and the target takes %d", roles, damage)
	}

	drawEverything(shooter)
	upstairs.checkConsole()
	check(t, upstairs.Close())
	shooter.await(`frame.fighters.map((f) => f.id).sort().join() === "1,2"`)
	target.checkConsole()
	stop()
	shooter.await(`document.getElementById("notice").textContent.startsWith("Connection lost")`)
}

// In the yard, which is given no scale, player 1 stands at (4, 3) and player 2 at (12, 3).
// Player 3 is between them, and of player 1's team. A wall 2 m high runs along y = 8.
func TestTeamsAndGrenadesInChromium(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the client and starts a browser")
	}
	browser := startChromium(t)
	url, _ := serve(t, options{level: "testdata/yard.tmx"})
	shooter := openTab(t, browser, url, 1024, 600)
	enemy := openTab(t, browser, url, 400, 300)
	friend := openTab(t, browser, url, 400, 300)
	_, err := shooter.Activate()
	check(t, err)
	shooter.await(`frame.fighters.map((f) => f.team).sort().join() === "0,0,1"`)
	shooter.eval(`{
		window.cues = [];
		addEventListener("arenaframe", (e) => cues.push(...e.detail.frame.cues));
	}`)

	shooter.fireUntil(12, 3, "frame.fighters.find((f) => f.id === 2)?.health < 100")
	enemy.await("frame.me.health < 100")
	if got := friend.eval("frame.me.health"); got != "100" {
		t.Errorf("the team-mate in the line of fire has health %s", got)
	}

	shooter.fireUntil(4, 13, `cues.some((cue) => cue.material === "brick")`)
	check(t, shooter.Keyboard.Type(input.Digit5))
	shooter.await(`frame.weapons[frame.gun.weapon] === "thrown"`)
	shooter.fireUntil(4, 13, `cues.some((cue) => cue.type === "blast")`)
	if got := shooter.eval(`Math.round(cues.find((cue) => cue.type === "blast").at.Y)`); got != "13" {
		t.Errorf("the grenade exploded at y = %s, and not beyond the wall where it was aimed", got)
	}

	checkSmallWindow(shooter)
	shooter.checkConsole()
}

// checkSmallWindow checks that nothing is hidden or cut off, and that the arrows only walk.
func checkSmallWindow(p *tab) {
	const hidden = `[...document.querySelectorAll("header, footer, aside")].filter((e) => {
		const box = e.getBoundingClientRect(), view = document.getElementById("view").getBoundingClientRect();
		const covers = box.left < view.right - 1 && box.top < view.bottom - 1 && box.bottom > view.top + 1;
		return covers || box.bottom > innerHeight + 1 || e.scrollHeight > e.clientHeight || e.scrollWidth > e.clientWidth;
	}).map((e) => e.tagName)`
	if got := p.eval(hidden); got != "[]" {
		p.t.Errorf("%s cover the view or are cut off", got)
	}
	p.eval(`document.getElementById("latency").focus()`)
	check(p.t, p.Keyboard.Press(input.ArrowRight))
	p.await("frame.me.at.X > 4.2")
	check(p.t, p.Keyboard.Release(input.ArrowRight))
	if got := p.eval(`document.getElementById("latency").valueAsNumber`); got != "0" {
		p.t.Errorf("walking has set the round trip to %s", got)
	}
}

func TestAMapWithNoScaleGetsOneAndAHint(t *testing.T) {
	var hint string
	l, err := loadLevel(options{level: "testdata/yard.tmx"}, func(warning string) { hint += warning })
	check(t, err)
	if at := l.Spawns[0].Position; at.X != 4 || !strings.Contains(hint, "-scale") {
		t.Errorf("the first spawn point is at %v, and the hint is %q", at, hint)
	}
}

// watchShot keeps the first frame after a click, and notes any refusal.
const watchShot = `{
	const shot = window.shot = { ammo: frame.gun.ammo };
	addEventListener("pointerdown", () => addEventListener("arenaframe", (e) => {
		shot.refused ||= e.detail.frame.cues.some((cue) => cue.text === "shot refused");
		shot.frame ??= e.detail.frame;
	}), { once: true });
}`

// shoot fires one pistol round. It returns the roles of the rounds in the next
// frame, and the health that the target lost.
func shoot(shooter, target *tab) (roles string, damage int) {
	t := shooter.t
	health := func() (n int) {
		_, err := fmt.Sscan(target.eval("frame.me.health"), &n)
		check(t, err)
		return n
	}
	// Turns travel in order with shots: once everyone has seen one, all that came before it is settled.
	turn := func(x, y float64, heading int) {
		shooter.pointAt(x, y)
		target.await(fmt.Sprintf("Math.abs(frame.fighters.find((f) => f.id === 1).heading - %d) < 2", heading))
	}
	for range 3 {
		turn(10, 5, 0)
		before := health()
		shooter.eval(watchShot)
		check(t, shooter.Mouse.Click(proto.InputMouseButtonLeft, 1))
		shooter.await("shot.frame")
		turn(4, 9, 90)
		turn(4, 1, -90)
		// If the machine stalls just then, the gun waits for the server, or the server finds the shot too old.
		if shooter.eval("shot.frame.gun.ammo < shot.ammo && !shot.refused") == "true" {
			return shooter.eval("shot.frame.rounds.map((r) => r.role)"), before - health()
		}
	}
	t.Fatal("three clicks fired no shot that the server accepted")
	return "", 0
}

// drawEverything has the page draw its overlays, a blast on a body and a salvo, for the console to judge.
func drawEverything(p *tab) {
	p.eval(`["grid", "rewound", "interest"].forEach((id) => document.getElementById(id).click())`)
	p.eval(`{
		window.played = { blast: 0, muzzle: 0 };
		addEventListener("arenaframe", (e) => e.detail.frame.cues.forEach((cue) => played[cue.type]++));
	}`)
	check(p.t, p.Keyboard.Type(input.Digit9))
	p.fireUntil(10, 5, "played.blast > 0")
	p.eval(`document.getElementById("salvo").click()`)
	p.await("played.muzzle > 300 && !frame.salvo")
}
