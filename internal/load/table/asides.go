package table

import (
	"regexp"
	"slices"
	"strings"

	"github.com/salvo-sim/salvo/internal/load/unit"
)

// This file tells data from what people write among it: comments, a row of
// units, and totals.

var (
	// sheetError matches what a failed formula shows, such as #REF! and #N/A.
	sheetError = regexp.MustCompile(`^#(N/A|[A-Z/0]+[!?])$`)
	// numberedName matches a name such as "#4 buck" or "#8b4513".
	numberedName = regexp.MustCompile(`^#(\d+([ _]|$)|[[:xdigit:]]{6}$)`)
	hexColour    = regexp.MustCompile(`^#[[:xdigit:]]{6,8}$`)

	// statistic matches what spreadsheets and their users call a row that sums up the others.
	statistic = regexp.MustCompile(`(?i)^((.+ )?(totals?|average)|sub-?total|sum|avg\.?|mean|median|min(imum)?|max(imum)?|count|` +
		`summe|gesamt|mittelwert|durchschnitt|somme|moyenne|suma|promedio) ?:?$`)
	// unitsTitle matches what a row of units has in a column of names.
	unitsTitle = regexp.MustCompile(`(?i)^([-–—]*|units?:?|name|text|string|[(\[].*[)\]])$`)
)

// cutCommentMark returns what follows the # or // that a cell starts with.
func cutCommentMark(cell string) (text string, found bool) {
	if text, found = strings.CutPrefix(cell, "//"); found {
		return text, true
	}
	if text, found = strings.CutPrefix(cell, "#"); found && !sheetError.MatchString(cell) {
		return text, true
	}
	return cell, false
}

func firstFilled(cells []string) int {
	return slices.IndexFunc(cells, func(cell string) bool { return cell != "" })
}

// uncommentHeader removes the comment mark from a row that may be the header,
// and reports whether it had one. A lone # heads a column of row numbers.
func uncommentHeader(cells []string) bool {
	first := firstFilled(cells)
	if first < 0 || cells[first] == "#" {
		return false
	}
	text, found := cutCommentMark(cells[first])
	if found && trim(text) != "" {
		cells[first] = trim(text)
	}
	return found
}

// isComment reports whether a row is to be skipped for its comment mark. Where
// the # may as well belong to a value, the row is read, with a warning.
func (r Row) isComment(cells []string) bool {
	t := r.table
	first := firstFilled(cells)
	if first < 0 {
		return false
	}
	cell := cells[first]
	text, marked := cutCommentMark(cell)
	if !marked {
		return false
	}
	c := t.columnAt(first)
	isName := c != nil && c.form == asString
	inOwnColumn := c == nil && first < len(t.header.cells) && t.header.cells[first] != ""
	switch {
	case t.lacksRequired(cells):
		return true
	case isName && t.isName != nil && t.isName(cell):
		return false
	case cell[0] != '#' || text == "" || text != trim(text):
		return true
	case inOwnColumn && hexColour.MatchString(cell):
		return false
	case inOwnColumn, isName && numberedName.MatchString(cell):
		if t.once(doubtfulComment, first) {
			r.Warnf("", "%s is read as a value; to make such a row a comment, put a space after the #", quote(cell))
		}
		return false
	}
	return true
}

func (t *table) lacksRequired(cells []string) bool {
	return slices.ContainsFunc(t.columns, func(c column) bool { return c.required && c.cell(cells) == "" })
}

// checkComment warns of a quote in a comment that takes the lines below with it.
func (r Row) checkComment(cells []string) {
	more := 0
	for _, cell := range cells {
		more += strings.Count(cell, "\n")
	}
	if more > 0 && r.table.separator != inSheet {
		r.Warnf("", "a quote makes this comment run on to line %d", r.Line+more)
	}
}

// isUnits reports whether a row has units, and no number, where numbers belong.
func (t *table) isUnits(cells []string) bool {
	found := false
	for i := range t.columns {
		c := &t.columns[i]
		cell := c.cell(cells)
		switch {
		case c.form == asString && c.required && !unitsTitle.MatchString(cell):
			return false
		case c.form == asNumber && readNumber(cell) != number{}:
			return false
		case c.form == asNumber && unit.Known(cell):
			found = true
		}
	}
	return found
}

// checkUnits refuses a row of units unless each is its column's own.
func (r Row) checkUnits(cells []string) {
	for i := range r.table.columns {
		c := &r.table.columns[i]
		written := strings.Trim(c.cell(cells), "-–—")
		own := unit.Of(c.name)
		if (c.form == asNumber || c.form == asList) && written != "" && own != unit.None && !own.Is(written) {
			r.Check(c.name, wrongUnit(c, written))
		}
	}
}

// isTotal spots the sums that would otherwise be read as a thing named Total.
func isTotal(cell string) bool {
	return strings.EqualFold(cell, "total") || strings.EqualFold(cell, "totals") || strings.EqualFold(cell, "grand total")
}

// checkStatistic warns of a row named Average or the like, which could also be a gun's real name.
func (r Row) checkStatistic(cells []string) {
	if c := r.table.byName["name"]; c != nil && statistic.MatchString(c.cell(cells)) {
		r.Warnf(c.name, "%s is read as a name; if the row sums up the others, delete it or start it with #", quote(c.cell(cells)))
	}
}
