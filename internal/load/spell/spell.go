// Package spell finds the name that a mistyped one was meant to be.
package spell

import "strings"

// longest bounds the quadratic work of comparing two names.
const longest = 32

// Nearest returns the first of the names that is fewest edits from word,
// whatever their letter case, and that number of edits. With no names it
// returns "".
func Nearest(word string, names []string) (nearest string, edits int) {
	w := letters(word)
	for i, name := range names {
		if d := distance(w, letters(name)); i == 0 || d < edits {
			nearest, edits = name, d
		}
	}
	return nearest, edits
}

// Meant returns the name that word is close enough to be a slip for, if any.
func Meant(word string, names []string) (name string, ok bool) {
	name, edits := Nearest(word, names)
	return name, name != "" && edits <= min(2, (len(name)-1)/2)
}

func letters(s string) []rune { return []rune(strings.ToLower(s[:min(len(s), longest)])) }

// distance is Levenshtein's.
func distance(a, b []rune) int {
	var row [longest + 1]int
	for j := range len(b) + 1 {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
