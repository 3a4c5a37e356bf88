package tiled

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/salvo-sim/salvo/internal/load/xmlscan"
)

var (
	declaredEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([^"']*)`)
	// A Windows editor that saves a file as Windows-1252 leaves its declaration as it was.
	westernEncoding = regexp.MustCompile(`(?i)^(utf-?8|(us-)?ascii|iso[-_]?8859[-_]1|latin-?1|(windows|cp)-?1252)$`)
)

// checkDeclaration refuses XML that was taken for Windows-1252, but says that it is something else.
func checkDeclaration(text []byte) error {
	if found := declaredEncoding.FindSubmatch(text[:min(len(text), 256)]); found != nil && !westernEncoding.Match(found[1]) {
		return fmt.Errorf("the encoding %q is not supported: save the file as UTF-8", found[1])
	}
	return nil
}

func (p *parser) parseXML(data []byte) (root node, offset int, err error) {
	d, err := xmlscan.New(data)
	if err != nil {
		return node{}, 0, err
	}
	// The text is UTF-8 by now, whatever it declares.
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	for err == nil {
		var token xml.Token
		token, err = d.Token()
		if start, ok := token.(xml.StartElement); ok {
			if root, err = p.element(d, start); err == nil {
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

func (p *parser) element(d *xmlscan.Decoder, start xml.StartElement) (node, error) {
	if err := p.count(1 + len(start.Attr)); err != nil {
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
			if len(n.children) >= maxChildren {
				return node{}, errTooWide
			}
			child, err := p.element(d, t)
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
