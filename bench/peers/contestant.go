package main

import (
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/salvo-sim/salvo/internal/tools/script"
	"github.com/salvo-sim/salvo/internal/tools/timing"
)

// A contestant is one way to cast rays, and how it has done so far.
type contestant struct {
	family string // "salvo", or the name that -skip takes
	name   string
	cast   caster
	sample int // if not zero, it is slow enough to be given only this many rays

	nanos         [rayLengths]timing.Series // a ray
	wrong, judged [rayLengths]int
}

// A caster casts the rays at least leastPasses times and for at least the
// given time. It returns where each ray hit, and the nanoseconds of each pass.
type caster func(rays []script.Ray, least time.Duration) (t []float32, passes timing.Series, err error)

const leastPasses = 3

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
func (c *contestant) run(course *course, length rayLength, turn time.Duration) error {
	h := course.heats[length]
	if c.sample > 0 && c.sample < len(h.rays) {
		h = heat{h.rays[:c.sample], h.want[:c.sample]}
	}
	if c.family != "salvo" {
		h = h.byFloor()
	}
	runtime.GC() // so that nobody pays for another's garbage
	t, passes, err := c.cast(h.rays, turn)
	if err != nil {
		return err
	}
	c.nanos[length] = append(c.nanos[length], passes.Median()/float64(len(h.rays)))
	c.wrong[length], c.judged[length] = max(c.wrong[length], h.wrong(t)), len(h.rays)
	return nil
}

// oneAtATime makes a caster of a function that casts a single ray.
func oneAtATime(cast func(*script.Ray) float32) caster {
	return func(rays []script.Ray, least time.Duration) ([]float32, timing.Series, error) {
		t := make([]float32, len(rays))
		passes, err := timing.Passes(leastPasses, least, func() error {
			for i := range rays {
				t[i] = cast(&rays[i])
			}
			return nil
		})
		return t, passes, err
	}
}
