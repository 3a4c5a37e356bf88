package arsenal

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/xuri/excelize/v2"

	"github.com/salvo-sim/salvo"
)

func save(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o750))
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

func watch(t *testing.T, path string, o Options) *Watcher {
	t.Helper()
	w, err := Watch(path, o)
	must(t, err)
	t.Cleanup(func() { must(t, w.Close()) })
	return w
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(10 * time.Second); !happened(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("waited in vain for", what)
		}
	}
}

func awaitRefusal(t *testing.T, w *Watcher, want string) {
	t.Helper()
	var err error
	eventually(t, "a refusal", func() bool { _, err = w.Poll(); return err != nil })
	wantError(t, err, want)
}

func awaitChange(t *testing.T, w *Watcher) salvo.Arsenal {
	t.Helper()
	eventually(t, "a change", func() bool {
		changed, err := w.Poll()
		must(t, err)
		return changed
	})
	return w.Arsenal()
}

func lastKind(a salvo.Arsenal) salvo.Kind { return a.Kinds[len(a.Kinds)-1] }

func TestWatcherSeesEveryWayOfSaving(t *testing.T) {
	const name, before, after = "projectiles.csv", "name,speed\ndart,1\n", "name,speed\ndart,25\n"
	for way, edit := range map[string]func(t *testing.T, dir string){
		"in place": func(t *testing.T, dir string) { save(t, filepath.Join(dir, name), after) },
		"by rename": func(t *testing.T, dir string) {
			save(t, filepath.Join(dir, "new.tmp"), after)
			must(t, os.Rename(filepath.Join(dir, name), filepath.Join(dir, name+"~")))
			must(t, os.Rename(filepath.Join(dir, "new.tmp"), filepath.Join(dir, name)))
		},
		"by replacing the folder": func(t *testing.T, dir string) {
			save(t, filepath.Join(dir+".new", name), after)
			must(t, os.Rename(dir, dir+".old"))
			must(t, os.Rename(dir+".new", dir))
		},
	} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join(t.TempDir(), "mod")
			save(t, filepath.Join(dir, name), before)
			w := watch(t, dir, noWarnings(t))
			edit(t, dir)
			if got := lastKind(awaitChange(t, w)).Speed; got != 25 {
				t.Errorf("speed is %g, want 25", got)
			}
			save(t, filepath.Join(dir, name), before)
			if got := lastKind(awaitChange(t, w)).Speed; got != 1 {
				t.Errorf("after a second save, speed is %g, want 1", got)
			}
		})
	}
}

func TestWatcherWaitsForTheLastWrite(t *testing.T) {
	t.Parallel()
	const text, brief = "name,speed\ndart,25", 100 * time.Millisecond
	dir := t.TempDir()
	w := watch(t, dir, Options{})
	start := time.Now()
	for n := range len(text) {
		save(t, filepath.Join(dir, "projectiles.csv"), text[:n])
		time.Sleep(2 * time.Millisecond)
		// On a stalled machine, a pause really is the end of a save.
		if changed, err := w.Poll(); (changed || err != nil) && time.Since(start) < brief {
			t.Fatalf("read %q, half written: %v", text[:n], err)
		}
	}
	save(t, filepath.Join(dir, "projectiles.csv"), text)
	eventually(t, "the whole table", func() bool { return lastKind(w.Arsenal()).Speed == 25 })
}

func TestWatcherKeepsTheLastGoodArsenal(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	warnings := 0
	w := watch(t, dir, Options{Warn: func(string) { warnings++ }})
	table, curve := filepath.Join(dir, "projectiles.csv"), filepath.Join(dir, "a", "b", "g.csv")

	save(t, table, "name,speed,bc,drag_curve\ndart,1,1,a/b/g.csv")
	awaitRefusal(t, w, "line 2, column drag_curve")
	if changed, err := w.Poll(); changed || err != nil || w.Arsenal().Hash() != salvo.Builtin().Hash() {
		t.Errorf("after a refusal: %v, %v, %+v", changed, err, w.Arsenal())
	}
	save(t, curve, "mach,cd\n0,1\n1,2")
	awaitChange(t, w)
	save(t, curve, "mach,cd,note\n0,1\n1,3")
	if got := lastKind(awaitChange(t, w)).DragCurve[1].Cd; got != 3 {
		t.Errorf("cd is %g, want 3", got)
	}
	if warnings != 2 {
		t.Errorf("%d warnings, want one for the empty folder and one for the note", warnings)
	}
	must(t, os.Remove(table))
	if awaitChange(t, w).Hash() != salvo.Builtin().Hash() {
		t.Error("a removed table's rows remain")
	}
}

func TestWatcherFollowsALinkToAWorkbook(t *testing.T) {
	t.Parallel()
	target, link := filepath.Join(t.TempDir(), "real.xlsx"), filepath.Join(t.TempDir(), "a.xlsx")
	withSpeed := func(speed int) string {
		return string(modWorkbook(t, func(book *excelize.File) error {
			must(t, book.SetSheetRow("Projectiles", "F4", &[]string{"", ""}))
			return book.SetCellValue("Projectiles", "B5", speed)
		}))
	}
	save(t, target, withSpeed(1))
	if err := os.Symlink(target, link); err != nil {
		t.Skip("cannot make a symbolic link:", err)
	}
	w := watch(t, link, noWarnings(t))
	save(t, target, withSpeed(2))
	if got := lastKind(awaitChange(t, w)).Speed; got != 2 {
		t.Errorf("speed is %g, want 2", got)
	}
}

func TestEditingAnExtraColumnIsAChange(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "materials.csv")
	save(t, path, "name,sound\nfoam,thud")
	w := watch(t, path, expecting(t, "sound"))
	before := w.Catalog()
	save(t, path, "name,sound\nfoam,plop")
	if awaitChange(t, w).Hash() != before.Arsenal.Hash() {
		t.Error("the hash changed")
	}
	if old, now := before.Materials.Text("foam", "sound"), w.Catalog().Materials.Text("foam", "sound"); old != "thud" || now != "plop" {
		t.Errorf("the sound was %q and is %q", old, now)
	}
}

func TestASaveThatChangesNothingIsNoChange(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "materials.csv")
	save(t, path, "name,sound\nfoam,thud")
	loads := 0 // each warns of the column
	w := watch(t, path, Options{Warn: func(string) { loads++ }})
	save(t, path, "name,sound\n# soft things\nfoam, thud\n")
	eventually(t, "a second load", func() bool {
		if changed, err := w.Poll(); changed || err != nil {
			t.Fatalf("got %t, %v", changed, err)
		}
		return loads > 1
	})
}

// A backloggedList answers Add only once it has delivered some events and an
// error, as fsnotify may on Windows.
type backloggedList struct {
	events chan fsnotify.Event
	errs   chan error
}

func (l backloggedList) Add(string) error {
	deadline := time.After(10 * time.Second)
	for range 3 {
		select {
		case l.events <- fsnotify.Event{Name: "notes.txt"}:
		case <-deadline:
			return errors.New("nothing takes the events")
		}
	}
	select {
	case l.errs <- fsnotify.ErrEventOverflow:
		return nil
	case <-deadline:
		return errors.New("nothing takes the errors")
	}
}

func (backloggedList) Remove(string) error { return nil }
func (backloggedList) WatchList() []string { return nil }

func (l backloggedList) Close() error {
	close(l.events)
	close(l.errs)
	return nil
}

func TestEventsAreTakenWhileAFolderIsAdded(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "projectiles.csv")
	save(t, path, "name,speed\ndart,1")
	list := backloggedList{make(chan fsnotify.Event), make(chan error)}
	w, err := watchWith(newNotifier(list, list.events, list.errs), path, Options{})
	must(t, err)
	// No event names the file, so only the overflow can bring about the reload.
	save(t, path, "name,speed\ndart,25")
	eventually(t, "a reload", func() bool { return lastKind(w.Arsenal()).Speed == 25 })
	must(t, w.Close())
}

func TestPollAllocatesNothing(t *testing.T) {
	w := watch(t, "testdata/mod", Options{})
	if n := testing.AllocsPerRun(100, func() { _, _ = w.Poll() }); n != 0 {
		t.Errorf("%g allocations", n)
	}
}

func TestWatcherLeaksNoGoroutine(t *testing.T) {
	before := runtime.NumGoroutine()
	dir := t.TempDir()
	w := watch(t, dir, Options{})
	save(t, filepath.Join(dir, "weapons.csv"), "name\n")
	must(t, w.Close())
	_, err := Watch(dir, Options{})
	wantError(t, err, "column rpm: is missing")
	eventually(t, "the goroutines to end", func() bool { return runtime.NumGoroutine() <= before })
}
