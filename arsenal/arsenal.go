// Package arsenal reads a game's projectiles, materials and weapons from the
// tables that designers edit, and reads them again whenever they are saved.
//
// An arsenal is a folder with any of projectiles.csv, materials.csv and
// weapons.csv, or an .xlsx workbook with sheets of those names, or one such
// CSV file alone. Its rows add to [salvo.Builtin] and replace entries of the
// same name. docs/tables.md lists the columns. Any others, such as a price or
// an icon, reach the game in a [Catalog].
//
// A bad arsenal is refused whole. The error gives each problem a line of its
// own, with the file, row and column.
package arsenal

import (
	"io"
	"io/fs"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/load/storage"
)

// Options adjust how an arsenal is read. The zero value is ready to use.
type Options struct {
	Warn func(string) // told of what is doubtful but not wrong; may be nil

	// Extras names the game's own columns. Any other column that Salvo does
	// not know draws a warning, since it may be a slip.
	Extras []string
}

// Load reads the arsenal at path: a folder, a workbook or one table. The result
// includes the built-in entries. A folder with no table draws only a warning.
//
// The tables may refer to drag curves anywhere on the disk, so use [LoadFS]
// for those that are not to be trusted.
func Load(path string, o Options) (salvo.Arsenal, error) {
	c, err := LoadCatalog(path, o)
	return c.Arsenal, err
}

// LoadFS is like [Load], but reads nothing outside fsys.
func LoadFS(fsys fs.FS, name string, o Options) (salvo.Arsenal, error) {
	c, err := LoadCatalogFS(fsys, name, o)
	return c.Arsenal, err
}

// Read reads a workbook from r if name ends in .xlsx, and otherwise the one
// table that name says, such as "weapons.csv". It opens no file, so it refuses
// a drag curve.
func Read(name string, r io.Reader, o Options) (salvo.Arsenal, error) {
	l := newLoader(storage.None(), o)
	l.read(name, r)
	c, err := l.finish()
	return c.Arsenal, err
}
