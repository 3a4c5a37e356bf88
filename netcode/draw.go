package netcode

import (
	"slices"
	"sort"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A look is how a round is being shown. None of it affects its flight.
type look struct {
	tail   salvo.Vec
	begun  bool    // it has a tail
	over   bool    // it has been shown for the last time
	hidden float64 // until this time, since its stand-in has shown that part

	// Its stand-in was this far from it. The offset fades between two times.
	offset         salvo.Vec
	fadeAt, fadeBy float64
}

// Rounds returns what there is to draw at [Client.Time], valid until the next
// [Client.Advance].
func (c *Client) Rounds() []Round { return c.rounds }

func (c *Client) draw() {
	for i := range c.replica.rounds {
		c.drawRound(&c.replica.rounds[i], c.Time())
	}
	c.drawStandIns()
}

// retire drops the rounds that have ended, showing those whose end has not been.
func (c *Client) retire() {
	w := &c.replica
	for i := range w.rounds {
		r := &w.rounds[i]
		if first := w.waypoints[r.path[0]]; r.ended {
			c.drawRound(r, float64(w.confirmed))
		} else if !r.begun && first.time < float64(w.confirmed) && r.hidden <= first.time {
			r.tail, r.begun = first.position, true
		}
	}
	w.rounds = slices.DeleteFunc(w.rounds, func(r round) bool { return r.ended })
}

func (c *Client) drawRound(r *round, time float64) {
	path := c.replica.waypoints[r.path[0]:r.path[1]]
	shownAlready := r.over || r.ended && !r.begun && r.hidden > 0 && path[len(path)-1].time <= r.hidden
	if shownAlready || time < path[0].time || time < r.hidden {
		return
	}
	at, past := along(path, time)
	if past && !r.ended {
		at.position = c.extrapolate(r, time-float64(c.replica.confirmed))
	}
	if r.over = past && r.ended; time < r.fadeBy && !r.over {
		at.position = at.position.Add(r.offset.Scale(float32(min((r.fadeBy-time)/(r.fadeBy-r.fadeAt), 1))))
	}
	if !r.begun {
		if r.tail = path[0].position; r.hidden > 0 {
			r.tail = at.position
		}
	}
	shown := r.shown(at, r.tail)
	shown.Last = r.over
	c.rounds, r.tail, r.begun = append(c.rounds, shown), at.position, true
}

func (r *round) shown(at waypoint, tail salvo.Vec) Round {
	return Round{
		Role: r.role, ID: r.id, Shot: r.shot, Pellet: r.index, Kind: r.kind.Name, User: r.user,
		Position: at.position, Velocity: r.velocity, Floor: at.floor, Tail: tail,
	}
}

// extrapolate guesses where a round is some ticks after what is known. It waits
// at anything in its way for the server's word.
func (c *Client) extrapolate(r *round, ticks float64) salvo.Vec {
	seconds := float32(max(ticks-float64(r.wait), 0) / c.rate)
	ray := spatial.Ray{From: r.position, To: r.position.Add(r.velocity.Scale(seconds)), Filter: layers.Shots(r.floor)}
	switch hit, err := c.world.Space().Cast(ray); {
	case err != nil:
		return r.position
	case hit.Collider != 0:
		return ray.At(hit.T)
	}
	return ray.To
}

// along returns the place on a path at a time, and whether that is at or past its end.
func along(path []waypoint, time float64) (at waypoint, past bool) {
	next := sort.Search(len(path), func(i int) bool { return path[i].time > time })
	if at = path[max(next-1, 0)]; next > 0 && next < len(path) {
		at.position = at.position.Lerp(path[next].position, float32((time-at.time)/(path[next].time-at.time)))
	}
	return at, next == len(path)
}
