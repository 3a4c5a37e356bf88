package table

import (
	"fmt"
	"strings"

	"golang.org/x/text/width"

	"github.com/salvo-sim/salvo/internal/load/spell"
	"github.com/salvo-sim/salvo/internal/load/unit"
)

// A heading is a cell of the header, and the column that it speaks of.
type heading struct {
	column *column // nil if there is none
	fit    fit
	note   string // what follows the column's name, such as a unit
}

// A fit is how well a heading names its column. A better fit is greater.
type fit uint8

const (
	unrelated fit = iota
	qualified     // the name with a note that changes its meaning, as in "reload (ms)"
	respelled     // the name with its own unit, or spelled the American way
	exact         // the name, in any letter case and with any separator between its words
)

// longestHeading spares the search for a header from parsing prose.
const longestHeading = 80

// headingKey returns what is equal for "Cost per metre" and "cost_per_metre".
func headingKey(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(text), " ", "_"), "-", "_")
}

func (t *table) readHeading(text string) heading {
	if text == "" || len(text) > longestHeading {
		return heading{}
	}
	if c := t.byName[headingKey(text)]; c != nil {
		return heading{column: c, fit: exact}
	}
	text = width.Fold.String(text) // East Asian keyboards type brackets of their own
	if c := t.spelledAs(text); c != nil {
		return heading{column: c, fit: respelled}
	}
	// The longest name goes first, so that "rest speed (m/s)" is not cut at its first space.
	for end := len(text) - 1; end > 0; end-- {
		if !strings.ContainsRune("([ _,\n", rune(text[end])) {
			continue
		}
		c := t.spelledAs(text[:end])
		if c == nil {
			continue
		}
		note := strings.TrimLeft(text[end:], " _,\n")
		switch {
		case unit.Of(c.name).Is(note):
			return heading{column: c, fit: respelled, note: note}
		case unit.Known(note), strings.HasPrefix(note, "("), strings.HasPrefix(note, "["):
			return heading{column: c, fit: qualified, note: note}
		}
	}
	return heading{}
}

// spelledAs returns the column that a name means, or nil.
func (t *table) spelledAs(name string) *column {
	key := headingKey(strings.Join(strings.Fields(name), " "))
	if stem, ok := strings.CutSuffix(key, "_per_meter"); ok {
		key = stem + "_per_metre"
	}
	if stem, ok := strings.CutSuffix(key, "_per_m"); ok {
		key = stem + "_per_metre"
	}
	return t.byName[key]
}

// whyIgnored explains a heading whose cells fill no column.
func (t *table) whyIgnored(text string, h heading) string {
	switch {
	case h.fit == respelled:
		return fmt.Sprintf("column %s is ignored: %s is read from %s", quote(text), h.column.name, quote(t.header.cells[h.column.position]))
	case h.fit == qualified && unit.Known(h.note) && h.column.form == asNumber:
		return fmt.Sprintf("column %s is ignored: %v", quote(text), wrongUnit(h.column, h.note))
	case h.fit == qualified:
		return fmt.Sprintf("unknown column %s is ignored; did you mean %q?", quote(text), h.column.name)
	}
	if name, ok := spell.Meant(text, append(t.names(), t.extras.expected()...)); ok {
		return fmt.Sprintf("unknown column %s is ignored; did you mean %q?", quote(text), name)
	}
	return fmt.Sprintf("unknown column %s is ignored", quote(text))
}

func wrongUnit(c *column, written string) error {
	return fmt.Errorf("%s takes %v, not %s", c.name, unit.Of(c.name), quote(strings.Trim(written, "()[] ")))
}
