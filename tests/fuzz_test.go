package tests

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"hash/crc32"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/testkit/fuzzing"
	"github.com/salvo-sim/salvo/spatial"
)

// crowd is enough projectiles to wake the workers.
const crowd = 4200

// maxWork ends a tape early. It counts the projectiles and colliders that each call finds,
// since a fuzzer would otherwise spend its time on the few tapes that keep a crowd.
const maxWork = 4 * crowd

// A caller makes the calls that a tape asks for, and keeps a transcript.
type caller struct {
	*salvo.World
	tape
	t          *testing.T
	calls      []call // each as often as its weight
	config     salvo.Config
	caster     *spatial.Caster
	restless   bool // it goes on from a snapshot, time and again
	trusting   bool // it leaves to another caller the check that an error changes nothing, which takes most of the time
	stranger   bool // it began from a snapshot whose explosions and fragments it does not know
	transcript []string

	handles  []spatial.Handle // stale ones too
	guns     []salvo.Gun
	heat     salvo.Component[heat]
	installs []func() error // the code that a snapshot does not hold
	inHook   bool

	expected, savedExpected expected
	saved, savedSpace       []byte
	bookmarks               [3]bookmark
	rollbacks               int // that were accepted
}

// expected is what steps have yet to report.
type expected struct {
	aloft      map[salvo.ID]bool // fired, with no end reported
	explosions map[salvo.ID]bool
}

func expectNothing() expected { return expected{map[salvo.ID]bool{}, map[salvo.ID]bool{}} }

func (e expected) clone() expected { return expected{maps.Clone(e.aloft), maps.Clone(e.explosions)} }

func newCaller(t *testing.T, data []byte, config salvo.Config) *caller {
	c := &caller{tape: data, t: t, expected: expectNothing(), caster: must(spatial.NewCaster(config.Kernel))}
	config.Rate, config.Capacity = choose(&c.tape, 60.0, 20, 128, 1), choose(&c.tape, 2*crowd, 2*crowd, 30)
	c.config, c.World = config, newWorld(t, config)
	for _, call := range allCalls() {
		for range call.weight {
			c.calls = append(c.calls, call)
		}
	}
	return c
}

// note prints as fmt does, so that NaNs are equal.
func (c *caller) note(results ...any) {
	c.transcript = append(c.transcript, fmt.Sprintf("%+v", results))
}

func (c *caller) noted(result any, err error) error {
	c.note(result)
	return err
}

// state returns as much of the world as can be saved just now.
func (c *caller) state() []byte {
	if c.inHook {
		return fmt.Append(must(c.Space().MarshalBinary()), c.Len())
	}
	return fmt.Append(save(c.World), c.Len())
}

func (c *caller) callOne() {
	call := choose(&c.tape, c.calls...)
	if c.trusting {
		c.note(call.methods, call.do(c))
		return
	}
	before := c.state()
	err := call.do(c)
	c.note(call.methods, err)
	if err != nil && !bytes.Equal(c.state(), before) {
		c.t.Fatalf("%s changed the world, though: %v", call.methods, err)
	}
}

// hook calls back into the world.
func (c *caller) hook(b salvo.Batch) {
	c.inHook = true
	c.note(len(b.Rows), b.Len(), b.Ago)
	for i, e := range b.Events {
		if b.ID[b.Rows[i]] != e.ID {
			c.t.Fatalf("the row of %+v is that of %v", *e, b.ID[b.Rows[i]])
		}
	}
	for range c.byte() % 3 {
		c.callOne()
	}
	c.inHook = false
}

// contact is a hook that also overrules some contacts.
func (c *caller) contact(b salvo.Batch) {
	for _, e := range b.Events[:min(len(b.Events), 4)] {
		c.note(*e)
		e.Outcome = rarely(&c.tape, choose(&c.tape, e.Outcome, salvo.OutcomePassed, salvo.OutcomePierced, salvo.OutcomeBounced, salvo.OutcomeStopped), 0, 200)
		e.Damage = c.amount(e.Damage, 7)
	}
	c.hook(b)
}

func (c *caller) install(code func() error) error {
	err := code()
	if err == nil {
		c.installs = append(c.installs, code)
	}
	return err
}

// moveHouse has a restless caller go on in a new world.
func (c *caller) moveHouse() error {
	if !c.restless || c.inHook {
		return nil
	}
	saved, config := save(c.World), c.config
	config.Arsenal = c.Arsenal() // which a kind that is registered may need for its fragments
	c.World = newWorld(c.t, config)
	for _, code := range c.installs {
		check(code())
	}
	check(c.Restore(saved))
	return nil
}

func (c *caller) fired(first salvo.ID, count int, err error) error {
	for i := 0; i < count && err == nil; i++ {
		id := components.NewID(first.Tick(), first.Index()+uint32(i))
		if c.expected.aloft[id] {
			c.t.Fatalf("projectile %v is fired twice", id)
		}
		c.expected.aloft[id] = true
	}
	return c.noted(first, err)
}

func (c *caller) step() error {
	if c.inHook {
		c.note(c.Step())
		return nil
	}
	// A blast in a pile of colliders costs their square, and thousands would pass for a hang.
	if pile := c.Space().Len(); c.Len()*pile*pile > 10_000_000 {
		return nil
	}
	saved := save(c.World)
	if c.note(crc32.ChecksumIEEE(saved)); c.restless {
		check(c.Restore(saved))
	}
	events := c.Step()
	for _, d := range c.Discharges() {
		check(c.fired(d.ID, d.Pellets, nil))
	}
	c.adoptFragments(events)
	c.checkExplosions(events)
	for i, e := range events {
		if !c.expected.aloft[e.ID] && e.Kind != components.NoKind {
			c.t.Fatalf("%+v is of no projectile in flight", e)
		}
		if e.End != 0 {
			delete(c.expected.aloft, e.ID)
		}
		if i < 64 { // the hash is quicker, but says less of a failure
			c.note(e)
		}
	}
	c.note(crc32.ChecksumIEEE(appendEvents(nil, events)))
	if salvo.SortByTime(events); !slices.IsSortedFunc(events, func(a, b salvo.Event) int { return cmp.Compare(a.Time, b.Time) }) {
		c.t.Fatalf("these are not in order of time: %+v", events)
	}
	rows, live := c.Projectiles(), 0
	for row, id := range rows.ID {
		if !c.expected.aloft[id] {
			c.t.Fatalf("%+v flies on after its end", rows.Get(row))
		}
		if rows.Flight[row].Status&components.Gone == 0 {
			live++
		}
	}
	if rows.Len() != len(c.expected.aloft) || c.Len() != live {
		c.t.Fatalf("%d projectiles have not ended; there are %d rows, %d of them live, and Len is %d", len(c.expected.aloft), rows.Len(), live, c.Len())
	}
	return nil
}

// adoptFragments expects the ends of what the last step fired by itself.
func (c *caller) adoptFragments(events []salvo.Event) {
	adopt := func(id salvo.ID, kind salvo.KindID) {
		if name := c.KindName(kind); id.Tick() == c.Tick()-1 && (name == "9mm" || name == "mod2" || c.stranger) && kind != components.NoKind {
			c.expected.aloft[id] = true
		}
	}
	for _, e := range events {
		adopt(e.ID, e.Kind)
	}
	rows := c.Projectiles()
	for row, id := range rows.ID {
		adopt(id, rows.Kind[row])
	}
}

// checkExplosions checks that the last step reported those that were waiting for it, and no others.
func (c *caller) checkExplosions(events []salvo.Event) {
	for _, e := range events {
		if e.Kind != components.NoKind || e.Collider != 0 {
			continue
		}
		if !c.expected.explosions[e.ID] && !c.stranger || e.Type != salvo.Blast || e.End != 0 {
			c.t.Fatalf("%+v is of no explosion that was waiting", e)
		}
		delete(c.expected.explosions, e.ID)
	}
	for id := range c.expected.explosions {
		if id.Tick() != c.Tick() {
			c.t.Fatalf("explosion %v was never reported", id)
		}
	}
}

// furnish sets up what random calls would seldom get right: kinds that use every
// hook and rule, a past, and a room full of things to meet.
func (c *caller) furnish() {
	if c.stranger {
		return
	}
	shell, blade, mine := salvo.NewKind("mod", 240), salvo.NewKind("mod2", 120), salvo.NewKind("tuned", 240)
	shell.Fragment, shell.Fragments = "mod2", 3
	blade.Rehit, blade.Penetration = 0.01, 50
	blade.Lifetime = 0.2
	mine.Sticky, mine.Fuse = true, 0.3
	mine.Gravity, mine.BlastRadius = float32(c.byte()%2), 2
	for _, kind := range []salvo.Kind{blade, shell, mine} {
		factory := salvo.Factory{Spawn: choose(&c.tape, nil, c.hook), Steer: choose(&c.tape, nil, nil, c.hook), SteerLate: true, Contact: c.contact}
		check(c.install(func() error { return c.Register(kind, factory) }))
	}
	c.handles = must(c.Space().AddAll([]spatial.Collider{
		{Shape: spatial.Box(salvo.V(-9, -9), salvo.V(-7, 9))},
		{Shape: spatial.Segment(salvo.V(7, -9), salvo.V(7, 9)), Material: "wood", Top: 1},
		{Shape: spatial.Segment(salvo.V(-6, 0), salvo.V(6, 0)), Spin: 200},
		{Shape: spatial.Circle(salvo.V(0, 3), 2), Material: "flesh", Velocity: salvo.V(3, 0)},
		{Shape: spatial.Circle(salvo.V(0, -3), 3), Material: "cork", Sensor: true},
	}))
	c.Space().KeepHistory(3)
	for range 3 {
		check(c.step())
	}
}

func (c *caller) play() []string {
	if c.oneIn(2) {
		c.furnish()
	}
	for work := 0; len(c.tape) > 0 && work < maxWork; work += c.Len() + c.Space().Len() {
		c.callOne()
	}
	check(c.step())
	c.note(crc32.ChecksumIEEE(c.state()))
	return c.transcript
}

// playTape plays the same calls on three worlds, which must agree in everything.
func playTape(t *testing.T, data []byte) {
	kernels := spatial.Kernels()
	want := newCaller(t, data, salvo.Config{Kernel: spatial.Portable, Workers: 1}).play()
	twin := newCaller(t, data, salvo.Config{Workers: 3})
	restored := newCaller(t, data, salvo.Config{Kernel: kernels[len(kernels)/2], Workers: 1})
	twin.trusting, restored.trusting, restored.restless = true, true, true
	for name, got := range map[string][]string{"twin": twin.play(), "restored copy": restored.play()} {
		for i := range want {
			if got[i] != want[i] {
				t.Fatalf("after\n%s\nthe %s has\n%s\nin place of\n%s", strings.Join(want[max(i-8, 0):i], "\n"), name, got[i], want[i])
			}
		}
	}
}

var tapes = flag.Int("tapes", 40, "how many long random tapes to play")

func TestRandomCalls(t *testing.T) {
	for seed := range *tapes {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { playTape(t, fuzzing.Bytes(seed, 200+seed%5*300)) })
	}
}

// FuzzCalls keeps its tapes short, so as to try many.
func FuzzCalls(f *testing.F) {
	for seed := range 20 {
		f.Add(fuzzing.Bytes(-seed, 250))
	}
	fuzzing.Run(f, func(t *testing.T, data []byte) { playTape(t, data[:min(len(data), 500)]) })
}

func TestFuzzCallsKnowsEveryMethod(t *testing.T) {
	var known []string
	for _, call := range allCalls() {
		known = append(known, strings.Fields(call.methods)...)
	}
	types := map[string]reflect.Type{
		"": reflect.TypeFor[*salvo.World](), "Space.": reflect.TypeFor[*spatial.Space](), "View.": reflect.TypeFor[spatial.View](),
	}
	for prefix, typ := range types {
		for method := range typ.Methods() {
			if !slices.Contains(known, prefix+method.Name) {
				t.Errorf("allCalls lacks %s%s", prefix, method.Name)
			}
		}
	}
}
