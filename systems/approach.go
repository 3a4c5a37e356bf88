package systems

import (
	"slices"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/spatial"
)

// approach walks again to a point just before a surface, and then meets it.
func (t *tracer) approach(whole *leg, at *turn) {
	floor, link := t.Floor, t.lastFloorChange()
	meeting := t.cut(whole, at.at)
	if t.stopShort(whole, meeting, at); t.stopped() {
		return
	}
	if t.Floor != floor && link.Type != 0 { // the link is flush with the surface
		t.Floor, t.out.Events = floor, append(t.out.Events, link)
	}
	if at.kind == bounces {
		t.bounce(&at.Crossing, meeting.to)
	} else {
		t.halt(&at.Crossing, meeting.to)
	}
}

// stopShort tries points ever further back, as the surface sees the leg, until
// the way to one is clear. The last resort is not to set out.
func (t *tracer) stopShort(whole *leg, short leg, at *turn) {
	motion, ticks := t.rules.motion(&at.Crossing), whole.finish-whole.start
	tolerance := spatial.Tolerance(whole.from, whole.to)
	back := tolerance / max(whole.to.Sub(whole.from).Sub(motion.Scale(ticks)).Len(), tolerance) / 2
	lift := at.Face.Scale(tolerance / 2)
	for tries := 1; ; tries, back = tries+1, back*4 {
		t.restore()
		fraction := max(at.at-back, 0)
		carried := motion.Scale(short.finish - whole.start - float32(fraction*ticks))
		short.to = whole.from.Lerp(whole.to, fraction).Add(carried.Add(lift))
		if short.to.InWorld() && t.walk(&short, false).kind == straight {
			if !t.stopped() {
				t.arrive(&short)
			}
			return
		}
		switch {
		case tries == 3: // a slot too narrow to keep clear of the wall
			lift = spatial.Vec{}
		case tries > 3 && fraction == 0:
			t.restore()
			return
		}
	}
}

// lastFloorChange returns the last such event of this leg, or the zero Event.
func (t *tracer) lastFloorChange() components.Event {
	for _, e := range slices.Backward(t.out.Events[t.savedEvents:]) {
		if e.Type == components.FloorChange {
			return e
		}
	}
	return components.Event{}
}
