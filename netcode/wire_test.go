package netcode

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
	"github.com/salvo-sim/salvo/netcode/internal/reliable"
	"github.com/salvo-sim/salvo/spatial"
)

func vectors() (lines []string) {
	add := func(name, value string) { lines = append(lines, fmt.Sprintf("%-9s %s", name, value)) }
	coded := func(name string, code func(*bitpack.Coder)) {
		var c bitpack.Coder
		code(&c)
		add(name, fmt.Sprintf("%x", c.Data))
	}
	coded("numbers", func(c *bitpack.Coder) {
		c.Golomb(0, 0, 0)
		c.Golomb(5, 0, 5)
		c.Golomb(300, 4, 300)
		c.Signed(-3, 2, 3)
	})
	wall := spatial.Collider{Shape: spatial.Segment(salvo.V(20, -5), salvo.V(20, 5)), Material: "wood"}
	var space spatial.Space
	wall = must(space.Collider(must(space.Add(wall))))
	coded("wall", func(c *bitpack.Coder) { codeWall(c, &wall) })
	level := levelDigest(newClientWalls(&space).level)
	add("level", fmt.Sprintf("%016x", level))
	add("hello", fmt.Sprintf("%x", terms{newest: 1, rate: 60, level: level}.packet(new(bitpack.Coder), tagHello)))
	coded("command", (&command{typ: commandFire, edition: 2, seen: momentOf(100.5), aim: salvo.Aim{From: salvo.V(1, 0), Dir: east}}).code)

	dart := salvo.NewKind("dart", 400)
	dart.Drag = 3
	k := newKind(dart, 60)
	add("arsenal", fmt.Sprintf("%x", k.encoded))
	l := launch{from: salvo.V(1.5, -2), aim: bearingOf(salvo.V(2, 1), aimBits), delay: momentOf(-1.75), pellets: 3, spread: 8, seed: 7}
	frame := frameCoder{grid: 1. / 32}
	frame.begin(100)
	id := components.NewID(100, 2)
	frame.record(&record{typ: recordLaunch, id: id, kind: kindRef{index: 1}, user: 9, launch: l})
	frame.record(&record{typ: recordEffect, id: id, effect: effect{
		typ: salvo.Hit, outcome: salvo.OutcomeStopped, end: salvo.EndStopped, time: 32, ahead: 450, normal: salvo.V(-1, 0), material: 1,
	}})
	add("frame", fmt.Sprintf("%x", frame.Data))
	end := reliable.Channel{Now: 5e9, Stamp: 1200, StampAt: 4991, In: reliable.Inbox{Arrived: 40, Known: 40}}
	end.Out.Put(itemFrame, frame.Data)
	end.Flush(func(packet []byte) { add("data", fmt.Sprintf("%x", packet)) })

	flier, f := must(newIntegrator(0)), flight{id: id, kind: k, state: l.pellet(k, 1)}
	for tick := range uint64(61) {
		if tick < 2 || tick == 60 {
			var words []string
			for _, x := range []float32{f.position.X, f.position.Y, f.velocity.X, f.velocity.Y, f.carry.X, f.carry.Y} {
				words = append(words, fmt.Sprintf("%08x", math.Float32bits(x)))
			}
			add(fmt.Sprint("flown ", tick), strings.Join(words, " "))
		}
		flier.fly([]*flight{&f}, 100+tick)
	}

	add("hello 2", fmt.Sprintf("%x", newTerms(60, level).packet(new(bitpack.Coder), tagHello)))
	frame.Reset(bitpack.Version2)
	frame.begin(100)
	for _, id := range []salvo.ID{components.NewID(90, 1), components.NewID(92, 0)} {
		frame.record(&record{typ: recordSteering, id: id, steering: steeringOf(salvo.V(3, 4), salvo.V(3.25, 3.75), turn{})})
	}
	add("steering", fmt.Sprintf("%x", frame.Data))
	frame.Reset(bitpack.Version2)
	frame.begin(100)
	history := poseHistory{{11}, {7}, {4}, {2}, {1}}
	for _, id := range []int{2, 5} {
		frame.record(&record{typ: recordStride, mover: id, stride: strideBetween(history.predict(), pose{16.5})})
	}
	add("strides", fmt.Sprintf("%x", frame.Data))
	coded("removals", func(c *bitpack.Coder) { codeRemovals(c, []bool{false, true, true, true, false, false}) })
	return lines
}

func TestVectorsOfTheManual(t *testing.T) {
	page, err := os.ReadFile("../docs/wire.md")
	if want := "```text\n" + strings.Join(vectors(), "\n") + "\n```"; !strings.Contains(string(page), want) {
		t.Errorf("docs/wire.md (%v) does not have\n%s", err, want)
	}
}

func TestBearings(t *testing.T) {
	for b := range 1 << aimBits {
		if got := bearingOf(bearing(b).dir(aimBits), aimBits); got != bearing(b) {
			t.Fatalf("%d comes back as %d", b, got)
		}
	}
	for tenths := range 3600 {
		dir := east.Rotate(float32(tenths) / 10)
		if got := bearingOf(dir, aimBits).dir(aimBits).Unit(); got.Sub(dir).Len() > 1.01/16384 {
			t.Fatalf("%v is sent as %v", dir, got)
		}
	}
}
