package tiled

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/salvo-sim/salvo/internal/load/label"
)

// Properties are custom properties as text, in order of their names' [label.Key].
// A member of a class-typed property is named "property.member", and a list's
// items are joined with "|".
// Most objects have one or two, for which a map would take ten times the memory.
type Properties []property

type property struct{ name, value string }

func (p property) compare(q property) int { return strings.Compare(p.name, q.name) }

// Get returns the value of the property with the given key.
func (p Properties) Get(name string) (value string, ok bool) {
	if i, ok := slices.BinarySearchFunc(p, property{name: name}, property.compare); ok {
		return p[i].value, true
	}
	return "", false
}

// All yields each property's key and value.
func (p Properties) All() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, q := range p {
			if !yield(q.name, q.value) {
				return
			}
		}
	}
}

func (f *file) properties(list *node) Properties {
	var p Properties
	f.addProperties(&p, "", list, false)
	slices.Reverse(p) // of two with one name, the later counts
	slices.SortStableFunc(p, property.compare)
	return slices.CompactFunc(p, func(a, b property) bool { return a.name == b.name })
}

// addProperties reads a list of names and values or, if keyed, a JSON object of values.
func (f *file) addProperties(p *Properties, prefix string, list *node, keyed bool) {
	for c := range list.all() {
		name, value, members, membersKeyed := c.name, c, c, true
		// Before Tiled 1.2, JSON keyed all properties. Those have no members.
		if !keyed && c.child("name") != nil {
			// TMX keeps a value of several lines as the element's text.
			name, value = c.value("name"), cmp.Or(c.child("value"), c)
			members, membersKeyed = c.child("value"), true
			if nested := c.child("properties"); nested != nil {
				members, membersKeyed = nested, false
			}
		}
		if len(prefix)+len(name) > maxName {
			f.fail(c, "property name %.40q… is longer than %d bytes", prefix+name, maxName)
			return
		}
		if f.propertyCount++; f.propertyCount > maxObjects {
			f.fail(c, "more than %d properties", maxObjects)
			return
		}
		name = prefix + label.Key(name)
		f.propertyNames[name] = true
		if !keyed && c.value("type") == "int" && c.value("propertytype") != "" {
			f.numberedEnums[name] = true
		}
		if isList(value) {
			*p = append(*p, property{name, strings.Join(appendItems(nil, value), "|")})
			continue
		}
		*p = append(*p, property{name, strings.TrimSpace(value.text)})
		if members != nil && len(members.children) > 0 {
			f.addProperties(p, name+".", members, membersKeyed)
		}
	}
}

// isList reports whether a value is a TMX element of the type list, or a JSON array.
func isList(value *node) bool {
	isArray := len(value.children) > 0 && value.children[0].name == ""
	return isArray || value.value("type") == "list" && value.child("item") != nil
}

// appendItems appends the values in a list, and in the lists within it.
func appendItems(items []string, list *node) []string {
	for item := range list.all() {
		if item.name != "item" && item.name != "" {
			continue // an attribute of the list
		}
		value := cmp.Or(item.child("value"), item)
		if isList(value) {
			items = appendItems(items, value)
		} else if text := strings.TrimSpace(value.text); text != "" {
			items = append(items, text)
		}
	}
	return items
}
