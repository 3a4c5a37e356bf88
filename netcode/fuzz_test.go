package netcode

import (
	"bytes"
	"math/rand/v2"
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
	check(p.Draw(1))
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

// survive checks that whatever one client has sent, another is unharmed.
func survive(t *testing.T, r *rig, sender *player) {
	r.players = nil
	other := r.join(salvo.V(0, 3), lag.Conditions{})
	r.before = func() {
		sender.peer.Flush(func(packet []byte) {
			if len(packet) > MaxPacket {
				t.Fatalf("a packet of %d bytes", len(packet))
			}
		})
	}
	r.run(4)
	if other.checked == 0 || len(sender.peer.link.in.data) > commandWindow {
		t.Fatalf("the other client had %d rounds, and the server holds %d bytes", other.checked, len(sender.peer.link.in.data))
	}
}

func FuzzServerPacket(f *testing.F) {
	up, _, _, _ := traffic(f)
	for _, body := range up {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		r, p := skirmish(t)
		before := p.peer.link.in.whole
		if err := p.peer.Receive(resealed(body)); err != nil && (p.peer.link.in.whole != before || p.peer.Stats().Malformed != 1) {
			t.Fatalf("it was not dropped whole and counted: %v", err)
		}
		survive(t, r, p)
	})
}

func FuzzCommands(f *testing.F) {
	_, _, commands, _ := traffic(f)
	f.Add(commands)
	f.Fuzz(func(t *testing.T, stream []byte) {
		r, p := skirmish(t)
		in := &p.peer.link.in
		in.put(piece{in.whole, stream})
		survive(t, r, p)
	})
}

// endure runs a client on, and checks that it shows nothing once it has failed.
func endure(t *testing.T, p *player) {
	p.SetTrigger(true)
	for range 4 {
		p.Advance(40 * time.Millisecond)
		p.Flush(func([]byte) {})
		if p.Err() != nil && len(p.AppendConfirmed(p.Rounds())) > 0 {
			t.Fatalf("it has rounds after: %v", p.Err())
		}
	}
}

func FuzzClientPacket(f *testing.F) {
	_, down, _, _ := traffic(f)
	for _, body := range down {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		_, p := skirmish(t)
		before := p.link.in.whole
		if err := p.Receive(resealed(body)); err != nil && (p.link.in.whole != before || p.Stats().Malformed != 1) {
			t.Fatalf("it was not dropped whole and counted: %v", err)
		}
		endure(t, p)
	})
}

func FuzzFrames(f *testing.F) {
	_, _, _, frames := traffic(f)
	f.Add(frames)
	in := inbox{window: maxWindow}
	in.put(piece{0, frames})
	_, _, _, err := in.take()
	check(err)
	f.Add(frames[:in.taken])
	f.Fuzz(func(t *testing.T, stream []byte) {
		_, p := skirmish(t)
		p.link.in.put(piece{p.link.in.whole, stream})
		endure(t, p)
	})
}

func TestStreamSurvivesAnyLine(t *testing.T) {
	for seed := range uint64(10) {
		rng := rand.New(rand.NewPCG(seed, 0))
		c := lag.Conditions{Latency: 200 * time.Millisecond, Jitter: 200 * time.Millisecond, Loss: 0.06 * float64(seed), Duplicate: 0.3, Reorder: 0.3}
		ends := [2]link{{in: inbox{window: commandWindow}}, {in: inbox{window: commandWindow}}}
		lines := [2]*lag.Line{must(lag.NewLine(c, seed)), must(lag.NewLine(c, ^seed))}
		var sent, got [][]byte
		for tick := 0; tick < 3000 && (tick < 100 || len(got) < len(sent)); tick++ {
			if tick < 100 {
				sent = append(sent, bytes.Repeat([]byte{byte(tick)}, rng.IntN(2<<rng.IntN(14))))
				ends[0].out.put(itemMessage, sent[tick])
			}
			for i := range ends {
				ends[i].now += tickTime
				ends[i].flush(lines[i].Send)
				lines[i].Advance(tickTime, func(packet []byte) {
					_, c, err := unseal(packet)
					check(err)
					check(ends[1-i].receive(&c, false))
				})
			}
			for _, body, ok, _ := ends[1].in.take(); ok; _, body, ok, _ = ends[1].in.take() {
				got = append(got, slices.Clone(body))
			}
		}
		if !slices.EqualFunc(got, sent, bytes.Equal) {
			t.Errorf("seed %d: %d of %d items arrived, or not as sent", seed, len(got), len(sent))
		}
	}
}

func TestLongestHeaderLeavesRoomForItsPieces(t *testing.T) {
	p := dataPacket{stamp: maxOffset, echo: maxOffset, acked: maxOffset - 32*maxWindow, sent: maxOffset, restart: maxOffset - maxWindow, nGaps: maxGaps, nPieces: maxPieces}
	for i := range p.gaps {
		from := p.acked + uint64(i+1)*2*maxWindow/maxGaps
		p.gaps[i] = span{from, from + maxWindow/maxGaps}
		p.pieces[i] = piece{p.sent - maxWindow, make([]byte, (pieceRoom-(maxPieces-1)*pieceHeader)/maxPieces+1)}
	}
	var c coder
	c.bits(tagData, 8)
	if p.code(&c); len(seal(&c)) > MaxPacket {
		t.Errorf("it takes %d bytes", len(c.data))
	}
}
