package tiled

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"
)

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

var (
	errTooManyNodes = fmt.Errorf("more than %d elements, attributes and values", maxNodes)
	errTooWide      = fmt.Errorf("an element or a list has more than %d members", maxChildren)
	errTooDeep      = fmt.Errorf("nested more than %d deep", maxDepth)
	errTruncated    = errors.New("the file ends too soon")
)

// A parser builds trees, and counts the nodes of all of them.
type parser struct{ nodes int }

// parse returns the tree of a file of either format, or the offset of its fault.
func (p *parser) parse(data []byte) (root node, offset int, err error) {
	switch start := bytes.TrimSpace(data); {
	case len(start) == 0:
		return node{}, 0, errors.New("the file is empty")
	case !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0:
		return node{}, 0, errors.New("the file is not UTF-8 text")
	case start[0] == '<':
		return p.parseXML(data)
	case start[0] == '{':
		return p.parseJSON(data)
	}
	return node{}, 0, errors.New("neither XML nor a JSON object")
}

func (p *parser) count(nodes, depth int) error {
	p.nodes += nodes
	switch {
	case p.nodes > maxNodes:
		return errTooManyNodes
	case depth > maxDepth:
		return errTooDeep
	}
	return nil
}

func (p *parser) parseXML(data []byte) (root node, offset int, err error) {
	// The decoder gathers all of an element's attributes before they can be counted.
	for tag := range bytes.SplitSeq(data, []byte("<")) {
		if len(tag) > maxChildren && bytes.Count(tag, []byte("=")) > maxChildren {
			return node{}, offset, errTooWide
		}
		offset += len(tag) + len("<")
	}
	d := xml.NewDecoder(bytes.NewReader(data))
	// The text is known to be UTF-8, whatever it declares.
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	for err == nil {
		var token xml.Token
		token, err = d.Token()
		if start, ok := token.(xml.StartElement); ok {
			if root, err = p.element(d, start, 1); err == nil {
				return root, 0, nil
			}
		}
	}
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		err = errors.New(syntax.Msg) // without its own line number
	}
	if errors.Is(err, io.EOF) || strings.HasPrefix(err.Error(), "unexpected EOF") {
		err = errTruncated
	}
	return node{}, int(d.InputOffset()), err
}

func (p *parser) element(d *xml.Decoder, start xml.StartElement, depth int) (node, error) {
	if err := p.count(1+len(start.Attr), depth); err != nil {
		return node{}, err
	}
	n := node{name: start.Name.Local, children: make([]node, len(start.Attr)), offset: int(d.InputOffset())}
	for i, a := range start.Attr {
		n.children[i] = node{name: a.Name.Local, text: a.Value, offset: n.offset}
	}
	var text strings.Builder
	for {
		token, err := d.Token()
		if err != nil {
			return node{}, err
		}
		switch t := token.(type) {
		case xml.StartElement:
			if len(n.children) == maxChildren {
				return node{}, errTooWide
			}
			child, err := p.element(d, t, depth+1)
			if err != nil {
				return node{}, err
			}
			n.children = append(n.children, child)
		case xml.CharData:
			text.Write(t)
		case xml.EndElement:
			n.text = text.String()
			return n, nil
		}
	}
}

func (p *parser) parseJSON(data []byte) (root node, offset int, err error) {
	// A decoder that yields tokens loses track of where a syntax error is.
	if !json.Valid(data) {
		err := json.Unmarshal(data, new(json.RawMessage))
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			offset = int(syntax.Offset)
		}
		if errors.Is(json.NewDecoder(bytes.NewReader(data)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF) {
			err = errTruncated
		}
		return node{}, offset, err
	}
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	root, _, err = p.value(d, "", 1)
	return root, int(d.InputOffset()), err
}

// value reads the next value, and reports whether it is anything but null.
func (p *parser) value(d *json.Decoder, name string, depth int) (n node, present bool, err error) {
	if err := p.count(1, depth); err != nil {
		return node{}, false, err
	}
	if name == "data" {
		return jsonTileData(d)
	}
	token, err := d.Token()
	n = node{name: name, offset: int(d.InputOffset())}
	switch t := token.(type) {
	case string:
		n.text = t
	case json.Number:
		n.text = t.String()
	case bool:
		n.text = strconv.FormatBool(t)
	case json.Delim:
		n.children, err = p.members(d, t == '{', depth+1)
	}
	return n, token != nil, err
}

// members reads the rest of an object or an array, leaving out nulls.
func (p *parser) members(d *json.Decoder, named bool, depth int) ([]node, error) {
	var members []node
	for d.More() {
		if len(members) == maxChildren {
			return nil, errTooWide
		}
		var name string
		if named {
			key, err := d.Token()
			if err != nil {
				return nil, err
			}
			name, _ = key.(string)
		}
		member, present, err := p.value(d, name, depth)
		if err != nil {
			return nil, err
		}
		if present {
			members = append(members, member)
		}
	}
	_, err := d.Token()
	return members, err
}

// jsonTileData keeps an array of cells as the text that TMX calls CSV, to spare a node for each.
func jsonTileData(d *json.Decoder) (n node, present bool, err error) {
	n = node{name: "data", offset: int(d.InputOffset())}
	var raw json.RawMessage
	if err := d.Decode(&raw); err != nil {
		return n, false, err
	}
	switch raw[0] {
	case '"':
		err = json.Unmarshal(raw, &n.text)
	case '[':
		n.text = string(raw[1 : len(raw)-1])
	default:
		n.text = string(raw)
	}
	return n, string(raw) != "null", err
}
