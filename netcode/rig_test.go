package netcode

import (
	"slices"
	"testing"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
	"github.com/salvo-sim/salvo/netcode/lag"
	"github.com/salvo-sim/salvo/spatial"
)

// must returns v, and panics if setting a test up has failed.
func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

const tickTime = time.Second/60 + 1

var (
	east = salvo.V(1, 0)
	// slow has a round trip of 300 ms, less the frames in which the packets are sent.
	slow = lag.Conditions{Latency: 150 * time.Millisecond}
)

// A rig is a server and its players on a virtual clock. In every frame it
// checks that each client holds just what the server's world did.
type rig struct {
	t           testing.TB
	level       []spatial.Collider
	world       *salvo.World
	server      *Server
	players     []*player
	frames      int    // that clients draw in a tick
	ticksAFrame int    // or, if they are slow, this
	before      func() // runs before each step

	events  []salvo.Event
	shots   []Notice
	notices []Notice
	poses   map[timedPose]bool // of the replicated bodies
	past    map[uint64][]aloft // by tick: several, if the world has gone back
}

type timedPose struct {
	tick, user uint64
	pose       pose
	mask       layers.Mask
}

type aloft map[salvo.ID]components.Projectile

type player struct {
	*Client
	peer     *Peer
	body     spatial.Handle
	up, down *lag.Line
	before   func() // runs before each frame
	played   []Event
	walls    map[spatial.Handle]bool // as its events have it
	drawn    [][]Round               // by frame
	mayFail  bool                    // its Err is for the test to check
	checked  int                     // rounds
}

// testArsenal adds weapons with no spread and rounds slow enough to watch.
func testArsenal() salvo.Arsenal {
	bolt, gun := salvo.NewKind("bolt", 12), salvo.NewWeapon("bow", "bolt", 600)
	bolt.Drag, gun.Burst = 0.1, 1
	return salvo.Arsenal{Kinds: []salvo.Kind{bolt}, Weapons: []salvo.Weapon{gun}}
}

func newRig(t testing.TB, level ...spatial.Collider) *rig {
	return newRigWith(t, ServerConfig{}, level...)
}

func newRigWith(t testing.TB, c ServerConfig, level ...spatial.Collider) *rig {
	r := &rig{t: t, level: level, frames: 1, ticksAFrame: 1, past: map[uint64][]aloft{}, poses: map[timedPose]bool{}}
	r.world = r.load(salvo.Config{Arsenal: testArsenal()})
	r.server = must(NewServer(r.world, c))
	return r
}

func (r *rig) load(c salvo.Config) *salvo.World {
	c.Workers = 1
	world := must(salvo.New(c))
	must(world.Space().AddAll(r.level))
	return world
}

func wallAt(x float32, material string) spatial.Collider {
	return spatial.Collider{Shape: spatial.Segment(salvo.V(x, -50), salvo.V(x, 50)), Material: material}
}

func (r *rig) addBody(at salvo.Vec, radius float32, user uint64) spatial.Handle {
	return must(r.world.Space().Add(spatial.Collider{Shape: spatial.Circle(salvo.Vec{}, radius), Position: at, Body: true, Material: "flesh", User: user}))
}

// join adds a player that aims east. It has yet to connect.
func (r *rig) join(at salvo.Vec, c lag.Conditions, weapons ...string) *player {
	p := &player{Client: must(NewClient(r.load(salvo.Config{}), ClientConfig{}))}
	p.walls = map[spatial.Handle]bool{}
	for h := range p.world.Space().All() {
		p.walls[h] = true
	}
	r.players = append(r.players, p)
	p.body = r.addBody(at, 0.4, uint64(len(r.players)))
	r.connect(p, c, weapons...)
	check(p.Aim(salvo.Aim{From: at, Dir: east}))
	return p
}

func (r *rig) connect(p *player, c lag.Conditions, weapons ...string) {
	p.peer = must(r.server.Accept())
	p.peer.SetBody(p.body)
	check(p.peer.Arm(weapons...))
	p.up, p.down = must(lag.NewLine(c, 2*r.server.accepted)), must(lag.NewLine(c, 2*r.server.accepted+1))
}

func (r *rig) run(ticks int) {
	r.t.Helper()
	for range ticks {
		if r.before != nil {
			r.before()
		}
		r.events = append(r.events, r.server.Step()...)
		for _, n := range r.server.Notices() {
			if n.Message = slices.Clone(n.Message); n.Type == NoticeShot {
				r.shots = append(r.shots, n)
			} else {
				r.notices = append(r.notices, n)
			}
		}
		rows, now := r.world.Projectiles(), aloft{}
		for row, id := range rows.ID {
			now[id] = rows.Get(row)
		}
		r.past[r.world.Tick()] = append(r.past[r.world.Tick()], now)
		for h := range r.server.movers.byHandle {
			if c := must(r.world.Space().Collider(h)); c.Body { // a wall may have the very same pose
				r.poses[timedPose{r.world.Tick(), c.User, poseOf(&c), c.Mask}] = true
			}
		}
		for _, p := range r.players {
			p.peer.Flush(p.down.Send)
			if r.server.steps%uint64(r.ticksAFrame) != 0 {
				continue
			}
			for range r.frames {
				r.frame(p, tickTime*time.Duration(r.ticksAFrame)/time.Duration(r.frames)+1)
			}
		}
	}
}

func (r *rig) frame(p *player, elapsed time.Duration) {
	r.t.Helper()
	p.down.Advance(elapsed, func(packet []byte) { check(p.Receive(packet)) })
	if p.before != nil {
		p.before()
	}
	for _, e := range p.Advance(elapsed) {
		e.Message = slices.Clone(e.Message)
		p.played = append(p.played, e)
		if delete(p.walls, e.Wall); e.Type == WallAdded {
			p.walls[e.Wall] = true
		}
	}
	shown := slices.Clone(p.Rounds())
	for i := range shown {
		shown[i].Bounces = slices.Clone(shown[i].Bounces)
	}
	p.drawn = append(p.drawn, shown)
	p.Flush(p.up.Send)
	p.up.Advance(elapsed, func(packet []byte) { check(p.peer.Receive(packet)) })
	if p.Err() != nil && !p.mayFail {
		r.t.Fatal(p.Err())
	}
	for i := range p.replica.movers.all {
		if c := &p.replica.movers.all[i].collider; c.Body && !r.poses[timedPose{p.Confirmed(), c.User, poseOf(c), c.Mask}] {
			r.t.Fatalf("at %d the client has a body that the server did not: %+v", p.Confirmed(), c)
		}
	}
	for _, held := range p.AppendConfirmed(nil) {
		var actual components.Projectile
		if !slices.ContainsFunc(r.past[p.Confirmed()], func(then aloft) (ok bool) {
			actual, ok = then[held.ID]
			return ok && actual.Position == held.Position && actual.Velocity == held.Velocity && actual.Floor == held.Floor && actual.Height == held.Height
		}) {
			r.t.Fatalf("at %d the client holds\n%+v\nand the server\n%+v", p.Confirmed(), held, actual)
		}
		p.checked++
	}
}

// speakVersion1 makes a player that has yet to connect do so as release 1 did.
func (p *player) speakVersion1() *player {
	p.terms.newest = bitpack.Version1
	return p
}

func (p *player) tap() {
	p.SetTrigger(true)
	p.SetTrigger(false)
}

func (p *player) heard(t EventType) []Event {
	return slices.DeleteFunc(slices.Clone(p.played), func(e Event) bool { return e.Type != t })
}

// hitsOn counts the server's hits on a collider.
func (r *rig) hitsOn(h spatial.Handle) (n int) {
	for _, e := range r.events {
		if e.Type == salvo.Hit && e.Collider == h {
			n++
		}
	}
	return n
}

func (r *rig) refusals() (all []Refusal) {
	for _, n := range r.shots {
		all = append(all, n.Refusal)
	}
	return all
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
