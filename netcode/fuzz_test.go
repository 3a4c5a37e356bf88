package netcode

import (
	"slices"
	"testing"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/netcode/lag"
	"github.com/salvo-sim/salvo/spatial"
)

// skirmish returns a rig whose player is in step and has rounds in flight.
func skirmish(t testing.TB) (*rig, *player) {
	r := newRig(t, wallAt(8, "glass"), wallAt(12, "concrete"))
	p := r.join(salvo.Vec{}, lag.Conditions{}, "thrown", "gauge")
	must(r.world.Fire(salvo.Shot{Kind: "bolt", From: salvo.V(1, 1), Dir: east}))
	r.run(4)
	p.tap()
	r.run(1)
	return r, p
}

// traffic returns what each end of a skirmish goes on to send: packets without their checksums, and its stream.
func traffic(t testing.TB) (up, down [][]byte, commands, frames []byte) {
	r, p := skirmish(t)
	check(p.SwitchGun(1))
	check(p.Send([]byte("hello")))
	p.command(command{typ: commandReload, seen: p.time})
	p.claim(0, salvo.Aim{Dir: east, Muzzle: east})
	commands = slices.Clone(p.link.out.data[p.link.out.sent-p.link.out.base:])
	p.Advance(tickTime)
	p.Flush(func(packet []byte) { up = append(up, slices.Clone(packet[:len(packet)-4])) })

	must(r.world.Space().Add(spatial.Collider{Shape: spatial.Box(salvo.V(3, 3), salvo.V(4, 4)), Material: "ice"}))
	for _, k := range r.world.Arsenal().Kinds {
		must(r.world.Fire(salvo.Shot{Kind: k.Name, From: salvo.V(-1, 1), Dir: east, Delay: -2.5, Pellets: len(k.Name) % 3, Spread: 3}))
		must(r.world.Fire(salvo.Shot{Kind: k.Name, From: salvo.V(-40, 1), Dir: salvo.V(-1, 0)}))
	}
	check(p.peer.Arm("rifle"))
	out, sent := &p.peer.link.out, p.peer.link.out.sent
	r.server.Step()
	p.peer.Flush(func(packet []byte) { down = append(down, slices.Clone(packet[:len(packet)-4])) })
	r.server.replaced = true
	frames = slices.Clone(out.data[sent-out.base:])
	r.server.Step()
	frames = append(frames, out.data...)

	hello, refusal := p.terms.packet(new(coder), tagHello), p.terms.packet(new(coder), tagRefusal)
	return append(up, hello[:len(hello)-4]), append(down, refusal[:len(refusal)-4]), commands, frames
}

// fuzzServer gives each input the peer of a skirmish, and then runs the server on.
func fuzzServer(f *testing.F, feed func(t *testing.T, peer *Peer, input []byte)) {
	r, p := skirmish(f)
	world, saved := must(r.world.AppendSnapshot(nil)), *p.peer
	f.Fuzz(func(t *testing.T, input []byte) {
		check(r.world.Restore(world))
		r.server.startAfresh()
		*p.peer = saved
		p.peer.link.out.data, p.peer.link.in.data = slices.Clone(saved.link.out.data), slices.Clone(saved.link.in.data)
		p.peer.holster.guns, p.peer.link.in.ahead, p.peer.trail = slices.Clone(saved.holster.guns), nil, nil
		feed(t, p.peer, input)
		for range 2 {
			r.server.Step()
			p.peer.Flush(func(packet []byte) {
				if _, _, err := unseal(packet); err != nil {
					t.Fatal(err)
				}
			})
		}
		// Each of its two guns can have fired once or twice, and a volley is 14.
		if r.world.Len() > 32 || len(p.peer.link.in.data) > commandWindow {
			t.Fatalf("the server has %d rounds, and %d of the client's bytes", r.world.Len(), len(p.peer.link.in.data))
		}
	})
}

// fuzzClient gives each input the client of a skirmish, and then runs that on.
func fuzzClient(f *testing.F, feed func(t *testing.T, c *Client, input []byte)) {
	_, p := skirmish(f)
	saved := *p.Client
	f.Fuzz(func(t *testing.T, input []byte) {
		c := saved
		c.link.out.data, c.link.in.data = slices.Clone(c.link.out.data), slices.Clone(c.link.in.data)
		c.frames, c.sizes, c.upcoming = slices.Clone(c.frames), slices.Clone(c.sizes), slices.Clone(c.upcoming)
		c.replica.rounds, c.replica.waypoints = slices.Clone(c.replica.rounds), slices.Clone(c.replica.waypoints)
		c.shooter.holster.guns, c.shooter.unanswered = slices.Clone(c.shooter.holster.guns), slices.Clone(c.shooter.unanswered)
		feed(t, &c, input)
		c.SetTrigger(true)
		for range 3 {
			c.Advance(40 * time.Millisecond)
			c.Flush(func([]byte) {})
		}
		if c.Err() != nil && len(c.AppendConfirmed(c.Rounds())) > 0 {
			t.Fatalf("it has rounds after: %v", c.Err())
		}
	})
}

// offer checks that a packet is either taken, or dropped whole and counted.
func offer(t *testing.T, l *link, receive func([]byte) error, body []byte) {
	before := *l
	if err := receive(resealed(body)); err != nil && (l.in.whole != before.in.whole || l.out.acked != before.out.acked || l.Malformed != 1) {
		t.Fatalf("it was not dropped whole and counted: %v", err)
	}
}

func FuzzServerPacket(f *testing.F) {
	up, _, _, _ := traffic(f)
	for _, body := range up {
		f.Add(body)
	}
	fuzzServer(f, func(t *testing.T, p *Peer, body []byte) { offer(t, &p.link, p.Receive, body) })
}

func FuzzCommands(f *testing.F) {
	_, _, commands, _ := traffic(f)
	f.Add(commands)
	fuzzServer(f, func(_ *testing.T, p *Peer, stream []byte) { p.link.in.put(piece{p.link.in.whole, stream}) })
}

func FuzzClientPacket(f *testing.F) {
	_, down, _, _ := traffic(f)
	for _, body := range down {
		f.Add(body)
	}
	fuzzClient(f, func(t *testing.T, c *Client, body []byte) { offer(t, &c.link, c.Receive, body) })
}

func FuzzFrames(f *testing.F) {
	_, _, _, frames := traffic(f)
	f.Add(frames)
	in := inbox{window: maxWindow}
	in.put(piece{0, frames})
	_, _, _, err := in.take()
	check(err)
	f.Add(frames[:in.taken])
	fuzzClient(f, func(_ *testing.T, c *Client, stream []byte) { c.link.in.put(piece{c.link.in.whole, stream}) })
}
