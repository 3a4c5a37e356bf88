package netcode

import (
	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
)

// activity is what one round, or one new volley, did in a tick, and whom that concerns.
type activity struct {
	effects  []happening
	whizzes  []whizz
	seen     peerSet // its path is in their sight
	involved peerSet // they fired it, or it hit them
}

// A happening is an effect as the server has it.
type happening struct {
	effect
	victim *Peer // whose body it reached
}

// onPath reports whether the round itself was at the effect's place.
func (f *happening) onPath() bool { return !f.body || f.typ != salvo.Blast }

func (f *happening) waypoint() waypoint {
	return waypoint{f.time.ticks(), f.position, f.floor, f.height}
}

// origin returns where a round's path begins in this tick.
func (r *track) origin() waypoint { return r.start.waypoint(float64(max(r.start.wait, 0))) }

type whizz struct {
	peer *Peer
	id   salvo.ID
	at   effect
}

const (
	// maxRounds is how many rounds a client is sent for being in its sight.
	maxRounds = 1 << 16
	// maxReplay is the age in ticks up to which a round enters by its launch,
	// which is a third the size of its state but has to be flown again.
	maxReplay = 64
)

// gather fills in the activity.
func (t *tracker) gather(rounds []track, fresh bool, events []salvo.Event) {
	n := &t.activity
	*n = activity{effects: n.effects[:0], whizzes: n.whizzes[:0]}
	for i := range rounds {
		r := &rounds[i]
		if r.shooter != nil {
			n.involved.add(r.shooter.slot)
		}
		r.effects[0] = int32(len(n.effects))
		at, atMuzzle := r.origin(), fresh
		for e := r.first; e != none; e = t.next[e] {
			f, ok := t.effectOf(r, &events[e])
			if !ok {
				continue
			}
			n.effects = append(n.effects, f)
			if f.onPath() {
				to := f.waypoint()
				t.sweep(r, at, to, atMuzzle)
				at, atMuzzle = to, false
			}
		}
		if r.ended {
			t.end(r, at)
		} else {
			t.sweep(r, at, r.waypoint(1), atMuzzle)
		}
		r.effects[1] = int32(len(n.effects))
	}
}

// end sees that a round that is gone has an end, whatever hooks made of its events.
func (t *tracker) end(r *track, at waypoint) {
	n := &t.activity
	if int(r.effects[0]) == len(n.effects) || n.effects[len(n.effects)-1].end == 0 {
		n.effects = append(n.effects, happening{effect: effect{
			typ: salvo.End, end: salvo.EndLeft, time: wholeTick - 1, ahead: offLine, position: at.position, floor: at.floor, height: at.height,
		}})
	}
}

// effectOf rounds an event for the wire, and notes its victim. It leaves out
// what a blast does to walls, and what a hook has made nonsense of.
func (t *tracker) effectOf(r *track, e *salvo.Event) (happening, bool) {
	if e.Type < salvo.Hit || e.Type > lastEventType || e.Outcome > salvo.OutcomeBounced || e.End > salvo.EndRemoved ||
		!e.Position.InWorld() || e.Floor >= layers.Floors || !finite(e.Time+e.Height+e.Damage+e.Normal.Len()) {
		return happening{}, false
	}
	f := happening{effect: effect{
		typ: e.Type, outcome: e.Outcome, time: min(momentOf(float64(min(max(e.Time, 0), 1))), wholeTick-1),
		ahead: offLine, position: t.grid.snap(e.Position), floor: e.Floor, height: e.Height, normal: e.Normal, material: e.Material,
	}}
	if r.ended {
		f.end = e.End
	}
	// Rounding the distance down keeps an impact on the near side of its wall.
	step := float32(t.grid)
	if steps := int(e.Position.Sub(r.start.position).Len() / step); e.Floor == r.start.floor {
		if p := r.ahead(float32(steps) * step); p.Sub(e.Position).Len() <= 1.5*step && p.InWorld() {
			f.ahead, f.position = steps, p
		}
	}
	if e.Collider == 0 || e.Type == salvo.Exit || e.Type == salvo.FloorChange {
		return f, true
	}
	body := t.bodyOf(e.Collider)
	if f.body = body != 0; !f.body {
		return f, e.Type != salvo.Blast
	}
	f.target, f.damage = e.ColliderUser, e.Damage
	if victim := t.server.bodies[body]; victim != nil {
		t.activity.involved.add(victim.slot)
		if e.Type != salvo.Enter { // a graze may still whizz
			r.whizzed.add(victim.slot)
		}
		f.victim = victim
	}
	return f, true
}

// sweep finds who sees one straight part of a round's path, and whom it passes.
func (t *tracker) sweep(r *track, from, to waypoint, atMuzzle bool) {
	leg := to.position.Sub(from.position)
	squared := leg.Dot(leg)
	// A listener that moves may be passed between two legs, so they overlap.
	earliest := float32(-0.25)
	if atMuzzle {
		earliest = 0
	}
	for slot := range t.interests.near(from.position, to.position, from.floor).slots() {
		p := t.server.slots[slot]
		along := earliest
		if squared > 0 {
			along = p.position.Sub(from.position).Dot(leg) / squared
		}
		fraction := min(max(along, 0), 1)
		nearest := from.position.Lerp(to.position, fraction)
		distance := nearest.Sub(p.position).Len()
		if distance <= p.interest.Sight {
			t.activity.seen.add(slot)
		}
		if distance <= p.interest.Whizz && along > earliest && along < 1 && p.floor == from.floor && p != r.shooter && !r.whizzed.has(slot) {
			r.whizzed.add(slot)
			t.activity.seen.add(slot)
			time := min(momentOf(from.time+float64(float64(fraction)*(to.time-from.time))), wholeTick-1)
			t.activity.whizzes = append(t.activity.whizzes, whizz{p, r.id, effect{time: time, position: t.grid.snap(nearest), floor: from.floor}})
		}
	}
}

// writeActivity writes the activity for everyone whom it concerns.
func (t *tracker) writeActivity(rounds []track, fresh bool, tick uint64) {
	n, first := &t.activity, &rounds[0]
	var hidden peerSet // their filters do not allow where the rounds began the tick
	for slot := range n.seen.or(n.involved).but(first.knows).slots() {
		if p := t.server.slots[slot]; p == first.shooter || p.allowsPlace(first, first.origin()) {
			t.admit(p, rounds, fresh, tick)
		} else {
			hidden.add(slot)
		}
	}
	if first.plain && first.pellet == 0 && tick == first.id.Tick()+uint64(max(first.launch.delay, 0)/wholeTick) {
		t.sound(first, effect{position: first.launch.from, floor: first.launch.floor})
	}
	for i := range rounds {
		r := &rounds[i]
		effects := n.effects[r.effects[0]:r.effects[1]]
		t.writeWhizzes(r, func(p *Peer) bool { return r.knows.has(p.slot) })
		r.plain = r.plain && !r.bent
		if r.bent || len(effects) > 0 {
			for slot := range r.knows.slots() {
				t.server.slots[slot].update(r, effects)
			}
		}
		for slot := range hidden.slots() {
			t.reveal(t.server.slots[slot], r, effects)
		}
		for _, f := range effects {
			if f.typ == salvo.Blast && !f.body {
				t.sound(r, f.effect)
			}
		}
	}
}

func (t *tracker) writeWhizzes(r *track, wanted func(*Peer) bool) {
	for i := range t.activity.whizzes {
		if w := &t.activity.whizzes[i]; w.id == r.id && wanted(w.peer) {
			w.peer.frame.record(&record{typ: recordWhizz, id: w.id, effect: w.at})
		}
	}
}

// hasRoom reports whether a peer can take more rounds, and counts it if not.
// One that is held back can still enter later.
func (t *tracker) hasRoom(p *Peer) bool {
	if p.phase != synced {
		return false
	}
	if p.rounds >= 2*maxRounds || !t.activity.involved.has(p.slot) && (p.rounds >= maxRounds || p.waiting() > shedRounds) {
		p.stats.Shed++
		return false
	}
	return true
}

// admit sends a peer rounds to fly.
func (t *tracker) admit(p *Peer, rounds []track, fresh bool, tick uint64) {
	if !t.hasRoom(p) {
		return
	}
	r := &rounds[0]
	m := record{typ: recordLaunch, id: r.id, kind: r.kind.ref(), user: r.user, own: r.shooter == p, launch: r.launch}
	switch {
	case fresh:
	case !r.plain || tick-r.id.Tick() > maxReplay || p.filter != nil: // its muzzle may have been hidden
		m.typ, m.state = recordEntry, r.start
		m.turn = r.lastTurn
	case r.launch.pellets > 1:
		m.pellet = int(r.pellet) + 1
	}
	p.writeCounted(&m)
	p.stats.Shots, p.stats.Rounds = p.stats.Shots+1, p.stats.Rounds+uint64(len(rounds))
	p.rounds += len(rounds)
	for i := range rounds {
		rounds[i].knows.add(p.slot)
	}
}

// sound tells those in earshot that do not know of a round.
func (t *tracker) sound(r *track, at effect) {
	at.position = t.grid.snap(at.position)
	for slot := range t.interests.near(at.position, at.position, at.floor).but(r.knows).slots() {
		switch p := t.server.slots[slot]; {
		case p.position.Sub(at.position).Len() > p.interest.Earshot || !p.allows(SubjectSound, r, &at):
		case p.waiting() > shedSounds:
			p.stats.Shed++
		default:
			p.frame.record(&record{typ: recordSound, kind: r.kind.ref(), effect: at})
			if at.typ != salvo.Blast {
				p.stats.Sounds++
			}
		}
	}
}

// update tells a peer what became of a round that it flies.
func (p *Peer) update(r *track, effects []happening) {
	p.writeEffects(r, r.origin(), effects, true)
	switch {
	case !r.bent:
	case r.steered && p.frame.Extended():
		p.frame.record(&record{typ: recordSteering, id: r.id, steering: r.steering})
		p.stats.Corrections++
	default:
		p.writeCorrection(r)
	}
}

// writeEffects writes those that a peer may know of, for a round that it has at
// some place. Steps ahead can be used only if that is where the round began the tick.
func (p *Peer) writeEffects(r *track, told waypoint, effects []happening, fromStart bool) {
	m := record{typ: recordEffect, id: r.id}
	for i := range effects {
		f := &effects[i]
		m.effect = f.effect
		if !fromStart {
			m.effect.ahead = offLine
		}
		if f.victim != p && !p.allows(SubjectEffect, r, &f.effect) {
			if f.end == 0 {
				continue
			}
			m.effect = p.hiddenEnd(r, told, f)
		}
		if f.end != 0 {
			p.writeCounted(&m)
			p.rounds--
			return
		}
		p.frame.record(&m)
		if f.onPath() {
			told = f.waypoint()
		}
	}
}

func (p *Peer) writeCorrection(r *track) {
	p.frame.record(&record{typ: recordCorrection, id: r.id, state: r.state, turn: r.turn})
	p.stats.Corrections++
}

// writeCounted writes a record that begins or ends a round.
func (p *Peer) writeCounted(m *record) {
	before := p.frame.At
	p.frame.record(m)
	p.stats.ShotBits += uint64(p.frame.At - before)
}
