package tests

import (
	"bytes"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/spatial"
)

func save(w *salvo.World) []byte { return must(w.AppendSnapshot(nil)) }

func wantError(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got error %v, want one about %q", err, cause)
	}
}

func TestBadConfig(t *testing.T) {
	for cause, c := range map[string]salvo.Config{
		"rate NaN": {Rate: math.NaN()}, "rate -1": {Rate: -1}, "capacity": {Capacity: -1}, "workers": {Workers: 1 << 20},
		"Kernel(9)": {Kernel: 9}, "speed": {Arsenal: salvo.Arsenal{Kinds: []salvo.Kind{salvo.NewKind("x", -1)}}},
	} {
		_, err := salvo.New(c)
		wantError(t, err, cause)
	}
}

func TestBadShotChangesNothing(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	w := newWorld(t, salvo.Config{Capacity: 4})
	before := save(w)
	for cause, spoil := range map[string]func(*salvo.Shot){
		`nearest is "rifle"`:       func(s *salvo.Shot) { s.Kind = "rilfe" },
		"(NaN, 0) is not finite":   func(s *salvo.Shot) { s.From.X = nan },
		"beyond ±32768":            func(s *salvo.Shot) { s.From.Y = 40000 },
		"direction is zero":        func(s *salvo.Shot) { s.Dir = salvo.Vec{} },
		"direction (+Inf, 0)":      func(s *salvo.Shot) { s.Dir.X = inf },
		"floor 32":                 func(s *salvo.Shot) { s.Floor = 32 },
		"muzzle":                   func(s *salvo.Shot) { s.Muzzle.X = nan },
		"velocity":                 func(s *salvo.Shot) { s.Velocity.Y = nan },
		"ticks of history":         func(s *salvo.Shot) { s.Delay = -1 },
		"delay NaN":                func(s *salvo.Shot) { s.Delay = nan },
		"pellets -1":               func(s *salvo.Shot) { s.Pellets = -1 },
		"capacity of 4 projectile": func(s *salvo.Shot) { s.Pellets = 5 },
		"spread":                   func(s *salvo.Shot) { s.Spread = 361 },
		"speed":                    func(s *salvo.Shot) { s.Speed = -1 },
		"damage":                   func(s *salvo.Shot) { s.Damage = inf },
		"penetration":              func(s *salvo.Shot) { s.Penetration = nan },
		"lifetime":                 func(s *salvo.Shot) { s.Lifetime = 1e9 },
		"range":                    func(s *salvo.Shot) { s.Range = -1 },
	} {
		shot := east("rifle")
		spoil(&shot)
		_, err := w.Fire(shot)
		if wantError(t, err, cause); !bytes.Equal(save(w), before) {
			t.Fatalf("%s: the world changed", cause)
		}
	}
}

func TestPooledRowKeepsNothing(t *testing.T) {
	w := newWorld(t, salvo.Config{Capacity: 1})
	heat := must(salvo.AddComponent[float32](w, "heat"))
	p := must(w.Fire(salvo.Shot{Kind: "ricochet", Dir: salvo.V(0, 1), User: 5}))
	heat.Column()[0] = 99
	if _, err := w.Fire(east("rifle")); !errors.Is(err, salvo.ErrFull) {
		t.Errorf("firing into a full world: %v", err)
	}
	check(w.Remove(p))
	q := must(w.Fire(east("rifle")))
	if err := w.Remove(p); !errors.Is(err, salvo.ErrStale) {
		t.Errorf("removing twice: %v", err)
	}
	if events := w.Step(); len(events) != 1 || events[0].ID != p || events[0].End != salvo.EndRemoved {
		t.Errorf("events %+v", events)
	}
	rows := w.Projectiles()
	if got := rows.Get(0); w.Len() != 1 || got.ID != q || got.User != 0 || got.Flight.Bounces != 0 || heat.Column()[0] != 0 || !near(got.Position.X, 790./60, 1e-4) {
		t.Errorf("Q is %+v with heat %v", got, heat.Column())
	}
}

func TestChangesWhileReadingEvents(t *testing.T) {
	w := newWorld(t, salvo.Config{})
	var spare []salvo.ID
	for _, y := range []float32{0, 1, 2} {
		add(w, spatial.Collider{Shape: wall(5), Position: salvo.V(0, 3*y)})
		must(w.Fire(salvo.Shot{Kind: "rifle", From: salvo.V(0, 3*y), Dir: salvo.V(1, 0)}))
		spare = append(spare, must(w.Fire(salvo.Shot{Kind: "rifle", Dir: salvo.V(-1, 0)})))
	}
	events := w.Step()
	for i, e := range events {
		must(w.Fire(salvo.Shot{Kind: "gauge", Dir: salvo.V(0, 1), Pellets: 1000})) // moves the columns
		check(w.Remove(spare[i]))
		check(w.Space().Remove(e.Collider))
		if e.Type != salvo.Hit || e.ID.Index() != uint32(2*i) {
			t.Errorf("event %d is %+v", i, e)
		}
	}
	if len(events) != 3 || w.Len() != 3000 {
		t.Errorf("%d events, %d projectiles", len(events), w.Len())
	}
}

func TestIDsPass65536InOneTick(t *testing.T) {
	w := newWorld(t, salvo.Config{})
	w.Step()
	var last salvo.ID
	for range 70 {
		last = must(w.Fire(salvo.Shot{Kind: "rifle", Dir: salvo.V(1, 0), Pellets: 1000}))
	}
	if last.Tick() != 1 || last.Index() != 69000 || last.String() != "1.69000" {
		t.Errorf("the last volley starts at %v", last)
	}
}

func TestComponentsFollowTheirRows(t *testing.T) {
	type tag struct {
		Serial [5]uint32
		Even   bool
	}
	w := newWorld(t, salvo.Config{Workers: 3})
	add(w, spatial.Collider{Shape: wall(5)})
	must(w.Fire(salvo.Shot{Kind: "rifle", Dir: salvo.V(0, 1)})) // added before the component is
	tags := must(salvo.AddComponent[tag](w, "tag"))
	const rounds = 40_000
	for i := 1; i <= rounds; i++ {
		must(w.Fire(salvo.Shot{Kind: "rifle", Dir: salvo.V(float32(i%3-1), 0.01), User: uint64(i)}))
		tags.Column()[i] = tag{Serial: [5]uint32{4: uint32(i)}}
	}
	if w.Step(); w.Len() != 1+rounds*2/3+1 {
		t.Fatalf("%d survive", w.Len())
	}
	for row, user := range w.Projectiles().User {
		if got := tags.Column()[row].Serial[4]; uint64(got) != user {
			t.Fatalf("row %d has the tag of %d, not of %d", row, got, user)
		}
	}

	_, err := salvo.AddComponent[struct{ Name string }](w, "named")
	wantError(t, err, "field Name: string holds a pointer")
	_, err = salvo.AddComponent[int](w, "tag")
	wantError(t, err, "already")
	_, err = salvo.AddComponent[struct{}](w, "empty")
	wantError(t, err, "0 bytes")
}

func TestResetStartsANewRound(t *testing.T) {
	w, gun := armed(t, salvo.Config{}, func(*salvo.Weapon) {})
	old, id := add(w, spatial.Collider{Shape: wall(5)}), must(w.Fire(east("rifle")))
	check(w.Reset())
	fresh := add(w, spatial.Collider{Shape: wall(7)})
	if next := must(w.Fire(east("rifle"))); next == id || w.Remove(id) == nil || w.Space().Has(old) || w.RemoveGun(gun) == nil {
		t.Error("a name from before the reset is still good")
	}
	if events := w.Step(); len(events) != 1 || events[0].Collider != fresh {
		t.Errorf("events %+v", events)
	}
}

func TestWorldsRunSideBySideAndLeaveNoGoroutines(t *testing.T) {
	before := runtime.NumGoroutine()
	hashes := make([]uint64, 4)
	var wg sync.WaitGroup
	for i := range hashes {
		wg.Go(func() {
			b := newBattle(salvo.Config{Workers: 3})
			defer b.Close()
			hashes[i] = b.run(3)
		})
	}
	wg.Wait()
	for _, h := range hashes {
		if h != hashes[0] {
			t.Errorf("hashes %x", hashes)
		}
	}
	for tries := 0; runtime.NumGoroutine() > before; tries++ {
		if tries == 1000 {
			t.Fatalf("%d goroutines, from %d", runtime.NumGoroutine(), before)
		}
		time.Sleep(time.Millisecond)
	}
}

func TestClockDoesNotDrift(t *testing.T) {
	var clock salvo.Clock
	ticks := 0
	for range 360_000 {
		ticks += clock.Advance(10 * time.Millisecond)
	}
	if ticks != 3600*60 || clock.Fraction() != 0 {
		t.Errorf("%d ticks and %g in an hour", ticks, clock.Fraction())
	}
	if stall, back := clock.Advance(time.Hour), clock.Advance(-time.Second); stall != 15 || back != 0 {
		t.Errorf("%d ticks after a stall, %d after a step back", stall, back)
	}
}

func TestNilArguments(t *testing.T) {
	w := newWorld(t, salvo.Config{})
	wantError(t, w.Preview(nil, east("rifle")), "nil")
	if w.AddSystem(nil); len(w.Step()) != 0 {
		t.Error("events in an empty world")
	}
}

func TestPreviewGivesUpOnAnEndlessFlight(t *testing.T) {
	w := newWorld(t, salvo.Config{Rate: 4000})
	var path salvo.Path
	err := w.Preview(&path, salvo.Shot{Kind: "rifle", Dir: salvo.V(1, 0), Speed: 1, Lifetime: 3600, Range: 1e6})
	if err == nil || !strings.Contains(err.Error(), "longer than 262144 ticks") || len(path.Points) != 1+262144 {
		t.Errorf("%d points, and error %v", len(path.Points), err)
	}
}

func TestMemoryFollowsTheLoadAndNotTheWorkers(t *testing.T) {
	dirs := slices.Repeat([]salvo.Vec{salvo.V(1, 0)}, 5000) // work for two
	allocated := func(workers int) (first, later uint64) {
		w := newWorld(t, salvo.Config{Workers: workers})
		add(w, spatial.Collider{Shape: wall(5)})
		play := func(ticks int) uint64 {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			for range ticks {
				must(w.FireEach(east("rifle"), dirs))
				w.Step()
			}
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc
		}
		return play(2), play(100)
	}
	const noise = 200_000 // the runtime's own, for goroutines that wait
	few, _ := allocated(2)
	if many, later := allocated(64); many > few+noise || later > noise {
		t.Errorf("64 workers took %d bytes and later %d more; 2 took %d", many, later, few)
	}
}

// The race detector is what checks this.
func TestPreviewMayRunBesideASnapshot(t *testing.T) {
	w := newWorld(t, salvo.Config{})
	add(w, spatial.Collider{Shape: wall(5), Material: "wood"})
	want := save(w)
	var readers sync.WaitGroup
	readers.Go(func() { check(w.Preview(new(salvo.Path), east("rifle"))) })
	if !slices.Equal(save(w), want) {
		t.Error("the preview changed the world")
	}
	readers.Wait()
}
