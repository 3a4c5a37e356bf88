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

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/load/rule"
	"github.com/salvo-sim/salvo/internal/load/spell"
	"github.com/salvo-sim/salvo/internal/load/storage"
	"github.com/salvo-sim/salvo/internal/load/table"
	"github.com/salvo-sim/salvo/internal/load/textfile"
)

// A loader is the state of one load.
type loader struct {
	files  storage.Store
	report table.Report
	needed []string // every path that it opened, or tried to

	own        salvo.Arsenal          // the rows read so far
	rows       map[string][]table.Row // by table, where each of those came from
	curves     map[string]*curve      // by path
	curveRows  [][]table.Row          // for each of own.Kinds
	curveBytes int64                  // of all their files
}

func newLoader(f storage.Store, o Options) *loader {
	return &loader{files: f, report: table.Report{Warn: o.Warn}, rows: map[string][]table.Row{}, curves: map[string]*curve{}}
}

func tableNames() []string { return []string{rule.Projectiles, rule.Materials, rule.Weapons} }

// tableOf returns the table that a file in a folder holds, or "".
func tableOf(file string) string {
	if stem, ext := splitName(file); (ext == ".csv" || ext == ".tsv") && slices.Contains(tableNames(), stem) {
		return stem
	}
	return ""
}

func (l *loader) load(name string) (salvo.Arsenal, error) {
	if info, err := l.files.Stat(name); err == nil && info.IsDir() {
		l.loadFolder(name)
	} else {
		l.loadFile(name)
	}
	return l.finish()
}

func (l *loader) loadFolder(folder string) {
	l.needed = append(l.needed, folder)
	entries, err := fs.ReadDir(l.files, folder)
	if err != nil {
		l.report.Fail(folder, cause(err))
		return
	}
	found := map[string]string{}
	for _, entry := range entries {
		file := l.files.Join(folder, entry.Name())
		stem, ext := splitName(file)
		if name := tableOf(file); name != "" {
			l.claim(found, name, file)
		} else if slices.Contains([]string{".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods"}, ext) {
			l.warnIfMeant(file, stem, ".csv")
		}
	}
	l.eachTable(folder, found, func(_, file string) { l.loadFile(file) })
}

// claim records in found that a file or a sheet holds the named table.
func (l *loader) claim(found map[string]string, name, holder string) {
	if first, taken := found[name]; taken {
		l.report.Fail(holder, fmt.Errorf("%q holds the %s table too: keep only one", first, name))
		return
	}
	found[name] = holder
}

// warnIfMeant warns of a file or a sheet that is all but named after a table.
func (l *loader) warnIfMeant(place, stem, ext string) {
	if name, ok := spell.Meant(stem, tableNames()); ok {
		l.report.Warnf("%s is ignored; should it be %s?", place, name+ext)
	}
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
		l.readTable(stem, file, table.Text(file, textfile.From(r)))
	default:
		l.report.Fail(file, errors.New("not an arsenal: expected a folder, an .xlsx workbook, projectiles.csv, materials.csv or weapons.csv"))
	}
}

// finish merges the rows over the built-in ones and checks the whole.
func (l *loader) finish() (salvo.Arsenal, error) {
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
		return salvo.Arsenal{}, err
	}
	return merged, nil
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
