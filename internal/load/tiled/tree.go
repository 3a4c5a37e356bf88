package tiled

import "iter"

// A node is an XML element or attribute, or a JSON value. TMX and JSON maps
// use nearly the same names, so one decoder reads both from this tree.
type node struct {
	name     string // empty for an item of a JSON array
	text     string
	children []node
	offset   int // in the file
}

// child returns the first child of the given name, or nil. A nil node has no children.
func (n *node) child(name string) *node {
	for c := range n.all() {
		if c.name == name {
			return c
		}
	}
	return nil
}

func (n *node) all() iter.Seq[*node] {
	return func(yield func(*node) bool) {
		for i := 0; n != nil && i < len(n.children); i++ {
			if !yield(&n.children[i]) {
				return
			}
		}
	}
}

// list yields what TMX writes as repeated elements and JSON as one array.
func (n *node) list(element, array string) iter.Seq[*node] {
	return func(yield func(*node) bool) {
		for c := range n.all() {
			if c.name == element && !yield(c) {
				return
			}
		}
		n.child(array).all()(yield)
	}
}

// value returns the text of the named child, or "" if there is none.
func (n *node) value(name string) string {
	if c := n.child(name); c != nil {
		return c.text
	}
	return ""
}

// has reports whether n has the named child, other than as a JSON false.
func (n *node) has(name string) bool {
	c := n.child(name)
	return c != nil && c.text != "false"
}
