package main

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/salvo-sim/salvo/internal/tools/scene"
	"github.com/salvo-sim/salvo/internal/tools/timing"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// The peers that are not Go run as programs of their own, compiled when they
// are needed so that this module builds without them.
//
//go:embed native
var native embed.FS

// A workshop is the folder in which external peers are built and run.
//
// A peer reads the file "job": a jobHeader, the walls, the rays, a jobCrowd, and the
// bodies' positions in each tick. It writes the file "answers", all float32: the first hit of
// each ray, or else all its hits and then a miss; and then the nanoseconds of each pass.
// Both are little-endian.
type workshop struct {
	dir   string
	walls []wall
}

type jobHeader struct{ Walls, Rays, LeastPasses, LeastMicros uint32 }

type jobCrowd struct {
	Ticks, Bodies uint32
	Radius        float32
}

// A jobLine is a wall or a ray.
type jobLine struct {
	From, To           spatial.Vec
	Floors, StopsShots uint32
}

func newJobLine(from, to spatial.Vec, mask layers.Mask) jobLine {
	return jobLine{from, to, uint32(mask & layers.AllFloors), uint32(mask & layers.Projectile / layers.Projectile)}
}

func (w workshop) enterEmbree(prefix string) (entered []*contestant, err error) {
	flags := []string{"-lembree4"}
	if prefix != "" {
		if prefix, err = filepath.Abs(prefix); err != nil {
			return nil, err
		}
		lib := filepath.Join(prefix, "lib")
		flags = append(flags, "-I", filepath.Join(prefix, "include"), "-L", lib, "-Wl,-rpath,"+lib)
	}
	program, err := w.compile("embree", "Embree 4 was not found; give its folder with -embree", flags...)
	if err != nil {
		return nil, err
	}
	// Left to itself, Embree avoids AVX-512 on CPUs that slow down for it.
	for _, variant := range []struct{ suffix, width, config string }{
		{"1", "1", "threads=1"},
		{"8", "8", "threads=1"},
		{"16", "16", "threads=1"},
		{"16, simd512", "16", "threads=1,frequency_level=simd512"},
	} {
		entered = append(entered,
			&contestant{name: "Embree, rtcIntersect" + variant.suffix, contests: firstHitContests(), cast: w.caster(program, "first", variant.width, variant.config)},
			&contestant{name: "Embree, rtcOccluded" + variant.suffix, contests: []contest{piercing}, cast: w.caster(program, "all", variant.width, variant.config)},
		)
	}
	return entered, nil
}

func (w workshop) enterBox2D() ([]*contestant, error) {
	program, err := w.compile("box2d", "Box2D 2.4 was not found; Debian has it as libbox2d-dev", "-lbox2d")
	if err != nil {
		return nil, err
	}
	return []*contestant{
		{name: "Box2D 2.4", contests: firstHitContests(), cast: w.caster(program)},
		{name: "Box2D 2.4, b2DynamicTree", contests: []contest{moving}, cast: w.caster(program, "1")},
		{name: "Box2D 2.4, b2DynamicTree, looser boxes", contests: []contest{moving}, cast: w.caster(program, "3")},
	}, nil
}

func (w workshop) enterGodot() ([]*contestant, error) {
	program, err := exec.LookPath("godot3-server")
	if err != nil {
		return nil, fmt.Errorf("%w: godot3-server is not on the PATH", errNotInstalled)
	}
	if err := errors.Join(w.unpack("godot.gd"), os.WriteFile(filepath.Join(w.dir, "project.godot"), nil, 0o600)); err != nil {
		return nil, err
	}
	return []*contestant{{
		name: "Godot 3, cast again with an ignore list", contests: firstHitContests(), sample: 2000, cast: w.caster(program, "--script", "godot.gd"),
	}}, nil
}

func (w workshop) unpack(name string) error {
	source, err := native.ReadFile("native/" + name)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(w.dir, name), source, 0o600)
}

// compile builds a peer with $CXX or c++, and returns the program's path.
func (w workshop) compile(name, ifAbsent string, flags ...string) (string, error) {
	compiler, err := exec.LookPath(cmp.Or(os.Getenv("CXX"), "c++"))
	if err != nil {
		return "", fmt.Errorf("%w: there is no C++ compiler", errNotInstalled)
	}
	if err := errors.Join(w.unpack("job.h"), w.unpack(name+".cpp")); err != nil {
		return "", err
	}
	program := filepath.Join(w.dir, name)
	args := append([]string{"-std=c++17", "-O3", "-march=native", "-DNDEBUG", "-o", program, program + ".cpp"}, flags...)
	switch out, err := exec.Command(compiler, args...).CombinedOutput(); {
	case bytes.Contains(out, []byte("peer not installed")):
		return "", fmt.Errorf("%w: %s", errNotInstalled, ifAbsent)
	case err != nil:
		return "", fmt.Errorf("%s: %w\n%s", compiler, err, out)
	}
	return program, nil
}

// patience is how long a peer may overrun its turn before it is taken to have hung.
const patience = 2 * time.Minute

// caster returns the caster that runs a program on a job.
func (w workshop) caster(program string, args ...string) caster {
	return func(h *heat, least time.Duration) (answers, timing.Series, error) {
		if err := w.writeJob(h, least); err != nil {
			return nil, nil, err
		}
		ctx, cancel := context.WithTimeout(context.Background(), least+patience)
		defer cancel()
		cmd := exec.CommandContext(ctx, program, args...)
		// Godot would otherwise leave its settings and logs in the user's home.
		cmd.Dir, cmd.Env = w.dir, append(os.Environ(), "XDG_DATA_HOME="+w.dir, "XDG_CONFIG_HOME="+w.dir, "XDG_CACHE_HOME="+w.dir)
		if out, err := cmd.CombinedOutput(); err != nil {
			return nil, nil, fmt.Errorf("%w\n%s", err, out)
		}
		return w.takeAnswers(h)
	}
}

func (w workshop) writeJob(h *heat, least time.Duration) error {
	var lines []jobLine
	for _, wall := range w.walls {
		lines = append(lines, newJobLine(wall.a, wall.b, wall.mask))
	}
	for _, r := range h.rays {
		lines = append(lines, newJobLine(r.From, r.To, layers.Shots(r.Floor).All))
	}
	header := jobHeader{uint32(len(w.walls)), uint32(len(h.rays)), uint32(h.leastPasses()), uint32(least.Microseconds())}
	crowd := jobCrowd{uint32(len(h.lap)), uint32(len(h.runners)), scene.RunnerRadius}
	var job bytes.Buffer
	for _, part := range []any{header, lines, crowd, slices.Concat(h.lap...)} {
		if err := binary.Write(&job, binary.LittleEndian, part); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(w.dir, "job"), job.Bytes(), 0o600)
}

// takeAnswers reads the answers and removes them, so that they cannot be taken
// for the next peer's.
func (w workshop) takeAnswers(h *heat) (got answers, passes timing.Series, err error) {
	path := filepath.Join(w.dir, "answers")
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	values := make([]float32, len(data)/4)
	if _, err := binary.Decode(data, binary.LittleEndian, values); err != nil {
		return nil, nil, err
	}
	if h.everyHit {
		got, values = lists(values, len(h.rays))
	} else {
		rays := min(len(h.rays), len(values))
		got, values = firsts(values[:rays]), values[rays:]
	}
	if len(values) < h.leastPasses() {
		return nil, nil, errors.New("the answers are cut short")
	}
	for _, nanos := range values {
		passes = append(passes, float64(nanos))
	}
	return got, passes, os.Remove(path)
}
