package cli

import (
	"cmp"
	"fmt"
	"io"

	"github.com/salvo-sim/salvo/internal/tools/scene"
	"github.com/salvo-sim/salvo/level"
)

// A Stage is the level and the places to stand that a load test runs on.
type Stage struct {
	*LevelFile
	command *Command
	spawns  string
}

// StageFlags defines the flags of a level, and -spawns.
func (c *Command) StageFlags() *Stage {
	s := &Stage{LevelFile: c.LevelFlags(), command: c}
	c.StringVar(&s.spawns, "spawns", "", "a table of places to stand, in this `file` (default the level's own, or free places)")
	return s
}

// Name returns what a report calls the level.
func (s *Stage) Name() string { return cmp.Or(s.Path, "generated building") }

// pixelsPerMetre sizes the shooters in a Tiled map that has no -scale.
const pixelsPerMetre = 32

// Set sets the Level and Metre of c. With no -level, that is the building of c.Seed.
func (s *Stage) Set(c *scene.Config) (err error) {
	if c.Level, err = s.Load(); err != nil {
		return err
	}
	if c.Level == nil {
		c.Level = c.Building()
	}
	if tiled := c.Level.Origins != nil; tiled && s.Options.Scale == 0 {
		c.Metre = pixelsPerMetre
	}
	if s.spawns != "" {
		c.Level.Spawns, err = ReadTable(s.command, s.spawns, readSpawns)
		if err == nil && len(c.Level.Spawns) == 0 {
			err = fmt.Errorf("%s has no spawn points", s.spawns)
		}
	}
	return err
}

func readSpawns(name string, r io.Reader, warn func(string)) ([]level.Spawn, error) {
	return level.ReadSpawns(name, r, level.Options{Warn: warn})
}
