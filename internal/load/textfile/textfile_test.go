package textfile

import (
	"errors"
	"strings"
	"testing"
)

func TestEncodings(t *testing.T) {
	for data, wantGuess := range map[string]bool{
		"ab€":                        false,
		"\uFEFFab€":                  false,
		"\xFF\xFEa\x00b\x00\xAC\x20": false,
		"\xFE\xFF\x00a\x00b\x20\xAC": false,
		"a\x00b\x00\xAC\x20":         false,
		"\x00a\x00b\x20\xAC":         false,
		"ab\x80":                     true,
		"\uFEFFab\x80":               true,
	} {
		if text, guessed, err := Read(strings.NewReader(data), 1<<20); string(text) != "ab€" || guessed != wantGuess || err != nil {
			t.Errorf("%q: got %q, %t, %v", data, text, guessed, err)
		}
	}
}

func TestLimitHoldsBeforeAndAfterDecoding(t *testing.T) {
	const limit = 1 << 20
	for data, refused := range map[string]bool{
		strings.Repeat("x", limit):      false,
		strings.Repeat("x", limit+1):    true,
		strings.Repeat("\x80", limit/2): true,
	} {
		if _, _, err := Read(strings.NewReader(data), limit); errors.Is(err, ErrTooLarge) != refused {
			t.Errorf("%d bytes of %q: got %v", len(data), data[:1], err)
		}
	}
}
