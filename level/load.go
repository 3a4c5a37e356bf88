package level

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/salvo-sim/salvo/internal/load/storage"
	"github.com/salvo-sim/salvo/internal/load/tiled"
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

	// Solid says what is solid: whatever a rule takes and none excludes. With
	// no rule that takes, that is tiles' collision shapes, whatever has the layer
	// name, name or class wall, walls, collision, collisions or solid, and
	// whatever has a true solid or collides property.
	Solid []Rule

	// Decide, if not nil, has the last word on every item of the map, solid
	// or not. It is given the verdict of the rules and of the item's properties.
	Decide func(Item, Verdict) Verdict
}

// Load reads the level at path: a Tiled map if its name ends in .tmx, .tmj or
// .json, and otherwise a table. A map may refer to tilesets and templates
// anywhere on the disk, so use [LoadFS] for one that is not to be trusted.
func Load(path string, o Options) (*Level, error) {
	f, err := os.Open(path) // which alone may be a pipe
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return load(filepath.ToSlash(path), f, storage.Disk(), o)
}

// LoadFS is like [Load], but reads nothing outside fsys.
func LoadFS(fsys fs.FS, name string, o Options) (*Level, error) {
	store := storage.Inside(fsys)
	f, err := storage.OpenRegular(store, name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return load(name, f, store, o)
}

// Read is like [Load] for the content of the named file. It opens no file, so
// it refuses a map that has external tilesets or templates.
func Read(name string, r io.Reader, o Options) (*Level, error) {
	return load(name, r, storage.None(), o)
}

// load reads a level from r, and the files that it refers to from the store.
func load(name string, r io.Reader, store storage.Store, o Options) (*Level, error) {
	l, err := decode(name, r, store, o)
	if err != nil {
		return nil, err
	}
	if err := checkMaterials(l.Colliders); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return l, nil
}

func decode(name string, r io.Reader, store storage.Store, o Options) (*Level, error) {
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
		m, err := tiled.Read(name, r, store)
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
	l, err := readTable(name, r, o.Layers, o.Warn)
	if foreign := tiled.Foreign(name); err != nil && foreign != nil {
		return nil, fmt.Errorf("%s: %w", name, foreign)
	}
	return l, err
}
