package level

import (
	"encoding/binary"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo/internal/testkit/fuzzing"
	"github.com/salvo-sim/salvo/spatial"
)

func frozenText(f *testing.F, name string) string {
	data, err := os.ReadFile("testdata/frozen/" + name)
	if err != nil {
		f.Fatal(err)
	}
	return string(data)
}

// checkUsable holds a reader to its promise, that a space takes what it accepts.
func checkUsable(t *testing.T, l *Level) {
	t.Helper()
	if len(l.Colliders) < 1000 { // more would only slow the search
		if _, err := new(spatial.Space).AddAll(l.Colliders); err != nil {
			t.Fatal("accepted:", err)
		}
	}
	for _, s := range l.Spawns {
		if s.Position.Validate() != nil || s.Floor.Validate() != nil {
			t.Fatalf("accepted the spawn point %v", s)
		}
	}
	ids := map[uint32]bool{}
	for _, c := range l.Colliders {
		if ids[c.ID] {
			t.Fatalf("id %d is used twice", c.ID)
		}
		ids[c.ID] = true
	}
}

func FuzzTiled(f *testing.F) {
	const template = `<template><tileset firstgid="1" source="tiles.tsx"/><object gid="2" name="wall"/></template>`
	oval := both{`<object width="9" height="4" rotation="30"><ellipse/></object>`, `{"width":9,"height":4,"rotation":30,"ellipse":true}`}
	fitted := both{
		`tilerendersize="grid" fillmode="preserve-aspect-fit" objectalignment="center"><tileoffset x="1" y="2"/` + shaped(oval).tmx,
		`"tilerendersize":"grid","fillmode":"preserve-aspect-fit","tileproperties":{"1":{"solid":true}},` + shaped(oval).json,
	}
	stances := both{
		`<objectgroup name="Walls"><object width="9" height="4"><properties><property name="top" value="1.5"/><property name="sensor" value="true"/>` +
			`<property name="spin" value="30"/></properties></object></objectgroup>`,
		`{"type":"objectgroup","name":"Walls","objects":[{"width":9,"height":4,"properties":[{"name":"top","value":1.5},{"name":"sensor","value":true},{"name":"spin","value":30}]}]}`,
	}
	for _, m := range []both{
		{frozenText(f, "map.tmx"), frozenText(f, "map.tmj")},
		house(f),
		mapOf(plainTiles(), stances),
		mapOf(tileset(20, 10, fitted), wallTiles(3, "1,3758096385,2")),
		mapOf(plainTiles(), both{`<layer name="Walls" width="2" height="1"><data><tile/><tile gid="1"/></data></layer>`, ""}),
	} {
		f.Add(m.tmx, frozenText(f, "tiles.tsx"), frozenText(f, "window.tx"), "")
		f.Add(m.json, frozenText(f, "tiles.tsj"), frozenText(f, "window.tj"), "")
	}
	f.Add(frozenText(f, "map.tmx"), frozenText(f, "tiles.tsx"), template, "property:floor=1|2")
	fuzzing.Run(f, func(t *testing.T, text, tileset, template, rule string) {
		var o Options
		if Rule(rule).Validate() == nil {
			o.Solid = []Rule{Rule(rule)}
		}
		l, err := LoadFS(files("m.tmx", text, "tiles.tsx", tileset, "tiles.tsj", tileset, "window.tx", template, "window.tj", template), "m.tmx", o)
		if err != nil {
			if file, _, _ := strings.Cut(err.Error(), "."); l != nil || file != "m" && file != "tiles" && file != "window" {
				t.Fatalf("error names no file, or comes with a level: %v", err)
			}
			return
		}
		checkUsable(t, l)
		taken := 0
		for _, part := range l.Taken {
			taken += part.Count
		}
		if n := len(l.Colliders); n == 0 || taken != n || len(l.Origins) != n || int(l.Colliders[n-1].ID) != n {
			t.Fatalf("%d taken, %d colliders, %d origins", taken, n, len(l.Origins))
		}
	})
}

// Mutating packed cells would seldom get past their checksums, so this packs mutated ones.
func FuzzTileData(f *testing.F) {
	for compression := range uint8(4) {
		f.Add([]byte{0, 0, 0, 0, 1, 0, 0, 0xA0, 2, 0, 0, 0x40, 1, 0, 0, 0}, uint8(2), uint8(2), compression)
	}
	fuzzing.Run(f, func(t *testing.T, raw []byte, width, height, compression uint8) {
		read := func(name, text string) *Level {
			l, _ := Read(name, strings.NewReader(text), Options{})
			return l
		}
		set := tileset(20, 10, wedge())
		var want *Level
		if len(raw) > 0 && len(raw) == 4*int(width)*int(height) {
			var cells []string
			for cell := range slices.Chunk(raw, 4) {
				cells = append(cells, fmt.Sprint(binary.LittleEndian.Uint32(cell)))
			}
			want = read("m.tmx", mapOf(set, wallTiles(int(width), strings.Join(cells, ","))).tmx)
		}
		packed := mapOf(set, packedWalls(t, []string{"", "zlib", "gzip", "zstd"}[compression%4], int(width), int(height), raw))
		if tmx, json := read("m.tmx", packed.tmx), read("m.tmj", packed.json); !reflect.DeepEqual(tmx, want) || !reflect.DeepEqual(json, want) {
			t.Fatalf("as CSV %v, packed in TMX %v, in JSON %v", want, tmx, json)
		}
	})
}

func FuzzTable(f *testing.F) {
	text := frozenText(f, "level.csv")
	f.Add(text)
	f.Add(strings.NewReplacer(",", ";", ".", ",", "glass", "movment").Replace(text))
	f.Add("shape,x1,y1,x2,y2,radius,top,sensor,spin\nbox,0,0,2,1,,1.1\ncircle,5,5,,,2,,yes\nsegment,9,0,12,0,,2,no,-45")
	fuzzing.Run(f, func(t *testing.T, text string) {
		l, err := Read("l.csv", strings.NewReader(text), Options{})
		if err == nil {
			checkUsable(t, l)
		} else if l != nil || !strings.HasPrefix(err.Error(), "l.csv: ") {
			t.Fatalf("error names no file, or comes with a level: %v", err)
		}
	})
}
