package table

import (
	"strconv"
	"strings"
)

// Flaws says why a cell of a sheet cannot be trusted, or returns nil. Lines
// count from 1 and positions from 0. A flaw matters only in a column that is
// read: it is an error if the cell is empty, and otherwise a warning.
type Flaws func(line, position int) error

func (f Flaws) at(line, position int) error {
	if f == nil || position == absent {
		return nil
	}
	return f(line, position)
}

// Sheet returns the table in a spreadsheet's rows. Cells that are stored as
// numbers must be written with a decimal point. Flaws may be nil.
func Sheet(name string, rows [][]string, flaws Flaws) Source {
	records := func(yield func(record) bool) {
		var cells []string
		for i, row := range rows {
			cells = cells[:0]
			flawed := false
			for position, cell := range row {
				cells = append(cells, trim(cell))
				flawed = flawed || flaws.at(i+1, position) != nil
			}
			if (flawed || !isBlank(cells)) && !yield(record{line: i + 1, cells: cells}) {
				return
			}
		}
	}
	return Source{name: name, flaws: flaws, layouts: []layout{{separator: inSheet, records: records}}}
}

// hasFlaw reports whether a row has a flaw in a column that is read.
func (r Row) hasFlaw() bool {
	for i := range r.table.columns {
		if r.table.flaws.at(r.Line, r.table.columns[i].position) != nil {
			return true
		}
	}
	return false
}

// checkFlaw reports a cell's flaw, if it has one.
func (r Row) checkFlaw(c *column, cell string) {
	switch flaw := r.table.flaws.at(r.Line, c.position); {
	case flaw == nil:
	case cell == "":
		r.Check(c.name, flaw)
	default:
		r.warnOfFlaw(c.name, c.position, flaw)
	}
}

// warnOfFlaw warns once for a column, since a formula is usually copied all the way down.
func (r Row) warnOfFlaw(column string, position int, flaw error) {
	if r.table.once(flawedCell, position) {
		r.Warnf(column, "%v", flaw)
	}
}

// shownDigits is the precision of a spreadsheet. The digits that it stores beyond these are noise.
const shownDigits = 15

// asShown returns a sheet's 5.5599999999999996 as 5.56, and any other cell as it is.
func (t *table) asShown(cell string) string {
	if t.separator != inSheet || len(cell) <= shownDigits+len(".") || !strings.Contains(cell, ".") {
		return cell
	}
	stored, err := strconv.ParseFloat(cell, 64)
	if err != nil {
		return cell
	}
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(stored, 'g', shownDigits, 64), 64)
	if err != nil {
		return cell
	}
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}
