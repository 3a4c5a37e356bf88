package level

import (
	"reflect"
	"strings"
	"testing"
)

func TestSkippedListsTheRest(t *testing.T) {
	const tiles = `<layer name="Ground" width="4" height="1"><data encoding="csv">1,2,0,2</data></layer>`
	const objects = `<objectgroup name="Things"><object name="crate" width="1"/><object name="crate" type="old" width="1"/>
		<object name="bush" width="1"><properties><property name="soft" value="true"/><property name="hard" value="false"/></properties></object>
		<object name="spawn"/></objectgroup>`
	m := mapOf(tileset(10, 10, both{tmx: `><tile id="1" type="grass"/>`}), both{tmx: tiles + objects})
	o := strict(t)
	o.Solid = []Rule{"name:crate", "!class:old"}
	want := []Skipped{
		{Layer: "Ground", Count: 3, Classes: []string{"grass"}},
		{Rule: "!class:old", Layer: "Things", Count: 1, Names: []string{"crate"}, Classes: []string{"old"}},
		{Layer: "Things", Count: 1, Names: []string{"bush"}, Properties: []string{"soft"}},
	}
	if got := mustLoad(t, o, "m.tmx", m.tmx).Skipped; !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestTheDefaultRulesWarnOfWhatTheyMayHaveMissed(t *testing.T) {
	const wall = `<objectgroup name="Things"><object name="wall" width="1"/></objectgroup>`
	field := `<layer name="Houses" width="21" height="1"><data encoding="csv">1` + strings.Repeat(",1", 20) + `</data></layer>`
	flagged := func(value string) string {
		return `<objectgroup><object name="a" width="1"><properties>` + textProperty("collision", value).tmx + `</properties></object></objectgroup>`
	}
	for more, want := range map[string]string{
		`<objectgroup name="Walls 2"><object name="a" width="1"/></objectgroup>`:                    `"layer:Walls 2"`,
		`<group name="Obstacles"><objectgroup><object name="a" width="1"/></objectgroup></group>`:   `"layer:Obstacles"`,
		`<objectgroup><object type="StoneWall" width="1"/></objectgroup>`:                           `"class:StoneWall"`,
		`<objectgroup name="Shapes"><object width="1"/></objectgroup>`:                              `"layer:Shapes"`,
		`<objectgroup name="Wallpaper"><object name="a" width="1"/><object gid="1"/></objectgroup>`: "",
		flagged("true"):               `"property:collision"`,
		flagged("false"):              "",
		field:                         "only 1 colliders, and leave out 21",
		field + wallTiles(1, "1").tmx: "",
	} {
		m := mapOf(plainTiles(), both{tmx: wall + more}).tmx
		if got := warningsOf(t, Options{}, "m.tmx", m); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: warned %q, want %s", more, got, want)
		}
		if got := warningsOf(t, Options{Solid: []Rule{"defaults"}}, "m.tmx", m); got != "" {
			t.Errorf("%s: with a rule, warned %q", more, got)
		}
	}
}
