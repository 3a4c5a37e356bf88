package oracle

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/layers"
)

// wedge is how many times as far as they move two walls may squeeze a projectile along.
const wedge = 16

// lie takes a projectile at rest along a chord, and reports whether it gets to its end.
func (f *flight) lie(c *chord) bool {
	if f.pusher != nil {
		f.checkRoom(c)
	} else if first, ok := f.firstPush(c); ok {
		f.advance(c, first.enter)
		f.position = along(f.position, first.in, f.clearance())
		f.pusher = first.Collider
		return false
	}
	f.advance(c, 1)
	return true
}

func (f *flight) firstPush(c *chord) (first passage, found bool) {
	for _, p := range f.passagesOf(c) {
		if p.wall() && p.moving() && f.confront(&p, c) && (!found || p.enter < first.enter) {
			first, found = p, true
		}
	}
	return first, found
}

// checkRoom notes whether a pushed projectile meets a second wall. The rules
// do not say just where it goes from there.
func (f *flight) checkRoom(c *chord) {
	for _, p := range f.passagesOf(c) {
		if p.wall() && p.Collider != f.pusher && f.confront(&p, c) && p.in != (r2.Vec{}) && f.pinch == nil {
			f.pinch = &pinch{
				records: len(f.story), at: lerp(c.from, c.to, p.enter),
				reach: f.pusher.travel() + p.travel(),
			}
		}
	}
}

// A pinch is where a projectile at rest was caught between two walls.
type pinch struct {
	records int // in the story until then
	at      r2.Vec
	reach   float64 // how far the walls move
}

// allows reports whether the rest of a story is that of a projectile that is squeezed:
// it hits nothing, gains no speed, and stays about where the walls are.
func (p *pinch) allows(rest []record) bool {
	for _, r := range rest {
		if r.what == components.Hit || r.vec(velocity) != (r2.Vec{}) || distance(r.vec(position), p.at) > wedge*p.reach+millimetre {
			return false
		}
	}
	return len(rest) > 0
}

// stick fixes a projectile to what has stopped it.
func (f *flight) stick(to *Collider) {
	f.position = f.lastInTheOpen()
	f.inside = slices.DeleteFunc(f.inside, func(in contact) bool { return !in.Sensor })
	f.stuck, f.climb = to.anchor(f.position, f.now), 0
}

// ride moves a stuck projectile until some time, and reports whether it is still stuck.
func (f *flight) ride(until float64) bool {
	host := f.find(f.stuck.to)
	if host == nil {
		f.stuck = anchor{}
		return false
	}
	if host.Mask&layers.On(f.floor) == 0 {
		for floor := range host.Mask.Floors() {
			f.floor = floor
			break
		}
	}
	f.position, f.now = r2.Add(host.anchored(f.stuck, until), f.jolt()), until
	return true
}

// settle leaves a projectile with a fuse lying where it is.
func (f *flight) settle() {
	f.velocity, f.resting = r2.Vec{}, true
	f.passed = f.passed[:0]
}

// count counts a bounce or a link towards the cap.
func (f *flight) count() {
	switch f.turns++; {
	case f.turns < maxTurns:
	case f.kind.Fuse > 0:
		f.settle()
	default:
		f.finish(components.EndCapped)
	}
}

// carriedFor returns the ticks for which the way of a pushed projectile is as good as straight.
func (f *flight) carriedFor() float64 {
	turn := f.pusher.Turn
	return math.Sqrt(8 * chordStray / (turn * turn * distance(f.pusher.Seen(f.position, f.now), f.pusher.Pivot)))
}
