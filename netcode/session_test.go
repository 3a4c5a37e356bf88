package netcode

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
	"github.com/salvo-sim/salvo/netcode/internal/reliable"
	"github.com/salvo-sim/salvo/netcode/lag"
	"github.com/salvo-sim/salvo/spatial"
)

func sameWalls(t *testing.T, r *rig, p *player) {
	t.Helper()
	list := func(space *spatial.Space) (walls []string) {
		for h := range space.All() {
			if c := must(space.Collider(h)); !c.Body {
				walls = append(walls, fmt.Sprint(c.Shape.Form(), c.Shape.AppendPoints(nil), c.Shape.Radius(), c.Position, c.Mask, c.Material, c.ID, c.User, c.Link, c.ToFloor, c.Angle, c.Spin, c.Top, c.Sensor))
			}
		}
		slices.Sort(walls)
		return walls
	}
	for h := range p.world.Space().All() {
		if !p.walls[h] {
			t.Errorf("no event told of %v", h)
		}
	}
	equal(t, "walls by their events", len(p.walls), p.world.Space().Len())
	if got, want := list(p.world.Space()), list(r.world.Space()); !slices.Equal(got, want) {
		t.Errorf("the client has\n%s\nand the server\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestWallEditsReachEveryone(t *testing.T) {
	r := newRig(t, wallAt(10, "wood"), wallAt(10, "wood"), wallAt(11, "wood"), wallAt(12, "wood"))
	space := r.world.Space()
	walls := slices.Collect(space.All())
	early, returning := r.join(salvo.Vec{}, rough), r.join(salvo.V(-9, 0), slow)
	r.run(60)
	check(space.Remove(walls[0]))
	check(space.Move(walls[2], salvo.V(1, 2)))
	added := must(space.AddAll([]spatial.Collider{
		{Shape: spatial.Polygon(salvo.V(0, 0), salvo.V(4, 0), salvo.V(1, 1), salvo.V(0, 4), salvo.V(-1, 1)), Material: "ice", ID: 7, User: 8},
		{Shape: spatial.Circle(salvo.V(5, 5), 1), Link: true, ToFloor: 3},
		{Shape: spatial.Capsule(salvo.V(5, 5), salvo.V(6, 7), 0.5), Mask: layers.On(2, 4) | layers.Movement},
		{Shape: spatial.Box(salvo.V(5, 5), salvo.V(6, 7))},
	}))
	r.run(60)
	sameWalls(t, r, returning)
	equal(t, "walls added and removed", [2]int{len(returning.heard(WallAdded)), len(returning.heard(WallRemoved))}, [2]int{5, 2})
	returning.played = nil

	returning.peer.Close()
	check(space.Remove(added[3]))
	check(space.Move(walls[2], salvo.Vec{}))
	check(space.Reshape(walls[3], spatial.Segment(salvo.V(1, 1), salvo.V(2, 2))))
	r.run(20)
	returning.Reconnect()
	r.connect(returning, slow, "rifle")
	late := r.join(salvo.Vec{}, rough)
	r.run(90)
	for _, p := range []*player{early, returning, late} {
		sameWalls(t, r, p)
	}
	// Only what changed while it was away is touched.
	equal(t, "walls added and removed", [2]int{len(returning.heard(WallAdded)), len(returning.heard(WallRemoved))}, [2]int{2, 3})
	returning.tap()
	r.run(30)
	equal(t, "refusals after reconnecting", [1]Refusal(r.refusals()), [1]Refusal{})
}

func TestLateJoinerGetsRoundsOfAnOldArsenal(t *testing.T) {
	r := newRig(t)
	early := r.join(salvo.V(0, 5), slow, "bow")
	r.run(30)
	fire := func() { must(r.world.Fire(salvo.Shot{Kind: "bolt", Dir: east, Speed: 3})) }
	fire()
	r.run(70)
	fire()
	changed := testArsenal()
	changed.Kinds[0].Drag, changed.Weapons[0].RPM = 0.9, 60
	check(r.world.SetArsenal(changed))
	fire()
	late := r.join(salvo.V(0, 6), slow)
	r.run(40)
	for _, p := range []*player{early, late} {
		equal(t, "rounds held", len(p.AppendConfirmed(nil)), 3)
		equal(t, "corrections", p.peer.Stats().Corrections, 0)
		equal(t, "arsenal", p.world.Arsenal().Hash(), r.world.Arsenal().Hash())
	}
	_, gun := early.Gun()
	equal(t, "rate of fire", gun.Weapon.RPM, 60)
	equal(t, "muzzle flashes of shots fired before joining", len(late.heard(Muzzle)), 0)
}

func TestResetAndRestoreStartClientsAfresh(t *testing.T) {
	r := newRig(t, wallAt(25, "wood"))
	p := r.join(salvo.V(0, 5), lag.Conditions{}, "rifle")
	must(r.world.Fire(salvo.Shot{Kind: "bolt", Dir: east}))
	r.run(20)
	saved := must(r.world.AppendSnapshot(nil))

	check(r.world.Reset())
	must(r.world.Space().Add(wallAt(3, "glass")))
	r.run(20)
	equal(t, "rounds after a reset", len(p.Rounds()), 0)
	sameWalls(t, r, p)

	check(r.world.Restore(saved))
	r.run(5)
	equal(t, "rounds after restoring", len(p.Rounds()), 1)
	sameWalls(t, r, p)
	p.tap()
	r.run(5)
	equal(t, "refusals", [1]Refusal(r.refusals()), [1]Refusal{})
	equal(t, "syncs", len(p.heard(Synced)), 3)
}

func TestMessagesArriveOnceAndInOrder(t *testing.T) {
	r := newRig(t)
	p := r.join(salvo.Vec{}, rough)
	r.run(60)
	var want [][]byte
	for i := range 100 {
		message := bytes.Repeat([]byte{byte(i)}, i%5*20)
		if i == 50 {
			message = make([]byte, MaxMessage)
		}
		check(errors.Join(p.Send(message), p.peer.Send(message)))
		want = append(want, message)
		r.run(1)
	}
	r.run(120)
	if !slices.EqualFunc(r.notices[1:], want, func(n Notice, m []byte) bool { return bytes.Equal(n.Message, m) }) {
		t.Errorf("the server got %d messages, and not those sent", len(r.notices)-1)
	}
	got := p.heard(Message)
	if !slices.EqualFunc(got, want, func(e Event, m []byte) bool { return bytes.Equal(e.Message, m) }) || got[0].Time != 60 || got[99].Time != 159 {
		t.Errorf("the client got %d messages, and not those sent or not at their times", len(got))
	}
	if tooLong := make([]byte, MaxMessage+1); p.Send(tooLong) == nil || p.peer.Send(tooLong) == nil {
		t.Error("a message above the limit was taken")
	}
}

func TestStalledClientCostsNoMemoryAndRecovers(t *testing.T) {
	r := newRig(t)
	p := r.join(salvo.V(0, 5), slow, "rifle")
	r.run(60)
	p.down.Blackout(8 * time.Second)
	p.up.Blackout(8 * time.Second)
	var full error
	for range 480 {
		check(p.peer.Send(make([]byte, 4000)))
		full = p.Send(make([]byte, 100))
		if r.run(1); p.peer.Stats().Backlog > maxBacklog+2000 {
			t.Fatalf("the backlog is %d bytes", p.peer.Stats().Backlog)
		}
	}
	if p.peer.Stats().Backlog != 0 || !errors.Is(full, ErrBacklog) {
		t.Errorf("the server holds %d bytes, and the client's last send gave %v", p.peer.Stats().Backlog, full)
	}
	must(r.world.Fire(salvo.Shot{Kind: "bolt", Dir: east}))
	r.run(100)
	equal(t, "syncs", len(p.heard(Synced)), 2)
	equal(t, "rounds", len(p.Rounds()), 1)
	if rtt := p.peer.Stats().RTT; rtt < 240*time.Millisecond || rtt > 300*time.Millisecond {
		t.Errorf("the round trip is measured as %v", rtt)
	}
}

func TestMalformedPacketIsDroppedWholeAndCounted(t *testing.T) {
	r := newRig(t)
	p := r.join(salvo.Vec{}, lag.Conditions{}, "rifle")
	r.run(10)
	p.tap()
	p.Advance(tickTime)
	var good []byte
	p.Flush(func(packet []byte) { good = slices.Clone(packet) })
	bad := [][]byte{nil, make([]byte, MaxPacket+1), resealed(append(slices.Clone(good[:len(good)-4]), 1)), resealed([]byte{0xff})}
	for i := range len(good) - 4 {
		flipped := slices.Clone(good)
		flipped[i] ^= 4
		bad = append(bad, flipped, resealed(good[:i]))
	}
	for _, packet := range bad {
		if r.server.Step(); !errors.Is(p.peer.Receive(packet), ErrMalformed) || !errors.Is(p.Receive(packet), ErrMalformed) || len(r.server.Notices()) > 0 {
			t.Fatalf("% x was taken", packet)
		}
	}
	equal(t, "counted by the server", p.peer.Stats().Malformed, uint64(len(bad)))
	equal(t, "counted by the client", p.Stats().Malformed, uint64(len(bad)))
	equal(t, "packets told from the game's", [3]bool{IsPacket(good), IsPacket([]byte{0xf7}), IsPacket(nil)}, [3]bool{true})
	check(p.peer.Receive(good))
	r.server.Step()
	equal(t, "notices of the good packet", len(r.server.Notices()), 1)

	for range maxArrivals {
		check(p.peer.Receive(good))
	}
	equal(t, "one packet too many", p.peer.Receive(good), ErrFlood)
}

func resealed(body []byte) []byte { return reliable.Seal(&bitpack.Coder{Data: slices.Clone(body)}) }

func TestSlotsAreReusedClean(t *testing.T) {
	r := newRig(t)
	must(r.world.Fire(salvo.Shot{Kind: "bolt", Dir: east}))
	first := r.join(salvo.V(0, 5), lag.Conditions{})
	r.run(10)
	first.peer.Close()
	first.peer.Close()
	r.players = nil
	second := r.join(salvo.V(0, 5), lag.Conditions{})
	r.run(10)
	equal(t, "rounds", len(second.Rounds()), 1)
	for range MaxPeers - 1 {
		must(r.server.Accept())
	}
	if _, err := r.server.Accept(); err == nil {
		t.Error("one peer too many was accepted")
	}
}

func TestBadArguments(t *testing.T) {
	r := newRig(t)
	p := r.join(salvo.Vec{}, slow)
	server := func(c ServerConfig) error { _, err := NewServer(r.world, c); return err }
	_, negative := NewClient(r.world, ClientConfig{Delay: -1})
	_, noWalls := agree(terms{level: 1}, terms{})
	_, nilWorld := NewServer(nil, ServerConfig{})
	_, zeroWorld := NewClient(new(salvo.World), ClientConfig{})
	for want, err := range map[string]error{
		"world is nil":     nilWorld,
		"salvo.New":        zeroWorld,
		`is "rifle"`:       p.peer.Arm("riffle"),
		"no walls":         noWalls,
		"power of two":     server(ServerConfig{Precision: 0.1}),
		"1023 ticks":       server(ServerConfig{MaxRewind: time.Minute}),
		"packet rate of 5": server(ServerConfig{PacketRate: 5}),
		"reach -1":         server(ServerConfig{Reach: -1}),
		"sight -1":         p.peer.SetInterest(Interest{Sight: -1}),
		"negative":         negative,
		"floor 32":         p.peer.Watch(salvo.Vec{}, 32),
		`"sling"`:          p.peer.Arm("rifle", "sling"),
		"65 guns":          p.peer.Arm(slices.Repeat([]string{"rifle"}, MaxGuns+1)...),
		"slot 0":           p.SwitchGun(0),
		"direction":        p.Aim(salvo.Aim{}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
