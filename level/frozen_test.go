package level

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// The files in testdata/frozen and frozen-v2 stand for those that users keep. Never edit
// them: give a new column or feature a new file.

func strict(t *testing.T) Options {
	return Options{Warn: func(warning string) { t.Error("warned:", warning) }}
}

func TestFrozenTable(t *testing.T) {
	got, err := Load("testdata/frozen/level.csv", strict(t))
	var names layers.Names
	glass, _ := names.Define("glass")
	v, solid := spatial.V, layers.On(0)|layers.Solid
	want := &Level{Layers: names, Colliders: []spatial.Collider{
		{ID: 1, Shape: spatial.Segment(v(0.1, 0.2), v(3, 4)), Mask: solid, Material: "default"},
		{ID: 2, Shape: spatial.Polygon(v(3, -1), v(3, 3), v(1, 3), v(1, -1)), Mask: layers.On(0, 2) | glass | layers.Movement, Material: "pane"},
		{ID: 9, Shape: spatial.Circle(v(1, 2), 0.5), Mask: layers.On(1) | layers.Solid, Material: "flesh", Velocity: v(3, -4), Body: true},
		{ID: 4, Shape: spatial.Capsule(v(0, 0), v(1, 0), 2), Mask: layers.On(31) | layers.Solid, Material: "default", Link: true},
		{ID: 5, Shape: spatial.Polygon(v(0, 0), v(4, 0), v(4, 4), v(2, 1.5), v(0, 4)), Mask: layers.On(0) | layers.Projectile, Material: "wood"},
	}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got\n%+v, %v\nwant\n%+v", got, err, want)
	}
}

func TestFrozenSpawns(t *testing.T) {
	f, err := os.Open("testdata/frozen/spawns.csv")
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	got, err := ReadSpawns(f.Name(), f, strict(t))
	if want := []Spawn{{spatial.V(1.5, -2), 0}, {spatial.V(300, 4), 31}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestFrozenMaps(t *testing.T) {
	const want = `1 polygon -32,-16 -16,-16 -16,0 -32,0; [0] projectile|movement default; {Walls   0 -2 -1}
2 polygon 32,0 16,16 32,16; [0] projectile|movement wood; {Ramps  ramp 0 1 0}
3 polygon 0,16 16,16 16,32 0,32; [0] projectile|movement default; {Hidden   0 0 1}
4 polygon 16,32 32,32 32,48 16,48; [0] projectile|movement default; {Collision   0 1 2}
5 polygon 110,200 110,208 108,208 108,200; [1 2] projectile|movement concrete; {Upstairs/Walls beam  1 0 0}
6 circle 102,212 r2; [1 2] projectile|movement concrete; {Upstairs/Walls   2 0 0}
7 capsule 102,222 108,222 r2; [1 2] projectile|movement concrete; {Upstairs/Walls   3 0 0}
8 segment 100,230 104,230; [1 2] projectile|movement concrete; {Upstairs/Walls   4 0 0}
9 segment 104,230 104,236; [1 2] projectile|movement concrete; {Upstairs/Walls   4 0 0}
10 polygon 120,200 126,200 126,202 120,202; [1 2] movement|glass concrete; {Upstairs/Walls window pane 5 0 0}
11 polygon 140,200 172,232 140,232; [1 2] projectile|movement wood; {Upstairs/Walls  ramp 6 0 0}
12 polygon 180,200 182,200 182,202 180,202; [1 2] projectile|movement concrete; {Upstairs/Walls stairs  7 0 0} to 3
`
	spawns := []Spawn{{spatial.V(150, 260), 1}, {spatial.V(150, 260), 2}}
	for _, name := range []string{"map.tmx", "map.tmj"} {
		l, err := Load("testdata/frozen/"+name, strict(t))
		if err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		for i, c := range l.Colliders {
			fmt.Fprintf(&got, "%d %s; %d %s %s; %v", c.ID, describe(c.Shape), slices.Collect(c.Mask.Floors()), l.Layers.Format(c.Mask), c.Material, l.Origins[i])
			if c.Link {
				fmt.Fprint(&got, " to ", c.ToFloor)
			}
			fmt.Fprintln(&got)
		}
		if got.String() != want || !slices.Equal(l.Spawns, spawns) {
			t.Errorf("%s has\n%s%v", name, &got, l.Spawns)
		}
	}
}

func TestFrozenFilesOfRelease2(t *testing.T) {
	v, solid := spatial.V, layers.On(0)|layers.Solid
	want := []spatial.Collider{
		{ID: 1, Shape: spatial.Box(v(0, 0), v(16, 8)), Top: 1.25, Mask: solid, Material: "default"},
		{ID: 2, Shape: spatial.Box(v(32, 0), v(48, 8)), Sensor: true, Mask: solid, Material: "default"},
		{ID: 3, Shape: spatial.Segment(v(0, 0), v(16, 0)), Position: v(64, 16), Top: 2.5, Spin: -90, Mask: solid, Material: "default"},
	}
	for _, name := range []string{"level.csv", "map.tmx", "map.tmj"} {
		if l, err := Load("testdata/frozen-v2/"+name, strict(t)); err != nil || !reflect.DeepEqual(l.Colliders, want) {
			t.Errorf("%s: got\n%+v, %v\nwant\n%+v", name, l, err, want)
		}
	}
}
