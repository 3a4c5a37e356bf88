package netcode

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/salvo-sim/salvo"
)

// A prediction is a shot that the server has yet to answer.
type prediction struct {
	number  uint64
	kind    string
	user    uint64
	seen    float64
	expires time.Duration // on the channel's clock, which unlike the client's time never waits
	pellets []standIn
}

// A standIn shows a round until the real one takes over. The server fires that
// at the time the player saw, so the two are normally in the same place.
type standIn struct {
	path    []waypoint
	ends    bool // the path is its whole flight, and not just as much as can be needed
	bounces []waypoint
	passed  int // of those, the ones that have been shown
	tail    salvo.Vec
	over    bool
	speed   float32
}

const (
	// maxUnanswered is more shots than the server lets wait.
	maxUnanswered = 4096
	// The shortest and longest times in which a round closes on where its stand-in was.
	minFade, maxFade = 100 * time.Millisecond, 2 * time.Second
)

// predict shows a shot at once. Its stand-ins follow previews, so they stop and
// bounce where the client's walls say, and cause no effects.
func (c *Client) predict(shot salvo.Shot, seen moment) {
	s, k := &c.guns, c.replica.registry.kind(shot.Kind)
	if k == nil || shot.Pellets > maxPellets { // as a rule may make it
		return
	}
	if len(s.unanswered) == maxUnanswered {
		s.unanswered = slices.Delete(s.unanswered, 0, 1)
	}
	// Reuse the memory of a prediction that has been answered.
	s.unanswered = slices.Grow(s.unanswered, 1)[:len(s.unanswered)+1]
	p, l := &s.unanswered[len(s.unanswered)-1], launchOf(&shot, k)
	patience := min(max(c.config.Patience, 2*c.channel.RTT), 2*maxAge)
	*p = prediction{s.shots, k.Name, shot.User, seen.ticks(), c.channel.Now + patience, slices.Grow(p.pellets[:0], l.pellets)[:l.pellets]}

	life, horizon := cmp.Or(shot.Lifetime, k.Fuse, k.Lifetime), float32((patience + time.Second).Seconds())
	shot.Pellets, shot.Velocity, shot.Lifetime = 1, salvo.Vec{}, min(life, horizon)
	muzzle := shot.From
	for n := range p.pellets {
		in := &p.pellets[n]
		shot.Dir = l.pellet(k, n).velocity
		shot.Speed = shot.Dir.Len()
		*in = standIn{path: in.path[:0], bounces: in.bounces[:0], speed: shot.Speed}
		if c.world.Preview(&s.path, shot) != nil { // as for a shot that its shooter's speed cancels
			in.path, in.over = append(in.path, waypoint{p.seen, shot.From, shot.Floor, shot.Height}), true
			continue
		}
		in.follow(&s.path, p.seen, &shot, life <= horizon)
		muzzle = in.tail
	}
	c.events = append(c.events, Event{
		Type: Muzzle, Time: p.seen, Role: Predicted, ShotNumber: p.number, Kind: p.kind, User: p.user,
		Position: muzzle, Floor: shot.Floor, Height: shot.Height, Normal: l.aim.dir(aimBits).Unit(),
	})
}

func (in *standIn) follow(path *salvo.Path, start float64, shot *salvo.Shot, whole bool) {
	floor, events := shot.Floor, path.Events
	for i, point := range path.Points {
		for ; len(events) > 0 && events[0].Time <= path.Times[i]; events = events[1:] {
			floor = events[0].Floor
		}
		in.path = append(in.path, waypoint{start + float64(path.Times[i]), point, floor, path.Heights[i]})
	}
	for i := range path.Events {
		if e := &path.Events[i]; e.Outcome == salvo.OutcomeBounced {
			in.bounces = append(in.bounces, waypoint{start + float64(e.Time), e.Position, e.Floor, e.Height})
		}
	}
	end := &path.Events[len(path.Events)-1]
	in.path = append(in.path, waypoint{start + float64(end.Time), end.Position, end.Floor, end.Height}) // it may have lain still
	in.tail, in.ends = path.Points[0], whole || end.End != salvo.EndExpired
}

func (c *Client) drawStandIns() {
	for i := range c.guns.unanswered {
		p := &c.guns.unanswered[i]
		for n := range p.pellets {
			in := &p.pellets[n]
			if in.over = in.over || c.channel.Now > p.expires; in.over {
				continue
			}
			at, past := along(in.path, c.Time())
			before, _ := along(in.path, min(c.Time(), in.path[len(in.path)-1].time)-1/float64(wholeTick))
			velocity := at.position.Sub(before.position).Scale(float32(c.rate * float64(wholeTick)))
			corners := len(c.corners)
			for ; in.passed < len(in.bounces) && in.bounces[in.passed].time <= c.Time(); in.passed++ {
				c.corners = append(c.corners, in.bounces[in.passed].position)
			}
			c.rounds = append(c.rounds, Round{
				Role: Predicted, ShotNumber: p.number, Pellet: n, Kind: p.kind, User: p.user,
				Position: at.position, Velocity: velocity, Floor: at.floor, Height: at.height, Tail: in.tail, Bounces: c.cornersFrom(corners), Last: past,
			})
			in.tail, in.over = at.position, past
		}
	}
}

// takeAnswer takes the server's answer to a shot. Answers come in order, so any
// prediction before it will get none.
func (c *Client) takeAnswer(m *record) {
	s, w := &c.guns, &c.replica
	s.acknowledge(m.shot)
	if m.refusal != 0 {
		c.events = append(c.events, Event{Type: Refused, Time: float64(w.confirmed), Role: Predicted, ShotNumber: m.shot, Refusal: m.refusal})
	}
	for len(s.unanswered) > 0 && s.unanswered[0].number <= m.shot {
		p, last := s.unanswered[0], len(s.unanswered)-1
		if p.number == m.shot && m.refusal == 0 {
			w.answers = append(w.answers, answer{m.id, p})
		}
		copy(s.unanswered, s.unanswered[1:])
		s.unanswered[last] = p // its memory is reused, but not before the next frame
		s.unanswered = s.unanswered[:last]
	}
}

// handOver makes each round that has just been answered look like its stand-in.
func (c *Client) handOver() {
	w := &c.replica
	end := float64(w.confirmed + 1)
	for _, a := range w.answers {
		rounds := w.volley(a)
		for n := range rounds {
			r, in := &rounds[n], &a.pellets[n]
			at, past := along(in.path, end)
			c.handOverBounces(r, in)
			switch {
			case in.over && in.ends && past:
				// It has been seen to end. If the real one was fired later, it is not seen twice.
				late := float64(w.confirmed) + float64(r.start.wait) - a.seen
				r.hidden = max(math.Ceil(at.time+late), float64(w.confirmed))
			case in.over:
				r.hidden = float64(w.confirmed)
			case r.ended:
				r.tail, r.begun, r.hidden = in.tail, true, w.waypoints[r.path[1]-1].time
				if end := w.waypoints[r.path[1]-1].position; end.Sub(in.tail).Dot(r.start.velocity) < 0 {
					r.tail = end // the stand-in has flown too far, and no tracer runs backwards
				}
			default:
				// Taking twice as long as the offset takes to fly keeps the round moving forwards.
				r.tail, r.begun, r.offset = in.tail, true, at.position.Sub(r.position)
				seconds := 2 * float64(r.offset.Len()/max(r.velocity.Len(), in.speed/16))
				r.fadeAt, r.fadeBy = end, end+float64(min(max(seconds, minFade.Seconds()), maxFade.Seconds())*c.rate)
			}
		}
	}
}

// handOverBounces gives a round its stand-in's bounces in place of its own, for
// the time that has been shown and that which it missed.
func (c *Client) handOverBounces(r *round, in *standIn) {
	w := &c.replica
	until := max(c.drawn, float64(w.confirmed))
	w.bounces = slices.DeleteFunc(w.bounces, func(b bounce) bool { return b.id == r.id && b.time <= until })
	for _, at := range in.bounces[in.passed:] {
		if at.time <= until {
			w.bounces = append(w.bounces, bounce{r.id, at})
		}
	}
}
