package level

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// maxChoices is the most words of one kind that an error lists.
const maxChoices = 100

// choices gathers what a rule could name in a map.
type choices struct {
	layers, names, classes words
	shapes                 bool
}

func (c *choices) add(it *Item) {
	c.names.add(it.Name)
	c.classes.add(it.Class)
	if it.shape != nil {
		c.shapes = true
		c.names.add(it.shape.Name)
		c.classes.add(it.shape.Class)
	}
}

func (c *choices) nothingSolid(rules []Rule) error {
	by := "the default rules"
	if len(rules) > 0 {
		by = strings.Trim(fmt.Sprintf("%q", rules), "[]")
	}
	text := fmt.Sprintf("nothing is solid by %s; choose from\n  layer: %v\n  name: %v\n  class: %v", by, c.layers, c.names, c.classes)
	if c.shapes {
		text += "\n  shapes"
	}
	return errors.New(text)
}

// words is a set in order of arrival, which holds one more than it lists.
type words []string

func (w *words) add(word string) {
	if word != "" && len(*w) <= maxChoices && !slices.Contains(*w, word) {
		*w = append(*w, word)
	}
}

func (w words) String() string {
	if len(w) == 0 {
		return "(none)"
	}
	quoted := make([]string, len(w))
	for i, word := range w {
		quoted[i] = strconv.Quote(word)
	}
	if len(w) > maxChoices {
		quoted[maxChoices] = "and more"
	}
	return strings.Join(quoted, ", ")
}
