package table

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

var (
	errTooLarge = errors.New("is too large")
	errNegative = errors.New("is negative")
	errFraction = errors.New("is not a whole number")
)

// A number is a cell read under both conventions, and respelled for strconv.
// A reading is empty if the cell breaks that convention.
type number struct{ withPoint, withComma string }

// marks is a set of decimal marks.
type marks uint8

const (
	decimalPoint marks = 1 << iota
	decimalComma
)

func readNumber(cell string) number {
	if _, rest := cutDigits(cell); rest == "" { // the commonest cell
		return number{cell, cell}
	}
	cell = strings.Map(func(r rune) rune {
		switch r {
		case '−', '–':
			return '-'
		case '\u00A0', '\u2009', '\u202F', '\'', '’': // these only ever mark thousands
			return ' '
		}
		return r
	}, cell)
	return number{respell(cell, ".", ","), respell(cell, ",", ".")}
}

// isAmbiguous reports whether n is the likes of 1.234 or 1,234.
func (n number) isAmbiguous() bool {
	return n.withPoint != "" && n.withComma != "" && n.withPoint != n.withComma
}

// evidence returns the decimal mark that n can only have been written with, if any.
func (n number) evidence() marks {
	switch {
	case n.withPoint != "" && n.withComma == "":
		return decimalPoint
	case n.withComma != "" && n.withPoint == "":
		return decimalComma
	}
	return 0
}

// respell returns s without thousands marks and with a decimal point, or "" if
// s is not a number written with the given marks.
func respell(s, decimal, thousands string) string {
	unsigned := trimSign(s)
	whole, rest := cutDigits(unsigned)
	if len(whole) >= 1 && len(whole) <= 3 && whole[0] != '0' {
		rest = trimGroups(rest, thousands)
	}
	grouped := len(whole)+len(rest) < len(unsigned)
	var fraction string
	if after, ok := strings.CutPrefix(rest, decimal); ok {
		if fraction, rest = cutDigits(after); fraction == "" && decimal == "," {
			return "" // an item of a list such as "1, 2"
		}
	}
	switch {
	case whole == "" && fraction == "", rest != "" && (grouped || !isExponent(rest)):
		return ""
	case grouped:
		s = strings.ReplaceAll(strings.ReplaceAll(s, thousands, ""), " ", "")
	}
	return strings.Replace(s, decimal, ".", 1)
}

// trimGroups removes leading groups of a thousands mark or a space, and three digits.
func trimGroups(s, thousands string) string {
	if strings.HasPrefix(s, " ") {
		thousands = " "
	}
	for strings.HasPrefix(s, thousands) {
		group, rest := cutDigits(s[1:])
		if len(group) != 3 {
			break
		}
		s = rest
	}
	return s
}

func isExponent(s string) bool {
	digits, rest := cutDigits(trimSign(s[1:]))
	return (s[0] == 'e' || s[0] == 'E') && digits != "" && rest == ""
}

func trimSign(s string) string {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[1:]
	}
	return s
}

func cutDigits(s string) (digits, rest string) {
	n := 0
	for n < len(s) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return s[:n], s[n:]
}

// plainNumber returns a cell, or an item of one, respelled for strconv.
func (r *Row) plainNumber(c *column, cell string) (string, error) {
	t := r.table
	read := readNumber(cell)
	n := notation{separator: t.separator, commaFree: t.commaFree, inList: c.form == asList}
	// Most tables never need the survey, which reads them a second time.
	if read.isAmbiguous() && !n.inList && !n.commaFree {
		n.marks = t.survey()
	}
	plain, grouped, err := n.choose(cell, read)
	if grouped && t.once(thousandsMark, anywhere) {
		r.Warnf(c.name, "%s is read as %s, going by the table's other numbers", quote(cell), plain)
	}
	return plain, err
}

// A notation is what is known of how a table writes its numbers.
type notation struct {
	separator byte
	commaFree bool
	inList    bool  // which is text, so that no spreadsheet groups its digits
	marks     marks // that its numbers are sure to use
}

func (t *table) surveyedNotation() notation {
	return notation{separator: t.separator, commaFree: t.commaFree, marks: t.survey()}
}

// choose returns the right reading of a cell, and reports whether that takes a
// doubtful mark for one of thousands.
func (n notation) choose(cell string, read number) (plain string, grouped bool, err error) {
	switch {
	case read == number{}:
		return "", false, notNumber(cell)
	case !read.isAmbiguous():
		return cmp.Or(read.withPoint, read.withComma), false, nil
	}

	decimal, thousands := read.withPoint, read.withComma
	mark := decimalPoint
	if strings.Contains(cell, ",") {
		decimal, thousands = thousands, decimal
		mark = decimalComma
	}
	switch {
	case n.inList || n.isDecimal(mark):
		return decimal, false, nil
	case n.separator == inSheet:
		return "", false, fmt.Errorf("%s is ambiguous in a sheet that holds numbers as text: convert them all to numbers", quote(cell))
	case n.isThousands(mark):
		return thousands, true, nil
	}
	return "", false, fmt.Errorf("%s is ambiguous: write %s if that marks thousands, or %s0 if it marks decimals", quote(cell), thousands, cell)
}

func notNumber(cell string) error {
	if f, err := strconv.ParseFloat(cell, 64); err == nil && (math.IsNaN(f) || math.IsInf(f, 0)) {
		return fmt.Errorf("%s is not a finite number", quote(cell))
	}
	return fmt.Errorf("%s is not a number", quote(cell))
}

// isDecimal reports whether mark is sure to be the decimal mark.
func (n notation) isDecimal(mark marks) bool {
	if mark == decimalPoint && n.presumesPoint() {
		return n.commaFree || n.marks&decimalComma == 0
	}
	return n.marks == mark
}

// isThousands reports whether the other mark is sure to be the decimal one.
func (n notation) isThousands(mark marks) bool {
	if mark == decimalPoint {
		return !n.presumesPoint() && n.marks == decimalComma
	}
	return n.marks == decimalPoint
}

// presumesPoint reports whether the format itself suggests decimal points.
func (n notation) presumesPoint() bool { return n.separator == ',' || n.separator == inSheet }

// survey returns the decimal marks that the table's numbers are sure to use.
// Text is no evidence: a round may be named 5.56 in any locale.
func (t *table) survey() marks {
	if t.surveyed {
		return t.marks
	}
	t.surveyed = true
	for rec := range t.body() {
		for i := range t.columns {
			c := &t.columns[i]
			if c.form == asNumber {
				t.marks |= readNumber(c.cell(rec.cells)).evidence()
			} else if c.form == asList && strings.Contains(c.cell(rec.cells), ",") {
				t.marks |= listEvidence(splitList(c.cell(rec.cells)))
			}
		}
	}
	return t.marks
}

// listEvidence counts only commas: a list keeps its points when a spreadsheet
// respells the numbers around it.
func listEvidence(items []string) (m marks) {
	if !mayBePairs(items) {
		for _, item := range items {
			m |= readNumber(item).evidence() & decimalComma
		}
	}
	return m
}

// parseWhole reads a whole number, also in the forms 12.0 and 1e3.
func parseWhole(plain string) (negative bool, magnitude uint64, err error) {
	unsigned := trimSign(plain)
	if magnitude, err = strconv.ParseUint(unsigned, 10, 64); err != nil {
		f, err := strconv.ParseFloat(unsigned, 64)
		switch {
		case err != nil || f >= 1<<53: // beyond which digits were lost
			return false, 0, errTooLarge
		case f != math.Trunc(f):
			return false, 0, errFraction
		}
		magnitude = uint64(f)
	}
	return plain[0] == '-' && magnitude != 0, magnitude, nil
}
