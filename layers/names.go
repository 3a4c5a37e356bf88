package layers

import (
	"fmt"
	"slices"
	"strings"
)

// Names assigns bits to the game's layers in the order they are defined.
// Names are compared without regard to letter case or surrounding space.
// The zero value knows "projectile" and "movement". A copy is independent of
// its original.
type Names struct {
	own [Floors - 2]string
}

func (n *Names) all() []string {
	names := append([]string{"projectile", "movement"}, n.own[:]...)
	return slices.DeleteFunc(names, func(s string) bool { return s == "" })
}

// Define returns the mask of a list of layers such as "movement|glass", giving
// each new name the next free bit. A comma or a semicolon may stand for the bar.
func (n *Names) Define(list string) (Mask, error) {
	listed, err := splitNames(list)
	if err != nil {
		return 0, err
	}
	names := n.all()
	var m Mask
	for _, name := range listed {
		i := slices.Index(names, name)
		switch {
		case i < 0 && len(names) == Floors:
			return 0, fmt.Errorf("no room for layer %q: all %d are named", name, Floors)
		case i < 0:
			i, names = len(names), append(names, name)
		}
		m |= Projectile << i
	}
	copy(n.own[:], names[2:])
	return m, nil
}

// splitNames returns the names in a list, in lower case. It forgives a spare comma, as in "a, b,".
func splitNames(list string) ([]string, error) {
	var names []string
	for part := range strings.SplitSeq(strings.ToLower(list), "|") {
		before := len(names)
		for name := range strings.FieldsFuncSeq(part, func(r rune) bool { return r == ',' || r == ';' }) {
			if name = strings.TrimSpace(name); name != "" {
				names = append(names, name)
			}
		}
		if len(names) == before {
			return nil, fmt.Errorf("layer list %q has an empty name", list)
		}
	}
	return names, nil
}

// Lookup is like [Names.Define], but a new name is an error.
func (n *Names) Lookup(list string) (Mask, error) {
	trial := *n
	m, err := trial.Define(list)
	if err != nil {
		return 0, err
	}
	if known := n.all(); trial != *n {
		return 0, fmt.Errorf("unknown layer %q: the layers are %s", trial.all()[len(known)], strings.Join(known, ", "))
	}
	return m, nil
}

// Format returns the named layers of m as a list that [Names.Lookup] reads.
func (n *Names) Format(m Mask) string {
	var set []string
	for i, name := range n.all() {
		if m&(Projectile<<i) != 0 {
			set = append(set, name)
		}
	}
	return strings.Join(set, "|")
}
