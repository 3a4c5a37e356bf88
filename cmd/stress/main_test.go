package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/testkit/shared"
	"github.com/salvo-sim/salvo/internal/tools/cli"
	"github.com/salvo-sim/salvo/internal/tools/samples"
	"github.com/salvo-sim/salvo/internal/tools/scene"
)

func output(ctx context.Context, t *testing.T, args ...string) string {
	t.Helper()
	var out, errs strings.Builder
	if status := run(ctx, args, &out, &errs); status != 0 {
		t.Fatalf("%v: status %d: %s", args, status, &errs)
	}
	return out.String()
}

func reportOf(t *testing.T, args ...string) (r report) {
	t.Helper()
	if err := json.Unmarshal([]byte(output(t.Context(), t, append(args, "-json")...)), &r); err != nil {
		t.Fatal(err)
	}
	return r
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestReportHasEveryPromisedKey(t *testing.T) {
	var object map[string]json.RawMessage
	if err := json.Unmarshal([]byte(output(t.Context(), t, "-ticks", "5", "-verify", "-json")), &object); err != nil {
		t.Fatal(err)
	}
	for key := range strings.FieldsSeq(`ticks shots hits peak_live steps tick_ms_p50 tick_ms_p99 ns_per_step
		allocs_per_tick kernel workers hash verified mismatches`) {
		if object[key] == nil {
			t.Errorf("no %s", key)
		}
	}
}

func TestCounts(t *testing.T) {
	// At 700 rpm the 24th shot comes at 1.97 s.
	if r := reportOf(t, "-weapon", "rifle", "-shooters", "10", "-rate", "30", "-ticks", "60"); r.Shots != 240 || r.Hits < 200 || r.Verified != nil {
		t.Errorf("%+v", r)
	}
	if r := reportOf(t, "-live", "3000", "-ticks", "7", "-workers", "3", "-kernel", "portable"); r.PeakLive != 3000 || r.Steps != 21_000 || r.Workers != 3 || r.Kernel != "portable" {
		t.Errorf("%+v", r)
	}
}

func TestVerifyChangesNeitherHashNorAllocations(t *testing.T) {
	args := []string{"-weapon", "rifle", "-shooters", "40", "-ticks", "200"}
	plain, verified := reportOf(t, args...), reportOf(t, append(args, "-verify")...)
	if verified.Hash != plain.Hash || *verified.Verified < 500 || verified.AllocsPerTick > 0.5 {
		t.Errorf("hash %s, not %s; %d verified; %v allocations", verified.Hash, plain.Hash, *verified.Verified, verified.AllocsPerTick)
	}
}

func TestVerifyAllowsForAServer(t *testing.T) {
	// In this run, late shots bounce as they catch up, and the server moves a grenade's fragments onto its grid.
	if r := reportOf(t, "-skirmish", "-clients", "2", "-shooters", "16", "-ticks", "120", "-verify"); *r.Verified == 0 {
		t.Error("nothing was verified")
	}
}

func TestVerifyFailsOnAWrongEvent(t *testing.T) {
	world, err := scene.New(scene.Config{Shooters: 20, Live: 20, Weapon: "rifle"})
	if err != nil {
		t.Fatal(err)
	}
	v := newVerifier(&session{options: new(options), scene: world})
	events, err := world.Tick()
	events[0].Position = events[0].Position.Add(salvo.V(1, 1))
	var r report
	if err = errors.Join(err, v.observe(events), v.finish(&r)); !errors.Is(err, cli.ErrFailed) || *r.Mismatches != 1 {
		t.Errorf("%d mismatches, and the error %v", *r.Mismatches, err)
	}
}

func TestPublicLevelsVerify(t *testing.T) {
	for _, args := range [][]string{
		{"-level", shared.Path(t, "scenes/tower/level.csv"), "-spawns", shared.Path(t, "scenes/tower/spawns.csv")},
		{"-level", shared.Path(t, "tiled/kidscancode-zombie-shooter/maps/level1.tmx"), "-solid", "name:wall"},
	} {
		if r := reportOf(t, append(args, "-ticks", "40", "-verify")...); r.Hits < 100 || *r.Verified < 1000 {
			t.Errorf("%v: %d hits, %d verified", args, r.Hits, *r.Verified)
		}
	}
}

func TestMeterCountsOnlySteadyTicks(t *testing.T) {
	kept := make([][]byte, 0, 1000)
	m := newMeter(200, 60)
	for range 200 {
		m.beginTick()
		kept = append(kept, make([]byte, 100))
		m.pause()
		kept = append(kept, make([]byte, 100), make([]byte, 100))
		m.resume()
		m.endTick(1)
	}
	m.close()
	if m.steadyTicks() != 100 || m.allocs < 100 || m.allocs > 150 {
		t.Errorf("%d allocations in %d ticks, of %d in all", m.allocs, m.steadyTicks(), len(kept))
	}
}

func TestSerialShare(t *testing.T) {
	for _, c := range []struct {
		wall, cpu float64
		cores     int
		want      float64
	}{{100, 100, 2, 1}, {50, 100, 2, 0}, {62.5, 100, 2, 0.25}, {43.75, 100, 4, 0.25}, {300, 100, 2, 1}} {
		if got := serialShare(c.wall, c.cpu, c.cores); got != c.want {
			t.Errorf("%+v gives %v", c, got)
		}
	}
	measurable := min(runtime.NumCPU(), runtime.GOMAXPROCS(0)) > 1 && cpuTime() > 0
	for workers, want := range map[string]bool{"1": false, "2": measurable} {
		if r := reportOf(t, "-live", "5000", "-weapon", "rifle", "-ticks", "5", "-workers", workers); (r.SerialShare != nil) != want {
			t.Errorf("%s workers give the share %v", workers, r.SerialShare)
		}
	}
}

func TestAnInterruptedRunStillReportsAndWritesItsFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	const name = "<i>&.csv"
	write(t, name, "shape,x1,y1,x2,y2\nbox,0,0,1,1\nbox,9,9,10,10\n")
	ctx, cancel := context.WithTimeout(t.Context(), time.Second/2)
	defer cancel()
	out := output(ctx, t, "-level", name, "-ticks", "1000000000", "-shooters", "20", "-live", "5000", "-weapon", "rifle",
		"-cpuprofile", "cpu", "-memprofile", "mem", "-trace", "trace", "-report", "page")
	if !strings.Contains(out, "interrupted") || !strings.Contains(out, "Hits by floor") {
		t.Errorf("the report is:\n%s", out)
	}
	read := func(name string) []byte {
		data, err := os.ReadFile(name)
		if len(data) == 0 {
			t.Fatalf("%s is empty (%v)", name, err)
		}
		return data
	}
	read("trace")
	if _, err := profile.ParseData(read("mem")); err != nil {
		t.Error(err)
	}
	if shares, _, err := samples.BySystem(read("cpu")); len(shares) == 0 || purposes()[shares[0].System] == "" {
		t.Errorf("the profile has the systems %v (%v)", shares, err)
	}
	page := string(read("page"))
	if strings.Contains(page, "<i>") || !strings.Contains(page, "&lt;i&gt;&amp;.csv") || strings.Count(page, `src="data:image/png;`) != 3 {
		t.Errorf("the page starts:\n%.2500s", page)
	}
}

// start runs the command until the test ends. The function that it returns
// waits for a line on standard error that holds some text.
func start(t *testing.T, args ...string) (await func(text string) string) {
	r, w := io.Pipe()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	status := make(chan int, 1)
	go func() {
		status <- run(ctx, args, io.Discard, w)
		w.Close()
	}()
	t.Cleanup(func() {
		cancel()
		if rest, _ := io.ReadAll(r); <-status != 0 {
			t.Errorf("%v failed: %s", args, rest)
		}
	})
	lines := bufio.NewScanner(r)
	return func(text string) string {
		t.Helper()
		for lines.Scan() {
			if strings.Contains(lines.Text(), text) {
				return lines.Text()
			}
		}
		t.Fatalf("it never said %q", text)
		return ""
	}
}

func TestWatchReloadsAndRefuses(t *testing.T) {
	dir := t.TempDir()
	table := write(t, filepath.Join(dir, "projectiles.csv"), "name,speed\nrifle,500\n")
	await := start(t, "-arsenal", dir, "-watch", "-shooters", "4")
	await("watching")
	write(t, table, "name,speed\nrifle,600\n")
	await("arsenal reloaded")
	write(t, table, "name,speed\nrifle,-1\n")
	await("save refused")
	await("column speed")
}

func TestLiveProfiles(t *testing.T) {
	await := start(t, "-pprof", "localhost:0", "-ticks", "1000000000", "-shooters", "4")
	_, url, _ := strings.Cut(await("profiles at"), "profiles at ")
	response, err := http.Get(url + "heap")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if _, err := profile.Parse(response.Body); err != nil {
		t.Error(err)
	}
}

func TestBadInputIsNamedAndPrintsNoReport(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "none.csv", "x,y\n")
	write(t, "high.csv", "x,y,floor\n0,0,32\n")
	for args, want := range map[string]string{
		"-ticks 0":                     "-ticks 0",
		"-shooters -1":                 "-shooters -1",
		"-live -5":                     "-live -5",
		"-shooters 1000000":            "-shooters 1000000 is not from 1 to 131072",
		"-live 99999999999":            "-live",
		"-rate 1e9":                    "is not from 1 to 4000",
		"-scale 1e-30 -level none.csv": "scale 1e-30 is not from",
		"-workers -1":                  "workers -1",
		"-rate NaN":                    "-rate",
		"-kernel neon":                 "neon",
		"-weapon riffle":               `"rifle"`,
		"-watch":                       "needs an -arsenal",
		"-arsenal absent":              "absent",
		"-level absent.tmx":            "absent.tmx",
		"-spawns none.csv":             "no spawn points",
		"-spawns high.csv":             "line 2, column floor",
		"-cpuprofile absent/f":         "absent/f",
		"-report absent/f":             "absent/f",
		"-pprof not-loopback:0":        "not a loopback address",
		"-unheard-of":                  "-unheard-of",
	} {
		var out, errs strings.Builder
		if status := run(t.Context(), strings.Fields(args), &out, &errs); status != 2 || out.Len() > 0 || !strings.Contains(errs.String(), want) {
			t.Errorf("%s: status %d, output %q, and not %q in %q", args, status, &out, want, &errs)
		}
	}
}
