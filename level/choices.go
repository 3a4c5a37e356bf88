package level

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// maxChoices is the most words of one kind that an error lists.
const maxChoices = 100

// choices gathers what a rule could name in a map, or in a part of one.
type choices struct {
	layers, names, classes, properties words
	shapes                             bool
}

func (c *choices) add(it *Item) {
	c.names.add(it.Name)
	c.classes.add(it.Class)
	if it.shape != nil {
		c.shapes = true
		c.names.add(it.shape.Name)
		c.classes.add(it.shape.Class)
	}
	c.addProperties(it)
}

// addProperties adds those that property:NAME would match on the item.
func (c *choices) addProperties(it *Item) {
	seen := 0
	for properties := range it.properties() {
		for key, value := range properties.All() {
			seen++
			if seen > maxChoices {
				return
			}
			if !isTrue(value) || c.properties.has[key] {
				continue
			}
			if nearest, _ := it.lookup(key); isTrue(nearest) {
				c.properties.add(key)
			}
		}
	}
}

func (c *choices) nothingSolid(rules []Rule) error {
	var by []string
	if onlyExcludes(rules) {
		by = append(by, "the default rules")
	}
	for _, r := range rules {
		by = append(by, strconv.Quote(string(r)))
	}
	text := fmt.Sprintf("nothing is solid by %s; choose from\n  layer: %v\n  name: %v\n  class: %v\n  property: %v",
		strings.Join(by, ", "), c.layers, c.names, c.classes, c.properties)
	if c.shapes {
		text += "\n  shapes"
	}
	return errors.New(text)
}

// words is a set in order of arrival, of at most maxChoices.
type words struct {
	list []string
	has  map[string]bool
	more bool // whether any was turned away
}

func (w *words) add(word string) {
	switch {
	case word == "" || w.has[word]:
	case len(w.list) == maxChoices:
		w.more = true
	default:
		if w.has == nil {
			w.has = map[string]bool{}
		}
		w.has[word] = true
		w.list = append(w.list, word)
	}
}

func (w words) String() string {
	var quoted []string
	for _, word := range w.list {
		quoted = append(quoted, strconv.Quote(word))
	}
	if w.more {
		quoted = append(quoted, "and more")
	}
	return cmp.Or(strings.Join(quoted, ", "), "(none)")
}
