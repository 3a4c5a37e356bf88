package table

import (
	"encoding/binary"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"github.com/salvo-sim/salvo/internal/load/textfile"
	"github.com/salvo-sim/salvo/internal/testkit/fuzzing"
)

type item struct {
	Name  string    `table:"name,required"`
	Size  float64   `table:"top_size"`
	Count int       `table:"count"`
	Live  bool      `table:"live"`
	Path  []float32 `table:"path"`
}

func readItems(r io.Reader) (items []item, warnings []string, err error) {
	warn := func(w string) { warnings = append(warnings, w) }
	items, err = Read("t", textfile.From(r), warn, item{Count: 7}, func(_ Row, i item) item { return i })
	return items, warnings, err
}

const clean = "name,top_size,count,live,path\ncafé’s,1234.5,12,true,0 1.5\n5.56,-0.125,,false,\n"

func inUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func savedForms() map[string]string {
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	return map[string]string{
		"clean":            clean,
		"semicolons":       swap(",", ";"),
		"tabs":             swap(",", "\t"),
		"decimal commas":   swap(",", ";", "5.56", "5.56", ".", ","),
		"quoted commas":    swap("1234.5", `"1234,5"`, "-0.125", ` "-0,125" `),
		"thousands commas": swap("1234.5", `"1,234.5"`),
		"thousands points": swap(",", ";", "1234.5", "1.234,5"),
		"thousands spaces": swap(",", ";", "1234.5", "1\u202F234,5"),
		"other spellings":  swap("1234.5", "+1.2345E3", "-0.", "−.", ",12,", ",12.0,", "true", "YES", "false", "0", "0 1", "0|1"),
		"CRLF":             swap("\n", "\r\n"),
		"CR":               swap("\n", "\r"),
		"no last line end": strings.TrimSpace(clean),
		"UTF-8 mark":       "\uFEFF" + clean,
		"UTF-16LE":         inUTF16("\uFEFF"+clean, binary.LittleEndian),
		"UTF-16BE":         inUTF16("\uFEFF"+clean, binary.BigEndian),
		"unmarked UTF-16":  inUTF16(clean, binary.LittleEndian),
		"Windows-1252":     swap("é", "\xE9", "’", "\x92"),
		"sep line":         "sep=|\n" + swap(",", "|"),
		"title":            "\"Big\" guns; small, too\nName,Armoury\n\n" + clean,
		"code fence":       "```csv\n" + clean + "```\n",
		"empty rows":       swap("\n", "\n\n , ,,\n"),
		"stray spaces":     swap(",", " ,\u00A0", "top_size", "Top Size", "name", "NAME"),
		"empty columns":    "," + swap("\n", ",,\n,"),
		"column order":     "path,live,count,top_size,name\n0 1.5,1,12,1234.5,café’s\n,no,,-0.125,5.56",
	}
}

func TestEverySavedFormReadsAlike(t *testing.T) {
	want := []item{{"café’s", 1234.5, 12, true, []float32{0, 1.5}}, {"5.56", -0.125, 7, false, nil}}
	for form, text := range savedForms() {
		if got, warnings, err := readItems(strings.NewReader(text)); !reflect.DeepEqual(got, want) || warnings != nil {
			t.Errorf("%s: got %v, %q, %v", form, got, warnings, err)
		}
	}
}

func TestAmbiguousNumbers(t *testing.T) {
	const refused = 0
	for text, want := range map[string]float64{
		"name,top_size\na,1.234":                    1.234,
		"name,top_size\na,\"1,234\"":                refused,
		"name,top_size\na,\"1,234\"\nb,0.5":         1234,
		"name,top_size\na,\"1,234\"\nb,\"0,5\"":     1.234,
		"name,top_size\na,1.234\nb,\"0,5\"":         refused,
		"name;top_size\na;1.234":                    refused,
		"name\ttop_size\na\t-1,234":                 refused,
		"name;top_size\na;1.234\nb;0.5":             1.234,
		"name;top_size\na;1.234\nb;0,5":             1234,
		"name;top_size\na;1,234\nb;1.000.000":       1.234,
		"name;top_size\na;1,234\nb;0,5\nc;0.5":      refused,
		"name;top_size\n5.56;1,234":                 refused,
		"name;top_size;path\na;1,234;0 2,5":         1.234,
		"name;top_size;path\na;1,234;0,0 2,5":       refused,
		"name;top_size;path\na;0,5;0,0 2,5":         0.5,
		"name;top_size\na;0,234":                    0.234,
		"name;top_size\na;1,2340":                   1.234,
		"name;top_size\na;1234,567":                 1234.567,
		"name;top_size;note\na;1.234;version 2.5\n": refused,
	} {
		got, warnings, err := readItems(strings.NewReader(text))
		switch {
		case want == refused:
			if err == nil || !strings.Contains(err.Error(), "line 2, column top_size") || !strings.Contains(err.Error(), "ambiguous: write") {
				t.Errorf("%q: got %v, %v; want it called ambiguous", text, got, err)
			}
		case err != nil || got[0].Size != want:
			t.Errorf("%q: got %v, %v; want %g", text, got, err, want)
		case (want == 1234) != (len(warnings) == 1):
			t.Errorf("%q: warnings %q; want one only for a thousands mark", text, warnings)
		}
	}
}

func TestMalformedNumbers(t *testing.T) {
	for _, cell := range strings.Split("NaN;-Inf;1e999;0x10;1_000;1e;e5;.;-;--1;1,;1 2;1,23,456;1.2.3;1,234,5;(3);3-;5%;#DIV/0!;1,234.5e3;１", ";") {
		if got, _, err := readItems(strings.NewReader("name;top_size\na;" + cell)); err == nil {
			t.Errorf("%q was read as %v", cell, got[0].Size)
		}
	}
}

func TestProblems(t *testing.T) {
	for text, want := range map[string]string{
		"":                           "t: the table is empty",
		"a,b\n1,2":                   "t: no header: expected column names such as name, top_size",
		"count\n1":                   "t: line 1, column name: is missing",
		"name,count,Count":           "t: line 1, column count: appears twice, as columns 2 and 3",
		"name,count\n,1":             "t: line 2, column name: needs a value",
		"name,count\na,1.5":          `t: line 2, column count: "1.5" is not a whole number`,
		"name,count\na,3e9":          `t: line 2, column count: "3e9" is too large`,
		"name,top_size\na,nan":       `t: line 2, column top_size: "nan" is not a finite number`,
		"name,top_size\na,1,5":       `t: line 2: "5" is beyond the last column`,
		"name,path\na,\"1, 2\"":      `t: line 2, column path: "1," is not a number`,
		"name\n\"a\r\nb\"\r\n\"c":    "t: line 4: a quote is opened and never closed",
		"name,count\na,1\nTotal,1":   `t: line 3: "Total" looks like a row of totals`,
		"a,1,2\nname,count,top_size": "t: line 1: looks like data",
		"PK\x03\x04":                 "t: this is a workbook",
		"\xFF\xFEn\x00a":             "t: the UTF-16 text ends in half a character",

		"name\na" + strings.Repeat(",", maxColumns):      "t: line 2: more than 16384 columns",
		"name\n" + strings.Repeat("a", MaxCellBytes+1):   "t: line 2: a cell holds more than 256 KiB",
		strings.Repeat("a", MaxCellBytes+1):              "t: no header: a cell holds more than 256 KiB",
		"name\na" + strings.Repeat("\n", maxLines) + "b": "t: line 4194305: more than 4194304 lines",
	} {
		got, _, err := readItems(strings.NewReader(text))
		if got != nil || err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%.40q: got %v, %v; want only %s", text, got, err, want)
		}
	}
}

func TestProblemsAreCapped(t *testing.T) {
	_, _, err := readItems(strings.NewReader("name,count\n" + strings.Repeat("a,x\n", 10*MaxProblems)))
	if err == nil || strings.Count(err.Error(), "\n") != MaxProblems || !strings.HasSuffix(err.Error(), "are listed") {
		t.Errorf("got %v", err)
	}
}

func TestReaderErrors(t *testing.T) {
	if _, _, err := readItems(iotest.ErrReader(io.ErrClosedPipe)); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func TestLongTables(t *testing.T) {
	if testing.Short() {
		t.Skip("it parses millions of cells")
	}
	for want, text := range map[string]string{
		"t: line 1048578: the table has more than 1048576 rows":                "name\n" + strings.Repeat("a\n", maxRows+9),
		"t: line 102, column path: the table lists more than 10000000 numbers": "name,path\n" + strings.Repeat("a,"+strings.Repeat("1 ", 100_000)+"\n", 110),
	} {
		if _, _, err := readItems(strings.NewReader(text)); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestEachUnknownColumnWarnsOnce(t *testing.T) {
	_, got, err := readItems(strings.NewReader("name,cuont,note,,note\na,1,2,3,4\nb,1,2,3,4"))
	want := []string{
		`t: line 1: unknown column "cuont" is ignored; did you mean "count"?`,
		`t: line 1: unknown column "note" is ignored`,
		`t: line 2: "3" is ignored: column 4 has no name`,
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestFieldsThatReadThemselves(t *testing.T) {
	type row struct {
		Level slog.Level `table:"level"` // an integer
		Host  netip.Addr `table:"host"`  // a struct
	}
	read := func(text string) ([]row, error) {
		return Read("t", textfile.From(strings.NewReader(text)), nil, row{Level: slog.LevelError}, func(_ Row, r row) row { return r })
	}
	want := []row{{Level: slog.LevelWarn}, {slog.LevelError, netip.IPv6Loopback()}}
	if got, err := read("level,host\n Warn ,\n,::1"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	if _, err := read("level\nwarn\n4"); err == nil || !strings.HasPrefix(err.Error(), "t: line 3, column level: ") {
		t.Errorf("got %v; want the cell named", err)
	}
}

func TestListsHaveNoThousands(t *testing.T) {
	got, _, err := readItems(strings.NewReader("name;top_size;path\na;1,125;2.5 1.125\nb;0,5"))
	if err != nil || got[0].Size != 1.125 || !reflect.DeepEqual(got[0].Path, []float32{2.5, 1.125}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestSheetsNeverGuessThousands(t *testing.T) {
	for cells, ambiguous := range map[[2]string]bool{
		{"1.234", "2"}: false, {"1,234", "0,5"}: false,
		{"1.234", "0,5"}: true, {"1,234", "0.5"}: true,
	} {
		var report Report
		var sizes []float64
		for _, i := range Rows(&report, Sheet("s", [][]string{nil, {" Name", "top_size"}, {"a", cells[0]}, {"b", cells[1]}}, nil), item{}) {
			sizes = append(sizes, i.Size)
		}
		err := report.Err()
		if refused := err != nil && strings.HasPrefix(err.Error(), "s: row 3, column top_size"); refused != ambiguous || !refused && sizes[0] != 1.234 {
			t.Errorf("%q: got %v, %v", cells, sizes, err)
		}
	}
}

// written returns the items as encoding/csv saves them.
func written(t *testing.T, items []item) string {
	records := [][]string{{"top_size", "name", "count", "live", "path"}}
	for _, i := range items {
		records = append(records, []string{fmt.Sprint(i.Size), i.Name, fmt.Sprint(i.Count), fmt.Sprint(i.Live), strings.Trim(fmt.Sprint(i.Path), "[]")})
	}
	var text strings.Builder
	if err := csv.NewWriter(&text).WriteAll(records); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func FuzzRead(f *testing.F) {
	for _, text := range savedForms() {
		f.Add(text)
	}
	f.Add("name;top_size;count;path;nmae\n\"a\"\"\nb\";1.234;-1e3;0,5 2\nc;0,5")
	fuzzing.Run(f, func(t *testing.T, text string) {
		items, _, err := readItems(strings.NewReader(text))
		if err != nil && items != nil {
			t.Fatalf("refused, yet returned %v", items)
		}
		for _, i := range items {
			if i.Name == "" || math.IsNaN(i.Size) || math.IsInf(i.Size, 0) {
				t.Fatalf("accepted %+v", i)
			}
		}
		if err != nil || len(items) == 0 {
			return
		}
		again, _, err := readItems(strings.NewReader(written(t, items)))
		if err != nil || !reflect.DeepEqual(again, items) {
			t.Fatalf("read %+v, but once written cleanly %+v, %v", items, again, err)
		}
	})
}
