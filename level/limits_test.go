package level

import (
	"bytes"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

func TestLimits(t *testing.T) {
	repeat := func(b both, n int) both {
		return both{strings.Repeat(b.tmx, n), strings.Repeat(b.json+",", n-1) + b.json}
	}
	nest := func(n int) both {
		return mapOf(both{}, both{
			strings.Repeat("<group>", n) + strings.Repeat("</group>", n),
			strings.Repeat(`{"type":"group","layers":[`, n) + strings.Repeat("]}", n),
		})
	}
	full := func(set both, side int) both {
		return mapOf(set, packedWalls(t, "zstd", side, side, bytes.Repeat([]byte{1, 0, 0, 0}, side*side)))
	}
	long := strings.Repeat("n", 257)
	boxes := repeat(both{`<object width="1" height="1"/>`, `{"width":1,"height":1}`}, 1100)
	points := repeat(both{`<object/>`, `{}`}, 1100)
	oval := both{`<object width="9000" height="8000"><ellipse/></object>`, `{"width":9000,"height":8000,"ellipse":true}`}
	crowd := full(plainTiles(), 1025)
	cases := map[string]both{
		"groups are nested more than 32 deep": nest(33),
		"nested more than 128 deep":           nest(1000),
		"more than 4096 layers":               mapOf(both{}, repeat(both{"<group/>", `{"type":"group"}`}, 4097)),
		"more than 4096 tilesets":             mapOf(repeat(plainTiles(), 4097), both{}),
		"is longer than 256 bytes":            mapOf(both{}, wallObjects(`<object name="`+long+`"/>`, `{"name":"`+long+`"}`)),
		"past 16777216 cells":                 mapOf(both{}, packedWalls(t, "zlib", 1e9, 1e9, nil)),
		"more than 524288 colliders":          full(tileset(1, 1, shaped(boxes)), 64),
		"more than 4194304 points":            full(tileset(1, 1, shaped(oval)), 200),
		"more than 1048576 spawn points":      {strings.Replace(crowd.tmx, "Walls", "Spawns", 1), strings.Replace(crowd.json, "Walls", "Spawns", 1)},
		"more than 262144 objects":            mapOf(tileset(1, 1, shaped(points)), repeat(wallTiles(1, "1"), 1000)),
	}
	for _, compression := range []string{"zlib", "gzip", "zstd"} {
		cases[compression+" tile data: inflates to more than the 16 bytes"] = mapOf(both{}, packedWalls(t, compression, 2, 2, make([]byte, 24<<20)))
	}
	for want, m := range cases {
		t.Run(want, func(t *testing.T) {
			m.each(t, func(t *testing.T, name, text string) {
				fsys := files(name, text)
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				_, err := LoadFS(fsys, name, Options{})
				runtime.ReadMemStats(&after)
				wantError(t, err, want)
				if used := after.TotalAlloc - before.TotalAlloc; used > 16<<20 {
					t.Errorf("allocated %d bytes before refusing", used)
				}
			})
		})
	}
}

func TestLongLists(t *testing.T) {
	load := func(text string) error {
		_, err := LoadFS(files("m.tmx", text), "m.tmx", Options{})
		return err
	}
	const n = 1<<19 + 1
	wantError(t, load("<map"+strings.Repeat(` a=""`, n)+"/>"), "more than 65536 attributes")
	if testing.Short() {
		t.Skip("the rest parses millions of values")
	}
	wantError(t, load("<map>"+strings.Repeat("<a/>", n)+"</map>"), "more than 524288 members")
	wantError(t, load(`{"a":[`+strings.Repeat("0,", n)+"0]}"), "more than 524288 members")
	wantError(t, load(mapOf(both{}, wallObjects(strings.Repeat("<object/>", 1<<18+1), "")).tmx), "m.tmx:2: more than 262144 objects")
	properties := "<object><properties>" + strings.Repeat(`<property name="a"/>`, 1<<18+1) + "</properties></object>"
	wantError(t, load(mapOf(both{}, wallObjects(properties, "")).tmx), "more than 262144 properties")
}

func TestLimitsOfAllFilesTogether(t *testing.T) {
	withTemplates := func(n int, template string) error {
		var objects strings.Builder
		fsys := files("0", template)
		for i := range n {
			fmt.Fprintf(&objects, `<object template="%d"/>`, i)
			fsys[fmt.Sprint(i)] = fsys["0"]
		}
		fsys["m.tmx"] = files("", mapOf(both{}, wallObjects(objects.String(), "")).tmx)[""]
		_, err := LoadFS(fsys, "m.tmx", Options{})
		return err
	}
	const template = "<template><object/></template>"
	wantError(t, withTemplates(4096, template), "more than 4096 files")
	wantError(t, withTemplates(32, template+strings.Repeat(" ", 1<<20)), "larger than 32 MiB")
	line := `<template><object><polyline points="` + strings.Repeat("0,0 ", 1<<19) + `"/></object></template>`
	wantError(t, withTemplates(2, line), "more than 2097152 elements")
}

func TestLimitsOfATable(t *testing.T) {
	rows := func(header string, n int, row func(i int) string) string {
		text := []string{header}
		for i := range n {
			text = append(text, row(i))
		}
		return strings.Join(text, "\n")
	}
	everyFloor := "0"
	for floor := 1; floor < layers.Floors; floor++ {
		everyFloor += fmt.Sprint("|", floor)
	}
	cases := map[string]string{
		"l.csv: line 16386: the level has more than 524288 colliders, counting each once for each of its floors": rows("shape,x1,y1,radius,floor", 17000,
			func(int) string { return "circle,0,0,1," + everyFloor }),
		"l.csv: the level has more than 4096 materials": rows("shape,x1,y1,radius,material", maxMaterials+1,
			func(i int) string { return fmt.Sprint("circle,0,0,1,m", i) }),
		"l.csv: line 2, column layers: is longer than 1024 bytes": "shape,x1,y1,radius,layers\ncircle,0,0,1," + strings.Repeat("a", maxList+1),
	}
	if !testing.Short() {
		polygon := "polygon," + strings.Repeat("0 1 ", spatial.MaxPolygonPoints)
		cases["l.csv: line 1026: the level's shapes have more than 4194304 points"] = rows("shape,points", 1030, func(int) string { return polygon })
	}
	for want, text := range cases {
		if _, err := Read("l.csv", strings.NewReader(text), Options{}); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
