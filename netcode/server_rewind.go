package netcode

import (
	"math"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A clientShot is a fire command of this tick.
type clientShot struct {
	notice int
	aim    salvo.Aim // as claimed, whatever the game's rule has made of the shot
}

// fireShots fires the clients' shots, each judged among the colliders of its
// own time, and answers them. One pass through the past serves them all.
func (s *Server) fireShots() {
	oldest := 0
	for _, shot := range s.shots {
		oldest = max(oldest, ticksAgo(s.notices[shot.notice].Shot.Delay))
	}
	for ago := range s.world.Space().Past(oldest) {
		s.checkMuzzles(ago)
	}
	s.checkMuzzles(0)
	for _, shot := range s.shots {
		n := &s.notices[shot.notice]
		if n.Refusal == 0 {
			n.Peer.fire(n)
		}
		n.Peer.answer(n)
	}
}

// ticksAgo returns which tick before the current one holds a time that is not after its start.
func ticksAgo(delay float32) int { return int(math.Ceil(float64(-delay))) }

func (s *Server) checkMuzzles(ago int) {
	for i := range s.shots {
		n := &s.notices[s.shots[i].notice]
		if n.Refusal == 0 && ticksAgo(n.Shot.Delay) == ago && !n.Peer.reaches(&s.shots[i].aim) {
			n.Refusal = RefusedMuzzle
		}
	}
}

// fire leaves the barrel to the world, which checks it at the shot's own time.
func (p *Peer) fire(n *Notice) {
	s := p.server
	s.shooter = p
	id, err := s.world.Fire(n.Shot)
	s.shooter = nil
	if err != nil {
		n.Refusal = RefusedWorld
		return
	}
	n.ID, p.fired, p.firedAt = id, true, startOf(id.Tick())+momentOf(float64(n.Shot.Delay))
}

func (p *Peer) answer(n *Notice) {
	if n.Refusal != 0 {
		p.stats.Refused++
	}
	refusal := n.Refusal
	if refusal == RefusedVeto && !p.frame.Extended() {
		refusal = RefusedWorld
	}
	if p.phase == synced {
		p.frame.record(&record{typ: recordAnswer, shot: n.ShotNumber, refusal: refusal, id: n.ID})
	}
}

// unwalled reports whether a ray meets nothing but bodies.
func (s *Server) unwalled(ray spatial.Ray) bool {
	ray.NoBodies = true
	hit, err := s.world.Space().Cast(ray)
	return err == nil && hit.Collider == 0
}

// AppendRewound appends the hitboxes within the peer's sight as they were when
// its latest shot was fired, to show lag compensation at work. Call it on a
// [NoticeShot]: once that time has left the history, it appends nothing.
func (p *Peer) AppendRewound(dst []spatial.Collider) []spatial.Collider {
	s := p.server
	then, err := s.world.Space().At(float32((p.firedAt - startOf(s.world.Tick())).ticks()))
	if !p.fired || err != nil {
		return dst
	}
	around := spatial.Ray{From: p.position, To: p.position, Radius: p.interest.Sight, Filter: layers.Shots(p.floor), Sensors: true}
	s.hits, _ = then.AppendHits(s.hits[:0], around) // the peer's place and sight are valid
	for _, hit := range s.hits {
		if hitbox, err := then.Collider(hit.Collider); err == nil && hit.Body {
			dst = append(dst, hitbox)
		}
	}
	return dst
}
