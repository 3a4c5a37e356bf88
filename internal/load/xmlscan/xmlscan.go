// Package xmlscan reads XML tokens without letting a file decide how much
// memory that takes.
package xmlscan

import (
	"bytes"
	"encoding/xml"
	"fmt"
)

// The limits of one document.
const (
	MaxDepth      = 128
	maxAttributes = 1 << 16 // so many that the equals signs of real text never count
)

// ErrTooDeep is the error for nesting past [MaxDepth].
var ErrTooDeep = fmt.Errorf("nested more than %d deep", MaxDepth)

// A Decoder is an [xml.Decoder] whose Token keeps to the limits.
type Decoder struct {
	*xml.Decoder
	depth int
}

// New returns a decoder for data, unless one of its elements has too many
// attributes: the standard decoder gathers them all before they can be counted.
func New(data []byte) (*Decoder, error) {
	for tag := range bytes.SplitSeq(data, []byte("<")) {
		if len(tag) > maxAttributes && bytes.Count(tag, []byte("=")) > maxAttributes {
			return nil, fmt.Errorf("an element has more than %d attributes", maxAttributes)
		}
	}
	return &Decoder{Decoder: xml.NewDecoder(bytes.NewReader(data))}, nil
}

// Token returns the next token.
func (d *Decoder) Token() (xml.Token, error) {
	token, err := d.Decoder.Token()
	switch token.(type) {
	case xml.StartElement:
		if d.depth++; d.depth > MaxDepth {
			return nil, ErrTooDeep
		}
	case xml.EndElement:
		d.depth--
	}
	return token, err
}
