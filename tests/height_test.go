package tests

import (
	"reflect"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/spatial"
)

func TestPreviewFollowsALobOverCoverAndOffARoof(t *testing.T) {
	eachSetup(t, func(t *testing.T, c salvo.Config) {
		grenade := salvo.NewKind("grenade", 10)
		grenade.Gravity, grenade.Fuse = 10, 2
		c.Arsenal.Kinds = []salvo.Kind{grenade}
		w := newWorld(t, c)
		add(w, spatial.Collider{Shape: slab(4, 5), Top: 1.5})
		roof := add(w, spatial.Collider{Shape: slab(9, 12), Top: 1})
		shot := salvo.Shot{Kind: "grenade", Dir: salvo.V(1, 0), Height: 1, Climb: 5}
		var path salvo.Path
		check(w.Preview(&path, shot))
		must(w.Fire(shot))
		flown := finish(w)
		// It is back at a height of 1 after a second, and falls from the roof's edge for √0.2 s.
		if len(flown) != 3 || flown[0].Collider != roof || !near(flown[0].Position.X, 10, 0.01) || !near(flown[1].Position.X, 16.472, 0.01) {
			t.Fatalf("it flew %+v", flown)
		}
		if len(path.Events) != len(flown) {
			t.Fatalf("the preview has %+v", path.Events)
		}
		for i, e := range path.Events {
			if want := flown[i]; e.Type != want.Type || e.Position != want.Position || e.Height != want.Height {
				t.Errorf("the preview has %+v, and the flight %+v", e, want)
			}
		}
	})
}

// rowBytes adds up the columns that a world has.
func rowBytes(w *salvo.World) (bytes int) {
	for _, column := range reflect.ValueOf(w.Projectiles()).Fields() {
		if !column.IsNil() {
			bytes += int(column.Type().Elem().Size())
		}
	}
	return bytes
}

func TestOnlyAWorldWithHeightsOrTeamsPaysForTheirColumns(t *testing.T) {
	w := newWorld(t, salvo.Config{})
	for _, kind := range salvo.Builtin().Kinds {
		must(w.Fire(east(kind.Name)))
	}
	check(w.Preview(new(salvo.Path), salvo.Shot{Kind: "rifle", Dir: salvo.V(1, 0), Height: 1}))
	w.Step()
	check(w.Restore(save(w)))
	narrow := rowBytes(w)
	if narrow > 96 {
		t.Errorf("a projectile takes %d bytes", narrow)
	}
	must(w.Fire(salvo.Shot{Kind: "rifle", Dir: salvo.V(1, 0), Height: 1}))
	if wide := rowBytes(w); wide != narrow+16 {
		t.Errorf("with heights it takes %d bytes, and without %d", wide, narrow)
	}
}
