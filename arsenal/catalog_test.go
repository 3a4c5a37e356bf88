package arsenal

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/salvo-sim/salvo/internal/load/table"
)

func expecting(t *testing.T, extras ...string) Options {
	o := noWarnings(t)
	o.Extras = extras
	return o
}

func TestExtrasAreFoundByRowAndName(t *testing.T) {
	c, err := LoadCatalogFS(folder(
		"projectiles.csv", "Tint,name,speed\n#ff8800,"+decomposed+",1",
		"materials.csv", "name,sound\nfoam,thud",
		"weapons.csv", "name;projectile;rpm;reload;Price;Unlock level;rare\n# pistols\nuzi;9mm;950;1,5;1.200;3;yes\nrifle;rifle;700;;call us\n",
	), ".", expecting(t, "tint", "sound", "price", "unlock_level", "rare"))
	must(t, err)

	for _, cell := range [][2]string{
		{c.Projectiles.Text(composed, "tint"), "#ff8800"},
		{c.Materials.Text("foam", "sound"), "thud"},
		{c.Weapons.Text("UZI", "unlock-level"), "3"},
		{c.Weapons.Text("rifle", "price"), "call us"},
		{c.Weapons.Text("rifle", "rare"), ""},
		{c.Weapons.Text("pistol", "price"), ""},
		{c.Weapons.Text("uzi", "sound"), ""},
		{Extras{}.Text("uzi", "price"), ""},
		{strings.Join(c.Weapons.Columns(), ","), "Price,Unlock level,rare"},
		{fmt.Sprint(c.Weapons.Number("uzi", "price", 7)), "1200 <nil>"},
		{fmt.Sprint(c.Weapons.Number("rifle", "unlock level", 7)), "7 <nil>"},
		{fmt.Sprint(c.Weapons.Number("pistol", "price", 7)), "7 <nil>"},
		{fmt.Sprint(c.Weapons.Number("rifle", "price", 7)), `7 weapons.csv: line 4, column Price: "call us" is not a number`},
		{fmt.Sprint(c.Weapons.Bool("uzi", "rare", false)), "true <nil>"},
		{fmt.Sprint(c.Weapons.Bool("rifle", "rare", true)), "true <nil>"},
	} {
		if cell[0] != cell[1] {
			t.Errorf("got %q, want %q", cell[0], cell[1])
		}
	}
}

func TestAnExtraNumberIsNeverGuessed(t *testing.T) {
	for rows, want := range map[string]string{
		"a;1.200":          "ambiguous",
		"a;1.200\nb;0,5":   "1200 <nil>",
		"a;1.200\nb;12.25": "1.2 <nil>",
	} {
		c, err := LoadCatalogFS(folder("materials.csv", "name;price\n"+rows), ".", Options{})
		must(t, err)
		if got := fmt.Sprint(c.Materials.Number("a", "price", 0)); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", rows, got, want)
		}
	}
}

func TestExtrasLeaveTheHashAlone(t *testing.T) {
	plain, _ := loadWarned(t, "materials.csv", "name,cost\nfoam,2")
	priced, warnings := loadWarned(t, "materials.csv", "name,price,cost\nfoam,9,2")
	if plain.Arsenal.Hash() != priced.Arsenal.Hash() {
		t.Error("the hashes differ")
	}
	if priced.Materials.Text("foam", "price") != "9" || !strings.Contains(warnings, `unknown column "price"`) {
		t.Errorf("a column that is not expected should be kept, with a warning: got %q", warnings)
	}
}

func TestSlipsInExpectedColumns(t *testing.T) {
	var warnings []string
	o := Options{Extras: []string{"price"}, Warn: func(w string) { warnings = append(warnings, w) }}
	_, err := Read("materials.csv", strings.NewReader("name,prize,price,Price"), o)
	wantError(t, err, "column Price: appears twice, as columns 3 and 4")
	if len(warnings) != 1 || !strings.HasSuffix(warnings[0], `"prize" is ignored; did you mean "price"?`) {
		t.Errorf("warned %q", warnings)
	}
}

func TestTheLimitOfExtraColumns(t *testing.T) {
	var headings []string
	for i := range table.MaxExtras + 2 {
		headings = append(headings, fmt.Sprint("c", i))
	}
	cells := strings.Join(headings, ",")
	c, warnings := loadWarned(t, "materials.csv", "name,"+cells+",cost\nfoam,"+cells+",5")
	if !slices.Equal(c.Materials.Columns(), headings[:1024]) || c.Materials.Text("foam", "c1023") != "c1023" || lastMaterial(c.Arsenal).Cost != 5 {
		t.Errorf("kept %d columns, and %+v", len(c.Materials.Columns()), lastMaterial(c.Arsenal))
	}
	if strings.Count(warnings, `only 1024 extra columns are kept: "c1024"`) != 1 {
		t.Error("no warning names the limit")
	}
	_, err := LoadCatalogFS(folder("materials.csv", "name,"+cells), ".", Options{Extras: []string{"c1025"}})
	wantError(t, err, "column c1025: comes after the 1024 extra columns")
}

func TestExtrasOfAWorkbook(t *testing.T) {
	data := workbookOf(t, func(book *excelize.File) {
		must(t, book.SetSheetRow("projectiles", "D1", &[]string{"calibre", "dps"}))
		must(t, book.SetCellDefault("projectiles", "D2", "5.5599999999999996"))
		must(t, book.SetCellFormula("projectiles", "E2", "B2*C2"))
	})
	var warnings []string
	c, err := LoadCatalogFS(folder("a.xlsx", string(data)), "a.xlsx", Options{Extras: []string{"calibre", "dps"}, Warn: func(w string) { warnings = append(warnings, w) }})
	must(t, err)
	if got := c.Projectiles.Text("dart", "calibre"); got != "5.56" {
		t.Errorf("calibre is %q", got)
	}
	const want = "a.xlsx, sheet projectiles: row 2, column dps: cell E2 has a formula with no stored result"
	_, err = c.Projectiles.Number("dart", "dps", 0)
	wantError(t, err, want)
	if len(warnings) != 1 || !strings.HasPrefix(warnings[0], want) {
		t.Errorf("warned %q", warnings)
	}
}
