package systems

import (
	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/collision/narrowphase"
	"github.com/salvo-sim/salvo/internal/geom"
)

// A wall that moves is rounded anew in each tick, and so is a point that moves with
// it. Its skin leaves room for that, but a point may be deep in the skin: it got there
// while the wall stood still, or has sunk tick by tick. Such a point is nudged out.

// maxNudges bounds those in a row, in a place so tight that each gains only a little room.
const maxNudges = 16

// nudge moves the projectile if it has sunk into a collider's skin, and reports whether it did.
func (f *flight) nudge(sweep *narrowphase.Sweep) bool {
	gap, normal := sweep.Gap()
	if normal.IsZero() || gap >= sweep.Skin()*sunk || f.nudges == maxNudges || f.passed >= 0 {
		return false
	}
	spot := spot{f: f, ray: f.ray(), skin: sweep.Skin()}
	point, found := spot.roomier()
	if !found {
		return false
	}
	f.nudges++
	f.position, f.carry = point, geom.Vec{}
	f.planLeg(f.until)
	return true
}

// nudgeAnchors does the same for the points at which the projectile is stuck, or
// went into a solid. They give way only to what moves with them.
func (f *flight) nudgeAnchors() {
	for i := range f.stays {
		s := &f.stays[i]
		point, found := f.anchorOf(s)
		if !found || f.w.rules.Frozen {
			continue
		}
		host := collision.Handle(s.Collider)
		motion := f.w.view.Motion(host)
		if motion.Still() || !f.w.view.Fixture(host).Seals() {
			continue
		}
		spot := spot{f: f, ray: f.ray(), skin: motion.Skin(geom.Around(point, point), point), with: motion, hosted: true}
		spot.ray.From, spot.ray.During = point, f.w.window(f.now, 1)
		spot.ray.Classes, spot.ray.Height = collision.Wall|collision.Body, f.heightAt(f.now)
		for range maxNudges {
			if spot.ray.From, found = spot.roomier(); !found {
				break
			}
			f.anchor(s, spot.ray.From)
		}
	}
}
