package scene

import (
	"math/rand/v2"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/spatial"
)

// A skirmish is a scene with what a team shooter adds: two teams that do not hit their own,
// cover to crouch behind, water and smoke, lobbed grenades, and doors that swing.

// Heights, in metres.
const (
	coverTop    = 1.1
	waterTop    = 1
	standingTop = 1.8
	crouchedTop = 1
	belowTop    = 0.3 // how far below the top of its head a shooter holds its gun
	lobClimb    = 4   // a second
)

const (
	firstTeam layers.Mask = 1 << 62 // the second has the next layer

	doorSwing    = 90 // degrees, out and back once in each period
	periodOfPlay = 2  // seconds in which each door swings and each shooter crouches
)

// skirmishBuilding returns a [Building] with low cover and sensors in its
// rooms, and with a hinge for each door. A door is what has a Position.
func skirmishBuilding(seed uint64) *level.Level {
	return buildingPlan().build(&builder{rng: rand.New(rand.NewPCG(seed, 0)), skirmish: true})
}

// skirmishArsenal adds to the built-in one.
func skirmishArsenal() salvo.Arsenal {
	grenade := salvo.NewKind("grenade", 12)
	grenade.Radius, grenade.Gravity, grenade.Drag, grenade.RestSpeed = 0.06, 9.8, 1, 0.5
	grenade.Bounces, grenade.Restitution, grenade.Fuse = 16, 0.5, 1.5
	grenade.BlastRadius, grenade.BlastInner, grenade.BlastDamage = 5, 1, 100
	grenade.Fragment, grenade.Fragments = "gauge", 6

	limpet := grenade
	limpet.Name, limpet.Bounces, limpet.Sticky = "limpet", 0, true
	limpet.Fragment, limpet.Fragments = "", 0

	water := salvo.NewMaterial("water")
	water.Drag = 8
	return salvo.Arsenal{
		Kinds:     []salvo.Kind{grenade, limpet},
		Materials: []salvo.Material{water, salvo.NewMaterial("smoke")},
		Weapons:   []salvo.Weapon{salvo.NewWeapon("grenade", "grenade", 60), salvo.NewWeapon("limpet", "limpet", 60)},
	}
}

// door shuts a doorway.
func (b *builder) door(hinge, latch spatial.Vec) {
	if b.skirmish {
		b.add(spatial.Collider{Shape: spatial.Segment(spatial.Vec{}, latch.Sub(hinge)), Position: hinge, Mask: layers.Solid, Material: "wood"})
	} else {
		b.solid(spatial.Segment(hinge, latch), "wood")
	}
}

// fortify gives a room a line of sandbags, and perhaps a pool or a cloud of smoke.
func (b *builder) fortify(a area) {
	bags := spatial.Box(at(a.x0+2*metre, a.y0+6), at(a.x1-2*metre, a.y0+8))
	b.add(spatial.Collider{Shape: bags, Top: coverTop, Mask: layers.Solid, Material: "concrete"})
	switch b.rng.IntN(3) {
	case 0:
		pool := spatial.Box(at(a.x0+metre, a.y1-3*metre), at(a.x1-metre, a.y1-metre))
		b.add(spatial.Collider{Shape: pool, Top: waterTop, Sensor: true, Mask: layers.Projectile, Material: "water"})
	case 1:
		cloud := spatial.Circle(at((a.x0+a.x1)/2, (a.y0+a.y1)/2), 2)
		b.add(spatial.Collider{Shape: cloud, Sensor: true, Mask: layers.Projectile, Material: "smoke"})
	}
}

// A skirmish is what moves in one, besides the shooters' feet.
type skirmish struct {
	doors []spatial.Handle
	metre float32
}

func newSkirmish(l *level.Level, handles []spatial.Handle, metre float32) *skirmish {
	k := &skirmish{metre: metre}
	for i, c := range l.Colliders {
		if c.Position != (spatial.Vec{}) {
			k.doors = append(k.doors, handles[i])
		}
	}
	return k
}

// play swings the doors and has the shooters crouch and stand, each at its own time.
func (k *skirmish) play(w *salvo.World, shooters []Shooter) error {
	period := max(int(periodOfPlay*w.Rate()), 2)
	phase := func(i int) int { return int((w.Tick() + uint64(i)*7) % uint64(period)) }
	for i, door := range k.doors {
		open := min(phase(i), period-phase(i))
		if err := w.Space().Turn(door, float32(2*doorSwing*open)/float32(period)); err != nil {
			return err
		}
	}
	for i := range shooters {
		sh, top := &shooters[i], float32(standingTop)
		if phase(i) < period/4 {
			top = crouchedTop
		}
		sh.Height, sh.Climb = (top-belowTop)*k.metre, 0
		if sh.lobs {
			sh.Climb = lobClimb * k.metre
		}
		for hitbox := range w.Space().Hitboxes(sh.Owner) {
			if err := w.Space().SetTop(hitbox, top*k.metre); err != nil {
				return err
			}
		}
	}
	return nil
}
