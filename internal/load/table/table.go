// Package table reads tables, as people really save them, into structs.
//
// A struct's tags name its columns:
//
//	type shot struct {
//		Kind string      `table:"kind,required"`
//		From spatial.Vec `table:"x y"`  // a column for each field of a struct
//		_    string      `table:"note"` // known, and ignored
//		File string      `table:"file,verbatim"`
//	}
//
// A field may be a string, a bool, a number, a slice of numbers, a struct of
// floats or an [encoding.TextUnmarshaler]. The fields of an embedded struct
// count as the outer struct's own.
// A value with a Validate method must pass it. A string has its accents
// composed, unless it is verbatim, as the name of a file must be.
package table

import (
	"errors"
	"fmt"
	"iter"
	"slices"
)

// The limits of one table.
const (
	maxBytes     = 64 << 20
	maxRows      = 1 << 20     // as in a spreadsheet
	maxLines     = 4 * maxRows // empty ones too
	maxColumns   = 16384
	maxListed    = 10_000_000 // numbers, in all lists together
	MaxCellBytes = 256 << 10  // room for the largest polygon
)

// ErrLongCell is the error for a cell of more than [MaxCellBytes].
var ErrLongCell = fmt.Errorf("a cell holds more than %d KiB of text", MaxCellBytes>>10)

// Read returns what convert makes of each row of a text table, or else
// every problem with it. See [Rows].
func Read[T, R any](name string, load Load, warn func(string), defaults T, convert func(Row, T) R) ([]R, error) {
	report := Report{Warn: warn}
	// One slice, grown step by step, would leave holes in the heap too small for the next step.
	const batchSize = 1024
	var batches [][]R
	var batch []R
	for row, value := range Rows(&report, Text(name, load), defaults) {
		if batch = append(batch, convert(row, value)); len(batch) == batchSize {
			batches, batch = append(batches, batch), make([]R, 0, batchSize)
		}
	}
	if err := report.Err(); err != nil {
		return nil, err
	}
	return slices.Concat(append(batches, batch)...), nil
}

// Rows yields the rows of src, each a copy of defaults overlaid with the cells
// that are not empty. Problems go to the report. A row with a bad cell is
// yielded too, so that the caller can find what else is wrong with it.
func Rows[T any](report *Report, src Source, defaults T) iter.Seq2[Row, T] {
	return func(yield func(Row, T) bool) {
		var value T
		t := newTable(report, src, &value)
		defer t.release()
		if !t.open(src) {
			return
		}
		for row, cells := range t.data() {
			value = defaults
			row.decode(cells)
			if !yield(row, value) {
				return
			}
		}
	}
}

// A table is the state of one reading.
type table struct {
	report  *Report
	name    string
	columns []column
	byName  map[string]*column
	extras  *Extras
	isName  func(string) bool
	flaws   Flaws
	layout
	header record

	listed    int // numbers in lists, so far
	abandoned bool

	marks    marks // of the whole body, once surveyed
	surveyed bool
	warned   map[warning]bool
}

// newTable returns a table whose columns fill *target.
func newTable[T any](report *Report, src Source, target *T) *table {
	t := &table{
		report:  report,
		name:    src.name,
		columns: bind(target),
		byName:  map[string]*column{},
		extras:  src.Extras,
		isName:  src.IsName,
		flaws:   src.flaws,
		warned:  map[warning]bool{},
	}
	for i := range t.columns {
		t.byName[t.columns[i].name] = &t.columns[i]
	}
	return t
}

// A warning is one that would otherwise be repeated for row after row.
type warning struct {
	topic    topic
	position int
}

type topic uint8

const (
	thousandsMark topic = iota
	unnamedColumn
	doubtfulComment
	flawedCell
)

// anywhere is the position of a warning that is given once for the whole table.
const anywhere = -1

// once reports whether a warning is due for the first time.
func (t *table) once(about topic, position int) bool {
	first := !t.warned[warning{about, position}]
	t.warned[warning{about, position}] = true
	return first
}

// release lets go of the source's text, which rows kept for later do not need.
func (t *table) release() { t.records, t.header.cells = nil, nil }

// body yields the records below the header.
func (t *table) body() iter.Seq[record] {
	return func(yield func(record) bool) {
		for rec := range t.records {
			if rec.line > t.header.line && !yield(rec) {
				return
			}
		}
	}
}

// data yields the rows of the body that are data.
func (t *table) data() iter.Seq2[Row, []string] {
	return func(yield func(Row, []string) bool) {
		number := 0
		for rec := range t.body() {
			row := Row{Line: rec.line, Number: number + 1, table: t}
			switch {
			case t.report.full() || t.abandoned:
				return
			case rec.err != nil:
				row.Check("", rec.err)
				return
			case isBlank(rec.cells) && !row.hasFlaw():
			case row.isComment(rec.cells):
				row.checkComment(rec.cells)
			case number == 0 && t.isUnits(rec.cells):
				row.checkUnits(rec.cells)
			case number == maxRows:
				row.Failf("", "the table has more than %d rows", maxRows)
				return
			case isTotal(rec.cells[0]):
				row.Failf("", "%q looks like a row of totals: delete it, or start it with #", rec.cells[0])
			default:
				number++
				if !yield(row, rec.cells) {
					return
				}
			}
		}
	}
}

// A Row is a place to report problems at. It stays valid after the reading.
type Row struct {
	Line   int // in the file, from 1
	Number int // among the rows of data, from 1

	table  *table
	filled uint64 // a bit for each of the table's columns
}

// Has reports whether the row has anything in the named column.
func (r Row) Has(column string) bool {
	for i := range r.table.columns {
		if r.table.columns[i].name == column {
			return r.filled>>i&1 != 0
		}
	}
	return false
}

// Check reports err, unless it is nil, as the problem with one cell, or with
// the whole row if column is empty. A cell keeps only its first problem.
func (r Row) Check(column string, err error) {
	if err != nil {
		r.table.report.add(r.place(column), err)
	}
}

// Failf is like [Row.Check] with a formatted error.
func (r Row) Failf(column, format string, args ...any) { r.Check(column, fmt.Errorf(format, args...)) }

// Abandon reports that the table has passed a limit at this row, and ends the reading.
func (r Row) Abandon(err error) {
	r.Check("", err)
	r.table.abandoned = true
}

// Failed reports whether a problem has been found with the row.
func (r Row) Failed() bool {
	return slices.ContainsFunc(r.table.report.problems, func(p problem) bool {
		return p.line == r.Line && p.file == r.table.name
	})
}

// Warnf warns about one cell, or about the whole row if column is empty.
func (r Row) Warnf(column, format string, args ...any) {
	r.table.report.Warnf("%v: %s", r.place(column), fmt.Sprintf(format, args...))
}

func (r Row) place(column string) place {
	return place{file: r.table.name, inSheet: r.table.separator == inSheet, line: r.Line, column: column}
}

func (r *Row) decode(cells []string) {
	t := r.table
	for i := range t.columns {
		c := &t.columns[i]
		cell := c.cell(cells)
		r.checkFlaw(c, cell)
		switch {
		case cell != "":
			r.filled |= 1 << i
			r.Check(c.name, r.set(c, cell))
		case c.required:
			r.Check(c.name, errors.New("needs a value"))
		}
	}
	for i := range t.columns {
		r.Check(t.columns[i].validateGroup())
	}
	r.checkStrays(cells)
	r.checkStatistic(cells)
	t.extras.addRow(*r, cells)
}

// checkStrays looks for cells that have no heading.
func (r *Row) checkStrays(cells []string) {
	t := r.table
	for i, cell := range cells {
		switch {
		case cell == "" || i < len(t.header.cells) && t.header.cells[i] != "":
		case i >= len(t.header.cells) && t.separator != inSheet:
			r.Failf("", "%s is beyond the last column: put quotes around any value that contains %q", quote(cell), t.separator)
			return
		case t.once(unnamedColumn, anywhere):
			r.Warnf("", "%s is ignored: column %d has no name", quote(cell), i+1)
		}
	}
}
