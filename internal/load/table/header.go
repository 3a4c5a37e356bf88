package table

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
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

// A candidate is a row that may be the header, under one layout.
type candidate struct {
	layout
	header       record
	exact, known int  // headings that name a column exactly, and at all
	complete     bool // it names every required column
}

func (c *candidate) beats(other *candidate) bool {
	return cmp.Or(c.exact-other.exact, c.known-other.known) > 0
}

// findHeader settles the separator and the header together: they are the pair
// that names the most columns. A comment is the header only for want of a
// complete one, as in the "# x,y" that NumPy writes.
func (t *table) findHeader(layouts []layout) error {
	var best, bestComment candidate
	var unreadable error
	empty := true
	for _, l := range layouts {
		depth := 0
		for rec := range l.records {
			empty = false
			unreadable = cmp.Or(unreadable, rec.err)
			rival := &best
			if uncommentHeader(rec.cells) {
				rival = &bestComment
			}
			if c := t.weigh(l, rec); c.beats(rival) {
				c.header.cells = slices.Clone(rec.cells)
				*rival = c
			}
			depth++
			if depth == headerDepth {
				break
			}
		}
	}
	if bestComment.beats(&best) && !best.complete {
		best = bestComment
	}
	switch {
	case empty:
		return errors.New("the table is empty: it needs at least a header")
	case best.known == 0 && unreadable != nil:
		return fmt.Errorf("no header: %w", unreadable)
	case best.known == 0:
		return fmt.Errorf("no header: expected column names such as %s, separated by commas, semicolons or tabs",
			strings.Join(t.names()[:min(len(t.columns), 4)], ", "))
	}
	t.layout, t.header = best.layout, best.header
	return nil
}

func (t *table) weigh(l layout, rec record) candidate {
	c := candidate{layout: l, header: rec}
	named := map[*column]bool{}
	for _, cell := range rec.cells {
		h := t.readHeading(cell)
		if h.fit == exact {
			c.exact++
		}
		if h.fit != unrelated {
			c.known++
			named[h.column] = true
		}
	}
	c.complete = true
	for i := range t.columns {
		if t.columns[i].required && !named[&t.columns[i]] {
			c.complete = false
		}
	}
	return c
}

func (t *table) names() []string {
	names := make([]string, len(t.columns))
	for i, c := range t.columns {
		names[i] = c.name
	}
	return names
}

// placeColumns gives each column the position of the heading that fits it best.
func (t *table) placeColumns() bool {
	header := Row{Line: t.header.line, table: t}
	headings := make([]heading, len(t.header.cells))
	for i, text := range t.header.cells {
		h := t.readHeading(text)
		headings[i] = h
		if text == "" {
			header.Check("", t.flaws.at(header.Line, i))
		}
		switch c := h.column; {
		case h.fit < respelled:
		case c.position == absent || h.fit > headings[c.position].fit:
			c.position = i
		case h.fit == exact:
			header.Failf(c.name, "appears twice, as columns %d and %d", c.position+1, i+1)
		}
	}
	t.placeOthers(header, headings)
	for _, c := range t.columns {
		if c.required && c.position == absent {
			header.Failf(c.name, "is missing from the header")
		}
	}
	return !header.Failed()
}

// placeOthers deals with the headings whose cells fill no column.
func (t *table) placeOthers(header Row, headings []heading) {
	seen := map[string]bool{"": true}
	for i, h := range headings {
		text := t.header.cells[i]
		if h.fit == exact || h.fit == respelled && h.column.position == i || seen[text] {
			continue
		}
		seen[text] = true
		if h.fit == qualified && h.column.required && h.column.position == absent {
			header.Failf(h.column.name, "is missing from the header, since %s", t.whyIgnored(text, h))
		} else if !t.extras.expects(text) {
			header.Warnf("", "%s", t.whyIgnored(text, h))
		}
		t.extras.addColumn(header, text, i)
	}
}

// columnAt returns the column at a position among a record's cells, or nil.
func (t *table) columnAt(position int) *column {
	for i := range t.columns {
		if t.columns[i].position == position {
			return &t.columns[i]
		}
	}
	return nil
}

// checkTitle refuses data above the header, where sorting a sheet can leave it.
func (t *table) checkTitle() {
	for rec := range t.records {
		if rec.line >= t.header.line {
			return
		}
		row := Row{Line: rec.line, table: t}
		if t.looksLikeData(rec.cells) && !row.isComment(rec.cells) {
			row.Failf("", "looks like data, but is above the header: move it below")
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

// Fits reports whether src has the header of a table of T: every required
// column, and more than one.
func Fits[T any](src Source) bool {
	t := newTable(new(Report), src, new(T))
	if t.findHeader(src.layouts) != nil {
		return false
	}
	c := t.weigh(t.layout, t.header)
	return c.complete && c.known > 1
}
