package table

import (
	"errors"
	"fmt"
	"iter"
	"strings"
	"unicode"
)

// A Source is a table whose header has yet to be found.
type Source struct {
	// Extras, if not nil, is given the columns that fill no field.
	Extras *Extras
	// IsName, if not nil, vouches for names that start like a comment.
	IsName func(cell string) bool

	name    string
	layouts []layout // the ways that it might divide into cells, likeliest first
	flaws   Flaws
	err     error
}

// A layout is one way to divide a source into cells.
type layout struct {
	separator byte
	records   iter.Seq[record] // leaves out empty rows; may be run many times
	commaFree bool             // no cell can hold a comma
}

// inSheet is the separator of a source that came already divided.
const inSheet = 0

// A record is one row of trimmed cells, valid until the next.
type record struct {
	line  int
	cells []string
	err   error // only in the last record
}

// A Load returns a text as UTF-8, or an error if it has more than limit bytes.
type Load func(limit int) ([]byte, error)

// Text returns the table in a text that has a separator between cells.
func Text(name string, load Load) Source {
	data, err := load(maxBytes)
	if err != nil {
		return Source{name: name, err: err}
	}
	src, text := Source{name: name}, withPlainLineEnds(data)
	separators := ",;\t"
	if declared, ok := declaredSeparator(text); ok {
		separators = declared
	}
	for _, separator := range []byte(separators) {
		commaFree := separator == ',' && !strings.Contains(text, `"`)
		src.layouts = append(src.layouts, layout{separator: separator, records: scan(text, separator), commaFree: commaFree})
	}
	return src
}

// withPlainLineEnds returns the text with "\n" ending every line. It overwrites data.
func withPlainLineEnds(data []byte) string {
	plain, afterReturn := data[:0], false
	for _, b := range data {
		if b == '\r' {
			plain = append(plain, '\n')
		} else if b != '\n' || !afterReturn {
			plain = append(plain, b)
		}
		afterReturn = b == '\r'
	}
	return string(append(plain, '\n'))
}

// declaredSeparator reads the line "sep=;" that Excel understands.
func declaredSeparator(text string) (string, bool) {
	const key = "sep="
	text = strings.TrimPrefix(text, `"`)
	if len(text) <= len(key) || !strings.EqualFold(text[:len(key)], key) {
		return "", false
	}
	separator := text[len(key) : len(key)+1]
	const known = ",;\t|:"
	return separator, strings.Contains(known, separator)
}

// scan divides text as RFC 4180 does, but allows space around quotes and
// quotes within a cell. Every line of text ends in "\n".
func scan(text string, separator byte) iter.Seq[record] {
	return func(yield func(record) bool) {
		s := scanner{rest: text, separator: separator, line: 1}
		var rec record
		for s.rest != "" && rec.err == nil {
			rec = s.record(rec.cells[:0])
			if (rec.err != nil || !isBlank(rec.cells)) && !yield(rec) {
				return
			}
		}
	}
}

type scanner struct {
	rest      string
	separator byte
	line      int
}

func (s *scanner) record(cells []string) record {
	line := s.line
	if line > maxLines {
		return record{line: line, err: fmt.Errorf("more than %d lines", maxLines)}
	}
	for len(cells) < maxColumns {
		quoted, closed := s.quoted()
		if !closed {
			return record{line: line, err: errors.New("a quote is opened and never closed")}
		}
		end := 0
		for s.rest[end] != s.separator && s.rest[end] != '\n' {
			end++
		}
		if len(quoted)+end > MaxCellBytes {
			return record{line: line, err: ErrLongCell}
		}
		cells = append(cells, trim(quoted+s.rest[:end]))
		last := s.rest[end] == '\n'
		s.rest = s.rest[end+1:]
		if last {
			s.line++
			return record{line: line, cells: cells}
		}
	}
	return record{line: line, err: fmt.Errorf("more than %d columns", maxColumns)}
}

// quoted consumes the quoted start of a cell, if it has one.
func (s *scanner) quoted() (content string, closed bool) {
	inside, ok := strings.CutPrefix(strings.TrimLeft(s.rest, " "), `"`)
	if !ok {
		return "", true
	}
	for end := 0; ; end += len(`""`) {
		next := strings.IndexByte(inside[end:], '"')
		if next < 0 {
			return "", false
		}
		if end += next; inside[end+1] != '"' {
			content, s.rest = inside[:end], inside[end+1:]
			s.line += strings.Count(content, "\n")
			return strings.ReplaceAll(content, `""`, `"`), true
		}
	}
}

// isBlank reports whether a row is empty, or only a Markdown code fence.
func isBlank(cells []string) bool {
	for i, cell := range cells {
		if cell != "" && (i > 0 || !strings.HasPrefix(cell, "```")) {
			return false
		}
	}
	return true
}

// trim removes what cannot be seen from both ends of a cell.
func trim(cell string) string {
	if cell == "" {
		return ""
	}
	return strings.TrimFunc(cell, func(r rune) bool {
		const byteOrderMark, zeroWidthSpace, endOfFile = 0xFEFF, 0x200B, 0x1A
		return unicode.IsSpace(r) || r == 0 || r == byteOrderMark || r == zeroWidthSpace || r == endOfFile
	})
}
