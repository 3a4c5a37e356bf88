package arsenal

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/load/rule"
	"github.com/salvo-sim/salvo/internal/load/spell"
	"github.com/salvo-sim/salvo/internal/load/storage"
	"github.com/salvo-sim/salvo/internal/load/table"
	"github.com/salvo-sim/salvo/internal/load/textfile"
)

// A loader is the state of one load.
type loader struct {
	files    storage.Store
	report   table.Report
	expected []string // the game's own columns
	needed   []string // every path that it opened, or tried to

	sources    map[string]source      // by table, until it is read
	own        salvo.Arsenal          // the rows read so far
	rows       map[string][]table.Row // by table, where each of those came from
	extras     map[string]*table.Extras
	curves     map[string]*curve // by path
	curveRows  [][]table.Row     // for each of own.Kinds
	curveBytes int64             // of all their files
}

// A source is a table, and the file that it is kept in.
type source struct {
	table.Source
	file string
}

func newLoader(f storage.Store, o Options) *loader {
	return &loader{
		files:    f,
		report:   table.Report{Warn: o.Warn},
		expected: slices.Clone(o.Extras),
		sources:  map[string]source{},
		rows:     map[string][]table.Row{},
		extras:   map[string]*table.Extras{},
		curves:   map[string]*curve{},
	}
}

func tableNames() []string { return []string{rule.Projectiles, rule.Materials, rule.Weapons} }

func (l *loader) load(name string) (Catalog, error) {
	if info, err := l.files.Stat(name); err == nil && info.IsDir() {
		return l.loadFolder(name)
	}
	l.loadFile(name)
	return l.finish()
}

// claim records in found that a file or a sheet holds the named table.
func (l *loader) claim(found map[string]string, name, holder string) {
	if first, taken := found[name]; taken {
		l.report.Fail(holder, fmt.Errorf("%q holds the %s table too: keep only one", first, name))
		return
	}
	found[name] = holder
}

// tableMeantBy returns the table that a file or a sheet is all but named after, or "".
func tableMeantBy(stem string) string {
	if name, ok := spell.Meant(stem, tableNames()); ok {
		return name
	}
	// An export is named after its workbook and then its sheet, so the last word counts.
	words := strings.FieldsFunc(stem, func(r rune) bool { return !unicode.IsLetter(r) })
	for _, word := range slices.Backward(words) {
		if slices.Contains(tableNames(), word) {
			return word
		}
	}
	return ""
}

func (l *loader) eachTable(arsenal string, found map[string]string, read func(name, holder string)) {
	if len(found) == 0 {
		l.report.Warnf("%s has no table named projectiles, materials or weapons", arsenal)
	}
	for _, name := range tableNames() {
		if holder, ok := found[name]; ok {
			read(name, holder)
		}
	}
}

func (l *loader) loadFile(file string) {
	if err := l.withFile(file, func(r io.Reader) { l.read(file, r) }); err != nil {
		l.report.Fail(file, err)
	}
}

func (l *loader) withFile(file string, read func(io.Reader)) error {
	l.needed = append(l.needed, file)
	f, err := storage.OpenRegular(l.files, file)
	if err != nil {
		return cause(err)
	}
	read(f)
	return f.Close()
}

func (l *loader) read(file string, r io.Reader) {
	switch stem, ext := splitName(file); {
	case ext == ".xlsx" || ext == ".xlsm":
		if err := l.readWorkbook(file, r); err != nil {
			l.report.Fail(file, err)
		}
	case slices.Contains(tableNames(), stem):
		l.sources[stem] = source{table.Text(file, textfile.From(r)), file}
	default:
		l.report.Fail(file, errors.New("not an arsenal: expected a folder, an .xlsx workbook, projectiles.csv, materials.csv or weapons.csv"))
	}
}

// finish reads the tables, merges their rows over the built-in ones and checks the whole.
func (l *loader) finish() (Catalog, error) {
	l.readTables()
	merged := salvo.Builtin().With(l.own)
	invalid := merged.Validate()
	if violations, ok := invalid.(interface{ Unwrap() []error }); ok {
		for _, err := range violations.Unwrap() {
			if v, ok := errors.AsType[*rule.Violation](err); ok {
				l.blame(v, merged)
			}
		}
	}
	if err := cmp.Or(l.report.Err(), invalid); err != nil {
		return Catalog{}, err
	}
	return Catalog{
		Arsenal:     merged,
		Projectiles: newExtras(l.extras[rule.Projectiles], l.own.Kinds, func(k salvo.Kind) string { return k.Name }),
		Materials:   newExtras(l.extras[rule.Materials], l.own.Materials, func(m salvo.Material) string { return m.Name }),
		Weapons:     newExtras(l.extras[rule.Weapons], l.own.Weapons, func(w salvo.Weapon) string { return w.Name }),
	}, nil
}

// blame reports a violation at the cell that it came from.
func (l *loader) blame(v *rule.Violation, merged salvo.Arsenal) {
	total := map[string]int{
		rule.Projectiles: len(merged.Kinds),
		rule.Materials:   len(merged.Materials),
		rule.Weapons:     len(merged.Weapons),
	}[v.Table]
	rows := l.rows[v.Table]
	switch i := v.Index - (total - len(rows)); { // the built-in entries come first
	case i < 0:
	case v.Point > 0:
		l.curveRows[i][v.Point-1].Check(v.Column, v.Err)
	default:
		rows[i].Check(v.Column, v.Err)
	}
}

// splitName returns a file's own name and its extension, in lower case.
func splitName(name string) (stem, ext string) {
	name = strings.ToLower(filepath.Base(name))
	ext = filepath.Ext(name)
	return strings.TrimSuffix(name, ext), ext
}

// cause strips the path from an error, for a message that has already given it.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
