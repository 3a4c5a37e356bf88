//go:build !js

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"
)

// patience is how long anything may take on a busy machine.
const patience = 2 * time.Minute

// startChromium starts a headless browser that ends with the test.
func startChromium(t *testing.T) *rod.Browser {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("there is no chromium on PATH")
	}
	profile, err := os.MkdirTemp("", "salvo-chromium-")
	check(t, err)
	t.Cleanup(func() { os.RemoveAll(profile) }) // unlike t.TempDir, it forgives a child that is still writing
	cmd := exec.CommandContext(t.Context(), path,
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--remote-debugging-port=0", "--user-data-dir="+profile)
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 5*time.Second
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // it was interrupted

	var address []string // a port and a path
	await(t, "Chromium to listen", func() bool {
		text, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
		address = strings.Fields(string(text))
		return len(address) == 2
	})
	browser := rod.New().Context(t.Context()).NoDefaultDevice().ControlURL("ws://127.0.0.1:" + address[0] + address[1])
	check(t, browser.Connect())
	return browser
}

// A tab is one player's page. In its scripts, frame and camera are the latest.
type tab struct {
	*rod.Page
	t *testing.T

	mu     sync.Mutex
	errors []string // from the console
}

func openTab(t *testing.T, browser *rod.Browser, url string, width, height int) *tab {
	page, err := browser.Page(proto.TargetCreateTarget{})
	check(t, err)
	p := &tab{Page: page, t: t}
	go page.EachEvent(
		func(e *proto.RuntimeExceptionThrown) {
			p.note(true, e.ExceptionDetails.Text, e.ExceptionDetails.Exception)
		},
		func(e *proto.RuntimeConsoleAPICalled) { p.note(true, string(e.Type), e.Args...) }, // as a Go panic does
		func(e *proto.LogEntryAdded) { p.note(e.Entry.Level == proto.LogLogEntryLevelError, e.Entry.Text) },
	)()
	check(t, page.SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: width, Height: height}))
	_, err = page.EvalOnNewDocument(`addEventListener("arenaframe", (e) => Object.assign(window, e.detail))`)
	check(t, err)
	check(t, page.Navigate(url))
	p.await("window.frame?.me.health > 0")
	return p
}

func (p *tab) note(bad bool, text string, details ...*proto.RuntimeRemoteObject) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, d := range details {
		if d != nil {
			text += fmt.Sprint(" ", d.Description, d.Value)
		}
	}
	if bad {
		p.errors = append(p.errors, text)
	}
}

func (p *tab) checkConsole() {
	p.t.Helper()
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.errors) > 0 {
		p.t.Fatalf("the console has:\n%s", strings.Join(p.errors, "\n"))
	}
}

// eval returns the value of a JavaScript expression, as JSON.
func (p *tab) eval(expression string) string {
	p.t.Helper()
	result, err := p.Timeout(patience).Eval("() => " + expression)
	check(p.t, err)
	return result.Value.JSON("", "")
}

func (p *tab) await(condition string) {
	p.t.Helper()
	await(p.t, condition, func() bool {
		p.checkConsole()
		return p.eval("Boolean("+condition+")") == "true"
	})
}

// pointAt moves the mouse to a place in the level.
func (p *tab) pointAt(x, y float64) {
	p.t.Helper()
	pixel, err := p.Eval(`(x, y) => [(x - camera.x) * camera.scale, (y - camera.y) * camera.scale + camera.canvas.offsetTop]`, x, y)
	check(p.t, err)
	check(p.t, p.Mouse.MoveTo(proto.Point{X: pixel.Value.Get("0").Num(), Y: pixel.Value.Get("1").Num()}))
}

// fireUntil clicks at a place in the level, time and again.
func (p *tab) fireUntil(x, y float64, condition string) {
	p.t.Helper()
	p.pointAt(x, y)
	await(p.t, condition, func() bool {
		check(p.t, p.Mouse.Click(proto.InputMouseButtonLeft, 1))
		p.checkConsole()
		return p.eval("Boolean("+condition+")") == "true"
	})
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
