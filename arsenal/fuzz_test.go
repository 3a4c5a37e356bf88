package arsenal

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo"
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

func FuzzFolder(f *testing.F) {
	f.Add(frozenText(f, "projectiles.csv"), frozenText(f, "materials.csv"), frozenText(f, "weapons.csv"), frozenText(f, "curves/shell.csv"))
	f.Add("name,speed,bc\na,1,1", "name;cost;bounce\nm;1,5;no", "name,projectile,rpm,mode\nw,a,60,auto", "")
	f.Fuzz(func(t *testing.T, projectiles, materials, weapons, curve string) {
		fsys := folder("mod/projectiles.csv", projectiles, "mod/materials.csv", materials, "mod/weapons.csv", weapons, "mod/curves/shell.csv", curve)
		a, err := LoadFS(fsys, "mod", Options{})
		checkAllOrNothing(t, a, err)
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
	f.Fuzz(func(t *testing.T, which uint8, mutated string) {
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
		a, err := LoadFS(folder("mod/a.xlsx", data.String(), "mod/curves/shell.csv", curve), "mod/a.xlsx", Options{})
		checkAllOrNothing(t, a, err)
	})
}
