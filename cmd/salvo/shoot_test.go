package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// inYard makes a folder with every column of teams, heights, sensors and doors the working one.
func inYard(t *testing.T) {
	inFolder(t, map[string]string{
		"level.csv": `id,shape,x1,y1,x2,y2,radius,layers,material,top,sensor,spin
			1,box,3,-1,6,1,,,water,,yes,
			2,circle,8,0,,,0.5,projectile|red,flesh,,,
			3,box,10,-1,11,5,,,wood,1,,
			4,segment,14,-2,14,10,,,concrete,,,
			5,segment,5,7,7,7,,,metal,,,90`,
		"shots.csv": `tick,kind,x,y,dx,dy,ignore,height,climb
			0,dart,0,0,1,0,red,1.5,
			0,shell,0,4,1,0,,,5
			60,dart,0,8,1,0,,,
			0,dart,0,0.1,1,0,,,`,
		"kit/projectiles.csv": "name,speed,gravity,range,fragment,fragments\ndart,100,,,,\nshell,8,10,,chip,4\nchip,50,,1,,\n",
		"kit/materials.csv":   "name,drag\nwater,2\n",
	})
}

func TestShootTakesTeamsHeightsSensorsAndDoors(t *testing.T) {
	inYard(t)
	want := map[uint64][]string{
		1: {"dart enter 1 at 3.0, 1.5", "dart exit 1 at 6.0, 1.5", "dart hit 4 at 14.0, 1.5"},
		2: {"shell land 0 at 8.0, 0.0"},
		3: {"dart hit 5 at 4.9, 0.0"}, // the door has swung into its way while nothing flew
		4: {"dart enter 1 at 3.0, 0.0", "dart exit 1 at 6.0, 0.0", "dart hit 2 at 7.5, 0.0"},
	}
	out, _ := succeed(t, "shoot", "-level", "level.csv", "-shots", "shots.csv", "-arsenal", "kit", "-png", "paths.png")
	got, chips := map[uint64][]string{}, 0
	for line := range strings.Lines(out) {
		r := record{Collider: new(uint32(0))}
		if err := json.Unmarshal([]byte(line), &r); err != nil || !strings.Contains(line, `"height":`) {
			t.Fatalf("%s: %v", line, err)
		}
		switch {
		case r.Event != "end":
			got[r.Shot] = append(got[r.Shot], fmt.Sprintf("%s %s %d at %.1f, %.1f", r.Kind, r.Event, *r.Collider, r.X, r.Height))
		case r.Kind == "chip" && r.Shot == 2:
			chips++
		}
	}
	for shot := range want {
		if !slices.Equal(got[shot], want[shot]) {
			t.Errorf("shot %d: got %q, want %q", shot, got[shot], want[shot])
		}
	}
	if chips != 4 {
		t.Errorf("the shell has %d fragments", chips)
	}
	if out, _ := succeed(t, "check", "-level", "level.csv", "-arsenal", "kit"); !strings.Contains(out, "sensors: 1, with a top: 1, spinning: 1") {
		t.Errorf("check prints\n%s", out)
	}
}

func TestShootRefusesBadIgnoreAndHeight(t *testing.T) {
	for cells, want := range map[string]string{
		"blue,":       `line 2, column ignore: unknown layer "blue"`,
		"projectile,": "line 2, column ignore: a shot cannot ignore",
		",-1":         "line 2, column height: -1 is negative",
	} {
		inFolder(t, map[string]string{"shots.csv": "kind,x,y,dx,dy,ignore,height\nrifle,0,0,1,0," + cells})
		var out, errs strings.Builder
		status := run([]string{"shoot", "-level", "level.csv", "-shots", "shots.csv"}, &out, &errs)
		if status != 2 || out.Len() > 0 || !strings.Contains(errs.String(), want) {
			t.Errorf("%s: status %d, %q, %q", cells, status, &out, &errs)
		}
	}
}
