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
	// A shot is refused once it is older than the round trip and this, or than maxAge.
	// A client can feign any round trip, so this alone bounds the fire that it may release at once.
	ageAllowance = 500 * time.Millisecond
	maxAge       = 3 * time.Second
)

// readCommands handles what a client has sent.
func (p *Peer) readCommands() {
	for range maxItems {
		typ, body, ok, err := p.channel.In.Take()
		if err != nil {
			p.channel.Malformed++
			p.fail(err)
		}
		if !ok {
			return
		}
		var m command
		c := bitpack.Reader(body, p.channel.Version)
		if typ == itemMessage && len(body) <= MaxMessage {
			p.notify(Notice{Type: NoticeMessage, Message: keep(&p.server.messages, body)})
		} else if m.code(&c); typ == itemCommand && c.Finish() == nil {
			p.execute(&m)
		} else {
			p.channel.Malformed++
		}
	}
}

// keep copies b to the end of an arena, and returns the copy.
func keep(arena *[]byte, b []byte) []byte {
	*arena = append(*arena, b...)
	return slices.Clip((*arena)[len(*arena)-len(b):])
}

func (p *Peer) execute(m *command) {
	s, h := p.server, &p.loadout
	var refusal Refusal
	switch {
	case m.edition != h.edition || h.gun() == nil:
		refusal = RefusedUnarmed
	case m.seen < h.now || m.seen > startOf(s.world.Tick())+s.moments(maxExtrapolation)+wholeTick:
		refusal = RefusedTime
	default:
		h.passTo(m.seen)
	}
	switch {
	case m.typ == commandFire:
		p.admitShot(m, refusal)
	case refusal != 0:
	case m.typ == commandReload:
		h.gun().Reload(0, s.rate)
	case m.slot < len(h.guns):
		h.draw(m.slot)
	}
}

// admitShot works the gun for a fire command, unless that has been refused
// already. What passes is left for fireShots, which answers all of them.
func (p *Peer) admitShot(m *command, refusal Refusal) {
	p.shots++
	n := Notice{Type: NoticeShot, ShotNumber: p.shots, Seen: m.seen.ticks(), Refusal: refusal}
	if refusal == 0 {
		n.Refusal = p.workGun(m, &n)
	}
	p.server.shots = append(p.server.shots, clientShot{notice: len(p.server.notices)})
	p.notify(n)
}

func (p *Peer) workGun(m *command, n *Notice) Refusal {
	s, g := p.server, p.loadout.gun()
	switch {
	case g.Ready(actionMoment): // the client rounded its time down
	case g.Reloading:
		return RefusedAmmo
	default:
		return RefusedRate
	}
	m.aim.Owner, m.aim.User = p.body, s.world.Space().User(p.body)
	if speed := m.aim.Velocity.Len(); speed > s.config.MaxSpeed {
		m.aim.Velocity = m.aim.Velocity.Scale(s.config.MaxSpeed / speed)
	}
	// From here on a refusal costs the round, as it has on the client.
	n.Shot = p.loadout.fire(&m.aim, n.ShotNumber, s.rate)

	age, now := startOf(s.world.Tick())-m.seen, startOf(s.steps)
	allowance := stretched(ageAllowance, s.rate)
	switch {
	case !s.world.Space().Has(p.body):
		return RefusedUnarmed
	case age > s.moments(min(p.channel.RTT+allowance, stretched(maxAge, s.rate))):
		return RefusedTime
	case p.busyUntil > now+s.moments(allowance+maxExtrapolation):
		return RefusedRate
	}
	p.busyUntil = max(p.busyUntil, now) + moment(p.loadout.cooldown/actionMoment)
	allowed := s.moments(min(p.channel.RTT+stretched(viewAllowance, s.rate), p.rewind))
	rewind := min(age, allowed, startOf(uint64(s.world.Space().History())))
	n.Shot.Delay = float32((-max(rewind, 0)).ticks())
	return 0
}
