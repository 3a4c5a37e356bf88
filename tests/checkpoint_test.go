package tests

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/spatial"
)

// A bookmark is a checkpoint, and a snapshot of the same moment to compare it with.
type bookmark struct {
	salvo.Checkpoint
	world    *salvo.World
	snapshot []byte
	expected expected
}

// checkpointCalls restore the snapshot whenever the checkpoint is refused, as a
// restless caller's nearly always is. So the transcripts compare the two.
func checkpointCalls() []call {
	return []call{
		{"Save", 3, func(c *caller) error {
			b := &c.bookmarks[int(c.byte())%len(c.bookmarks)]
			if b.world != c.World {
				b.world, b.Checkpoint = c.World, salvo.Checkpoint{}
			}
			err := c.Save(&b.Checkpoint)
			if err == nil {
				b.snapshot, b.expected = save(c.World), c.expected.clone()
			}
			return err
		}},
		{"Rollback", 2, func(c *caller) error {
			b := &c.bookmarks[int(c.byte())%len(c.bookmarks)]
			before := c.state()
			err := c.Rollback(&b.Checkpoint)
			if err != nil && !bytes.Equal(c.state(), before) {
				c.t.Fatalf("the world has changed, though: %v", err)
			}
			if err == nil {
				c.rollbacks++
			} else if err = c.Restore(b.snapshot); err != nil {
				return err
			}
			c.expected = b.expected.clone()
			return nil
		}},
	}
}

// This is the call fuzzer, less the calls that make every checkpoint too old.
func TestRollbackAgreesWithRestoreAfterAnyCalls(t *testing.T) {
	rollbacks := 0
	for seed := range *tapes / 4 { // each is four times as long
		var transcripts [2][]string
		for i := range transcripts {
			c := newCaller(t, randomTape(uint32(seed), 3000), salvo.Config{Workers: 1})
			c.restless = i == 1
			c.furnish()
			c.calls = slices.DeleteFunc(c.calls, func(k call) bool {
				return slices.ContainsFunc(strings.Fields(k.methods), func(method string) bool {
					return slices.Contains([]string{"Register", "Restore", "Reset", "FireEach", "Space.KeepHistory", "Space.Clear", "Space.UnmarshalBinary"}, method)
				})
			})
			c.calls = append(c.calls, checkpointCalls()...)
			for len(c.tape) > 0 {
				c.callOne()
			}
			transcripts[i] = c.transcript
			rollbacks += c.rollbacks
		}
		for i, got := range transcripts[0] {
			if want := transcripts[1][i]; got != want {
				t.Fatalf("tape %d, line %d: checkpoints give\n%s\nand snapshots\n%s", seed, i, got, want)
			}
		}
	}
	if rollbacks < *tapes/4 {
		t.Errorf("only %d rollbacks were accepted", rollbacks)
	}
}

// vandalise makes a few random edits to a battle's walls, guns and arsenal, and returns what came of them.
func (b *battle) vandalise(seed uint64) (results string) {
	d, space := dice{rand.New(rand.NewPCG(seed, 7))}, b.Space()
	for range d.IntN(30) {
		walls := slices.DeleteFunc(slices.Collect(space.All()), func(h spatial.Handle) bool {
			return slices.Contains(b.bodies, h) || slices.Contains(b.doors, h) // which the battle itself moves
		})
		wall := walls[d.IntN(min(len(walls), 25))*len(walls)/25] // few, so that edits pile up on them
		gun := b.guns[d.IntN(len(b.guns))]
		var err error
		switch d.IntN(16) {
		case 0, 1:
			err = space.Remove(wall)
		case 2, 3:
			_, err = space.Add(spatial.Collider{Shape: spatial.Circle(d.point(30), 3), Material: fmt.Sprint("Alloy", d.IntN(40))})
		case 4:
			err = space.Move(wall, d.point(10))
		case 5:
			err = space.Turn(wall, d.within(20))
		case 6:
			err = space.SetSpin(wall, float32(30*d.IntN(2)))
		case 7:
			err = space.Reshape(wall, spatial.Circle(d.point(30), 2))
		case 8:
			err = space.SetTop(wall, float32(d.IntN(2)))
		case 9:
			err = space.Teleport(b.bodies[d.IntN(len(b.bodies))], d.point(30))
		case 10:
			_, err = b.Explode(salvo.Explosion{Position: d.point(30), Radius: 6, Damage: 5, Delay: -float32(d.IntN(space.History() + 1))})
		case 11:
			err = b.GiveGun(gun, salvo.Holder(d.IntN(3)))
		case 12:
			err = b.DropGun(gun)
		case 13:
			_, err = b.FireEach(salvo.Shot{Kind: "9mm", From: d.point(30), Height: float32(d.IntN(20) / 19)}, []salvo.Vec{d.heading(), d.heading()})
		case 14:
			_, err = b.Fire(salvo.Shot{Kind: "sniper", From: d.point(30), Dir: d.heading(), Delay: -float32(space.History())})
		case 15:
			if d.IntN(8) == 0 {
				kinds := append(b.ownKinds(), salvo.NewKind("rifle", 50+d.within(20)))
				err = b.SetArsenal(salvo.Arsenal{Kinds: kinds})
			}
		}
		results += fmt.Sprintln(err)
	}
	return results
}

// survey returns what the world is, and what rays meet in each tick that it remembers.
func (b *battle) survey() string {
	sum := crc32.NewIEEE()
	d := dice{rand.New(rand.NewPCG(b.Tick(), 8))}
	for ago := range b.Space().History() + 2 {
		view := must(b.Space().At(float32(1 - ago)))
		for range 40 {
			for _, hit := range must(view.AppendHits(nil, spatial.Ray{From: d.point(45), To: d.point(45), Radius: 1})) {
				must(fmt.Fprint(sum, hit.Collider, hit.T))
			}
		}
	}
	return fmt.Sprintf("snapshot %x, %d live, edits %v, rays %x", crc32.ChecksumIEEE(save(b.World)), b.Len(), b.Space().AppendEdits(nil), sum.Sum32())
}

func TestRolledBackWorldContinuesBitForBit(t *testing.T) {
	b, reference := smallBattle(salvo.Config{}), smallBattle(salvo.Config{})
	var ring [6]bookmark
	var good []*bookmark // oldest first
	rng := rand.New(rand.NewPCG(1, 1))
	for turn := range uint64(400) {
		mark := &ring[rng.IntN(len(ring))]
		place := slices.Index(good, mark)
		switch choice := rng.IntN(10); {
		case choice < 3:
			if got, want := b.vandalise(turn), reference.vandalise(turn); got != want {
				t.Fatalf("turn %d: edits give\n%sand not\n%s", turn, got, want)
			}
		case choice < 6:
			if !bytes.Equal(appendEvents(nil, b.tick()), appendEvents(nil, reference.tick())) {
				t.Fatalf("turn %d: the events differ", turn)
			}
		case choice < 9:
			check(b.Save(&mark.Checkpoint))
			mark.snapshot = save(reference.World)
			good = append(slices.DeleteFunc(good, func(m *bookmark) bool { return m == mark }), mark)
		case place < 0:
			if b.Rollback(&mark.Checkpoint) == nil {
				t.Fatalf("turn %d: an abandoned checkpoint was accepted", turn)
			}
		default:
			check(b.Rollback(&mark.Checkpoint))
			check(reference.Restore(mark.snapshot))
			good = good[:place+1]
			if got, want := b.survey(), reference.survey(); got != want {
				t.Fatalf("turn %d: the world has\n%s\nand not\n%s", turn, got, want)
			}
		}
	}
}

func TestColumnsAddedSinceACheckpointAreZero(t *testing.T) {
	w := newWorld(t, salvo.Config{})
	must(w.Fire(east("9mm")))
	var c salvo.Checkpoint
	check(w.Save(&c))
	age := must(salvo.AddComponent[uint16](w, "age"))
	must(w.Fire(salvo.Shot{Kind: "9mm", Dir: salvo.V(1, 0), Height: 2}))
	age.Column()[0], w.Projectiles().Height[0] = 5, 1
	check(w.Rollback(&c))
	if ages, heights := age.Column(), w.Projectiles().Height; !slices.Equal(ages, []uint16{0}) || !slices.Equal(heights, []float32{0}) {
		t.Errorf("the ages are %v and the heights %v", ages, heights)
	}
}

func TestRollbackRestoresPoolsAndKindsAndKeepsFactories(t *testing.T) {
	shotgun := salvo.NewWeapon("shotgun", "gauge", 60)
	shotgun.AmmoPool = "shells"
	w := newWorld(t, salvo.Config{Arsenal: salvo.Arsenal{Weapons: []salvo.Weapon{shotgun}}})
	check(w.SetReserve(1, "shells", 8))
	contacts := 0
	check(w.Register(salvo.NewKind("mod", 600), salvo.Factory{Contact: func(salvo.Batch) { contacts++ }}))
	add(w, spatial.Collider{Shape: wall(5)})
	var c salvo.Checkpoint
	check(w.Save(&c))

	check(w.SetReserve(1, "shells", 3))
	check(w.SetArsenal(salvo.Arsenal{Kinds: []salvo.Kind{salvo.NewKind("later", 1)}}))
	check(w.Rollback(&c))
	must(w.Fire(east("mod")))
	w.Step()
	if _, err := w.KindID("later"); err == nil || contacts != 1 || w.Reserve(1, "shells") != 8 {
		t.Errorf("%d contacts and %d shells, and the later kind gives %v", contacts, w.Reserve(1, "shells"), err)
	}
}

func TestBadCheckpointsAreRefused(t *testing.T) {
	saveMore := func(w *salvo.World, n int) {
		for range n {
			check(w.Save(new(salvo.Checkpoint)))
		}
	}
	for _, test := range []struct {
		name, cause string
		spoil       func(*salvo.World, *salvo.Checkpoint)
	}{
		{"within the limit", "", func(w *salvo.World, _ *salvo.Checkpoint) { saveMore(w, 255) }},
		{"past the limit", "too old", func(w *salvo.World, _ *salvo.Checkpoint) { saveMore(w, 256) }},
		{"reset", "too old", func(w *salvo.World, _ *salvo.Checkpoint) { check(w.Reset()) }},
		{"restored", "too old", func(w *salvo.World, _ *salvo.Checkpoint) { check(w.Restore(save(w))) }},
		{"history", "too old", func(w *salvo.World, _ *salvo.Checkpoint) { w.Space().KeepHistory(2) }},
		{"factory", "too old", func(w *salvo.World, _ *salvo.Checkpoint) { check(w.Register(salvo.NewKind("mod", 1), salvo.Factory{})) }},
		{"empty", "nothing has been saved", func(_ *salvo.World, c *salvo.Checkpoint) { *c = salvo.Checkpoint{} }},
		{"copied", "a copy", func(w *salvo.World, c *salvo.Checkpoint) { check(w.Save(new(*c))) }},
		{"foreign", "another world", func(w *salvo.World, c *salvo.Checkpoint) {
			*c = salvo.Checkpoint{}
			check(newWorld(t, salvo.Config{}).Save(c))
			if w.Save(c) == nil {
				t.Error("another world's checkpoint was overwritten")
			}
		}},
	} {
		w := newWorld(t, salvo.Config{})
		var c salvo.Checkpoint
		check(w.Save(&c))
		want := save(w)
		add(w, spatial.Collider{Shape: wall(5)})
		w.Step()
		test.spoil(w, &c)
		if test.cause != "" {
			want = save(w)
		}
		err := w.Rollback(&c)
		if (err == nil) != (test.cause == "") || !strings.Contains(fmt.Sprint(err), test.cause) {
			t.Errorf("%s: the error is %v", test.name, err)
		}
		if !bytes.Equal(save(w), want) {
			t.Errorf("%s: the world is in the wrong state", test.name)
		}
	}
}

func TestWarmCheckpointsAllocateNothing(t *testing.T) {
	b := smallBattle(salvo.Config{Workers: 1})
	b.run(6)
	door := add(b.World, spatial.Collider{Shape: wall(3)})
	var start salvo.Checkpoint
	var ring [8]salvo.Checkpoint
	check(b.Save(&start))
	replay := func() {
		check(b.Rollback(&start))
		check(b.Space().Remove(door))
		for i := range ring {
			for _, body := range b.bodies {
				check(b.Space().Move(body, must(b.Space().Collider(body)).Position.Add(salvo.V(0.2, 0))))
			}
			must(b.Fire(salvo.Shot{Kind: "sniper", Dir: salvo.V(1, 1), Delay: -2}))
			b.Step()
			check(b.Save(&ring[i]))
		}
	}
	for range 50 {
		replay()
	}
	if allocs := testing.AllocsPerRun(20, replay); allocs != 0 {
		t.Errorf("%g allocations", allocs)
	}
}
