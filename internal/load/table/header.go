package table

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/salvo-sim/salvo/internal/load/spell"
)

// headerDepth is how many rows that are not empty are searched for the header.
const headerDepth = 64

// open finds the header and its columns, and reports whether rows can be read.
func (t *table) open(src Source) bool {
	err := src.err
	if err == nil {
		err = t.findHeader(src.layouts)
	}
	if err != nil {
		t.report.Fail(t.name, err)
		return false
	}
	if !t.placeColumns() {
		return false
	}
	t.checkTitle()
	return true
}

// findHeader settles the separator and the header together: they are the pair
// that names the most columns.
func (t *table) findHeader(layouts []layout) error {
	most, empty := 0, true
	var unreadable error
	for _, l := range layouts {
		depth := 0
		for rec := range l.records {
			empty, unreadable = false, cmp.Or(unreadable, rec.err)
			if n := t.countKnown(rec.cells); n > most {
				most, t.layout = n, l
				t.header = record{line: rec.line, cells: slices.Clone(rec.cells)}
			}
			if depth++; depth == headerDepth {
				break
			}
		}
	}
	switch {
	case empty:
		return errors.New("the table is empty: it needs at least a header")
	case most == 0 && unreadable != nil:
		return fmt.Errorf("no header: %w", unreadable)
	case most == 0:
		return fmt.Errorf("no header: expected column names such as %s, separated by commas, semicolons or tabs",
			strings.Join(t.names()[:min(len(t.columns), 4)], ", "))
	}
	return nil
}

func (t *table) countKnown(cells []string) int {
	n := 0
	for _, cell := range cells {
		if t.columnFor(cell) != nil {
			n++
		}
	}
	return n
}

// columnFor returns the column that a heading such as "Cost per metre" names, or nil.
func (t *table) columnFor(heading string) *column {
	heading = strings.ReplaceAll(strings.ReplaceAll(heading, " ", "_"), "-", "_")
	for i := range t.columns {
		if c := &t.columns[i]; strings.EqualFold(c.name, heading) {
			return c
		}
	}
	return nil
}

func (t *table) names() []string {
	names := make([]string, len(t.columns))
	for i, c := range t.columns {
		names[i] = c.name
	}
	return names
}

func (t *table) placeColumns() (ok bool) {
	ok = true
	header := Row{Line: t.header.line, table: t}
	warned := map[string]bool{"": true}
	for i, heading := range t.header.cells {
		switch c := t.columnFor(heading); {
		case c == nil && !warned[heading]:
			warned[heading] = true
			header.Warnf("", "unknown column %s is ignored%s", quote(heading), t.suggest(heading))
		case c == nil:
		case c.position != absent:
			header.Failf(c.name, "appears twice, as columns %d and %d", c.position+1, i+1)
			ok = false
		default:
			c.position = i
		}
	}
	for _, c := range t.columns {
		if c.required && c.position == absent {
			header.Failf(c.name, "is missing from the header")
			ok = false
		}
	}
	return ok
}

func (t *table) suggest(heading string) string {
	if name, ok := spell.Meant(heading, t.names()); ok {
		return fmt.Sprintf("; did you mean %q?", name)
	}
	return ""
}

// checkTitle refuses data above the header, where sorting a sheet can leave it.
func (t *table) checkTitle() {
	for rec := range t.records {
		if rec.line >= t.header.line {
			return
		}
		if t.looksLikeData(rec.cells) {
			Row{Line: rec.line, table: t}.Failf("", "looks like data, but is above the header: move it below")
		}
	}
}

func (t *table) looksLikeData(cells []string) bool {
	numbers := 0
	for i := range t.columns {
		c := &t.columns[i]
		switch cell := c.cell(cells); {
		case cell == "" && c.required:
			return false
		case cell == "" || c.form != asNumber:
		case readNumber(cell) == number{}:
			return false
		default:
			numbers++
		}
	}
	return numbers > 1
}
