package level

import (
	"slices"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo/layers"
)

// These tests are of maps and tables as editors and people really save them.

const (
	composed   = "b\u00e9ton"
	decomposed = "be\u0301ton"
)

// warningsOf loads a level, and returns its warnings, one a line.
func warningsOf(t *testing.T, o Options, pairs ...string) string {
	t.Helper()
	var warnings strings.Builder
	o.Warn = func(w string) { warnings.WriteString(w + "\n") }
	mustLoad(t, o, pairs...)
	return warnings.String()
}

// wallWith returns a map of one wall that has a property.
func wallWith(property both) both {
	return mapOf(both{}, wallObjects(
		`<object width="1"><properties>`+property.tmx+`</properties></object>`,
		`{"width":1,"properties":[`+property.json+`]}`))
}

func textProperty(name, value string) both {
	return both{`<property name="` + name + `" value="` + value + `"/>`, `{"name":"` + name + `","value":"` + value + `"}`}
}

func TestSeveralValuesInOneProperty(t *testing.T) {
	for form, c := range map[string]struct {
		property both
		want     layers.Mask
	}{
		"flags of layers": {textProperty("layers", "movement,projectile"), layers.On(0) | layers.Solid},
		"typed by hand":   {textProperty("layers", "Projectile; movement,"), layers.On(0) | layers.Solid},
		"flags of floors": {textProperty("floor", "1,2"), layers.On(1, 2) | layers.Solid},
		"list of floors": {both{
			`<property name="floor" type="list"><item type="int" value="1"/><item type="int" value="2"/></property>`,
			`{"name":"floor","type":"list","value":[{"type":"int","value":1},{"type":"int","value":2}]}`,
		}, layers.On(1, 2) | layers.Solid},
		"list in a list": {both{
			`<property name="floor" type="list"><item type="list"><item value="3"/></item><item>4</item></property>`,
			`{"name":"floor","type":"list","value":[{"type":"list","value":[{"value":3}]},4]}`,
		}, layers.On(3, 4) | layers.Solid},
		"list of one layer": {both{
			`<property name="layers" type="list"><item value="movement"/></property>`,
			`{"name":"layers","type":"list","value":[{"type":"string","value":"movement"}]}`,
		}, layers.On(0) | layers.Movement},
		"empty list": {both{`<property name="floor" type="list"/>`, `{"name":"floor","type":"list","value":[]}`}, layers.On(0) | layers.Solid},
	} {
		wallWith(c.property).each(t, func(t *testing.T, name, text string) {
			if got := mustLoad(t, strict(t), name, text).Colliders[0].Mask; got != c.want {
				t.Errorf("%s: mask %#x, want %#x", form, got, c.want)
			}
		})
	}
}

func TestDoubtfulLayersDrawAWarning(t *testing.T) {
	for list, want := range map[string]string{
		"projectiles":             `did you mean "projectile"?`,
		"glass|movment":           `did you mean "movement"?`,
		"movement projectile":     `did you mean "movement|projectile"?`,
		"projectile and movement": `did you mean "projectile|movement"?`,
		"3":                       "not by number",
		"enemy projectile":        "",
	} {
		m := wallWith(textProperty("layers", list))
		for name, text := range map[string]string{"m.tmx": m.tmx, "m.tmj": m.json, "m.csv": "shape,x1,y1,radius,layers\ncircle,0,0,1," + list} {
			if got := warningsOf(t, Options{}, name, text); !strings.Contains(got, want) || want == "" && got != "" {
				t.Errorf("%s, %q: warned %q, want %q", name, list, got, want)
			}
		}
	}
}

func TestAnEnumSavedAsANumberDrawsAWarning(t *testing.T) {
	wallWith(both{
		`<property name="floor" type="int" propertytype="Floors" value="6"/>`,
		`{"name":"floor","type":"int","propertytype":"Floors","value":6}`,
	}).each(t, func(t *testing.T, name, text string) {
		if got := warningsOf(t, Options{}, name, text); !strings.Contains(got, "property floor is an enum that is saved as a number") {
			t.Errorf("warned %q", got)
		}
	})
}

func TestPropertiesOfACollisionGroup(t *testing.T) {
	wood := textProperty("material", "wood")
	mapOf(tileset(10, 10, both{
		`><tile id="0"><objectgroup><properties>` + wood.tmx + `</properties><object width="1"/></objectgroup></tile>`,
		`"tiles":[{"id":0,"objectgroup":{"properties":[` + wood.json + `],"objects":[{"width":1}]}}],`,
	}), wallTiles(1, "1")).each(t, func(t *testing.T, name, text string) {
		if got := mustLoad(t, strict(t), name, text).Colliders[0].Material; got != "wood" {
			t.Errorf("material is %q", got)
		}
	})
}

func TestWhatIsASpawnPoint(t *testing.T) {
	spawns := func(layer, class string) bool {
		things := both{tmx: wallObjects(`<object width="1"/>`, "").tmx + `<objectgroup name="` + layer + `"><object type="` + class + `"/></objectgroup>`}
		return len(mustLoad(t, Options{}, "m.tmx", mapOf(both{}, things).tmx).Spawns) > 0
	}
	for name, want := range map[string]bool{
		"spawn": true, "EnemySpawner": true, "respawn_point": true, "grenadespawn": true, "OutsideSpawn": true,
		"point de spawn": true, "dino spawn": true, "gunspawn": true,
		"despawn_zone": false, "EnemyDespawn": false, "DeSpawn": false, "de-spawn": false, "NoSpawnZone": false,
		"no_respawn": false, "nospawn": false, "Spawn blocker": false,
	} {
		if spawns("things", name) != want || spawns(name, "") != want || spawns("Spawns", name) != want {
			t.Errorf("%q: want %t as a class, as a layer, and as a class in a layer of spawns", name, want)
		}
	}
	if !spawns("things", "Player ") {
		t.Error("a space hides the player")
	}
}

func TestNamesMatchHoweverTheyAreTyped(t *testing.T) {
	for _, spelling := range [][2]string{{composed, decomposed}, {decomposed, composed}, {"Rocks ", "rocks"}, {"τοιχος", "ΤΟΙΧΟΣ"}} {
		inMap, typed := spelling[0], spelling[1]
		m := mapOf(both{}, both{tmx: strings.ReplaceAll(
			`<group name="@"><objectgroup name="@"><object name="@" type="@" width="1">`+
				`<properties><property name="@" value="@"/></properties></object></objectgroup></group>`, "@", inMap)})
		for _, form := range []string{"layer:@", "layer:@/@", "name:@", "class:@", "property:@", "property:@=@"} {
			rule := Rule(strings.ReplaceAll(form, "@", typed))
			l, err := LoadFS(files("m.tmx", m.tmx), "m.tmx", Options{Solid: []Rule{rule}})
			if err != nil || l.Origins[0].Name != inMap {
				t.Errorf("%+q in a map of %+q: %v", rule, inMap, err)
			}
		}
	}
}

func TestMaterialsAndLayersHaveTheirAccentsComposed(t *testing.T) {
	properties := both{tmx: textProperty("material", decomposed).tmx + textProperty("layers", decomposed).tmx}
	for name, text := range map[string]string{
		"m.tmx": wallWith(properties).tmx,
		"m.csv": "shape,x1,y1,radius,material,layers\ncircle,0,0,1," + decomposed + "," + decomposed,
	} {
		l := mustLoad(t, strict(t), name, text)
		if c := l.Colliders[0]; c.Material != composed || l.Layers.Format(c.Mask) != composed {
			t.Errorf("%s: material %+q, layers %+q", name, c.Material, l.Layers.Format(c.Mask))
		}
	}
}

func TestCommentsTakeNoID(t *testing.T) {
	l := mustLoad(t, strict(t), "m.csv", "id,shape,x1 (m),y1 (m),radius [m]\n# pillars\n,circle,0,0,1\n#7,circle,0,0,2\n,#circle,0,0,3\n,circle,0,0,4")
	wantShapes(t, l, "circle 0,0 r1", "circle 0,0 r4")
	if ids := []uint32{l.Colliders[0].ID, l.Colliders[1].ID}; !slices.Equal(ids, []uint32{1, 2}) {
		t.Errorf("ids are %v", ids)
	}
}

func TestOtherFilesOfEditorsAreNamed(t *testing.T) {
	const (
		project = `{"__header__":{"fileType":"LDtk Project JSON"},"jsonVersion":"1.5.3","levels":[]}`
		world   = `{"maps":[{"fileName":"a.tmx","x":0,"y":0}],"type":"world"}`
	)
	for _, c := range []struct{ name, text, want string }{
		{"a.ldtk", project, "LDtk"},
		{"a.json", project, "LDtk"},
		{"a.LDTKL", `{"identifier":"Level_0","layerInstances":[]}`, "LDtk"},
		{"a.json", `{"identifier":"Level_0","layerInstances":[]}`, "LDtk"},
		{"data.json", `{"uniqueIdentifer":"a","layers":["Walls.png"]}`, "LDtk"},
		{"a.world", world, "Tiled world"},
		{"a.json", world, "Tiled world"},
		{"a.json", `{"patterns":[{"regexp":"a(\\d+).tmx"}]}`, "Tiled world"},
		{"a.tiled-project", `{"folders":["."]}`, "Tiled project"},
		{"a.tsx", `<tileset name="a"/>`, "Tiled tileset"},
	} {
		_, err := Read(c.name, strings.NewReader(c.text), Options{})
		wantError(t, err, c.name+": this is a", c.want)
	}
	// Any name that is not a map's may be a table's.
	wantShapes(t, mustLoad(t, strict(t), "a.world", "shape,x1,y1,radius\ncircle,0,0,1"), "circle 0,0 r1")
}
