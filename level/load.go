package level

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/salvo-sim/salvo/internal/tiled"
	"github.com/salvo-sim/salvo/layers"
)

// Options adjust how a level is read. The zero value is ready to use.
// Scale, Solid and Decide are for Tiled maps; with a table they draw a warning.
type Options struct {
	Layers layers.Names // the names that the game has already given to layers
	Warn   func(string) // told of what is doubtful but not wrong; may be nil

	// Scale is the length of a pixel in the game's units. Zero means 1.
	Scale float32

	// Solid says what is solid: whatever any of the rules matches. With no
	// rules, that is tiles' collision shapes, whatever has the layer name,
	// name or class wall, walls, collision, collisions or solid, and whatever
	// has a true solid or collides property.
	Solid []Rule

	// Decide, if not nil, has the last word on every item of the map, solid
	// or not. It is given the verdict of the rules and of the item's properties.
	Decide func(Item, Verdict) Verdict
}

// Load reads the level in a file: a Tiled map if its name ends in .tmx, .tmj or
// .json, and otherwise a table. A map may refer to tilesets and templates
// anywhere on the disk, so use [LoadFS] for one that is not to be trusted.
func Load(file string, o Options) (*Level, error) {
	name := filepath.ToSlash(file)
	return load(name, o, func(wanted string) (fs.File, error) {
		// Opening a pipe or a device could block for good.
		if info, err := os.Stat(wanted); wanted != name && err == nil && !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is not a regular file", wanted)
		}
		return os.Open(wanted)
	})
}

// LoadFS is like [Load], but reads nothing outside fsys.
func LoadFS(fsys fs.FS, name string, o Options) (*Level, error) {
	return load(name, o, func(wanted string) (fs.File, error) {
		if !fs.ValidPath(wanted) || strings.Contains(wanted, ":/") {
			return nil, &fs.PathError{Op: "open", Path: wanted, Err: errors.New("not a path inside the file system")}
		}
		return fsys.Open(wanted)
	})
}

func load(name string, o Options, open func(string) (fs.File, error)) (*Level, error) {
	if o.Scale = cmp.Or(o.Scale, 1); !(o.Scale > 0 && o.Scale <= math.MaxFloat32) {
		return nil, fmt.Errorf("scale %g is not a finite number above 0", o.Scale)
	}
	if o.Warn == nil {
		o.Warn = func(string) {}
	}
	rules, err := parseRules(o.Solid)
	if err != nil {
		return nil, err
	}
	switch strings.ToLower(path.Ext(name)) {
	case ".tmx", ".tmj", ".json":
		m, err := tiled.Read(name, open)
		if err != nil {
			return nil, err
		}
		return convert(name, m, rules, o)
	}

	if o.Scale != 1 {
		o.Warn(fmt.Sprintf("%s: scale %g is ignored: a table is in the game's units", name, o.Scale))
	}
	if len(o.Solid) > 0 || o.Decide != nil {
		o.Warn(name + ": rules for what is solid are ignored: every row of a table is taken")
	}
	f, err := open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return readTable(name, f, o.Layers, o.Warn)
}
