package match

import (
	"maps"
	"math"
	"slices"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/netcode"
)

// truth is what happened in the server's world, taken from the world itself
// and not from the netcode, and how the clients have measured up to it.
type truth struct {
	moments []moment // one a tick, oldest first
	rounds  map[salvo.ID]*life
	held    []netcode.Round

	drift                             float64
	checked, ghosts, repeated, missed uint64
}

// A moment is the world between two ticks.
type moment struct {
	tick    uint64
	rounds  []place // in order of ID
	players []place
}

type place struct {
	id                 salvo.ID
	position, velocity salvo.Vec
	floor              layers.Floor
}

// A life is the events that a round has had.
type life struct {
	events  [netcode.Muzzle]int // by type
	ended   uint64              // the tick, or 0
	foreran *player             // who showed its muzzle flash by prediction
}

// An effect is one type of event of one round.
type effect struct {
	id  salvo.ID
	typ netcode.EventType
}

// memorySeconds is longer than a client can lag without starting afresh.
const memorySeconds = 10

func (t *truth) life(id salvo.ID) *life {
	if t.rounds[id] == nil {
		t.rounds[id] = new(life)
	}
	return t.rounds[id]
}

func (t *truth) record(m *Match, events []salvo.Event) {
	world := m.Scene.World
	now, rows := moment{tick: world.Tick()}, world.Projectiles()
	for i, id := range rows.ID {
		now.rounds = append(now.rounds, place{id, rows.Position[i], rows.Velocity[i], rows.Floor[i]})
	}
	needed, memory := now.tick, uint64(memorySeconds*world.Rate())
	for _, p := range m.players {
		now.players = append(now.players, place{position: p.shooter.From, floor: p.shooter.Floor})
		needed = min(needed, p.confirmed)
	}
	t.moments = slices.DeleteFunc(append(t.moments, now), func(old moment) bool { return old.tick < needed || old.tick+memory < now.tick })

	for _, e := range events {
		l := t.life(e.ID)
		if l.events[e.Type]++; e.End != 0 {
			l.ended = now.tick
		}
	}
	for _, n := range m.Server.Notices() {
		if n.Type == netcode.NoticeShot && n.Refusal == 0 {
			t.life(n.ID).foreran = m.byPeer[n.Peer]
		}
	}
	if now.tick%memory == 0 {
		maps.DeleteFunc(t.rounds, func(_ salvo.ID, l *life) bool { return l.ended != 0 && l.ended+memory < now.tick })
		for _, p := range m.players {
			maps.DeleteFunc(p.played, func(e effect, _ int) bool { return t.rounds[e.id] == nil })
		}
	}
}

// check judges a client just after it has advanced.
func (t *truth) check(m *Match, player int, played []netcode.Event) {
	p := m.players[player]
	t.checkEffects(p, played)
	t.checkShown(p.client.Rounds(), p.client.Confirmed())
	for _, e := range played {
		if e.Type == netcode.Synced { // it holds nothing until its first frame has come too
			p.confirmed = uint64(e.Time)
		}
	}
	if p.client.Confirmed() == p.confirmed {
		return
	}
	p.confirmed = p.client.Confirmed()
	t.held = p.client.AppendConfirmed(t.held[:0])
	if i := slices.IndexFunc(t.moments, func(then moment) bool { return then.tick == p.confirmed }); i >= 0 {
		t.checkHeld(t.held, &t.moments[i], player, m.sight)
	} else {
		t.ghosts += uint64(len(t.held))
	}
}

// checkHeld compares a client's rounds with the server's of the same tick.
func (t *truth) checkHeld(held []netcode.Round, then *moment, player int, sight float32) {
	viewer := then.players[player]
	for _, actual := range then.rounds {
		for ; len(held) > 0 && held[0].ID.Compare(actual.id) < 0; held = held[1:] {
			t.ghosts++
		}
		if len(held) == 0 || held[0].ID != actual.id {
			// The margin is for the step that the player has taken in the tick.
			if actual.floor == viewer.floor && actual.position.Sub(viewer.position).Len() < 0.9*sight {
				t.missed++
			}
			continue
		}
		r := &held[0]
		if r.Floor != actual.floor {
			t.ghosts++
		}
		// An error of velocity counts as the drift that it would make in a second.
		t.drift = max(t.drift, distance(r.Position, actual.position), distance(r.Velocity, actual.velocity))
		t.checked++
		held = held[1:]
	}
	t.ghosts += uint64(len(held))
}

func distance(a, b salvo.Vec) float64 {
	return math.Hypot(float64(a.X)-float64(b.X), float64(a.Y)-float64(b.Y))
}

// checkShown finds rounds that are drawn after their end, or beside their own stand-in.
func (t *truth) checkShown(shown []netcode.Round, confirmed uint64) {
	for _, r := range shown {
		l := t.rounds[r.ID]
		switch {
		case r.Role == netcode.Predicted:
			if slices.ContainsFunc(shown, func(twin netcode.Round) bool { return twin.Role == netcode.Own && twin.ShotNumber == r.ShotNumber }) {
				t.ghosts++
			}
		case l != nil && l.ended != 0 && l.ended < confirmed && !r.Last:
			t.ghosts++
		}
	}
}

// checkEffects finds those that a client plays more often than they happened.
func (t *truth) checkEffects(p *player, played []netcode.Event) {
	for _, e := range played {
		switch {
		case e.Role == netcode.Heard && e.Type == netcode.Muzzle:
			if p.sounds++; p.sounds > p.peer.Stats().Sounds {
				t.repeated++
			}
		case e.Role == netcode.Proxy, e.Role == netcode.Own:
			t.count(p, &e)
		}
	}
}

func (t *truth) count(p *player, e *netcode.Event) {
	l, allowed := t.life(e.ID), 1
	switch {
	case e.Type < netcode.Muzzle:
		allowed = l.events[e.Type]
	case e.Type == netcode.Muzzle && l.foreran == p:
		allowed = 0
	}
	if p.played[effect{e.ID, e.Type}]++; p.played[effect{e.ID, e.Type}] > allowed {
		t.repeated++
	}
}
