package netcode

import (
	"maps"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/layers"
)

// exploded is the world's Relay.Exploded. The events will say all but the radius.
func (t *tracker) exploded(id salvo.ID, x salvo.Explosion) {
	if s := t.server; !s.stepping && s.outOfStep() { // the world is being stepped without its server
		t.forgetExplosions()
	}
	t.radii[id] = x.Radius
}

// forgetExplosions drops those of past ticks, which will never be reported.
func (t *tracker) forgetExplosions() {
	maps.DeleteFunc(t.radii, func(id salvo.ID, _ float32) bool { return id.Tick() < t.server.world.Tick() })
}

// replicateExplosions tells of the blasts that had no projectile. The events of each come together.
func (t *tracker) replicateExplosions(events []salvo.Event) {
	for len(events) > 0 {
		n := 1
		if events[0].Kind == components.NoKind {
			for n < len(events) && events[n].ID == events[0].ID {
				n++
			}
			t.replicateExplosion(events[:n])
		}
		events = events[n:]
	}
}

func (t *tracker) replicateExplosion(events []salvo.Event) {
	first, n := &events[0], &t.activity
	var nameless kind
	source := track{flight: flight{id: first.ID, kind: &nameless, user: first.User}}
	n.effects, n.involved = n.effects[:0], peerSet{}
	for i := range events {
		if f, ok := t.effectOf(&source, &events[i]); ok {
			f.ahead = offLine
			n.effects = append(n.effects, f)
		}
	}
	m := record{typ: recordExplosion, id: first.ID, user: first.User, radius: t.radii[first.ID]}
	delete(t.radii, first.ID)
	for _, p := range t.server.peers {
		if m.role = t.roleOfExplosion(p, first, m.radius); m.role != 0 {
			p.writeExplosion(&m, &source, n.effects)
		}
	}
}

// roleOfExplosion returns what an explosion is to a peer, or zero if it is told nothing.
func (t *tracker) roleOfExplosion(p *Peer, blast *salvo.Event, radius float32) Role {
	distance := blast.Position.Sub(p.position).Len()
	onItsFloors := p.placed && p.floorsSeen()&layers.On(blast.Floor) != 0
	switch {
	case p.phase != synced:
		return 0
	case t.server.bodies[blast.Owner] == p:
		return Own
	case t.activity.involved.has(p.slot):
		return Proxy
	case !onItsFloors || distance > max(p.interest.Sight+radius, p.interest.Earshot):
		return 0
	case p.waiting() > shedSounds:
		p.stats.Shed++
		return 0
	case distance <= p.interest.Sight+radius:
		return Proxy
	}
	return Heard
}

func (p *Peer) writeExplosion(m *record, source *track, effects []happening) {
	subject := SubjectEffect
	if m.role == Heard {
		subject, effects = SubjectSound, effects[:1]
	}
	for i := range effects {
		if f := &effects[i]; f.victim == p || p.allows(subject, source, &f.effect) {
			p.frame.Need("explosions with no projectile")
			m.effect = f.effect
			p.frame.record(m)
		}
	}
}
