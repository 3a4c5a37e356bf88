package netcode

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/testkit/fuzzing"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
	"github.com/salvo-sim/salvo/netcode/internal/reliable"
	"github.com/salvo-sim/salvo/netcode/lag"
	"github.com/salvo-sim/salvo/spatial"
)

// skirmish returns a rig whose player is in step, holds a round, and has fired
// a volley that the server has yet to answer.
func skirmish(t testing.TB) (*rig, *player) {
	r := newRig(t, wallAt(8, "glass"), wallAt(12, "concrete"))
	p := r.join(salvo.Vec{}, lag.Conditions{}, "gauge", "thrown")
	must(r.world.Fire(salvo.Shot{Kind: "bolt", From: salvo.V(1, 1), Dir: east}))
	check(r.server.SetReplicated(r.addBody(salvo.V(-5, -5), 0.4, 77), true))
	r.run(4)
	p.tap()
	r.run(1)
	return r, p
}

func cloneLink(l *reliable.Channel) {
	l.Out.Data, l.In.Data, l.In.Ahead = slices.Clone(l.Out.Data), slices.Clone(l.In.Data), slices.Clone(l.In.Ahead)
}

// clients returns a function that yields the client of a skirmish as it first
// was. Playing a new skirmish for each input would take most of the time.
func clients(t testing.TB) func() *Client {
	_, p := skirmish(t)
	space, arsenal := p.world.Space(), p.world.Arsenal()
	level, last := must(space.MarshalBinary()), p.Client
	return func() *Client {
		if !slices.Equal(last.replica.registry.kinds, p.replica.registry.kinds) {
			check(p.world.SetArsenal(arsenal))
		}
		check(space.UnmarshalBinary(level))
		c := *p.Client
		cloneLink(&c.channel)
		c.frames, c.sizes, c.upcoming = slices.Clone(c.frames), slices.Clone(c.sizes), slices.Clone(c.upcoming)
		w, s := &c.replica, &c.guns
		w.rounds, w.waypoints = slices.Clone(w.rounds), slices.Clone(w.waypoints)
		w.walls = newClientWalls(space)
		w.walls.starting = true
		w.movers = clientMovers{slices.Clone(w.movers.all), maps.Clone(w.movers.index)}
		s.loadout, s.sent = cloneLoadout(s.loadout), slices.Clone(s.sent)
		s.unanswered = slices.Clip(slices.Clone(s.unanswered))
		pellets := slices.Clone(s.unanswered[0].pellets)
		for i := range pellets {
			pellets[i].path = slices.Clone(pellets[i].path)
		}
		s.unanswered[0].pellets, last = pellets, &c
		return &c
	}
}

func cloneLoadout(l loadout) loadout {
	l.Guns, l.Pools = slices.Clone(l.Guns), slices.Clone(l.Pools)
	for slot, g := range l.Guns {
		if g != nil {
			l.Guns[slot] = new(*g)
		}
	}
	return l
}

// peers is like clients, for the server's end.
func peers(t testing.TB) func() *Peer {
	r, p := skirmish(t)
	world, saved, steps := must(r.world.AppendSnapshot(nil)), *p.peer, r.server.steps
	return func() *Peer {
		check(r.world.Restore(world))
		r.server.startAfresh()
		*p.peer, r.server.steps = saved, steps
		cloneLink(&p.peer.channel)
		p.peer.guns.loadout, p.peer.trail = cloneLoadout(saved.guns.loadout), nil
		return p.peer
	}
}

// stir makes the next tick of a skirmish one with every type of record.
func stir(r *rig, p *player) {
	space, fire := r.world.Space(), func(s salvo.Shot) { must(r.world.Fire(s)) }
	all := slices.Collect(space.All())
	check(space.Remove(all[0]))
	check(space.Move(all[1], salvo.V(0, 0.5)))
	check(space.Move(all[3], salvo.V(-5, -5.1)))
	must(space.AddAll([]spatial.Collider{
		{Shape: spatial.Box(salvo.V(3, 3), salvo.V(4, 4)), Material: "ice", ID: 3, User: 4},
		{Shape: spatial.Circle(salvo.V(-3, 9), 1), Link: true, ToFloor: 1},
		{Shape: spatial.Capsule(salvo.V(-3, -9), salvo.V(3, -9), 1), Material: "metal"},
	}))
	check(space.Teleport(p.body, salvo.V(0, 4.5)))
	fire(salvo.Shot{Kind: "bolt", From: salvo.V(1, 2), Dir: east, Delay: 2.5}) // of a kind that is then replaced
	fire(salvo.Shot{Kind: "rifle", From: salvo.V(-5, 5.5), Dir: east, User: 9})
	fire(salvo.Shot{Kind: "sniper", From: salvo.V(-5, 4.5), Dir: east})
	fire(salvo.Shot{Kind: "rifle", From: salvo.V(-3, 7), Dir: salvo.V(0, 1)})
	fire(salvo.Shot{Kind: "thrown", From: salvo.V(0, -7.8), Dir: salvo.V(1, -1), Velocity: east, Speed: 30})
	fire(salvo.Shot{Kind: "explosive", From: salvo.V(11.99, 0), Dir: east, Delay: -2.5})
	fire(salvo.Shot{Kind: "explosive", From: salvo.V(-40, 0), Dir: salvo.V(-1, 0), Range: 1})
	fire(salvo.Shot{Kind: "bolt", From: salvo.V(2, -2), Dir: east, Height: 0.01, Climb: -3})
	must(r.world.Explode(salvo.Explosion{Position: salvo.V(1, 4), Radius: 3, Damage: 5, Height: 1}))
	must(space.Add(spatial.Collider{Shape: spatial.Circle(east, 1), Position: salvo.V(-9, 9), Angle: 3, Spin: 9, Top: 1, Sensor: true}))
	changed := testArsenal()
	changed.Kinds[0].Drag = 2
	r.world.AddSystem(func(b salvo.Batch) { b.Velocity[0].Y++ })
	r.server.tracker.tracks[1].plain = false // so that it enters by its state
	changed.Weapons[0].Magazine, changed.Weapons[0].AmmoPool = 5, "bolts"
	check(r.world.SetArsenal(changed))
	tuned := changed.Weapons[0]
	tuned.ChargeTime = 1
	check(errors.Join(p.peer.SetWeapon(0, tuned), p.peer.SetReserve("bolts", 9), p.peer.SetIgnore(layers.Movement)))
	must(p.peer.RemoveGun(1))
}

// seedFrames returns frames that fit a skirmish: a few records each, since a short input is quicker to mutate.
func seedFrames(t testing.TB) (frames [][]byte) {
	seen := map[recordType]bool{}
	for _, prepare := range []func(*rig, *player){func(*rig, *player) {}, stir} {
		r, p := skirmish(t)
		prepare(r, p)
		start := p.peer.frame
		r.server.Step()
		in := start
		in.Coder = bitpack.Reader(p.peer.frame.Data, bitpack.Newest)
		in.begin(r.world.Tick() - 1)
		var records []record
		for !in.Done() {
			var m record
			in.record(&m)
			records, seen[m.typ] = append(records, m), true
		}
		check(in.Err)
		for _, m := range records {
			out := start
			out.Coder = bitpack.Coder{Version: bitpack.Newest}
			out.begin(in.tick)
			for _, other := range records {
				if other.id == m.id && (m.id != salvo.ID{} || reflect.DeepEqual(other, m)) {
					out.record(&other)
				}
			}
			frames = append(frames, out.Data)
		}
		frames = append(frames, p.peer.frame.Data)
	}
	for typ, data := range map[recordType][]byte{recordDismissal: []byte("bye"), recordRemovals: {0b010_010_00}} {
		out := frameCoder{Coder: bitpack.Coder{Version: bitpack.Newest}}
		out.record(&record{typ: typ, data: data})
		frames, seen[typ] = append(frames, out.Data), true
	}
	if len(seen) != int(recordTypes) {
		t.Fatalf("the seeds have only the records %v", seen)
	}
	return frames
}

// runClient runs a client on, and checks what it shows.
func runClient(t *testing.T, c *Client) {
	c.SetTrigger(true)
	for range 4 {
		c.Advance(40 * time.Millisecond)
		c.Flush(func(packet []byte) { mustParse(t, packet) })
		for _, gun := range c.AppendGuns(nil) {
			if gun.Ammo < 0 || c.Reserve(gun.Weapon.AmmoPool) < 0 {
				t.Fatalf("it has the gun %+v", gun)
			}
		}
		for _, body := range c.Bodies() {
			if !body.Body || !finite(body.Position.X) || !finite(body.Position.Y) || !finite(body.Angle) {
				t.Fatalf("it shows the body %+v", body)
			}
		}
		if c.Err() != nil && len(c.AppendConfirmed(c.Rounds())) > 0 {
			t.Fatalf("it has rounds after: %v", c.Err())
		}
	}
}

// runServer runs the server of a skirmish on, and checks that the client has gained nothing.
func runServer(t *testing.T, p *Peer) {
	s := p.server
	for range 2 {
		s.Step()
		p.Flush(func(packet []byte) { mustParse(t, packet) })
	}
	// There is the first round, and time for one shot, which may be a volley of 14.
	if s.world.Len() > 15 || len(p.channel.In.Data) > commandWindow {
		t.Fatalf("the server has %d rounds, and %d of the client's bytes", s.world.Len(), len(p.channel.In.Data))
	}
}

func mustParse(t testing.TB, packet []byte) (p reliable.DataPacket) {
	tag, c, err := reliable.Unseal(packet)
	if err == nil && reliable.IsData(tag) {
		p.Code(&c)
		err = c.Finish()
	}
	if err != nil {
		t.Fatalf("% x was sent: %v", packet, err)
	}
	return p
}

// offer checks that each packet is either taken, or dropped whole and counted. It adds their checksums.
func offer(t *testing.T, l *reliable.Channel, receive func([]byte) error, bodies ...[]byte) {
	for _, body := range bodies {
		want := *l
		want.Malformed, want.BytesReceived = want.Malformed+1, want.BytesReceived+uint64(len(body)+4)
		if err := receive(resealed(body)); err != nil && !reflect.DeepEqual(*l, want) {
			t.Fatalf("it was not dropped whole and counted: %v", err)
		}
	}
}

// seedPackets adds pairs of packets that an end might send next, out of order.
func seedPackets(f *testing.F, l *reliable.Channel, t terms, tag byte) {
	body := func(packet []byte) []byte { return slices.Clone(packet[:len(packet)-4]) }
	data := func(p reliable.DataPacket) (b []byte) {
		l.Send(&p, func(packet []byte) { b = body(packet) })
		return b
	}
	from := l.Out.Sent
	l.Out.Put(itemMessage, []byte("hello"))
	l.Out.Sent = l.Out.End()
	middle := l.Out.Sent - 3
	head, tail := l.Out.Piece(from, middle), l.Out.Piece(middle, l.Out.Sent)
	f.Add(data(reliable.DataPacket{Pieces: [reliable.MaxPieces]reliable.Piece{tail}, NumPieces: 1}), data(reliable.DataPacket{Pieces: [reliable.MaxPieces]reliable.Piece{head}, NumPieces: 1}))
	l.In.Arrived, l.In.Known = l.In.Arrived-min(l.In.Arrived, 9), l.In.Arrived
	f.Add(data(reliable.DataPacket{Restart: middle}), data(reliable.DataPacket{Pieces: [reliable.MaxPieces]reliable.Piece{tail, head}, NumPieces: 2}))
	other := t
	other.newest++
	f.Add(body(t.packet(new(bitpack.Coder), tag)), body(other.packet(new(bitpack.Coder), tag)))
}

func FuzzServerPackets(f *testing.F) {
	_, p := skirmish(f)
	seedPackets(f, &p.channel, p.terms, tagHello)
	next := peers(f)
	fuzzing.Run(f, func(t *testing.T, first, second []byte) {
		peer := next()
		stranger := must(peer.server.Accept())
		defer stranger.Close()
		for _, p := range []*Peer{peer, stranger} {
			offer(t, &p.channel, p.Receive, first, second)
			runServer(t, p)
		}
	})
}

func FuzzClientPackets(f *testing.F) {
	_, p := skirmish(f)
	seedPackets(f, &p.peer.channel, p.terms, tagRefusal)
	next := clients(f)
	fuzzing.Run(f, func(t *testing.T, first, second []byte) {
		c := next()
		for range 2 {
			offer(t, &c.channel, c.Receive, first, second)
			runClient(t, c)
			c.Reconnect()
		}
	})
}

func versionOf(old bool) bitpack.Version {
	if old {
		return bitpack.Version1
	}
	return bitpack.Newest
}

// FuzzCommands gives a server three commands, in place of the player's volley.
func FuzzCommands(f *testing.F) {
	_, p := skirmish(f)
	for _, old := range []bool{false, true} {
		encode := func(m command) []byte {
			m.edition, m.seen = p.guns.edition, p.time
			c := bitpack.Coder{Version: versionOf(old)}
			m.code(&c)
			return c.Data
		}
		fire := encode(command{aim: salvo.Aim{From: salvo.V(0.5, 0), Dir: east, Muzzle: east, Velocity: salvo.V(0, 20)}})
		f.Add(old, fire, encode(command{typ: commandReload}), fire)
		f.Add(old, encode(command{typ: commandDraw, slot: 1}), fire, fire)
		f.Add(old, encode(command{typ: commandHold}), encode(command{aim: salvo.Aim{Dir: east, Height: 1, Climb: 2}}), fire)
	}
	next := peers(f)
	fuzzing.Run(f, func(t *testing.T, old bool, first, second, third []byte) {
		peer := next()
		peer.channel.Version = versionOf(old)
		var out reliable.Outbox
		for _, body := range [][]byte{first, second, third} {
			out.Put(itemCommand, body)
		}
		peer.channel.In = reliable.Inbox{Window: commandWindow}
		peer.channel.In.Put(reliable.Piece{Offset: 0, Data: out.Data})
		runServer(t, peer)
	})
}

// FuzzFrames gives a client two frames. The second may follow a sync.
func FuzzFrames(f *testing.F) {
	sync := bitpack.Coder{Version: bitpack.Newest}
	(&syncItem{tick: 5, exponent: -5}).code(&sync)
	for _, frame := range seedFrames(f) {
		f.Add(false, frame, []byte{}, []byte{})
		f.Add(true, frame, []byte{}, []byte{}) // the older records are alike in both versions
	}
	f.Add(false, []byte{}, sync.Data, []byte{})
	next := clients(f)
	fuzzing.Run(f, func(t *testing.T, old bool, first, sync, second []byte) {
		c := next()
		c.channel.Version = versionOf(old)
		give := func(typ reliable.ItemType, body []byte) {
			var out reliable.Outbox
			out.Put(typ, body)
			c.channel.In.Put(reliable.Piece{Offset: c.channel.In.Arrived, Data: out.Data})
		}
		give(itemFrame, first)
		if runClient(t, c); len(sync) > 0 {
			give(itemSync, sync)
		}
		give(itemFrame, second)
		runClient(t, c)
	})
}
