package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/arsenal"
	"github.com/salvo-sim/salvo/internal/tools/cli"
	"github.com/salvo-sim/salvo/internal/tools/outline"
	"github.com/salvo-sim/salvo/internal/tools/picture"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/spatial"
)

const checkHelp = `Usage: salvo check [-level FILE] [-arsenal PATH] [flags]

Check validates a level and an arsenal, and says what it read. For a Tiled map
that includes what each rule took as solid, and what none took. With neither,
it describes the built-in arsenal.
`

type checkCommand struct {
	*cli.Command
	level        *cli.LevelFile
	arsenal, png string
	extras       []string
}

func runCheck(args []string, stdout, stderr io.Writer) int {
	c := &checkCommand{Command: cli.New("salvo check", checkHelp, stdout, stderr)}
	c.level = c.LevelFlags()
	c.ArsenalFlag(&c.arsenal)
	c.Func("extra", "the `names` of the game's own columns in the arsenal, with commas between them, which then draw no warning", func(list string) error {
		c.extras = append(c.extras, strings.Split(list, ",")...)
		return nil
	})
	c.StringVar(&c.png, "png", "", "draw the level, floor by floor, in this `file`")
	return c.Run(args, c.check)
}

func (c *checkCommand) check() error {
	if c.png != "" && c.level.Path == "" {
		return errors.New("-png needs a -level")
	}
	if c.extras != nil && c.arsenal == "" {
		return errors.New("-extra needs an -arsenal")
	}
	l, levelErr := c.level.Load()
	catalog, err := c.LoadCatalog(c.arsenal, c.extras)
	if err := errors.Join(levelErr, err); err != nil {
		return err
	}

	out := tabwriter.NewWriter(c.Stdout, 0, 0, 2, ' ', 0)
	if l != nil {
		c.WarnOfMaterials(l, catalog.Arsenal)
		describeLevel(out, c.level.Path, l)
	}
	switch {
	case c.arsenal != "":
		describeArsenal(out, c.arsenal, catalog.Arsenal)
		describeExtras(out, catalog)
	case l == nil:
		describeArsenal(out, "built in", salvo.Builtin())
	}
	if err := out.Flush(); err != nil || c.png == "" {
		return err
	}
	return save(c.png, &picture.Map{Title: filepath.Base(c.level.Path), Level: l})
}

func describeLevel(w io.Writer, path string, l *level.Level) {
	shapes, materials, stops := census{}, census{}, census{}
	var onFloor, spawnsOnFloor [layers.Floors]int
	var links, moving, spinning, sensors, low int
	for i := range l.Colliders {
		c := &l.Colliders[i]
		shapes[c.Shape.Form().String()]++
		for floor := range c.Mask.Floors() {
			onFloor[floor]++
		}
		if c.Velocity != (spatial.Vec{}) {
			moving++
		}
		if c.Spin != 0 {
			spinning++
		}
		if c.Sensor {
			sensors++
		}
		if c.Top > 0 {
			low++
		}
		if c.Link {
			links++
			continue
		}
		materials[strings.ToLower(cmp.Or(c.Material, spatial.DefaultMaterial))]++
		stops[cmp.Or(l.Layers.Format(c.Mask), "no layer")]++
	}
	for _, s := range l.Spawns {
		spawnsOnFloor[s.Floor]++
	}
	bounds := outline.Bounds(l.Colliders, layers.AllFloors)

	fmt.Fprintf(w, "Level %s\n", path)
	fmt.Fprintf(w, "  Colliders\t%d (floor links: %d, moving: %d)\n", len(l.Colliders), links, moving)
	if spinning+sensors+low > 0 {
		fmt.Fprintf(w, "  Of those\tsensors: %d, with a top: %d, spinning: %d\n", sensors, low, spinning)
	}
	fmt.Fprintf(w, "  Spawn points\t%d\n", len(l.Spawns))
	fmt.Fprintf(w, "  Bounds\t%v to %v\n", bounds.Lo, bounds.Hi)
	fmt.Fprintf(w, "  Shapes\t%v\n  Materials\t%v\n  Layers\t%v\n", shapes, materials, stops)
	for floor, n := range onFloor {
		if n > 0 || spawnsOnFloor[floor] > 0 {
			fmt.Fprintf(w, "  Floor %d\tcolliders: %d, spawn points: %d\n", floor, n, spawnsOnFloor[floor])
		}
	}
	for _, t := range l.Taken {
		fmt.Fprintf(w, "  Taken\t%d from layer %q by the rule %s\n", t.Count, t.Layer, t.Rule)
	}
	for _, s := range l.Skipped {
		fmt.Fprintf(w, "  Not taken\t%s\n", describeSkipped(s))
	}
}

func describeSkipped(s level.Skipped) string {
	text := fmt.Sprintf("%d from layer %q", s.Count, s.Layer)
	if s.Rule != "" {
		text += fmt.Sprintf(" by the rule %s", s.Rule)
	}
	return text + sample("name", s.Names) + sample("class", s.Classes) + sample("property", s.Properties)
}

// sample lists the first few words that a kind of rule could name.
func sample(kind string, words []string) string {
	const most = 8 // which keeps a layer to a line or two
	switch {
	case len(words) == 0:
		return ""
	case len(words) > most:
		return fmt.Sprintf("; %s: %s and more", kind, list(words[:most], strconv.Quote))
	}
	return fmt.Sprintf("; %s: %s", kind, list(words, strconv.Quote))
}

// A census counts things by name.
type census map[string]int

// String lists the names with their counts, the commonest first.
func (c census) String() string {
	names := slices.SortedFunc(maps.Keys(c), func(a, b string) int { return cmp.Or(c[b]-c[a], cmp.Compare(a, b)) })
	return list(names, func(name string) string { return fmt.Sprintf("%s %d", name, c[name]) })
}

func describeArsenal(w io.Writer, path string, a salvo.Arsenal) {
	fmt.Fprintf(w, "Arsenal %s\n", path)
	fmt.Fprintf(w, "  Projectiles\t%s\n", list(a.Kinds, func(k salvo.Kind) string { return k.Name }))
	fmt.Fprintf(w, "  Materials\t%s\n", list(a.Materials, func(m salvo.Material) string { return m.Name }))
	fmt.Fprintf(w, "  Weapons\t%s\n", list(a.Weapons, func(w salvo.Weapon) string { return w.Name }))
	fmt.Fprintf(w, "  Hash\t%016x, with the built-in entries\n", salvo.Builtin().With(a).Hash())
}

func describeExtras(w io.Writer, c arsenal.Catalog) {
	describe := func(table string, extras arsenal.Extras) {
		if columns := extras.Columns(); len(columns) > 0 {
			fmt.Fprintf(w, "  Extra columns\t%s: %s\n", table, list(columns, strconv.Quote))
		}
	}
	describe("projectiles", c.Projectiles)
	describe("materials", c.Materials)
	describe("weapons", c.Weapons)
}

func list[E any](entries []E, name func(E) string) string {
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = name(e)
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}
