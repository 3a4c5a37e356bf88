package level

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo/spatial"
)

func TestObjectShapes(t *testing.T) {
	for _, c := range []struct{ name, tmx, json, want string }{
		{"rectangle", `width="4" height="2">`, `"width":4,"height":2`, "polygon 10,20 14,20 14,22 10,22"},
		{"turned clockwise", `width="4" height="2" rotation="90">`, `"width":4,"height":2,"rotation":90`, "polygon 10,20 10,24 8,24 8,20"},
		{"turned back", `width="4" height="2" rotation="-450">`, `"width":4,"height":2,"rotation":-450`, "polygon 10,20 10,16 12,16 12,20"},
		{"flat rectangle", `width="4" rotation="30">`, `"width":4,"rotation":30,"ellipse":false`, "segment 10,20 13.464102,22"},
		{"hidden", `height="4" visible="0">`, `"height":4,"visible":false`, "segment 10,20 10,24"},
		{"circle", `width="4" height="4" rotation="180"><ellipse/>`, `"width":4,"height":4,"rotation":180,"ellipse":true`, "circle 8,18 r2"},
		{"upright capsule", `width="4" height="10"><capsule/>`, `"width":4,"height":10,"capsule":true`, "capsule 12,22 12,28 r2"},
		{"turned capsule", `width="10" height="4" rotation="90"><capsule/>`, `"width":10,"height":4,"rotation":90,"capsule":true`, "capsule 8,22 8,28 r2"},
		{"square capsule", `width="4" height="4"><capsule/>`, `"width":4,"height":4,"capsule":true`, "circle 12,22 r2"},
		{
			"concave polygon, closed by hand", `><polygon points="0,0 4,0 1,1 0,4 0,0"/>`,
			`"polygon":[{"x":0,"y":0},{"x":4,"y":0},{"x":1,"y":1},{"x":0,"y":4},{"x":0,"y":0}]`, "polygon 10,20 14,20 11,21 10,24",
		},
		{"polygon of two points", `><polygon points="0,0 4,0"/>`, `"polygon":[{"x":0,"y":0},{"x":4,"y":0}]`, "segment 10,20 14,20"},
		{
			"polyline", `rotation="90"><polyline points="0,0 4,0 4,0 4,-2.5"/>`,
			`"rotation":90,"polyline":[{"x":0,"y":0},{"x":4,"y":0},{"x":4,"y":0},{"x":4,"y":-2.5}]`, "segment 10,20 10,24;segment 10,24 12.5,24",
		},
		{"tile", `gid="1">`, `"gid":1`, "polygon 10,10 20,10 20,20 10,20"},
		{"tile, resized and turned", `gid="1" width="4" height="2" rotation="90">`, `"gid":1,"width":4,"height":2,"rotation":90`, "polygon 12,20 12,24 10,24 10,20"},
	} {
		t.Run(c.name, func(t *testing.T) {
			layer := wallObjects(`<object x="10" y="20" `+c.tmx+`</object>`, `{"x":10,"y":20,`+c.json+`}`)
			mapOf(plainTiles(), layer).each(t, func(t *testing.T, name, text string) {
				wantShapes(t, mustLoad(t, Options{}, name, text), strings.Split(c.want, ";")...)
			})
		})
	}
}

// wedge is a collision shape that every flip changes.
func wedge() both {
	return shaped(both{
		`<object x="1" y="2"><polygon points="0,0 4,0 0,1"/></object>`,
		`{"x":1,"y":2,"polygon":[{"x":0,"y":0},{"x":4,"y":0},{"x":0,"y":1}]}`,
	})
}

func TestTileFlips(t *testing.T) {
	// The tile is 20 by 10, in the cell whose bottom left corner is (10, 10).
	const x, y, diagonal, hexagon = 1 << 31, 1 << 30, 1 << 29, 1 << 28
	for flips, want := range map[uint32]string{
		0:                "11,2 15,2 11,3",
		hexagon:          "11,2 15,2 11,3",
		x:                "29,2 25,2 29,3",
		y:                "11,8 15,8 11,7",
		x | y:            "29,8 25,8 29,7",
		diagonal:         "12,-9 12,-5 13,-9",
		diagonal | x:     "18,-9 18,-5 17,-9",
		diagonal | y:     "12,9 12,5 13,9",
		diagonal | x | y: "18,9 18,5 17,9",
	} {
		t.Run(fmt.Sprintf("%#x", flips), func(t *testing.T) {
			set, gid := tileset(20, 10, wedge()), fmt.Sprint(flips|1)
			check := func(t *testing.T, name, text string) {
				wantShapes(t, mustLoad(t, Options{}, name, text), "polygon "+want)
			}
			mapOf(set, wallTiles(2, "0,"+gid)).each(t, check)
			mapOf(set, wallObjects(`<object x="10" y="10" gid="`+gid+`"/>`, `{"x":10,"y":10,"gid":`+gid+`}`)).each(t, check)
		})
	}
}

func TestTileObjectAlignment(t *testing.T) {
	for alignment, want := range map[string]spatial.Vec{
		"topleft": {X: 0, Y: 0}, "top": {X: -4, Y: 0}, "topright": {X: -8, Y: 0},
		"left": {X: 0, Y: -3}, "center": {X: -4, Y: -3}, "right": {X: -8, Y: -3},
		"bottomleft": {X: 0, Y: -6}, "bottom": {X: -4, Y: -6}, "bottomright": {X: -8, Y: -6},
		"unspecified": {X: 0, Y: -6},
	} {
		set := tileset(10, 10, both{`objectalignment="` + alignment + `"`, `"objectalignment":"` + alignment + `",`})
		object := wallObjects(`<object gid="1" width="8" height="6"/>`, `{"gid":1,"width":8,"height":6}`)
		mapOf(set, object).each(t, func(t *testing.T, name, text string) {
			wantShapes(t, mustLoad(t, Options{}, name, text), describe(spatial.Box(want, want.Add(spatial.V(8, 6)))))
		})
	}
}

func TestTilesAreWhereTheyAreDrawn(t *testing.T) {
	offset := both{`><tileoffset x="4" y="-2"/>`, `"tileoffset":{"x":4,"y":-2},`}
	circle := shaped(both{`<object x="2" y="2" width="4" height="4"><ellipse/></object>`, `{"x":2,"y":2,"width":4,"height":4,"ellipse":true}`})
	for _, c := range []struct {
		name       string
		set, layer both
		want       string
	}{
		{"in the grid", plainTiles(), wallTiles(2, "0,0,0,1"), "polygon 10,10 20,10 20,20 10,20"},
		{"oversize", tileset(20, 40, both{}), wallTiles(1, "1"), "polygon 0,-30 20,-30 20,10 0,10"},
		{"offset, which does not flip", tileset(10, 10, offset), wallTiles(1, "2147483649"), "polygon 14,-2 4,-2 4,8 14,8"},
		{
			"offset of a resized, turned object", tileset(10, 10, offset),
			wallObjects(`<object gid="1" width="20" height="5" rotation="90"/>`, `{"gid":1,"width":20,"height":5,"rotation":90}`),
			"polygon 6,8 6,28 1,28 1,8",
		},
		{
			"stretched to the grid", tileset(20, 40, both{`tilerendersize="grid"` + offset.tmx, `"tilerendersize":"grid",` + offset.json}),
			wallTiles(1, "1"), "polygon 2,-0.5 12,-0.5 12,9.5 2,9.5",
		},
		{
			"fitted to the grid",
			tileset(20, 40, both{`tilerendersize="grid" fillmode="preserve-aspect-fit"`, `"tilerendersize":"grid","fillmode":"preserve-aspect-fit",`}),
			wallTiles(1, "1"), "polygon 2.5,0 7.5,0 7.5,10 2.5,10",
		},
		{
			"fitted to an object", tileset(20, 10, both{`fillmode="preserve-aspect-fit"`, `"fillmode":"preserve-aspect-fit",`}),
			wallObjects(`<object gid="1" width="40" height="40"/>`, `{"gid":1,"width":40,"height":40}`), "polygon 0,-30 40,-30 40,-10 0,-10",
		},
		{
			"of a collection",
			tileset(99, 99, both{`><tile id="7"><image width="3" height="5"/></tile>`, `"tiles":[{"id":7,"imagewidth":3,"imageheight":5}],`}),
			wallTiles(1, "8"), "polygon 0,5 3,5 3,10 0,10",
		},
		{
			"part of an image",
			tileset(99, 99, both{
				`><tile id="0" x="9" width="2" height="4"><image width="30" height="50"/></tile>`,
				`"tiles":[{"id":0,"x":9,"width":2,"height":4,"imagewidth":30,"imageheight":50}],`,
			}),
			wallTiles(1, "1"), "polygon 0,6 2,6 2,10 0,10",
		},
		{
			"turned shape", tileset(10, 10, shaped(both{`<object x="5" width="4" height="2" rotation="90"/>`, `{"x":5,"width":4,"height":2,"rotation":90}`})),
			wallTiles(1, "1073741825"), "polygon 5,10 5,6 3,6 3,10",
		},
		{
			"circle, evenly enlarged", tileset(10, 10, circle),
			wallObjects(`<object gid="1" width="30" height="30"/>`, `{"gid":1,"width":30,"height":30}`), "circle 12,-18 r6",
		},
		{
			"with a point for its only shape", tileset(10, 10, shaped(both{`<object x="5"><point/></object>`, `{"x":5,"point":true}`})),
			wallTiles(1, "1"), "polygon 0,0 10,0 10,10 0,10",
		},
		{
			"in hidden groups with offsets", plainTiles(),
			both{
				`<group offsetx="100" visible="0"><imagelayer/><group offsetx="-1" offsety="0.5">` + wallTiles(1, "1").tmx + `</group></group>`,
				`{"type":"group","offsetx":100,"visible":false,"layers":[{"type":"imagelayer"},{"type":"group","offsetx":-1,"offsety":0.5,"layers":[` +
					wallTiles(1, "1").json + `]}]}`,
			},
			"polygon 99,0.5 109,0.5 109,10.5 99,10.5",
		},
		{
			"in a chunk", plainTiles(),
			both{
				`<layer name="wall" width="9" height="9"><data encoding="csv"><chunk x="-16" y="2" width="2" height="2">0,0,1,0</chunk></data></layer>`,
				`{"type":"tilelayer","name":"wall","startx":-16,"starty":2,"chunks":[{"x":-16,"y":2,"width":2,"height":2,"data":[0,0,1,0]}]}`,
			},
			"polygon -160,30 -150,30 -150,40 -160,40",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			mapOf(c.set, c.layer).each(t, func(t *testing.T, name, text string) { wantShapes(t, mustLoad(t, Options{}, name, text), c.want) })
		})
	}
}

func TestCurvesKeepTheirTolerance(t *testing.T) {
	// Each case is a capsule of radius 1 along x, scaled by a and b, around the origin.
	for _, c := range []struct {
		name       string
		m          both
		a, b, half float64
	}{
		{"ellipse", mapOf(both{}, wallObjects(
			`<object x="-300" y="-20" width="600" height="40"><ellipse/></object>`, `{"x":-300,"y":-20,"width":600,"height":40,"ellipse":true}`)), 300, 20, 0},
		{"stretched capsule", mapOf(
			tileset(6, 2, shaped(both{`<object width="6" height="2"><capsule/></object>`, `{"width":6,"height":2,"capsule":true}`})),
			wallObjects(`<object gid="1" x="-30" y="50" width="60" height="100"/>`, `{"gid":1,"x":-30,"y":50,"width":60,"height":100}`)), 10, 50, 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.m.each(t, func(t *testing.T, name, text string) {
				// depth is the distance inside the curve, to first order.
				depth := func(p spatial.Vec) float64 {
					u, v := max(math.Abs(float64(p.X))/c.a-c.half, 0), float64(p.Y)/c.b
					r := math.Hypot(u, v)
					return (1 - r) * r / math.Hypot(u/c.a, v/c.b)
				}
				points := mustLoad(t, Options{}, name, text).Colliders[0].Shape.AppendPoints(nil)
				if len(points) < 8 || len(points) > 200 {
					t.Fatalf("%d points", len(points))
				}
				for i, p := range points {
					if middle := p.Lerp(points[(i+1)%len(points)], 0.5); math.Abs(depth(p)) > 1e-4 || !(depth(middle) <= 0.05) {
						t.Fatalf("corner %v is %g inside the curve, and the next edge %g", p, depth(p), depth(middle))
					}
				}
			})
		})
	}
}

func TestNeighboursShareEdges(t *testing.T) {
	const side = 24
	var cells []string
	for i := range uint32(side * side) {
		cells = append(cells, fmt.Sprint(i%7<<29|1))
	}
	set := tileset(7, 7, both{tmx: `tilerendersize="grid"><tileoffset x="3" y="-1"/>`})
	layer := both{tmx: `<group offsetx="-123.456" offsety="0.1">` + wallTiles(side, strings.Join(cells, ",")).tmx + `</group>`}
	for _, scale := range []float32{1, 0.1, 1.0 / 3, 0.0254, 77.7} {
		l := mustLoad(t, Options{Scale: scale}, "m.tmx", mapOf(set, layer).tmx)
		for i := side + 1; i < side*side; i++ {
			lo, _ := l.Colliders[i].Shape.Bounds()
			if _, hi := l.Colliders[i-side-1].Shape.Bounds(); i%side > 0 && hi != lo {
				t.Fatalf("scale %g: tile %d starts at %v, but its neighbour ends at %v", scale, i, lo, hi)
			}
		}
	}
}

func TestScale(t *testing.T) {
	layer := wallObjects(
		`<object x="8" width="4" height="4"><ellipse/></object><object name="spawn" x="2" y="6"/>`,
		`{"x":8,"width":4,"height":4,"ellipse":true},{"name":"spawn","x":2,"y":6}`)
	mapOf(both{}, layer).each(t, func(t *testing.T, name, text string) {
		l := mustLoad(t, Options{Scale: 0.5}, name, text)
		wantShapes(t, l, "circle 5,1 r1")
		if len(l.Spawns) != 1 || l.Spawns[0].Position != spatial.V(1, 3) {
			t.Errorf("spawns = %v, want one at (1, 3)", l.Spawns)
		}
	})
}

func TestTemplates(t *testing.T) {
	others := []string{
		"t/bar.tx", `<template><object name="wall" x="99" width="4" height="2" rotation="90"/></template>`,
		"t/bar.tj", `{"type":"template","object":{"name":"wall","x":99,"width":4,"height":2,"rotation":90}}`,
		"t/tile.tx", `<template><tileset firstgid="5" source="../sets/s.tsj"/><object gid="5" width="10" height="10"/></template>`,
		"t/tile.tj", `{"tileset":{"firstgid":5,"source":"../sets/s.tsx"},"object":{"gid":5,"width":10,"height":10}}`,
		"sets/s.tsx", `<tileset tilewidth="10" tileheight="10"><tile id="0"><objectgroup><object template="../t/bar.tj" x="5"/></objectgroup></tile></tileset>`,
		"sets/s.tsj", `{"tilewidth":10,"tileheight":10,"tiles":[{"id":0,"objectgroup":{"objects":[{"template":"..\\t\\bar.tx","x":5}]}}]}`,
	}
	objects := both{
		`<objectgroup><object template="t/bar.tx"/><object template="t/bar.tx" width="8" height="1" rotation="0"/>
		<object template="t/bar.tx" name="scenery"/><object template="t/bar.tx"><polyline points="0,0 1,0"/></object>
		<object template="t/tile.tx" y="10"/><object template="t/tile.tx" y="10" gid="1"/></objectgroup>`,
		`{"type":"objectgroup","objects":[{"template":"t/bar.tj","name":""},{"template":"t/bar.tj","width":8,"height":1,"rotation":0},
		{"template":"t/bar.tj","name":"scenery"},{"template":"t/bar.tj","polyline":[{"x":0,"y":0},{"x":1,"y":0}]},
		{"template":"t/tile.tj","y":10},{"template":"t/tile.tj","y":10,"gid":1}]}`,
	}
	mapOf(tileset(10, 10, wedge()), objects).each(t, func(t *testing.T, name, text string) {
		wantShapes(t, mustLoad(t, Options{}, append([]string{name, text}, others...)...),
			"polygon 0,0 0,4 -2,4 -2,0", "polygon 0,0 8,0 8,1 0,1", "segment 0,0 0,1", "polygon 5,0 5,4 3,4 3,0", "polygon 1,2 5,2 1,3")
	})
}
