package arsenal

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/salvo-sim/salvo/internal/load/table"
	"github.com/salvo-sim/salvo/internal/load/textfile"
)

func (l *loader) readWorkbook(file string, r io.Reader) error {
	data, err := textfile.ReadAll(r, maxWorkbookBytes)
	if err != nil {
		return err
	}
	book, err := openWorkbook(data)
	if err != nil {
		return err
	}
	place := func(sheet string) string { return file + ", sheet " + sheet }
	found := map[string]string{}
	for _, sheet := range book.file.GetSheetList() {
		if name := strings.ToLower(strings.TrimSpace(sheet)); slices.Contains(tableNames(), name) {
			l.claim(found, name, sheet)
		} else if meant := tableMeantBy(name); meant != "" {
			l.report.Warnf("%s is ignored; should it be %s?", place(sheet), meant)
		}
	}
	l.eachTable(file, found, func(name, sheet string) {
		if rows, err := book.cells(sheet); err != nil {
			l.report.Fail(place(sheet), err)
		} else {
			l.sources[name] = source{table.Sheet(place(sheet), rows, book.formulas.flaws(sheet)), file}
		}
	})
	return book.file.Close()
}

type workbook struct {
	file     *excelize.File
	formulas *formulas
	values   int // read so far
}

func openWorkbook(data []byte) (book *workbook, err error) {
	defer recoverDamage(&err)
	if !bytes.HasPrefix(data, []byte("PK")) {
		return nil, errors.New("not an .xlsx workbook, or one locked with a password")
	}
	formulas, err := inspect(data)
	if err != nil {
		return nil, err
	}
	// With the two limits equal, excelize writes no temporary files.
	file, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{
		UnzipSizeLimit: maxWorkbookBytes, UnzipXMLSizeLimit: maxWorkbookBytes,
	})
	if err != nil {
		return nil, fmt.Errorf("cannot open the workbook: %w", err)
	}
	simplifyLocalDates(file)
	simplifyFormats(file)
	return &workbook{file: file, formulas: formulas}, nil
}

var (
	formatLiteral = regexp.MustCompile(`(?i)"[^"]*"|\[[^]]*]|[\\_*].|general|standard`)
	dateField     = regexp.MustCompile(`(?i)[ymdhs]`)
)

// simplifyFormats leaves of each custom number format only whether it shows a
// date. Excelize parses a format anew for every cell, and some take it seconds.
func simplifyFormats(file *excelize.File) {
	if file.Styles == nil || file.Styles.NumFmts == nil {
		return
	}
	for _, format := range file.Styles.NumFmts.NumFmt {
		isDate := dateField.MatchString(formatLiteral.ReplaceAllString(format.FormatCode, ""))
		format.FormatCode, format.FormatCode16 = "General", ""
		if isDate {
			format.FormatCode = "yyyy-mm-dd"
		}
	}
}

// simplifyLocalDates replaces the built-in date formats of East Asian and Thai
// spreadsheets, which excelize would show as plain numbers.
func simplifyLocalDates(file *excelize.File) {
	if file.Styles == nil || file.Styles.CellXfs == nil {
		return
	}
	redefined := map[int]bool{}
	if file.Styles.NumFmts != nil {
		for _, format := range file.Styles.NumFmts.NumFmt {
			redefined[format.NumFmtID] = true
		}
	}
	const shortDate = 14
	for _, style := range file.Styles.CellXfs.Xf {
		if id := style.NumFmtID; id != nil && isLocalDate(*id) && !redefined[*id] {
			*id = shortDate
		}
	}
}

// isLocalDate knows the numbers that Office Open XML gives to those formats.
func isLocalDate(format int) bool {
	return 27 <= format && format <= 36 || 50 <= format && format <= 58 || 71 <= format && format <= 81
}

// recoverDamage turns a panic in excelize, which trusts a file's indexes, into an error.
func recoverDamage(err *error) {
	if p := recover(); p != nil {
		*err = damaged(fmt.Errorf("%v", p))
	}
}

// dateLike matches how spreadsheets show dates and times.
var dateLike = regexp.MustCompile(`(?i)\d+[-/.]\d+[-/.]\d+|\d:\d\d|^\d\d\.\d\d\.$|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)`)

// cells returns a sheet's values as stored, not as rounded for display.
func (b *workbook) cells(sheet string) (rows [][]string, err error) {
	defer recoverDamage(&err)
	if rows, err = b.stream(sheet, excelize.Options{RawCellValue: true}); err != nil {
		return nil, err
	}
	for _, row := range rows {
		for _, cell := range row {
			b.values += min(len(cell), 1)
		}
	}
	if b.values > maxValues {
		return nil, fmt.Errorf("the tables hold more than %d values", maxValues)
	}
	shown, err := b.stream(sheet, excelize.Options{})
	if err != nil {
		return nil, err
	}
	for y, row := range rows {
		for x, cell := range row {
			// A spreadsheet may take 1.5 for the first of May. Its day number must not pass for a value.
			if y < len(shown) && x < len(shown[y]) && shown[y][x] != cell && dateLike.MatchString(shown[y][x]) {
				row[x] = shown[y][x]
			}
		}
	}
	return rows, nil
}

// stream is excelize's GetRows with a bound on memory and no error dropped.
func (b *workbook) stream(sheet string, options excelize.Options) ([][]string, error) {
	const cellOverhead = 16
	source, err := b.file.Rows(sheet)
	if err != nil {
		return nil, err
	}
	var rows [][]string
	for size := 0; source.Next(); {
		row, err := source.Columns(options)
		if err != nil {
			return nil, err
		}
		for _, cell := range row {
			size += cellOverhead + len(cell)
		}
		if size > maxWorkbookBytes {
			return nil, fmt.Errorf("the sheet's cells take more than %d MiB", maxWorkbookBytes>>20)
		}
		rows = append(rows, row)
	}
	return rows, source.Close()
}
