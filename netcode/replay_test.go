package netcode

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
	"github.com/salvo-sim/salvo/netcode/internal/reliable"
)

// v1-match.txt is a match between the client and server of release 1, over a lossy
// line: the client's packets by the tick at which they came, the server's notices,
// and what the client played. It is never to be recorded again.
func TestRecordedVersion1MatchPlaysTheSame(t *testing.T) {
	packets, want := readMatch()
	r := newRig(t, wallAt(8, "glass"), wallAt(20, "concrete"), doorAt(salvo.V(-1, -6)))
	space := r.world.Space()
	walls := slices.Collect(space.All())
	peer := must(r.server.Accept())
	peer.SetBody(r.addBody(salvo.Vec{}, 0.4, 1))
	check(peer.Arm("rifle", "gauge"))
	target := r.addBody(salvo.V(12, 0), 0.4, 2)

	listener := must(NewClient(r.load(salvo.Config{}), ClientConfig{}))
	listener.channel.Version = bitpack.Version1
	pretendToHaveSent(&listener.channel)
	var notices, played []string
	for tick := range 300 {
		for _, packet := range packets[tick] {
			check(peer.Receive(withAckUpTo(t, packet, peer.channel.Out.Sent)))
		}
		check(space.Move(target, salvo.V(12, float32(min(tick%64, 64-tick%64)-16)/16)))
		if tick >= 100 && tick < 132 {
			check(space.Move(walls[2], salvo.V(float32(tick-99)/8-1, -6)))
		}
		if tick == 90 {
			check(space.Remove(walls[0]))
		}
		if tick%40 == 20 {
			must(r.world.Fire(salvo.Shot{Kind: "9mm", From: salvo.V(0, 1), Dir: salvo.V(0.1, -1), User: 9, Lifetime: 0.1}))
		}
		r.server.Step()
		for _, n := range r.server.Notices() {
			notices = append(notices, fmt.Sprintln("notice", tick, n.Type, n.ShotNumber, n.Seen, n.Refusal, n.Shot.Delay, n.ID, string(n.Message)))
		}
		peer.Flush(func(packet []byte) { check(listener.Receive(packet)) })
		for _, e := range listener.Advance(tickTime) {
			if e.Type != Synced {
				played = append(played, fmt.Sprintf("event %d %v %v %v %s %s %v %v %d (%.1f, %.1f)",
					int(e.Time), e.Type, e.Role, e.ID, e.Kind, e.Material, e.Outcome, e.End, e.ColliderUser, e.Position.X, e.Position.Y))
			}
		}
	}
	check(errors.Join(peer.Err(), listener.Err()))
	// Within a tick, the order of events depends on the client's frames.
	got := trimmed(append(notices, played...))
	slices.Sort(got)
	slices.Sort(want)
	sameLines(t, got, want)
}

func readMatch() (packets map[int][][]byte, outcome []string) {
	packets = map[int][][]byte{}
	for line := range strings.Lines(string(must(os.ReadFile("testdata/v1-match.txt")))) {
		var tick int
		var packet []byte
		if _, err := fmt.Sscanf(line, "packet %d %x", &tick, &packet); err == nil {
			packets[tick] = append(packets[tick], packet)
		} else {
			outcome = append(outcome, strings.TrimSpace(line))
		}
	}
	return packets, outcome
}

// withAckUpTo fits a recorded packet to a server whose stream is not byte for byte the recorded one's.
func withAckUpTo(t *testing.T, packet []byte, sent uint64) []byte {
	p := mustParse(t, packet)
	if p.Acked <= sent {
		return packet
	}
	p.Acked, p.NumGaps = sent, 0
	var c bitpack.Coder
	c.Bits(uint64(packet[0]), 8)
	p.Code(&c)
	return reliable.Seal(&c)
}
