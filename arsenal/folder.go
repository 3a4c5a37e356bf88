package arsenal

import (
	"cmp"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/load/rule"
	"github.com/salvo-sim/salvo/internal/load/storage"
	"github.com/salvo-sim/salvo/internal/load/table"
	"github.com/salvo-sim/salvo/internal/load/textfile"
)

// tableOf returns the table that a file in a folder holds, or "".
func tableOf(file string) string {
	if stem, ext := splitName(file); (ext == ".csv" || ext == ".tsv") && slices.Contains(tableNames(), stem) {
		return stem
	}
	return ""
}

func (l *loader) loadFolder(folder string) (Catalog, error) {
	l.needed = append(l.needed, folder)
	entries, err := fs.ReadDir(l.files, folder)
	if err != nil {
		l.report.Fail(folder, cause(err))
		return l.finish()
	}
	found := map[string]string{}
	var texts, workbooks []string
	for _, entry := range entries {
		file := l.files.Join(folder, entry.Name())
		stem, ext := splitName(file)
		switch {
		case tableOf(file) != "":
			l.claim(found, stem, file)
		case strings.HasPrefix(stem, "."), strings.HasPrefix(stem, "~$"): // an editor's lock, or the system's notes
		case slices.Contains([]string{".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers"}, ext):
			workbooks = append(workbooks, file)
		case slices.Contains([]string{".csv", ".tsv", ".txt"}, ext):
			texts = append(texts, file)
		}
	}
	l.eachTable(folder, found, func(_, file string) { l.loadFile(file) })
	c, err := l.finish()
	for _, file := range texts {
		if l.curves[file] == nil {
			l.warnIfTable(file)
		}
	}
	// Tables are often kept beside the one workbook that they were exported from.
	if err == nil && len(workbooks) == 1 && l.agrees(workbooks[0], c) {
		return c, nil
	}
	for _, file := range workbooks {
		l.report.Warnf("%s is ignored: only a folder's CSV tables are read; to read an .xlsx workbook, give its own path", file)
	}
	return c, err
}

// agrees reports whether a workbook has tables, and would give the same catalog.
func (l *loader) agrees(workbook string, c Catalog) bool {
	trial := newLoader(l.files, Options{})
	other, err := trial.load(workbook)
	l.needed = append(l.needed, workbook)
	return err == nil && len(trial.rows) > 0 && other.equal(c)
}

// warnIfTable warns of a text file that is not read, though it has the header or nearly the name of a table.
func (l *loader) warnIfTable(file string) {
	stem, _ := splitName(file)
	if name := cmp.Or(l.tableHeading(file), tableMeantBy(stem)); name != "" {
		l.report.Warnf("%s is ignored; should it be %s.csv?", file, name)
	}
}

// tableHeading returns the table whose header a file starts with, or "".
func (l *loader) tableHeading(file string) string {
	const headerBytes = 64 << 10 // enough for a header and its title
	f, err := storage.OpenRegular(l.files, file)
	if err != nil {
		return ""
	}
	defer func() { _ = f.Close() }()
	switch src := table.Text(file, textfile.From(io.LimitReader(f, headerBytes))); {
	case table.Fits[salvo.Weapon](src):
		return rule.Weapons
	case table.Fits[salvo.Kind](src):
		return rule.Projectiles
	case table.Fits[salvo.Material](src):
		return rule.Materials
	}
	return ""
}
