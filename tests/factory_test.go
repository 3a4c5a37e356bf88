package tests

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/arsenal"
	"github.com/salvo-sim/salvo/spatial"
)

func TestRegisterChecksAKindThatATableReplaces(t *testing.T) {
	shell := salvo.NewKind("shell", 30)
	w := newWorld(t, salvo.Config{Arsenal: salvo.Arsenal{Kinds: []salvo.Kind{shell}}})
	shell.Fragment, shell.Fragments = "9nm", 8
	wantError(t, w.Register(shell, salvo.Factory{}), `fragment: unknown projectile "9nm"`)
	shell.Fragment = "shell"
	wantError(t, w.Register(shell, salvo.Factory{}), "loop")
	shell.Fragment = "9mm"
	check(w.Register(shell, salvo.Factory{}))
	check(w.SetArsenal(salvo.Arsenal{})) // which brings the registered values back
}

func TestHooksGetBatchesOfTheirKind(t *testing.T) {
	w := newWorld(t, salvo.Config{})
	add(w, spatial.Collider{Shape: wall(5)})
	marks := must(salvo.AddComponent[int32](w, "mark"))
	var spawned, steered []int
	check(w.Register(salvo.NewKind("mod", 120), salvo.Factory{
		Spawn: func(b salvo.Batch) {
			spawned = append(spawned, len(b.Rows))
			for _, row := range b.Rows {
				marks.Column()[row] = int32(b.User[row])
			}
		},
		Steer: func(b salvo.Batch) { steered = append(steered, len(b.Rows)) },
		Impact: func(b salvo.Batch) {
			for i, e := range b.Events {
				if row := b.Get(b.Rows[i]); row.Position != e.Position || !near(row.Life.Flown, 5, 1e-4) {
					t.Errorf("the row of a hit at %v is %+v", e.Position, row)
				}
				e.Damage = float32(marks.Column()[b.Rows[i]])
				must(b.World.Fire(salvo.Shot{Kind: "gauge", Dir: salvo.V(-1, 0), Pellets: 100}))
			}
		},
	}))
	for user := range uint64(3) {
		must(w.Fire(salvo.Shot{Kind: "rifle", Dir: salvo.V(1, 0)}))
		must(w.Fire(salvo.Shot{Kind: "MOD", Dir: salvo.V(1, 0), User: 10 + user}))
	}
	var damage []float32
	ends := 0
	for _, e := range finish(w) {
		if w.KindName(e.Kind) == "mod" {
			damage = append(damage, e.Damage)
		}
		if e.End != 0 {
			ends++
		}
	}
	if !slices.Equal(spawned, []int{3}) || !slices.Equal(steered, []int{3, 3, 3}) || !slices.Equal(damage, []float32{10, 11, 12}) || ends != 306 {
		t.Errorf("spawned %v, steered %v, damage %v, %d ends", spawned, steered, damage, ends)
	}
	wantError(t, w.Register(salvo.NewKind("Mod", 1), salvo.Factory{}), "has a factory already")
	wantError(t, w.Register(salvo.NewKind("other", 0), salvo.Factory{}), "speed")
}

func TestSpawnHooksCannotFireForEver(t *testing.T) {
	w := newWorld(t, salvo.Config{})
	var refusal error
	check(w.Register(salvo.NewKind("hydra", 1), salvo.Factory{Spawn: func(b salvo.Batch) {
		check(b.World.Remove(b.ID[b.Rows[0]]))
		_, refusal = b.World.Fire(east("hydra"))
	}}))
	must(w.Fire(east("hydra")))
	if events := w.Step(); len(events) != 16 || w.Len() != 0 {
		t.Errorf("%d events, %d left", len(events), w.Len())
	}
	wantError(t, refusal, "16 generations")
}

func TestHooksCannotReplaceTheWorldUnderAStep(t *testing.T) {
	w := newWorld(t, salvo.Config{})
	saved, ran := save(w), false
	w.AddSystem(func(salvo.Batch) {
		_, err := w.AppendSnapshot(nil)
		for _, err := range []error{err, w.Restore(saved), w.Reset(), w.SetArsenal(salvo.Arsenal{})} {
			wantError(t, err, "hook is running")
		}
		w.Step()
		ran = true
	})
	if w.Step(); !ran || w.Tick() != 1 {
		t.Errorf("ran %v, at tick %d", ran, w.Tick())
	}
}

func TestTableIsEditedUnderARunningWorld(t *testing.T) {
	dir := t.TempDir()
	write := func(text string) { check(os.WriteFile(filepath.Join(dir, "projectiles.csv"), []byte(text), 0o600)) }
	write("name,speed,drag,lifetime\ndart,60,0,3600\nbolt,30,0,3600\n")
	watcher := must(arsenal.Watch(dir, arsenal.Options{}))
	defer watcher.Close()
	w := newWorld(t, salvo.Config{Arsenal: watcher.Arsenal()})
	dart := must(w.KindID("dart"))
	must(w.Fire(salvo.Shot{Kind: "dart", From: salvo.V(-30000, 0), Dir: salvo.V(1, 0)}))

	// play runs the game's loop until the watcher has news.
	play := func() error {
		for range 10_000 {
			w.Step()
			changed, refusal := watcher.Poll()
			if changed {
				check(w.SetArsenal(watcher.Arsenal()))
			}
			if changed || refusal != nil {
				return refusal
			}
			time.Sleep(2 * time.Millisecond)
		}
		t.Fatal("the save was never noticed")
		return nil
	}
	fire := func() {
		t.Helper()
		must(w.Fire(east("dart")))
		w.Step()
		rows := w.Projectiles()
		if last := rows.Get(rows.Len() - 1); rows.Velocity[0].X != 60 || last.Kind != dart || !near(last.Velocity.X, 120*0.99833, 0.01) {
			t.Errorf("the old round flies at %v, and the new is %+v", rows.Velocity[0], last)
		}
	}

	first := w.Arsenal().Hash()
	write("name,speed,drag\nbolt,30,0\nnew,1,0\ndart,120,0.1\n")
	check(play())
	fire()
	good := w.Arsenal().Hash()

	write("name,speed\ndart,-5\nbolt,fast\n")
	refusal := play()
	wantError(t, refusal, "projectiles.csv")
	wantError(t, refusal, "fast")
	fire()
	if first == good || w.Arsenal().Hash() != good {
		t.Errorf("hashes %x, %x, %x", first, good, w.Arsenal().Hash())
	}
}

func TestKindThatLeavesTheArsenalFliesOn(t *testing.T) {
	w := newWorld(t, salvo.Config{Arsenal: salvo.Arsenal{Kinds: []salvo.Kind{salvo.NewKind("dart", 60)}}})
	must(w.Fire(east("dart")))
	check(w.SetArsenal(salvo.Arsenal{}))
	size := len(save(w))
	for range 50 {
		check(w.SetArsenal(salvo.Arsenal{}))
	}
	if got := len(save(w)); got != size {
		t.Errorf("versions pile up: the snapshot grew from %d to %d bytes", size, got)
	}
	_, err := w.Fire(east("dart"))
	wantError(t, err, "unknown kind")
	if end := finish(w)[0]; w.KindName(end.Kind) != "dart" || !near(end.Position.X, 600, 1e-3) {
		t.Errorf("end %+v", end)
	}
}
