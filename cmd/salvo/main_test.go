package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"image/png"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo/internal/testkit/shared"
	"github.com/salvo-sim/salvo/spatial"
)

// inFolder makes a folder of the usual files, and some more, the working one.
func inFolder(t *testing.T, more map[string]string) {
	t.Chdir(t.TempDir())
	files := map[string]string{
		"level.csv": `id,shape,x1,y1,x2,y2,radius,floor,layers,material,to_floor
			10,segment,2,-1,2,1,,0,movement,metal,
			11,box,5,-1,5.5,1,,0,,wood,
			12,box,7,-1,8,1,,0,,,1
			0,segment,9,-1,9,1,,1,,Adamant,
			14,circle,0,0,,,0.5,0,,flesh,`,
		"rays.csv":            "x,y,dx,dy,floor,radius\n1,0,8,0,,\n1,5,8,0,,\n1,0,16,0,1,\n0,0,1,0,,\n1,0,8,0,,1e-1\n",
		"shots.csv":           "tick,kind,x,y,dx,dy,owner\n0,dart,0,0,3,0,14\n",
		"kit/projectiles.csv": "name,speed,penetration,damage,lifetime,blast_radius,blast_damage\ndart,100,3.5,7,1,,\nbomb,10,1,1,0.1,4,100\n",
	}
	maps.Copy(files, more)
	for name, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(strings.ReplaceAll(text, "\t", "")), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func succeed(t *testing.T, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	if status := run(args, &out, &errs); status != 0 {
		t.Fatalf("%v: status %d: %s", args, status, &errs)
	}
	return out.String(), errs.String()
}

func TestCast(t *testing.T) {
	inFolder(t, nil)
	for layers, want := range map[string]string{
		"projectile": "id,t,nx,ny\n11,0.5,-1,0\n,,,\n0,0.5,-1,0\n14,0,0,0\n11,0.4875,-1,0\n",
		"movement":   "id,t,nx,ny\n10,0.125,-1,0\n,,,\n0,0.5,-1,0\n14,0,0,0\n10,0.1125,-1,0\n",
	} {
		if got, _ := succeed(t, "cast", "-level", "level.csv", "-rays", "rays.csv", "-layers", layers); got != want {
			t.Errorf("-layers %s:\n%swant:\n%s", layers, got, want)
		}
	}
	out, _ := succeed(t, "cast", "-level", "level.csv", "-rays", "rays.csv", "-time")
	var timing map[string]float64
	if err := json.Unmarshal([]byte(out), &timing); err != nil || timing["ns_per_ray"] <= 0 {
		t.Errorf("-time printed %q (%v)", out, err)
	}
}

func TestCastAnswersTheTower(t *testing.T) {
	level := shared.Path(t, "scenes/tower/level.csv")
	parse := func(text string) [][]string {
		rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
		if err != nil || len(rows) != 50_001 {
			t.Fatalf("%d rows (%v)", len(rows), err)
		}
		return rows[1:]
	}
	number := func(cell string) float64 {
		x, err := strconv.ParseFloat(cell, 64)
		if err != nil {
			return -1 // a miss
		}
		return x
	}
	for _, name := range []string{"rays-rifle.csv", "rays-slow.csv"} {
		rays := shared.Path(t, "scenes/tower/"+name)
		text, err := os.ReadFile(rays)
		if err != nil {
			t.Fatal(err)
		}
		wanted := parse(string(text))
		for _, kernel := range spatial.Kernels() {
			out, _ := succeed(t, "cast", "-level", level, "-rays", rays, "-kernel", kernel.String())
			otherWalls := 0
			for i, got := range parse(out) {
				want := wanted[i]
				if math.Abs(number(got[1])-number(want[6]))*math.Hypot(number(want[2]), number(want[3])) > 0.002 {
					t.Fatalf("%s, %v: ray %v gives %v", name, kernel, want, got)
				}
				if got[0] != want[5] {
					otherWalls++
				}
			}
			// Where two walls are met at one point, the file names either.
			if otherWalls > 50 {
				t.Errorf("%s, %v: %d rays name another wall", name, kernel, otherWalls)
			}
		}
	}
}

// shoot runs the command, and returns a short form of each line.
func shoot(t *testing.T, args ...string) (lines []string) {
	t.Helper()
	out, _ := succeed(t, append([]string{"shoot", "-level", "level.csv", "-shots", "shots.csv", "-arsenal", "kit"}, args...)...)
	for line := range strings.Lines(out) {
		var object map[string]json.RawMessage
		if err := json.Unmarshal([]byte(line), &object); err != nil {
			t.Fatal(err)
		}
		var words []string
		for key := range strings.FieldsSeq("shot event time x y floor speed collider material nx ny damage outcome reason") {
			if x, err := strconv.ParseFloat(string(object[key]), 64); err == nil {
				words = append(words, fmt.Sprint(math.Round(x*1000)/1000))
			} else if object[key] != nil {
				words = append(words, strings.Trim(string(object[key]), `"`))
			}
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return lines
}

func wantLines(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestShootFollowsAShotToItsEnd(t *testing.T) {
	inFolder(t, nil)
	for _, rate := range []string{"20", "60", "128"} {
		wantLines(t, shoot(t, "-rate", rate),
			"1 hit 0.05 5 0 0 100 11 wood -1 0 7 pierced",
			"1 exit 0.055 5.5 0 0 100 11 wood 1 0",
			"1 floor 0.07 7 0 1 100 12",
			"1 hit 0.09 9 0 1 100 0 Adamant -1 0 7 stopped",
			"1 end 0.09 9 0 1 100 stopped")
	}
	wantLines(t, shoot(t, "-rate", "100", "-ticks", "3"), "1 end 0.03 3 0 0 100 removed")
}

func TestShootPrintsInOrderOfTime(t *testing.T) {
	inFolder(t, map[string]string{"shots.csv": "tick,kind,x,y,dx,dy\n1000000000000,rifle,4.21,0,1,0\n0,rifle,2.63,0,1,0\n0,rifle,4.21,0,1,0\n"})
	got := shoot(t, "-rate", "100")
	for i, line := range got {
		got[i] = strings.Join(strings.Fields(line)[:3], " ")
	}
	wantLines(t, got, "3 hit 0.001", "3 end 0.001", "2 hit 0.003", "2 end 0.003", "1 hit 1.0000000000001e+10", "1 end 1.0000000000001e+10")
}

func TestShootNamesABlastsVictims(t *testing.T) {
	inFolder(t, map[string]string{"shots.csv": "kind,x,y,dx,dy\nbomb,-2.5,0,1,0\n"})
	wantLines(t, shoot(t), "1 blast 0.1 -1.5 0 0 10", "1 blast 0.1 -1.5 0 0 10 14 flesh -1 0 75", "1 end 0.1 -1.5 0 0 10 expired")
}

func TestCheckSaysWhatItRead(t *testing.T) {
	inFolder(t, map[string]string{"map.tmx": `<map orientation="orthogonal" width="4" height="4" tilewidth="16" tileheight="16">
		<objectgroup name="Things"><object id="1" name="crate" x="16" y="16" width="16" height="32"/>
		<object id="2" name="bush" width="1"/><object id="3" name="cart" type="old" width="1"/></objectgroup></map>`})
	for args, wants := range map[string][]string{
		"-level level.csv -arsenal kit":               {"5 (floor links: 1, moving: 0)", "polygon 2", "Floor 1", "dart, bomb"},
		"-level map.tmx -solid name:crate -scale 0.5": {`1 from layer "Things" by the rule name:crate`, "(8, 8) to (16, 24)"},
		"-level map.tmx -solid name:c* -solid !class:old": {
			`1 from layer "Things"; name: "bush"`,
			`1 from layer "Things" by the rule !class:old; name: "cart"; class: "old"`,
		},
		"": {"built in", "sniper"},
	} {
		out, _ := succeed(t, strings.Fields("check "+args)...)
		for _, want := range wants {
			if !strings.Contains(out, want) {
				t.Errorf("check %s does not say %q:\n%s", args, want, out)
			}
		}
	}
}

func TestCheckListsExtraColumns(t *testing.T) {
	inFolder(t, map[string]string{"materials.csv": "name,Sound,decal,cots\nfoam,thud,dent,1\n"})
	out, warnings := succeed(t, "check", "-arsenal", "materials.csv", "-extra", "sound, decal")
	if !strings.Contains(out, `materials: "Sound", "decal", "cots"`) || strings.Count(warnings, "\n") != 1 || !strings.Contains(warnings, "cots") {
		t.Errorf("it says\n%s\nand warns %q", out, warnings)
	}
}

func TestAnUnlistedMaterialDrawsOneWarning(t *testing.T) {
	inFolder(t, map[string]string{
		"two.csv":       "shape,x1,y1,x2,y2,material\nbox,0,0,1,1,Adamant\nbox,2,2,3,3,adamant\nbox,4,4,5,5,WOOD\n",
		"materials.csv": "name\nADAMANT\n",
	})
	if _, warnings := succeed(t, "check", "-level", "two.csv"); strings.Count(warnings, "\n") != 1 || !strings.Contains(warnings, "Adamant") {
		t.Errorf("warnings: %q", warnings)
	}
	if _, warnings := succeed(t, "check", "-level", "two.csv", "-arsenal", "materials.csv"); warnings != "" {
		t.Errorf("warnings: %q", warnings)
	}
}

func TestPicturesAreWritten(t *testing.T) {
	inFolder(t, map[string]string{"none.csv": "kind,x,y,dx,dy\n"})
	for _, args := range []string{"check", "shoot -shots shots.csv", "shoot -shots none.csv"} {
		file := filepath.Join(t.TempDir(), "out.png")
		succeed(t, append(strings.Fields(args), "-level", "level.csv", "-arsenal", "kit", "-png", file)...)
		data, _ := os.ReadFile(file)
		if _, err := png.Decode(bytes.NewReader(data)); err != nil {
			t.Errorf("%s: %v", args, err)
		}
	}
}

func TestBadInputIsNamedAndPrintsNoResult(t *testing.T) {
	inFolder(t, map[string]string{
		"nan.csv":         "x,y,dx,dy\n0,NaN,1,0\n",
		"empty.csv":       "x,y,dx,dy\n",
		"kind.csv":        "kind,x,y,dx,dy\nrifle,0,0,1,0\nriffle,0,0,1,0\n",
		"owner.csv":       "kind,x,y,dx,dy,owner\nrifle,0,0,1,0,99\n",
		"moving.csv":      "shape,x1,y1,radius,vx\ncircle,0,9,1,0.001\n",
		"late.csv":        "tick,kind,x,y,dx,dy\n1e12,rifle,0,0,1,0\n",
		"shape.csv":       "shape,x1,y1\nblob,0,0\n",
		"projectiles.csv": "name,speed\nslug,-1\n",
	})
	const cast, shoot = "cast -level level.csv -rays ", "shoot -level level.csv -shots "
	for args, want := range map[string]string{
		"":                                        "Usage",
		"fire":                                    `unknown command "fire"`,
		"cast -rays rays.csv":                     "-level is required",
		cast + "rays.csv extra":                   `unexpected argument "extra"`,
		cast + "rays.csv -kernel neon":            "neon",
		cast + "rays.csv -layers ghost":           "ghost",
		cast + "absent.csv":                       "absent.csv",
		cast + "nan.csv":                          "line 2, column y",
		cast + "empty.csv -time":                  "no rays",
		shoot + "kind.csv":                        "line 3, column kind",
		shoot + "owner.csv":                       "no collider 99",
		shoot + "shots.csv -rate 0":               "above zero",
		shoot + "shots.csv -rate 1e9":             "rate",
		shoot + "shots.csv -ticks -1":             "-ticks",
		"shoot -level moving.csv -shots late.csv": "line 2, column tick: 1000000000000 is past 4194304",
		"check -level shape.csv":                  "blob",
		"check -arsenal projectiles.csv":          "speed",
		"check -png out.png":                      "needs a -level",
		"check -solid colour:red":                 "colour",
		"check -scale 2":                          "need a -level",
	} {
		var out, errs strings.Builder
		if status := run(strings.Fields(args), &out, &errs); status != 2 || out.Len() > 0 || !strings.Contains(errs.String(), want) {
			t.Errorf("%s: status %d, output %q, and not %q in %q", args, status, &out, want, &errs)
		}
	}
}

func TestHelp(t *testing.T) {
	for args, want := range map[string]string{"-h": "Commands:", "cast -h": "-rays file", "shoot -h": "-shots file", "check -h": "-solid rule"} {
		if out, _ := succeed(t, strings.Fields(args)...); !strings.Contains(out, want) {
			t.Errorf("%s does not mention %q:\n%s", args, want, out)
		}
	}
}
