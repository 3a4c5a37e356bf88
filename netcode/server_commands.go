package netcode

import (
	"slices"
	"time"

	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
)

const (
	// maxItems is how many of a client's commands and messages one tick handles.
	maxItems = 256
	// viewAllowance is how far a player's view may lag, besides the round trip.
	viewAllowance = 200 * time.Millisecond
	// A shot is refused once it is older than this and two round trips, of which one
	// is for lost bytes to be asked for again, or than maxAge.
	// A client can feign any round trip, so this alone bounds the fire that it may release at once.
	ageAllowance = 500 * time.Millisecond
	maxAge       = 3 * time.Second
)

// readCommands handles what a client has sent.
func (p *Peer) readCommands() {
	if p.guns.postponed {
		p.guns.postponed = false
		p.execute(&p.guns.next)
	}
	unread := false // the game has yet to read a message from this client
	for range maxItems {
		typ, body, ok, err := p.channel.In.Take()
		if err != nil {
			p.channel.Malformed++
			p.fail(err)
		}
		if !ok {
			return
		}
		if typ == itemMessage && len(body) <= MaxMessage {
			p.notify(Notice{Type: NoticeMessage, Message: keep(&p.server.messages, body)})
			unread = true
			continue
		}
		var m command
		c := bitpack.Reader(body, p.channel.Version)
		m.code(&c)
		switch {
		case typ != itemCommand || c.Finish() != nil:
			p.channel.Malformed++
		case unread && m.typ == commandFire && !p.reaches(&m.aim):
			// The messages may say where the player has moved, as they do when a gap
			// ends. The shot, and all that follows it, waits a tick for the game.
			p.guns.postponed, p.guns.next = true, m
			return
		default:
			p.execute(&m)
		}
	}
}

// keep copies b to the end of an arena, and returns the copy.
func keep(arena *[]byte, b []byte) []byte {
	*arena = append(*arena, b...)
	return slices.Clip((*arena)[len(*arena)-len(b):])
}

func (p *Peer) execute(m *command) {
	p.guns.commands++
	refusal := p.checkClaim(m)
	if refusal == 0 && m.typ == commandHold { // a charge cannot be dated back further than a shot
		p.catchUp()
	}
	late := refusal == 0 && m.seen < p.guns.now
	switch {
	case m.typ == commandFire:
		p.admitShot(m, refusal)
	case refusal == 0:
		p.guns.apply(m, &p.server.registry)
	}
	if late { // it has taken effect later than it did on the client
		p.amend()
	}
}

// checkClaim checks the edition and the time of a command.
func (p *Peer) checkClaim(m *command) Refusal {
	s, g := p.server, &p.guns
	switch {
	case m.edition != g.edition || len(g.Guns) == 0:
		return RefusedUnarmed
	case m.seen < g.claimed || m.seen > startOf(s.world.Tick())+s.moments(maxExtrapolation)+wholeTick:
		return RefusedTime
	}
	g.claimed = m.seen
	return 0
}

// oldestClaim returns the earliest time that a shot may claim.
func (p *Peer) oldestClaim() moment {
	s := p.server
	age := min(2*p.channel.RTT+stretched(ageAllowance, s.rate), stretched(maxAge, s.rate))
	return startOf(s.world.Tick()) - s.moments(age)
}

// admitShot works the gun for a fire command, unless that has been refused
// already. What passes is left for fireShots, which answers all of them.
func (p *Peer) admitShot(m *command, refusal Refusal) {
	p.guns.shots++
	n := Notice{Type: NoticeShot, ShotNumber: p.guns.shots, Seen: m.seen.ticks(), Refusal: refusal}
	if refusal == 0 {
		n.Refusal = p.workGun(m, &n)
	}
	p.server.shots = append(p.server.shots, clientShot{notice: len(p.server.notices), aim: m.aim})
	p.notify(n)
}

func (p *Peer) workGun(m *command, n *Notice) Refusal {
	s, g := p.server, &p.guns
	m.aim.Owner, m.aim.User = p.body, s.world.Space().User(p.body)
	fired, refusal := g.apply(m, &s.registry)
	if refusal != 0 {
		return refusal
	}
	// From here on a refusal costs the round, as it has on the client.
	n.Shot = fired.shot
	n.Shot.Seed = g.seed(n.ShotNumber)
	if speed := n.Shot.Velocity.Len(); speed > s.config.MaxSpeed {
		n.Shot.Velocity = n.Shot.Velocity.Scale(s.config.MaxSpeed / speed)
	}
	now := startOf(s.steps)
	switch {
	case !s.world.Space().Has(p.body):
		return RefusedUnarmed
	case m.seen < p.oldestClaim():
		return RefusedTime
	case g.busyUntil > now+s.moments(stretched(ageAllowance, s.rate)+maxExtrapolation):
		return RefusedRate
	}
	g.busyUntil = max(g.busyUntil, now) + moment(g.Cooldown/momentSpan)

	m.aim.Velocity = n.Shot.Velocity
	if m.aim.Validate() != nil {
		return RefusedWorld
	}
	shaped, allowed := s.rule.apply(n.Shot, &fired.gun)
	if !allowed {
		return RefusedVeto
	}
	n.Shot = shaped
	n.Shot.Delay = float32((-p.rewindFor(m.seen)).ticks())
	return 0
}

// rewindFor returns how far in the past a shot is fired.
func (p *Peer) rewindFor(seen moment) moment {
	s := p.server
	age := startOf(s.world.Tick()) - seen
	allowed := s.moments(min(p.channel.RTT+s.viewLag(), p.rewind))
	return max(min(age, allowed, startOf(uint64(s.world.Space().History()))), 0)
}
