package arsenal

import (
	"bytes"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/load/unit"
)

// These tests are of folders and workbooks as people and scripts really save them.

const (
	composed   = "fl\u00e8che"
	decomposed = "fle\u0300che"
)

// loadWarned loads a folder, and returns its warnings too, one a line.
func loadWarned(t *testing.T, namesAndContents ...string) (Catalog, string) {
	t.Helper()
	var warnings strings.Builder
	c, err := LoadCatalogFS(folder(namesAndContents...), ".", Options{Warn: func(w string) { warnings.WriteString(w + "\n") }})
	must(t, err)
	return c, warnings.String()
}

func lastMaterial(a salvo.Arsenal) salvo.Material { return a.Materials[len(a.Materials)-1] }

// workbookOf returns a workbook with one projectile in A2 to C2, after an edit.
func workbookOf(t *testing.T, edit func(*excelize.File)) []byte {
	t.Helper()
	book := excelize.NewFile()
	_, err := book.NewSheet("projectiles")
	must(t, err)
	must(t, book.SetSheetRow("projectiles", "A1", &[]string{"name", "speed", "damage"}))
	must(t, book.SetSheetRow("projectiles", "A2", &[]any{"dart", 100}))
	edit(book)
	data, err := book.WriteToBuffer()
	must(t, err)
	return data.Bytes()
}

func TestFilesThatLookLikeTablesAreNamed(t *testing.T) {
	const darts = "name,speed\ndart,100"
	book := string(workbookOf(t, func(*excelize.File) {}))
	for _, c := range []struct{ name, content, want string }{
		{"Weapons - projectiles.csv", darts, "should it be projectiles.csv?"},
		{"projectiles (1).csv", darts, "should it be projectiles.csv?"},
		{"weapons.csv.txt", "", "should it be weapons.csv?"},
		{"guns.tsv", "name\tprojectile\trpm\nuzi\t9mm\t950", "should it be weapons.csv?"},
		{"arsenal.xlsx", book, "give its own path"},
		{"arsenal.ods", "", "give its own path"},
		{"~$arsenal.xlsx", "", ""},
		{"._weapons.csv", "", ""},
		{"level.csv", "shape,x1,y1,radius,material\ncircle,0,0,1,foam", ""},
		{"players.csv", "name,score\nann,1", ""},
	} {
		_, got := loadWarned(t, "materials.csv", "name\nfoam", c.name, c.content)
		if !strings.HasSuffix(strings.TrimSpace(got), c.want) || strings.HasPrefix(got, c.name+" is ignored") != (c.want != "") {
			t.Errorf("%s: warned %q, want %q", c.name, got, c.want)
		}
	}
	if _, got := loadWarned(t, "projectiles.csv", darts, "arsenal.xlsx", book); got != "" {
		t.Errorf("of the workbook that the table came from, warned %q", got)
	}
	if _, got := loadWarned(t, "projectiles.csv", "name,speed,bc,drag_curve\na,1,1,projectiles_g7.csv", "projectiles_g7.csv", "mach,cd\n0,1"); got != "" {
		t.Errorf("of a drag curve, warned %q", got)
	}
}

func TestANameIsOneHoweverItsAccentsAreComposed(t *testing.T) {
	hashes := map[uint64]bool{}
	for _, names := range [][2]string{{composed, decomposed}, {decomposed, composed}} {
		// A file's name stays as it is, or the file would not be found.
		c, _ := loadWarned(t,
			"projectiles.csv", "name,speed,bc,drag_curve\n"+names[0]+",1,1,"+names[0],
			names[0], "mach,cd\n0,1",
			"weapons.csv", "name,projectile,rpm\nbow,"+names[1]+",60")
		hashes[c.Arsenal.Hash()] = true
		if got := lastKind(c.Arsenal).Name; got != composed {
			t.Errorf("the name is %+q", got)
		}
	}
	if len(hashes) != 1 {
		t.Error("the hashes differ")
	}
}

func TestAProjectileThatIsFiredIsNoComment(t *testing.T) {
	c, warnings := loadWarned(t,
		"projectiles.csv", "name,speed\n#buck,1\n#dart,1\n#old,1",
		"weapons.csv", "name,projectile,rpm\nshotgun,#Buck,60\n#blowpipe,#dart,60")
	if got := c.Arsenal.Kinds[len(salvo.Builtin().Kinds):]; len(got) != 1 || got[0].Name != "#buck" || warnings != "" {
		t.Errorf("got %+v, %q", got, warnings)
	}
}

func TestEveryColumnOfNumbersHasAUnit(t *testing.T) {
	for _, row := range []reflect.Type{reflect.TypeFor[salvo.Kind](), reflect.TypeFor[salvo.Material](), reflect.TypeFor[salvo.Weapon]()} {
		for field := range row.Fields() {
			_, isWords := reflect.PointerTo(field.Type).MethodByName("UnmarshalText")
			columns, _, _ := strings.Cut(field.Tag.Get("table"), ",")
			for column := range strings.FieldsSeq(columns) {
				if unit.Of(column) == unit.None && field.Type.Kind() != reflect.String && !isWords {
					t.Errorf("add %s to unit.Of", column)
				}
			}
		}
	}
}

func TestOnlyAFormulaThatIsReadNeedsAResult(t *testing.T) {
	for _, c := range []struct{ sheet, cell, want string }{
		{"Sheet1", "C2", ""},
		{"projectiles", "D2", ""}, // under notes
		{"projectiles", "D3", ""}, // copied further down than the data goes
		{"projectiles", "C2", "row 2, column damage: cell C2 has a formula with no stored result"},
		{"projectiles", "A3", "row 3, column name: cell A3 has a formula"},
		{"projectiles", "E1", "row 1: cell E1 has a formula"},
	} {
		data := workbookOf(t, func(book *excelize.File) {
			must(t, book.SetCellValue("projectiles", "D1", "notes"))
			must(t, book.SetCellValue("projectiles", "F1", "range"))
			must(t, book.SetCellValue("projectiles", "F2", 50))
			must(t, book.SetCellFormula(c.sheet, c.cell, "1+1"))
		})
		a, err := Read("a.xlsx", bytes.NewReader(data), Options{})
		if c.want != "" {
			wantError(t, err, c.want)
		} else if err != nil || lastKind(a).Range != 50 {
			t.Errorf("%s!%s: %v", c.sheet, c.cell, err)
		}
	}
}

func TestAZeroThatWasNeverComputedDrawsAWarning(t *testing.T) {
	const header = `<row><c t="str"><v>name</v></c><c t="str"><v>cost</v></c></row>`
	for _, c := range []struct {
		computeOnLoad bool
		cell          string
		warns         bool
	}{
		{true, "<f>1+1</f><v>0</v>", true},
		{true, "<f>1+1</f><v>2</v>", false},
		{true, "<v>0</v>", false},
		{false, "<f>1-1</f><v>0</v>", false},
	} {
		parts := emptyWorkbookWith(t, excelize.CalcPropsOptions{FullCalcOnLoad: &c.computeOnLoad})
		data := withSheet(t, parts, header+`<row><c t="str"><v>foam</v></c><c>`+c.cell+`</c></row>`, "")
		var got string
		_, err := Read("a.xlsx", bytes.NewReader(data), Options{Warn: func(w string) { got += w }})
		if err != nil || strings.Contains(got, "row 2, column cost: cell B2 is read as 0") != c.warns {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}

func TestEveryBuiltInDateFormatIsRefused(t *testing.T) {
	// Office Open XML's dates and times: western, East Asian and Thai.
	for _, formats := range [][2]int{{14, 22}, {45, 47}, {27, 36}, {50, 58}, {71, 81}} {
		for format := formats[0]; format <= formats[1]; format++ {
			data := workbookOf(t, func(book *excelize.File) {
				must(t, book.SetCellValue("projectiles", "C2", 46143))
				must(t, formatted("projectiles", "C2", excelize.Style{NumFmt: 1})(book))
				styles := book.Styles.CellXfs.Xf
				styles[len(styles)-1].NumFmtID = &format
			})
			if a, err := Read("a.xlsx", bytes.NewReader(data), Options{}); err == nil {
				t.Errorf("format %d gave a damage of %g", format, lastKind(a).Damage)
			}
		}
	}
}

func TestAWorkbookHasFifteenDigits(t *testing.T) {
	for stored, name := range map[string]string{
		"5.5599999999999996": "5.56", "4.4999999999999998E-2": "0.045", "1.10": "1.10", "123456789012345678": "123456789012345678",
	} {
		data := workbookOf(t, func(book *excelize.File) {
			must(t, book.SetCellValue("projectiles", "C1", "bounces"))
			must(t, book.SetCellDefault("projectiles", "A2", stored))
			must(t, book.SetCellDefault("projectiles", "C2", "3.0000000000000004"))
		})
		a, err := Read("a.xlsx", bytes.NewReader(data), noWarnings(t))
		must(t, err)
		if got := lastKind(a); got.Name != name || got.Bounces != 3 {
			t.Errorf("%s: got %q with %d bounces", stored, got.Name, got.Bounces)
		}
	}
}

func TestColumnsOfHeightFragmentsAndSensors(t *testing.T) {
	c, warnings := loadWarned(t,
		"projectiles.csv", "name;speed;Hits;Gravity (m/s²);sticky;fuse;rehit (s);blast_radius;Blast inner [m];fragment;fragments\nmine;1;Walls;9,8;yes;2;0,25;4;1,5;9mm;12")
	want := salvo.NewKind("mine", 1)
	want.Hits, want.Rehit = salvo.HitsWalls, 0.25
	want.Gravity = 9.8
	want.Sticky, want.Fuse = true, 2
	want.BlastRadius, want.BlastInner = 4, 1.5
	want.Fragment, want.Fragments = "9mm", 12
	if got := lastKind(c.Arsenal); !reflect.DeepEqual(got, want) || warnings != "" {
		t.Errorf("got %+v, %q", got, warnings)
	}

	for cells, want := range map[string]salvo.Material{
		",,":        {},
		"2.5,yes,2": {Drag: 2.5, Reflect: true, DamageScale: 2},
		",,0":       {DamageScale: salvo.NoDamage},
		",,0.0":     {DamageScale: salvo.NoDamage},
	} {
		c, warnings := loadWarned(t, "materials.csv", "name,drag (1/s),reflect,damage_scale\nm,"+cells)
		want.Name, want.Cost, want.Bounce = "m", 1, true
		if got := lastMaterial(c.Arsenal); got != want || warnings != "" {
			t.Errorf("%s: got %+v, %q", cells, got, warnings)
		}
	}
	for _, scale := range []string{"-1", "-2"} {
		_, err := Read("materials.csv", strings.NewReader("name,damage_scale\nm,"+scale), Options{})
		if err == nil || !strings.Contains(err.Error(), "line 2, column damage_scale: "+scale) {
			t.Errorf("a scale of %s: got %v", scale, err)
		}
	}
}

func TestColumnsOfAGunsHandling(t *testing.T) {
	want := salvo.Weapon{
		Name: "sling", Projectile: "thrown", RPM: 60, Magazine: 6, Pellets: 1,
		AmmoPool: composed, ReloadRounds: 2, ReloadInHand: true, DrawTime: 0.75, BurstPause: 0.25,
		Bloom: 1.5, BloomMax: 8, BloomDecay: 12, MoveSpread: 0.5, SpeedBonus: -0.25, DamageBonus: 0.1,
		ChargeTime: 1.25, ChargeSpeed: 2, ChargeDamage: 3, Cook: true, MuzzleHeight: 1.4, MuzzleClimb: -4,
	}
	var headings, cells []string
	for heading, cell := range map[string]string{
		"name": "sling", "projectile": "thrown", "RPM": "60", "Magazine (rounds)": "6",
		"Ammo pool": decomposed, "Reload rounds": "2", "Reload in hand (y/n)": "y", "Draw time (s)": "0,75", "burst_pause_s": "0,25",
		"Bloom (°)": "1,5", "Bloom max [deg]": "8", "Bloom decay (°/s)": "12", "Move spread (deg per m/s)": "0,5",
		"Speed bonus": "−0,25", "Damage bonus (fraction)": "0,1", "Charge time (sec)": "1,25", "Charge speed": "2", "Charge damage": "3",
		"Cook": "TRUE", "Muzzle height (m)": "1,4", "Muzzle climb (m/s)": "-4",
	} {
		headings = append(headings, heading)
		cells = append(cells, cell)
	}
	c, warnings := loadWarned(t, "weapons.csv", strings.Join(headings, ";")+"\n"+strings.Join(cells, ";"))
	if got := c.Arsenal.Weapons[len(c.Arsenal.Weapons)-1]; got != want || warnings != "" {
		t.Errorf("got %+v, %q", got, warnings)
	}
}

// A value that no column takes must be blamed on its own cell.
func TestEveryColumnOwnsItsErrors(t *testing.T) {
	for file, c := range map[string]struct {
		row    reflect.Type
		header string
		cells  string
	}{
		"projectiles.csv": {reflect.TypeFor[salvo.Kind](), "name,speed,", "a,1,"},
		"materials.csv":   {reflect.TypeFor[salvo.Material](), "name,", "a,"},
		"weapons.csv":     {reflect.TypeFor[salvo.Weapon](), "name,projectile,rpm,", "a,9mm,60,"},
	} {
		for field := range c.row.Fields() {
			tag := field.Tag.Get("table")
			if strings.HasSuffix(tag, ",required") {
				continue
			}
			bad := "-1e9"
			if field.Type.Kind() == reflect.String {
				bad = strings.Repeat("x", 200)
			}
			for column := range strings.FieldsSeq(tag) {
				_, err := Read(file, strings.NewReader(c.header+column+"\n"+c.cells+bad), Options{})
				wantError(t, err, file+": line 2, column "+column+": ")
			}
		}
	}
}

func TestEveryColumnIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../docs/tables.md")
	must(t, err)
	for table, row := range map[string]reflect.Type{
		"projectiles": reflect.TypeFor[kindCells](), "materials": reflect.TypeFor[salvo.Material](), "weapons": reflect.TypeFor[weaponCells](),
	} {
		_, section, _ := strings.Cut(string(page), "### "+table)
		section, _, _ = strings.Cut(section, "\n### ")
		for _, field := range reflect.VisibleFields(row) {
			columns, _, _ := strings.Cut(field.Tag.Get("table"), ",")
			for column := range strings.FieldsSeq(columns) {
				if !strings.Contains(section, "`"+column+"`") {
					t.Errorf("docs/tables.md does not list %s among the columns of %s", column, table)
				}
			}
		}
	}
}
