package tiled

import (
	"cmp"
	"slices"
	"strings"
)

// Properties are custom properties as text, in order of lower-case name.
// A member of a class-typed property is named "property.member".
// Most objects have one or two, for which a map would take ten times the memory.
type Properties []property

type property struct{ name, value string }

func (p property) compare(q property) int { return strings.Compare(p.name, q.name) }

// Get returns the value of the property with the given lower-case name.
func (p Properties) Get(name string) (value string, ok bool) {
	if i, ok := slices.BinarySearchFunc(p, property{name: name}, property.compare); ok {
		return p[i].value, true
	}
	return "", false
}

func (f *file) properties(list *node) Properties {
	var p Properties
	f.addProperties(&p, "", list, false)
	slices.Reverse(p) // of two with one name, the later counts
	slices.SortStableFunc(p, property.compare)
	return p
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
		name = prefix + strings.ToLower(strings.TrimSpace(name))
		*p = append(*p, property{name, strings.TrimSpace(value.text)})
		if members != nil && len(members.children) > 0 {
			f.addProperties(p, name+".", members, membersKeyed)
		}
	}
}
