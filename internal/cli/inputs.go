package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/arsenal"
	"github.com/salvo-sim/salvo/internal/scene"
	"github.com/salvo-sim/salvo/level"
)

// A LevelFile is the level that -level, -scale and -solid describe.
type LevelFile struct {
	Path    string
	Options level.Options
}

// LevelFlags defines -level, -scale and -solid.
func (c *Command) LevelFlags() *LevelFile {
	f := &LevelFile{Options: level.Options{Warn: c.Warn}}
	c.StringVar(&f.Path, "level", "", "the level: a table, or a Tiled map in a .tmx, .tmj or .json `file`")
	c.Func("scale", "the `length` of a Tiled map's pixel (default 1)", func(s string) error {
		return parsePositive(s, &f.Options.Scale)
	})
	c.Func("solid", "a `rule` for what is solid in a Tiled map; may be repeated:\nlayer:NAME, name:NAME, class:NAME, property:NAME[=VALUE] or shapes", func(s string) error {
		rule := level.Rule(s)
		f.Options.Solid = append(f.Options.Solid, rule)
		return rule.Validate()
	})
	return f
}

func parsePositive[F float32 | float64](s string, dst *F) error {
	x, err := strconv.ParseFloat(s, 64)
	if *dst = F(x); err != nil || !(*dst > 0 && *dst <= math.MaxFloat32) {
		return errors.New("not a number above zero")
	}
	return nil
}

// Load reads the level. It returns nil if there is no -level.
func (f *LevelFile) Load() (*level.Level, error) {
	if f.Path != "" {
		return level.Load(f.Path, f.Options)
	}
	if f.Options.Scale != 0 || f.Options.Solid != nil {
		return nil, errors.New("-scale and -solid need a -level")
	}
	return nil, nil
}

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
		c.Level = scene.Building(c.Seed)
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

// ArsenalFlag defines -arsenal.
func (c *Command) ArsenalFlag(path *string) {
	c.StringVar(path, "arsenal", "", "add to the built-in arsenal from this `path`: a folder of CSV tables, or an .xlsx workbook")
}

// LoadArsenal reads the arsenal at path, which is empty if path is.
func (c *Command) LoadArsenal(path string) (salvo.Arsenal, error) {
	if path == "" {
		return salvo.Arsenal{}, nil
	}
	return arsenal.Load(path, arsenal.Options{Warn: c.Warn})
}

// WarnOfMaterials warns once of each material of the level that neither a nor
// the built-in arsenal lists.
func (c *Command) WarnOfMaterials(l *level.Level, a salvo.Arsenal) {
	seen := map[string]bool{"": true}
	for _, m := range salvo.Builtin().With(a).Materials {
		seen[strings.ToLower(m.Name)] = true
	}
	for i := range l.Colliders {
		name := l.Colliders[i].Material
		if key := strings.ToLower(name); !seen[key] {
			seen[key] = true
			c.Warn(fmt.Sprintf("material %q is in no table, so it has the defaults", name))
		}
	}
}
