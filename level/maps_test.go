package level

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/salvo-sim/salvo/spatial"
)

// A both is one piece of a map, written in each format.
type both struct{ tmx, json string }

// each runs a subtest for each format, with the name that a map in it has.
func (b both) each(t *testing.T, test func(t *testing.T, name, text string)) {
	t.Helper()
	t.Run("tmx", func(t *testing.T) { test(t, "m.tmx", b.tmx) })
	t.Run("json", func(t *testing.T) { test(t, "m.tmj", b.json) })
}

// mapOf returns a map with a grid of 10 by 10 pixels.
func mapOf(tilesets, layers both) both {
	return both{
		`<map orientation="orthogonal" tilewidth="10" tileheight="10">` + tilesets.tmx + "\n" + layers.tmx + `</map>`,
		`{"orientation":"orthogonal","tilewidth":10,"tileheight":10,"tilesets":[` + tilesets.json + "],\n" + `"layers":[` + layers.json + `]}`,
	}
}

// tileset returns a tileset that starts at 1. The TMX of more may end in elements, after a ">".
func tileset(width, height int, more both) both {
	if !strings.Contains(more.tmx, ">") {
		more.tmx += ">"
	}
	return both{
		fmt.Sprintf(`<tileset firstgid="1" name="set" tilewidth="%d" tileheight="%d" %s</tileset>`, width, height, more.tmx),
		fmt.Sprintf(`{%s "firstgid":1,"name":"set","tilewidth":%d,"tileheight":%d}`, more.json, width, height),
	}
}

func plainTiles() both { return tileset(10, 10, both{}) }

// shaped returns what gives a tileset's first tile some collision shapes.
func shaped(objects both) both {
	return both{
		`><tile id="0"><objectgroup>` + objects.tmx + `</objectgroup></tile>`,
		`"tiles":[{"id":0,"objectgroup":{"objects":[` + objects.json + `]}}],`,
	}
}

// wallTiles returns a tile layer that the default rules take.
func wallTiles(width int, cells string) both {
	height := (strings.Count(cells, ",") + 1) / width
	return both{
		fmt.Sprintf(`<layer name="Walls" width="%d" height="%d"><data encoding="csv">%s</data></layer>`, width, height, cells),
		fmt.Sprintf(`{"type":"tilelayer","name":"Walls","width":%d,"height":%d,"data":[%s]}`, width, height, cells),
	}
}

// wallObjects returns an object layer that the default rules take.
func wallObjects(tmx, json string) both {
	return both{
		`<objectgroup name="Walls">` + tmx + `</objectgroup>`,
		`{"type":"objectgroup","name":"Walls","objects":[` + json + `]}`,
	}
}

// files returns a file system of alternating names and contents.
func files(pairs ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for pair := range slices.Chunk(pairs, 2) {
		fsys[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return fsys
}

// mustLoad loads the first of the files.
func mustLoad(t *testing.T, o Options, pairs ...string) *Level {
	t.Helper()
	l, err := LoadFS(files(pairs...), pairs[0], o)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("error = %v, want one with %q", err, part)
		}
	}
}

func describe(s spatial.Shape) string {
	text := s.Form().String()
	for _, p := range s.AppendPoints(nil) {
		text += fmt.Sprintf(" %g,%g", p.X, p.Y)
	}
	if s.Radius() != 0 {
		text += fmt.Sprintf(" r%g", s.Radius())
	}
	return text
}

func wantShapes(t *testing.T, l *Level, want ...string) {
	t.Helper()
	var got []string
	for _, c := range l.Colliders {
		got = append(got, describe(c.Shape))
	}
	if !slices.Equal(got, want) {
		t.Errorf("shapes are\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
