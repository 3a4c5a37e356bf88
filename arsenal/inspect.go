package arsenal

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/net/html/charset"

	"github.com/salvo-sim/salvo/internal/load/xmlscan"
)

// The limits of a workbook.
const (
	maxWorkbookBytes = 16 << 20 // as a file, inflated, as shared strings written out, and as one sheet's cells
	maxParts         = 4096
	maxSheets        = 1024
	maxFormats       = 1024
	maxEscapes       = 256     // in one cell: excelize copies its text for each
	maxValues        = 1 << 18 // in the sheets that hold tables
	maxSheetElements = 1 << 20 // of all sheets, which excelize streams
	maxOtherElements = 1 << 18 // which it holds
)

// An inspection goes through a workbook's XML before excelize does. It bounds
// the work, which excelize leaves to the file, and finds what that passes over
// in silence: a sheet cut short, and a formula that was never computed.
type inspection struct {
	formulas *formulas

	sheetElements, otherElements, sheets, formats int

	// By index, the shared strings' bytes of XML, and the cells that each is copied to.
	stringSizes, stringUses map[int]int64
}

// inspect returns the formulas that were never computed.
func inspect(data []byte) (*formulas, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("cannot open the workbook: %w", err)
	}
	if len(archive.File) > maxParts {
		return nil, fmt.Errorf("the workbook has more than %d parts", maxParts)
	}
	in := inspection{formulas: newFormulas(), stringSizes: map[int]int64{}, stringUses: map[int]int64{}}
	room := uint64(maxWorkbookBytes)
	for _, file := range archive.File {
		// Package zip holds a part to the size that it states.
		if file.UncompressedSize64 > room {
			return nil, fmt.Errorf("the workbook inflates to more than %d MiB", maxWorkbookBytes>>20)
		}
		room -= file.UncompressedSize64
		if err := in.file(file); err != nil {
			return nil, fmt.Errorf("%.100s: %w", file.Name, err)
		}
	}
	var copied int64
	for index, uses := range in.stringUses {
		copied += uses * in.stringSizes[index]
	}
	if copied > maxWorkbookBytes {
		return nil, fmt.Errorf("the cells' text comes to more than %d MiB", maxWorkbookBytes>>20)
	}
	return in.formulas, nil
}

func (in *inspection) file(file *zip.File) error {
	r, err := file.Open()
	if err != nil {
		return damaged(err)
	}
	content, err := io.ReadAll(r)
	if err := errors.Join(err, r.Close()); err != nil {
		return damaged(err)
	}
	decoder, err := xmlscan.New(content)
	if err != nil {
		return err
	}
	decoder.CharsetReader = charset.NewReaderLabel // as in excelize
	p := part{inspection: in, key: partKey(file.Name), decoder: decoder}
	for {
		token, err := decoder.Token()
		switch {
		case errors.Is(err, xmlscan.ErrTooDeep):
			return err
		case errors.Is(err, io.EOF), err != nil && !p.holdsCells(): // a picture, say
			return nil
		case err != nil:
			return damaged(err)
		}
		if err := p.visit(token); err != nil {
			return err
		}
	}
}

func damaged(err error) error { return fmt.Errorf("the workbook is damaged: %w", err) }

func (in *inspection) checkCounts() error {
	switch {
	case in.sheetElements > maxSheetElements:
		return fmt.Errorf("the sheets have more than %d XML elements, or about %d cells", maxSheetElements, maxSheetElements/2)
	case in.otherElements > maxOtherElements:
		return fmt.Errorf("the workbook has more than %d XML elements outside its sheets", maxOtherElements)
	case in.sheets > maxSheets:
		return fmt.Errorf("the workbook has more than %d sheets", maxSheets)
	case in.formats > maxFormats:
		return fmt.Errorf("the workbook has more than %d number formats", maxFormats)
	}
	return nil
}
