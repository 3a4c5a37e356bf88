package table

import (
	"slices"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo/internal/load/textfile"
)

type round struct {
	Name   string  `table:"name,required"`
	Speed  float64 `table:"speed,required"`
	Reload float64 `table:"reload"`
	Cost   float64 `table:"cost_per_metre"`
	Sticky bool    `table:"sticky"`
}

// An outcome is what a table should come to. The messages are parts of the only ones.
type outcome struct {
	rows             []round
	warning, problem string
}

func checkOutcomes(t *testing.T, cases map[string]outcome) {
	t.Helper()
	for text, want := range cases {
		var warnings []string
		warn := func(w string) { warnings = append(warnings, w) }
		rows, err := Read("t", textfile.From(strings.NewReader(text)), warn, round{}, func(_ Row, r round) round { return r })
		var problems []string
		if err != nil {
			problems = strings.Split(err.Error(), "\n")
		}
		if !slices.Equal(rows, want.rows) || !isOnly(warnings, want.warning) || !isOnly(problems, want.problem) {
			t.Errorf("%q:\ngot  %v, %q, %q\nwant %+v", text, rows, warnings, problems, want)
		}
	}
}

func isOnly(messages []string, part string) bool {
	if part == "" {
		return len(messages) == 0
	}
	return len(messages) == 1 && strings.Contains(messages[0], part)
}

func named(names ...string) []round {
	rows := make([]round, len(names))
	for i, name := range names {
		rows[i] = round{Name: name, Speed: 1}
	}
	return rows
}

func TestComments(t *testing.T) {
	checkOutcomes(t, map[string]outcome{
		"name,speed\n# pistols\na,1":                         {rows: named("a")},
		"name,speed\n#9mm,2\n// old,3\n#\na,1":               {rows: named("a")},
		"name,speed\n\"# one, two\",,\n# 1, 2, 3, 4\na,1":    {rows: named("a")},
		"speed,name\n#2,b\n1,a":                              {rows: named("a")},
		",name,speed\n,#b,2\n#,c,3\n,a,1":                    {rows: named("a")},
		"# columns: name, speed, reload\nname,speed\na,1":    {rows: named("a")},
		"# name;speed;reload\nname,speed\na,1":               {rows: named("a")},
		"#b,2,3\nname,speed,reload\na,1":                     {rows: named("a")},
		"# name,speed\na,1":                                  {rows: named("a")},
		"name,speed\nmk#2,1":                                 {rows: named("mk#2")},
		"name,speed\n#REF!,1":                                {rows: named("#REF!")},
		"speed,name\n#N/A,a":                                 {problem: `line 2, column speed: "#N/A" is not a number`},
		"#,name,speed\n1,a,1":                                {rows: named("a"), warning: `unknown column "#"`},
		"name,speed\n#4 buck,1\n#00,1\n# 5 shot,1":           {rows: named("#4 buck", "#00"), warning: `line 2: "#4 buck" is read as a value`},
		"tint,name,speed\n#ff8800,a,1\n# rest,b,1\n#pistols": {rows: named("a"), warning: `unknown column "tint"`},
		"name,speed\n# say,\"hi\nb,1\n# and\",\na,1":         {rows: named("a"), warning: "line 2: a quote makes this comment run on to line 4"},
	})
}

func TestStatistics(t *testing.T) {
	for _, name := range []string{"Average", "SUM", "avg.", "Total:", "Pistols total", "Max", "Mittelwert"} {
		checkOutcomes(t, map[string]outcome{
			"speed,name\n1,a\n1," + name: {rows: named("a", name), warning: "line 3, column name: " + quote(name) + " is read as a name"},
		})
	}
	checkOutcomes(t, map[string]outcome{"name,speed\nMad Max,1\nsumo,1\n#Total,2": {rows: named("Mad Max", "sumo")}})
}

func TestUnitsInHeadings(t *testing.T) {
	all := []round{{"a", 1, 2, 3, true}}
	checkOutcomes(t, map[string]outcome{
		"name,speed (m/s),Reload [s],cost per meter,sticky (y/n)\na,1,2,3,y":      {rows: all},
		"name,speed_mps,reload in seconds,cost_per_metre (1/m),sticky\na,1,2,3,y": {rows: all},
		"name;\"Speed\n(m / s)\";reload, sec;Cost per m;sticky\na;1;2;3;y":        {rows: all},
		"name,speed（m/s）\na,1":                         {rows: named("a")},
		"Name,Speed (m/s),Reload (s)\nname,speed\na,1": {rows: named("a")},
		"name,speed,reload (ms)\na,1,2":                {rows: named("a"), warning: `column "reload (ms)" is ignored: reload takes seconds, not "ms"`},
		"name,speed,reload_frames\na,1,2":              {rows: named("a"), warning: `reload takes seconds, not "frames"`},
		"name,speed,reload (m)\na,1,2":                 {rows: named("a"), warning: `reload takes seconds, not "m"`},
		"name,speed,reload (empty)\na,1,2":             {rows: named("a"), warning: `unknown column "reload (empty)" is ignored; did you mean "reload"?`},
		"name (fr),name,speed\nb,a,1":                  {rows: named("a"), warning: `unknown column "name (fr)"`},
		"name,speed (m/s),speed\na,2,1":                {rows: named("a"), warning: `"speed (m/s)" is ignored: speed is read from "speed"`},
		"name,speed (ft/s),speed (m/s)\na,2,1":         {rows: named("a"), warning: `speed takes m/s, not "ft/s"`},
		"name,speed (m/s),Speed [m/s]\na,1,2":          {rows: named("a"), warning: `"Speed [m/s]" is ignored`},
		"name,speed (ft/s)\na,1":                       {problem: `column speed: is missing from the header, since column "speed (ft/s)" is ignored: speed takes m/s`},
	})
}

func TestARowOfUnits(t *testing.T) {
	checkOutcomes(t, map[string]outcome{
		"name,speed,reload\n,m/s,s\na,1":         {rows: named("a")},
		"name,speed,reload\nUnits,[m/s],-\na,1":  {rows: named("a")},
		"name,speed,reload\n,m/s,ms\na,1,2":      {problem: `line 2, column reload: reload takes seconds, not "ms"`},
		"name,speed,reload\n,m/s,moments\na,1,2": {problem: `reload takes seconds, not "moments"`},
		"name,speed\ndart,m/s":                   {problem: `"m/s" is not a number`},
		"name,speed\na,1\nunit,m/s":              {problem: `line 3, column speed: "m/s" is not a number`},
	})
}
