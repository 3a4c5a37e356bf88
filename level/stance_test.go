package level

import (
	"strings"
	"testing"

	"github.com/salvo-sim/salvo/spatial"
)

func TestTableTopSensorAndSpin(t *testing.T) {
	const text = `shape,x1,y1,x2,y2,points,top (m),sensor,spin (°/s)
box,0,0,1,1,,1.25
box,0,0,1,1,,,yes
segment,5,6,7,6,,,,-90
polygon,1,1,,,0 0 2 0 2 2,,,30
box,0,0,1,1,,0
box,0,0,1,1,,0
`
	var warnings []string
	l, err := Read("level.csv", strings.NewReader(text), Options{Warn: func(w string) { warnings = append(warnings, w) }})
	if err != nil {
		t.Fatal(err)
	}
	c := l.Colliders
	if c[0].Top != 1.25 || c[0].Sensor || c[1].Top != 0 || !c[1].Sensor {
		t.Errorf("got %+v", c[:2])
	}
	if door := c[2]; door.Spin != -90 || door.Position != spatial.V(5, 6) || door.Shape.AppendPoints(nil)[1] != spatial.V(2, 0) {
		t.Errorf("the door is %+v", door)
	}
	if rotor := c[3]; rotor.Position != spatial.V(1, 1) || rotor.Shape.AppendPoints(nil)[0] != spatial.V(-1, -1) {
		t.Errorf("the rotor is %+v", rotor)
	}
	if flat := c[4].Top; flat <= 0 || flat > 1e-5 || len(warnings) != 1 || !strings.Contains(warnings[0], "line 6, column top: 0 is flat") {
		t.Errorf("a top of 0 became %g, with the warnings %q", flat, warnings)
	}
}

func TestTableRefusesBadTopSensorAndSpin(t *testing.T) {
	for row, want := range map[string]string{
		"box,0,0,1,1,,-1":             "column top: -1 is negative",
		"box,0,0,1,1,,NaN":            "column top",
		"box,0,0,1,1,,,water":         "column sensor",
		"box,0,0,1,1,,,yes,,1":        "column sensor: a floor link",
		"box,0,0,1,1,,,,40000":        "column spin",
		"polygon,,,,,0 0 1 0 1 1,,,9": "column spin: needs x1 and y1",
	} {
		_, err := Read("level.csv", strings.NewReader("shape,x1,y1,x2,y2,points,top,sensor,spin,to_floor\n"+row), Options{})
		wantError(t, err, want)
	}
}

// mapWith returns a map of a plain wall, and an object at (32, 16) with one property in the named layer.
func mapWith(layer, name, value string) string {
	return `<map orientation="orthogonal" width="4" height="4" tilewidth="16" tileheight="16">
<objectgroup name="walls"><object id="1" width="8" height="8"/></objectgroup>
<objectgroup name="` + layer + `"><object id="2" name="thing" x="32" y="16" width="16" height="8">
<properties><property name="` + name + `" value="` + value + `"/></properties></object></objectgroup></map>`
}

func TestMapTopSensorAndSpin(t *testing.T) {
	for _, c := range []struct {
		layer, name, value string
		want               spatial.Collider
		warning            string
	}{
		{"walls", "Top", "1.5", spatial.Collider{Top: 1.5}, ""},
		{"walls", "top", "0", spatial.Collider{Top: flatTop}, "property top: 0 is flat"},
		{"walls", "top", "true", spatial.Collider{}, `property top: "true" is not a number`},
		{"walls", "top", "1,5", spatial.Collider{}, `property top: "1,5" is not a number`},
		{"water", "sensor", "true", spatial.Collider{Sensor: true}, ""},
		{"walls", "sensor", "false", spatial.Collider{}, ""},
		{"walls", "sensor", "door 3", spatial.Collider{}, `property sensor: "door 3" is not true or false`},
		{"walls", "spin", "45", spatial.Collider{Spin: 45, Position: spatial.V(2, 1)}, ""},
	} {
		var warnings string
		options := Options{Scale: 1.0 / 16, Warn: func(w string) { warnings += w }}
		got := mustLoad(t, options, "map.tmx", mapWith(c.layer, c.name, c.value)).Colliders[1]
		lo, _ := got.Shape.Translate(got.Position).Bounds()
		if got.Top != c.want.Top || got.Sensor != c.want.Sensor || got.Spin != c.want.Spin || got.Position != c.want.Position || lo != spatial.V(2, 1) {
			t.Errorf("%s=%s gives %+v", c.name, c.value, got)
		}
		if !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
			t.Errorf("%s=%s warns %q", c.name, c.value, warnings)
		}
	}
	excluded := mustLoad(t, Options{Solid: []Rule{"!layer:water"}}, "map.tmx", mapWith("water", "sensor", "true"))
	if len(excluded.Colliders) != 1 {
		t.Errorf("an excluded sensor is among %+v", excluded.Colliders)
	}
	_, err := Read("map.tmx", strings.NewReader(mapWith("walls", "top", "-2")), Options{})
	wantError(t, err, "object 2", "property top: -2 is negative")
}
