package table

import (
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
	n := readNumber(cell)
	switch {
	case n == number{}:
		return "", notNumber(cell)
	case n.withComma == "" || n.withComma == n.withPoint:
		return n.withPoint, nil
	case n.withPoint == "":
		return n.withComma, nil
	}

	// Only the likes of 1.234 and 1,234 are left.
	decimal, thousands, mark := n.withPoint, n.withComma, decimalPoint
	if strings.Contains(cell, ",") {
		decimal, thousands, mark = n.withComma, n.withPoint, decimalComma
	}
	t := r.table
	switch {
	case c.form == asList || t.isDecimal(mark): // a list is text, which no spreadsheet groups
		return decimal, nil
	case t.separator == inSheet:
		return "", fmt.Errorf("%s is ambiguous in a sheet that holds numbers as text: convert them all to numbers", quote(cell))
	case t.isThousands(mark):
		if !t.warnedGrouping {
			t.warnedGrouping = true
			r.Warnf(c.name, "%s is read as %s, going by the table's other numbers", quote(cell), thousands)
		}
		return thousands, nil
	}
	return "", fmt.Errorf("%s is ambiguous: write %s if that marks thousands, or %s0 if it marks decimals", quote(cell), thousands, cell)
}

func notNumber(cell string) error {
	if f, err := strconv.ParseFloat(cell, 64); err == nil && (math.IsNaN(f) || math.IsInf(f, 0)) {
		return fmt.Errorf("%s is not a finite number", quote(cell))
	}
	return fmt.Errorf("%s is not a number", quote(cell))
}

// isDecimal reports whether mark is sure to be the table's decimal mark.
func (t *table) isDecimal(mark marks) bool {
	if mark == decimalPoint && t.presumesPoint() {
		return t.commaFree || t.survey()&decimalComma == 0
	}
	return t.survey() == mark
}

// isThousands reports whether the other mark is sure to be the decimal one.
func (t *table) isThousands(mark marks) bool {
	if mark == decimalPoint {
		return !t.presumesPoint() && t.survey() == decimalComma
	}
	return t.survey() == decimalPoint
}

// presumesPoint reports whether the format itself suggests decimal points.
func (t *table) presumesPoint() bool { return t.separator == ',' || t.separator == inSheet }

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
