package salvo

import (
	"slices"
	"strings"
)

// An Arsenal is everything that a designer tunes. Names are unique within
// each list, and are compared without regard to letter case.
type Arsenal struct {
	Kinds     []Kind
	Materials []Material
	Weapons   []Weapon
}

// With returns the entries of a that more does not name, followed by all those
// of more. The result shares no memory with either.
func (a Arsenal) With(more Arsenal) Arsenal {
	merged := Arsenal{
		Kinds:     override(a.Kinds, more.Kinds),
		Materials: override(a.Materials, more.Materials),
		Weapons:   override(a.Weapons, more.Weapons),
	}
	for i := range merged.Kinds {
		merged.Kinds[i].DragCurve = slices.Clone(merged.Kinds[i].DragCurve)
	}
	return merged
}

// An arsenalEntry is a [Kind], a [Material] or a [Weapon].
type arsenalEntry interface{ entryName() string }

func (k Kind) entryName() string     { return k.Name }
func (m Material) entryName() string { return m.Name }
func (w Weapon) entryName() string   { return w.Name }

// foldName returns the form in which names are compared.
func foldName(name string) string { return strings.ToLower(name) }

func foldedNames[E arsenalEntry](entries []E) map[string]bool {
	names := make(map[string]bool, len(entries))
	for _, e := range entries {
		names[foldName(e.entryName())] = true
	}
	return names
}

func override[E arsenalEntry](base, more []E) []E {
	replaced := foldedNames(more)
	kept := slices.DeleteFunc(slices.Clone(base), func(e E) bool { return replaced[foldName(e.entryName())] })
	return append(kept, more...)
}
