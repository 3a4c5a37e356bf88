package netcode

import (
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
	"github.com/salvo-sim/salvo/netcode/internal/reliable"
	"github.com/salvo-sim/salvo/spatial"
)

// The files in testdata are a session of version 1, and what it means. They are never to be recorded again.
func TestVersion1StillDecodes(t *testing.T) {
	packets := storedPackets("testdata/v1-packets.txt")
	level := []spatial.Collider{wallAt(8, "glass"), wallAt(12, "concrete")}
	r := newRig(t, level...)
	client := must(NewClient(r.load(salvo.Config{}), ClientConfig{}))
	if check(client.Receive(packets["refusal"][0])); !errors.Is(client.Err(), ErrLevel) {
		t.Errorf("the refusal gave %v", client.Err())
	}
	peer := must(r.server.Accept())
	check(peer.Receive(packets["hello"][0]))
	equal(t, "phase after the hello", peer.phase, joining)

	client.Reconnect()
	got := append(readCommands(t, packets["client"], bitpack.Version1), playBack(t, client, packets["server"])...)
	sameLines(t, got, storedLines("testdata/v1-meaning.txt"))
}

func storedLines(path string) []string {
	return strings.Split(strings.ReplaceAll(strings.TrimSpace(string(must(os.ReadFile(path)))), "\r", ""), "\n")
}

// storedPackets returns those of a file, by the word that each line starts with.
func storedPackets(path string) map[string][][]byte {
	packets := map[string][][]byte{}
	for _, line := range storedLines(path) {
		from, digits, _ := strings.Cut(line, " ")
		packets[from] = append(packets[from], must(hex.DecodeString(digits)))
	}
	return packets
}

func sameLines(t *testing.T, got, want []string) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("line %d:\ngot  %s\nwant %s", i+1, got[i], want[i])
		}
	}
	equal(t, "lines", len(got), len(want))
}

// pretendToHaveSent lets a link take acknowledgements that were meant for another.
func pretendToHaveSent(l *reliable.Channel) {
	l.Out = reliable.Outbox{Base: reliable.MaxOffset, Sent: reliable.MaxOffset}
}

func readCommands(t *testing.T, packets [][]byte, version bitpack.Version) (lines []string) {
	in := reliable.Inbox{Window: commandWindow}
	for _, packet := range packets {
		p := mustParse(t, packet)
		for _, piece := range p.Pieces[:p.NumPieces] {
			in.Put(piece)
		}
	}
	for typ, body, ok, _ := in.Take(); ok; typ, body, ok, _ = in.Take() {
		if typ == itemMessage {
			lines = append(lines, fmt.Sprintf("message %q", body))
			continue
		}
		var m command
		c := bitpack.Reader(body, version)
		m.code(&c)
		check(c.Finish())
		lines = append(lines, fmt.Sprintln("command", m.typ, m.edition, m.seen, m.slot, m.aim.From, m.aim.Dir, m.aim.Muzzle, m.aim.Velocity, m.aim.Floor))
		if m.aim.Height != 0 || m.aim.Climb != 0 {
			lines = append(lines, fmt.Sprintln("height", m.aim.Height, "climb", m.aim.Climb))
		}
	}
	return trimmed(lines)
}

// playBack applies each frame as it arrives, so that the result does not depend on how a client keeps time.
func playBack(t *testing.T, c *Client, packets [][]byte) (lines []string) {
	pretendToHaveSent(&c.channel)
	for _, packet := range packets {
		p := mustParse(t, packet)
		lines = append(lines, fmt.Sprintln("data", p.Stamp, p.Echo, p.Acked, p.Gaps[:p.NumGaps], p.Sent, p.Restart))
		check(errors.Join(c.Receive(packet), c.read()))
		c.time = startOf(c.newest())
		check(c.applyDue())
		for _, e := range append(c.events, c.upcoming...) {
			lines = append(lines, fmt.Sprintln("event", e.Type, e.Time, e.Role, e.ID, e.ShotNumber, e.Kind, e.User, e.Position, e.Floor, e.Normal,
				e.Material, e.Outcome, e.End, e.Body, e.ColliderUser, e.Damage, e.Radius, e.Refusal, string(e.Message)))
		}
		c.events, c.upcoming = nil, nil
	}
	for _, r := range c.AppendConfirmed(nil) {
		lines = append(lines, fmt.Sprintln("round", r.Role, r.ID, r.Kind, r.User, r.Position, r.Velocity, r.Floor))
	}
	slot, gun := c.Gun()
	level := levelDigest(newClientWalls(c.world.Space()).level)
	return trimmed(append(lines, fmt.Sprintln("gun", slot, gun.Weapon.Name, gun.Ammo, gun.Shots), fmt.Sprintf("walls %016x", level)))
}

func trimmed(lines []string) []string {
	for i := range lines {
		lines[i] = strings.Join(strings.Fields(lines[i]), " ")
	}
	return lines
}
