package main

import (
	"strings"
	"testing"

	"github.com/salvo-sim/salvo/internal/testkit/shared"
)

// Each of these files stands for a kind that is easy to misread.
func TestCheckOnAwkwardFiles(t *testing.T) {
	t.Chdir(shared.Path(t, "files"))
	const noOwnKinds = "explosive\n  Materials"
	for _, c := range []struct {
		args           string
		status         int
		says, warnings string
	}{
		{args: "-level enum-flags.tmx", says: "projectile|movement 1"},
		{args: "-level list-floor.tmx", says: "Floor 2"},
		{args: "-level list-floor.tmj", says: "Floor 2"},
		{args: "-level old-groupprops.tmx", says: "wood 1"},
		{args: "-level despawn.tmx", says: "spawn points: 0"},
		{args: "-level trailing.tmx -solid layer:Rocks", says: "colliders: 1"},
		{args: "-level nfd.tmx -solid layer:B\u00e2timents", says: "colliders: 1"},
		{args: "-level prop-unlisted.tmx", status: 2, warnings: `property: "blocked"`},
		{args: "-arsenal exported", warnings: "Weapons - projectiles.csv is ignored"},
		{args: "-arsenal xlsx-in-folder", warnings: "arsenal.xlsx is ignored"},
		{args: "-arsenal commented-out", says: noOwnKinds},
		{args: "-arsenal comment", says: "explosive, dart\n"},
		{args: "-arsenal comment-on-top", says: "explosive, dart\n"},
		{args: "-arsenal average", warnings: `"Average" is read as a name`},
		{args: "-arsenal units", warnings: `range is read from "range (m)"`},
		{args: "-arsenal meter", says: "foam"},
		{args: "-arsenal nfd", says: "fl\u00e8che"},
		{args: "-arsenal nfdmat -level nfdmat/level.csv", says: "b\u00e9ton 1"},
		{args: "-arsenal xw-formula.xlsx", warnings: "cell C2"},
		{args: "-arsenal date56.xlsx", status: 2, warnings: "row 2, column damage"},
		{args: "-arsenal op-othersheet.xlsx", says: "dart"},
		{args: "-arsenal op-notescol.xlsx", says: "dart", warnings: `unknown column "dps"`},
		{args: "-arsenal float-noise.xlsx", says: "dart"},
		{args: "-arsenal numname17.xlsx", says: "5.56, 7.62, 0.45"},
	} {
		var out, warnings strings.Builder
		status := run(strings.Fields("check "+c.args), &out, &warnings)
		warnedRightly := strings.Contains(warnings.String(), c.warnings) && (c.warnings != "" || warnings.Len() == 0)
		if status != c.status || !strings.Contains(out.String(), c.says) || !warnedRightly {
			t.Errorf("check %s: status %d\n%s%s", c.args, status, &out, &warnings)
		}
	}
}
