package netcode

import (
	"slices"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

const (
	// maxItems is how many of a client's commands and messages one tick handles.
	maxItems = 256
	// viewAllowance is how far a player's view may lag, besides the round trip.
	viewAllowance = 200 * time.Millisecond
	// A shot is refused once it is older than the round trip and this, or than maxAge.
	// That also bounds the fire that a client can save up and release at once.
	ageAllowance = 500 * time.Millisecond
	maxAge       = 3 * time.Second
)

// hear handles what a client has sent.
func (p *Peer) hear() {
	for range maxItems {
		typ, body, ok, err := p.link.in.take()
		if err != nil {
			p.link.Malformed++
			p.fail(err)
		}
		if !ok {
			return
		}
		var m command
		c := reader(body)
		if typ == itemMessage && len(body) <= MaxMessage {
			p.notify(Notice{Type: NoticeMessage, Message: keep(&p.server.messages, body)})
		} else if m.code(&c); typ == itemCommand && c.finish() == nil {
			p.obey(&m)
		} else {
			p.link.Malformed++
		}
	}
}

// keep copies b to the end of an arena, and returns the copy.
func keep(arena *[]byte, b []byte) []byte {
	*arena = append(*arena, b...)
	return slices.Clip((*arena)[len(*arena)-len(b):])
}

func (p *Peer) obey(m *command) {
	s, h := p.server, &p.holster
	var refusal Refusal
	switch {
	case m.issue != h.issue || h.gun() == nil:
		refusal = RefusedUnarmed
	case m.seen < h.now || m.seen > startOf(s.world.Tick())+s.moments(maxExtrapolation)+wholeTick:
		refusal = RefusedTime
	default:
		h.passTo(m.seen)
	}
	switch {
	case m.typ == commandFire:
		p.answer(m, refusal)
	case refusal != 0:
	case m.typ == commandReload:
		h.gun().Reload(0, s.rate)
	case m.slot < len(h.guns):
		h.draw(m.slot)
	}
}

// answer fires a shot, unless it has been refused already or is now, and tells both sides.
func (p *Peer) answer(m *command, refusal Refusal) {
	p.shots++
	n := Notice{Type: NoticeShot, Number: p.shots, Seen: m.seen.ticks(), Refusal: refusal}
	if refusal == 0 {
		n.Refusal = p.fire(m, &n)
	}
	if n.Refusal != 0 {
		p.stats.Refused++
	}
	p.notify(n)
	if p.phase == synced {
		p.frame.record(&record{typ: recordAnswer, shot: n.Number, refusal: n.Refusal, id: n.ID})
	}
}

func (p *Peer) fire(m *command, n *Notice) Refusal {
	s, g := p.server, p.holster.gun()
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
	n.Shot = p.holster.fire(&m.aim, n.Number, s.rate)

	age := startOf(s.world.Tick()) - m.seen
	switch {
	case !s.world.Space().Has(p.body):
		return RefusedUnarmed
	case age > s.moments(min(p.link.RTT+ageAllowance, maxAge)):
		return RefusedTime
	case !p.reaches(&m.aim):
		return RefusedMuzzle
	}
	rewind := min(age, s.moments(min(p.link.RTT+viewAllowance, p.rewind)), startOf(uint64(s.world.Space().History())))
	n.Shot.Delay = float32((-max(rewind, 0)).ticks())
	s.shooter = p
	id, err := s.world.Fire(n.Shot)
	if s.shooter = nil; err != nil {
		return RefusedWorld
	}
	n.ID = id
	return 0
}

// A footprint is where a player's body was in some tick.
type footprint struct {
	position salvo.Vec
	floors   layers.Mask
}

// reaches reports whether the body could have held a gun so, now or lately: a
// client may show its own player in the present or as late as the others.
func (p *Peer) reaches(aim *salvo.Aim) bool {
	s := p.server
	muzzle, reach := aim.From.Add(aim.Muzzle), s.config.Reach
	for _, f := range slices.Backward(p.trail) {
		if f.floors&layers.On(aim.Floor) == 0 || f.position.Sub(aim.From).Len() > reach || f.position.Sub(muzzle).Len() > reach {
			continue
		}
		if s.unwalled(spatial.Ray{From: f.position, To: aim.From, Filter: layers.Shots(aim.Floor)}) {
			return true
		}
	}
	return false
}

// unwalled reports whether a ray meets nothing but bodies. Those were elsewhere when a late shot was fired.
func (s *Server) unwalled(ray spatial.Ray) bool {
	var err error
	s.crossings, err = s.world.Space().AppendCrossings(s.crossings[:0], ray)
	return err == nil && !slices.ContainsFunc(s.crossings, func(c spatial.Crossing) bool { return !c.Body })
}

// AppendRewound appends the hitboxes within the peer's sight as they were at a
// time, in ticks: those that a shot fired then was flown against. It is for
// showing lag compensation at work, and appends nothing beyond the history.
func (p *Peer) AppendRewound(dst []spatial.Collider, at float64) []spatial.Collider {
	s, space := p.server, p.server.world.Space()
	back := float64(s.world.Tick()) - at
	if !(back > 0 && back <= float64(space.History())) {
		return dst
	}
	ticks := int(-momentOf(-back)+wholeTick-1) >> momentBits
	left := max(float32(back-float64(ticks-1)), 0) // of that tick
	around := spatial.Ray{
		From: p.position, To: p.position, Radius: p.interest.Sight,
		Filter: layers.Shots(p.floor), During: spatial.Window{Since: left, Until: left},
	}
	for range space.Past(ticks) {
		s.crossings, _ = space.AppendCrossings(s.crossings[:0], around) // the peer's place and sight are valid
		for _, c := range s.crossings {
			if hitbox, err := space.Collider(c.Collider); err == nil && c.Body {
				hitbox.Position = hitbox.Position.Sub(c.Motion.Scale(left))
				dst = append(dst, hitbox)
			}
		}
		break
	}
	return dst
}
