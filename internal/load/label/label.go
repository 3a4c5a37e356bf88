// Package label compares the names that people type, in which an accent may
// be one character or two, depending on the keyboard and the system.
package label

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Compose returns name with its accents composed (Unicode's form NFC).
func Compose(name string) string { return norm.NFC.String(name) }

// Key returns what is equal for two names that differ only in letter case,
// space at their ends or the composition of accents.
func Key(name string) string {
	// Some capitals have two small forms, such as Greek sigma.
	return Compose(strings.ToLower(strings.ToUpper(strings.TrimSpace(name))))
}
