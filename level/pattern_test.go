package level

import (
	"path"
	"testing"

	"pgregory.net/rapid"
)

// Without brackets and slashes, a pattern means what it does in a shell.
func TestPatternsAgreeWithPathMatch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[ab*]{1,6}`).Draw(t, "pattern")
		name := rapid.StringMatching(`[ab]{1,6}`).Draw(t, "name")
		want, err := path.Match(text, name)
		if got := parsePattern(text).matches(name); got != want || err != nil {
			t.Fatalf("got %t, want %t, %v", got, want, err)
		}
	})
}
