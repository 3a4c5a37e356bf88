package netcode

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/testkit/dump"
	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
	"github.com/salvo-sim/salvo/spatial"
)

// The files are a session of version 2, and what it means. They are never to be recorded again.
// No server runs here, so the only simulation that they pin is the free flight of docs/wire.md.
func TestVersion2StillDecodes(t *testing.T) {
	packets := storedPackets("testdata/v2-packets.txt")
	r := newRig(t, storedLevel2()...)
	peer := must(r.server.Accept())
	check(peer.Receive(packets["hello"][0]))
	equal(t, "phase after the hello", peer.phase, joining)
	equal(t, "version", peer.channel.Version, bitpack.Version2)

	l := listen(t, r, packets["server"])
	sameLines(t, append(readCommands(t, packets["client"], bitpack.Version2), l.lines...), storedLines("testdata/v2-meaning.txt"))
	for typ := range recordExplosion + 1 {
		if !l.seen[typ] {
			t.Errorf("the session has no record of type %d", typ)
		}
	}
}

func storedLevel2() []spatial.Collider {
	return []spatial.Collider{wallAt(8, "glass"), wallAt(12, "concrete"), wallAt(-60, "wood"), doorAt(salvo.V(-1, -6))}
}

// A listener writes down all that a client is told.
type listener struct {
	*Client
	lines []string
	last  map[string]string // what was last written of each part of its state
	seen  map[recordType]bool
}

// listen applies each frame as it arrives, so that the result does not depend on how a client keeps time.
func listen(t *testing.T, r *rig, packets [][]byte) *listener {
	l := &listener{Client: must(NewClient(r.load(salvo.Config{}), ClientConfig{})), last: map[string]string{}, seen: map[recordType]bool{}}
	pretendToHaveSent(&l.channel)
	for _, packet := range packets {
		p := mustParse(t, packet)
		l.write("data", p.Sequence, p.Repeats, p.Stamp, p.Echo, p.Acked, p.Gaps[:p.NumGaps], p.Sent, p.Restart)
		check(errors.Join(l.Receive(packet), l.read()))
		l.noteRecords()
		l.time = startOf(l.newest())
		if err := l.applyDue(); err != nil {
			l.write("error", err)
			break
		}
		l.writeEvents()
		l.writeState()
	}
	return l
}

func (l *listener) write(words ...any) {
	l.lines = append(l.lines, trimmed([]string{fmt.Sprintln(words...)})...)
}

func (l *listener) writeIfChanged(part string, state any) {
	if text := dump.Fields(state); text != l.last[part] {
		l.last[part] = text
		l.write(part, text)
	}
}

// noteRecords notes the types in the frames that wait, and writes down any arsenal.
func (l *listener) noteRecords() {
	in, frames := l.replica.coder, l.frames
	for i, size := range l.sizes {
		in.Coder, frames = l.reader(frames[:size]), frames[size:]
		in.begin(l.replica.confirmed + uint64(i))
		for !in.Done() && in.Err == nil {
			var m record
			in.record(&m)
			l.seen[m.typ] = true
			if m.typ == recordArsenal { // the client's world would add today's built-in entries
				var a salvo.Arsenal
				check(a.UnmarshalBinary(m.data))
				l.write("arsenal", a.Hash())
			}
		}
	}
}

func (l *listener) writeEvents() {
	for _, e := range append(l.events, l.upcoming...) {
		e.Wall = 0 // which handle a wall gets is no part of the format
		l.write("event", dump.Fields(e))
	}
	l.events, l.upcoming = nil, nil
}

func (l *listener) writeState() {
	l.writeIfChanged("delay", l.delay)
	l.writeIfChanged("ignore", l.guns.ignore)
	l.writeIfChanged("bolts", l.Reserve("bolts"))
	for slot, g := range l.AppendGuns(nil) {
		l.writeIfChanged(fmt.Sprint("gun ", slot), salvo.GunState{
			Weapon: g.Weapon, Ammo: g.Ammo, Reloading: g.Reloading, Wait: g.Wait, Shots: g.Shots, Stowed: g.Stowed, Spread: g.Spread, Holding: g.Holding,
		})
	}

	var walls []string
	for h := range l.world.Space().All() {
		walls = append(walls, dump.Fields(must(l.world.Space().Collider(h))))
	}
	slices.Sort(walls)
	for _, wall := range walls {
		if l.last[wall] == "" {
			l.last[wall] = wall
			l.write("wall", wall)
		}
	}
	l.writeIfChanged("walls", len(walls))
	l.bodies = nil
	l.drawBodies()
	l.writeIfChanged("bodies", l.Bodies())
	for _, r := range l.AppendConfirmed(nil) {
		l.writeIfChanged(fmt.Sprint("round ", r.ID), Round{Role: r.Role, Kind: r.Kind, User: r.User, Position: r.Position, Velocity: r.Velocity, Floor: r.Floor, Height: r.Height})
	}
}
