package netcode

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
	"github.com/salvo-sim/salvo/netcode/lag"
)

var clean = lag.Conditions{Latency: 50 * time.Millisecond}

// bytesASecond runs a rig for five seconds, and returns what a player was sent in whole packets.
func (r *rig) bytesASecond(p *player) float64 {
	const seconds = 5
	before := p.peer.Stats().BytesSent
	r.run(seconds * 60)
	return float64(p.peer.Stats().BytesSent-before) / seconds
}

func atMost(t *testing.T, what string, got, limit float64) {
	t.Helper()
	t.Logf("%s: %.1f", what, got)
	if !(got > 0 && got <= limit) {
		t.Errorf("%s: got %.1f, want at most %g", what, got, limit)
	}
}

func TestWholePacketBytesOfARifleShot(t *testing.T) {
	r := newRig(t, wallAt(25, "concrete"))
	p := r.join(salvo.V(0, 10), clean)
	r.run(90)
	idle := r.bytesASecond(p)
	const shotsASecond = 12
	r.before = func() {
		if tick := r.world.Tick(); tick%(60/shotsASecond) == 0 {
			must(r.world.Fire(salvo.Shot{Kind: "rifle", From: salvo.V(-3.21, 0.77), Dir: east.Rotate(-float32(tick % 23)), User: 40}))
		}
	}
	atMost(t, "bytes a shot", (r.bytesASecond(p)-idle)/shotsASecond, 25)
	if hits := len(p.heard(Hit)); hits < 55 {
		t.Errorf("only %d hits arrived", hits)
	}
}

func TestBytesOfFiftyHomingMissiles(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for name, steer := range map[string]func(v, toTarget salvo.Vec) salvo.Vec{
		"blending": func(v, to salvo.Vec) salvo.Vec { return v.Unit().Lerp(to.Unit(), 0.08).Unit().Scale(15) },
		"pulled":   func(v, to salvo.Vec) salvo.Vec { return v.Add(to.Unit().Scale(0.5)) },
		"erratic": func(v, to salvo.Vec) salvo.Vec {
			side := v.X*to.Y - v.Y*to.X
			return v.Rotate(float32(math.Copysign(3+4*rng.Float64(), float64(side))))
		},
	} {
		for _, drag := range []float32{0, 0.3} {
			r := newRig(t)
			missile := salvo.NewKind("missile", 15)
			missile.Drag = drag
			check(r.world.Register(missile, salvo.Factory{Steer: func(b salvo.Batch) {
				target := salvo.V(8, 0).Rotate(float32(b.World.Tick()))
				for _, row := range b.Rows {
					b.Velocity[row] = steer(b.Velocity[row], target.Sub(b.Position[row]))
				}
			}}))
			p := r.join(salvo.V(0, 25), clean)
			old := r.join(salvo.V(0, -25), clean).speakVersion1()
			check(r.world.Space().SetMask(p.body, layers.On(0)))
			check(r.world.Space().SetMask(old.body, layers.On(0)))
			for i := range 50 {
				must(r.world.Fire(salvo.Shot{Kind: "missile", Dir: east.Rotate(float32(7 * i))}))
				r.run(2)
			}
			late := r.join(salvo.V(0, 24), rough)
			check(r.world.Space().SetMask(late.body, layers.On(0)))
			atMost(t, fmt.Sprintf("bytes a second, %s with drag %g", name, drag), r.bytesASecond(p), 20_000)
			for _, p := range r.players {
				equal(t, "missiles held", len(p.AppendConfirmed(nil)), 50)
			}
		}
	}
}

func TestSteeringIsExact(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	number := func() float32 {
		return []float32{0, float32(math.Copysign(0, -1)), math.MaxFloat32, 1e-42, rng.Float32() - 0.5, -900 * rng.Float32()}[rng.IntN(6)]
	}
	for range 5000 {
		from, to := salvo.V(number(), number()), salvo.V(number(), number())
		last := turnBetween(salvo.V(number(), number()), from)
		sent := steeringOf(from, to, last)
		var w bitpack.Coder
		sent.code(&w)
		var got steering
		r := bitpack.Reader(w.Data, bitpack.Newest)
		got.code(&r)
		check(r.Finish())
		if v := got.velocity(from, last); ordinal(v.X) != ordinal(to.X) || ordinal(v.Y) != ordinal(to.Y) {
			t.Fatalf("from %v after %v, %v arrives as %v", from, last, to, v)
		}
	}
}

func TestFewerPacketsThanTicks(t *testing.T) {
	for _, rate := range []float64{10, 20, 30} {
		r := newRigWith(t, ServerConfig{PacketRate: rate, MaxRewind: time.Second}, wallAt(20, "concrete"))
		p := r.join(salvo.Vec{}, clean, "rifle")
		p.config.PacketRate = rate
		r.run(240)
		p.SetTrigger(true)
		down, up := 0, 0
		for range 120 {
			r.server.Step()
			r.shots = append(r.shots, r.server.Notices()...)
			p.peer.Flush(func(packet []byte) { down++; p.down.Send(packet) })
			p.down.Advance(tickTime, func(packet []byte) { check(p.Receive(packet)) })
			p.Advance(tickTime)
			p.Flush(func(packet []byte) { up++; p.up.Send(packet) })
			p.up.Advance(tickTime, func(packet []byte) { check(p.peer.Receive(packet)) })
			if p.Time() > float64(p.Confirmed()) {
				t.Fatalf("at %g packets a second the client has run out of frames", rate)
			}
		}
		equal(t, "packets down and up in two seconds", [2]int{down, up}, [2]int{int(2 * rate), int(2 * rate)})
		if len(r.shots) < 15 {
			t.Errorf("only %d shots arrived", len(r.shots))
		}
		for _, n := range r.shots {
			if fired := float64(n.ID.Tick()) + float64(n.Shot.Delay); n.Refusal != 0 || fired != n.Seen {
				t.Fatalf("at %g packets a second a shot was not fired when its player saw it: %+v", rate, n)
			}
		}
	}
}
