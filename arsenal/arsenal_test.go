package arsenal

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/salvo-sim/salvo"
)

// folder returns a file system of alternating names and contents.
func folder(namesAndContents ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for i := 0; i < len(namesAndContents); i += 2 {
		fsys[namesAndContents[i]] = &fstest.MapFile{Data: []byte(namesAndContents[i+1])}
	}
	return fsys
}

func noWarnings(t *testing.T) Options {
	return Options{Warn: func(warning string) { t.Error("warned:", warning) }}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

// mod is what testdata/mod holds.
func mod() salvo.Arsenal {
	dart, nail := salvo.NewKind("flèche", 1250.5), salvo.NewKind("nail", 90)
	dart.Damage, dart.Penetration, dart.Radius, dart.BC = 12.5, 2, 0.125, 0.365
	dart.DragCurve = []salvo.DragPoint{{Cd: 0.25}, {Mach: 0.9, Cd: 0.275}, {Mach: 1.125, Cd: 0.5}, {Mach: 3, Cd: 0.375}}
	nail.Damage = 4
	return salvo.Builtin().With(salvo.Arsenal{
		Kinds: []salvo.Kind{dart, nail},
		Materials: []salvo.Material{
			{Name: "concrete", Cost: 3, CostPerMetre: 1500.5, Bounce: true},
			{Name: "liège", Cost: 0.25, CostPerMetre: 2},
		},
		Weapons: []salvo.Weapon{
			{Name: "sarbacane", Projectile: "flèche", RPM: 30, Magazine: 1, Reload: 1.5, Pellets: 1, Burst: 1},
			{Name: "nailgun", Projectile: "nail", RPM: 1200, Magazine: 2500, Pellets: 1, Burst: 3},
		},
	})
}

func TestLoadFolder(t *testing.T) {
	if got, err := Load("testdata/mod", noWarnings(t)); err != nil || !reflect.DeepEqual(got, mod()) {
		t.Errorf("Load: got %+v, %v", got, err)
	}
	if got, err := LoadFS(os.DirFS("testdata"), "mod", noWarnings(t)); err != nil || !reflect.DeepEqual(got, mod()) {
		t.Errorf("LoadFS: got %+v, %v", got, err)
	}
}

func TestBuiltinTablesLoadAsThemselves(t *testing.T) {
	if got, err := Load("../builtin", noWarnings(t)); err != nil || !reflect.DeepEqual(got, salvo.Builtin()) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestEveryProblemIsListed(t *testing.T) {
	_, err := LoadFS(folder(
		"Projectiles.CSV", "name,speed,drag_curve,bc\na,-1\nA,fast\nb,1,bad.csv\nc,1,bad.csv,1\nd,1,gone.csv,1\nrifle,0\n",
		"bad.csv", "mach,cd\n1,0.2\n\n0.5,-1\n",
		"materials.csv", "name,bounce\nice,maybe\n",
		"weapons.csv", "name,projectile,rpm,mode,burst\nw,snipr,60,spray\nx,a,60,burst,0\n",
	), ".", Options{})
	const want = `Projectiles.CSV: line 2, column speed: -1 must be above 0 and at most 100000
Projectiles.CSV: line 3, column speed: "fast" is not a number
Projectiles.CSV: line 3, column name: duplicate name "A"
Projectiles.CSV: line 4, column bc: a drag curve needs a ballistic coefficient above 0
Projectiles.CSV: line 6, column drag_curve: "gone.csv": file does not exist
Projectiles.CSV: line 7, column speed: 0 must be above 0 and at most 100000
materials.csv: line 2, column bounce: "maybe" is not true or false, yes or no, 1 or 0
weapons.csv: line 2, column mode: "spray" is not auto, single or burst
weapons.csv: line 2, column projectile: unknown projectile "snipr"; did you mean "sniper"?
weapons.csv: line 3, column burst: a burst needs at least 1 shot
bad.csv: line 4, column cd: -1 must be finite and not negative
bad.csv: line 4, column mach: 0.5 must be above the 1 before it`
	if err == nil || err.Error() != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
}

func TestFireModes(t *testing.T) {
	for cells, want := range map[string]int{",": 0, "Auto,5": 0, "single,5": 1, "burst,": 3, "BURST,5": 5, ",2": 2} {
		a, err := Read("weapons.txt", strings.NewReader("name,projectile,rpm,mode,burst\nw,9mm,60,"+cells), Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := a.Weapons[len(a.Weapons)-1].Burst; got != want {
			t.Errorf("%s: burst is %d, want %d", cells, got, want)
		}
	}
}

func TestWarnings(t *testing.T) {
	for want, fsys := range map[string]fstest.MapFS{
		"weapon.csv is ignored; should it be weapons.csv?":                       folder("weapon.csv", "", "materials.csv", "name", "notes.txt", ""),
		". has no table named projectiles, materials or weapons":                 folder("notes.txt", ""),
		"projectiles.csv: line 2, column bc: has no effect without a drag_curve": folder("projectiles.csv", "name,speed,bc\na,1,1"),
	} {
		var got []string
		_, err := LoadFS(fsys, ".", Options{Warn: func(w string) { got = append(got, w) }})
		if err != nil || len(got) != 1 || got[0] != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	many := func(header, format string, n int) string {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, format, i)
		}
		return header + text.String()
	}
	const curved = "name,speed,drag_curve,bc\na,1,c,1"
	for want, fsys := range map[string]fstest.MapFS{
		"keep only one":                           folder("weapons.csv", "", "Weapons.tsv", ""),
		"not a regular file":                      folder("projectiles.csv", curved, "c/file", ""),
		"larger than 8 MiB together":              folder("projectiles.csv", curved+"\nb,1,d,1", "c", "mach,cd\n0,1", "d", strings.Repeat(" ", maxCurveBytes)),
		"no points":                               folder("projectiles.csv", curved, "c", "mach,cd"),
		"has more than 1024 points":               folder("projectiles.csv", curved, "c", many("mach,cd\n", "%d,1\n", 2000)),
		"line 4092, column name: is one too many": folder("materials.csv", many("name\n", "m%d\n", 5000)),
	} {
		_, err := LoadFS(fsys, ".", Options{})
		wantError(t, err, want)
	}
	_, err := Load("testdata/nowhere", Options{})
	wantError(t, err, "testdata/nowhere: ")
	_, err = Load("testdata/mod/curves/dart.csv", Options{})
	wantError(t, err, "not an arsenal")
	_, err = Read("projectiles.csv", strings.NewReader(curved), Options{})
	wantError(t, err, "use Load or LoadFS")
}

// lax is a file system that lets any name through.
type lax string

func (root lax) Open(name string) (fs.File, error) { return os.Open(filepath.Join(string(root), name)) }

func TestOnlyLoadReachesOutside(t *testing.T) {
	dir := t.TempDir()
	inner := filepath.Join(dir, "inner")
	save(t, filepath.Join(dir, "g.csv"), "mach,cd\n0,1\n1,2")
	for _, curve := range []string{"../g.csv", `..\g.csv`, filepath.Join(dir, "g.csv")} {
		save(t, filepath.Join(inner, "projectiles.csv"), "name,speed,bc,drag_curve\na,1,1,"+curve)
		if _, err := Load(inner, Options{}); err != nil {
			t.Error(err)
		}
		_, err := LoadFS(lax(inner), ".", Options{})
		wantError(t, err, "column drag_curve")
	}
}

func TestPublishedCurves(t *testing.T) {
	for _, name := range []string{"drag_g1.csv", "drag_g7.csv"} {
		data, err := os.ReadFile("../../shared/ballistics/" + name)
		if err != nil {
			t.Skip("the drag curves are not beside this checkout:", err)
		}
		a, err := LoadFS(folder("projectiles.csv", "name,speed,bc,drag_curve\na,1,1,g", "g", string(data)), ".", noWarnings(t))
		if err != nil {
			t.Fatal(err)
		}
		if got, want := len(a.Kinds[len(a.Kinds)-1].DragCurve), len(strings.Fields(string(data)))-1; got != want {
			t.Errorf("%s: read %d points, want %d", name, got, want)
		}
	}
}
