package tiled

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strconv"

	"github.com/salvo-sim/salvo/internal/load/xmlscan"
)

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
	if depth > xmlscan.MaxDepth {
		return node{}, false, xmlscan.ErrTooDeep
	}
	if err := p.count(1); err != nil {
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
