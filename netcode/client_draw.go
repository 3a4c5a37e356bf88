package netcode

import (
	"slices"
	"sort"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A Round is a projectile as a client shows it.
type Round struct {
	Role Role
	ID   salvo.ID
	// ShotNumber and Pellet are the same in a stand-in and the round that takes over from it.
	ShotNumber uint64
	Pellet     int
	Kind       string
	User       uint64

	Position, Velocity salvo.Vec
	Floor              layers.Floor
	Height             float32
	// Tail is where it was last shown, or where it began. A tracer runs from there,
	// through the places where it has bounced since, to Position.
	Tail    salvo.Vec
	Bounces []salvo.Vec
	// Last says that it has ended at Position. Even a round that lives for less
	// than a frame is shown once.
	Last bool
}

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
	c.drawBodies()
	c.drawn = c.Time()
	c.replica.bounces = slices.DeleteFunc(c.replica.bounces, func(b bounce) bool { return b.time <= c.drawn })
}

// A bounce is a corner of a round's path that has yet to be shown.
type bounce struct {
	id salvo.ID
	waypoint
}

// bouncesOf returns where a round has bounced since it was last shown, up to a time.
func (c *Client) bouncesOf(r *round, time float64) []salvo.Vec {
	all, start := c.replica.bounces, len(c.corners)
	i, _ := slices.BinarySearchFunc(all, r.id, func(b bounce, id salvo.ID) int { return b.id.Compare(id) })
	for ; i < len(all) && all[i].id == r.id && all[i].time <= time; i++ {
		c.corners = append(c.corners, all[i].position)
	}
	return c.cornersFrom(start)
}

func (c *Client) cornersFrom(start int) []salvo.Vec {
	if start == len(c.corners) {
		return nil
	}
	return slices.Clip(c.corners[start:])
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
	shown := r.shown(at, r.tail)
	shown.Bounces, shown.Last = c.bouncesOf(r, time), r.over
	switch {
	case r.begun:
	case r.hidden > 0:
		shown.Tail, shown.Bounces = at.position, nil
	default:
		shown.Tail = path[0].position
	}
	c.rounds, r.tail, r.begun = append(c.rounds, shown), at.position, true
}

func (r *round) shown(at waypoint, tail salvo.Vec) Round {
	return Round{
		Role: r.role, ID: r.id, ShotNumber: r.shot, Pellet: r.index, Kind: r.kind.Name, User: r.user,
		Position: at.position, Velocity: r.velocity, Floor: at.floor, Height: at.height, Tail: tail,
	}
}

// extrapolate guesses where a round is some ticks after what is known. It waits
// at anything in its way for the server's word.
func (c *Client) extrapolate(r *round, ticks float64) salvo.Vec {
	seconds := float32(max(ticks-float64(r.wait), 0) / c.rate)
	ray := spatial.Ray{From: r.position, To: r.position.Add(r.velocity.Scale(seconds)), Height: r.height, Filter: layers.Shots(r.floor)}
	ray.NoBodies = r.kind.Hits == salvo.HitsWalls
	if r.kind.Hits == salvo.HitsBodies || r.kind.Hits == salvo.HitsNone {
		return ray.To
	}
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
		since := at.time
		at = at.toward(path[next], float32((time-since)/(path[next].time-since)))
		at.time = since
	}
	return at, next == len(path)
}
