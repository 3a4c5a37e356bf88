package netcode

import (
	"cmp"
	"slices"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A tracker follows every round of a server's world, and who has been told of it.
//
// It flies each as a client would, and compares that with the world. So
// whatever bends a flight, be it a wall, a hook or the game, is corrected
// without having to be known about.
type tracker struct {
	server     *Server
	grid       grid
	integrator *integrator
	interests  interestGrid
	tracks     []track // in order of ID
	guesses    []guess
	flights    []*flight
	next       []int32 // by event: the following one of the same round, or none
	activity   activity
	radii      map[salvo.ID]float32              // of the explosions that have yet to be reported
	departed   map[spatial.Handle]spatial.Handle // colliders of events that are gone since, and what bodyOf was
}

type track struct {
	flight
	launch   launch
	pellet   int32
	plain    bool // its launch still says where it is
	bent     bool // in this tick, so that clients need its state
	steered  bool // and that was by this steering alone
	steering steering
	lastTurn turn // as it was at the start of the tick
	ended    bool
	first    int32 // of this tick's events
	last     int32
	effects  [2]int32 // its stretch of activity.effects

	shooter *Peer
	knows   peerSet
	whizzed peerSet
}

const none = -1

// launch is the world's Relay.Launch. The world flies exactly what is sent.
func (t *tracker) launch(first salvo.ID, shot salvo.Shot) salvo.Shot {
	s := t.server
	k := s.registry.kind(shot.Kind)
	l := launchOf(&shot, k)
	if snapped := t.grid.snap(shot.From); snapped != shot.From {
		// If a wall or a link is in the way, the exact point travels instead.
		way := spatial.Ray{From: shot.From, To: snapped, Radius: k.Radius, Filter: layers.Shots(shot.Floor), Links: true}
		if s.unwalled(way) {
			l.from = snapped
		}
	}
	l.apply(&shot)
	if !s.stepping && s.outOfStep() { // the next step adopts every round
		return shot
	}
	shooter := s.shooter
	if shooter == nil {
		shooter = s.bodies[shot.Owner]
	}
	for n := range l.pellets {
		id := components.NewID(first.Tick(), first.Index()+uint32(n))
		t.tracks = append(t.tracks, track{
			flight: flight{id: id, kind: k, user: shot.User, state: l.pellet(k, n)},
			launch: l, pellet: int32(n), plain: true, shooter: shooter,
		})
	}
	return shot
}

// adopt replaces the tracks with the world's rounds, whose launches are not known.
func (t *tracker) adopt() {
	s := t.server
	rows := s.world.Projectiles()
	t.tracks = t.tracks[:0]
	t.forgetExplosions()
	retired := map[string]*kind{}
	for row := range rows.Len() {
		name := s.world.KindName(rows.Kind[row])
		k := s.registry.kind(name)
		if k == nil { // corrections make up for not knowing how it flies
			if retired[name] == nil {
				retired[name] = newKind(salvo.NewKind(name, 1), s.rate)
			}
			k = retired[name]
		}
		if state := stateOf(&rows, row, k); state.valid() {
			t.tracks = append(t.tracks, track{
				flight:  flight{id: rows.ID[row], kind: k, user: rows.User[row], state: state},
				shooter: s.bodies[rows.Owner[row]],
			})
		}
	}
}

// forget notes that a peer holds no rounds.
func (t *tracker) forget(p *Peer) {
	if p.rounds == 0 {
		return
	}
	for i := range t.tracks {
		t.tracks[i].knows.remove(p.slot)
	}
	p.rounds = 0
}

// leave makes a peer's slot fit for another.
func (t *tracker) leave(p *Peer) {
	for i := range t.tracks {
		r := &t.tracks[i]
		if r.whizzed.remove(p.slot); r.shooter == p {
			r.shooter = nil
		}
	}
}

// replicate writes into each peer's frame what became of the rounds in a tick.
func (t *tracker) replicate(tick uint64, events []salvo.Event) {
	// What impact hooks have fired belongs to the next tick.
	flown := t.tracks[:t.search(components.NewID(tick+1, 0))]
	t.flights = t.flights[:0]
	for i := range flown {
		flown[i].first, t.flights = none, append(t.flights, &flown[i].flight)
	}
	t.integrator.fly(t.flights, tick)
	t.chain(events)
	t.recall(events)
	t.compare(flown)
	t.findSteering(flown)
	t.interests.index(t.server.peers)

	var shots uint64
	for len(flown) > 0 {
		n, fresh := 1, flown[0].plain && flown[0].id.Tick() == tick
		if fresh {
			n, shots = flown[0].launch.pellets, shots+1
		}
		t.gather(flown[:n], fresh, events)
		t.writeActivity(flown[:n], fresh, tick)
		flown = flown[n:]
	}
	t.replicateExplosions(events)
	for _, p := range t.server.peers {
		if p.phase == synced {
			p.stats.Offered += shots
		}
	}
	t.tracks = slices.DeleteFunc(t.tracks, func(r track) bool { return r.ended })
}

// search returns the index of the first track whose ID is not below id.
func (t *tracker) search(id salvo.ID) int {
	i, _ := slices.BinarySearchFunc(t.tracks, id, func(r track, id salvo.ID) int { return r.id.Compare(id) })
	return i
}

// chain links each round to its events. They come in a few runs, each in order of ID.
func (t *tracker) chain(events []salvo.Event) {
	t.next = t.next[:0]
	at := 0
	for i := range events {
		id := events[i].ID
		if i == 0 || id.Compare(events[i-1].ID) < 0 {
			at = t.search(id)
		}
		for at < len(t.tracks) && t.tracks[at].id.Compare(id) < 0 {
			at++
		}
		if t.next = append(t.next, none); at == len(t.tracks) || t.tracks[at].id != id {
			continue
		}
		r := &t.tracks[at]
		if r.first == none {
			r.first = int32(i)
		} else {
			t.next[r.last] = int32(i)
		}
		r.last = int32(i)
	}
}

// compare finds the rounds that have ended, and those that are not where free flight has put them.
func (t *tracker) compare(flown []track) {
	rows, row := t.server.world.Projectiles(), 0
	for i := range flown {
		r := &flown[i]
		for row < rows.Len() && rows.ID[row].Compare(r.id) < 0 {
			row++
		}
		r.steered, r.lastTurn = false, r.turn
		if r.bent, r.ended = false, row == rows.Len() || rows.ID[row] != r.id; r.ended {
			continue
		}
		if actual := stateOf(&rows, row, r.kind); actual != r.state {
			r.bent = actual.valid()
			r.state, r.ended = actual, !r.bent // the world ends it in the next tick
		}
	}
}

// recall looks in the past for the colliders that were met and are gone: by a
// late shot, or through a hook.
func (t *tracker) recall(events []salvo.Event) {
	space, oldest := t.server.world.Space(), 0
	clear(t.departed)
	for i := range events {
		if e := &events[i]; e.Collider != 0 && !space.Has(e.Collider) && finite(e.Time) {
			t.departed[e.Collider], oldest = 0, max(oldest, 1+ticksAgo(max(min(e.Time, 0), -maxRewindTicks)))
		}
	}
	for range space.Past(oldest) {
		for h := range t.departed {
			if space.Has(h) {
				t.departed[h] = t.bodyOf(h)
			}
		}
	}
}

// bodyOf returns the first hitbox of the body that an event's collider is part of, or zero for a wall.
func (t *tracker) bodyOf(h spatial.Handle) spatial.Handle {
	space := t.server.world.Space()
	if !space.Has(h) {
		return t.departed[h]
	}
	if c, _ := space.Collider(h); c.Body {
		return cmp.Or(c.PartOf, h)
	}
	return 0
}
