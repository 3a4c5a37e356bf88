package spell

import (
	"strings"
	"testing"
)

func TestNearest(t *testing.T) {
	long := strings.Repeat("é", 500)
	names := []string{"rifle", "Sniper", "sitting", long}
	for _, c := range []struct {
		word, want string
		edits      int
	}{
		{"SNIPER", "Sniper", 0}, {"rifel", "rifle", 2}, {"kitting", "sitting", 1},
		{"snipers", "Sniper", 1}, {"", "rifle", 5}, {long, long, 0},
	} {
		if got, edits := Nearest(c.word, names); got != c.want || edits != c.edits {
			t.Errorf("%q: got %q at %d edits, want %q at %d", c.word, got, edits, c.want, c.edits)
		}
	}
}
