package systems

import (
	"math"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/spatial"
)

// A stay is a touch of something that the projectile is in, with where on this leg it lasts.
type stay struct {
	Touch
	user       uint64 // of the collider
	exit       float32
	exitNormal geom.Vec
	costly     bool // flying in it costs by the length
	ending     bool // it ends at the present tie
}

// Each touch adds to the cost of every later contact, so their number is bounded.
const (
	maxSensors = 256  // that a projectile is in at once: a room full of puffs of smoke, several times over
	maxTouches = 1024 // with the solids that it is in, and the bodies that it has been through
)

// makeRoom reports whether there may be a stay in a crossing. If need be, it
// forgets the bodies that the projectile left longest ago.
func (f *flight) makeRoom(c *collision.Crossing) bool {
	for f.touchCount() >= maxTouches {
		if len(f.passages) == 0 {
			return false
		}
		f.passages = f.passages[1:]
	}
	if c.Class&collision.Sensor == 0 {
		return true
	}
	sensors := 0
	for i := range f.stays {
		if s := &f.stays[i]; s.Flags&inSensor != 0 && !s.ending {
			sensors++
		}
	}
	return sensors < maxSensors
}

// newStay returns a new stay that does not end on this leg.
func (f *flight) newStay() *stay {
	n := len(f.stays)
	f.w.stays.makeRoom(&f.stays)
	f.stays = f.stays[:n+1]
	s := &f.stays[n]
	*s = stay{}
	s.exit = beyond
	return s
}

// addStay begins a stay in a crossing.
func (f *flight) addStay(c *collision.Crossing) *stay {
	s := f.newStay()
	s.Collider, s.Material = spatial.Handle(c.Handle), spatial.MaterialID(c.Material)
	s.Whole, s.Solid = wholeOf(c), c.Solid()
	f.extend(s, c)
	return s
}

// extend says where on this leg a stay ends.
func (f *flight) extend(s *stay, c *collision.Crossing) {
	s.user, s.costly = c.User, c.Solid()
	s.exit, s.exitNormal = c.Exit, c.ExitNormal
	if c.Open {
		s.exit = beyond
	}
	if f.arcing && c.Top != 0 {
		if above := f.risesAbove(c.Top); above < s.exit {
			s.exit, s.exitNormal = above, geom.Vec{}
		}
	}
}

// wholeOf returns the handle by which a collider is hit only once, or zero for a still wall.
func wholeOf(c *collision.Crossing) spatial.Handle {
	if c.Class&collision.Body != 0 || c.Moved {
		return spatial.Handle(c.Whole)
	}
	return 0
}

func (f *flight) dropStays(drop func(*stay) bool) {
	kept := 0
	for i := range f.stays {
		if !drop(&f.stays[i]) {
			f.stays[kept] = f.stays[i]
			kept++
		}
	}
	f.stays = f.stays[:kept]
}

// resume finds where each stay ends on a leg that has been cast. One that is no
// longer found, because its collider was removed or has moved on, ends at once.
func (f *flight) resume() {
	for i := range f.stays {
		s := &f.stays[i]
		s.exit, s.exitNormal = f.at, geom.Vec{}
		s.costly, s.ending = false, false
		if k := f.find(s); k >= 0 {
			f.extend(s, &f.crossings[k])
			if s.pierced() && s.Whole == 0 { // a wall that has been hit on the move is hit once, even if it halts
				s.Whole = wholeOf(&f.crossings[k])
			}
			f.putBehind(k)
		} else if s.Flags&leavingOwner == 0 { // that makes no event
			f.recallUser(s)
		}
	}
}

func (f *flight) recallUser(s *stay) {
	if fixture := f.w.view.Fixture(collision.Handle(s.Collider)); fixture != nil {
		s.user = fixture.User
	}
}

// find returns the crossing in which a stay goes on, or -1.
func (f *flight) find(s *stay) int {
	found := -1
	for k := f.next; k < len(f.crossings); k++ {
		c := &f.crossings[k]
		if c.Handle == collision.Handle(s.Collider) && (c.Enter <= f.passed || found < 0 && f.startsAt(c, f.coarseness(c))) {
			found = k
			if f.passed < 0 { // no later one can have been passed
				break
			}
		}
	}
	return found
}

// startsAt reports whether the leg starts in a crossing, or no further from it
// than a turn stands off. Its tolerance is taken to be so many times as coarse.
func (f *flight) startsAt(c *collision.Crossing, coarseness float32) bool {
	const standoff = 4 // tolerances: two between flush surfaces, and a mover's skin
	enter := c.Enter / coarseness
	return enter == 0 || enter <= f.tieReach && enter*f.closing(c) <= standoff*f.leg.tolerance()
}

// coarseness returns how many times as thick a collider's skin may have been to the last
// leg as to this one. That leg began up to a tick's flight away, perhaps further from the origin.
func (f *flight) coarseness(c *collision.Crossing) float32 {
	if !c.Moved || c.Enter == 0 {
		return 1
	}
	behind := f.leg.from.Sub(f.leg.velocity.Scale(float32(f.tuning.seconds)))
	return max(geom.Tolerance(f.leg.from, behind)/f.leg.tolerance(), 1)
}

// nextExit returns the stay that ends first on this leg and where, or -1.
func (f *flight) nextExit() (first int, exit float32) {
	first, exit = -1, beyond
	for i := 0; i < len(f.stays) && !f.leg.resting; i++ {
		if s := &f.stays[i]; s.exit < exit {
			first, exit = i, s.exit
		}
	}
	return first, exit
}

// markEndingStays marks those that end at the tie that has just begun.
func (f *flight) markEndingStays() {
	for i := range f.stays {
		s := &f.stays[i]
		s.ending = s.exit <= 1 && f.reaches(f.passed, s.exit)
	}
}

// reaches reports whether a fraction of the leg is past an exit, or short of it by no more than a tolerance.
func (f *flight) reaches(fraction, exit float32) bool {
	gap := exit - fraction
	return gap <= 0 || gap*f.leg.length <= f.leg.tolerance()
}

// leaveEnding leaves the stays that end at the present tie.
func (f *flight) leaveEnding() {
	for i := 0; i < len(f.stays); {
		if !f.stays[i].ending {
			i++
		} else if left, reported := f.leave(i); reported {
			f.emitExit(&left)
		}
	}
}

// leaveAt leaves a stay that ends where nothing else is met.
func (f *flight) leaveAt(i int) {
	left, reported := f.leave(i)
	if reported {
		f.onwards, f.beside = left.exitNormal, collision.Handle(left.Collider)
		if f.at != f.linkedAt { // else it is there already, perhaps in a wall of the new floor that it would back out of
			f.goTo(f.at, left.exitNormal)
		}
		f.emitExit(&left)
	}
}

// leave ends a stay, and reports whether that is an Exit. It is not if another
// part of the same surface carries on from here: that inherits it.
func (f *flight) leave(i int) (left stay, reported bool) {
	left = f.stays[i]
	f.stays = append(f.stays[:i], f.stays[i+1:]...)
	switch {
	case left.Flags&inSensor != 0:
		f.noteMedium(left.Material)
		return left, true
	case !left.pierced():
		return left, false
	}
	if heir := f.inSurface(left.Whole, left.Material); heir != nil {
		heir.Spent += left.Spent
		heir.Solid = heir.Solid || left.Solid
		return left, false
	}
	if left.Whole != 0 {
		f.addPassage(left.Whole, left.Rehit)
	}
	f.owe(left.Spent)
	return left, left.Solid
}

func (f *flight) emitExit(left *stay) {
	e := f.emit(components.Exit)
	e.Collider, e.ColliderUser = left.Collider, left.user
	e.Material, e.Normal = left.Material, spatial.Vec(left.exitNormal)
}

// enterSensor reports a sensor, which the projectile then flies through.
func (f *flight) enterSensor(c *collision.Crossing) {
	for i := range f.stays {
		if s := &f.stays[i]; s.Flags&inSensor != 0 && s.Collider == spatial.Handle(c.Handle) { // two of its parts touch here
			f.extend(s, c)
			s.ending = false
			return
		}
	}
	f.noteMedium(spatial.MaterialID(c.Material))
	f.addStay(c).Flags = inSensor
	involve(f.emit(components.Enter), c.Fixture, c.Normal)
}

// noteMedium is called just before a sensor is entered, and just after one is left.
// The drag changes unless the projectile is in another of that material.
func (f *flight) noteMedium(material spatial.MaterialID) {
	if _, drag := f.w.rules.recalled(material); drag > 0 && !inMedium(f.stays, material) {
		f.newMedium = true
	}
}

func inMedium(stays []stay, material spatial.MaterialID) bool {
	for i := range stays {
		if stays[i].Flags&inSensor != 0 && stays[i].Material == material {
			return true
		}
	}
	return false
}

// drag returns the projectile's own, and that of each material of which it is in a sensor.
func (f *flight) drag() float32 {
	drag := f.tuning.spec.Drag
	for i := range f.stays {
		if s := &f.stays[i]; s.Flags&inSensor != 0 && !inMedium(f.stays[:i], s.Material) {
			_, own := f.w.rules.recalled(s.Material)
			drag = min(drag+own, math.MaxFloat32)
		}
	}
	return drag
}
