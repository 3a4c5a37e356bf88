package level

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/salvo-sim/salvo/internal/load/label"
	"github.com/salvo-sim/salvo/internal/load/spell"
	"github.com/salvo-sim/salvo/layers"
)

// defineLayers returns the mask of a list of layers, and a warning for each new
// name that is likely a slip, which would make a wall that stops nothing.
func defineLayers(names *layers.Names, list string) (mask layers.Mask, doubts []string, err error) {
	known := strings.Split(names.Format(layers.AllLayers), "|")
	if mask, err = names.Define(label.Compose(list)); err != nil {
		return 0, nil, err
	}
	for _, name := range strings.Split(names.Format(layers.AllLayers), "|")[len(known):] {
		if meant := builtinLayersMeant(name); meant != "" {
			doubts = append(doubts, fmt.Sprintf("%.40q is a new layer; did you mean %q?", name, meant))
		} else if _, err := strconv.Atoi(name); err == nil {
			doubts = append(doubts, fmt.Sprintf("%.40q is a new layer: layers go by name, not by number", name))
		}
	}
	return mask, doubts, nil
}

// builtinLayersMeant returns the list that a name such as "projectiles" or
// "movement + projectile" was meant to be, or "".
func builtinLayersMeant(name string) string {
	builtin := strings.Split(new(layers.Names).Format(layers.Solid), "|")
	if meant, ok := spell.Meant(name, builtin); ok {
		return meant
	}
	var list []string
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		meant, ok := spell.Meant(word, builtin)
		switch {
		case ok:
			list = append(list, meant)
		case word != "and":
			return ""
		}
	}
	return strings.Join(list, "|")
}
