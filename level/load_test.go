package level

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/salvo-sim/salvo/layers"
)

// packedWalls returns a layer of the given size whose data is raw, compressed and in base64.
func packedWalls(t testing.TB, compression string, width, height int, raw []byte) both {
	t.Helper()
	var packed bytes.Buffer
	var w io.WriteCloser
	var err error
	switch compression {
	case "zlib":
		w = zlib.NewWriter(&packed)
	case "gzip":
		w = gzip.NewWriter(&packed)
	case "zstd":
		w, err = zstd.NewWriter(&packed)
	default:
		packed.Write(raw)
	}
	if w != nil && err == nil {
		_, err = w.Write(raw)
		err = errors.Join(err, w.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
	data := base64.StdEncoding.EncodeToString(packed.Bytes())
	return both{
		fmt.Sprintf("<layer name='Walls' width='%d' height='%d'><data encoding='base64' compression=%q>\n  %s\n </data></layer>", width, height, compression, data),
		fmt.Sprintf(`{"type":"tilelayer","name":"Walls","width":%d,"height":%d,"encoding":"base64","compression":%q,"data":%q}`, width, height, compression, data),
	}
}

func TestEncodings(t *testing.T) {
	check := func(t *testing.T, name, text string) {
		wantShapes(t, mustLoad(t, Options{}, name, text), "polygon 20,0 10,0 10,10 20,10")
	}
	for _, compression := range []string{"", "zlib", "gzip", "zstd"} {
		mapOf(plainTiles(), packedWalls(t, compression, 2, 1, []byte{0, 0, 0, 0, 1, 0, 0, 0x80})).each(t, check)
	}
	elements := both{tmx: `<layer name="Walls" width="2" height="1"><data><tile/><tile gid="2147483649"/></data></layer>`}
	check(t, "m.tmx", mapOf(plainTiles(), elements).tmx)
}

func TestTextEncodings(t *testing.T) {
	m := mapOf(both{}, wallObjects(`<object name="café’s" width="1"/>`, `{"name":"café’s","width":1}`))
	for declared, to := range map[string]encoding.Encoding{
		"UTF-8":        unicode.UTF8BOM,
		"UTF-16":       unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":     unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		"ISO-8859-1":   charmap.Windows1252,
		"windows-1252": charmap.Windows1252,
		"utf-8":        charmap.Windows1252,
		"Shift_JIS":    unicode.UTF8,
	} {
		both{`<?xml version="1.0" encoding="` + declared + `"?>` + m.tmx, m.json}.each(t, func(t *testing.T, name, text string) {
			saved, err := to.NewEncoder().String(text)
			if err != nil {
				t.Fatal(err)
			}
			if got := mustLoad(t, Options{}, name, saved).Origins[0].Name; got != "café’s" {
				t.Errorf("declared as %s: the name is %q", declared, got)
			}
		})
	}
	_, err := Read("m.tmx", strings.NewReader("<?xml version='1.0' encoding='windows-1251'?><map a='\xE9'/>"), Options{})
	wantError(t, err, `m.tmx: the encoding "windows-1251" is not supported`)
}

func TestJSONWrittenByAScript(t *testing.T) {
	walls := wallTiles(1, "1.0").json + "," + wallObjects("", `{"width":1.0,"polygon":null,"gid":null,"template":null,"properties":{"floor":3.0}}`).json
	l := mustLoad(t, Options{}, "m.json", mapOf(plainTiles(), both{json: walls}).json)
	wantShapes(t, l, "polygon 0,0 10,0 10,10 0,10", "segment 0,0 1,0")
	if got := l.Colliders[1].Mask; got != layers.On(3)|layers.Solid {
		t.Errorf("the mask is %v", got)
	}
}

func TestEmptyLayerOfAnInfiniteMap(t *testing.T) {
	walls := wallObjects(`<object width="1"/>`, `{"width":1}`)
	both{
		`<map infinite="1" tilewidth="1" tileheight="1"><layer width="9" height="9"><data encoding="csv"/></layer>` + walls.tmx + `</map>`,
		`{"infinite":true,"tilewidth":1,"tileheight":1,"layers":[{"type":"tilelayer","width":0,"chunks":[]},` + walls.json + `]}`,
	}.each(t, func(t *testing.T, name, text string) {
		wantShapes(t, mustLoad(t, Options{}, name, text), "segment 0,0 1,0")
	})
}

func TestMalformedMaps(t *testing.T) {
	layer := func(l both) both { return mapOf(plainTiles(), l) }
	object := func(tmx, json string) both {
		return layer(wallObjects(`<object id="7" `+tmx+`</object>`, `{"id":7,`+json+`}`))
	}
	property := func(name, value string) both {
		return object(fmt.Sprintf(`width="1"><properties><property name=%q value=%q/></properties>`, name, value),
			fmt.Sprintf(`"width":1,"properties":[{"name":%q,"value":%q}]`, name, value))
	}
	edit := func(m both, old, replacement string) both {
		return both{strings.Replace(m.tmx, old, replacement, 1), strings.Replace(m.json, old, replacement, 1)}
	}
	good := layer(packedWalls(t, "zlib", 1, 1, []byte{1, 0, 0, 0}))
	cases := map[string]both{
		":1: the file is empty":                           {"", " \n"},
		":1: neither XML nor a JSON object":               {"shape,x1", "[]"},
		":1: the file is not text":                        {"<map>\x00</map>", "{\"a\":\x00 1}"},
		`holds a "tileset", not a Tiled map`:              {"<tileset/>", `{"type":"tileset"}`},
		":1: tilewidth is missing":                        {"<map/>", `{"layers":[]}`},
		":1: tilewidth 0 is not above 0":                  mapOf(tileset(0, 10, both{}), both{}),
		":1: tilewidth 1.5 is not a whole number":         edit(good, "10", "1.5"),
		`:1: unknown objectalignment "up"`:                mapOf(tileset(1, 1, both{`objectalignment="up"`, `"objectalignment":"up",`}), both{}),
		`:2: x "1,5" is not a number`:                     object(`x="1,5">`, `"x":"1,5"`),
		`:2: width "NaN" is not a number`:                 object(`width="NaN">`, `"width":"NaN"`),
		":2: rotation 1e999 is beyond":                    object(`rotation="1e999">`, `"rotation":1e999`),
		`y "b" is not a number`:                           object(`><polygon points="0,0 1,b"/>`, `"polygon":[{"x":1,"y":"b"}]`),
		`:2: "-1" is not a tile number`:                   layer(wallTiles(1, "-1")),
		`:2: "4294967296" is not a tile number`:           object(`gid="4294967296">`, `"gid":4294967296`),
		":2: tile 3 is in no tileset":                     mapOf(both{}, wallTiles(1, "3")),
		":2: tile data has 3 cells, but 2 by 1 needs 2":   layer(wallTiles(2, "1,1,1")),
		":2: tile data has 1 cells, but 2 by 2 needs 4":   layer(packedWalls(t, "zstd", 2, 2, make([]byte, 4))),
		":2: tile data of 5 bytes ends within a cell":     layer(packedWalls(t, "", 1, 1, make([]byte, 5))),
		":2: tile data: illegal base64":                   edit(good, "eJ", "?J"),
		":2: gzip tile data: gzip: invalid header":        edit(good, "zlib", "gzip"),
		":2: lzma tile data: unknown compression":         edit(good, "zlib", "lzma"),
		`:2: unknown encoding "hex"`:                      edit(good, "base64", "hex"),
		`:2: template "gone.tx": open gone.tx`:            object(`template="gone.tx">`, `"template":"gone.tx"`),
		`object 7: property floor: "32" is not a floor`:   property("floor", "0|32"),
		`object 7: property to_floor: "1|2" is not a`:     property("to_floor", "1|2"),
		`object 7: property layers: layer list "a|"`:      property("layers", "a|"),
		`layer "Walls", object 7: at scale 1, segment`:    object(`x="32768" width="1">`, `"x":32768,"width":1`),
		`layer "Walls", column 1, row 0: at scale 1, pol`: mapOf(tileset(32760, 1, both{}), wallTiles(2, "1,1")),
		"collision shapes on an isometric grid": mapOf(tileset(1, 1, both{
			`><grid orientation="isometric"/` + wedge().tmx, `"grid":{"orientation":"isometric"},` + wedge().json,
		}), both{}),
	}
	for _, orientation := range []string{"isometric", "staggered", "hexagonal", "oblique"} {
		cases[":1: "+orientation+" maps are not supported"] = edit(good, "orthogonal", orientation)
	}
	for want, m := range cases {
		t.Run(want, func(t *testing.T) {
			m.each(t, func(t *testing.T, name, text string) {
				_, err := LoadFS(files(name, text), name, Options{})
				wantError(t, err, name+":", want)
			})
		})
	}
}

func TestSyntaxErrorsNameTheLine(t *testing.T) {
	both{"<map>\n\n<a></b>\n</map>", "{\n\n\"a\":,\n}"}.each(t, func(t *testing.T, name, text string) {
		_, err := LoadFS(files(name, text), name, Options{})
		wantError(t, err, name+":3: ")
	})
}

func TestTruncatedMaps(t *testing.T) {
	house(t).each(t, func(t *testing.T, name, text string) {
		for n := 1; n < len(strings.TrimSpace(text)); n++ {
			_, err := LoadFS(files(name, text[:n]), name, Options{})
			wantError(t, err, fmt.Sprintf("%s:%d: the file ends too soon", name, 1+strings.Count(text[:n], "\n")))
			if t.Failed() {
				t.Fatalf("cut after %q", text[max(0, n-20):n])
			}
		}
	})
}

func TestCycles(t *testing.T) {
	fsys := files(
		"self.tmx", mapOf(both{}, wallObjects(`<object template="self.tx"/>`, "")).tmx,
		"self.tx", `<template><object template="self.tx"/></template>`,
		"ring.tmx", mapOf(both{tmx: `<tileset firstgid="1" source="ring.tsx"/>`}, both{}).tmx,
		"ring.tsx", tileset(1, 1, shaped(both{tmx: `<object template="ring.tx"/>`})).tmx,
		"ring.tx", `<template><tileset firstgid="1" source="./ring.tsx"/><object gid="1"/></template>`,
	)
	_, err := LoadFS(fsys, "self.tmx", Options{})
	wantError(t, err, "self.tx:1: a template cannot itself have a template")
	_, err = LoadFS(fsys, "ring.tmx", Options{})
	wantError(t, err, `ring.tx:1: tileset "./ring.tsx" refers back to itself`)
}

// careless is a file system that opens whatever it is asked for.
type careless string

func (dir careless) Open(name string) (fs.File, error) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(string(dir), name)
	}
	return os.Open(name)
}

func TestOnlyLoadLeavesTheFolder(t *testing.T) {
	dir := t.TempDir()
	for i, source := range []string{"../set.tsx", `..\set.tsx`, "a/../../set.tsx", filepath.Join(dir, "set.tsx")} {
		name := fmt.Sprintf("%d.tmx", i)
		text := mapOf(both{tmx: `<tileset firstgid="1" source="` + source + `"/>`}, wallTiles(1, "1")).tmx
		err := os.CopyFS(dir, files("maps/"+name, text))
		if i == 0 {
			err = errors.Join(err, os.CopyFS(dir, files("set.tsx", plainTiles().tmx)))
		}
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Load(filepath.Join(dir, "maps", name), Options{}); err != nil {
			t.Error(err)
		}
		_, err = LoadFS(careless(filepath.Join(dir, "maps")), name, Options{})
		wantError(t, err, "not a path inside the file system")
	}
}

func TestLoadRefuses(t *testing.T) {
	for _, name := range []string{"testdata/gone.tmx", "testdata/gone.csv"} {
		if _, err := Load(name, Options{}); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: error = %v", name, err)
		}
	}
	for _, scale := range []float64{-1, 1e-30, math.Inf(1), math.NaN()} {
		_, err := Load("testdata/house.tmx", Options{Scale: float32(scale)})
		wantError(t, err, "is not from 1e-06 to 32768")
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, files("m.tmx", mapOf(both{tmx: `<tileset firstgid="1" source="."/>`}, both{}).tmx)); err != nil {
		t.Fatal(err)
	}
	_, err := Load(filepath.Join(dir, "m.tmx"), Options{})
	wantError(t, err, "not a regular file")
}
func TestReadOpensNothing(t *testing.T) {
	house(t).each(t, func(t *testing.T, name, text string) {
		got, err := Read(name, strings.NewReader(text), Options{})
		if want := mustLoad(t, Options{}, name, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	})
	external := mapOf(both{tmx: `<tileset firstgid="1" source="house.tmx"/>`}, both{}).tmx
	_, err := Read("testdata/m.tmx", strings.NewReader(external), Options{})
	wantError(t, err, "use Load or LoadFS")
}
