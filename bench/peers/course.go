package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/salvo-sim/salvo/internal/tools/cli"
	"github.com/salvo-sim/salvo/internal/tools/outline"
	"github.com/salvo-sim/salvo/internal/tools/scene"
	"github.com/salvo-sim/salvo/internal/tools/script"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A course is what every contestant runs on.
type course struct {
	name  string
	scene scene.Config // with its level and seed
	walls []wall
	heats [contests]heat
}

// A wall is a segment, the one shape that every peer has.
type wall struct {
	a, b spatial.Vec
	mask layers.Mask
}

func (w wall) stops(floor layers.Floor) bool { return layers.Shots(floor).Match(w.mask) }

const (
	rifleStep = 790.0 / 60

	// raysToATick divides -rays, to give the rays in each tick among moving bodies: 1,000 by default.
	raysToATick = 50
)

func (o *options) loadCourse() (*course, error) {
	c := &course{name: o.stage.Name(), scene: scene.Config{Seed: o.seed}}
	err := o.stage.Set(&c.scene)
	if err != nil {
		return nil, err
	}
	c.walls = outlines(c.scene.Level.Colliders)
	for contest, source := range [...]struct {
		file string
		step float32
	}{rifle: {o.rifleRays, rifleStep}, slow: {o.slowRays, 0.5}} {
		var rays []script.Ray
		if source.file == "" {
			rays, err = c.generate(o.rays, source.step)
		} else {
			rays, err = readRays(o.Command, source.file)
		}
		if err != nil {
			return nil, err
		}
		c.heats[contest] = firstHits(c.walls, rays)
	}
	if o.wants("piercing") {
		if c.heats[piercing] = allHits(c.walls, c.heats[rifle].rays); len(c.heats[piercing].rays) == 0 {
			o.Note("skipping piercing: every ray grazes a wall")
		}
	}
	if o.wants("moving") {
		c.heats[moving] = amongRunners(o.bodies, max(o.rays/raysToATick, 1), o.seed)
	}
	return c, nil
}

func readRays(c *cli.Command, file string) ([]script.Ray, error) {
	rays, err := cli.ReadTable(c, file, script.ReadRays)
	if err == nil && (len(rays) == 0 || slices.ContainsFunc(rays, func(r script.Ray) bool { return r.Radius != 0 || r.From == r.To })) {
		err = fmt.Errorf("%s: the peers need at least one ray, and each with a length and no radius", file)
	}
	return rays, err
}

// outlines turns obstacles into segments, with 16 of them for a full circle.
func outlines(colliders []spatial.Collider) (walls []wall) {
	for _, c := range colliders {
		if c.Link {
			continue
		}
		points := outline.Of(&c, 8)
		for i := 1; i < len(points); i++ {
			if points[i-1] != points[i] {
				walls = append(walls, wall{points[i-1], points[i], c.Mask})
			}
		}
	}
	return walls
}

// generate returns steps of the given length, each picked from the flight of
// a shot that is fired at random from a place to stand.
func (c *course) generate(n int, step float32) ([]script.Ray, error) {
	config := c.scene
	config.Shooters = 4096
	crowd, err := scene.New(config)
	if err != nil {
		return nil, err
	}
	space, err := newSpace(colliders(c.walls))
	if err != nil {
		return nil, err
	}
	const farthest = 100
	rng, rays := rand.New(rand.NewPCG(config.Seed, uint64(math.Float32bits(step)))), make([]script.Ray, n)
	for i := range rays {
		s, dir := &crowd.Shooters[rng.IntN(len(crowd.Shooters))], scene.Direction(rng.Uint64()).Unit()
		hit, err := space.Cast(spatial.Ray{From: s.From, To: s.From.Add(dir.Scale(farthest)), Filter: layers.Shots(s.Floor)})
		if err != nil {
			return nil, err
		}
		if hit.Collider == 0 {
			hit.T = 1
		}
		from := s.From.Add(dir.Scale(step * float32(rng.IntN(1+int(hit.T*farthest/step)))))
		rays[i] = script.Ray{From: from, To: from.Add(dir.Scale(step)), Floor: s.Floor}
	}
	return rays, nil
}
