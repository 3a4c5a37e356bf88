package table

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/salvo-sim/salvo/internal/load/rule"
)

// MaxProblems is the most problems that a report lists.
const MaxProblems = rule.MaxProblems

// A Report collects the problems of one or more tables.
type Report struct {
	Warn func(string) // may be nil

	problems []problem
}

// Warnf passes a formatted warning to r.Warn.
func (r *Report) Warnf(format string, args ...any) {
	if r.Warn != nil {
		r.Warn(fmt.Sprintf(format, args...))
	}
}

// Fail records a problem with a file as a whole.
func (r *Report) Fail(file string, err error) { r.add(place{file: file}, err) }

// Err returns the problems, one a line, by file and line. It is nil if there are none.
func (r *Report) Err() error {
	problems := slices.Clone(r.problems[:min(len(r.problems), MaxProblems)])
	firstOfFile := func(p problem) int {
		return slices.IndexFunc(r.problems, func(q problem) bool { return q.file == p.file })
	}
	slices.SortStableFunc(problems, func(p, q problem) int {
		if p.file != q.file {
			return firstOfFile(p) - firstOfFile(q)
		}
		return p.line - q.line
	})
	var errs []error
	for _, p := range problems {
		errs = append(errs, fmt.Errorf("%v: %w", p.place, p.err))
	}
	if r.full() {
		errs = append(errs, fmt.Errorf("and more: only the first %d problems are listed", MaxProblems))
	}
	return errors.Join(errs...)
}

func (r *Report) full() bool { return len(r.problems) > MaxProblems }

func (r *Report) add(at place, err error) {
	// A second problem with a cell is a consequence of its first.
	known := at.column != "" && slices.ContainsFunc(r.problems, func(p problem) bool { return p.place == at })
	if !known && !r.full() {
		r.problems = append(r.problems, problem{at, err})
	}
}

type problem struct {
	place
	err error
}

// A place is a file, a line of it or a cell of that.
type place struct {
	file    string
	inSheet bool
	line    int
	column  string
}

func (p place) String() string {
	s := p.file
	switch {
	case p.line > 0 && p.inSheet:
		s += ": row " + strconv.Itoa(p.line)
	case p.line > 0:
		s += ": line " + strconv.Itoa(p.line)
	}
	if p.column != "" {
		s += ", column " + p.column
	}
	return s
}

// quote returns a cell, or its start, fit for a message.
func quote(cell string) string {
	const longest = 60
	if len(cell) > longest {
		return fmt.Sprintf("%.*q…", longest/2, cell)
	}
	return strconv.Quote(cell)
}
