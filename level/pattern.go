package level

import "strings"

// A pattern is a name in which * stands for any text, kept as the pieces
// between the stars. Unlike in [path.Match], brackets and slashes are ordinary:
// both are common in the names of layers.
type pattern []string

func parsePattern(text string) pattern { return strings.Split(strings.TrimSpace(text), "*") }

// matches reports whether the whole name fits. A star alone does not match what has no name.
func (p pattern) matches(name string) bool {
	if len(p) == 1 {
		return name == p[0]
	}
	rest, found := strings.CutPrefix(name, p[0])
	if !found || name == "" {
		return false
	}
	for _, piece := range p[1 : len(p)-1] {
		if _, rest, found = strings.Cut(rest, piece); !found {
			return false
		}
	}
	return strings.HasSuffix(rest, p[len(p)-1])
}
