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
	start  salvo.Vec // its muzzle, or its From if something was in between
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
			n.Peer.fire(n, shot.start)
		}
		n.Peer.answer(n)
	}
}

// ticksAgo returns which tick before the current one holds a time that is not after its start.
func ticksAgo(delay float32) int { return int(math.Ceil(float64(-delay))) }

func (s *Server) checkMuzzles(ago int) {
	for i := range s.shots {
		if n := &s.notices[s.shots[i].notice]; n.Refusal == 0 && ticksAgo(n.Shot.Delay) == ago {
			s.shots[i].start, n.Refusal = n.Peer.checkMuzzle(&s.shots[i].aim, n.Shot)
		}
	}
}

// checkMuzzle returns where a shot starts, in the space as it is.
func (p *Peer) checkMuzzle(aim *salvo.Aim, shot salvo.Shot) (start salvo.Vec, refusal Refusal) {
	s := p.server
	switch {
	case !p.reaches(aim):
		return start, RefusedMuzzle
	case shot.Muzzle == salvo.Vec{}:
		return shot.From, 0
	}
	shot.Lifetime = 1e-6 // only the start of the path is wanted
	if s.world.Preview(&s.path, shot) != nil {
		return start, RefusedWorld
	}
	return s.path.Points[0], 0
}

func (p *Peer) fire(n *Notice, start salvo.Vec) {
	s, shot := p.server, n.Shot
	shot.From, shot.Muzzle, s.shooter = start, salvo.Vec{}, p
	id, err := s.world.Fire(shot)
	if s.shooter = nil; err != nil {
		n.Refusal = RefusedWorld
		return
	}
	n.ID, p.fired, p.firedAt = id, true, startOf(id.Tick())+momentOf(float64(shot.Delay))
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
	s, space := p.server, p.server.world.Space()
	back := float32((startOf(s.world.Tick()) - p.firedAt).ticks())
	ticks := ticksAgo(-back)
	if !p.fired || ticks > space.History() {
		return dst
	}
	left := back - float32(ticks-1) // of that tick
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
