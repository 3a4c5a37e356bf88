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

func house(t testing.TB) both {
	t.Helper()
	read := func(name string) string {
		data, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	return both{read("house.tmx"), read("house.tmj")}
}

func TestDefaultRules(t *testing.T) {
	house(t).each(t, func(t *testing.T, name, text string) {
		l := mustLoad(t, Options{Warn: func(w string) { t.Errorf("warning: %s", w) }}, name, text)
		var got []string
		for i, c := range l.Colliders {
			got = append(got, fmt.Sprintf("%d %v %d %s %s %t", c.ID, l.Origins[i], slices.Collect(c.Mask.Floors()), l.Layers.Format(c.Mask), c.Material, c.Link))
		}
		want := []string{
			"1 {Plants trunk tree 0 2 0} [0] projectile|movement default false",
			"2 {Plants root  0 2 0} [0] projectile|movement default false",
			"3 {Plants   0 0 1} [0] projectile|movement default false",
			"4 {WALLS   0 0 0} [0] projectile|movement default false",
			"5 {WALLS  fence 0 1 1} [0] projectile|movement wood false",
			"6 {Upstairs/Things Wall  1 0 0} [1] projectile|movement metal false",
			"7 {Upstairs/Things window  2 0 0} [1 2] movement|glass metal false",
			"8 {Upstairs/Things stairs  4 0 0} [1] projectile|movement metal true",
		}
		if !slices.Equal(got, want) {
			t.Errorf("colliders are\n%s", strings.Join(got, "\n"))
		}
		taken := []Taken{
			{"shapes", "Plants", 2}, {"property:collides", "Plants", 1}, {"layer:walls", "WALLS", 2},
			{"name:wall", "Upstairs/Things", 1}, {"property:solid", "Upstairs/Things", 1}, {"property:to_floor", "Upstairs/Things", 1},
		}
		if !slices.Equal(l.Taken, taken) {
			t.Errorf("taken = %v, want %v", l.Taken, taken)
		}
		if spawns := []Spawn{{spatial.V(10, 11), 1}, {spatial.V(40, 8), 1}}; !slices.Equal(l.Spawns, spawns) {
			t.Errorf("spawns = %v, want %v", l.Spawns, spawns)
		}
	})
}

func TestFormatsAgree(t *testing.T) {
	m := house(t)
	if a, b := mustLoad(t, Options{}, "m.tmx", m.tmx), mustLoad(t, Options{}, "M.JSON", "\uFEFF"+m.json); !reflect.DeepEqual(a, b) {
		t.Errorf("TMX gives\n%v\nbut JSON gives\n%v", a, b)
	}
}

func TestRules(t *testing.T) {
	for rule, want := range map[Rule]string{
		"shapes":                   "trunk root",
		"layer:walls":              "0,0 1,1",
		"layer:Upstairs":           "Wall window curtain gate Player",
		"Layer: upstairs/things":   "Wall window curtain gate Player",
		"name:ROOT":                "root",
		"name:gate":                "gate",
		"class:tree":               "trunk",
		"class:fence":              "1,1 gate",
		"class:green":              "trunk root 0,1",
		"property:solid":           "window",
		"property:solid=false":     "curtain",
		"property:material=wood":   "1,1 gate",
		"property:physics.mass= 3": "window",

		"layer:wal*":                        "0,0 1,1",
		"layer:up*/*s":                      "Wall window curtain gate Player",
		"name:*t":                           "root",
		"name:*":                            "trunk root Wall window curtain gate Player",
		"class:*ee*":                        "trunk root 0,1",
		"property:physics.*":                "window",
		"property:layers=*glass*":           "window",
		"layer:Upstairs + !name:*a*":        "window",
		"!class:fence + layer:walls":        "0,0",
		"layer:Plants + !shapes":            "0,1",
		"!layer:Plants":                     "0,0 1,1 Wall window",
		"defaults + name:gate + !name:root": "trunk 0,1 0,0 1,1 Wall window gate",
	} {
		var rules []Rule
		for text := range strings.SplitSeq(string(rule), " + ") {
			rules = append(rules, Rule(text))
		}
		t.Run(string(rule), func(t *testing.T) {
			house(t).each(t, func(t *testing.T, name, text string) {
				l := mustLoad(t, Options{Solid: rules}, name, text)
				var got []string
				for i, o := range l.Origins {
					if o.Name == "" {
						o.Name = fmt.Sprintf("%d,%d", o.Column, o.Row)
					}
					if !l.Colliders[i].Link {
						got = append(got, o.Name)
					}
				}
				if strings.Join(got, " ") != want {
					t.Errorf("took %q, want %q", got, want)
				}
			})
		})
	}
}

func TestAWildcardStandsForALimitedNumberOfProperties(t *testing.T) {
	var properties strings.Builder
	for i := range maxRuleProperties + 1 {
		fmt.Fprintf(&properties, `<property name="p%d"/>`, i)
	}
	_, err := Read("m.tmx", strings.NewReader(wallWith(both{tmx: properties.String()}).tmx), Options{Solid: []Rule{"property:p*"}})
	wantError(t, err, "rule property:p* matches the names of more than 256 properties")
}

func TestRuleValidate(t *testing.T) {
	if err := Rule("layer:Level 1: walls").Validate(); err != nil {
		t.Error(err)
	}
	for text, want := range map[string]string{
		"": "is not layer:NAME", "walls": "is not layer:NAME", "shapes:all": "is not layer:NAME",
		"!": "is not layer:NAME", "!defaults": "is not layer:NAME", "!name:": "needs a name",
		"layer": "needs a name", "name: ": "needs a name", "property:=1": "needs a name", //nolint:gocritic // the space is the test
	} {
		err := Rule(text).Validate()
		wantError(t, err, want)
		_, err = Load("testdata/house.tmx", Options{Solid: []Rule{Rule(text)}})
		wantError(t, err, want)
	}
}

func TestPropertiesOfTheNearestWin(t *testing.T) {
	holders := []string{"object", "template", "shape", "tile", "layer", "group"}
	for i, want := range holders {
		var p [6]string
		for j := i; j < len(p); j++ {
			p[j] = `<properties><property name="material">` + holders[j] + `</property></properties>`
		}
		l := mustLoad(t, Options{},
			"m.tmx", mapOf(
				both{tmx: `<tileset firstgid="1" tilewidth="1" tileheight="1"><tile id="0">` + p[3] + `<objectgroup><object width="1">` + p[2] + `</object></objectgroup></tile></tileset>`},
				both{tmx: `<group>` + p[5] + `<objectgroup>` + p[4] + `<object gid="1" template="t.tx">` + p[0] + `</object></objectgroup></group>`}).tmx,
			"t.tx", `<template><object>`+p[1]+`</object></template>`)
		if got := l.Colliders[0].Material; got != want {
			t.Errorf("material is the %s's, want the %s's", got, want)
		}
	}
}

func TestJSONBeforeTiled12(t *testing.T) {
	set := tileset(10, 10, both{json: `"tileproperties":{"1":{"collides":true,"name":"x"},"2":{"material":"wood"}},
		"tiles":{"2":{"objectgroup":{"objects":[{"width":3}]}}},`})
	layer := both{json: `{"type":"tilelayer","width":3,"height":1,"data":[1,2,3],"properties":{"floor":"4"}}`}
	l := mustLoad(t, Options{}, "m.json", mapOf(set, layer).json)
	wantShapes(t, l, "polygon 10,0 20,0 20,10 10,10", "segment 20,0 23,0")
	if c := l.Colliders[1]; c.Material != "wood" || c.Mask != layers.On(4)|layers.Solid {
		t.Errorf("material %q, mask %#x", c.Material, c.Mask)
	}
}

func TestDecide(t *testing.T) {
	decide := func(it Item, v Verdict) Verdict {
		if mass, _ := it.Property("Physics.Mass"); mass == "3" {
			return Verdict{Spawn: true, Mask: v.Mask}
		}
		if it.Object == 5 && it.Tileset == "house" && it.Tile == 1 {
			return Verdict{Solid: true, Mask: layers.On(7) | layers.Movement, Material: v.Material + "en"}
		}
		return Verdict{}
	}
	house(t).each(t, func(t *testing.T, name, text string) {
		l := mustLoad(t, Options{Decide: decide}, name, text)
		wantShapes(t, l, "polygon 16,16 32,16 32,32 16,32")
		if c := l.Colliders[0]; c.Mask != layers.On(7)|layers.Movement || c.Material != "wooden" || l.Taken[0].Rule != "" {
			t.Errorf("collider %+v, taken %v", c, l.Taken)
		}
		if want := []Spawn{{spatial.V(1, 12), 1}, {spatial.V(1, 12), 2}}; !slices.Equal(l.Spawns, want) {
			t.Errorf("spawns = %v, want %v", l.Spawns, want)
		}
	})
}

func TestDecideSeesWhatIsHidden(t *testing.T) {
	shown, hidden := wallObjects(`<object width="1"/><object width="2" visible="0"/>`, `{"width":1},{"width":2,"visible":false}`), wallTiles(1, "1")
	m := mapOf(plainTiles(), both{
		shown.tmx + `<group visible="0">` + hidden.tmx + `</group>`,
		shown.json + `,{"type":"group","visible":false,"layers":[` + hidden.json + `]}`,
	})
	m.each(t, func(t *testing.T, name, text string) {
		visible := func(it Item, v Verdict) Verdict { v.Solid = !it.Hidden; return v }
		wantShapes(t, mustLoad(t, Options{Decide: visible}, name, text), "segment 0,0 1,0")
	})
}

func TestNothingSolid(t *testing.T) {
	house(t).each(t, func(t *testing.T, name, text string) {
		_, err := LoadFS(files(name, text), name, Options{Solid: []Rule{"name:moat"}})
		wantError(t, err, name+`: nothing is solid by "name:moat"; choose from
  layer: "Garden", "Plants", "WALLS", "Upstairs", "Things"
  name: "trunk", "root", "Wall", "window", "curtain", "stairs", "gate", "Player", "sign"
  class: "green", "tree", "fence", "enemy_spawn"
  property: "floor", "collides", "material", "layers", "physics", "physics.mass", "solid"
  shapes`)
	})
}

func TestWarnings(t *testing.T) {
	for _, c := range []struct {
		name, text string
		o          Options
		want       string
	}{
		{"m.tmx", house(t).tmx, Options{Solid: []Rule{"shapes", "name:moat"}}, "m.tmx: rule name:moat matches nothing"},
		{"m.tmx", house(t).tmx, Options{Solid: []Rule{"defaults", "!name:moat"}}, "m.tmx: rule !name:moat matches nothing"},
		{"m.tmx", house(t).tmx, Options{Solid: []Rule{"layer:things"}}, `layer "Upstairs/Things": points and text cannot be solid: 1 left out`},
		{"m.tmx", mapOf(tileset(10, 10, both{tmx: `tilecount="2"`}), wallTiles(3, "2,3,4")).tmx, Options{}, `tileset "set" has no tile 2`},
		{"m.csv", "shape,x1,y1,radius\ncircle,0,0,1\n", Options{Scale: 2}, "m.csv: scale 2 is ignored"},
		{"m.csv", "shape,x1,y1,radius\ncircle,0,0,1\n", Options{Solid: []Rule{"shapes"}}, "m.csv: rules for what is solid are ignored"},
	} {
		var got []string
		c.o.Warn = func(w string) { got = append(got, w) }
		if mustLoad(t, c.o, c.name, c.text); len(got) != 1 || !strings.Contains(got[0], c.want) {
			t.Errorf("warnings = %q, want one with %q", got, c.want)
		}
	}
}
