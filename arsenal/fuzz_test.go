package arsenal

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/testkit/fuzzing"
)

func frozenText(f *testing.F, name string) string {
	data, err := os.ReadFile("testdata/frozen/" + name)
	must(f, err)
	return string(data)
}

// checkAllOrNothing checks that an arsenal is refused whole, at a place, or else fit to send to a client.
func checkAllOrNothing(t *testing.T, a salvo.Arsenal, err error) {
	t.Helper()
	if err != nil {
		if !reflect.DeepEqual(a, salvo.Arsenal{}) || !strings.Contains(err.Error(), "mod/") {
			t.Fatalf("refused with %v, and returned %+v", err, a)
		}
		return
	}
	must(t, a.Validate())
	data, err := a.MarshalBinary()
	must(t, err)
	var sent salvo.Arsenal
	must(t, sent.UnmarshalBinary(data))
	if sent.Hash() != a.Hash() {
		t.Fatalf("read %+v, which arrives as %+v", a, sent)
	}
}

// checkLoad loads a catalog, and reads every extra cell of it.
func checkLoad(t *testing.T, fsys fs.FS, name string) {
	c, err := LoadCatalogFS(fsys, name, Options{Extras: []string{"price"}})
	checkAllOrNothing(t, c.Arsenal, err)
	for _, k := range c.Arsenal.Kinds {
		checkExtras(t, c.Projectiles, k.Name)
	}
	for _, m := range c.Arsenal.Materials {
		checkExtras(t, c.Materials, m.Name)
	}
	for _, w := range c.Arsenal.Weapons {
		checkExtras(t, c.Weapons, w.Name)
	}
}

// checkExtras checks that a cell gives the fallback if it is empty or bad, and that an error names the file.
func checkExtras(t *testing.T, e Extras, row string) {
	for _, column := range e.Columns() {
		text := e.Text(row, column)
		number, err := e.Number(row, column, -7)
		if (text == "" || err != nil) && number != -7 || math.IsNaN(number) || err != nil && !strings.Contains(err.Error(), "mod/") {
			t.Fatalf("%q is read as %g, %v", text, number, err)
		}
		if yes, err := e.Bool(row, column, true); (text == "" || err != nil) && !yes {
			t.Fatalf("%q is read as false, %v", text, err)
		}
	}
}

func FuzzFolder(f *testing.F) {
	f.Add(frozenText(f, "projectiles.csv"), frozenText(f, "materials.csv"), frozenText(f, "weapons.csv"), frozenText(f, "curves/shell.csv"))
	f.Add("name,speed,bc\na,1,1", "name;cost;bounce\nm;1,5;no", "name,projectile,rpm,mode\nw,a,60,auto", "")
	f.Add(
		"name,speed,hits,rehit,gravity,fuse,sticky,blast_radius,blast_inner,fragment,fragments,price\nmine,9,walls,0.5,9.8,2,yes,4,1,9mm,8,12.5",
		"name;drag;reflect;damage_scale;Rare\nwater;8,5;no;0;yes",
		"name,projectile,rpm,magazine,reload,ammo_pool,reload_rounds,reload_in_hand,draw_time,burst_pause,bloom,bloom_max,bloom_decay,move_spread,"+
			"speed_bonus,damage_bonus,charge_time,charge_speed,charge_damage,cook,muzzle_height,muzzle_climb,price,icon\n"+
			"bow,mine,60,4,1,darts,1,yes,0.2,,1,5,2,0.1,0.1,0.2,1,2,3,no,1.5,2,\"1,200\",bow.png",
		"")
	fuzzing.Run(f, func(t *testing.T, projectiles, materials, weapons, curve string) {
		fsys := folder("mod/projectiles.csv", projectiles, "mod/materials.csv", materials, "mod/weapons.csv", weapons, "mod/curves/shell.csv", curve)
		checkLoad(t, fsys, "mod")
	})
}

// Mutating the archive would seldom get past its checksums, so this mutates one part and packs it again.
func FuzzWorkbook(f *testing.F) {
	book, curve := frozenText(f, "arsenal.xlsx"), frozenText(f, "curves/shell.csv")
	archive, err := zip.NewReader(strings.NewReader(book), int64(len(book)))
	must(f, err)
	var names, contents []string
	for _, part := range archive.File {
		if !strings.Contains(part.Name, "theme") && !strings.HasPrefix(part.Name, "docProps") {
			content, err := fs.ReadFile(archive, part.Name)
			must(f, err)
			f.Add(uint8(len(names)), string(content))
			names, contents = append(names, part.Name), append(contents, string(content))
		}
	}
	fuzzing.Run(f, func(t *testing.T, which uint8, mutated string) {
		var data bytes.Buffer
		packer := zip.NewWriter(&data)
		for i, content := range contents {
			if i == int(which)%len(contents) {
				content = mutated
			}
			w, err := packer.CreateHeader(&zip.FileHeader{Name: names[i], Method: zip.Store})
			must(t, err)
			_, err = io.WriteString(w, content)
			must(t, err)
		}
		must(t, packer.Close())
		checkLoad(t, folder("mod/a.xlsx", data.String(), "mod/curves/shell.csv", curve), "mod/a.xlsx")
	})
}
