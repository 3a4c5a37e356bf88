package tests

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/arsenal"
)

// A gunRecipe sets a world up, and tells the game what to play.
type gunRecipe func(*salvo.World, *gunGame) error

// A script is a player's input, by seconds. Quarters are whole ticks at every rate tested.
type script map[float64]func() error

type gunGame struct {
	world  *salvo.World
	aim    salvo.Aim
	guns   []salvo.Gun
	script script
	detail func(salvo.Shot) string // may be nil
	want   string
	log    string
}

func readText(path string) string {
	return strings.ReplaceAll(string(must(os.ReadFile(path))), "\r", "")
}

// recipeSections returns a page's text under each heading.
func recipeSections(page string) map[string]string {
	sections := map[string]string{}
	for _, section := range strings.Split(readText("../docs/"+page), "\n## ")[1:] {
		heading, text, _ := strings.Cut(section, "\n")
		sections[heading] = text
	}
	return sections
}

func fenced(language, text string) (blocks []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(text, -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

func TestGunRecipesAreThoseOfThePage(t *testing.T) {
	checkRecipesAreThoseOfThePage(t, "gun_recipes_test.go", recipeSections("recipes-guns.md"), gunRecipes())
}

func checkRecipesAreThoseOfThePage[R any](t *testing.T, file string, sections map[string]string, recipes map[string]R) {
	source := strings.ReplaceAll(readText(file), "\n\t", "\n")
	if len(sections) != len(recipes) {
		t.Errorf("the page has %d recipes and the tests %d", len(sections), len(recipes))
	}
	for heading, text := range sections {
		want := "// Recipe: " + heading + "\n" + strings.Join(fenced("go", text), "") + "// End of the recipe."
		if _, ok := recipes[heading]; !ok || !strings.Contains(source, want) {
			t.Errorf("no test runs\n%s", want)
		}
	}
}

func tablesIn(t *testing.T, text string) salvo.Arsenal {
	files := fstest.MapFS{}
	for _, table := range fenced("csv", text) {
		name := "projectiles.csv"
		if strings.HasPrefix(table, "name,projectile,") {
			name = "weapons.csv"
		} else if strings.HasPrefix(table, "name,cost,") {
			name = "materials.csv"
		}
		files[name] = &fstest.MapFile{Data: []byte(table)}
	}
	if len(files) == 0 {
		return salvo.Arsenal{}
	}
	return must(arsenal.LoadFS(files, ".", arsenal.Options{Warn: func(warning string) { t.Error(warning) }}))
}

func TestGunRecipes(t *testing.T) {
	for heading, text := range recipeSections("recipes-guns.md") {
		for _, rate := range []float64{20, 60, 128} {
			t.Run(fmt.Sprintf("%s/%gHz", heading, rate), func(t *testing.T) {
				config := salvo.Config{Rate: rate, Arsenal: tablesIn(t, text), Workers: 1, Capacity: 256}
				start := func() *gunGame { return newGunGame(config, gunRecipes()[heading]) }
				whole := start()
				for !whole.over() {
					whole.tick()
				}
				if whole.log != whole.want {
					t.Fatalf("got%s\nwant%s", whole.log, whole.want)
				}

				// The same again, moving to another world by a snapshot before every tick.
				moved, next := start(), start()
				for !moved.over() {
					check(next.world.Restore(save(moved.world)))
					next.log = moved.log
					moved, next = next, moved
					moved.tick()
				}
				if moved.log != whole.log || !slices.Equal(save(moved.world), save(whole.world)) {
					t.Errorf("the world ends otherwise through snapshots, with%s", moved.log)
				}
			})
		}
	}
}

func newGunGame(c salvo.Config, recipe gunRecipe) *gunGame {
	g := &gunGame{world: must(salvo.New(c)), aim: salvo.Aim{Dir: salvo.V(1, 0), Muzzle: salvo.V(0.5, 0)}}
	check(recipe(g.world, g))
	for _, gun := range g.guns {
		check(g.world.Aim(gun, g.aim))
	}
	return g
}

func (g *gunGame) seconds() float64 { return float64(g.world.Tick()) / g.world.Rate() }

func (g *gunGame) over() bool { return g.seconds() > slices.Max(slices.Collect(maps.Keys(g.script))) }

func (g *gunGame) tick() {
	if input := g.script[g.seconds()]; input != nil {
		check(input())
	}
	events := g.world.Step()
	for _, d := range g.world.Discharges() {
		detail := ""
		if g.detail != nil {
			detail = g.detail(d.Shot)
		}
		g.notef(d.Delay-1, "%s fires%s", must(g.world.GunState(d.Gun)).Weapon.Name, detail)
	}
	for _, e := range events {
		if e.Type != salvo.End || g.world.KindName(e.Kind) != "frag" {
			continue
		}
		where := "far away"
		if e.Position.Len() < 0.01 {
			where = "in the hand"
		}
		g.notef(e.Time-1, "frag explodes %s", where)
	}
}

// notef logs something that happens so many ticks from now.
func (g *gunGame) notef(ticks float32, format string, args ...any) {
	g.log += fmt.Sprintf("\n%.4f ", g.seconds()+float64(ticks)/g.world.Rate()) + fmt.Sprintf(format, args...)
}

// The methods below return inputs for a script. They take an index in g.guns.

func (g *gunGame) press(i int) func() error {
	return func() error { return g.world.SetTrigger(g.guns[i], true) }
}

func (g *gunGame) release(i int) func() error {
	return func() error { return g.world.SetTrigger(g.guns[i], false) }
}

func (g *gunGame) click(i int) func() error { return g.all(g.press(i), g.release(i)) }

func (g *gunGame) reload(i int) func() error {
	return func() error { return g.world.Reload(g.guns[i]) }
}

func (g *gunGame) draw(i int) func() error {
	return func() error { return g.world.DrawGun(g.guns[i]) }
}

func (g *gunGame) show(i int) func() error {
	return func() error {
		s, err := g.world.GunState(g.guns[i])
		g.notef(0, "%s has %d+%d", s.Weapon.Name, s.Ammo, s.Reserve)
		if s.Reloading {
			g.log += fmt.Sprintf(", reloading %.0f%%", 100*s.ReloadProgress)
		}
		if s.Stowed {
			g.log += ", stowed"
		}
		return err
	}
}

func (g *gunGame) all(inputs ...func() error) func() error {
	return func() (err error) {
		for _, input := range inputs {
			err = errors.Join(err, input())
		}
		return err
	}
}
