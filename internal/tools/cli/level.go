package cli

import (
	"errors"
	"math"
	"strconv"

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
	c.Func("solid", "a `rule` for what is solid in a Tiled map; may be repeated:\nlayer:NAME, name:NAME, class:NAME, property:NAME[=VALUE], shapes or defaults;\n* stands for any text, and ! before a rule excludes what it matches", func(s string) error {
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
