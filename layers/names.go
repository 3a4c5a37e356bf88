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
// each new name the next free bit.
func (n *Names) Define(list string) (Mask, error) {
	names := n.all()
	var m Mask
	for name := range strings.SplitSeq(list, "|") {
		name = strings.ToLower(strings.TrimSpace(name))
		i := slices.Index(names, name)
		switch {
		case name == "":
			return 0, fmt.Errorf("layer list %q has an empty name", list)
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
