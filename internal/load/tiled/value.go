package tiled

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// number returns the named child as a number, or zero if there is none.
func (f *file) number(n *node, name string) float64 {
	if c := n.child(name); c != nil {
		return f.parseNumber(c, name, c.text)
	}
	return 0
}

func (f *file) parseNumber(at *node, what, text string) float64 {
	x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	switch {
	case errors.Is(err, strconv.ErrSyntax) || math.IsNaN(x):
		f.fail(at, "%s %.40q is not a number", what, text)
	case math.Abs(x) > maxNumber:
		f.fail(at, "%s %.40s is beyond ±%d", what, text, int(maxNumber))
	default:
		return x
	}
	return 0
}

func (f *file) point(n *node, x, y string) Point { return Point{f.number(n, x), f.number(n, y)} }

func (f *file) integer(n *node, name string) int {
	x := f.number(n, name)
	if x != math.Trunc(x) {
		f.fail(n.child(name), "%s %g is not a whole number", name, x)
	}
	return int(x)
}

// positive returns a whole number that must be present and above zero.
func (f *file) positive(n *node, name string) int {
	i := f.integer(n, name)
	switch {
	case n.child(name) == nil:
		f.fail(n, "%s is missing", name)
	case i < 1:
		f.fail(n.child(name), "%s %d is not above 0", name, i)
	}
	return max(i, 1)
}

func (f *file) name(n *node, key string) string {
	s := n.value(key)
	if len(s) > maxName {
		f.fail(n, "%s %.40q… is longer than %d bytes", key, s, maxName)
		return ""
	}
	return s
}
