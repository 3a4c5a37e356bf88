package arsenal

import (
	"fmt"
	"path"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/salvo-sim/salvo/internal/load/table"
)

// formulas records those of a workbook that may never have been computed.
// Scripts that write workbooks leave that to the program that opens them.
type formulas struct {
	results       map[string]map[cellPosition]result // by part
	links         map[string]link                    // by the name of a sheet
	parts         map[link]string
	computeOnLoad bool // the workbook says that its stored results are not to be trusted
}

type cellPosition struct{ column, row int } // from 1

// A link is an entry in a part that lists other parts.
type link struct{ list, id string }

// A result is what a workbook stores for a formula.
type result uint8

const (
	noResult   result = iota + 1 // as openpyxl writes
	zeroResult                   // as XlsxWriter does, though it may be a true result
)

func newFormulas() *formulas {
	return &formulas{results: map[string]map[cellPosition]result{}, links: map[string]link{}, parts: map[link]string{}}
}

// partKey returns the last element of a part's path, which is the same however a link spells the rest.
func partKey(name string) string {
	return strings.ToLower(path.Base(strings.ReplaceAll(name, `\`, "/")))
}

func (f *formulas) add(part string, at cellPosition, stored result) {
	if f.results[part] == nil {
		f.results[part] = map[cellPosition]result{}
	}
	f.results[part][at] = stored
}

// flaws returns what is wrong with the formulas of one sheet.
func (f *formulas) flaws(sheet string) table.Flaws {
	results := f.results[f.parts[f.links[sheet]]]
	return func(line, position int) error {
		at := cellPosition{column: position + 1, row: line}
		switch stored := results[at]; {
		case stored == noResult:
			return fmt.Errorf("cell %v has a formula with no stored result: save the workbook from a spreadsheet program", at)
		case stored == zeroResult && f.computeOnLoad:
			return fmt.Errorf("cell %v is read as 0, but its formula, and any below it, may never have been computed: "+
				"recalculate the workbook in a spreadsheet program, and save it", at)
		}
		return nil
	}
}

func (p cellPosition) String() string {
	name, _ := excelize.CoordinatesToCellName(p.column, p.row) // in range, since excelize has read the cell
	return name
}
