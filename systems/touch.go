package systems

import (
	"slices"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/spatial"
)

// A Touch is a projectile's memory of a collider that it has entered. Few
// projectiles have any and some have many, so touches are a list of their own,
// in order of ID, and not a column.
type Touch struct {
	ID       components.ID
	Spent    float32        // penetration spent inside, for which it has yet to slow down
	Collider spatial.Handle // what it is in contact with; zero once it is through
	Whole    spatial.Handle // the body or moving collider, if it is one
	Material spatial.MaterialID
	Solid    bool // leaving it is an Exit

	Flags  uint8      // of no meaning outside this package
	Rehit  float32    // the ticks until it may hit Whole again; zero for never
	Anchor [2]float64 // the point of Collider at which it went in, or is stuck
}

// The flags of a touch. One with none of the first four is of something that was pierced.
const (
	inSensor     = 1 << iota
	passing      // the game has let it pass
	leavingOwner // it has bounced, and is not yet clear of its owner
	stuck
	free     // the game has let it pierce what it could not pay for
	anchored // Anchor is set
)

func (s *stay) pierced() bool { return s.Flags&(inSensor|passing|leavingOwner|stuck) == 0 }

// touchLists holds a flight's touches within a tick.
type touchLists struct {
	stays    []stay
	passages []passage
}

func (l *touchLists) touchCount() int { return len(l.stays) + len(l.passages) }

// recall gives the flight the touches that the last step left.
func (f *flight) recall(touches []Touch) {
	f.passages = f.w.passages.take(len(touches) + 1)
	for i := range touches {
		if t := &touches[i]; t.Collider == 0 {
			f.addPassage(t.Whole, t.Rehit)
		} else {
			f.newStay().Touch = *t
		}
	}
}

// remember hands the flight's touches on to the next step.
func (f *flight) remember() {
	f.status &^= hasTouches
	if f.touchCount() == 0 {
		return
	}
	if f.tuning.rehit > 0 {
		f.forgetLapsed()
	}
	if len(f.stays) > 0 {
		f.status |= components.Embedded
	}
	if len(f.passages) > 0 {
		f.status |= components.Remembers
	}
	f.w.kept[f.row] = f.touchLists
}

// appendTo appends the touches as the next step takes them.
func (l *touchLists) appendTo(all []Touch, id components.ID) []Touch {
	first := len(all)
	all = slices.Grow(all, l.touchCount())[:first+l.touchCount()]
	own := all[first:]
	for i, p := range l.passages {
		t := &own[i]
		*t = Touch{}
		t.ID, t.Whole, t.Rehit = id, p.whole, aTickLater(p.rehit)
	}
	for i := range l.stays {
		t := &own[len(l.passages)+i]
		*t = l.stays[i].Touch
		t.ID, t.Rehit = id, aTickLater(l.stays[i].Rehit)
	}
	return all
}

// aTickLater returns a re-hit time as the next tick counts it.
func aTickLater(rehit float32) float32 {
	if rehit > 0 {
		return max(rehit-1, 0x1p-24) // at once, but not never
	}
	return rehit
}
