package level

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/salvo-sim/salvo/internal/tiled"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// Options adjust how a level is read. The zero value is ready to use.
// Scale, Solid and Decide are for Tiled maps; with a table they draw a warning.
type Options struct {
	Layers layers.Names // the names that the game has already given to layers
	Warn   func(string) // told of what is doubtful but not wrong; may be nil

	// Scale is the length of a pixel in the game's units, from 0.000001 to
	// 32,768. Zero means 1.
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

// Load reads the level at path: a Tiled map if its name ends in .tmx, .tmj or
// .json, and otherwise a table. A map may refer to tilesets and templates
// anywhere on the disk, so use [LoadFS] for one that is not to be trusted.
func Load(path string, o Options) (*Level, error) {
	name := filepath.ToSlash(path)
	return load(name, o, func(wanted string) (io.ReadCloser, error) {
		// Opening a pipe or a device could block for good.
		if info, err := os.Stat(wanted); wanted != name && err == nil && !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is not a regular file", wanted)
		}
		return os.Open(wanted)
	})
}

// LoadFS is like [Load], but reads nothing outside fsys.
func LoadFS(fsys fs.FS, name string, o Options) (*Level, error) {
	return load(name, o, func(wanted string) (io.ReadCloser, error) {
		if !fs.ValidPath(wanted) || strings.Contains(wanted, ":/") {
			return nil, &fs.PathError{Op: "open", Path: wanted, Err: errors.New("not a path inside the file system")}
		}
		return fsys.Open(wanted)
	})
}

// Read is like [Load] for the content of the named file. It opens no file, so
// it refuses a map that has external tilesets or templates.
func Read(name string, r io.Reader, o Options) (*Level, error) {
	return load(name, o, func(wanted string) (io.ReadCloser, error) {
		if wanted != name {
			return nil, errors.New("a reader has no files beside it: use Load or LoadFS")
		}
		return io.NopCloser(r), nil
	})
}

// An opener opens the level's file, or one that it refers to.
type opener = func(name string) (io.ReadCloser, error)

func load(name string, o Options, open opener) (*Level, error) {
	l, err := decode(name, o, open)
	if err != nil {
		return nil, err
	}
	if err := checkMaterials(l.Colliders); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return l, nil
}

func decode(name string, o Options, open opener) (*Level, error) {
	if o.Scale = cmp.Or(o.Scale, 1); !(o.Scale >= minScale && o.Scale <= spatial.MaxCoordinate) {
		return nil, fmt.Errorf("scale %g is not from %g to %d", o.Scale, minScale, spatial.MaxCoordinate)
	}
	if o.Warn == nil {
		o.Warn = func(string) {}
	}
	rules, err := parseRules(o.Solid)
	if err != nil {
		return nil, err
	}
	switch strings.ToLower(filepath.Ext(name)) {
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
