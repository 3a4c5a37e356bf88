package arsenal

import (
	"io/fs"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/load/label"
	"github.com/salvo-sim/salvo/internal/load/storage"
	"github.com/salvo-sim/salvo/internal/load/table"
)

// A Catalog is an arsenal, and the columns that its tables have for the game
// alone. Those are no part of the arsenal: they do not change its hash, and
// they reach neither a snapshot nor a client.
type Catalog struct {
	Arsenal salvo.Arsenal

	Projectiles Extras
	Materials   Extras
	Weapons     Extras
}

// LoadCatalog is like [Load], but keeps the extra columns.
func LoadCatalog(path string, o Options) (Catalog, error) {
	return newLoader(storage.Disk(), o).load(path)
}

// LoadCatalogFS is like [LoadFS], but keeps the extra columns.
func LoadCatalogFS(fsys fs.FS, name string, o Options) (Catalog, error) {
	return newLoader(storage.Inside(fsys), o).load(name)
}

func (c Catalog) equal(other Catalog) bool {
	return c.Arsenal.Hash() == other.Arsenal.Hash() &&
		c.Projectiles.equal(other.Projectiles) &&
		c.Materials.equal(other.Materials) &&
		c.Weapons.equal(other.Weapons)
}

// Extras holds the columns of one table that Salvo does not know, up to 1,024
// of them. A cell is found by the name of its row and the heading of its column,
// in any letter case; "Unlock level" is also "unlock_level". A row or a column
// that the table lacks, such as a built-in weapon, has empty cells.
//
// Extras never change, so any goroutine may read them.
type Extras struct {
	cells table.Extras
	rows  map[string]int // by name
}

func newExtras[E any](cells *table.Extras, entries []E, name func(E) string) Extras {
	e := Extras{cells: *cells, rows: make(map[string]int, len(entries))}
	for i, entry := range entries {
		e.rows[label.Key(name(entry))] = i
	}
	return e
}

// equal leaves the names of the rows to the arsenal's hash.
func (e Extras) equal(other Extras) bool { return e.cells.Equal(&other.cells) }

// Columns returns the headings as they are written, in the table's order.
func (e Extras) Columns() []string { return e.cells.Headings() }

// Text returns a cell, without the space around it.
func (e Extras) Text(row, column string) string {
	if i, ok := e.rows[label.Key(row)]; ok {
		return e.cells.Text(i, column)
	}
	return ""
}

// Number reads a cell in any of the forms that Salvo's own columns take, such
// as 1234.5 and 1.234,5. It returns the fallback for an empty cell, and also,
// with an error that names the place, for a cell that is no number.
func (e Extras) Number(row, column string, fallback float64) (float64, error) {
	if i, ok := e.rows[label.Key(row)]; ok {
		return e.cells.Number(i, column, fallback)
	}
	return fallback, nil
}

// Bool is like [Extras.Number] for a cell such as true, no or 1.
func (e Extras) Bool(row, column string, fallback bool) (bool, error) {
	if i, ok := e.rows[label.Key(row)]; ok {
		return e.cells.Bool(i, column, fallback)
	}
	return fallback, nil
}
