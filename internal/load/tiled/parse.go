package tiled

import (
	"bytes"
	"errors"
	"fmt"
)

var (
	errTooManyNodes = fmt.Errorf("more than %d elements, attributes and values", maxNodes)
	errTooWide      = fmt.Errorf("an element or a list has more than %d members", maxChildren)
	errTruncated    = errors.New("the file ends too soon")
)

// A parser builds trees, and counts the nodes of all of them.
type parser struct{ nodes int }

// parse returns the tree of a file of either format, or the offset of its fault.
func (p *parser) parse(data []byte) (root node, offset int, err error) {
	switch start := bytes.TrimSpace(data); {
	case len(start) == 0:
		return node{}, 0, errors.New("the file is empty")
	case bytes.IndexByte(data, 0) >= 0:
		return node{}, 0, errors.New("the file is not text")
	case start[0] == '<':
		return p.parseXML(data)
	case start[0] == '{':
		return p.parseJSON(data)
	}
	return node{}, 0, errors.New("neither XML nor a JSON object")
}

func (p *parser) count(nodes int) error {
	if p.nodes += nodes; p.nodes > maxNodes {
		return errTooManyNodes
	}
	return nil
}
