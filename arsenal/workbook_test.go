package arsenal

import (
	"archive/zip"
	"bytes"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/salvo-sim/salvo/internal/load/table"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// modWorkbook returns testdata/mod as a workbook, after the edit if there is one.
func modWorkbook(tb testing.TB, edit func(*excelize.File) error) []byte {
	tb.Helper()
	book := excelize.NewFile()
	for sheet, rows := range map[string][][]any{
		"Projectiles": {
			{"Rounds"}, {},
			{"Name", "Speed", "Damage", "Penetration", "Radius", "Drag curve", "BC"},
			{"flèche", 1250.5, "12.5", 2, 0.125, "curves/dart.csv", 0.365},
			{"nail", 90, 4},
		},
		"materials ": {{"name", "cost", "cost_per_metre", "bounce"}, {"concrete", 3, 1500.5, true}, {"liège", 0.25, 2, false}}, //nolint:gocritic // the stray space is the test
		"weapons": {
			{"name", "projectile", "rpm", "magazine", "reload", "mode"},
			{"sarbacane", "flèche", 30, 1, 1.5, "single"},
			{"nailgun", "nail", 1200, 2500, nil, "burst"},
		},
	} {
		_, err := book.NewSheet(sheet)
		must(tb, err)
		for i, row := range rows {
			must(tb, book.SetSheetRow(sheet, "A"+string(rune('1'+i)), &row))
		}
	}
	if edit != nil {
		must(tb, edit(book))
	}
	data, err := book.WriteToBuffer()
	must(tb, err)
	return data.Bytes()
}

func formatted(sheet, cell string, format excelize.Style) func(*excelize.File) error {
	return func(book *excelize.File) error {
		style, err := book.NewStyle(&format)
		if err != nil {
			return err
		}
		return book.SetCellStyle(sheet, cell, cell, style)
	}
}

func TestWorkbookGivesStoredValues(t *testing.T) {
	const roundedWithCommas = 3
	data := modWorkbook(t, formatted("Projectiles", "B4", excelize.Style{NumFmt: roundedWithCommas}))
	fsys := folder("mod/a.XLSX", string(data), "mod/curves/dart.csv", "mach,cd\n0,.25\n.9,.275\n1.125,.5\n3,.375")
	if got, err := LoadFS(fsys, "mod/a.XLSX", noWarnings(t)); err != nil || !reflect.DeepEqual(got, mod()) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestWorkbookRefusals(t *testing.T) {
	const dayAndMonth = 16
	set := func(cell string, value any) []byte {
		return modWorkbook(t, func(book *excelize.File) error { return book.SetCellValue("weapons", cell, value) })
	}
	oneSheet := func(rows, shared string) []byte { return withSheet(t, emptyWorkbook(t), rows, shared) }
	for want, data := range map[string][]byte{
		"a.xlsx, sheet weapons: row 3, column rpm: -5 must": set("C3", -5),
		`row 2, column reload: "1,500" is ambiguous`:        set("E2", "1,500"),
		`row 3, column rpm: "14-Apr" is not a number`:       modWorkbook(t, formatted("weapons", "C3", excelize.Style{NumFmt: dayAndMonth})),
		"cell E3 has a formula": modWorkbook(t, func(book *excelize.File) error {
			return book.SetCellFormula("weapons", "E3", "1+1")
		}),
		"not an .xlsx":                 []byte("name,speed"),
		"cannot open":                  modWorkbook(t, nil)[:900],
		"damaged":                      oneSheet("<row><c><v>1</v></row>", ""),
		"inflates to more than 16 MiB": oneSheet(strings.Repeat(" ", maxWorkbookBytes), ""),
		"take more than 16":            oneSheet(strings.Repeat(`<row><c r="XFD1"><v>1</v></c></row>`, 100), ""),
		"text comes to more than 16":   oneSheet("<row>"+strings.Repeat(`<c t="s"><v>1</v></c>`, 200)+"</row>", "<si/><si><t>"+strings.Repeat("x", 100_000)+"</t></si>"),
		"nested more than 128":         oneSheet(strings.Repeat("<a>", 128), ""),
		"256 control characters":       oneSheet("", "<si><t>"+strings.Repeat("_x000D_", maxEscapes+1)+"</t></si>"),
		"262144 values":                oneSheet("<row>"+strings.Repeat("<c><v>1</v></c>", maxValues+1)+"</row>", ""),
		"65536 attributes":             oneSheet("<row"+strings.Repeat(` a=""`, 1<<16+1)+"/>", ""),
		"more than 1048576 XML":        oneSheet(strings.Repeat("<c/>", maxSheetElements), ""),
		"outside its sheets":           oneSheet("", strings.Repeat("<si/>", maxOtherElements)),
		"1024 sheets":                  oneSheet("", strings.Repeat("<sheet/>", maxSheets)),
		"1024 number formats":          oneSheet("", "<numFmts>"+strings.Repeat("<numFmt/>", maxFormats+1)),
		"256 KiB":                      oneSheet("", "<si><t>"+strings.Repeat("x", table.MaxCellBytes)+"</t></si>"),
	} {
		_, err := Read("a.xlsx", bytes.NewReader(data), Options{})
		wantError(t, err, want)
	}
}

func TestOnlyDateFormatsHideAValue(t *testing.T) {
	for code, isDate := range map[string]bool{
		"dd.mm.": true, "[$-407]d\\ mmm": true, "h:mm": true,
		`0.0 "m/s"`: false, `[Red]0\s`: false, "General": false, "# ???????/???????": false, "0.00E+00": false, "00-00-00": false,
	} {
		data := modWorkbook(t, formatted("weapons", "C3", excelize.Style{CustomNumFmt: &code}))
		_, err := LoadFS(folder("a.xlsx", string(data), "curves/dart.csv", "mach,cd\n0,1\n1,1"), "a.xlsx", Options{})
		if isDate {
			wantError(t, err, `row 3, column rpm: "1903-04-14" is not a number`)
		} else if err != nil {
			t.Errorf("%s: %v", code, err)
		}
	}
}

func emptyWorkbook(tb testing.TB) *zip.Reader {
	tb.Helper()
	return emptyWorkbookWith(tb, excelize.CalcPropsOptions{})
}

func emptyWorkbookWith(tb testing.TB, calculation excelize.CalcPropsOptions) *zip.Reader {
	tb.Helper()
	book := excelize.NewFile()
	must(tb, book.SetCalcProps(&calculation))
	must(tb, book.SetSheetName("Sheet1", "materials"))
	data, err := book.WriteToBuffer()
	must(tb, err)
	parts, err := zip.NewReader(bytes.NewReader(data.Bytes()), int64(data.Len()))
	must(tb, err)
	return parts
}

// withSheet returns a workbook with the given XML for its rows and shared strings.
func withSheet(tb testing.TB, parts *zip.Reader, rows, shared string) []byte {
	tb.Helper()
	own := map[string]string{
		"xl/worksheets/sheet1.xml": "<worksheet><sheetData>" + rows + "</sheetData></worksheet>",
		"xl/sharedStrings.xml":     `<sst xmlns="` + excelize.NameSpaceSpreadSheet.Value + `">` + shared + "</sst>",
	}
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, part := range parts.File {
		if own[part.Name] == "" {
			must(tb, archive.Copy(part))
		}
	}
	for name, content := range own {
		w, err := archive.Create(name)
		must(tb, err)
		_, err = io.WriteString(w, content)
		must(tb, err)
	}
	must(tb, archive.Close())
	return data.Bytes()
}
