package arsenal

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/xuri/excelize/v2"
)

// Excelize copies a shared string for every cell that uses it, a row at a
// time. These two bound that.
const (
	maxRowValues   = 1024
	maxStringBytes = 128 << 10 // more than a spreadsheet's cell can hold
)

// inspect looks in the workbook's XML for what excelize passes over in silence:
// a sheet cut short, and a formula that was never computed. Either would read
// as empty cells.
func (b *workbook) inspect() error {
	var err error
	b.file.Pkg.Range(func(key, value any) bool {
		name, _ := key.(string)
		content, _ := value.([]byte)
		err = b.inspectPart(content)
		if _, syntax := errors.AsType[*xml.SyntaxError](err); syntax && !strings.HasSuffix(name, ".xml") {
			err = nil // a picture, say
		} else if syntax {
			err = fmt.Errorf("the workbook is damaged: %s: %w", name, err)
		}
		return err == nil
	})
	return err
}

func (b *workbook) inspectPart(content []byte) error {
	if !bytes.Contains(content, []byte("sheetData")) && !bytes.Contains(content, []byte("sst")) {
		return nil
	}
	decoder := xml.NewDecoder(bytes.NewReader(content))
	decoder.CharsetReader = b.file.CharsetReader
	values, stringStart := 0, int64(0)
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch element := token.(type) {
		case xml.StartElement:
			switch element.Name.Local {
			case "si":
				stringStart = decoder.InputOffset()
			case "row":
				values = 0
			case "c":
				filled, err := b.inspectCell(decoder, element)
				if err != nil {
					return err
				}
				if filled {
					values++
				}
			}
		case xml.EndElement:
			if element.Name.Local == "si" && decoder.InputOffset()-stringStart > maxStringBytes {
				return fmt.Errorf("a cell holds more than %d KiB of text", maxStringBytes>>10)
			}
		}
		if values > maxRowValues {
			return fmt.Errorf("a row holds more than %d values", maxRowValues)
		}
	}
}

func (b *workbook) inspectCell(decoder *xml.Decoder, start xml.StartElement) (filled bool, err error) {
	var cell struct {
		Name    string  `xml:"r,attr"`
		Type    string  `xml:"t,attr"`
		Formula *string `xml:"f"`
		Value   *string `xml:"v"`
	}
	if err := decoder.DecodeElement(&cell, &start); err != nil {
		return false, err
	}
	// Only a result that is text can be empty.
	computed := cell.Value != nil && (*cell.Value != "" || cell.Type == "str")
	if cell.Formula != nil && !computed {
		if x, y, err := excelize.CellNameToCoordinates(cell.Name); err == nil {
			b.uncomputed[cellPosition{x, y}] = true
		}
	}
	return cell.Value != nil, nil
}
