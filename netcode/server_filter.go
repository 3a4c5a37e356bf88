package netcode

import (
	"math/bits"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A Subject is something that a client is about to be told of.
type Subject struct {
	Type     SubjectType
	Position salvo.Vec
	Floor    layers.Floor // of a body, its lowest

	// The round that it concerns, if any.
	Kind string
	User uint64
	// ColliderUser is that of a body, or of the one that an effect reached.
	ColliderUser uint64
}

// A SubjectType says what a [Subject] is.
type SubjectType uint8

// The types of subject.
const (
	// SubjectRound is a place on the path of someone else's round. The client
	// is sent the round from the first place that is allowed, so a hidden muzzle stays hidden.
	SubjectRound SubjectType = iota + 1
	// SubjectEffect is a hit, a blast or the like, of a round that the client has.
	// If that was its end, it ends at the last place on its way that is allowed.
	SubjectEffect
	SubjectSound // a shot or a blast that would only be heard
	SubjectBody  // a replicated one, in every tick
)

// String returns the type's name in one lower-case word.
func (t SubjectType) String() string { return nameOf(t, "none", "round", "effect", "sound", "body") }

// SetFilter narrows what the client is told, within its [Interest], to the
// subjects that allow returns true for. Its own shots, and the hits on its own
// body, are always sent. A nil function allows everything.
//
// It is called during [Server.Step], and may read the world but change nothing.
func (p *Peer) SetFilter(allow func(Subject) bool) { p.filter = allow }

func (p *Peer) allows(t SubjectType, r *track, at *effect) bool {
	return p.filter == nil ||
		p.filter(Subject{Type: t, Position: at.position, Floor: at.floor, Kind: r.kind.Name, User: r.user, ColliderUser: at.target})
}

func (p *Peer) allowsPlace(r *track, at waypoint) bool {
	return p.allows(SubjectRound, r, &effect{position: at.position, floor: at.floor})
}

func (p *Peer) allowsBody(c *spatial.Collider) bool {
	if p.filter == nil {
		return true
	}
	lowest := layers.Floor(bits.TrailingZeros64(uint64(c.Mask & layers.AllFloors)))
	return p.filter(Subject{Type: SubjectBody, Position: c.Position, Floor: lowest, ColliderUser: c.User})
}

// maxSamples bounds the places on one straight part of a path that a filter is asked about.
const maxSamples = 16

// firstAllowed walks from one place to another, in steps of the peer's whizz
// distance, and returns the first after the start that the filter allows.
func (p *Peer) firstAllowed(r *track, from, to waypoint, floor layers.Floor) (waypoint, bool) {
	steps := 1 + int(min(to.position.Sub(from.position).Len()/p.interest.Whizz, maxSamples-1))
	for i := 1; i <= steps; i++ {
		at := from.toward(to, float32(i)/float32(steps))
		at.floor = floor
		if p.allowsPlace(r, at) {
			return at, true
		}
	}
	return waypoint{}, false
}

// emergence returns where a round that began the tick hidden from a peer comes
// into view, how it is heading there, and its effects from then on.
func (p *Peer) emergence(r *track, effects []happening) (at waypoint, heading salvo.Vec, rest []happening, ok bool) {
	from := r.origin()
	for i := range effects {
		f := &effects[i]
		to := f.waypoint()
		heading = to.position.Sub(from.position)
		if f.onPath() {
			if at, ok = p.firstAllowed(r, from, to, from.floor); ok {
				return at, heading, effects[i:], true
			}
			from = to
		}
		if f.victim == p {
			return to, heading, effects[i:], true
		}
	}
	if r.ended || r.start.wait >= 1 {
		return at, heading, nil, false
	}
	at, ok = p.firstAllowed(r, from, r.waypoint(1), from.floor)
	return at, r.position.Sub(from.position), nil, ok
}

// reveal sends a peer a round from where it comes into view, if it does in this tick.
func (t *tracker) reveal(p *Peer, r *track, effects []happening) {
	at, heading, rest, ok := p.emergence(r, effects)
	if !ok || !t.hasRoom(p) {
		return
	}
	at.time = min(momentOf(at.time), wholeTick-1).ticks()
	entry := state{position: at.position, velocity: heading.Unit().Scale(r.start.velocity.Len()), wait: float32(at.time), floor: at.floor}
	entry.height = at.height
	if !entry.valid() {
		return
	}
	p.writeCounted(&record{typ: recordEntry, id: r.id, kind: r.kind.ref(), user: r.user, state: entry})
	p.stats.Shots++
	p.stats.Rounds++
	p.rounds++
	r.knows.add(p.slot)
	t.writeWhizzes(r, func(q *Peer) bool { return q == p })
	p.writeEffects(r, at, rest, false)
	if !r.ended {
		p.writeCorrection(r)
	}
}

// hiddenEnd returns an end that says only that a round has gone out of view.
func (p *Peer) hiddenEnd(r *track, told waypoint, end *happening) effect {
	at, ok := p.firstAllowed(r, end.waypoint(), told, told.floor)
	if !ok {
		at = told
	}
	time := min(momentOf(at.time), wholeTick-1)
	return effect{typ: salvo.End, end: salvo.EndLeft, time: time, ahead: offLine, position: at.position, floor: at.floor, height: at.height}
}
