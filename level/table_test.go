package level

import (
	"bytes"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

func TestTableColumns(t *testing.T) {
	const text = `id,shape,x1,y1,x2,y2,radius,points,angle,floor,layers,material,vx,vy,body,to_floor
,segment,0.1,0.2,3,4

,Box,0,0,4,2,,,90,0|2,glass|Water,pane
9,circle,1,2,,,0.5,,,1,,flesh,3,-4,yes
,capsule,0,0,1,0,2,,,,,,,,,0
,polygon,,,,,,0 0 2 0 1 1.5
`
	var names layers.Names
	water, _ := names.Define("water")
	got, err := readTable("level.csv", strings.NewReader(text), names, func(w string) { t.Error(w) })
	if err != nil {
		t.Fatal(err)
	}
	glass, err := got.Layers.Lookup("glass")
	if err != nil {
		t.Fatal(err)
	}
	v, solid := spatial.V, layers.On(0)|layers.Solid
	want := []spatial.Collider{
		{ID: 1, Shape: spatial.Segment(v(0.1, 0.2), v(3, 4)), Mask: solid, Material: "default"},
		{ID: 2, Shape: spatial.Polygon(v(3, -1), v(3, 3), v(1, 3), v(1, -1)), Mask: layers.On(0, 2) | glass | water, Material: "pane"},
		{ID: 9, Shape: spatial.Circle(v(1, 2), 0.5), Mask: layers.On(1) | layers.Solid, Material: "flesh", Velocity: v(3, -4), Body: true},
		{ID: 4, Shape: spatial.Capsule(v(0, 0), v(1, 0), 2), Mask: solid, Material: "default", Link: true},
		{ID: 5, Shape: spatial.Polygon(v(0, 0), v(2, 0), v(1, 1.5)), Mask: solid, Material: "default"},
	}
	if !reflect.DeepEqual(got.Colliders, want) {
		t.Errorf("got\n%+v\nwant\n%+v", got.Colliders, want)
	}
}

func TestTableBlamesOneCell(t *testing.T) {
	const start = "shape,x1,y1,x2,y2,radius,points,angle,floor,layers,to_floor,id\nbox,0,0,1,1\n"
	for row, column := range map[string]string{
		"blob,0,0,1,1":                           "shape",
		",0,0,1,1":                               "shape",
		"segment,0,0,1":                          "y2",
		"segment,NaN,0,1,1":                      "x1",
		"box,0,0,1,-40000":                       "y2",
		"circle,0,0":                             "radius",
		"circle,0,0,,,-1":                        "radius",
		"capsule,0,0,32000,0,1000":               "radius",
		"polygon,,,,,,0 0 1 1":                   "points",
		"polygon,,,,,,0 0 1 1 2":                 "points",
		"polygon,,,,,,0 0 1 1 1e5 0":             "points",
		"box,-3e4,-3e4,3e4,3e4,,,45":             "angle",
		"box,0,0,1,1,,,,0|32":                    "floor",
		"box,0,0,1,1,,,,,glass||movement":        "layers",
		"box,0,0,1,1,,,,,,32":                    "to_floor",
		"box,0,0,1,1,,,,,,,1":                    "id",
		`polygon,,,,,,"0,0 4,0 4,3 0,3 1,1 2,2"`: "points",
	} {
		level, err := readTable("l.csv", strings.NewReader(start+row), layers.Names{}, nil)
		want := "l.csv: line 3, column " + column + ": "
		if level != nil || err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s: got %v, want one problem at %s", row, err, want)
		}
	}
}

func TestTableWarnsOfAMistypedLayer(t *testing.T) {
	const text = "shape,x1,y1,radius,layers\ncircle,0,0,1,\"movement, projectile\"\ncircle,0,0,1,projectle|glass\ncircle,0,0,1,projectle"
	var got []string
	level, err := readTable("l", strings.NewReader(text), layers.Names{}, func(w string) { got = append(got, w) })
	want := []string{`l: line 3, column layers: "projectle" is a new layer; did you mean "projectile"?`}
	if err != nil || !slices.Equal(got, want) || level.Colliders[0].Mask != layers.On(0)|layers.Solid {
		t.Errorf("got %v, %q, %v", level, got, err)
	}
}

func TestReadSpawns(t *testing.T) {
	got, err := ReadSpawns("s.csv", strings.NewReader("Y;X;Floor\n1,5;2\n3;4;7"), Options{})
	if want := []Spawn{{spatial.V(2, 1.5), 0}, {spatial.V(4, 3), 7}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestTowerTable(t *testing.T) {
	data, err := os.ReadFile("../../shared/scenes/tower/level.csv")
	if err != nil {
		t.Skip("the tower scene is not beside this checkout:", err)
	}
	level, err := readTable("level.csv", bytes.NewReader(data), layers.Names{}, func(w string) { t.Error(w) })
	if err != nil {
		t.Fatal(err)
	}
	if n := len(level.Colliders); n != 22464 {
		t.Errorf("read %d colliders, want 22464", n)
	}
}
