package main

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/salvo-sim/salvo/internal/tools/script"
	"github.com/salvo-sim/salvo/internal/tools/timing"
)

// A contestant is one way to cast rays, and how it has done so far.
type contestant struct {
	family   string // "salvo", or the name that -skip takes
	name     string
	contests []contest // those that it enters
	cast     caster
	sample   int // if not zero, it is slow enough to be given only this many rays

	nanos         [contests]timing.Series // a ray; or a tick, among moving bodies
	wrong, judged [contests]int
}

// A caster runs a heat at least its leastPasses times and for at least the given
// time. It returns where each ray hit, and the nanoseconds of each pass.
type caster func(h *heat, least time.Duration) (answers, timing.Series, error)

var errNotInstalled = errors.New("not installed")

// enter returns the contestants that are wanted and installed.
func (o *options) enter(c *course, dir string) ([]*contestant, error) {
	all, err := enterSalvo(c.walls)
	if err != nil {
		return nil, err
	}
	bench := workshop{dir, c.walls}
	for _, peer := range []struct {
		family string
		enter  func() ([]*contestant, error)
	}{
		{"embree", func() ([]*contestant, error) { return bench.enterEmbree(o.embree) }},
		{"box2d", bench.enterBox2D},
		{"plain", func() ([]*contestant, error) { return enterPlain(c.walls), nil }},
		{"cp", func() ([]*contestant, error) { return enterChipmunk(c.walls), nil }},
		{"godot", bench.enterGodot},
	} {
		if !o.wants(peer.family) {
			continue
		}
		entered, err := peer.enter()
		if errors.Is(err, errNotInstalled) {
			o.Note(fmt.Sprintf("skipping %s: %v", peer.family, err))
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", peer.family, err)
		}
		for _, e := range entered {
			e.family, all = peer.family, append(all, e)
		}
	}
	return all, nil
}

// run gives the contestant its turn at one heat. Salvo takes the rays as they
// come; for the peers they are sorted by floor beforehand, at no charge.
func (c *contestant) run(course *course, contest contest, turn time.Duration) error {
	h := course.heats[contest]
	if len(h.rays) == 0 || !slices.Contains(c.contests, contest) {
		return nil
	}
	if c.sample > 0 && c.sample < len(h.rays) {
		h.rays, h.want = h.rays[:c.sample], h.want[:c.sample]
	}
	if c.family != "salvo" {
		h.sortByFloor()
	}
	runtime.GC() // so that nobody pays for another's garbage
	got, passes, err := c.cast(&h, turn)
	if err != nil {
		return err
	}
	c.nanos[contest] = append(c.nanos[contest], passes.Median()/float64(cmp.Or(len(h.lap), len(h.rays))))
	c.wrong[contest], c.judged[contest] = max(c.wrong[contest], h.wrong(got)), len(h.rays)
	return nil
}

// oneAtATime makes a caster of a function that finds the first hit of a single ray.
func oneAtATime(cast func(*script.Ray) float32) caster {
	return func(h *heat, least time.Duration) (answers, timing.Series, error) {
		t := make([]float32, len(h.rays))
		passes, err := timing.Passes(h.leastPasses(), least, func() error {
			for i := range h.rays {
				t[i] = cast(&h.rays[i])
			}
			return nil
		})
		return firsts(t), passes, err
	}
}
