package siege

import (
	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/testkit/dice"
	"github.com/salvo-sim/salvo/spatial"
)

// NewCracked returns a siege of a room with hairline cracks. It stands still
// while the first volley, of grenades, comes to rest in them, and then sets off.
func NewCracked(d *dice.Dice, motion Motion, lining Lining) (*Siege, error) {
	arsenal := trappedArsenal(d, motion)
	grenade := salvo.NewKind("grenade", 200*d.Size)
	grenade.Fuse, grenade.Sticky = 0.25, d.OneIn(4)
	grenade.Bounces, grenade.Restitution = dice.Pick(d, 0, 0, 1000), 0.3
	arsenal.Kinds[0] = grenade
	s, err := newSiege(d, crackedRoom(d), motion, lining, arsenal)
	if err == nil {
		s.ride.ticks = 4    // the slowest shot takes three
		s.fromMiddle = true // or a panel could shut it in a space that has no room at all
	}
	return s, err
}

// crackedRoom has spikes and slots that are only tolerances wide. Films
// close some of them, and leave slivers along the walls between them.
func crackedRoom(d *dice.Dice) Room {
	const cracks, mouth, end = 4, 0.3, 0.8 // how many, and their reach as a share of the size
	tolerance := spatial.Tolerance(d.Centre.Sub(salvo.V(d.Size, d.Size)), d.Centre.Add(salvo.V(d.Size, d.Size)))
	turn := d.Sometimes(2, 360*d.Float32())
	var corners []salvo.Vec
	var films []spatial.Shape
	for i := range cracks {
		at := func(reach, aside float32) salvo.Vec {
			return d.Centre.Add(salvo.V(reach*d.Size, aside).Rotate(turn + 360*float32(i)/cracks))
		}
		half := tolerance * dice.Pick[float32](d, 0.25, 0.5, 1, 4, 100)
		corners = append(corners, at(mouth, -half))
		if d.OneIn(3) {
			corners = append(corners, at(end, -half), at(end, half))
		} else {
			corners = append(corners, at(end, 0))
		}
		corners = append(corners, at(mouth, half))
		if reach := mouth + (end-mouth)*d.Float32(); d.OneIn(2) {
			films = append(films, spatial.Segment(at(reach, -2*half), at(reach, 2*half)))
		}
		if inset := tolerance / d.Size / 3; d.OneIn(2) {
			next := d.Centre.Add(at(mouth-inset, -half).Sub(d.Centre).Rotate(360 / cracks))
			films = append(films, spatial.Segment(at(mouth-inset, half), next))
		}
	}
	r := fenced(corners)
	r.Films = films
	return r
}
