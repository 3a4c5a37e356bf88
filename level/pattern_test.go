package level

import (
	"path"
	"testing"
)

// allWords returns every word of one to most of the letters.
func allWords(letters string, most int) []string {
	words := []string{""}
	for i := 0; len(words[i]) < most; i++ {
		for _, letter := range letters {
			words = append(words, words[i]+string(letter))
		}
	}
	return words[1:]
}

// Without brackets and slashes, a pattern means what it does in a shell.
func TestPatternsAgreeWithPathMatch(t *testing.T) {
	names := allWords("ab", 5)
	for _, text := range allWords("ab*", 6) {
		for _, name := range names {
			want, err := path.Match(text, name)
			if got := parsePattern(text).matches(name); got != want || err != nil {
				t.Fatalf("%q on %q: got %t, want %t, %v", text, name, got, want, err)
			}
		}
	}
}
