package table

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/salvo-sim/salvo/internal/load/label"
)

// MaxExtras is the most columns that an [Extras] keeps.
const MaxExtras = 1024

// Extras holds the columns of a table that fill no field, for each row that
// [Rows] yielded. A nil *Extras keeps nothing.
type Extras struct {
	Expected []string // headings that draw no warning

	expectedKeys map[string]bool

	columns []extraColumn
	byKey   map[string]int // into columns
	rows    []extraRow
	full    bool
	scratch []byte // for the text of a row

	file     string
	notation notation
}

type extraColumn struct {
	heading  string
	position int
	marks    marks // that its own numbers are sure to use
}

// An extraRow keeps its cells end to end, which takes a quarter of the memory of a string for each.
type extraRow struct {
	line  int
	text  string
	ends  []int32
	flaws map[int]error // by column, of cells that are empty for want of a result
}

func (r *extraRow) cell(column int) string {
	if column == 0 {
		return r.text[:r.ends[0]]
	}
	return r.text[r.ends[column-1]:r.ends[column]]
}

func extraKey(heading string) string { return headingKey(label.Key(heading)) }

func (e *Extras) expected() []string {
	if e == nil {
		return nil
	}
	return e.Expected
}

func (e *Extras) expects(heading string) bool {
	if e == nil {
		return false
	}
	if e.expectedKeys == nil {
		e.expectedKeys = make(map[string]bool, len(e.Expected))
		for _, expected := range e.Expected {
			e.expectedKeys[extraKey(expected)] = true
		}
	}
	return e.expectedKeys[extraKey(heading)]
}

func (e *Extras) addColumn(header Row, heading string, position int) {
	if e == nil {
		return
	}
	first, repeated := e.byKey[extraKey(heading)]
	switch {
	case repeated && e.expects(heading):
		header.Failf(heading, "appears twice, as columns %d and %d", e.columns[first].position+1, position+1)
	case !repeated && len(e.columns) == MaxExtras && e.expects(heading): // or the game would read its cells as empty
		header.Failf(heading, "comes after the %d extra columns that a table may have", MaxExtras)
	case repeated || e.full:
	case len(e.columns) == MaxExtras:
		e.full = true
		header.Warnf("", "only %d extra columns are kept: %s and those after it are not", MaxExtras, quote(heading))
	default:
		if e.byKey == nil {
			e.byKey = map[string]int{}
		}
		e.byKey[extraKey(heading)] = len(e.columns)
		e.columns = append(e.columns, extraColumn{heading: strings.Clone(heading), position: position})
	}
}

func (e *Extras) addRow(r Row, cells []string) {
	if e == nil || len(e.columns) == 0 {
		return
	}
	if len(e.rows) == 0 {
		e.file, e.notation = r.table.name, r.table.surveyedNotation()
	}
	row := extraRow{line: r.Line, ends: make([]int32, len(e.columns))}
	text := e.scratch[:0]
	for i := range e.columns {
		c := &e.columns[i]
		cell := r.table.asShown(cellAt(cells, c.position))
		c.marks |= readNumber(cell).evidence()
		text = append(text, cell...)
		row.ends[i] = int32(len(text))

		flaw := r.table.flaws.at(r.Line, c.position)
		if flaw != nil && e.expects(c.heading) {
			r.warnOfFlaw(c.heading, c.position, flaw)
		}
		if flaw != nil && cell == "" {
			if row.flaws == nil {
				row.flaws = map[int]error{}
			}
			row.flaws[i] = flaw
		}
	}
	row.text = string(text)
	e.scratch = text
	e.rows = append(e.rows, row)
}

// Headings returns the headings as they are written, in the table's order.
func (e *Extras) Headings() []string {
	var headings []string
	for _, c := range e.columns {
		headings = append(headings, c.heading)
	}
	return headings
}

// Text returns a cell, or "" if there is no such column. Rows count from 0.
func (e *Extras) Text(row int, heading string) string {
	if i, ok := e.byKey[extraKey(heading)]; ok {
		return e.rows[row].cell(i)
	}
	return ""
}

// Number reads a cell as a column of numbers would. An empty one gives the fallback.
func (e *Extras) Number(row int, heading string, fallback float64) (float64, error) {
	return parseExtra(e, row, heading, fallback, func(c *extraColumn, cell string) (float64, error) {
		n := e.notation
		n.marks |= c.marks
		plain, _, err := n.choose(cell, readNumber(cell))
		if err != nil {
			return 0, err
		}
		return parseFloat(cell, plain, 64)
	})
}

// Bool is like [Extras.Number] for a column of yes and no.
func (e *Extras) Bool(row int, heading string, fallback bool) (bool, error) {
	return parseExtra(e, row, heading, fallback, func(_ *extraColumn, cell string) (bool, error) { return ParseBool(cell) })
}

func parseExtra[T any](e *Extras, row int, heading string, fallback T, parse func(*extraColumn, string) (T, error)) (T, error) {
	i, ok := e.byKey[extraKey(heading)]
	if !ok {
		return fallback, nil
	}
	r := &e.rows[row]
	value, err := fallback, r.flaws[i]
	if cell := r.cell(i); cell != "" {
		value, err = parse(&e.columns[i], cell)
	}
	if err != nil {
		at := place{file: e.file, inSheet: e.notation.separator == inSheet, line: r.line, column: e.columns[i].heading}
		return fallback, fmt.Errorf("%v: %w", at, err)
	}
	return value, nil
}

// Equal reports whether two tables have the same extra cells, which read as the same numbers.
func (e *Extras) Equal(other *Extras) bool {
	sameColumn := func(a, b extraColumn) bool {
		return a.heading == b.heading && a.marks|e.notation.marks == b.marks|other.notation.marks
	}
	sameFlaw := func(a, b error) bool { return a.Error() == b.Error() }
	sameRow := func(a, b extraRow) bool {
		return a.text == b.text && slices.Equal(a.ends, b.ends) && maps.EqualFunc(a.flaws, b.flaws, sameFlaw)
	}
	return slices.EqualFunc(e.columns, other.columns, sameColumn) && slices.EqualFunc(e.rows, other.rows, sameRow)
}
