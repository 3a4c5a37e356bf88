package arsenal

import (
	"encoding/xml"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/salvo-sim/salvo/internal/load/table"
	"github.com/salvo-sim/salvo/internal/load/xmlscan"
)

// A part is one XML file under inspection.
type part struct {
	*inspection
	key       string // see partKey
	decoder   *xmlscan.Decoder
	root      string
	strings   int // the shared ones so far
	inFormats bool

	// Of the current cell or shared string.
	start                      int64
	at                         cellPosition
	kind                       string
	value                      []byte
	escapes                    int
	inValue, hasValue, formula bool
}

// escape matches how a workbook writes a control character.
var escape = regexp.MustCompile(`_x[[:xdigit:]]{4}_`)

func (p *part) holdsCells() bool { return p.root == "worksheet" || p.root == "sst" }

func (p *part) visit(token xml.Token) error {
	switch t := token.(type) {
	case xml.StartElement:
		p.begin(t)
		return p.checkCounts()
	case xml.CharData:
		if p.inValue {
			p.value = append(p.value, t...)
		}
		p.escapes += len(escape.FindAllIndex(t, maxEscapes+1))
	case xml.EndElement:
		return p.end(t.Name.Local)
	}
	return nil
}

func (p *part) begin(element xml.StartElement) {
	if p.root == "" {
		p.root = element.Name.Local
	}
	if p.root == "worksheet" {
		p.sheetElements++
	} else {
		p.otherElements++
	}
	switch element.Name.Local {
	case "sheet":
		p.sheets++
		p.formulas.links[attribute(element, "name")] = link{p.key + ".rels", attribute(element, "id")}
	case "Relationship":
		p.formulas.parts[link{p.key, attribute(element, "Id")}] = partKey(attribute(element, "Target"))
	case "calcPr":
		p.formulas.computeOnLoad, _ = strconv.ParseBool(attribute(element, "fullCalcOnLoad")) // false if it is absent
	case "row":
		p.beginRow(attribute(element, "r"))
	case "numFmts":
		p.inFormats = true
	case "numFmt":
		if p.inFormats { // conditional styles have formats of their own
			p.formats++
		}
	case "c":
		p.beginCell(attribute(element, "r"))
		p.beginValue(element)
	case "si":
		p.beginValue(element)
	case "v":
		p.value, p.inValue, p.hasValue = p.value[:0], true, true
	case "f":
		p.formula = true
	}
}

// beginRow goes to a row, which is the next one if it has no number.
func (p *part) beginRow(number string) {
	row, err := strconv.Atoi(number)
	if err != nil {
		row = p.at.row + 1
	}
	p.at = cellPosition{row: row}
}

// beginCell goes to a cell of the row, which is the next one if it has no name.
func (p *part) beginCell(name string) {
	column, _, err := excelize.CellNameToCoordinates(name)
	if err != nil {
		column = p.at.column + 1
	}
	p.at.column = column
}

func (p *part) beginValue(element xml.StartElement) {
	p.start = p.decoder.InputOffset()
	p.kind = attribute(element, "t")
	p.value = p.value[:0]
	p.hasValue, p.formula = false, false
	p.escapes = 0
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range slices.Backward(element.Attr) { // of duplicates, excelize takes the last
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (p *part) end(element string) error {
	size := p.decoder.InputOffset() - p.start
	switch element {
	case "v":
		p.inValue = false
		return nil
	case "numFmts":
		p.inFormats = false
		return nil
	case "si":
		p.stringSizes[p.strings] += size
		p.strings++
	case "c":
		p.endCell()
	default:
		return nil
	}
	if size > table.MaxCellBytes {
		return table.ErrLongCell
	}
	if p.escapes > maxEscapes {
		return fmt.Errorf("a cell holds more than %d control characters", maxEscapes)
	}
	return nil
}

func (p *part) endCell() {
	if p.kind == "s" {
		index, _ := strconv.Atoi(strings.TrimSpace(string(p.value))) // excelize too takes nonsense for 0
		p.stringUses[index]++
	}
	// Only a result that is text can be empty.
	computed := len(p.value) > 0 || p.hasValue && p.kind == "str"
	switch {
	case !p.formula:
	case !computed:
		p.formulas.add(p.key, p.at, noResult)
	case string(p.value) == "0":
		p.formulas.add(p.key, p.at, zeroResult)
	}
}
